/* Sums of time by actor, kind and pattern. */
#pragma once

#include "causes/mg-graph.h"

typedef struct {
    MgActorId actor;
    MgKindId kind;
    MgWaitPattern pattern;
    MgTime time;
} MgTimeTotal;

/* A zeroed one is empty. */
typedef struct {
    MG_VECTOR(MgTimeTotal) list;
    MgIntMap places;
} MgTimeTotals;

void mg_time_totals_add(MgTimeTotals *totals, MgTimeTotal part);
/* Largest first. Nothing can be added after it. */
void mg_time_totals_sort(MgTimeTotals *totals);
void mg_time_totals_clear(MgTimeTotals *totals);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgTimeTotals, mg_time_totals_clear)
