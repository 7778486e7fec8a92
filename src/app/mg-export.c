#include "app/mg-export.h"

#include "app/mg-gantt-view.h"
#include "draw/mg-figure.h"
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

typedef enum {
    AGGREGATES,
    MODEL,
    KINDS,
    RESOURCES,
    FINDINGS,
    RECORDS,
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
};

static Table parse_table(const char *subject)
{
    static const char *const names[N_TABLES] = {"aggregates", "model",    "kinds",
                                                "resources",  "findings", "records"};
    Table table = 0;
    while (table < N_TABLES && strcmp(subject, names[table]) != 0)
        table++;
    return table;
}

const char *mg_export_get_extension(const char *subject)
{
    return mg_view_parse(subject, &(MgView){0}) ? ".png"
           : parse_table(subject) < N_TABLES    ? ".csv"
                                                : NULL;
}

static void draw(MgExport *export, const MgDocument *document, MgView view)
{
    const MgAnalysis *analysis = document->analysis;
    const double p = document->exploration.p;
    g_autofree char *caption =
        document->finding > 0 && view != MG_VIEW_CURVES
            ? mg_finding_dup_summary(&document->findings->list.items[document->finding - 1],
                                     analysis->model)
            : NULL;
    MgFigure *figure = &export->figure;
    *figure = (MgFigure){.theme = &mg_light_theme,
                         FIGURE_WIDTH,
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
        const MgScene scene = {
            analysis->quality, export->partition, document->palette.of_model_kind,
            figure->theme,     document->hits,    &document->marks};
        mg_figure_draw_overview(figure, &scene, p,
                                document->has_selection ? &document->scope : NULL);
    }
    figure->caption = NULL;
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
    MgView view = 0;
    if (mg_view_parse(subject, &view))
        draw(export, document, view);
    return export;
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
    g_autoptr(MgOutput) output = mg_output_new(export->path, error);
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
    else if (export->table == MODEL)
        mg_report_model(writer, model);
    else
        mg_report_records(writer, model->trace, &export->choices->model.scope, export->search);
    return mg_progress_check(progress, error) && mg_writer_finish(writer, error);
}

bool mg_export_write(void *data, MgProgress *progress, GError **error)
{
    MgExport *export = data;
    return mg_output_check_spares(export->path, (const char *const *)export->choices->paths,
                                  error) &&
           (export->table < N_TABLES ? write_table(export, progress, error)
                                     : write_picture(export, progress, error));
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
    g_free(export);
}
