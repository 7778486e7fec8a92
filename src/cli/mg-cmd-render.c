#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-palette.h"
#include "report/mg-findings-report.h"

/* What the views share. */
typedef struct {
    MgPalette palette;
    MgSearch *search;
    MgScope outline;
    char *caption;
} Trimmings;

static void trimmings_clear(Trimmings *trimmings)
{
    mg_palette_clear(&trimmings->palette);
    g_clear_pointer(&trimmings->search, mg_search_unref);
    mg_scope_clear(&trimmings->outline);
    g_free(trimmings->caption);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trimmings, trimmings_clear)

/* The colours are those of the whole trace, so that figures of its parts agree. */
static bool choose_colours(MgRun *run, MgPalette *palette, GError **error)
{
    MgModelOptions options = run->choices->model;
    options.scope = (MgScope){0};
    g_autoptr(MgModel) whole = mg_scope_equal(&run->choices->model.scope, &options.scope)
                                   ? mg_model_ref(run->model)
                                   : mg_model_new(run->trace, &options, run->progress, error);
    if (whole != NULL)
        mg_palette_init(palette, whole, run->model, run->choices);
    return whole != NULL;
}

static bool show_finding(MgRun *run, Trimmings *trimmings, GError **error)
{
    g_autoptr(MgFindings) findings = mg_findings_new(run->model, run->progress, error);
    if (findings == NULL)
        return false;
    if (run->arguments.finding > findings->list.length)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no finding %u. “margay-cli findings” lists them."),
                       run->trace->name, run->arguments.finding);
    const MgFinding *finding = &findings->list.items[run->arguments.finding - 1];
    trimmings->outline = mg_finding_make_scope(finding, run->model);
    trimmings->caption = mg_finding_dup_summary(finding, run->model);
    g_autoptr(MgSolver) solver = mg_solver_new(run->quality);
    return run->arguments.has_p ||
           mg_finding_choose_p(finding, solver, &run->choices->p, run->progress, error);
}

static bool prepare(MgRun *run, Trimmings *trimmings, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    if (!mg_run_slice(run, error))
        return false;
    const MgMode mode = arguments->view == MG_VIEW_TREEMAP
                            ? MG_MODE_SPACE
                            : mg_choices_get_picture_mode(run->choices, run->model);
    mg_choices_set_text(run->choices, MG_SET_MODE, mg_mode_get_name(mode), NULL);
    if (!mg_run_tabulate(run, error) || !choose_colours(run, &trimmings->palette, error) ||
        !mg_run_search(run, &trimmings->search, error))
        return false;
    if (arguments->finding > 0)
        return show_finding(run, trimmings, error);
    if (arguments->workspace->has_selection)
        trimmings->outline = mg_named_scope_resolve(&arguments->workspace->selection, run->trace);
    return true;
}

static bool has_outline(const Trimmings *trimmings)
{
    return !mg_scope_equal(&trimmings->outline, &(MgScope){0});
}

static bool draw_overview(MgRun *run, const Trimmings *trimmings, MgFigure *figure, GError **error)
{
    g_autoptr(MgPartition) partition = mg_run_solve(run, error);
    if (partition == NULL)
        return false;
    g_autofree MgHitMap *hits =
        trimmings->search != NULL ? mg_hit_map_new(run->model, trimmings->search) : NULL;
    const MgScene scene = {run->quality,  partition, trimmings->palette.of_model_kind,
                           figure->theme, hits,      &run->arguments.workspace->marks};
    mg_figure_draw_overview(figure, &scene, partition->p,
                            has_outline(trimmings) ? &trimmings->outline : NULL);
    return true;
}

static bool draw_gantt(MgRun *run, const Trimmings *trimmings, MgFigure *figure, GError **error)
{
    const MgModel *model = run->model;
    g_autoptr(MgPartition) partition = mg_run_solve(run, error);
    g_autoptr(MgIndex) index =
        partition != NULL ? mg_index_new(run->trace, run->progress, error) : NULL;
    if (index == NULL)
        return false;
    g_auto(MgScope) scope =
        mg_area_make_scope(model, (MgArea){0, model->n_nodes, 0, model->n_slices - 1});
    if (has_outline(trimmings))
        mg_scope_assign(&scope, &trimmings->outline);
    g_auto(MgGanttRows) rows = {0};
    mg_gantt_rows_list(&rows, index, model, &scope, &run->arguments.rows);
    const MgGanttScene scene = {index,
                                model,
                                &rows,
                                trimmings->palette.of_trace_kind,
                                figure->theme,
                                scope.from,
                                mg_scope_get_end(&scope, run->trace),
                                partition,
                                trimmings->search,
                                .is_figure = true};
    mg_figure_draw_gantt(figure, &scene, partition->p);
    return true;
}

static bool draw_curves(MgRun *run, MgFigure *figure, GError **error)
{
    g_autoptr(MgExplorer) explorer =
        mg_explorer_new(run->quality, run->choices->p, run->progress, error);
    if (explorer == NULL || !mg_explorer_settle(explorer, run->progress, error))
        return false;
    g_auto(MgExploration) exploration = {0};
    mg_explorer_look(explorer, &exploration);
    mg_figure_draw_curves(figure, run->model, &exploration);
    return true;
}

static bool run_render(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_auto(Trimmings) trimmings = {0};
    if (!prepare(run, &trimmings, error))
        return false;
    g_auto(MgFigure) figure = arguments->figure;
    figure.caption = trimmings.caption;
    const bool is_drawn = arguments->view == MG_VIEW_CURVES ? draw_curves(run, &figure, error)
                          : arguments->view == MG_VIEW_GANTT
                              ? draw_gantt(run, &trimmings, &figure, error)
                              : draw_overview(run, &trimmings, &figure, error);
    if (!is_drawn || !mg_figure_save(&figure, arguments->output, error))
        return false;
    if (arguments->write_format != MG_WRITE_JSON)
        return true;

    if (!mg_run_begin_report(run, NULL, error))
        return false;
    g_autofree char *name = mg_text_dup_utf8(mg_span(arguments->output));
    mg_writer_put(run->writer, (MgName){"output"}, MG_TEXT(name));
    mg_writer_put(run->writer, (MgName){"width"}, MG_INTEGER(figure.width));
    mg_writer_put(run->writer, (MgName){"height"}, MG_INTEGER(figure.height));
    return true;
}

const MgCommand mg_render_command = {"render", N_("Draw a view as PNG, SVG or PDF"),
                                     MG_TAKES_MODEL | MG_TAKES_P | MG_TAKES_FIGURE |
                                         MG_TAKES_TIDYING | MG_TAKES_RECORDS,
                                     run_render};
