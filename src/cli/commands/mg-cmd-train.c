#include "cli/mg-invocation.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "report/tables/mg-prediction-tables.h"
#include "study/results/mg-trace-results.h"

static bool run_train(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const char *path = mg_get_text(first, &mg_output_setting);
    if (path == NULL || strcmp(path, "-") == 0)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the model’s file, as in -o model.json."));
    const MgPhaseRecipe *recipe = mg_invocation_need(invocation, &mg_phase_recipe_result, error);
    if (recipe == NULL)
        return false;
    const MgScope range = mg_get_range(first);
    g_auto(MgWindowing) windowing = mg_windowing_copy(&recipe->windowing);
    g_autoptr(MgTimeWindows) windows =
        mg_trace_cut_windows(mg_get_trace(first), range.from, range.to, MG_MIN_TRAINING_WINDOWS,
                             &windowing, first->progress, error);
    MgScores scores;
    g_autoptr(MgPhaseModel) model =
        windows != NULL ? mg_phase_model_train(&windowing, recipe->options, windows, &scores, NULL,
                                               first->progress, error)
                        : NULL;
    if (model == NULL || !mg_phase_model_save(model, path, error) ||
        !mg_invocation_begin_printing(invocation, error))
        return false;
    mg_report(invocation->writer, &mg_scores_table, &(MgPrediction){model, true, scores});
    return true;
}

const MgCommand mg_train_command = {
    "train",
    N_("Learn to predict a program’s outliers"),
    .reads.results = {&mg_phase_recipe_result},
    .run = run_train,
};
