/* How the time and the resources of one run answer to those of another. */
#pragma once

#include "aggregate/mg-model.h"

typedef struct {
    bool stretches; /* B's time, to the length of A's */
    MgTime shift;   /* where B's start lies in A's time */
} MgAlignment;

/* It may reach outside a trace. */
typedef struct {
    MgTime from;
    MgTime to;
} MgRange;

/* The whole models of two runs, seen from one of them. It borrows them. */
typedef struct {
    const MgModel *own;
    const MgModel *other;
    bool own_is_b;
    MgAlignment alignment;
} MgRunPair;

static inline MgRunPair mg_run_pair_reverse(const MgRunPair *pair)
{
    return (MgRunPair){pair->other, pair->own, !pair->own_is_b, pair->alignment};
}

/* The range that a picture of `own` must span, for that of `other` to span the same. */
MgRange mg_run_pair_join_ranges(const MgRunPair *pair, MgRange own, MgRange other);

/* For each leaf of its own, the other's, or MG_NONE: by path, else by name, else by the number in
 * the name, and if as many are then left on both sides, in order. */
uint32_t *mg_run_pair_match_leaves(const MgRunPair *pair);
/* The same area of the other run: the matching leaves, or if there are none, the same share of the
 * rows. All of one run's time is all of the other's. False, with `*mapped` untouched, if the other
 * run has none of that time. */
bool mg_run_pair_map_scope(const MgRunPair *pair, const uint32_t *matches, const MgScope *scope,
                           MgScope *mapped);
