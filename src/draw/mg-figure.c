#include "draw/mg-figure-parts.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-curves.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe.h"

#include <stdlib.h>

bool mg_view_parse(const char *name, MgView *view)
{
    static const char *const names[] = {"overview", "curves",   "treemap",   "gantt",
                                        "flame",    "requests", "waterfall", "phases"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *view = (MgView)i;
            return true;
        }
    }
    return false;
}

void mg_figure_clear(MgFigure *figure)
{
    mg_draw_list_clear(&figure->list);
}

static char *describe_level(const MgMerit *merit, double p)
{
    g_autofree char *summary = mg_describe_merit(merit);
    return g_strdup_printf(_("p = %g · %s"), p, summary);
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

void mg_figure_draw_overview(MgFigure *figure, const MgScene *scene, double p,
                             const MgScope *outlined)
{
    const MgModel *model = scene->quality->model;
    g_autofree char *level = describe_level(&scene->partition->merit, p);
    g_autofree char *range =
        scene->quality->mode == MG_MODE_SPACE
            ? mg_describe_range(model->trace, model->bounds[0], model->bounds[model->n_slices])
            : NULL;
    MgRect room = mg_figure_draw_heading(figure, model->trace->name, range, level);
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
}

void mg_figure_draw_curves(MgFigure *figure, const MgModel *model, const MgExploration *exploration)
{
    g_autofree char *level = describe_level(&exploration->partition->merit, exploration->p);
    const MgRect room = mg_figure_draw_heading(figure, model->trace->name, NULL, level);
    const double key_width = mg_curves_get_key_width(figure->theme);
    const double line = mg_theme_get_line_height(figure->theme);
    mg_curves_lay_out(&figure->list, figure->theme, exploration,
                      (MgRect){room.x + key_width, room.y + 8, room.width - key_width - 8,
                               room.height - line - 12},
                      room.x);
}

static int compare_entries(const void *first, const void *second)
{
    const MgLegendEntry *a = first;
    const MgLegendEntry *b = second;
    return a->weight != b->weight ? (a->weight > b->weight ? -1 : 1) : strcmp(a->name, b->name);
}

static void draw_gantt_legend(MgFigure *figure, const MgGantt *gantt, const MgGanttScene *scene,
                              double top)
{
    const MgKindMap *map = &scene->model->kind_map;
    const uint32_t n_kinds = mg_strings_count(&map->trace->kinds);
    g_autofree MgLegendEntry *entries = g_new0(MgLegendEntry, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        entries[map->fates[kind].key].weight += gantt->kind_widths.items[kind];
    size_t count = 0;
    for (MgKindId key = 0; key < n_kinds; key++) {
        if (entries[key].weight > 0)
            entries[count++] =
                (MgLegendEntry){mg_kind_map_get_name(map, key), mg_gantt_get_colour(scene, key),
                                entries[key].weight};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    mg_figure_draw_legend(figure, entries, count, gantt->keys, top);
}

/* What the chart leaves out, and what its lines are. */
static char *describe_gantt(const MgGantt *gantt, const MgGanttScene *scene, double p)
{
    GString *text = g_string_new(NULL);
    g_autofree char *n_shown = mg_text_format_count(gantt->slots.length);
    g_autofree char *n_lines = mg_text_format_count(scene->rows->lines.length);
    g_autofree char *n_links = mg_text_format_count(gantt->n_undrawn_links);
    if (gantt->slots.length < scene->rows->lines.length)
        g_string_append_printf(text, _("the first %s of %s lines · "), n_shown, n_lines);
    if (gantt->n_undrawn_links > 0)
        g_string_append_printf(text, _("%s arrows, too many to draw · "), n_links);
    g_string_append_printf(text, _("lines cut the aggregates at p = %g"), p);
    return g_string_free(text, FALSE);
}

void mg_figure_draw_gantt(MgFigure *figure, const MgGanttScene *scene, double p)
{
    /* The heading tells what the chart had room for, so it is drawn once for its height alone. */
    MgRect room = mg_figure_draw_heading(figure, scene->model->trace->name, NULL, "");
    mg_draw_list_reset(&figure->list);
    room.height -= mg_figure_get_legend_height(figure);
    g_auto(MgGantt) gantt = {0};
    mg_gantt_lay_out(&gantt, &figure->list, scene, room);
    g_autofree char *range = mg_describe_range(scene->model->trace, scene->from, scene->to);
    g_autofree char *remark = describe_gantt(&gantt, scene, p);
    mg_figure_draw_heading(figure, scene->model->trace->name, range, remark);
    draw_gantt_legend(figure, &gantt, scene, gantt.bottom + mg_time_axis_get_height(figure->theme));
}

void mg_figure_draw_flame(MgFigure *figure, const MgFlameScene *scene)
{
    const MgExecutions *executions = scene->difference->executions;
    g_autofree char *runs = mg_describe_runs(executions);
    g_autofree char *definition = mg_describe_definition(executions);
    g_autofree char *counts = mg_describe_counts(scene->difference);
    g_autofree char *caveats = mg_describe_caveats(executions);
    g_auto(MgFlame) flame = {0};
    figure->caption = caveats;
    const MgRect room = mg_figure_draw_heading(figure, runs, definition, counts);
    figure->caption = NULL;
    mg_flame_lay_out(&flame, &figure->list, scene, room);
    if (figure->may_shrink)
        figure->height = (int)flame.bottom + MG_FIGURE_MARGIN;
}

void mg_figure_append(MgFigure *figure, const MgFigure *right)
{
    mg_draw_list_append(&figure->list, &right->list, figure->width);
    figure->width += right->width;
}
