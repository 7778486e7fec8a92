#include "app/mg-export.h"

#include "app/mg-export-phases.h"
#include "app/mg-export-requests.h"
#include "app/mg-gantt-view.h"
#include "app/mg-overview-view.h"
#include "app/mg-runs-summary.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "draw/mg-figure.h"
#include "report/mg-compare-report.h"
#include "report/mg-findings-report.h"
#include "report/mg-model-report.h"
#include "report/mg-stats-report.h"
#include "report/mg-trace-report.h"
#include "workspace/mg-space-view.h"

/* Text of 12 pixels is then about 6 points across a page. */
#define FIGURE_WIDTH 1000
#define FIGURE_HEIGHT 600
#define CURVES_HEIGHT 320
#define FIGURE_SCALE 2
#define PAIRED_WIDTH 700
#define SELECTION_FLAME "selection-flame"

typedef enum {
    AGGREGATES,
    MODEL,
    KINDS,
    RESOURCES,
    FINDINGS,
    RECORDS,
    EXECUTIONS,
    PATHS,
    CHANGES,
    N_TABLES,
} Table;

struct MgExport {
    char *path;
    Table table; /* N_TABLES for a picture */
    MgFigure figure;
    MgSpaceView *space; /* a treemap, still to be solved and drawn; or NULL */
    MgChoices *choices; /* with the selection as their scope */
    MgModel *whole;
    MgQuality *quality;
    MgPartition *partition;
    MgSearch *search;
    MgTrace *other; /* the second run's, or NULL */
    bool is_flame;
    MgDifference *difference; /* NULL while it is still to be found */
    MgPathId zoom;
    char *expression;
    MgRunsSummary *summary;
    MgRequestExport *requests; /* these two may be NULL */
    MgPhaseExport *phases;
};

static Table parse_table(const char *subject)
{
    static const char *const names[N_TABLES] = {"aggregates", "model",    "kinds",
                                                "resources",  "findings", "records",
                                                "executions", "paths",    "changes"};
    Table table = 0;
    while (table < N_TABLES && strcmp(subject, names[table]) != 0)
        table++;
    return table;
}

const char *mg_export_get_extension(const char *subject)
{
    if (mg_phase_export_get_extension(subject) != NULL)
        return mg_phase_export_get_extension(subject);
    if (mg_request_export_get_extension(subject) != NULL)
        return mg_request_export_get_extension(subject);
    return mg_view_parse(subject, &(MgView){0}) || strcmp(subject, SELECTION_FLAME) == 0 ? ".png"
           : parse_table(subject) < N_TABLES                                             ? ".csv"
                                                                                         : NULL;
}

static bool is_paired(const MgDocument *document, MgView view)
{
    const MgDocument *partner = mg_document_get_partner(document);
    return partner != NULL && (view == MG_VIEW_OVERVIEW || view == MG_VIEW_GANTT);
}

static void draw(MgExport *export, MgFigure *figure, const MgDocument *document, MgView view)
{
    const MgAnalysis *analysis = document->analysis;
    const double p = document->exploration.p;
    g_autofree char *caption =
        document->finding > 0 && view != MG_VIEW_CURVES
            ? mg_finding_dup_summary(&document->findings->list.items[document->finding - 1],
                                     analysis->model)
            : NULL;
    *figure = (MgFigure){.theme = &mg_light_theme,
                         is_paired(document, view) ? PAIRED_WIDTH : FIGURE_WIDTH,
                         view == MG_VIEW_CURVES ? CURVES_HEIGHT : FIGURE_HEIGHT,
                         FIGURE_SCALE,
                         caption};
    if (view == MG_VIEW_CURVES) {
        mg_figure_draw_curves(figure, analysis->model, &document->exploration);
    } else if (view == MG_VIEW_TREEMAP) {
        export->space = mg_space_view_new(analysis, &document->scope, p, NULL);
    } else if (view == MG_VIEW_GANTT) {
        g_auto(MgGanttRows) rows = {0};
        mg_gantt_rows_list(&rows, analysis->index, analysis->model, &document->scope,
                           &document->rows);
        MgGanttScene scene = mg_document_get_gantt_scene(document, &rows);
        scene.theme = figure->theme;
        scene.is_figure = true;
        mg_figure_draw_gantt(figure, &scene, p);
    } else {
        MgScene scene = mg_document_get_scene(document);
        scene.theme = figure->theme;
        mg_figure_draw_overview(figure, &scene, p,
                                document->has_selection ? &document->scope : NULL);
    }
    figure->caption = NULL;
}

static void take_flame(MgExport *export, const MgDocument *document, MgFlameSubject subject)
{
    const MgFlameState *flame = &document->comparing.flames[subject];
    export->expression = g_strdup(subject == MG_FLAME_OF_GROUPS ? document->comparing.expression
                                                                : document->expression);
    if (flame->difference != NULL && flame->is_current) {
        export->difference = mg_difference_ref(flame->difference);
        export->zoom = flame->zoom;
    }
}

MgExport *mg_export_new(const MgDocument *document, const char *subject, const char *path)
{
    MgExport *export = g_new(MgExport, 1);
    *export = (MgExport){g_strdup(path),
                         parse_table(subject),
                         .choices = mg_choices_dup(document->analysis->choices),
                         mg_model_ref(document->analysis->whole),
                         mg_quality_ref(document->analysis->quality),
                         mg_partition_ref(document->exploration.partition),
                         document->search != NULL ? mg_search_ref(document->search) : NULL};
    mg_scope_assign(&export->choices->model.scope, &document->scope);
    const MgDocument *partner = mg_document_get_partner(document);
    export->other = partner != NULL ? mg_trace_ref(partner->analysis->trace) : NULL;
    export->is_flame = g_str_has_suffix(subject, "flame");
    if (export->is_flame || export->table == EXECUTIONS || export->table == PATHS)
        take_flame(export, document,
                   strcmp(subject, SELECTION_FLAME) == 0 ? MG_FLAME_OF_SELECTION
                                                         : MG_FLAME_OF_GROUPS);
    if (export->table == CHANGES && partner != NULL)
        export->summary = mg_runs_summary_new(document);
    if (mg_request_export_get_extension(subject) != NULL)
        export->requests = mg_request_export_new(document, subject);
    if (mg_phase_export_get_extension(subject) != NULL)
        export->phases = mg_phase_export_new(document, subject);
    MgView view = 0;
    if (export->is_flame || export->requests != NULL || export->phases != NULL ||
        !mg_view_parse(subject, &view))
        return export;
    draw(export, &export->figure, document, view);
    if (partner != NULL && is_paired(document, view)) {
        g_auto(MgFigure) right = {0};
        draw(export, &right, partner, view);
        mg_figure_append(&export->figure, &right);
    }
    return export;
}

static bool find_difference(MgExport *export, MgProgress *progress, GError **error)
{
    if (export->difference != NULL)
        return true;
    mg_scope_clear(&export->choices->model.scope);
    g_autoptr(MgExecutions) executions = mg_choices_find_executions(
        export->choices, export->whole->trace, export->other, progress, error);
    g_autoptr(MgGroups) groups =
        executions != NULL ? mg_groups_new(executions, export->choices->compare.filters, true)
                           : NULL;
    export->difference = groups != NULL ? mg_difference_new(groups) : NULL;
    return export->difference != NULL;
}

static MgFigure make_plain_figure(void)
{
    return (MgFigure){
        .theme = &mg_light_theme, FIGURE_WIDTH, FIGURE_HEIGHT, FIGURE_SCALE, .may_shrink = true};
}

static bool write_flame(MgExport *export, MgProgress *progress, GError **error)
{
    if (!find_difference(export, progress, error))
        return false;
    if (g_str_has_suffix(export->path, MG_FOLDED_EXTENSION))
        return mg_write_folded(export->difference, export->path, error);
    const MgCompareOptions *options = &export->choices->compare;
    g_autoptr(GRegex) regex = export->expression != NULL
                                  ? mg_regex_new(export->expression, G_REGEX_CASELESS, NULL)
                                  : NULL;
    g_autofree bool *hits =
        regex != NULL ? mg_flame_dup_hits(export->difference->executions, regex) : NULL;
    export->figure = make_plain_figure();
    mg_figure_draw_flame(&export->figure,
                         &(MgFlameScene){export->difference, options->cost, options->colouring,
                                         &mg_light_theme, hits, export->zoom, .is_figure = true});
    return mg_figure_save(&export->figure, export->path, error);
}

static bool prepare_comparison(MgExport *export, MgProgress *progress, GError **error)
{
    if (export->table != CHANGES)
        return export->table < EXECUTIONS || find_difference(export, progress, error);
    return export->summary != NULL
               ? mg_runs_summary_complete(export->summary, progress, error)
               : mg_fail(error, MG_ERROR_USAGE,
                         _("There is only one run. Open a second with “Compare With…”."));
}

static bool write_picture(MgExport *export, MgProgress *progress, GError **error)
{
    MgSpaceView *space = export->space;
    if (space != NULL) {
        if (!mg_space_view_complete(space, progress, error))
            return false;
        g_auto(MgPalette) palette = {0};
        mg_palette_init(&palette, export->whole, space->quality->model, export->choices);
        mg_figure_draw_overview(&export->figure,
                                &(MgScene){space->quality, space->partition, palette.of_model_kind,
                                           export->figure.theme},
                                space->partition->p, NULL);
    }
    return mg_figure_save(&export->figure, export->path, error);
}

static bool write_table(const MgExport *export, MgProgress *progress, GError **error)
{
    MgModel *model = export->quality->model;
    const bool is_stats = export->table == KINDS || export->table == RESOURCES;
    g_autoptr(MgStats) stats =
        is_stats ? mg_stats_new(model->trace, &export->choices->model, progress, error) : NULL;
    g_autoptr(MgFindings) findings =
        export->table == FINDINGS ? mg_findings_new(model, progress, error) : NULL;
    if ((is_stats && stats == NULL) || (export->table == FINDINGS && findings == NULL))
        return false;
    g_autoptr(MgOutput) output = mg_output_new_for_table(export->path, error);
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    if (is_stats)
        mg_report_stats(writer, stats, export->table == KINDS ? MG_BY_KIND : MG_BY_RESOURCE,
                        MG_STAT_SELF, false);
    else if (export->table == FINDINGS)
        mg_report_findings(writer, findings);
    else if (export->table == AGGREGATES)
        mg_report_partition(writer, export->quality, export->partition, true);
    else if (export->table == EXECUTIONS)
        mg_report_executions(writer, export->difference->executions, NULL);
    else if (export->table == PATHS)
        mg_report_difference(writer, export->difference);
    else if (export->table == CHANGES)
        mg_report_run_changes(writer, export->summary->changes, MG_BY_KIND);
    else if (export->table == MODEL)
        mg_report_model(writer, model);
    else
        mg_report_records(writer, model->trace, &export->choices->model.scope, export->search);
    return mg_progress_check(progress, error) && mg_writer_finish(writer, error);
}

bool mg_export_write(void *data, MgProgress *progress, GError **error)
{
    MgExport *export = data;
    if (!mg_choices_check_spared(export->choices, export->path, error))
        return false;
    if (export->phases != NULL) {
        export->figure = make_plain_figure();
        return mg_phase_export_write(export->phases, &export->figure, export->path, progress,
                                     error);
    }
    if (export->requests != NULL) {
        export->figure = make_plain_figure();
        return mg_request_export_write(export->requests, &export->figure, export->path, progress,
                                       error);
    }
    if (export->table < N_TABLES)
        return prepare_comparison(export, progress, error) && write_table(export, progress, error);
    return export->is_flame ? write_flame(export, progress, error)
                            : write_picture(export, progress, error);
}

const char *mg_export_get_path(const MgExport *export)
{
    return export->path;
}

void mg_export_free(void *data)
{
    MgExport *export = data;
    g_free(export->path);
    mg_figure_clear(&export->figure);
    g_clear_pointer(&export->space, mg_space_view_free);
    mg_choices_free(export->choices);
    mg_model_unref(export->whole);
    mg_quality_unref(export->quality);
    mg_partition_unref(export->partition);
    g_clear_pointer(&export->search, mg_search_unref);
    g_clear_pointer(&export->other, mg_trace_unref);
    g_clear_pointer(&export->difference, mg_difference_unref);
    g_free(export->expression);
    g_clear_pointer(&export->summary, mg_runs_summary_free);
    g_clear_pointer(&export->phases, mg_phase_export_free);
    g_clear_pointer(&export->requests, mg_request_export_free);
    g_free(export);
}
