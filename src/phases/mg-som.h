/* Kohonen's self-organising map, trained in batches, whose units are then merged into clusters. */
#pragma once

#include "base/mg-progress.h"
#include "phases/mg-space.h"

#define MG_MAX_MAP_SIDE 12

/* Rows of coordinates, in order of time. */
typedef struct {
    const double **rows;
    size_t count;
    uint32_t n_axes;
} MgPoints;

/* Units lie on a square grid, row by row. */
typedef struct {
    uint32_t side;
    uint32_t n_axes;
    double *weights;
    uint32_t *counts; /* of the points that each unit won; one with none is never the nearest */
    uint32_t *labels; /* of its cluster, or MG_NONE */
    double limit;     /* a window farther than this is an outlier */
} MgSom;

void mg_som_init(MgSom *map, uint32_t side, uint32_t n_axes);
void mg_som_clear(MgSom *map);

/* Sizes the map for `points`, of which there is at least one. */
void mg_som_train(MgSom *map, MgPoints points, GRand *random, const MgProgress *progress);
/* Labels the units: merges the nearest clusters until all are `reach` apart. Returns their number;
 * the largest is 0. */
uint32_t mg_som_merge(MgSom *map, double reach);

/* `square_distance` may be NULL. With `must_have_label`, only such units count. */
uint32_t mg_som_find_nearest(const MgSom *map, const double *point, bool must_have_label,
                             double *square_distance);

static inline uint32_t mg_som_count_units(const MgSom *map)
{
    return map->side * map->side;
}

static inline double *mg_som_get_unit(const MgSom *map, uint32_t unit)
{
    return map->weights + (size_t)unit * map->n_axes;
}
