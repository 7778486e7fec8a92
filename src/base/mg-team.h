/* Processes that share one job, as MPI's ranks do. Each makes the same calls in the same order.
 * Once any of them has failed, the calls of all the others fail too. The calls take floating
 * references. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct MgTeam MgTeam;

struct MgTeam {
    uint32_t rank; /* 0 is the leader */
    uint32_t size;
    /* The leader gets everyone's GVariant, in order of rank; the others, an empty array. */
    GPtrArray *(*gather)(const MgTeam *team, GVariant *own, GError **error);
    /* Everyone gets the leader's value. The others give any value of the same type. */
    GVariant *(*broadcast)(const MgTeam *team, GVariant *own, GError **error);
};

/* Whether the piece of work with that number is this process's. With no team, all are. */
static inline bool mg_team_takes(const MgTeam *team, size_t number)
{
    return team == NULL || number % team->size == team->rank;
}
