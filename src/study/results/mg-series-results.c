#include "study/results/mg-series-results.h"

#include "base/mg-i18n.h"
#include "study/mg-batch.h"
#include "study/results/mg-cause-results.h"

const MgSetting mg_series_order_setting = {
    "series",    MG_SETTING_WORD,
    N_("ORDER"), N_("Take the runs by size, or as given; auto goes by size if the sizes differ"),
    "auto",      .words = (const char *const[]){"auto", "size", "given", NULL}};

static void *compute_digest(const MgInputs *inputs, GError **error)
{
    const MgScope range = mg_get_range(inputs);
    const MgGraph *graph = mg_get_graph(inputs);
    if (mg_trace_is_table(graph->trace) && !mg_trace_is_profile(graph->trace)) {
        g_set_error(
            error, MG_ERROR, MG_ERROR_INPUT,
            _("%s is a model table, which has no duration. Name the trace that it came from."),
            graph->trace->name);
        return NULL;
    }
    return mg_range_check(inputs, graph->trace, error)
               ? mg_digest_new(graph, &range, inputs->progress)
               : NULL;
}

static const MgResultType digest_result = {
    "digest",
    .reads = {{&mg_graph_result}, {&mg_from_setting, &mg_to_setting}},
    .compute = compute_digest,
    .free = (GDestroyNotify)mg_digest_unref,
};

static void *keep_digest(void *digest)
{
    return mg_digest_ref(digest);
}

static void *compute_batch_digests(const MgInputs *inputs, GError **error)
{
    static const MgHarvestType type = {&digest_result, keep_digest,
                                       (GDestroyNotify)mg_digest_unref};
    g_autoptr(MgStudy) model = mg_study_new();
    return mg_is_set(inputs, &mg_batch_setting)
               ? mg_batch_harvest(inputs, mg_batch_digests_result.reads.settings, model, &type,
                                  error)
               : NULL;
}

const MgResultType mg_batch_digests_result = {
    "digests of the batch",
    .reads.settings = {&mg_batch_setting, &mg_format_setting, &mg_time_unit_setting,
                       &mg_symbols_setting, &mg_keep_clocks_setting, &mg_strict_setting,
                       &mg_no_cache_setting, &mg_wait_kind_setting, &mg_from_setting,
                       &mg_to_setting},
    .compute = compute_batch_digests,
    .free = (GDestroyNotify)mg_harvest_free,
    .is_of_all_runs = true,
};

static void *compute_series(const MgInputs *inputs, GError **error)
{
    const MgHarvest *harvest = mg_inputs_get(inputs, &mg_batch_digests_result);
    const uint32_t count = mg_batch_count(inputs);
    g_autofree char *sides = mg_batch_dup_sides(inputs);
    if (!mg_batch_check(harvest, sides, error))
        return NULL;
    g_autofree MgDigest **digests = g_new0(MgDigest *, count);
    for (uint32_t run = 0; run < count; run++) {
        if (sides[run] == MG_SIDE_NONE)
            continue;
        digests[run] = harvest != NULL
                           ? harvest->values[run]
                           : mg_inputs_need(MG_IN_RUN(inputs, run), &digest_result, error);
        if (digests[run] == NULL)
            return NULL;
    }
    return mg_run_series_new(digests, count, mg_get_count(inputs, &mg_series_order_setting));
}

const MgResultType mg_series_result = {
    "series",
    .reads = {{&mg_batch_digests_result},
              {&mg_batch_setting, &mg_sides_setting, &mg_series_order_setting}},
    .may_read = {&digest_result},
    .compute = compute_series,
    .free = (GDestroyNotify)mg_run_series_free,
    .is_of_all_runs = true,
};
