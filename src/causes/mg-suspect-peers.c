/* Actors that work longer than their peers. Those that are about as slow, at the same times, hide
 * each other, so they are tried together; any of them whose fix adds nothing has slack, and goes.
 */
#include "causes/mg-causes-private.h"

#include "base/mg-select.h"
#include "causes/mg-excess.h"
#include "causes/mg-time-totals.h"
#include "causes/mg-work-walk.h"

#include <stdlib.h>

/* As shares of the range. A master has work of its own in any run, so it must gain more. */
#define LEAST_GAIN 0.02
#define LEAST_SINGULAR_GAIN 0.05
#define LEAST_HIDDEN_GAIN 0.05
/* Where three actors in four have some excess, a cause must gain this many times the least of
 * theirs. */
#define LEAST_TIMES_CHANCE 3
/* An actor joins a suspect if its excess is this share of the last member's, and of the first's. */
#define LEAST_SHARE_OF_LAST 0.75
#define LEAST_SHARE_OF_FIRST 0.5
/* A member stays unless the gain without its fix is this share of the whole. */
#define NEEDLESS_SHARE 0.95
/* A gang that gains less than this share of its excess is hidden by others, and is tried with them.
 */
#define LEAST_SHARE_GAINED 0.2
#define MAX_SUSPECTS 10
#define MAX_MEMBERS_TRIED 16
#define MAX_PEERS_SAMPLED 7
/* Work is serial where the peers do less than this share of it. An excess is serial if that is
 * true of the second share of it. */
#define SERIAL_SHARE 0.05
#define LEAST_SHARE_ALONE 0.8

typedef MG_VECTOR(MgExcess) MgExcesses;
typedef MG_VECTOR(const MgExcess *) MgGang;

static int compare_excesses(const void *first, const void *second)
{
    const MgExcess *a = first;
    const MgExcess *b = second;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

/* Adds an actor's work by kind, in the bursts at the places of `excess`, times `weight`. */
static void add_kinds(const MgGraph *graph, const MgExcess *excess, size_t member, MgTime weight,
                      MgTimeTotals *totals)
{
    const MgPeers *peers = excess->peers;
    g_auto(MgWorkWalk) walk =
        mg_work_walk_begin(graph, &graph->actors[peers->actors.items[member]]);
    for (size_t i = 0; i < excess->places.length; i++) {
        const uint32_t place = excess->places.items[i];
        const MgStopId last = mg_peers_get_bursts(peers, member)[place].last_stop;
        for (MgStopId stop = mg_peers_get_stop_before(graph, peers, member, place);
             stop++ < last;) {
            MgInterval work =
                mg_stop_get_work_span(&graph->stops[stop], (MgInterval){0, MG_TIME_MAX});
            for (MgWorkStretch stretch; mg_work_walk_next(&walk, &work, &stretch);)
                mg_time_totals_add(totals,
                                   (MgTimeTotal){.kind = stretch.kind,
                                                 .time = weight * (stretch.end - stretch.start)});
        }
    }
}

/* Of a few members that are not in the gang, evenly spaced. Returns their number. */
static size_t sample_innocents(const MgGang *gang, size_t *members)
{
    const size_t count = gang->items[0]->peers->actors.length;
    g_autofree bool *is_in_gang = g_new0(bool, count);
    for (size_t i = 0; i < gang->length; i++)
        is_in_gang[gang->items[i]->member] = true;
    const size_t stride = (count - gang->length + MAX_PEERS_SAMPLED - 1) / MAX_PEERS_SAMPLED;
    size_t n_sampled = 0;
    for (size_t member = 0, n_seen = 0; member < count; member++) {
        if (!is_in_gang[member] && n_seen++ % MAX(stride, 1) == 0)
            members[n_sampled++] = member;
    }
    return n_sampled;
}

/* The kind of which the gang's first does most beyond its peers. */
static MgKindId choose_kind(const MgGraph *graph, const MgGang *gang, const size_t *innocents,
                            size_t n_innocents)
{
    const MgExcess *first = gang->items[0];
    g_auto(MgTimeTotals) totals = {0};
    add_kinds(graph, first, first->member, (MgTime)MAX(n_innocents, 1), &totals);
    for (size_t i = 0; i < n_innocents && !first->is_singular; i++)
        add_kinds(graph, first, innocents[i], -1, &totals);
    mg_time_totals_sort(&totals);
    return totals.list.length > 0 ? totals.list.items[0].kind : MG_NO_KIND;
}

/* The span of a member's bursts over all the places at which any of the gang is in excess. */
static MgInterval find_like_span(const MgGraph *graph, const MgGang *gang, size_t member,
                                 MgInterval range)
{
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (size_t i = 0; i < gang->length; i++) {
        first = MIN(first, gang->items[i]->places.items[0]);
        last = MAX(last, mg_vector_last(&gang->items[i]->places));
    }
    const MgPeers *peers = gang->items[0]->peers;
    return (MgInterval){
        mg_interval_clamp(range, mg_peers_get_span(graph, peers, member, first).from),
        mg_interval_clamp(range, mg_peers_get_span(graph, peers, member, last).to)};
}

static MgTime measure_alone(const MgExcess *excess)
{
    MgTime time = 0;
    for (size_t i = 0; i < excess->places.length; i++) {
        const uint32_t place = excess->places.items[i];
        const MgTime work = mg_peers_get_bursts(excess->peers, excess->member)[place].work;
        /* Beside a long pause, the peers' ordinary work is little too. */
        const double least = MIN(
            (double)work, excess->peers->usual_work > 0 ? excess->peers->usual_work : (double)work);
        time += (double)excess->peers->typical[place] < SERIAL_SHARE * least ? work : 0;
    }
    return time;
}

static MgSuspect describe(const MgInquiry *inquiry, const MgGang *gang, MgTime gain)
{
    const MgGraph *graph = inquiry->causes->graph;
    const MgExcess *first = gang->items[0];
    const MgPeers *peers = first->peers;
    size_t innocents[MAX_PEERS_SAMPLED];
    const size_t n_innocents = sample_innocents(gang, innocents);
    const MgTime alone_time = measure_alone(first);
    const bool is_serial = (double)alone_time >= LEAST_SHARE_ALONE * (double)first->time;
    MgSuspect suspect = {first->is_singular ? MG_BLAME_MASTER
                         : is_serial        ? MG_BLAME_SERIAL
                                            : MG_BLAME_SLOW,
                         .span = first->span,
                         .kind = choose_kind(graph, gang, innocents, n_innocents),
                         .alone_time = alone_time, .gain = gain};
    g_autofree size_t *members = g_new(size_t, gang->length);
    for (size_t i = 0; i < gang->length; i++) {
        members[i] = gang->items[i]->member;
        mg_vector_push(&suspect.actors, peers->actors.items[members[i]]);
        suspect.span = (MgInterval){MIN(suspect.span.from, gang->items[i]->span.from),
                                    MAX(suspect.span.to, gang->items[i]->span.to)};
    }
    for (size_t i = 0; i < gang->length; i++)
        suspect.time += mg_actor_measure_kind(graph, &graph->actors[suspect.actors.items[i]],
                                              suspect.span, suspect.kind) /
                        (MgTime)gang->length;
    MgTime times[MAX_PEERS_SAMPLED];
    for (size_t i = 0; i < n_innocents; i++)
        times[i] = mg_actor_measure_kind(
            graph, &graph->actors[peers->actors.items[innocents[i]]],
            find_like_span(graph, gang, innocents[i], inquiry->causes->range), suspect.kind);
    suspect.peers_time = mg_select_quantile(times, n_innocents, 50);
    if (!first->is_singular) {
        suspect.repeats = mg_excess_count_repeats(first);
        suspect.n_steps = peers->n_steps;
        suspect.growth = mg_peers_find_growth(peers, members, gang->length);
    }
    return suspect;
}

/* The replay holds the gang's savings, before and after. Returns the gain of those that remain. */
static MgTime drop_needless(MgInquiry *inquiry, MgGang *gang, MgTime gain)
{
    const MgReplay *replay = &inquiry->replay;
    if (gang->length < 2 || gang->length > MAX_MEMBERS_TRIED || inquiry->n_spare_replays <= 0)
        return gain;
    for (size_t i = gang->length; i-- > 0 && gang->length > 1 && inquiry->n_spare_replays > 0;) {
        mg_excess_remove(gang->items[i], replay->graph, replay->range, -1, replay->savings);
        if ((double)mg_inquiry_try(inquiry) < NEEDLESS_SHARE * (double)gain) {
            mg_excess_remove(gang->items[i], replay->graph, replay->range, 1, replay->savings);
            continue;
        }
        gang->length--;
        memmove(gang->items + i, gang->items + i + 1, (gang->length - i) * sizeof *gang->items);
    }
    return mg_inquiry_try(inquiry);
}

/* The suspects among one group of peers. */
typedef struct {
    MgInquiry *inquiry;
    MgExcesses excesses; /* largest first */
    bool *is_taken;      /* by excess: it has been tried in this round */
    bool *is_settled;    /* by excess: it is in a cause */
    MgTime least_gain;
    MgGang gang;
} MgHearing;

/* Takes those that are about as slow as the first, at the same times; with `is_wide`, all that are
 * slow at some of those times. */
static void gather_gang(MgHearing *hearing, size_t first, bool is_wide)
{
    const MgExcess *leader = &hearing->excesses.items[first];
    MgGang *gang = &hearing->gang;
    gang->length = 0;
    mg_vector_push(gang, leader);
    for (size_t i = first + 1; i < hearing->excesses.length; i++) {
        const MgExcess *other = &hearing->excesses.items[i];
        if (is_wide ? other->time < hearing->least_gain
                    : (double)other->time <
                          MAX(LEAST_SHARE_OF_LAST * (double)mg_vector_last(gang)->time,
                              LEAST_SHARE_OF_FIRST * (double)leader->time))
            return;
        if (hearing->is_taken[i] || other->is_singular != leader->is_singular ||
            !(is_wide ? mg_excess_overlaps(leader, other) : mg_excess_coincides(leader, other)))
            continue;
        hearing->is_taken[i] = true;
        mg_vector_push(gang, other);
    }
}

/* `least_share` is of the leader's excess: what the gain must come to, besides the least of all. */
static void try_gang(MgHearing *hearing, double least_share)
{
    MgInquiry *inquiry = hearing->inquiry;
    MgGang *gang = &hearing->gang;
    const MgReplay *replay = &inquiry->replay;
    const MgTime least =
        MAX(hearing->least_gain, gang->items[0]->is_singular
                                     ? mg_inquiry_get_share(inquiry, LEAST_SINGULAR_GAIN)
                                     : (MgTime)(least_share * (double)gang->items[0]->time));
    for (size_t i = 0; i < gang->length; i++)
        mg_excess_remove(gang->items[i], replay->graph, replay->range, 1, replay->savings);
    MgTime gain = mg_inquiry_try(inquiry);
    if (gain >= least) {
        gain = drop_needless(inquiry, gang, gain);
        mg_inquiry_convict(inquiry, describe(inquiry, gang, gain));
        for (size_t i = 0; i < gang->length; i++)
            hearing->is_settled[gang->items[i] - hearing->excesses.items] = true;
    }
    mg_inquiry_forget_savings(inquiry);
}

static void hear_all(MgHearing *hearing, bool is_wide)
{
    const MgExcesses *excesses = &hearing->excesses;
    memcpy(hearing->is_taken, hearing->is_settled, excesses->length * sizeof(bool));
    for (size_t i = 0, n_tried = 0;
         i < excesses->length && excesses->items[i].time >= hearing->least_gain &&
         n_tried < MAX_SUSPECTS && !mg_progress_is_cancelled(hearing->inquiry->progress);
         i++) {
        if (hearing->is_taken[i])
            continue;
        gather_gang(hearing, i, is_wide);
        try_gang(hearing, is_wide ? 0 : LEAST_SHARE_GAINED);
        n_tried++;
    }
}

static void apply_causes(const MgInquiry *inquiry)
{
    const MgCauses *causes = inquiry->causes;
    for (const MgSuspect *cause = causes->list.items;
         cause < causes->list.items + causes->list.length; cause++) {
        for (size_t i = 0; i < cause->savings.length && cause->standing == MG_STANDING_CAUSE; i++)
            inquiry->replay.savings[cause->savings.items[i].stop] = cause->savings.items[i].time;
    }
}

/* Whoever would set the pace once the causes are fixed. */
static void hear_next_in_line(MgHearing *hearing)
{
    MgInquiry *inquiry = hearing->inquiry;
    const MgReplay *replay = &inquiry->replay;
    const MgTime least = MAX(hearing->least_gain, mg_inquiry_get_share(inquiry, LEAST_HIDDEN_GAIN));
    size_t first = 0;
    while (first < hearing->excesses.length &&
           (hearing->is_settled[first] || hearing->excesses.items[first].is_singular))
        first++;
    if (first == hearing->excesses.length || hearing->excesses.items[first].time < least ||
        inquiry->causes->list.length == 0)
        return;
    memcpy(hearing->is_taken, hearing->is_settled, hearing->excesses.length * sizeof(bool));
    gather_gang(hearing, first, false);
    apply_causes(inquiry);
    const MgTime before = mg_inquiry_try(inquiry);
    for (size_t i = 0; i < hearing->gang.length; i++)
        mg_excess_remove(hearing->gang.items[i], replay->graph, replay->range, 1, replay->savings);
    const MgTime gain = mg_inquiry_try(inquiry) - before;
    if (gain >= least) {
        MgSuspect suspect = describe(inquiry, &hearing->gang, gain);
        suspect.standing = MG_STANDING_HIDDEN;
        mg_inquiry_convict(inquiry, suspect);
    }
    mg_inquiry_forget_savings(inquiry);
}

void mg_suspect_peers(MgInquiry *inquiry, const MgPeers *peers)
{
    const MgGraph *graph = inquiry->causes->graph;
    const size_t count = peers->actors.length;
    g_autofree bool *flags = g_new0(bool, 2 * count);
    MgHearing hearing = {
        inquiry, {0}, flags, flags + count, MAX(mg_inquiry_get_share(inquiry, LEAST_GAIN), 1)};
    MgExcesses *excesses = &hearing.excesses;
    for (size_t member = 0; member < count; member++) {
        MgExcess excess;
        if (mg_scope_has(inquiry->scope, graph->actors[peers->actors.items[member]].resource) &&
            mg_excess_find(&excess, graph, peers, member, inquiry->causes->range,
                           hearing.least_gain / LEAST_TIMES_CHANCE))
            mg_vector_push(excesses, excess);
    }
    if (excesses->length > 1)
        qsort(excesses->items, excesses->length, sizeof(MgExcess), compare_excesses);
    if (excesses->length > count * 3 / 4)
        hearing.least_gain = MAX(hearing.least_gain, MIN(excesses->items[count * 3 / 4].time,
                                                         MG_TIME_MAX / LEAST_TIMES_CHANCE) *
                                                         LEAST_TIMES_CHANCE);
    hear_all(&hearing, false);
    hear_all(&hearing, true);
    hear_next_in_line(&hearing);
    for (size_t i = 0; i < excesses->length; i++)
        mg_excess_clear(&excesses->items[i]);
    g_free(excesses->items);
    g_free(hearing.gang.items);
}
