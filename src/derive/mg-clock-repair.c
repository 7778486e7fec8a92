#include "derive/mg-clock-repair.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "derive/mg-clock-bounds.h"
#include "derive/mg-mpi-calls.h"
#include "trace/mg-ledger.h"
#include "trace/mg-link-matcher.h"

/* The least slack that drifting clocks need is found to one part in two to this power. */
#define SLACK_HALVINGS 12

static const MgRepairSort shifted_clock = {
    "clock-shifted",
    N_("A rank’s clock disagreed with the others’, so that messages or collectives "
       "ended before they began; it was shifted. “--keep-clocks” leaves it.")};
static const MgRepairSort delayed_link = {
    "link-delayed", N_("A link arrives before it leaves, and no shift of the clocks mends it; it "
                       "now arrives as it leaves.")};

typedef struct {
    MgTrace *trace;
    MgMpiRole *roles;
    uint32_t *clock_by_resource; /* or MG_NONE, until it has a bound */
    uint32_t n_clocks;
    MgClockBounds bounds;
} MgClockRepair;

/* The threads of a process share its clock. */
static MgResourceId find_owner(const MgTrace *trace, MgResourceId resource)
{
    const MgResourceId parent = trace->resources[resource].parent;
    return parent != MG_NONE &&
                   strcmp(mg_strings_get(&trace->strings, trace->resources[parent].type),
                          "process") == 0
               ? parent
               : resource;
}

static uint32_t get_clock(MgClockRepair *repair, MgResourceId resource)
{
    uint32_t *clocks = repair->clock_by_resource;
    if (clocks[resource] == MG_NONE) {
        const MgResourceId owner = find_owner(repair->trace, resource);
        clocks[owner] = clocks[owner] != MG_NONE ? clocks[owner] : repair->n_clocks++;
        clocks[resource] = clocks[owner];
    }
    return clocks[resource];
}

/* Of the links from one clock to another, only the quickest counts. */
static void add_links(MgClockRepair *repair)
{
    const MgLinks *links = &repair->trace->links;
    MgClockBounds *bounds = &repair->bounds;
    g_auto(MgIntMap) exit_by_pair = {0};
    for (MgRow link = 0; link < links->n_rows; link++) {
        const uint32_t source = get_clock(repair, links->source[link]);
        const uint32_t target = get_clock(repair, links->target[link]);
        const MgTime length = links->end[link] - links->start[link];
        const uint32_t known = mg_int_map_get(&exit_by_pair, mg_pair_key(source, target));
        if (known != MG_NONE) {
            bounds->parts.items[known].exit = MIN(bounds->parts.items[known].exit, length);
        } else if (source != target) {
            mg_vector_push(&bounds->parts, (MgClockPart){source, 0, MG_TIME_MAX});
            mg_int_map_set(&exit_by_pair, mg_pair_key(source, target), bounds->parts.length);
            mg_vector_push(&bounds->parts, (MgClockPart){target, -MG_TIME_MAX, length});
            mg_clock_bounds_end_meeting(bounds);
        }
    }
}

static void add_call(MgClockRepair *repair, MgResourceId resource, MgRow state)
{
    const MgRecords *states = &repair->trace->records[MG_RECORD_STATE];
    const MgClockPart part = {get_clock(repair, resource), states->start[state],
                              states->end[state]};
    mg_vector_push(&repair->bounds.parts, part);
}

static void add_collectives(MgClockRepair *repair)
{
    const MgCollectives *collectives = &repair->trace->collectives;
    const MgKindId *kinds = repair->trace->records[MG_RECORD_STATE].kind;
    for (uint32_t i = 0; i < collectives->count; i++) {
        for (uint32_t id = collectives->items[i].first_call; id != MG_NONE;
             id = collectives->calls[id].next) {
            const MgCollectiveCall *call = &collectives->calls[id];
            if (call->state != MG_NO_STATE &&
                repair->roles[kinds[call->state]] == MG_MPI_ALL_TO_ALL)
                add_call(repair, call->resource, call->state);
        }
        mg_clock_bounds_end_meeting(&repair->bounds);
    }
}

typedef struct {
    MgResourceId resource;
    MgRow state;
} MgRankCall;

/* A trace that records no collectives still has their calls. If every rank makes as many, the n-th
 * may be one collective. */
static void guess_collectives(MgClockRepair *repair)
{
    const MgRecords *states = &repair->trace->records[MG_RECORD_STATE];
    MG_VECTOR(MgRankCall) calls = {0};
    size_t n_rounds = 0;
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        const size_t n_earlier = calls.length;
        for (MgRow row = lane->first_row; row < lane->end_row; row++) {
            if (repair->roles[states->kind[row]] == MG_MPI_ALL_TO_ALL)
                mg_vector_push(&calls, (MgRankCall){lane->resource, row});
        }
        if (n_earlier == 0) {
            n_rounds = calls.length;
        } else if (calls.length > n_earlier && calls.length - n_earlier != n_rounds) {
            n_rounds = 0;
            break;
        }
    }
    for (size_t round = 0; round < n_rounds; round++) {
        for (size_t i = round; i < calls.length; i += n_rounds)
            add_call(repair, calls.items[i].resource, calls.items[i].state);
        mg_clock_bounds_end_meeting(&repair->bounds);
    }
    g_free(calls.items);
}

/* Clocks that drift fit no offsets, so those are taken that leave the least breach. */
static bool solve_loosely(const MgClockRepair *repair, MgTime breach, MgTime *offsets)
{
    if (mg_clock_bounds_solve(&repair->bounds, 0, repair->n_clocks, offsets))
        return true;
    MgTime enough = breach;
    MgTime too_little = 0;
    for (int i = 0; i < SLACK_HALVINGS; i++) {
        const MgTime slack = too_little + (enough - too_little) / 2;
        const bool fits = mg_clock_bounds_solve(&repair->bounds, slack, repair->n_clocks, offsets);
        enough = fits ? slack : enough;
        too_little = fits ? too_little : slack;
    }
    return enough <= breach / 2 &&
           mg_clock_bounds_solve(&repair->bounds, enough, repair->n_clocks, offsets);
}

/* By clock; NULL if they need, or allow, none. */
static MgTime *find_offsets(MgClockRepair *repair)
{
    MgClockBounds *bounds = &repair->bounds;
    add_links(repair);
    add_collectives(repair);
    const MgTime sure_breach = mg_clock_bounds_measure_breach(bounds);
    const size_t n_sure_parts = bounds->parts.length;
    const size_t n_sure_meetings = bounds->ends.length;
    if (repair->trace->collectives.count == 0)
        guess_collectives(repair);
    if (mg_clock_bounds_measure_breach(bounds) == 0)
        return NULL;
    g_autofree MgTime *offsets = g_new(MgTime, repair->n_clocks);
    if (mg_clock_bounds_solve(bounds, 0, repair->n_clocks, offsets))
        return g_steal_pointer(&offsets);
    /* The guess was wrong, if there was one: the calls were of several communicators. */
    bounds->parts.length = n_sure_parts;
    bounds->ends.length = n_sure_meetings;
    return sure_breach > 0 && solve_loosely(repair, sure_breach, offsets)
               ? g_steal_pointer(&offsets)
               : NULL;
}

typedef struct {
    MgTime first;
    MgTime last;
} MgExtent;

static void move_time(MgTime *time, MgTime offset, MgExtent *extent)
{
    *time += offset;
    *extent = (MgExtent){MIN(extent->first, *time), MAX(extent->last, *time)};
}

/* Adds to every time its resource's offset, less `origin`. */
static MgExtent move_records(MgTrace *trace, const MgTime *offsets, MgTime origin)
{
    MgExtent extent = {MG_TIME_MAX, -MG_TIME_MAX};
    for (MgRecords *records = trace->records; records < trace->records + MG_N_LANE_RECORDS;
         records++) {
        for (const MgLane *lane = records->lanes; lane < records->lanes + records->n_lanes;
             lane++) {
            const MgTime offset = offsets[lane->resource] - origin;
            for (MgRow row = lane->first_row; row < lane->end_row; row++) {
                move_time(&records->start[row], offset, &extent);
                if (records->end != records->start)
                    move_time(&records->end[row], offset, &extent);
            }
        }
    }
    for (MgRow link = 0; link < trace->links.n_rows; link++) {
        move_time(&trace->links.start[link], offsets[trace->links.source[link]] - origin, &extent);
        move_time(&trace->links.end[link], offsets[trace->links.target[link]] - origin, &extent);
    }
    for (MgGap *gap = trace->gaps; gap < trace->gaps + trace->n_gaps; gap++) {
        const MgTime offset = (gap->resource != MG_NONE ? offsets[gap->resource] : 0) - origin;
        move_time(&gap->start, offset, &extent);
        move_time(&gap->end, offset, &extent);
    }
    return extent;
}

static void shift_clocks(const MgClockRepair *repair, const MgTime *by_clock, MgProgress *progress)
{
    MgTrace *trace = repair->trace;
    uint64_t n_shifted = 0;
    for (uint32_t clock = 0; clock < repair->n_clocks; clock++) {
        if (ABS(by_clock[clock]) > (MG_TIME_MAX - MAX(trace->duration, ABS(trace->origin))) / 2)
            return;
        n_shifted += by_clock[clock] != 0;
    }
    g_autofree MgTime *offsets = g_new0(MgTime, trace->n_resources);
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        const uint32_t clock = repair->clock_by_resource[find_owner(trace, resource)];
        offsets[resource] = clock != MG_NONE ? by_clock[clock] : 0;
    }
    const MgExtent extent = move_records(trace, offsets, 0);
    move_records(trace, memset(offsets, 0, trace->n_resources * sizeof *offsets), extent.first);
    trace->origin += extent.first;
    trace->duration = extent.last - extent.first;
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        g_clear_pointer(&trace->records[type].ledgers, mg_store_free);
    mg_ledger_write(trace, progress);
    mg_repairs_add(&trace->repairs, &shifted_clock, n_shifted, MG_NOWHERE);
}

static void delay_backward_links(MgTrace *trace)
{
    uint64_t count = 0;
    for (MgRow link = 0; link < trace->links.n_rows; link++) {
        if (trace->links.end[link] >= trace->links.start[link])
            continue;
        trace->links.end[link] = trace->links.start[link];
        count++;
    }
    mg_repairs_remove(&trace->repairs, &mg_repair_link_backwards);
    if (count > 0)
        mg_repairs_add(&trace->repairs, &delayed_link, count, MG_NOWHERE);
}

void mg_trace_repair_clocks(MgTrace *trace, MgProgress *progress)
{
    g_return_if_fail(trace != NULL && trace->file == NULL);
    g_autofree MgMpiRole *roles = mg_mpi_dup_roles(trace);
    bool may_be_wrong = false;
    for (MgKindId kind = 0; kind < mg_strings_count(&trace->kinds); kind++)
        may_be_wrong |= roles[kind] == MG_MPI_ALL_TO_ALL;
    for (MgRow link = 0; link < trace->links.n_rows && !may_be_wrong; link++)
        may_be_wrong = trace->links.end[link] < trace->links.start[link];
    if (!may_be_wrong)
        return;
    g_autofree uint32_t *clocks = g_new(uint32_t, trace->n_resources);
    MgClockRepair repair = {trace, roles,
                            memset(clocks, 0xFF, trace->n_resources * sizeof *clocks)};
    g_autofree MgTime *offsets = find_offsets(&repair);
    mg_clock_bounds_clear(&repair.bounds);
    if (offsets != NULL)
        shift_clocks(&repair, offsets, progress);
    delay_backward_links(trace);
}
