#include "draw/views/mg-flame-views.h"

#include "base/mg-patterns.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"
#include "report/tables/mg-execution-tables.h"
#include "study/results/mg-area-results.h"
#include "study/results/mg-record-results.h"

const MgSetting mg_flame_match_setting = {"flame-match", MG_SETTING_TEXT};

MgFlameFocus *mg_flame_focus_new(MgDifference *difference, MgPathId zoom, MgPathId chosen)
{
    g_return_val_if_fail(difference != NULL, NULL);
    return MG_BOX(MgFlameFocus, mg_difference_ref(difference), zoom, chosen);
}

MgFlameFocus *mg_flame_focus_choose(const MgFlameFocus *focus, MgPathId path)
{
    g_return_val_if_fail(focus != NULL, NULL);
    const MgCallPath *paths = focus->difference->executions->paths.items;
    MgPathId common = focus->zoom;
    for (MgPathId other = path; other != common;) {
        if (other > common)
            other = paths[other].parent;
        else
            common = paths[common].parent;
    }
    return mg_flame_focus_new(focus->difference, common == path ? focus->zoom : common, path);
}

static void focus_free(void *focus)
{
    mg_difference_unref(((MgFlameFocus *)focus)->difference);
    g_free(focus);
}

/* The same path in another difference, or the nearest of its callers that has a frame there. */
static MgPathId carry_over(const MgDifference *from, const MgDifference *to, MgPathId path)
{
    g_autofree const char **names = mg_executions_dup_names(from->executions, path);
    path =
        from->executions == to->executions ? path : mg_executions_find_path(to->executions, names);
    while (path != MG_ROOT_PATH && to->places[path].width == 0)
        path = to->executions->paths.items[path].parent;
    return path;
}

static MgFlameFocus *refocus(const MgInputs *inputs, MgDifference *difference)
{
    const MgFlameFocus *earlier = mg_inputs_get_earlier(inputs);
    return earlier == NULL
               ? mg_flame_focus_new(difference, MG_ROOT_PATH, MG_ROOT_PATH)
               : mg_flame_focus_new(difference,
                                    carry_over(earlier->difference, difference, earlier->zoom),
                                    carry_over(earlier->difference, difference, earlier->chosen));
}

static void *compute_focus(const MgInputs *inputs, GError **error)
{
    return refocus(inputs, mg_get_difference(inputs));
}

static void *compute_area_focus(const MgInputs *inputs, GError **error)
{
    return refocus(inputs, mg_get_area_difference(inputs));
}

static const MgResultType focus_result = {
    "flame focus",
    .reads.results = {&mg_difference_result},
    .compute = compute_focus,
    .free = focus_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static const MgResultType area_focus_result = {
    "flame focus of areas",        .reads.results = {&mg_area_difference_result},
    .compute = compute_area_focus, .free = focus_free,
    .is_of_all_runs = true,        .is_quick = true,
};

const MgFlameFocus *mg_flame_get_focus(const MgViewType *view, const MgInputs *inputs)
{
    g_return_val_if_fail(view == &mg_flame_view || view == &mg_selection_flame_view, NULL);
    return mg_inputs_get(inputs, view->reads.results[0]);
}

const char *mg_flame_get_expression(const MgViewType *view, const MgInputs *inputs)
{
    return mg_get_text(inputs,
                       view == &mg_flame_view ? &mg_flame_match_setting : &mg_match_setting);
}

MgFlameScene mg_flame_get_scene(const MgViewType *view, const MgInputs *inputs)
{
    const MgFlameFocus *focus = mg_flame_get_focus(view, inputs);
    g_return_val_if_fail(focus != NULL, (MgFlameScene){0});
    return (MgFlameScene){focus->difference, mg_get_count(inputs, &mg_cost_setting),
                          mg_get_count(inputs, &mg_colouring_setting), .zoom = focus->zoom};
}

static bool draw(const MgViewType *view, MgFigure *figure, const MgInputs *inputs)
{
    MgFlameScene scene = mg_flame_get_scene(view, inputs);
    const MgExecutions *executions = scene.difference->executions;
    const char *expression = mg_flame_get_expression(view, inputs);
    g_autoptr(GRegex) regex =
        expression != NULL ? mg_regex_new(expression, G_REGEX_CASELESS, NULL) : NULL;
    g_autofree bool *hits = regex != NULL ? mg_flame_dup_hits(executions, regex) : NULL;
    scene.theme = figure->theme;
    scene.hits = hits;
    scene.is_figure = true;

    g_autofree char *runs = mg_describe_runs(executions);
    g_autofree char *definition = mg_describe_definition(executions);
    g_autofree char *counts = mg_describe_counts(scene.difference);
    g_autofree char *caveats = mg_describe_caveats(executions);
    g_autofree char *noise =
        mg_describe_noise(&scene.difference->noise,
                          mg_difference_get_pair(scene.difference, MG_ROOT_PATH), MG_USUAL_CHANGE);
    g_auto(MgFlame) flame = {0};
    mg_flame_lay_out(
        &flame, &figure->list, &scene,
        mg_figure_draw_heading(figure, (MgFigureHeading){runs, definition, counts,
                                                         caveats != NULL ? caveats : noise}));
    if (figure->may_shrink)
        figure->height = (int)flame.bottom + MG_FIGURE_MARGIN;
    return true;
}

static bool draw_groups(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    return draw(&mg_flame_view, figure, inputs);
}

static bool write_groups(const MgInputs *inputs, const char *path, GError **error)
{
    return mg_write_folded(mg_get_difference(inputs), path, error);
}

const MgViewType mg_flame_view = {
    "flame",
    .reads = {{&focus_result}, {&mg_cost_setting, &mg_colouring_setting, &mg_flame_match_setting}},
    .runs = MG_OF_ALL_RUNS,
    .draw_figure = draw_groups,
    .text_extension = MG_FOLDED_EXTENSION,
    .write_text = write_groups,
};

static bool draw_areas(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    return draw(&mg_selection_flame_view, figure, inputs);
}

static bool write_areas(const MgInputs *inputs, const char *path, GError **error)
{
    return mg_write_folded(mg_get_area_difference(inputs), path, error);
}

const MgViewType mg_selection_flame_view = {
    "selection-flame",
    .reads = {{&area_focus_result}, {&mg_cost_setting, &mg_colouring_setting, &mg_match_setting}},
    .runs = MG_OF_ALL_RUNS,
    .draw_figure = draw_areas,
    .text_extension = MG_FOLDED_EXTENSION,
    .write_text = write_areas,
};
