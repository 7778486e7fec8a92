#include "aggregate/mg-stats.h"

#include "aggregate/mg-sources.h"
#include "base/mg-i18n.h"
#include "base/mg-select.h"
#include "base/mg-store.h"
#include "base/mg-text.h"
#include "trace/mg-ledger.h"

#include <stdlib.h>

/* The states of one row of a table, as they are met. */
typedef struct {
    MG_VECTOR(MgTime) lengths;
    MgResourceId resource; /* the last seen, and how far its time is counted */
    MgTime counted_to;
    long double total;
} Tally;

static inline void tally_state(Tally *tally, MgResourceId resource, const MgModel *model,
                               MgTime start, MgTime end)
{
    if (tally->lengths.length == 0 || tally->resource != resource)
        tally->counted_to = model->bounds[0];
    tally->resource = resource;
    mg_store_push(&tally->lengths, end - start);
    const MgTime last = MIN(end, model->bounds[model->n_slices]);
    tally->total += (long double)MAX(last - MAX(start, tally->counted_to), 0);
    tally->counted_to = MAX(tally->counted_to, last);
}

static void settle_row(MgStatsRow *row, Tally *tally)
{
    static const uint32_t percents[] = {50, 95, 99, 100};
    const size_t count = row->count = tally->lengths.length;
    row->total = tally->total;
    for (size_t i = 0; i < G_N_ELEMENTS(percents) && count > 0; i++)
        row->lengths[i] = mg_select_quantile(tally->lengths.items, count, percents[i]);
    mg_store_free(tally->lengths.items);
    *tally = (Tally){0};
}

static MgStatsRow describe_resource(const MgModel *model, MgResourceId resource)
{
    const MgNodeId leaf = model->leaf_of_resource[resource];
    return (MgStatsRow){mg_trace_dup_path(model->trace, resource), resource,
                        leaf != MG_NONE ? mg_model_get_total(model, leaf) : 0};
}

static void tally_lane(MgStats *stats, const MgModel *model, const MgLane *lane, Tally *by_key)
{
    const MgRecords *states = &model->trace->records[MG_RECORD_STATE];
    const MgScope range = {model->bounds[0], model->bounds[model->n_slices]};
    MgRowWalk walk = mg_row_walk_begin(states, lane, range.from, range.to);
    Tally own = {0};
    for (MgRow row; mg_row_walk_next(&walk, &row);) {
        const MgKindFate *fate = &model->kind_map.fates[states->kind[row]];
        if (!mg_scope_touches(&range, model->trace, states->start[row], states->end[row]) ||
            fate->is_hidden || states->depth[row] >= model->n_depths)
            continue;
        tally_state(&own, lane->resource, model, states->start[row], states->end[row]);
        tally_state(&by_key[fate->key], lane->resource, model, states->start[row],
                    states->end[row]);
    }
    if (own.lengths.length == 0)
        return;
    MgStatsRow row = describe_resource(model, lane->resource);
    settle_row(&row, &own);
    mg_vector_push(&stats->tables[MG_BY_RESOURCE], row);
}

static void tally_states(MgStats *stats, const MgModel *model, const MgModelOptions *options,
                         MgProgress *progress)
{
    const MgTrace *trace = model->trace;
    const uint32_t n_keys = mg_strings_count(&trace->kinds);
    g_autofree Tally *by_key = g_new0(Tally, n_keys + 1);
    g_auto(MgSources) sources = {0};
    mg_sources_init(&sources, trace, MG_MEASURE_STATE, options);
    for (size_t i = 0;
         i < sources.starts[trace->n_resources] && !mg_progress_is_cancelled(progress); i++)
        tally_lane(stats, model, &trace->records[MG_RECORD_STATE].lanes[sources.items[i]], by_key);

    for (size_t i = 0; i < stats->tables[MG_BY_KIND].length; i++)
        settle_row(&stats->tables[MG_BY_KIND].items[i],
                   &by_key[stats->tables[MG_BY_KIND].items[i].id]);
    /* Those that are never the innermost, or have no length. */
    for (MgKindId key = 0; key < n_keys; key++) {
        if (by_key[key].lengths.length == 0)
            continue;
        MgStatsRow row = {g_strdup(mg_kind_map_get_name(&model->kind_map, key)), key};
        settle_row(&row, &by_key[key]);
        mg_vector_push(&stats->tables[MG_BY_KIND], row);
    }
}

static int compare_by_self(const void *first, const void *second)
{
    const MgStatsRow *a = first;
    const MgStatsRow *b = second;
    return a->self != b->self ? (a->self < b->self ? 1 : -1)
                              : mg_text_compare_naturally(a->name, b->name);
}

MgStats *mg_stats_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error)
{
    MgModelOptions plain = *options;
    plain.n_slices = 1;
    plain.hierarchy = MG_HIERARCHY_TRACE;
    plain.measure = plain.measure == MG_MEASURE_MEAN_STATE ? MG_MEASURE_STATE : plain.measure;
    g_autoptr(MgModel) model = mg_model_new(trace, &plain, progress, error);
    if (model == NULL)
        return NULL;

    mg_progress_begin(progress, _("Counting"));
    g_autoptr(MgStats) stats = g_new0(MgStats, 1);
    stats->measure = model->measure;
    stats->unit = mg_trace_is_profile(trace) ? trace->weight_unit : MG_WEIGHT_COUNT;
    stats->self = model->total;
    for (const MgModelKind *kind = model->kinds; kind < model->kinds + model->n_kinds; kind++)
        mg_vector_push(&stats->tables[MG_BY_KIND],
                       (MgStatsRow){g_strdup(kind->name), kind->key, kind->total});
    if (model->measure == MG_MEASURE_STATE)
        tally_states(stats, model, &plain, progress);
    for (uint32_t leaf = 0; leaf < model->n_leaves && model->measure != MG_MEASURE_STATE; leaf++) {
        if (model->nodes[model->leaves[leaf]].n_series > 0)
            mg_vector_push(&stats->tables[MG_BY_RESOURCE],
                           describe_resource(model, model->nodes[model->leaves[leaf]].resource));
    }
    for (int table = 0; table < MG_N_STATS_TABLES; table++) {
        if (stats->tables[table].length > 1)
            qsort(stats->tables[table].items, stats->tables[table].length, sizeof(MgStatsRow),
                  compare_by_self);
    }
    return mg_progress_check(progress, error) ? g_steal_pointer(&stats) : NULL;
}

void mg_stats_free(MgStats *stats)
{
    for (int table = 0; table < MG_N_STATS_TABLES; table++) {
        for (size_t i = 0; i < stats->tables[table].length; i++)
            g_free(stats->tables[table].items[i].name);
        g_free(stats->tables[table].items);
    }
    g_free(stats);
}
