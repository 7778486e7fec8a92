/* What messages and collectives say about the clocks of ranks. Nothing is received before it was
 * sent, so each of them bounds the difference of two clocks. */
#pragma once

#include "base/mg-time.h"
#include "base/mg-vector.h"

/* One clock's part in a meeting: nobody's exit may precede anybody's entry. */
typedef struct {
    uint32_t clock;
    MgTime entry; /* -MG_TIME_MAX if the others need not wait for it */
    MgTime exit;  /* MG_TIME_MAX if it need not wait for them */
} MgClockPart;

/* A zeroed one is empty. */
typedef struct {
    MG_VECTOR(MgClockPart) parts;
    MG_VECTOR(size_t) ends; /* of each meeting's parts */
} MgClockBounds;

void mg_clock_bounds_clear(MgClockBounds *bounds);
/* Closes the meeting of the parts that were pushed since the last. */
void mg_clock_bounds_end_meeting(MgClockBounds *bounds);

/* The most by which an exit precedes an entry as the clocks stand; 0 if none does. */
MgTime mg_clock_bounds_measure_breach(const MgClockBounds *bounds);
/* Gives each clock below `n_clocks` an offset, in the middle of those with which no exit precedes
 * an entry by more than `slack`. The median clock stays put. False if there are none. */
bool mg_clock_bounds_solve(const MgClockBounds *bounds, MgTime slack, uint32_t n_clocks,
                           MgTime *offsets);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgClockBounds, mg_clock_bounds_clear)
