#include "causes/mg-bursts.h"

#include "base/mg-select.h"
#include "base/mg-store.h"
#include "causes/mg-rhythm.h"
#include "derive/mg-mpi-calls.h"

/* Where peers' counts have no useful common factor, a burst holds about this many receives. */
#define RECEIVES_PER_ROUGH_BURST 16
/* Peers whose numbers of collectives differ by more than one in this many share no epochs. */
#define EPOCH_TOLERANCE 50
/* Places are lined up this many at a time, so that each actor's row is read in whole cache lines.
 */
#define PLACES_PER_BLOCK 16
/* A stop's work is a pause if it is this many times all the other work of its burst. */
#define PAUSE_RATIO 3

typedef struct {
    const MgGraph *graph;
    MgPeers *peers;
    const MgMpiRole *roles;
    const bool *is_collective;
    size_t n_epochs;
    uint32_t *n_receives; /* by epoch, then by member */
    uint32_t *n_bursts;   /* by epoch */
} MgLineUp;

static bool ends_epoch(const MgLineUp *line_up, const MgStop *stop)
{
    return line_up->n_epochs > 1 &&
           (stop->bounds_team || (stop->kind != MG_NO_KIND && line_up->is_collective[stop->kind]));
}

/* A send has dependencies only if it happened to block, so it does not count. */
static bool is_receive(const MgLineUp *line_up, const MgStop *stop)
{
    const MgMpiRole role = stop->kind != MG_NO_KIND ? line_up->roles[stop->kind] : MG_MPI_NONE;
    return stop[1].first_dependency > stop->first_dependency && role != MG_MPI_SEND &&
           role != MG_MPI_PROBE &&
           (stop->pattern != MG_WAIT_LATE_RECEIVER ||
            stop[1].first_dependency > stop->first_dependency + 1);
}

static const MgActor *get_member(const MgLineUp *line_up, size_t member)
{
    return &line_up->graph->actors[line_up->peers->actors.items[member]];
}

static void count_epochs(MgLineUp *line_up)
{
    size_t least = SIZE_MAX;
    size_t most = 0;
    line_up->n_epochs = SIZE_MAX;
    for (size_t member = 0; member < line_up->peers->actors.length; member++) {
        const MgActor *actor = get_member(line_up, member);
        size_t count = 0;
        for (MgStopId stop = actor->first_stop; stop < actor->end_stop; stop++)
            count += ends_epoch(line_up, &line_up->graph->stops[stop]);
        least = MIN(least, count);
        most = MAX(most, count);
    }
    line_up->n_epochs = most - least <= most / EPOCH_TOLERANCE ? least + 1 : 1;
}

static void count_receives(MgLineUp *line_up)
{
    const size_t n_members = line_up->peers->actors.length;
    line_up->n_receives = g_new0(uint32_t, line_up->n_epochs * n_members + 1);
    for (size_t member = 0; member < n_members; member++) {
        const MgActor *actor = get_member(line_up, member);
        size_t epoch = 0;
        for (MgStopId id = actor->first_stop + 1; id + 1 < actor->end_stop; id++) {
            const MgStop *stop = &line_up->graph->stops[id];
            if (ends_epoch(line_up, stop) && epoch + 1 < line_up->n_epochs)
                epoch++;
            else
                line_up->n_receives[epoch * n_members + member] += is_receive(line_up, stop);
        }
    }
}

static uint32_t find_common_factor(uint32_t a, uint32_t b)
{
    while (b > 0) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* `counts` is scratch, with room for every member. */
static uint32_t choose_n_bursts(const MgLineUp *line_up, size_t epoch, MgTime *counts)
{
    const size_t n_members = line_up->peers->actors.length;
    for (size_t member = 0; member < n_members; member++)
        counts[member] = line_up->n_receives[epoch * n_members + member];
    /* The odd one out, such as a root with a receive more, does not spoil the factor. */
    const uint32_t median = (uint32_t)mg_select_rank(counts, n_members, n_members / 2);
    uint32_t factor = median;
    for (size_t member = 0; member < n_members; member++) {
        const uint32_t common = find_common_factor(factor, (uint32_t)counts[member]);
        factor = common * RECEIVES_PER_ROUGH_BURST >= median ? common : factor;
    }
    size_t n_fitting = 0;
    for (size_t member = 0; member < n_members && factor > 0; member++)
        n_fitting += counts[member] % factor == 0;
    return MAX(n_fitting * 4 >= n_members * 3 ? factor : median / RECEIVES_PER_ROUGH_BURST, 1);
}

/* Cuts the stops from `first` to `last`, which ends the epoch, into `count` bursts. An actor that
 * only sends is cut by all its stops. */
static void cut_epoch(const MgLineUp *line_up, MgStopId first, MgStopId last, uint32_t n_receives,
                      MgBurst *bursts, uint32_t count)
{
    const MgInterval all = {0, MG_TIME_MAX};
    const uint64_t n_marks = n_receives > 0 ? n_receives : last - first;
    uint64_t n_passed = 0;
    uint32_t place = 0;
    MgTime work = 0;
    for (MgStopId id = first; id <= last; id++) {
        const MgStop *stop = &line_up->graph->stops[id];
        work += mg_stop_get_work(stop, all);
        n_passed += n_receives == 0 || is_receive(line_up, stop);
        while (place < count &&
               (id == last || (place + 1 < count && n_passed * count >= (place + 1) * n_marks))) {
            bursts[place++] = (MgBurst){id, work};
            work = 0;
        }
    }
}

static void cut_member(const MgLineUp *line_up, size_t member)
{
    const MgPeers *peers = line_up->peers;
    const MgActor *actor = get_member(line_up, member);
    MgBurst *bursts = peers->bursts + member * peers->n_places;
    MgStopId first = actor->first_stop + 1;
    for (size_t epoch = 0; epoch < line_up->n_epochs; epoch++) {
        MgStopId last = epoch + 1 < line_up->n_epochs ? first : actor->end_stop - 1;
        while (last + 1 < actor->end_stop && !ends_epoch(line_up, &line_up->graph->stops[last]))
            last++;
        cut_epoch(line_up, first, last, line_up->n_receives[epoch * peers->actors.length + member],
                  bursts, line_up->n_bursts[epoch]);
        bursts += line_up->n_bursts[epoch];
        first = last + 1;
    }
}

static void find_typical(MgPeers *peers)
{
    const size_t n_members = peers->actors.length;
    g_autofree MgTime *works = g_new(MgTime, n_members * PLACES_PER_BLOCK);
    peers->typical = g_new(MgTime, peers->n_places);
    for (size_t first = 0; first < peers->n_places; first += PLACES_PER_BLOCK) {
        const size_t count = MIN(peers->n_places - first, PLACES_PER_BLOCK);
        for (size_t member = 0; member < n_members; member++) {
            for (size_t i = 0; i < count; i++)
                works[i * n_members + member] = mg_peers_get_bursts(peers, member)[first + i].work;
        }
        for (size_t i = 0; i < count; i++)
            peers->typical[first + i] =
                mg_select_rank(works + i * n_members, n_members, (n_members - 1) / 2);
    }
}

static void find_singular(const MgLineUp *line_up)
{
    MgPeers *peers = line_up->peers;
    const size_t n_members = peers->actors.length;
    g_autofree MgTime *totals = g_new0(MgTime, 2 * n_members);
    for (size_t i = 0; i < line_up->n_epochs * n_members; i++)
        totals[i % n_members] += line_up->n_receives[i];
    MgTime *sorted = memcpy(totals + n_members, totals, n_members * sizeof *totals);
    const MgTime most_of_nearly_all = mg_select_rank(sorted, n_members, (n_members - 1) * 7 / 8);
    peers->is_singular = g_new0(bool, n_members);
    for (size_t member = 0; member < n_members && n_members > 2; member++)
        peers->is_singular[member] = totals[member] >= MAX(2 * most_of_nearly_all, 2);
}

static void line_up_peers(MgLineUp line_up)
{
    MgPeers *peers = line_up.peers;
    count_epochs(&line_up);
    count_receives(&line_up);
    g_autofree MgTime *counts = g_new(MgTime, peers->actors.length);
    line_up.n_bursts = g_new(uint32_t, line_up.n_epochs);
    for (size_t epoch = 0; epoch < line_up.n_epochs; epoch++) {
        line_up.n_bursts[epoch] = choose_n_bursts(&line_up, epoch, counts);
        peers->n_places += line_up.n_bursts[epoch];
    }
    peers->bursts = mg_store_alloc(peers->n_places * peers->actors.length, sizeof(MgBurst));
    for (size_t member = 0; member < peers->actors.length; member++)
        cut_member(&line_up, member);
    find_typical(peers);
    find_singular(&line_up);
    mg_peers_measure_noise(peers);
    mg_peers_find_steps(peers);
    g_free(line_up.n_receives);
    g_free(line_up.n_bursts);
}

static void peers_clear(MgPeers *peers)
{
    g_free(peers->actors.items);
    mg_store_free(peers->bursts);
    g_free(peers->typical);
    g_free(peers->is_singular);
}

static void add_group(MgBursts *bursts, MgActorList actors, MgLineUp line_up)
{
    MgPeers all = {actors};
    line_up.peers = &all;
    line_up_peers(line_up);
    MgActorList halves[2] = {0};
    const double lighter_share = mg_peers_part_crowds(&all, halves);
    if (lighter_share == 0) {
        mg_vector_push(&bursts->groups, all);
        return;
    }
    peers_clear(&all);
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++) {
        mg_vector_push(&bursts->groups,
                       (MgPeers){halves[i], .lighter_share = i == 0 ? lighter_share : 0});
        line_up.peers = &mg_vector_last(&bursts->groups);
        line_up_peers(line_up);
    }
}

MgBursts *mg_bursts_new(const MgGraph *graph)
{
    g_return_val_if_fail(graph != NULL, NULL);
    const uint32_t n_kinds = mg_strings_count(&graph->trace->kinds);
    g_autofree MgMpiRole *roles = mg_mpi_dup_roles(graph->trace);
    g_autofree bool *is_collective = g_new(bool, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        is_collective[kind] = mg_mpi_is_collective(roles[kind]);
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++) {
        if (stop->pattern == MG_WAIT_COLLECTIVE && stop->kind != MG_NO_KIND &&
            roles[stop->kind] == MG_MPI_NONE)
            is_collective[stop->kind] = true;
    }

    MgBursts *bursts = g_new0(MgBursts, 1);
    bursts->graph = graph;
    const MgPeerGroups groups = mg_peer_groups_find(graph, is_collective);
    for (size_t i = 0; i < groups.length; i++)
        add_group(bursts, groups.items[i], (MgLineUp){graph, NULL, roles, is_collective});
    g_free(groups.items);
    return bursts;
}

void mg_bursts_free(MgBursts *bursts)
{
    for (size_t i = 0; i < bursts->groups.length; i++)
        peers_clear(&bursts->groups.items[i]);
    g_free(bursts->groups.items);
    g_free(bursts);
}

MgInterval mg_peers_get_span(const MgGraph *graph, const MgPeers *peers, size_t member,
                             size_t place)
{
    const MgStop *first = &graph->stops[mg_peers_get_stop_before(graph, peers, member, place)];
    const MgStop *last = &graph->stops[mg_peers_get_bursts(peers, member)[place].last_stop];
    while (first + 1 < last && first->end == first[1].start)
        first++;
    while (first + 1 < last && last[-1].end == last->start)
        last--;
    return (MgInterval){first->end, MAX(first->end, last->start)};
}

void mg_peers_shorten(const MgGraph *graph, const MgPeers *peers, size_t member, size_t place,
                      MgTime saving, int sign, MgInterval range, MgTime *savings)
{
    const MgInterval all = {0, MG_TIME_MAX};
    const MgBurst *burst = &mg_peers_get_bursts(peers, member)[place];
    const MgStopId first = mg_peers_get_stop_before(graph, peers, member, place) + 1;
    for (MgStopId id = first; id <= burst->last_stop; id++) {
        const MgTime work = mg_stop_get_work(&graph->stops[id], all);
        if (work > 0 && work >= saving && work / PAUSE_RATIO >= burst->work - work) {
            savings[id] += sign * (MgTime)((double)saving / (double)work *
                                           (double)mg_stop_get_work(&graph->stops[id], range));
            return;
        }
    }
    for (MgStopId id = first; id <= burst->last_stop && burst->work > 0; id++)
        savings[id] += sign * (MgTime)((double)saving / (double)burst->work *
                                       (double)mg_stop_get_work(&graph->stops[id], range));
}
