/* Each link says that its target could not go on before its source sent it. */
#include "causes/mg-graph-sources.h"

#include "derive/mg-link-tracks.h"
#include "trace/mg-item.h"

/* How many states may lie between an Isend or an Irecv and its wait, for them to be matched. */
#define MAX_STATES_TO_WAIT 64

static MgStopId get_stop(const MgCallStops *calls, MgRow state)
{
    return state != MG_NO_STATE ? calls->stops[state] : MG_NONE;
}

static MgMpiRole get_role(const MgCallStops *calls, MgRow state)
{
    return calls->roles[calls->trace->records[MG_RECORD_STATE].kind[state]];
}

/* The call that posted a link's receive, as far as it can be told: the receive itself, or the last
 * Irecv before its wait that began by `latest`. */
static MgRow find_posting(const MgCallStops *calls, MgRow link, MgTime earliest, MgTime latest)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgRow receive = calls->trace->links.state[MG_LINK_TARGET][link];
    if (get_role(calls, receive) != MG_MPI_COMPLETE)
        return receive;
    const MgLane *lane = mg_weaver_get_lane(calls->weaver, calls->trace->links.target[link]);
    const MgRow first = receive - MIN(receive - lane->first_row, MAX_STATES_TO_WAIT);
    for (MgRow row = receive; row-- > first;) {
        if (states->start[row] <= earliest ||
            (get_role(calls, row) == MG_MPI_START_RECEIVE && states->start[row] <= latest))
            return row;
    }
    return receive;
}

/* The first wait after an Isend that takes any time, or MG_NO_STATE. */
static MgRow find_wait(const MgCallStops *calls, MgRow link, MgTime earliest_end)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgRow send = calls->trace->links.state[MG_LINK_SOURCE][link];
    const MgLane *lane = mg_weaver_get_lane(calls->weaver, calls->trace->links.source[link]);
    for (MgRow row = send + 1;
         row < MIN(lane->end_row, send + MAX_STATES_TO_WAIT) && states->start[row] < earliest_end;
         row++) {
        if (get_role(calls, row) == MG_MPI_COMPLETE && states->end[row] > states->start[row])
            return row;
    }
    return MG_NO_STATE;
}

/* A large message holds its sender until the receiver comes. No trace says which ones did, but such
 * a send, or the wait for it, ends after the receive was posted. */
static void hold_sender(const MgCallStops *calls, MgRow link)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgRow send = calls->trace->links.state[MG_LINK_SOURCE][link];
    const MgTime received = states->start[calls->trace->links.state[MG_LINK_TARGET][link]];
    if (received <= states->start[send])
        return;
    const MgMpiRole role = get_role(calls, send);
    const MgRow held = role == MG_MPI_START_SEND ? find_wait(calls, link, received) : send;
    if (held == MG_NO_STATE || states->end[held] == states->start[held])
        return;
    const MgRow posting = find_posting(calls, link, states->start[held], states->end[held]);
    if (states->start[posting] <= states->start[held] || states->start[posting] > states->end[held])
        return;
    if (role == MG_MPI_SEND)
        mg_weaver_depend(calls->weaver, calls->stops[held], calls->stops[posting],
                         MG_WAIT_LATE_RECEIVER);
    else
        mg_weaver_suppose(calls->weaver, calls->stops[held], calls->stops[posting],
                          MG_WAIT_LATE_RECEIVER);
}

/* The state that takes a lock may go on to hold it, so only its first part is the stop. */
static MgStopId add_lock_stop(const MgCallStops *calls, MgRow link)
{
    const MgLinks *links = &calls->trace->links;
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgRow state = links->state[MG_LINK_TARGET][link];
    const bool is_call =
        state != MG_NO_STATE &&
        (state + 1 == states->n_rows || states->depth[state + 1] <= states->depth[state] ||
         states->start[state + 1] >= links->end[link]);
    return mg_weaver_add_stop(calls->weaver, links->target[link],
                              is_call ? states->start[state] : links->end[link], links->end[link],
                              is_call ? states->kind[state] : MG_NO_KIND);
}

/* A link that starts a state ends the idleness before it; MG_NONE for any other link. A thread is
 * idle outside every state, and a team's worker also inside the one that its tracer wraps it in. */
static MgStopId add_idle_stop(const MgCallStops *calls, MgRow link, bool is_fork,
                              MgIntMap *stop_by_state)
{
    const MgRecords *states = &calls->trace->records[MG_RECORD_STATE];
    const MgResourceId target = calls->trace->links.target[link];
    const MgRow state = calls->trace->links.state[MG_LINK_TARGET][link];
    const MgLane *lane = mg_weaver_get_lane(calls->weaver, target);
    if (state == MG_NO_STATE || state < lane->first_row || state >= lane->end_row ||
        states->start[state] < calls->trace->links.start[link] ||
        calls->trace->links.end[link] - states->start[state] >
            states->end[state] - calls->trace->links.end[link])
        return MG_NONE;
    /* The task that a flow leads to is often wrapped in the loop that runs it. */
    MgRow outermost = state;
    while (states->depth[outermost] > 0 && outermost > lane->first_row &&
           states->depth[outermost - 1] < states->depth[outermost] &&
           states->start[outermost - 1] >= calls->trace->links.start[link])
        outermost--;
    if (outermost == lane->first_row)
        return mg_weaver_get_birth(calls->weaver, target);
    MgStopId stop = mg_int_map_get(stop_by_state, outermost);
    if (stop != MG_NONE)
        return stop;
    MgTime idle_since = states->start[outermost];
    const uint16_t depth = states->depth[outermost];
    if (depth == 0 || is_fork) {
        MgRow before = outermost - 1;
        while (before > lane->first_row && states->depth[before] > depth)
            before--;
        idle_since = MIN(idle_since, states->depth[before] == depth ? states->end[before]
                                                                    : states->start[before]);
    }
    stop =
        mg_weaver_add_stop(calls->weaver, target, idle_since, states->start[outermost], MG_NO_KIND);
    mg_int_map_set(stop_by_state, outermost, stop);
    return stop;
}

static void suppose_probe(const MgCallStops *calls, MgRow link, MgStopId release)
{
    const MgRow receive = calls->trace->links.state[MG_LINK_TARGET][link];
    const MgLane *lane = mg_weaver_get_lane(calls->weaver, calls->trace->links.target[link]);
    for (MgRow row = receive; row > lane->first_row && row + 3 > receive; row--) {
        if (get_role(calls, row - 1) == MG_MPI_PROBE)
            mg_weaver_suppose(calls->weaver, calls->stops[row - 1], release, MG_WAIT_LATE_SENDER);
    }
}

static bool is_parallel_region(const MgTrace *trace, MgRow state)
{
    const char *name =
        state != MG_NO_STATE
            ? mg_strings_get(&trace->kinds, trace->records[MG_RECORD_STATE].kind[state])
            : "";
    return strstr(name, "parallel") != NULL || strstr(name, "Parallel") != NULL;
}

/* The threads that a parallel region is forked to share its work; other threads have their own. */
static void start_team(const MgCallStops *calls, MgRow link, MgStopId stop, MgStopId release,
                       MgIntMap *start_by_master)
{
    const MgTrace *trace = calls->trace;
    const MgLinks *links = &trace->links;
    const MgRow state = links->state[MG_LINK_TARGET][link];
    if (!is_parallel_region(trace, state))
        return;
    mg_weaver_note_peer(calls->weaver, links->source[link]);
    mg_weaver_note_peer(calls->weaver, links->target[link]);
    if (stop == mg_weaver_get_birth(calls->weaver, links->target[link])) {
        const MgTime start = trace->records[MG_RECORD_STATE].start[state];
        stop = mg_weaver_add_stop(calls->weaver, links->target[link], start, start, MG_NO_KIND);
    }
    mg_weaver_note_team_bound(calls->weaver, stop);
    /* The master has a link to each worker, and they all leave at one time. */
    const uint64_t key = (uint64_t)links->start[link] * trace->n_resources + links->source[link];
    if (mg_int_map_get(start_by_master, key) == MG_NONE)
        mg_weaver_note_team_bound(calls->weaver, release);
    mg_int_map_set(start_by_master, key, release);
}

void mg_weave_links(const MgCallStops *calls)
{
    g_return_if_fail(calls != NULL);
    const MgLinks *links = &calls->trace->links;
    const MgStringId forks = mg_trace_find_string(calls->trace, MG_FORK_TRACK);
    g_auto(MgIntMap) idle_stops = {0};
    g_auto(MgIntMap) team_starts = {0};
    for (MgRow link = 0; link < links->n_rows; link++) {
        const MgResourceId source = links->source[link];
        if (source == links->target[link] || mg_weaver_get_lane(calls->weaver, source) == NULL ||
            mg_weaver_get_lane(calls->weaver, links->target[link]) == NULL)
            continue;
        const MgStopId receive = get_stop(calls, links->state[MG_LINK_TARGET][link]);
        const MgWaitPattern pattern = mg_call_stops_get_pattern(calls, links->track[link]);
        const bool is_fork = links->track[link] == forks;
        const MgStopId stop = receive != MG_NONE && !is_fork ? receive
                              : pattern == MG_WAIT_LOCK
                                  ? add_lock_stop(calls, link)
                                  : add_idle_stop(calls, link, is_fork, &idle_stops);
        if (stop == MG_NONE)
            continue;
        const MgStopId send = get_stop(calls, links->state[MG_LINK_SOURCE][link]);
        const MgStopId release = send != MG_NONE
                                     ? send
                                     : mg_weaver_add_stop(calls->weaver, source, links->start[link],
                                                          links->start[link], MG_NO_KIND);
        mg_weaver_depend(calls->weaver, stop, release, pattern);
        if (is_fork)
            start_team(calls, link, stop, release, &team_starts);
        if (pattern == MG_WAIT_CHILD &&
            is_parallel_region(calls->trace, links->state[MG_LINK_SOURCE][link])) {
            mg_weaver_note_team_bound(calls->weaver, stop);
            mg_weaver_note_team_bound(calls->weaver, release);
        }
        if (receive == MG_NONE || is_fork || pattern != MG_WAIT_LATE_SENDER)
            continue;
        mg_weaver_note_peer(calls->weaver, source);
        suppose_probe(calls, link, release);
        if (send != MG_NONE)
            hold_sender(calls, link);
    }
}
