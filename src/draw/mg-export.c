#include "draw/mg-export.h"

#include "base/mg-error.h"
#include "draw/mg-view-list.h"
#include "draw/share/mg-web-page.h"
#include "draw/share/mg-workspace-bundle.h"
#include "phases/mg-model-file.h"
#include "report/mg-markdown.h"
#include "report/mg-pprof-export.h"
#include "report/mg-table-list.h"
#include "report/mg-trace-event-export.h"
#include "study/mg-workspace.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-function-results.h"
#include "study/results/mg-phase-results.h"
#include "study/results/mg-trace-results.h"

#include <math.h>

/* Text of 12 pixels is then about 6 points across a page. */
#define FIGURE_WIDTH 1000
#define FIGURE_HEIGHT 600
#define FIGURE_SCALE 2
#define SIDE_BY_SIDE_WIDTH 700
/* The subjects that are neither views nor tables. */
#define TRACE_EVENTS "trace-events"
#define CALL_TREE "pprof"
#define SUMMARY "summary"
#define WEB_PAGE "report"
#define BUNDLE "bundle"
#define TRAINED_MODEL "phase-model"

const char *mg_export_get_extension(const char *subject)
{
    g_return_val_if_fail(subject != NULL, NULL);
    return mg_view_find(subject) != NULL         ? ".png"
           : mg_table_find(subject) != NULL      ? ".csv"
           : strcmp(subject, SUMMARY) == 0       ? ".md"
           : strcmp(subject, WEB_PAGE) == 0      ? ".html"
           : strcmp(subject, BUNDLE) == 0        ? ".zip"
           : strcmp(subject, TRACE_EVENTS) == 0  ? ".json"
           : strcmp(subject, CALL_TREE) == 0     ? ".pb.gz"
           : strcmp(subject, TRAINED_MODEL) == 0 ? ".json"
                                                 : NULL;
}

static bool write_view(const MgViewType *view, const MgInputs *inputs, const char *path,
                       GError **error)
{
    const int count = view->runs == MG_OF_EACH_RUN ? (int)mg_count_runs(inputs) : 1;
    g_auto(MgFigure) figure = {
        .theme = &mg_light_theme,
        .width = count > 1 ? MIN(count * SIDE_BY_SIDE_WIDTH, MG_FIGURE_MAX_SIZE / FIGURE_SCALE)
                           : FIGURE_WIDTH,
        .height = view->figure_height > 0 ? view->figure_height : FIGURE_HEIGHT,
        .scale = FIGURE_SCALE,
        .may_shrink = true};
    return mg_view_save(view, inputs->study, inputs->run, &figure, path, inputs->progress, error);
}

static bool write_table(const MgTableType *type, const MgInputs *inputs, const char *path,
                        GError **error)
{
    const void *value = mg_inputs_need(inputs, type->result, error);
    g_autoptr(MgOutput) output = value != NULL ? mg_output_new_for_table(path, error) : NULL;
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    mg_writer_heed(writer, inputs->progress);
    mg_report_rows(writer, type, value);
    return mg_progress_check(inputs->progress, error) && mg_writer_finish(writer, error);
}

static bool write_trained_model(const MgInputs *inputs, const char *path, GError **error)
{
    const MgPrediction *prediction = mg_get_prediction(inputs);
    return prediction != NULL
               ? mg_phase_model_save(prediction->model, path, error)
               : mg_fail(error, MG_ERROR_USAGE, _("Train a model first, on the Phases page."));
}

static bool write_other(const char *subject, const MgInputs *inputs, const char *path,
                        GError **error)
{
    if (strcmp(subject, WEB_PAGE) == 0)
        return mg_web_page_write(inputs, path, error);
    if (strcmp(subject, BUNDLE) == 0)
        return mg_workspace_bundle_write(MG_IN_RUN(inputs, 0), path, error);
    if (strcmp(subject, TRACE_EVENTS) == 0) {
        const MgRecordSet *set = mg_inputs_need(inputs, &mg_record_set_result, error);
        return set != NULL && mg_export_trace_events(set, false, path, inputs->progress, error);
    }
    if (strcmp(subject, CALL_TREE) == 0) {
        const MgDifference *difference = mg_inputs_need(inputs, &mg_difference_result, error);
        return difference != NULL && mg_export_pprof(difference, path, error);
    }
    if (strcmp(subject, SUMMARY) == 0) {
        const MgFunctions *functions = mg_inputs_need(inputs, &mg_functions_result, error);
        return functions != NULL &&
               mg_markdown_write(&(MgMarkdownSummary){functions, NAN}, path, error);
    }
    return write_trained_model(inputs, path, error);
}

bool mg_export(MgStudy *study, MgRunId run, const char *subject, const char *path,
               MgProgress *progress, GError **error)
{
    g_return_val_if_fail(study != NULL && path != NULL, false);
    g_return_val_if_fail(mg_export_get_extension(subject) != NULL, false);
    const MgInputs inputs = {study, run, .progress = progress};
    const MgViewType *view = mg_view_find(subject);
    const MgTableType *table = mg_table_find(subject);
    /* A study does not know which workspace it came from. */
    if (g_str_has_suffix(path, MG_WORKSPACE_EXTENSION) && g_file_test(path, G_FILE_TEST_EXISTS))
        return mg_output_refuse(path, error);
    return mg_study_check_spares(study, path, error) &&
           (view != NULL    ? write_view(view, &inputs, path, error)
            : table != NULL ? write_table(table, &inputs, path, error)
                            : write_other(subject, &inputs, path, error));
}
