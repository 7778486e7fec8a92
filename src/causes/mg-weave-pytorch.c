/* On the CPU, a rank's main thread hands a collective to one of gloo's threads and works on. Its
 * wait for the result is no state: it is the stretch, around the collective's end, in which no
 * state of the main thread begins or ends. The n-th collectives of the ranks are one. */
#include "causes/mg-graph-sources.h"

#include "trace/mg-item.h"

#include <stdlib.h>

typedef struct {
    MgInterval span;
    MgKindId kind;
} MgHandOver;

typedef struct {
    MgResourceId process;
    const MgLane *main_lane; /* the one that calls c10d, or NULL */
    MG_VECTOR(MgHandOver) collectives;
} MgTorchRank;

typedef MG_VECTOR(MgTorchRank) MgTorchRanks;

typedef enum {
    OTHER_KIND,
    REQUEST_KIND,
    COLLECTIVE_KIND,
} MgTorchKind;

static MgTorchKind classify(const char *name)
{
    if (g_str_has_prefix(name, "c10d::"))
        return REQUEST_KIND;
    return g_str_has_prefix(name, "gloo:") && !g_str_has_prefix(name, "gloo:send") &&
                   !g_str_has_prefix(name, "gloo:recv")
               ? COLLECTIVE_KIND
               : OTHER_KIND;
}

static MgTorchRanks list_ranks(const MgTrace *trace, const MgWeaver *weaver,
                               const MgTorchKind *kinds)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    MgTorchRanks ranks = {0};
    g_auto(MgIntMap) rank_by_process = {0};
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        const MgResourceId process = trace->resources[lane->resource].parent;
        for (MgRow row = lane->first_row; row < lane->end_row; row++) {
            if (kinds[states->kind[row]] == OTHER_KIND)
                continue;
            uint32_t rank = mg_int_map_get(&rank_by_process, process);
            if (rank == MG_NONE) {
                rank = ranks.length;
                mg_int_map_set(&rank_by_process, process, rank);
                mg_vector_push(&ranks, (MgTorchRank){process});
            }
            if (kinds[states->kind[row]] == COLLECTIVE_KIND)
                mg_vector_push(
                    &ranks.items[rank].collectives,
                    (MgHandOver){{states->start[row], states->end[row]}, states->kind[row]});
            else if (ranks.items[rank].main_lane == NULL)
                ranks.items[rank].main_lane = mg_weaver_get_lane(weaver, lane->resource);
        }
    }
    return ranks;
}

static int compare_starts(const void *first, const void *second)
{
    const MgTime a = ((const MgHandOver *)first)->span.from;
    const MgTime b = ((const MgHandOver *)second)->span.from;
    return (a > b) - (a < b);
}

/* The last time, up to the collective's end, at which the main thread did anything. */
static MgTime find_last_sign(const MgRecords *states, const MgLane *lane, MgInterval collective)
{
    MgTime last = collective.from;
    for (MgRow row = mg_lane_find_row(states, lane, collective.to); row > lane->first_row;) {
        row--;
        last = MAX(last, states->end[row] <= collective.to ? states->end[row] : states->start[row]);
        if (states->depth[row] == 0 || states->start[row] < collective.from)
            break;
    }
    return last;
}

static void add_member(const MgTrace *trace, MgWeaver *weaver, const MgTorchRank *rank,
                       size_t round, MgStopId meeting)
{
    const MgHandOver *collective = &rank->collectives.items[round];
    const MgResourceId thread = rank->main_lane->resource;
    const MgTime idle_since =
        find_last_sign(&trace->records[MG_RECORD_STATE], rank->main_lane, collective->span);
    const MgStopId entry = mg_weaver_add_stop(weaver, thread, collective->span.from,
                                              collective->span.from, MG_NO_KIND);
    const MgStopId wait =
        mg_weaver_add_stop(weaver, thread, idle_since, collective->span.to, collective->kind);
    mg_weaver_note_peer(weaver, thread);
    mg_weaver_depend(weaver, meeting, entry, MG_WAIT_COLLECTIVE);
    mg_weaver_depend(weaver, wait, meeting, MG_WAIT_COLLECTIVE);
}

void mg_weave_pytorch(const MgTrace *trace, MgWeaver *weaver)
{
    g_return_if_fail(trace != NULL && weaver != NULL);
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    g_autofree MgTorchKind *kinds = g_new(MgTorchKind, n_kinds + 1);
    bool has_collectives = false;
    for (MgKindId kind = 0; kind < n_kinds; kind++) {
        kinds[kind] = classify(mg_strings_get(&trace->kinds, kind));
        has_collectives |= kinds[kind] == COLLECTIVE_KIND;
    }
    if (!has_collectives)
        return;
    const MgTorchRanks ranks = list_ranks(trace, weaver, kinds);
    size_t n_rounds = SIZE_MAX;
    size_t n_members = 0;
    for (MgTorchRank *rank = ranks.items; rank < ranks.items + ranks.length; rank++) {
        if (rank->main_lane == NULL || rank->collectives.length == 0)
            continue;
        qsort(rank->collectives.items, rank->collectives.length, sizeof(MgHandOver),
              compare_starts);
        n_rounds = MIN(n_rounds, rank->collectives.length);
        n_members++;
    }
    for (size_t round = 0; n_members > 1 && round < n_rounds; round++) {
        const MgStopId meeting = mg_weaver_add_meeting(weaver);
        mg_weaver_count_inferred(weaver);
        for (size_t i = 0; i < ranks.length; i++) {
            if (ranks.items[i].main_lane != NULL && ranks.items[i].collectives.length > 0)
                add_member(trace, weaver, &ranks.items[i], round, meeting);
        }
    }
    for (size_t i = 0; i < ranks.length; i++)
        g_free(ranks.items[i].collectives.items);
    g_free(ranks.items);
}
