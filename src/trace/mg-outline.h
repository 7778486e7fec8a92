/* The outline of a trace that a team has read in shares: its resources, kinds, lanes and repairs,
 * with no records. It is enough to choose a model's measure, tracks, slices and hierarchy. */
#pragma once

#include "base/mg-team.h"
#include "trace/mg-trace.h"

typedef struct {
    MgTrace *share; /* this process's */
    /* The rest is the leader's alone. The trace's columns are NULL. Its lanes of each type are
     * those of all the shares in turn, and `first_lanes` tells by rank where each share's begin. */
    MgTrace *whole;
    uint32_t *first_lanes[MG_N_LANE_RECORDS];
} MgOutline;

/* `outline` is zeroed but for its share. A model table is never shared out, so is its own whole. */
bool mg_outline_gather(MgOutline *outline, const MgTeam *team, GError **error);
void mg_outline_clear(MgOutline *outline);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgOutline, mg_outline_clear)
