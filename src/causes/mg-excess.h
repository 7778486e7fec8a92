/* The bursts in which one actor works longer than its peers by more than chance. */
#pragma once

#include "causes/mg-bursts.h"

#define MG_EXCESS_BINS 1024

typedef struct {
    const MgPeers *peers;
    size_t member;
    MG_VECTOR(uint32_t) places; /* in order */
    MgTime time;                /* the work in them, less the typical */
    MgTime typical;
    MgInterval span;
    bool is_singular; /* then it is all of the actor's work, which has no like */
    uint64_t
        bins[MG_EXCESS_BINS / 64]; /* a bit for each part of the range that those bursts touch */
} MgExcess;

/* False, with nothing to clear, if it comes to less than `least` within `range`. */
bool mg_excess_find(MgExcess *excess, const MgGraph *graph, const MgPeers *peers, size_t member,
                    MgInterval range, MgTime least);
void mg_excess_clear(MgExcess *excess);

/* Whether the two mostly happen at the same times; for the second, the shorter of them does. */
bool mg_excess_coincides(const MgExcess *a, const MgExcess *b);
bool mg_excess_overlaps(const MgExcess *a, const MgExcess *b);
/* Adds to a replay's `savings` what cuts it to the typical; with a `sign` of -1, takes that back.
 */
void mg_excess_remove(const MgExcess *excess, const MgGraph *graph, MgInterval range, int sign,
                      MgTime *savings);
/* In how many of the program's steps it shows; or where there are none, how many times. */
size_t mg_excess_count_repeats(const MgExcess *excess);
