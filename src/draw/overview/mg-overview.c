#include "draw/overview/mg-overview-private.h"

#include "draw/mg-axis.h"
#include "report/mg-describe.h"

#define MIN_SIZE 40

static void mark_hits(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    const MgRect plot = overview->plot;
    const uint32_t n_slices = scene->hits->n_slices;
    for (uint32_t slice = 0; slice < n_slices; slice++) {
        double free_from = 0;
        for (size_t band = 0; band < MG_HIT_BANDS; band++) {
            const double y = plot.y + (overview->mode == MG_MODE_TIME
                                           ? 4
                                           : plot.height * ((double)band + 0.5) / MG_HIT_BANDS);
            if (!scene->hits->cells[band * n_slices + slice] || y < free_from)
                continue;
            mg_draw_hit(list, scene->theme, plot.x + plot.width * (slice + 0.5) / n_slices, y);
            overview->keys |= 1U << MG_KEY_HITS;
            free_from = y + 6;
        }
    }
}

/* A bracket over each mark's time, and its note as far as the next mark leaves room. */
static void draw_marks(MgDrawList *list, const MgScene *scene, MgTimeScale scale, MgRect room)
{
    const MgTheme *theme = scene->theme;
    const MgMarks *marks = scene->marks;
    for (size_t i = 0; i < marks->list.length; i++) {
        const MgNamedScope *place = marks->list.items[i].place;
        const MgRect span =
            mg_time_scale_locate(scale, place->from, place->to > 0 ? place->to : scale.to);
        if (span.width == 0)
            continue;
        g_autofree char *text = g_strdup_printf("%zu  %s", i + 1, marks->list.items[i].note);
        double right = scale.x + scale.width;
        for (size_t other = 0; other < marks->list.length; other++) {
            const double x =
                mg_time_scale_get_x(scale, MAX(marks->list.items[other].place->from, scale.from));
            right = x > span.x || (x == span.x && other > i) ? MIN(right, x) : right;
        }
        mg_draw_box(list, (MgRect){span.x, room.y + room.height - 4, span.width, 3},
                    theme->information, MG_HATCH_NONE);
        mg_draw_box(list, (MgRect){span.x, room.y, 2, room.height - 1}, theme->information,
                    MG_HATCH_NONE);
        if (right - span.x > 2 * theme->font_size)
            mg_draw_label(list,
                          (MgRect){span.x + 5, room.y - 1, right - span.x - 8, room.height - 3},
                          theme->information, MG_TEXT_BOLD, text);
    }
}

static bool is_framed(const MgScene *scene)
{
    return scene->frame.to > scene->frame.from && !mg_trace_is_table(scene->quality->model->trace);
}

void mg_overview_enter_frame(MgOverview *overview, const MgScene *scene)
{
    const MgModel *model = scene->quality->model;
    overview->frame = overview->plot;
    if (!is_framed(scene))
        return;
    const MgRect part = mg_time_scale_locate(
        (MgTimeScale){overview->plot.x, overview->plot.width, scene->frame.from, scene->frame.to},
        model->bounds[0], model->bounds[model->n_slices]);
    overview->plot.x = MAX(part.x, overview->plot.x);
    overview->plot.width = MAX(part.width, 1);
}

static void lay_out_parts(MgOverview *overview, MgDrawList *list, const MgScene *scene,
                          MgRect bounds)
{
    const MgModel *model = scene->quality->model;
    const bool has_time = scene->quality->mode != MG_MODE_SPACE;
    const double axis_height = has_time ? mg_time_axis_get_height(scene->theme) : 0;
    const double marks_height = has_time && scene->marks != NULL && scene->marks->list.length > 0
                                    ? mg_theme_get_line_height(scene->theme) + 4
                                    : 0;
    overview->mode = scene->quality->mode;
    overview->plot = (MgRect){bounds.x, bounds.y + marks_height, MAX(bounds.width, 4 * MIN_SIZE),
                              MAX(bounds.height - axis_height - marks_height, MIN_SIZE)};
    overview->cells.length = 0;
    overview->headings.length = 0;
    overview->keys = (MgKeys)(model->leaf_edges != NULL && overview->mode != MG_MODE_TIME)
                     << MG_KEY_UNEVEN_ROOM;
    if (!has_time) {
        mg_overview_lay_out_treemap(overview, list, scene);
        return;
    }
    if (overview->mode == MG_MODE_TIME)
        mg_overview_lay_out_bars(overview, list, scene);
    else
        mg_overview_lay_out_areas(overview, list, scene);

    const MgRect plot = overview->plot;
    const MgTimeScale scale = {plot.x, plot.width, model->bounds[0],
                               model->bounds[model->n_slices]};
    if (mg_time_scale_mark_gaps(scale, list, scene->theme, model->trace, plot.y + plot.height))
        overview->keys |= 1U << MG_KEY_GAPS;
    if (scene->hits != NULL)
        mark_hits(overview, list, scene);
    if (scene->marks != NULL)
        draw_marks(list, scene, scale, (MgRect){plot.x, bounds.y, plot.width, marks_height});
    const MgRect axis = {overview->frame.x, plot.y + plot.height, overview->frame.width,
                         axis_height};
    if (is_framed(scene))
        mg_time_axis_draw(list, scene->theme, axis, scene->frame.from, scene->frame.to);
    else
        mg_time_axis_draw_model(list, scene->theme, axis, model);
}

void mg_overview_lay_out(MgOverview *overview, MgDrawList *list, const MgScene *scene,
                         MgRect bounds)
{
    const double scale_height = scene->tint != NULL ? mg_ramp_get_height(scene->theme) : 0;
    bounds.height -= scale_height;
    overview->badges.length = 0;
    lay_out_parts(overview, list, scene, bounds);
    if (scene->findings != NULL)
        mg_overview_mark_findings(overview, list, scene);
    if (scene->tint != NULL)
        mg_overview_draw_scale(
            overview, list, scene,
            (MgRect){bounds.x, bounds.y + bounds.height, bounds.width, scale_height});
}

void mg_overview_clear(MgOverview *overview)
{
    g_free(overview->cells.items);
    g_free(overview->headings.items);
    g_free(overview->badges.items);
    *overview = (MgOverview){0};
}

void mg_overview_add_cell(MgOverview *overview, const MgScene *scene, MgRect rect, MgArea area,
                          MgHatch hatch, const MgMix *mix)
{
    hatch = mix->total > 0 ? hatch : MG_HATCH_NONE;
    if (hatch != MG_HATCH_NONE)
        overview->keys |=
            1U << (hatch == MG_HATCH_SINGLE ? MG_KEY_SINGLE_HATCH : MG_KEY_CROSS_HATCH);
    mg_vector_push(
        &overview->cells,
        (MgOverviewCell){rect, area, hatch, mix->dominant, mix->total,
                         mg_area_get_basis(scene->quality->model, area, mix->total),
                         scene->tint != NULL ? mg_tint_measure(scene->tint, area, mix) : 0,
                         mix->total / mix->n_leaves / (area.last_slice - area.first_slice + 1)});
}

MgRect mg_overview_get_strip(const MgOverview *overview, const MgModel *model, MgArea area)
{
    const MgRect plot = overview->plot;
    const double slice_width = plot.width / model->n_slices;
    return (MgRect){plot.x + area.first_slice * slice_width, plot.y,
                    (area.last_slice - area.first_slice + 1) * slice_width, plot.height};
}
