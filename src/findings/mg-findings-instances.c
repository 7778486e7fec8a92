/* States that last far longer than the others of their kind, where those are all much alike: one
 * slow task among many. */
#include "findings/mg-findings-private.h"

#include "base/mg-select.h"
#include "base/mg-store.h"
#include "derive/mg-activity.h"
#include "trace/mg-item.h"

#include <stdlib.h>

#define MAX_FOUND 5
#define MAX_KINDS_TRIED 16
#define LEAST_INSTANCES 8
/* Nine in ten last at most this many times the median, and a long one this many times that. */
#define MOST_SPREAD 2.0
#define LEAST_TIMES_LONGER 2.5
/* Its extra time, as a share of the range: to be listed, and to lead. */
#define LEAST_SHARE 0.003
#define LEADING_SHARE 0.02

typedef struct {
    MgKindId kind;
    MgResourceId resource; /* these three are of the longest */
    MgInterval span;
    uint16_t depth;
    size_t count;
    MgTime total;
} MgKindLengths;

static MgTime get_length(const MgKindLengths *lengths)
{
    return lengths->span.to - lengths->span.from;
}

static MgTime estimate_extra(const MgKindLengths *lengths)
{
    if (lengths->count < LEAST_INSTANCES)
        return 0;
    const MgTime mean_of_rest =
        (lengths->total - get_length(lengths)) / (MgTime)(lengths->count - 1);
    return get_length(lengths) > 2 * mean_of_rest ? get_length(lengths) - mean_of_rest : 0;
}

static int compare_extras(const void *first, const void *second)
{
    const MgKindLengths *a = first;
    const MgKindLengths *b = second;
    if (estimate_extra(a) != estimate_extra(b))
        return estimate_extra(a) > estimate_extra(b) ? -1 : 1;
    return (a->kind > b->kind) - (a->kind < b->kind);
}

typedef void (*MgInstanceFunc)(const MgRecords *states, MgRow row, MgResourceId resource,
                               void *data);

/* Those that lie wholly in the model's range, and take any time. */
static inline void visit_states(const MgModel *model, MgInstanceFunc visit, void *data)
{
    const MgRecords *states = &model->trace->records[MG_RECORD_STATE];
    const MgTime to = model->bounds[model->n_slices];
    for (MgResourceId resource = 0; resource < model->trace->n_resources; resource++) {
        if (model->leaf_of_resource[resource] == MG_NONE ||
            model->lane_of_resource[resource] == MG_NONE)
            continue;
        const MgLane *lane = &states->lanes[model->lane_of_resource[resource]];
        for (MgRow row = mg_lane_find_row(states, lane, model->bounds[0]);
             row < lane->end_row && states->start[row] < to; row++) {
            if (states->end[row] <= to && states->end[row] > states->start[row])
                visit(states, row, resource, data);
        }
    }
}

static void tally(const MgRecords *states, MgRow row, MgResourceId resource, void *data)
{
    MgKindLengths *lengths = (MgKindLengths *)data + states->kind[row];
    const MgTime length = states->end[row] - states->start[row];
    if (length > get_length(lengths))
        *lengths = (MgKindLengths){
            states->kind[row],  resource,       {states->start[row], states->end[row]},
            states->depth[row], lengths->count, lengths->total};
    lengths->count++;
    lengths->total = MIN(lengths->total + length, MG_TIME_MAX);
}

typedef struct {
    MgIntMap place_by_kind;
    MG_VECTOR(MgTime) lengths[MAX_KINDS_TRIED];
} MgLengthLists;

static void collect(const MgRecords *states, MgRow row, MgResourceId resource, void *data)
{
    MgLengthLists *lists = data;
    const uint32_t place = mg_int_map_get(&lists->place_by_kind, states->kind[row]);
    if (place != MG_NONE)
        mg_store_push(&lists->lengths[place], states->end[row] - states->start[row]);
}

/* A long wait has its cause elsewhere. */
static bool is_idle(const char *name)
{
    static const char *const words[] = {"idle", "sleep", "wait", "poll", "select", "futex"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strstr(lower, words[i]) != NULL)
            return true;
    }
    return g_strv_contains(mg_kernel_idle_kinds, name);
}

static bool is_in_model(const MgModel *model, const char *name)
{
    for (uint32_t kind = model->n_kinds; kind < model->n_kinds + model->n_hidden_kinds; kind++) {
        if (strcmp(model->kinds[kind].name, name) == 0)
            return false;
    }
    return true;
}

/* Whether a state inside the long one accounts for most of its extra time, and so says more. */
static bool holds_another(const MgKindLengths *outer, const MgKindLengths *all,
                          const MgTime *medians, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const MgKindLengths *inner = &all[i];
        if (medians[i] > 0 && inner->resource == outer->resource && inner->depth > outer->depth &&
            inner->span.from >= outer->span.from && inner->span.to <= outer->span.to &&
            2 * estimate_extra(inner) >= estimate_extra(outer))
            return true;
    }
    return false;
}

/* Gives each kind's median; or 0, unless its longest stands out. */
static void measure_medians(const MgModel *model, const MgKindLengths *kinds, size_t count,
                            MgTime *medians)
{
    MgLengthLists lists = {0};
    for (size_t i = 0; i < count; i++)
        mg_int_map_set(&lists.place_by_kind, kinds[i].kind, i);
    if (count > 0)
        visit_states(model, collect, &lists);
    for (size_t i = 0; i < count; i++) {
        MgTime *lengths = lists.lengths[i].items;
        const MgTime median = mg_select_quantile(lengths, kinds[i].count, 50);
        const double most =
            (double)mg_select_rank(lengths, kinds[i].count, (kinds[i].count - 1) * 9 / 10);
        const bool stands_out = most <= MOST_SPREAD * (double)median &&
                                (double)get_length(&kinds[i]) >= LEAST_TIMES_LONGER * most;
        medians[i] = stands_out ? median : 0;
        mg_store_free(lengths);
    }
    mg_int_map_clear(&lists.place_by_kind);
}

void mg_find_long_instances(const MgModel *model, MgCandidates *leading, MgCandidates *others)
{
    const MgTrace *trace = model->trace;
    if (mg_trace_is_table(trace) || mg_kernel_was_traced(trace))
        return;
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    const double range = (double)(model->bounds[model->n_slices] - model->bounds[0]);
    g_autofree MgKindLengths *kinds = g_new0(MgKindLengths, n_kinds + 1);
    visit_states(model, tally, kinds);
    size_t count = 0;
    for (MgKindId kind = 0; kind < n_kinds; kind++) {
        const char *name = mg_strings_get(&trace->kinds, kind);
        if ((double)estimate_extra(&kinds[kind]) > LEAST_SHARE * range && !is_idle(name) &&
            is_in_model(model, name))
            kinds[count++] = kinds[kind];
    }
    qsort(kinds, count, sizeof *kinds, compare_extras);
    count = MIN(count, MAX_KINDS_TRIED);
    MgTime medians[MAX_KINDS_TRIED];
    measure_medians(model, kinds, count, medians);

    for (size_t i = 0, n_found = 0; i < count && n_found < MAX_FOUND; i++) {
        if (medians[i] == 0 || holds_another(&kinds[i], kinds, medians, count))
            continue;
        const double extra = (double)(get_length(&kinds[i]) - medians[i]);
        const bool leads = extra >= LEADING_SHARE * range;
        MgFinding finding = {MG_FINDING_LONG_INSTANCE, extra / (leads ? range : model->total),
                             .shift = {MG_NONE}, .others = {MG_NONE},
                             .instances = {kinds[i].kind, medians[i], kinds[i].count}};
        const uint32_t leaf = model->nodes[model->leaf_of_resource[kinds[i].resource]].first_leaf;
        mg_leaf_runs_add(&finding.leaves, leaf, leaf + 1);
        mg_finding_set_span(&finding, model, kinds[i].span);
        mg_vector_push(leads ? leading : others, finding);
        n_found++;
    }
}
