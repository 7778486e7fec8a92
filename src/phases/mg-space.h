/* The space in which windows are compared: an axis for each name, scaled so that distances mean
 * much the same for any program and any length of window. */
#pragma once

#include "phases/mg-time-window.h"

#define MG_MAX_NAMES 192

/* The behaviour's axes come first: its names, all other names, and the total. Those of the
 * resources follow: their names, and all others. */
typedef struct {
    MgTime length; /* of a window */
    uint32_t n_axes;
    uint32_t first_resource;
    GQuark *names; /* 0 for an axis that has none */
    double *weights;
    MgIntMap axes; /* by signature and name */
} MgSpace;

/* Of the commonest names in `windows`. */
void mg_space_fit(MgSpace *space, const MgTimeWindows *windows, MgTime length);
/* Takes a list of names for each signature; the weights start as 1. */
void mg_space_init(MgSpace *space, const GQuark *const *names, const uint32_t *counts,
                   MgTime length);
void mg_space_clear(MgSpace *space);

/* Both fill a value for each axis: plain amounts, and from those the coordinates. */
void mg_space_measure(const MgSpace *space, const MgTimeWindow *window, double *amounts);
void mg_space_place(const MgSpace *space, const double *amounts, double *point);

static inline uint32_t mg_space_get_total_axis(const MgSpace *space)
{
    return space->first_resource - 1;
}

static inline double mg_square_distance(const double *a, const double *b, uint32_t n_axes)
{
    double sum = 0;
    for (uint32_t i = 0; i < n_axes; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}
