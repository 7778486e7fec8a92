#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "report/mg-phases-report.h"

static bool run_train(MgRun *run, GError **error)
{
    const char *path = run->arguments.output;
    if (path == NULL || strcmp(path, "-") == 0)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the model’s file, as in -o model.json."));
    if (!mg_run_load_range(run, error))
        return false;
    const MgScope *range = &run->choices->model.scope;
    g_auto(MgWindowing) windowing = mg_windowing_copy(&run->choices->windowing);
    g_autoptr(MgTimeWindows) windows =
        mg_trace_cut_windows(run->trace, range->from, range->to, MG_MIN_TRAINING_WINDOWS,
                             &windowing, run->progress, error);
    MgScores scores;
    g_autoptr(MgPhaseModel) model =
        windows != NULL ? mg_phase_model_train(&windowing, run->choices->phases, windows, &scores,
                                               NULL, run->progress, error)
                        : NULL;
    if (model == NULL || !mg_phase_model_save(model, path, error) ||
        !mg_run_begin_report(run, NULL, error))
        return false;
    mg_report_training(run->writer, model, &scores);
    return true;
}

const MgCommand mg_train_command = {"train", N_("Learn to predict a program’s outliers"),
                                    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_PHASES, run_train};
