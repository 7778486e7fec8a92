#include "draw/mg-overview-private.h"

#include "base/mg-text.h"
#include "draw/mg-axis.h"

#include <math.h>

#define MIN_SIZE 40
#define GAP_HEIGHT 5
/* Text is the dearest thing to paint, and a picture full of it is no overview. */
#define MAX_LABELS 160

/* A bar along the time axis wherever the tracer lost events. */
static void mark_gaps(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    const MgModel *model = scene->quality->model;
    const MgRect plot = overview->plot;
    const MgTime from = model->bounds[0];
    const MgTime to = model->bounds[model->n_slices];
    const double pixels_per_ns = plot.width / (double)MAX(to - from, 1);
    for (size_t i = 0; i < model->trace->n_gaps; i++) {
        const MgGap *gap = &model->trace->gaps[i];
        if (gap->end < from || gap->start > to)
            continue;
        const double left = (double)(MAX(gap->start, from) - from) * pixels_per_ns;
        const double width = MAX((double)(MIN(gap->end, to) - from) * pixels_per_ns - left, 2);
        mg_draw_box(list,
                    (MgRect){plot.x + MIN(left, plot.width - width), plot.y + plot.height, width,
                             GAP_HEIGHT},
                    scene->theme->warning, MG_HATCH_NONE);
        overview->shows_gaps = true;
    }
}

void mg_overview_lay_out(MgOverview *overview, MgDrawList *list, const MgScene *scene,
                         MgRect bounds)
{
    const double axis_height = mg_time_axis_get_height(scene->theme);
    overview->plot = (MgRect){bounds.x, bounds.y, MAX(bounds.width, 4 * MIN_SIZE),
                              MAX(bounds.height - axis_height, MIN_SIZE)};
    overview->cells.length = 0;
    memset(overview->uses_hatch, 0, sizeof overview->uses_hatch);
    if (scene->quality->mode == MG_MODE_TIME)
        mg_overview_lay_out_bars(overview, list, scene);
    else
        mg_overview_lay_out_areas(overview, list, scene);
    overview->shows_gaps = false;
    const MgRect plot = overview->plot;
    const MgRect axis = {plot.x, plot.y + plot.height, plot.width, axis_height};
    if (scene->quality->mode == MG_MODE_SPACE) {
        mg_share_axis_draw(list, scene->theme, axis);
        return;
    }
    mark_gaps(overview, list, scene);
    mg_time_axis_draw_model(list, scene->theme, axis, scene->quality->model);
}

const MgOverviewCell *mg_overview_find(const MgOverview *overview, double x, double y)
{
    for (size_t i = 0; i < overview->cells.length; i++) {
        if (mg_rect_contains(overview->cells.items[i].rect, x, y))
            return &overview->cells.items[i];
    }
    return NULL;
}

void mg_overview_clear(MgOverview *overview)
{
    g_free(overview->cells.items);
    *overview = (MgOverview){0};
}

MgRect mg_overview_get_strip(const MgOverview *overview, const MgModel *model, MgArea area)
{
    const MgRect plot = overview->plot;
    const double slice_width = plot.width / model->n_slices;
    return (MgRect){plot.x + area.first_slice * slice_width, plot.y,
                    (area.last_slice - area.first_slice + 1) * slice_width, plot.height};
}

MgRect mg_overview_inset(MgRect rect)
{
    return (MgRect){rect.x, rect.y, rect.width - (rect.width >= 3),
                    rect.height - (rect.height >= 3)};
}

void mg_overview_label(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                       const char *name, double share)
{
    const double line = mg_theme_get_line_height(theme);
    if (rect.height < line + 2 || rect.width < 4 * line || list->labels.length >= MAX_LABELS)
        return;
    g_autofree char *percent = mg_text_format_percent(share);
    g_autofree char *both = g_strconcat(name, "  ", percent, NULL);
    const MgColour ink = mg_colour_blend(colour, mg_colour_get_ink(colour), 0.85);
    const double room = rect.width - 8;
    const double middle = rect.y + rect.height / 2;
    const bool name_fits = mg_theme_guess_width(theme, name) <= room || room > 12 * line;
    if (name_fits && rect.height >= 2 * line + 8) {
        mg_draw_label(list, (MgRect){rect.x + 4, middle - line, room, line}, ink, MG_TEXT_CENTRE,
                      name);
        mg_draw_label(list, (MgRect){rect.x + 4, middle, room, line}, ink, MG_TEXT_CENTRE, percent);
    } else if (name_fits) {
        mg_draw_label(list, (MgRect){rect.x + 4, rect.y, room, rect.height}, ink, MG_TEXT_CENTRE,
                      mg_theme_guess_width(theme, both) <= room ? both : name);
    }
}
