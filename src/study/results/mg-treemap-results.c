#include "study/results/mg-treemap-results.h"

#include "aggregate/mg-auto-level.h"
#include "study/results/mg-selection-results.h"

/* What serves every p. */
typedef struct {
    MgQuality *quality;
    MgOutliers outliers;
} TreemapTables;

/* Picking resources in the treemap leaves this as it is, and so the treemap too. */
static void *compute_portion(const MgInputs *inputs, GError **error)
{
    const MgScope *selected = &mg_get_scope(inputs)->scope;
    const MgPortion *zoom = mg_get_zoom(inputs);
    MgPortion *portion = MG_BOX(MgPortion, .is_chosen = zoom->is_chosen);
    mg_scope_assign(&portion->scope,
                    &(MgScope){selected->from, selected->to, zoom->scope.resources});
    return portion;
}

static const MgResultType portion_result = {
    "treemap's portion",        .reads.results = {&mg_scope_result, &mg_zoom_result},
    .compute = compute_portion, .free = mg_portion_free,
    .equal = mg_portion_equal,  .is_quick = true,
};

static void *compute_tables(const MgInputs *inputs, GError **error)
{
    const MgPortion *portion = mg_inputs_get(inputs, &portion_result);
    MgModelOptions options = *mg_get_shape(inputs);
    options.scope = portion->scope;
    options.drops_empty = portion->is_chosen;
    options.fit = MG_FIT_SERIES;
    if (!mg_shape_find_amounts(inputs, &options, error))
        return NULL;
    g_autoptr(MgModel) model =
        mg_model_new(mg_get_trace(inputs), &options, inputs->progress, error);
    MgQuality *quality =
        model != NULL
            ? mg_quality_new(model, (MgQualityOptions){MG_MODE_SPACE, mg_get_complexity(inputs)},
                             inputs->progress, error)
            : NULL;
    return quality != NULL
               ? MG_BOX(TreemapTables, quality, mg_quality_find_outliers(quality, inputs->progress))
               : NULL;
}

static void tables_free(void *tables)
{
    mg_quality_unref(((TreemapTables *)tables)->quality);
    g_free(tables);
}

static const MgResultType tables_result = {
    "treemap's tables",
    .reads = {{&mg_trace_result, &mg_shape_result, &portion_result},
              {&mg_complexity_setting, &mg_opening_setting}},
    .may_read = {MG_AMOUNT_RESULTS},
    .compute = compute_tables,
    .free = tables_free,
    .lingers = true,
};

static void *compute_treemap(const MgInputs *inputs, GError **error)
{
    const TreemapTables *tables = mg_inputs_get(inputs, &tables_result);
    const double p = mg_is_level_automatic(inputs)
                         ? mg_quality_find_auto_p(tables->quality, inputs->progress)
                         : mg_get_number(inputs, &mg_p_setting);
    if (!mg_progress_check(inputs->progress, error))
        return NULL;
    MgAggregates *aggregates = mg_aggregates_solve(tables->quality, p, inputs->progress, error);
    return aggregates != NULL ? MG_BOX(MgTreemap, aggregates, tables->outliers) : NULL;
}

static void treemap_free(void *treemap)
{
    mg_aggregates_free(((MgTreemap *)treemap)->aggregates);
    g_free(treemap);
}

const MgResultType mg_treemap_result = {
    "treemap",
    .reads = {{&tables_result}, {&mg_p_setting, &mg_opening_setting}},
    .compute = compute_treemap,
    .free = treemap_free,
    .lingers = true,
};
