#include "aggregate/mg-slicer.h"

#include "trace/mg-ledger.h"

#include <math.h>

/* Keeps the sums of a variable with absurd values finite. */
#define MAX_MAGNITUDE 1e200

struct MgSlicer {
    const MgModel *model;
    const MgRecords *records;
    size_t max_series;
    bool is_full;
    MgSeriesSet set;
    uint32_t *series_of_key; /* MG_NONE outside the set */
    uint32_t slice;          /* the last one found: the next is seldom far */
    MgSweep sweep;
};

MgSlicer *mg_slicer_new(const MgModel *model, size_t max_series)
{
    MgSlicer *slicer = g_new0(MgSlicer, 1);
    const size_t n_keys = 2 * (size_t)model->kind_map.n_kinds;
    slicer->model = model;
    slicer->records = &model->trace->records[mg_measure_get_record_type(model->measure)];
    slicer->max_series = MAX(max_series, 1);
    slicer->series_of_key = g_new(uint32_t, n_keys + 1);
    memset(slicer->series_of_key, 0xFF, n_keys * sizeof(uint32_t));
    return slicer;
}

void mg_slicer_free(MgSlicer *slicer)
{
    g_free(slicer->series_of_key);
    g_free(slicer->sweep.open.items);
    g_free(slicer);
}

bool mg_slicer_is_full(const MgSlicer *slicer)
{
    return slicer->is_full;
}

MgSeriesSet mg_slicer_steal(MgSlicer *slicer)
{
    const MgSeriesSet set = slicer->set;
    const MgModel *model = slicer->model;
    for (size_t i = 0; model->measure == MG_MEASURE_VARIABLE && i < set.values.length; i++) {
        const MgTime *bounds = model->bounds + i % model->n_slices;
        set.values.items[i] /= (double)MAX(bounds[1] - bounds[0], 1);
    }
    for (size_t i = 0; i < set.keys.length; i++)
        slicer->series_of_key[set.keys.items[i]] = MG_NONE;
    slicer->set = (MgSeriesSet){0};
    return set;
}

static inline uint32_t get_key(const MgSlicer *slicer, MgKindId kind)
{
    return slicer->model->kind_map.fates[kind].key;
}

static inline double *get_series(MgSlicer *slicer, uint32_t key)
{
    MgSeriesSet *set = &slicer->set;
    const size_t n_slices = slicer->model->n_slices;
    if (G_UNLIKELY(slicer->series_of_key[key] == MG_NONE)) {
        if (set->keys.length == slicer->max_series) {
            slicer->is_full = true;
            return set->values.items;
        }
        slicer->series_of_key[key] = (uint32_t)set->keys.length;
        mg_vector_push(&set->keys, key);
        mg_vector_cover(&set->values, set->keys.length * n_slices - 1, 0);
    }
    return set->values.items + slicer->series_of_key[key] * n_slices;
}

/* The last slice also holds the instant at which it ends. */
static inline uint32_t find_slice(MgSlicer *slicer, MgTime time)
{
    const MgTime *bounds = slicer->model->bounds;
    uint32_t slice = slicer->slice;
    while (slice > 0 && time < bounds[slice])
        slice--;
    while (slice + 1 < slicer->model->n_slices && time >= bounds[slice + 1])
        slice++;
    return slicer->slice = slice;
}

/* Adds `rate` for each nanosecond from `start` to `end`. */
static inline void spread(MgSlicer *slicer, uint32_t key, MgTime start, MgTime end, double rate)
{
    const MgTime *bounds = slicer->model->bounds;
    start = MAX(start, bounds[0]);
    end = MIN(end, bounds[slicer->model->n_slices]);
    if (start >= end)
        return;
    double *series = get_series(slicer, key);
    for (uint32_t slice = find_slice(slicer, start); start < end; start = bounds[++slice])
        series[slice] += rate * (double)(MIN(end, bounds[slice + 1]) - start);
}

static void add_amount(void *slicer, MgKindId kind, MgTime start, MgTime end, double rate)
{
    spread(slicer, get_key(slicer, kind), start, end, rate);
}

void mg_slicer_add_amounts(MgSlicer *slicer, const MgAmountSource *source, MgResourceId resource)
{
    source->give(source->data, resource, add_amount, slicer);
}

static bool holds_instant(const MgModel *model, MgTime time)
{
    const MgTime to = model->bounds[model->n_slices];
    return time >= model->bounds[0] && (time < to || (time == to && to == model->trace->duration));
}

/* A place in a lane, and the ledger's next entry from there. */
typedef struct {
    MgLedger ledger;
    MgRow row;
    size_t entry;
    MgRow entry_row; /* never reached, where there is no next entry */
} LedgerCursor;

static void go_to_entry(MgSlicer *slicer, LedgerCursor *cursor, size_t index)
{
    const MgLedgerEntry entry = mg_ledger_get_entry(&cursor->ledger, index);
    *cursor = (LedgerCursor){cursor->ledger, entry.row, index, entry.row};
    slicer->sweep.now = entry.time;
    slicer->sweep.open.length = 0;
    for (const MgRow *row = entry.open; row < entry.open + entry.n_open; row++) {
        if (slicer->records->depth[*row] < slicer->model->n_depths)
            mg_vector_push(&slicer->sweep.open, *row);
    }
}

static LedgerCursor begin_lane(MgSlicer *slicer, const MgLane *lane)
{
    LedgerCursor cursor = {mg_ledger_get(slicer->records, lane), lane->first_row, 0, UINT64_MAX};
    slicer->sweep.now = 0;
    slicer->sweep.open.length = 0;
    if (cursor.ledger.n_entries > 0)
        go_to_entry(slicer, &cursor, mg_ledger_find(&cursor.ledger, slicer->model->bounds[0]));
    /* The totals are of all depths. */
    if (slicer->model->n_depths != UINT32_MAX && slicer->records->depth != NULL)
        cursor.entry_row = UINT64_MAX;
    return cursor;
}

/* From an entry to the last one in the same slice, with the difference of their totals. */
static void leap(MgSlicer *slicer, LedgerCursor *cursor)
{
    const MgLedger *ledger = &cursor->ledger;
    const MgLedgerEntry from = mg_ledger_get_entry(ledger, cursor->entry);
    const uint32_t slice = find_slice(slicer, from.time);
    const size_t last = mg_ledger_find(ledger, slicer->model->bounds[slice + 1]);
    if (from.time >= slicer->model->bounds[0] && last > cursor->entry) {
        const uint64_t *totals = mg_ledger_get_entry(ledger, last).totals;
        for (size_t i = 0; i < ledger->n_kinds; i++) {
            if (totals[i] > from.totals[i])
                get_series(slicer, get_key(slicer, (MgKindId)ledger->kinds[i]))[slice] +=
                    (double)(totals[i] - from.totals[i]);
        }
        go_to_entry(slicer, cursor, last);
    }
    cursor->entry_row = ++cursor->entry < ledger->n_entries
                            ? mg_ledger_get_entry(ledger, cursor->entry).row
                            : UINT64_MAX;
}

static inline void sweep_to(MgSlicer *slicer, MgTime time)
{
    for (MgKindInterval stretch; mg_sweep_next(&slicer->sweep, slicer->records, time, &stretch);)
        spread(slicer, get_key(slicer, stretch.kind), stretch.start, stretch.end, 1);
}

static void add_innermost_time(MgSlicer *slicer, const MgLane *lane)
{
    const MgRecords *states = slicer->records;
    const MgTime to = slicer->model->bounds[slicer->model->n_slices];
    for (LedgerCursor at = begin_lane(slicer, lane);
         at.row < lane->end_row && states->start[at.row] < to; at.row++) {
        if (states->depth[at.row] >= slicer->model->n_depths)
            continue;
        sweep_to(slicer, states->start[at.row]);
        if (at.row == at.entry_row)
            leap(slicer, &at);
        mg_vector_push(&slicer->sweep.open, at.row);
    }
    sweep_to(slicer, to);
}

static MgRowWalk walk_range(const MgSlicer *slicer, const MgLane *lane)
{
    const MgModel *model = slicer->model;
    return mg_row_walk_begin(slicer->records, lane, model->bounds[0],
                             model->bounds[model->n_slices]);
}

static void divide_by_state_counts(MgSlicer *slicer, const MgLane *lane)
{
    const MgModel *model = slicer->model;
    const MgRecords *states = slicer->records;
    g_autofree double *counts = g_new0(double, slicer->set.values.length + 1);
    MgRowWalk walk = walk_range(slicer, lane);
    for (MgRow row; mg_row_walk_next(&walk, &row);) {
        const uint32_t series = slicer->series_of_key[get_key(slicer, states->kind[row])];
        const MgTime start = MAX(states->start[row], model->bounds[0]);
        const MgTime last = MAX(states->start[row], states->end[row] - 1);
        if (series == MG_NONE || states->depth[row] >= model->n_depths || last < start ||
            !holds_instant(model, start))
            continue;
        const uint32_t first_slice = find_slice(slicer, start);
        const uint32_t last_slice = find_slice(slicer, last);
        for (uint32_t slice = first_slice; slice <= last_slice; slice++)
            counts[(size_t)series * model->n_slices + slice]++;
    }
    for (size_t i = 0; i < slicer->set.values.length; i++)
        slicer->set.values.items[i] /= MAX(counts[i], 1);
}

static void count_events(MgSlicer *slicer, const MgLane *lane)
{
    const MgRecords *events = slicer->records;
    const MgTime to = slicer->model->bounds[slicer->model->n_slices];
    for (LedgerCursor at = begin_lane(slicer, lane);
         at.row < lane->end_row && events->start[at.row] <= to; at.row++) {
        if (at.row == at.entry_row)
            leap(slicer, &at);
        const MgTime time = events->start[at.row];
        if (holds_instant(slicer->model, time))
            get_series(slicer, get_key(slicer, events->kind[at.row]))[find_slice(slicer, time)]++;
    }
}

/* Adds up value × time, which becomes a mean when the set is taken. */
static void integrate_variable(MgSlicer *slicer, const MgLane *lane)
{
    const MgModel *model = slicer->model;
    const MgRecords *variables = slicer->records;
    MgRowWalk walk = walk_range(slicer, lane);
    for (MgRow row; mg_row_walk_next(&walk, &row);) {
        const double value = variables->value[row];
        const double magnitude = MIN(fabs(value), MAX_MAGNITUDE);
        const uint32_t key = get_key(slicer, variables->kind[row]) +
                             (value < 0 ? mg_strings_count(&model->trace->kinds) : 0);
        if (value != 0 && model->trace->duration == 0)
            get_series(slicer, key)[0] += magnitude;
        else if (value != 0)
            spread(slicer, key, variables->start[row], variables->end[row], magnitude);
    }
}

void mg_slicer_add_lane(MgSlicer *slicer, const MgLane *lane)
{
    const MgMeasure measure = slicer->model->measure;
    if (measure == MG_MEASURE_EVENTS)
        count_events(slicer, lane);
    else if (measure == MG_MEASURE_VARIABLE)
        integrate_variable(slicer, lane);
    else
        add_innermost_time(slicer, lane);
    if (measure == MG_MEASURE_MEAN_STATE)
        divide_by_state_counts(slicer, lane);
}

/* A table's slices are the model's, unless those were too many. */
static uint32_t find_cell_slice(const MgSlicer *slicer, const MgTableCell *cell)
{
    const MgModel *model = slicer->model;
    return model->n_slices == model->n_wanted_slices ? (uint32_t)(cell->slice - model->bounds[0])
                                                     : mg_model_find_slice(model, cell->slice);
}

void mg_slicer_add_cell(MgSlicer *slicer, const MgTableCell *cell)
{
    const MgModel *model = slicer->model;
    if (cell->value > 0 && cell->slice >= model->bounds[0] &&
        cell->slice < model->bounds[model->n_slices])
        get_series(slicer, get_key(slicer, cell->kind))[find_cell_slice(slicer, cell)] +=
            cell->value;
}
