#include "study/results/mg-aggregate-results.h"

#include "aggregate/mg-auto-level.h"
#include "base/mg-i18n.h"

#include <math.h>

#define MANY_LEAVES 2000

const MgSetting mg_p_setting = {"p",
                                MG_SETTING_NUMBER,
                                N_("P"),
                                N_("From 0, all detail, to 1, a single aggregate (0.5); or auto"),
                                G_STRINGIFY(MG_DEFAULT_P),
                                .letter = 'p',
                                .most = 1,
                                .words = (const char *const[]){"auto", NULL},
                                .expected = N_("a number from 0 to 1, or auto")};

/* Its words follow MgComplexity. */
const MgSetting mg_complexity_setting = {
    "complexity", MG_SETTING_WORD, N_("SORT"),
    N_("Measure complexity by entropy (the default) or by the count of aggregates"),
    .words = (const char *const[]){"entropy", "count", NULL}};

const MgSetting mg_raw_setting = {"raw", MG_SETTING_SWITCH,
                                  .help = N_("Leave gain and loss in bits")};

const MgSetting mg_max_levels_setting = {"max-levels", MG_SETTING_COUNT,
                                         N_("N"),      N_("Stop after the N coarsest levels"),
                                         .least = 1,   .most = UINT32_MAX};

const MgSetting mg_keep_mode_setting = {"keep-mode", MG_SETTING_SWITCH};

MgComplexity mg_get_complexity(const MgInputs *inputs)
{
    if (mg_is_set(inputs, &mg_complexity_setting))
        return mg_get_count(inputs, &mg_complexity_setting);
    return mg_get_switch(inputs, &mg_opening_setting) ? MG_COMPLEXITY_COUNT : MG_COMPLEXITY_ENTROPY;
}

bool mg_is_level_automatic(const MgInputs *inputs)
{
    return mg_is_set(inputs, &mg_p_setting) ? isnan(mg_get_number(inputs, &mg_p_setting))
                                            : mg_get_switch(inputs, &mg_opening_setting);
}

static void *compute_quality(const MgInputs *inputs, GError **error)
{
    MgModel *model = mg_get_model(inputs);
    MgMode mode = mg_get_count(inputs, &mg_mode_setting);
    if (mode == MG_MODE_SPACETIME && mg_trace_is_profile(model->trace) &&
        !mg_get_switch(inputs, &mg_keep_mode_setting))
        mode = model->n_leaves > 1 ? MG_MODE_SPACE : MG_MODE_TIME;
    return mg_quality_new(
        model,
        (MgQualityOptions){mode, mg_get_complexity(inputs), mg_get_switch(inputs, &mg_raw_setting)},
        inputs->progress, error);
}

char *mg_describe_coarsening(const MgQuality *quality)
{
    const MgModel *model = quality->model;
    g_autofree char *slices =
        model->n_slices < model->n_wanted_slices
            ? g_strdup_printf(ngettext("To fit in memory, the model has %u slice instead of %u.",
                                       "To fit in memory, the model has %u slices instead of %u.",
                                       model->n_slices),
                              model->n_slices, model->n_wanted_slices)
            : NULL;
    g_autofree char *levels =
        quality->n_merged_levels > 0
            ? g_strdup_printf(
                  ngettext("To fit in memory, %u level of resources, the lowest, is never split.",
                           "To fit in memory, the %u lowest levels of resources are never split.",
                           quality->n_merged_levels),
                  quality->n_merged_levels)
            : NULL;
    if (slices != NULL && levels != NULL)
        return g_strconcat(slices, " ", levels, NULL);
    return slices != NULL ? g_steal_pointer(&slices) : g_steal_pointer(&levels);
}

static void note_coarsening(const MgInputs *inputs, const void *quality, GPtrArray *notes)
{
    char *note = mg_describe_coarsening(quality);
    if (note != NULL)
        g_ptr_array_add(notes, note);
}

const MgResultType mg_quality_result = {
    "quality",
    .reads = {{&mg_model_result},
              {&mg_mode_setting, &mg_keep_mode_setting, &mg_complexity_setting, &mg_opening_setting,
               &mg_raw_setting}},
    .compute = compute_quality,
    .free = (GDestroyNotify)mg_quality_unref,
    .add_notes = note_coarsening,
};

static void *compute_auto_p(const MgInputs *inputs, GError **error)
{
    const double p = mg_quality_find_auto_p(mg_get_quality(inputs), inputs->progress);
    return mg_progress_check(inputs->progress, error) ? g_memdup2(&p, sizeof p) : NULL;
}

const MgResultType mg_auto_p_result = {
    "automatic p",
    .reads.results = {&mg_quality_result},
    .compute = compute_auto_p,
    .free = g_free,
};

double mg_get_level_p(const MgInputs *inputs)
{
    if (!mg_is_level_automatic(inputs))
        return mg_get_number(inputs, &mg_p_setting);
    const double *p = mg_get_auto_p(inputs);
    return p != NULL ? *p : MG_DEFAULT_P;
}

/* `choices` is where the settings are read. NAN on an error. */
static double need_p(const MgInputs *inputs, const MgInputs *choices, GError **error)
{
    if (!mg_is_level_automatic(choices))
        return mg_get_number(choices, &mg_p_setting);
    const double *p = mg_inputs_need(inputs, &mg_auto_p_result, error);
    return p != NULL ? *p : NAN;
}

MgOutliers mg_quality_find_outliers(const MgQuality *quality, MgProgress *progress)
{
    g_return_val_if_fail(quality != NULL, (MgOutliers){0});
    return quality->mode == MG_MODE_SPACE && quality->model->n_leaves >= MANY_LEAVES
               ? mg_outliers_find(quality->model, progress)
               : (MgOutliers){0};
}

static void *compute_outliers(const MgInputs *inputs, GError **error)
{
    const MgOutliers outliers = mg_quality_find_outliers(mg_get_quality(inputs), inputs->progress);
    return mg_progress_check(inputs->progress, error) ? g_memdup2(&outliers, sizeof outliers)
                                                      : NULL;
}

const MgResultType mg_outliers_result = {
    "outliers",
    .reads.results = {&mg_quality_result},
    .compute = compute_outliers,
    .free = g_free,
};

MgAggregates *mg_aggregates_new(MgQuality *quality, MgPartition *partition)
{
    g_return_val_if_fail(quality != NULL && partition != NULL, NULL);
    return MG_BOX(MgAggregates, mg_quality_ref(quality), mg_partition_ref(partition));
}

MgAggregates *mg_aggregates_solve(MgQuality *quality, double p, MgProgress *progress,
                                  GError **error)
{
    g_return_val_if_fail(quality != NULL, NULL);
    mg_progress_begin(progress, _("Finding the aggregates"));
    g_autoptr(MgSolver) solver = mg_solver_new(quality);
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, p, progress);
    return mg_progress_check(progress, error) ? mg_aggregates_new(quality, partition) : NULL;
}

void mg_aggregates_free(void *data)
{
    MgAggregates *aggregates = data;
    mg_quality_unref(aggregates->quality);
    mg_partition_unref(aggregates->partition);
    g_free(aggregates);
}

static void *compute_aggregates(const MgInputs *inputs, GError **error)
{
    const double p = need_p(inputs, inputs, error);
    return !isnan(p) ? mg_aggregates_solve(mg_get_quality(inputs), p, inputs->progress, error)
                     : NULL;
}

static bool are_aggregates_equal(const void *a, const void *b)
{
    return ((const MgAggregates *)a)->partition == ((const MgAggregates *)b)->partition;
}

const MgResultType mg_aggregates_result = {
    "aggregates",
    .reads = {{&mg_quality_result}, {&mg_p_setting, &mg_opening_setting}},
    .may_read = {&mg_auto_p_result},
    .compute = compute_aggregates,
    .free = mg_aggregates_free,
    .equal = are_aggregates_equal,
};

/* It starts at the study's p, but serves any, so it reads p past its declaration. */
static void *compute_explorer(const MgInputs *inputs, GError **error)
{
    const double p = need_p(inputs, MG_AT(inputs->study, inputs->run), error);
    return !isnan(p) ? mg_explorer_new(mg_get_quality(inputs), p, inputs->progress, error) : NULL;
}

const MgResultType mg_explorer_result = {
    "explorer",
    .reads.results = {&mg_quality_result},
    .may_read = {&mg_auto_p_result},
    .compute = compute_explorer,
    .free = (GDestroyNotify)mg_explorer_free,
};

static void *compute_curves(const MgInputs *inputs, GError **error)
{
    g_autoptr(MgExplorer) explorer = compute_explorer(inputs, error);
    if (explorer == NULL || !mg_explorer_settle(explorer, inputs->progress, error))
        return NULL;
    MgCurves *curves = g_new0(MgCurves, 1);
    mg_explorer_look(explorer, &curves->exploration);
    return curves;
}

static void curves_free(void *curves)
{
    mg_exploration_clear(&((MgCurves *)curves)->exploration);
    g_free(curves);
}

const MgResultType mg_curves_result = {
    "curves",
    .reads = {{&mg_quality_result}, {&mg_p_setting, &mg_opening_setting}},
    .may_read = {&mg_auto_p_result},
    .compute = compute_curves,
    .free = curves_free,
};

static void *compute_level_list(const MgInputs *inputs, GError **error)
{
    const size_t count = mg_is_set(inputs, &mg_max_levels_setting)
                             ? mg_get_count(inputs, &mg_max_levels_setting)
                             : UINT32_MAX;
    g_autoptr(MgSolver) solver = mg_solver_new(mg_get_quality(inputs));
    g_autoptr(MgLevels) levels = mg_levels_new(solver, false, inputs->progress);
    if (!mg_progress_check(inputs->progress, error) ||
        !mg_levels_complete(levels, solver, count, inputs->progress, error))
        return NULL;
    return MG_BOX(MgLevelList, g_steal_pointer(&levels), count);
}

static void level_list_free(void *list)
{
    mg_levels_free(((MgLevelList *)list)->levels);
    g_free(list);
}

const MgResultType mg_level_list_result = {
    "levels",
    .reads = {{&mg_quality_result}, {&mg_max_levels_setting}},
    .compute = compute_level_list,
    .free = level_list_free,
};
