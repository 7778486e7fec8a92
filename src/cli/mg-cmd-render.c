#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "draw/mg-palette.h"
#include "report/mg-compare-report.h"
#include "report/mg-describe.h"
#include "report/mg-findings-report.h"

/* What the views share. */
typedef struct {
    MgPalette palette;
    MgSearch *search;
    MgScope outline;
    char *caption;
    const MgModel *first_run; /* whose colours a second run takes, or NULL */
    MgRange frame;            /* beside another run: the time that the picture spans */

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
static bool choose_colours(MgRun *run, Trimmings *trimmings, GError **error)
{
    MgModelOptions options = run->choices->model;
    options.scope = (MgScope){0};
    g_autoptr(MgModel) whole = mg_scope_equal(&run->choices->model.scope, &options.scope)
                                   ? mg_model_ref(run->model)
                                   : mg_model_new(run->trace, &options, run->progress, error);
    if (whole != NULL)
        mg_palette_init_beside(&trimmings->palette, trimmings->first_run, whole, run->model,
                               run->choices);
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
    run->choices->model.fit =
        mg_mode_get_fit(arguments->view == MG_VIEW_TREEMAP ? MG_MODE_SPACE : run->choices->mode);
    if (!mg_run_slice(run, error))
        return false;
    const MgMode mode = arguments->view == MG_VIEW_TREEMAP
                            ? MG_MODE_SPACE
                            : mg_choices_get_picture_mode(run->choices, run->model);
    mg_choices_set_text(run->choices, MG_SET_MODE, mg_mode_get_name(mode), NULL);
    if (!mg_run_tabulate(run, error) || !choose_colours(run, trimmings, error) ||
        !mg_run_search(run, &trimmings->search, error))
        return false;
    if (arguments->finding > 0)
        return show_finding(run, trimmings, error);
    trimmings->caption = mg_describe_coarsening(run->quality);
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
    const MgScene scene = {run->quality,    partition, trimmings->palette.of_model_kind,
                           figure->theme,   hits,      &run->arguments.workspace->marks,
                           trimmings->frame};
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
    const bool is_framed = trimmings->frame.to > trimmings->frame.from;
    g_auto(MgGanttRows) rows = {0};
    mg_gantt_rows_list(&rows, index, model, &scope, &run->arguments.rows);
    const MgGanttScene scene = {index,
                                model,
                                &rows,
                                trimmings->palette.of_trace_kind,
                                figure->theme,
                                is_framed ? trimmings->frame.from : scope.from,
                                is_framed ? trimmings->frame.to
                                          : mg_scope_get_end(&scope, run->trace),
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

static bool draw_view(MgRun *run, const Trimmings *trimmings, MgFigure *figure, GError **error)
{
    figure->caption = trimmings->caption;
    const bool is_drawn = run->arguments.view == MG_VIEW_CURVES ? draw_curves(run, figure, error)
                          : run->arguments.view == MG_VIEW_GANTT
                              ? draw_gantt(run, trimmings, figure, error)
                              : draw_overview(run, trimmings, figure, error);
    figure->caption = NULL;
    return is_drawn;
}

static MgRange get_range(const MgRun *run, const Trimmings *trimmings)
{
    const MgScope *scope = run->arguments.view == MG_VIEW_GANTT && has_outline(trimmings)
                               ? &trimmings->outline
                               : &run->choices->model.scope;
    return (MgRange){scope->from, mg_scope_get_end(scope, run->trace)};
}

static bool draw_both(MgRun *run, MgFigure *figure, GError **error)
{
    g_autoptr(MgModel) a_whole = NULL;
    g_autoptr(MgModel) b_whole = NULL;
    g_auto(Trimmings) a = {0};
    g_auto(Trimmings) b = {0};
    if (!mg_run_align(run, &a_whole, &b_whole, error) || !prepare(run, &a, error))
        return false;
    b.first_run = a_whole;
    run->other->choices->p = run->choices->p;
    if (!prepare(run->other, &b, error))
        return false;
    const MgRunPair pair = {a_whole, b_whole, false, run->choices->compare.alignment};
    const MgRunPair reverse = mg_run_pair_reverse(&pair);
    g_autofree uint32_t *matches = mg_run_pair_match_leaves(&pair);
    if (has_outline(&a))
        mg_run_pair_map_scope(&pair, matches, &a.outline, &b.outline);
    a.frame = mg_run_pair_join_ranges(&pair, get_range(run, &a), get_range(run->other, &b));
    b.frame = mg_run_pair_join_ranges(&reverse, get_range(run->other, &b), get_range(run, &a));
    g_auto(MgFigure) right = *figure;
    figure->width /= 2;
    right.width -= figure->width;
    if (!draw_view(run, &a, figure, error) || !draw_view(run->other, &b, &right, error))
        return false;
    mg_figure_append(figure, &right);
    return true;
}

static bool render_flame(MgRun *run, MgFigure *figure, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_autoptr(MgDifference) difference = mg_run_compare(run, false, error);
    if (difference == NULL || arguments->writes_folded)
        return difference != NULL && mg_write_folded(difference, arguments->output, error);
    g_autoptr(GRegex) regex = arguments->expression != NULL
                                  ? mg_regex_new(arguments->expression, G_REGEX_CASELESS, NULL)
                                  : NULL;
    g_autofree bool *hits = regex != NULL ? mg_flame_dup_hits(difference->executions, regex) : NULL;
    mg_figure_draw_flame(figure, &(MgFlameScene){difference, run->choices->compare.cost,
                                                 run->choices->compare.colouring, figure->theme,
                                                 hits, .is_figure = true});
    return mg_figure_save(figure, arguments->output, error);
}

static bool render_requests(MgRun *run, MgFigure *figure, GError **error)
{
    g_autoptr(MgRequests) requests =
        mg_run_load_range(run, error) ? mg_run_find_requests(run, run, error) : NULL;
    if (requests == NULL || !mg_requests_check_any(requests, error) ||
        !mg_run_check_request(run, requests, error))
        return false;
    const uint32_t number = run->arguments.request;
    if (run->arguments.view == MG_VIEW_WATERFALL)
        mg_figure_draw_waterfall(figure, requests, number > 0 ? number - 1 : requests->ranking[0]);
    else
        mg_figure_draw_requests(figure, &(MgRequestList){requests}, &MG_PICK_ALL);
    return mg_figure_save(figure, run->arguments.output, error);
}

static bool render_phases(MgRun *run, MgFigure *figure, GError **error)
{
    g_autoptr(MgPhases) phases = mg_run_find_phases(run, error);
    if (phases == NULL)
        return false;
    mg_figure_draw_phases(figure, &MG_PLAIN_RIBBON(phases));
    return mg_figure_save(figure, run->arguments.output, error);
}

static bool render_model(MgRun *run, MgFigure *figure, GError **error)
{
    g_auto(Trimmings) trimmings = {0};
    return (run->choices->other_paths != NULL
                ? draw_both(run, figure, error)
                : prepare(run, &trimmings, error) && draw_view(run, &trimmings, figure, error)) &&
           mg_figure_save(figure, run->arguments.output, error);
}

static bool run_render(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_auto(MgFigure) figure = arguments->figure;
    if (arguments->view > MG_VIEW_FLAME && run->choices->other_paths != NULL)
        return mg_fail(
            error, MG_ERROR_USAGE,
            _("That view is of one run. Add --merge to read the traces as one timeline."));
    run->arguments.should_tidy &= arguments->view < MG_VIEW_FLAME;
    if (!(arguments->view == MG_VIEW_FLAME    ? render_flame(run, &figure, error)
          : arguments->view == MG_VIEW_PHASES ? render_phases(run, &figure, error)
          : arguments->view > MG_VIEW_FLAME   ? render_requests(run, &figure, error)
                                              : render_model(run, &figure, error)))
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
                                         MG_TAKES_TIDYING | MG_TAKES_RECORDS | MG_TAKES_TWO_RUNS |
                                         MG_TAKES_EXECUTIONS | MG_TAKES_GROUPS,
                                     run_render};
