/* A collective ties its members' calls together. A trace that records no collectives still has the
 * calls: the n-th of one name on each rank belong together if they overlap, and otherwise those do
 * that end after the same entry. */
#include "causes/mg-graph-sources.h"

#include <stdlib.h>

/* Of the sets of n-th calls, this many in a hundred must overlap for all ranks to be members. */
#define LEAST_PERCENT_OVERLAPPING 90

typedef struct {
    MgInterval span;
    MgStopId stop;
    MgResourceId resource;
} MgMember;

typedef MG_VECTOR(MgMember) MgMembers;

static int compare_entries(const void *first, const void *second)
{
    const MgMember *a = first;
    const MgMember *b = second;
    if (a->span.from != b->span.from)
        return a->span.from < b->span.from ? -1 : 1;
    return (a->stop > b->stop) - (a->stop < b->stop);
}

/* Among `count` sorted members, of which the first entered by `time`: the last that did. */
static size_t find_last_entry(const MgMember *members, size_t count, MgTime time)
{
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (members[middle].span.from <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Libraries pass data along trees, so any member may wait for any other. Sorts the members. */
static void suppose_last_entries(MgWeaver *weaver, MgMember *members, size_t count)
{
    qsort(members, count, sizeof *members, compare_entries);
    for (size_t i = 0; i < count; i++) {
        const MgMember *last = &members[find_last_entry(members, count, members[i].span.to)];
        if (last->resource != members[i].resource)
            mg_weaver_suppose(weaver, members[i].stop, last->stop, MG_WAIT_COLLECTIVE);
    }
}

static bool do_overlap(const MgMember *members, size_t count)
{
    MgInterval shared = {0, MG_TIME_MAX};
    for (size_t i = 0; i < count; i++)
        shared = (MgInterval){MAX(shared.from, members[i].span.from),
                              MIN(shared.to, members[i].span.to)};
    return shared.from <= shared.to;
}

/* The root of a broadcast enters before anybody leaves, and that of a reduction leaves last. */
static MgStopId infer_root(const MgMember *members, size_t count, MgMpiRole role)
{
    const MgMember *first_out = members;
    const MgMember *last_out = members;
    for (const MgMember *member = members; member < members + count; member++) {
        first_out = member->span.to < first_out->span.to ? member : first_out;
        last_out = member->span.to > last_out->span.to ? member : last_out;
    }
    if (role == MG_MPI_ALL_TO_ONE)
        return last_out->stop;
    const MgMember *root = first_out;
    for (const MgMember *member = members; member < members + count; member++) {
        if (member->span.from <= first_out->span.to && member->span.from > root->span.from)
            root = member;
    }
    return root->stop;
}

/* `root` is a member's stop, or MG_NONE. */
static void tie_members(MgWeaver *weaver, MgMember *members, size_t count, MgMpiRole role,
                        MgStopId root)
{
    if (count < 2)
        return;
    if (role == MG_MPI_MAY_MEET)
        role = do_overlap(members, count) ? MG_MPI_ALL_TO_ALL : MG_MPI_SOME_TO_SOME;
    if (role == MG_MPI_SOME_TO_SOME) {
        suppose_last_entries(weaver, members, count);
        return;
    }
    if (role != MG_MPI_ALL_TO_ALL && root == MG_NONE)
        root = infer_root(members, count, role);
    const MgStopId meeting = mg_weaver_add_meeting(weaver);
    for (size_t i = 0; i < count; i++) {
        const MgStopId stop = members[i].stop;
        if (role != MG_MPI_ONE_TO_ALL || stop == root)
            mg_weaver_depend(weaver, meeting, stop, MG_WAIT_COLLECTIVE);
        if (role != MG_MPI_ALL_TO_ONE || stop == root)
            mg_weaver_depend(weaver, stop, meeting, MG_WAIT_COLLECTIVE);
    }
    if (role != MG_MPI_ALL_TO_ALL)
        suppose_last_entries(weaver, members, count);
}

static void weave_recorded(const MgCallStops *calls, bool *is_recorded)
{
    const MgCollectives *collectives = &calls->trace->collectives;
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    MgMembers members = {0};
    for (uint32_t i = 0; i < collectives->count; i++) {
        const MgCollective *collective = &collectives->items[i];
        MgMpiRole role = calls->roles[collective->operation];
        MgStopId root = MG_NONE;
        members.length = 0;
        for (uint32_t id = collective->first_call; id != MG_NONE;
             id = collectives->calls[id].next) {
            const MgCollectiveCall *call = &collectives->calls[id];
            const MgStopId stop = call->state != MG_NO_STATE ? calls->stops[call->state] : MG_NONE;
            if (stop == MG_NONE)
                continue;
            const MgKindId kind = states->kind[call->state];
            is_recorded[kind] = true;
            role = mg_mpi_is_collective(role) ? role : calls->roles[kind];
            root = call->is_root ? stop : root;
            mg_weaver_note_peer(calls->weaver, call->resource);
            mg_vector_push(&members, (MgMember){mg_weaver_get_span(calls->weaver, stop), stop,
                                                call->resource});
        }
        if ((role == MG_MPI_ONE_TO_ALL || role == MG_MPI_ALL_TO_ONE) && root == MG_NONE)
            mg_weaver_count_inferred(calls->weaver);
        tie_members(calls->weaver, members.items, members.length,
                    mg_mpi_is_collective(role) ? role : MG_MPI_MAY_MEET, root);
    }
    g_free(members.items);
}

/* How often each rank calls, if all that do call equally often; else 0. `all` go rank by rank. */
static size_t count_rounds(const MgMembers *all)
{
    size_t n_rounds = 1;
    while (n_rounds < all->length && all->items[n_rounds].resource == all->items[0].resource)
        n_rounds++;
    for (size_t i = 0; i < all->length; i++) {
        if ((i > 0 && all->items[i].resource == all->items[i - 1].resource) != (i % n_rounds > 0))
            return 0;
    }
    return all->length % n_rounds == 0 ? n_rounds : 0;
}

static void pick_round(const MgMembers *all, size_t round, size_t n_rounds, MgMembers *members)
{
    members->length = 0;
    for (size_t i = round; i < all->length; i += n_rounds)
        mg_vector_push(members, all->items[i]);
}

/* False, and nothing is tied, if the n-th calls do not look like one collective each. */
static bool tie_by_order(MgWeaver *weaver, const MgMembers *all, MgMpiRole role)
{
    const size_t n_rounds = count_rounds(all);
    MgMembers members = {0};
    size_t n_overlapping = 0;
    for (size_t round = 0; round < n_rounds; round++) {
        pick_round(all, round, n_rounds, &members);
        n_overlapping += role != MG_MPI_ALL_TO_ALL || do_overlap(members.items, members.length);
    }
    const bool fits = n_rounds > 0 && n_overlapping * 100 >= n_rounds * LEAST_PERCENT_OVERLAPPING;
    for (size_t round = 0; fits && round < n_rounds && all->length > n_rounds; round++) {
        pick_round(all, round, n_rounds, &members);
        tie_members(weaver, members.items, members.length, role, MG_NONE);
        mg_weaver_count_inferred(weaver);
    }
    g_free(members.items);
    return fits;
}

static void tie_by_overlap(MgWeaver *weaver, MgMembers *all, MgMpiRole role)
{
    if (role != MG_MPI_ALL_TO_ALL) {
        suppose_last_entries(weaver, all->items, all->length);
        return;
    }
    qsort(all->items, all->length, sizeof *all->items, compare_entries);
    g_autofree MgStopId *meetings = g_new(MgStopId, all->length);
    memset(meetings, 0xFF, all->length * sizeof *meetings);
    for (size_t i = 0; i < all->length; i++) {
        const size_t last = find_last_entry(all->items, all->length, all->items[i].span.to);
        if (all->items[last].resource == all->items[i].resource)
            continue;
        const bool is_new = meetings[last] == MG_NONE;
        if (is_new) {
            meetings[last] = mg_weaver_add_meeting(weaver);
            mg_weaver_count_inferred(weaver);
        }
        const MgStopId stops[] = {all->items[i].stop, all->items[last].stop};
        for (size_t at = 0; at < (is_new ? 2 : 1); at++) {
            mg_weaver_depend(weaver, meetings[last], stops[at], MG_WAIT_COLLECTIVE);
            mg_weaver_depend(weaver, stops[at], meetings[last], MG_WAIT_COLLECTIVE);
        }
    }
}

/* By kind: the calls that may be collectives, rank by rank. */
static MgMembers *list_calls(const MgCallStops *calls, const bool *is_explained)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    MgMembers *by_kind = g_new0(MgMembers, mg_strings_count(&calls->trace->kinds) + 1);
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        for (MgRow row = lane->first_row; row < lane->end_row; row++) {
            const MgKindId kind = states->kind[row];
            const MgStopId stop = calls->stops[row];
            if (stop != MG_NONE && !is_explained[kind] &&
                (calls->is_declared[kind] || mg_mpi_is_collective(calls->roles[kind])))
                mg_vector_push(&by_kind[kind], (MgMember){mg_weaver_get_span(calls->weaver, stop),
                                                          stop, lane->resource});
        }
    }
    return by_kind;
}

void mg_weave_collectives(const MgCallStops *calls)
{
    g_return_if_fail(calls != NULL);
    if (calls->stops == NULL)
        return;
    const uint32_t n_kinds = mg_strings_count(&calls->trace->kinds);
    g_autofree bool *is_explained = g_new0(bool, n_kinds + 1);
    weave_recorded(calls, is_explained);
    const MgLinks *links = &calls->trace->links;
    for (MgRow link = 0; link < links->n_rows; link++) {
        const MgRow state = links->state[MG_LINK_TARGET][link];
        if (state != MG_NO_STATE)
            is_explained[calls->trace->records[MG_RECORD_STATE].kind[state]] = true;
    }
    g_autofree MgMembers *by_kind = list_calls(calls, is_explained);
    for (MgKindId kind = 0; kind < n_kinds; kind++) {
        const bool is_named = mg_mpi_is_collective(calls->roles[kind]);
        const MgMpiRole role = is_named ? calls->roles[kind] : MG_MPI_ALL_TO_ALL;
        if (by_kind[kind].length > 0 && !tie_by_order(calls->weaver, &by_kind[kind], role))
            tie_by_overlap(calls->weaver, &by_kind[kind], is_named ? role : MG_MPI_SOME_TO_SOME);
        g_free(by_kind[kind].items);
    }
}
