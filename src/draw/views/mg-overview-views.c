#include "draw/views/mg-overview-views.h"

#include "base/mg-i18n.h"
#include "draw/mg-curves.h"
#include "report/mg-describe-findings.h"
#include "report/mg-describe.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-record-results.h"
#include "study/results/mg-treemap-results.h"

#define CURVES_HEIGHT 320

/* The colours are chosen on the whole run, so that pictures of its parts agree; and first on the
 * first run, so that pictures of several runs do. */
static MgPalette *make_palette(const MgInputs *inputs, const MgModel *model, GError **error)
{
    const MgModel *first_run =
        inputs->run > 0 ? mg_inputs_need(MG_IN_RUN(inputs, 0), &mg_whole_result, error) : NULL;
    if (inputs->run > 0 && first_run == NULL)
        return NULL;
    return mg_palette_new(mg_get_whole(inputs), model,
                          (MgPaletteOptions){first_run, mg_get_texts(inputs, &mg_colour_setting),
                                             mg_get_switch(inputs, &mg_safe_colours_setting)});
}

static void *compute_palette(const MgInputs *inputs, GError **error)
{
    return make_palette(inputs, mg_get_model(inputs), error);
}

static void *compute_whole_palette(const MgInputs *inputs, GError **error)
{
    return make_palette(inputs, mg_get_whole(inputs), error);
}

static void *compute_treemap_palette(const MgInputs *inputs, GError **error)
{
    return make_palette(inputs, mg_get_treemap(inputs)->aggregates->quality->model, error);
}

#define PALETTE(name, function, model_result)                                                      \
    {                                                                                              \
        name,                                                                                      \
            .reads = {{&mg_whole_result, model_result},                                            \
                      {&mg_colour_setting, &mg_safe_colours_setting}},                             \
            .may_read = {&mg_whole_result}, .compute = function,                                   \
            .free = (GDestroyNotify)mg_palette_free, .is_quick = true                              \
    }

const MgResultType mg_palette_result = PALETTE("palette", compute_palette, &mg_model_result);
const MgResultType mg_whole_palette_result = PALETTE("whole palette", compute_whole_palette, NULL);
static const MgResultType treemap_palette_result =
    PALETTE("treemap's palette", compute_treemap_palette, &mg_treemap_result);

static void *compute_caption(const MgInputs *inputs, GError **error)
{
    const MgSelection *selection = mg_get_selection(inputs);
    if (selection->finding == 0 || selection->place.run != inputs->run)
        return mg_describe_coarsening(mg_get_quality(inputs));
    const MgFindings *findings = mg_inputs_need(inputs, &mg_findings_result, error);
    const MgFinding *finding = mg_get_selected_finding(inputs, findings);
    return finding != NULL ? mg_finding_dup_summary(finding, findings->model) : NULL;
}

const MgResultType mg_caption_result = {
    "caption",
    .reads.results = {&mg_quality_result, &mg_selection_result},
    .may_read = {&mg_findings_result},
    .compute = compute_caption,
    .free = g_free,
};

MgScene mg_view_get_scene(const MgViewType *view, const MgInputs *inputs)
{
    g_return_val_if_fail(view == &mg_overview_view || view == &mg_treemap_view, (MgScene){0});
    const MgPalette *palette = mg_inputs_get(inputs, view->reads.results[0]);
    const MgTreemap *treemap = view == &mg_treemap_view ? mg_get_treemap(inputs) : NULL;
    const MgAggregates *aggregates =
        treemap != NULL ? treemap->aggregates : mg_get_aggregates(inputs);
    if (palette == NULL || aggregates == NULL)
        return (MgScene){0};
    MgScene scene = {aggregates->quality, aggregates->partition, palette->of_model_kind,
                     .outliers = treemap != NULL ? &treemap->outliers : mg_get_outliers(inputs)};
    if (treemap == NULL) {
        scene.hits = mg_get_hits(inputs);
        scene.marks = inputs->run == 0 ? mg_get_marks(inputs) : NULL;
        scene.frame = *mg_get_zoom_frame(inputs);
    }
    return scene;
}

static char *describe_level(const MgMerit *merit, const MgInputs *inputs)
{
    g_autofree char *summary = mg_describe_merit(merit);
    return g_strdup_printf(_("p = %g · %s"), mg_get_level_p(inputs), summary);
}

static void draw_outline(MgFigure *figure, MgRect rect)
{
    for (int pass = 0; pass < 2; pass++) {
        mg_draw_line(&figure->list, pass == 0 ? figure->theme->background : figure->theme->text,
                     pass == 0 ? 4 : 2);
        for (int corner = 0; corner <= 4; corner++)
            mg_draw_point(&figure->list, rect.x + (corner == 1 || corner == 2 ? rect.width : 0),
                          rect.y + (corner == 2 || corner == 3 ? rect.height : 0));
    }
}

/* `outlined` may be NULL. */
static bool draw_aggregates(MgFigure *figure, const MgViewType *view, const MgInputs *inputs,
                            const MgScope *outlined)
{
    MgScene shown = mg_view_get_scene(view, inputs);
    g_return_val_if_fail(shown.quality != NULL, false);
    shown.theme = figure->theme;
    const MgScene *scene = &shown;
    const MgModel *model = scene->quality->model;
    g_autofree char *level = describe_level(&scene->partition->merit, inputs);
    g_autofree char *range =
        scene->quality->mode == MG_MODE_SPACE
            ? mg_describe_range(model->trace, model->bounds[0], model->bounds[model->n_slices])
            : NULL;
    MgRect room = mg_figure_draw_heading(
        figure, (MgFigureHeading){model->trace->name, range, level, mg_get_caption(inputs)});
    room.height -= mg_figure_get_legend_height(figure);
    g_auto(MgOverview) overview = {0};
    mg_overview_lay_out(&overview, &figure->list, scene, room);

    MgRects rects = {0};
    if (outlined != NULL)
        mg_overview_locate(&overview, model, outlined, &rects);
    for (size_t i = 0; i < rects.length; i++)
        draw_outline(figure, rects.items[i]);
    g_free(rects.items);

    g_autofree MgLegendEntry *entries = g_new(MgLegendEntry, model->n_kinds + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        entries[kind] = (MgLegendEntry){model->kinds[kind].name, scene->colours[kind]};
    mg_figure_draw_legend(figure, entries, model->n_kinds, overview.keys, room.y + room.height);
    return true;
}

static bool draw_overview(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgPortion *selected = mg_get_scope(inputs);
    return draw_aggregates(figure, &mg_overview_view, inputs,
                           selected->is_chosen ? &selected->scope : NULL);
}

const MgViewType mg_overview_view = {
    "overview",
    .reads = {{&mg_palette_result, &mg_aggregates_result, &mg_outliers_result, &mg_hits_result,
               &mg_marks_result, &mg_zoom_frame_result}},
    .figure_reads = {{&mg_scope_result, &mg_caption_result}},
    .runs = MG_OF_EACH_RUN,
    .draw_figure = draw_overview,
};

static bool draw_treemap(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    return draw_aggregates(figure, &mg_treemap_view, inputs, NULL);
}

const MgViewType mg_treemap_view = {
    "treemap",
    .reads = {{&treemap_palette_result, &mg_treemap_result}},
    .figure_reads = {{&mg_caption_result}},
    .draw_figure = draw_treemap,
};

static bool draw_curves(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgExploration *exploration = &mg_get_curves(inputs)->exploration;
    g_autofree char *level = describe_level(&exploration->partition->merit, inputs);
    const MgRect room = mg_figure_draw_heading(
        figure, (MgFigureHeading){mg_get_trace(inputs)->name, NULL, level, mg_get_caption(inputs)});
    const double key_width = mg_curves_get_key_width(figure->theme);
    const double line = mg_theme_get_line_height(figure->theme);
    mg_curves_lay_out(&figure->list, figure->theme, exploration,
                      (MgRect){room.x + key_width, room.y + 8, room.width - key_width - 8,
                               room.height - line - 12},
                      room.x);
    return true;
}

const MgViewType mg_curves_view = {
    "curves",
    .reads = {{&mg_curves_result}},
    .figure_reads = {{&mg_caption_result}},
    .runs = MG_OF_EACH_RUN,
    .figure_height = CURVES_HEIGHT,
    .draw_figure = draw_curves,
};
