/* Turns the steps of each lane into rows. Lanes are independent and know their room in advance,
 * so they are settled on all cores, straight into the trace's columns. */
#include "trace/mg-builder-private.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "base/mg-store.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef enum {
    UNSORTED,
    STRAY_END,
    UNFINISHED,
    AFTER_END,
    N_FAULTS,
} Fault;

const MgRepairSort mg_repair_stray_end = {
    "end-without-start", N_("A state ends that never began; the end was skipped.")};
const MgRepairSort mg_repair_unfinished = {
    "start-without-end", N_("A state never ends; it was taken to last as long as what holds it.")};
static const MgRepairSort unsorted = {"unsorted",
                                      N_("A record is dated before the one ahead of it on the same "
                                         "resource; the records were sorted.")};
static const MgRepairSort after_end = {
    "after-destruction", N_("A record is dated after its resource was destroyed; it was kept.")};
static const MgRepairSort *const faults[N_FAULTS] = {&unsorted, &mg_repair_stray_end,
                                                     &mg_repair_unfinished, &after_end};

/* An end that names its state looks this far down the stack for it. */
#define MAX_SEARCH 1024

typedef struct {
    MgRow row;
    bool needs_end; /* a pushed state is owed a pop; one that was set is not */
} OpenState;

typedef struct {
    MG_VECTOR(char) steps;
    MG_VECTOR(OpenState) open;
} LaneScratch;

/* Fields are merged by one thread, after the lanes are settled. Until then, a row that has those of
 * both its ends holds this bit and the number of the pair. */
#define TO_MERGE ((MgFieldsId)1 << 63)

typedef struct {
    MgFieldsId of_start;
    MgFieldsId of_end;
} FieldsPair;

/* One lane's share of the work. */
typedef struct {
    const MgOpenLane *source;
    MgRecords *records;
    MgLane *lane;
    uint64_t faults[N_FAULTS];
    MG_VECTOR(FieldsPair) pairs;
} LaneTask;

typedef struct {
    MgBuilder *builder;
    MgProgress *progress;
    MG_VECTOR(LaneTask) tasks;
    atomic_bool too_deep;
    atomic_uint n_unsettled[MG_N_ARENAS];
    LaneScratch scratch[MG_MAX_THREADS];
} Settling;

/* A lane's steps in order of time, and how the lane ends. Times count from the origin. */
typedef struct {
    const void *items;
    size_t count;
    MgTime end;
    bool ends_with_trace;
} Steps;

static int compare_steps(const void *a, const void *b, void *unused)
{
    const MgTime first = ((const MgLaneStep *)a)->time;
    const MgTime second = ((const MgLaneStep *)b)->time;
    return (first > second) - (first < second);
}

static Steps gather_steps(const MgBuilder *builder, LaneTask *task, LaneScratch *scratch)
{
    const MgOpenLane *lane = task->source;
    const size_t size =
        lane->type == MG_RECORD_VARIABLE ? sizeof(MgVariableStep) : sizeof(MgLaneStep);
    const size_t count = lane->steps.chunks.length;
    mg_store_reserve(&scratch->steps, count * size + 1);
    if (lane->type == MG_RECORD_VARIABLE)
        mg_chunk_list_gather(&lane->steps.chunks, scratch->steps.items);
    else
        mg_step_list_unpack(&lane->steps, (MgLaneStep *)(void *)scratch->steps.items);

    const MgTime destroyed = builder->resource_ends.items[lane->resource];
    const MgTime origin = builder->trace->origin - lane->base;
    MgTime previous = -MG_NEVER;
    MgTime latest = -MG_NEVER;
    for (size_t i = 0; i < count; i++) {
        MgLaneStep *step = (MgLaneStep *)(void *)(scratch->steps.items + i * size);
        task->faults[UNSORTED] += step->time < previous;
        task->faults[AFTER_END] += step->time > destroyed;
        previous = step->time;
        latest = MAX(latest, step->time);
        step->time -= origin;
    }
    /* Stable, because steps of one instant mean something only in the order written. */
    if (task->faults[UNSORTED] > 0)
        g_qsort_with_data(scratch->steps.items, (int)count, size, compare_steps, NULL);

    task->faults[UNSORTED] *= !lane->allows_disorder;

    const bool ends_with_trace = destroyed == MG_NEVER || task->faults[AFTER_END] > 0;
    MgTime end = ends_with_trace ? builder->last_time : destroyed;
    if (lane->stop != MG_NEVER)
        end = MIN(end, MAX(lane->stop, latest) + lane->base);
    return (Steps){scratch->steps.items, count, end - builder->trace->origin, ends_with_trace};
}

static inline MgRow add_row(MgRecords *records, MgLane *lane, const MgLaneStep *step)
{
    const MgRow row = lane->end_row++;
    records->start[row] = step->time;
    records->kind[row] = step->kind;
    if (records->fields != NULL)
        records->fields[row] = step->fields;
    return row;
}

static inline void end_row(LaneTask *task, MgRow row, const MgLaneStep *step)
{
    task->records->end[row] = step->time;
    if (G_LIKELY(step->fields == MG_NO_FIELDS))
        return;
    MgFieldsId *fields = &task->records->fields[row];
    if (*fields == MG_NO_FIELDS) {
        *fields = step->fields;
    } else {
        mg_vector_push(&task->pairs, (FieldsPair){*fields, step->fields});
        *fields = TO_MERGE | (task->pairs.length - 1);
    }
}

static void merge_fields(MgBuilder *builder, LaneTask *task)
{
    MgFieldsId *fields = task->records->fields;
    for (MgRow row = task->lane->first_row; task->pairs.length > 0 && row < task->lane->end_row;
         row++) {
        if ((fields[row] & TO_MERGE) != 0) {
            const FieldsPair pair = task->pairs.items[fields[row] & ~TO_MERGE];
            fields[row] = mg_builder_merge_fields(builder, pair.of_start, pair.of_end);
        }
    }
    g_free(task->pairs.items);
}

/* Whether the next step sets the same state again, only to give it fields. */
static inline bool is_twin(const MgLaneStep *step, const MgLaneStep *end)
{
    return step->action == MG_STEP_SET && step + 1 < end && step[1].time == step->time &&
           step[1].action == MG_STEP_SET && step[1].kind == step->kind &&
           step->fields == MG_NO_FIELDS && step[1].fields != MG_NO_FIELDS;
}

/* Returns the new depth. Sets `overlaps` if a state ends before one that began inside it. */
static size_t end_named_state(LaneTask *task, const MgLaneStep *step, OpenState *open, size_t depth,
                              bool *overlaps)
{
    MgRecords *states = task->records;
    size_t level = depth;
    while (level > 0 && depth - level < MAX_SEARCH &&
           states->kind[open[level - 1].row] != step->kind)
        level--;
    if (level == 0 || states->kind[open[level - 1].row] != step->kind) {
        task->faults[STRAY_END]++;
        return depth;
    }
    for (; step->action == MG_STEP_UNWIND && depth > level; task->faults[UNFINISHED]++)
        states->end[open[--depth].row] = step->time;

    end_row(task, open[level - 1].row, step);
    *overlaps |= level < depth;
    memmove(&open[level - 1], &open[level], (depth - level) * sizeof *open);
    return depth - 1;
}

static void add_whole_states(const LaneTask *task, MgLane *lane, MgTime origin)
{
    const MgChunk *chunk = NULL;
    const void *items = NULL;
    for (size_t size;
         (size = mg_chunk_list_next(&task->source->whole_states, &chunk, &items)) > 0;) {
        for (const MgWholeState *state = items; size > 0; size -= sizeof *state, state++) {
            const MgRow row = add_row(task->records, lane, &state->step);
            task->records->start[row] -= origin;
            task->records->end[row] = state->end - origin;
        }
    }
}

/* False if the states nest past the limit. */
static bool settle_states(LaneTask *task, Steps steps, MgTime origin, LaneScratch *scratch)
{
    MgRecords *states = task->records;
    MgLane lane = *task->lane; /* a local copy: its neighbours belong to other threads */
    const MgLaneStep *items = steps.items;
    mg_vector_reserve(&scratch->open, MG_MAX_STATE_DEPTH);
    OpenState *open = scratch->open.items;
    size_t depth = 0;
    bool needs_nesting = task->source->whole_states.length > 0;
    for (const MgLaneStep *step = items; step < items + steps.count; step++) {
        if (step->action == MG_STEP_END || step->action == MG_STEP_UNWIND) {
            depth = end_named_state(task, step, open, depth, &needs_nesting);
            continue;
        }
        if (step->action == MG_STEP_POP) {
            if (depth > 0)
                end_row(task, open[--depth].row, step);
            else
                task->faults[STRAY_END]++;
            continue;
        }
        while (step->action != MG_STEP_PUSH && depth > 0)
            states->end[open[--depth].row] = step->time;
        if (step->action == MG_STEP_RESET || is_twin(step, items + steps.count))
            continue;
        if (depth == MG_MAX_STATE_DEPTH)
            return false;
        const MgRow row = add_row(states, &lane, step);
        states->depth[row] = (uint16_t)depth;
        open[depth++] = (OpenState){row, step->action == MG_STEP_PUSH};
    }
    while (depth > 0) {
        states->end[open[--depth].row] = steps.end;
        task->faults[UNFINISHED] += open[depth].needs_end && steps.ends_with_trace;
    }
    add_whole_states(task, &lane, origin - task->source->base);
    if (needs_nesting)
        mg_nest_states(states, &lane);
    *task->lane = lane;
    return true;
}

static void settle_events(LaneTask *task, Steps steps)
{
    const MgLaneStep *items = steps.items;
    MgLane lane = *task->lane;
    for (size_t i = 0; i < steps.count; i++)
        add_row(task->records, &lane, &items[i]);
    *task->lane = lane;
}

/* Several changes at one instant make one row, with the value that they leave. */
static void settle_variable(const MgTrace *trace, LaneTask *task, Steps steps)
{
    MgRecords *variables = task->records;
    MgLane *lane = task->lane;
    const MgKindId kind =
        mg_strings_find(&trace->kinds, mg_strings_get_span(&trace->strings, lane->track));
    const MgVariableStep *items = steps.items;
    double value = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const MgLaneStep *step = &items[i].step;
        const double sum = CLAMP(value + step->amount, -G_MAXDOUBLE, G_MAXDOUBLE);
        /* Taking back what was added must leave 0, not the rounding error. */
        const bool cancels = fabs(sum) < 1e-12 * fabs(step->amount);
        value = !items[i].is_relative ? step->amount : cancels ? 0 : sum;
        const bool is_last = i + 1 == steps.count;
        if (!is_last && items[i + 1].step.time == step->time)
            continue;
        const MgRow row = lane->end_row++;
        variables->start[row] = step->time;
        variables->end[row] = is_last ? steps.end : items[i + 1].step.time;
        variables->kind[row] = kind;
        variables->value[row] = value;
    }
}

static void settle_lane(size_t index, uint32_t worker, void *data)
{
    Settling *settling = data;
    if (mg_progress_is_cancelled(settling->progress))
        return;
    mg_progress_set(settling->progress, (double)index / (double)settling->tasks.length);

    LaneTask task = settling->tasks.items[index];
    LaneScratch *scratch = &settling->scratch[worker];
    const Steps steps = gather_steps(settling->builder, &task, scratch);
    if (task.source->type == MG_RECORD_VARIABLE)
        settle_variable(settling->builder->trace, &task, steps);
    else if (task.source->type == MG_RECORD_EVENT)
        settle_events(&task, steps);
    else if (!settle_states(&task, steps, settling->builder->trace->origin, scratch))
        settling->too_deep = true;
    settling->tasks.items[index] = task;
    if (--settling->n_unsettled[task.source->arena] == 0)
        mg_arena_clear(&settling->builder->arenas[task.source->arena]);
}

static void plan_records(Settling *settling, MgRecordType type)
{
    MgBuilder *builder = settling->builder;
    MgRecords *records = &builder->trace->records[type];
    records->lanes = g_new(MgLane, builder->lane_by_track[type].length);
    MgRow rows = 0;
    for (size_t i = 0; i < builder->lanes.length; i++) {
        const MgOpenLane *source = &builder->lanes.items[i];
        if (source->type != type || source->steps.chunks.length + source->whole_states.length == 0)
            continue;
        MgLane *lane = &records->lanes[records->n_lanes++];
        const uint32_t role = mg_int_map_get(&builder->track_roles, source->track);
        *lane = (MgLane){source->resource, source->track, role != MG_NONE ? role : MG_TRACK_USUAL,
                         rows, rows};
        mg_vector_push(&settling->tasks, (LaneTask){source, records, lane, {0}});
        settling->n_unsettled[source->arena]++;
        rows += source->n_rows;
    }
    const size_t widths[] = {sizeof(MgTime),
                             type != MG_RECORD_EVENT ? sizeof(MgTime) : 0,
                             sizeof(MgKindId),
                             type == MG_RECORD_STATE ? sizeof(uint16_t) : 0,
                             type == MG_RECORD_VARIABLE ? sizeof(double) : 0,
                             builder->has_fields[type] ? sizeof(MgFieldsId) : 0};
    size_t sizes[G_N_ELEMENTS(widths)];
    void *columns[G_N_ELEMENTS(widths)];
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        sizes[i] = widths[i] * rows;
    mg_store_alloc_together(sizes, G_N_ELEMENTS(sizes), builder->is_for_cache, columns);
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        if (widths[i] == 0)
            g_clear_pointer(&columns[i], mg_store_free);
    }
    *records = (MgRecords){
        records->n_lanes, records->lanes, 0,          columns[0], columns[type != MG_RECORD_EVENT],
        columns[2],       columns[3],     columns[4], columns[5]};
}

static void move_rows(void *column, size_t item_size, const MgLane *lane, MgRow to)
{
    char *bytes = column;
    if (bytes != NULL && to != lane->first_row)
        memmove(bytes + to * item_size, bytes + lane->first_row * item_size,
                (lane->end_row - lane->first_row) * item_size);
}

/* Closes the gaps left by lanes that yielded fewer rows than planned, and drops empty lanes. */
static void compact_records(MgRecords *records)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane lane = records->lanes[i];
        const MgRow to = records->n_rows;
        move_rows(records->start, sizeof(MgTime), &lane, to);
        move_rows(records->end != records->start ? records->end : NULL, sizeof(MgTime), &lane, to);
        move_rows(records->kind, sizeof(MgKindId), &lane, to);
        move_rows(records->depth, sizeof(uint16_t), &lane, to);
        move_rows(records->value, sizeof(double), &lane, to);
        move_rows(records->fields, sizeof(MgFieldsId), &lane, to);
        records->n_rows += lane.end_row - lane.first_row;
        if (records->n_rows > to)
            records->lanes[kept++] =
                (MgLane){lane.resource, lane.track, lane.role, to, records->n_rows};
    }
    records->n_lanes = kept;
}

static void report_faults(MgBuilder *builder, const LaneTask *task)
{
    for (int fault = 0; fault < N_FAULTS; fault++) {
        if (task->faults[fault] == 0)
            continue;
        g_autofree char *path = mg_trace_dup_path(builder->trace, task->source->resource);
        mg_builder_repair(builder, faults[fault], task->faults[fault], (MgPlace){path, 0});
    }
}

void mg_builder_settle_lanes(MgBuilder *builder, MgProgress *progress)
{
    g_autofree Settling *settling = g_new0(Settling, 1);
    settling->builder = builder;
    settling->progress = progress;
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        plan_records(settling, type);

    mg_parallel_for(settling->tasks.length, settle_lane, settling);

    for (size_t i = 0; i < settling->tasks.length; i++) {
        report_faults(builder, &settling->tasks.items[i]);
        merge_fields(builder, &settling->tasks.items[i]);
    }
    if (settling->too_deep)
        mg_builder_exceed(builder, _("states open at once on a resource"), MG_MAX_STATE_DEPTH);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        compact_records(&builder->trace->records[type]);

    for (size_t i = 0; i < MG_MAX_THREADS; i++) {
        mg_store_free(settling->scratch[i].steps.items);
        g_free(settling->scratch[i].open.items);
    }
    g_free(settling->tasks.items);
}
