/* A variable as a step curve, on a scale from 0 to the values in view. Where it changes
 * faster than the pixels, the band between its least and greatest value is drawn. */
#include "draw/gantt/mg-gantt-private.h"

#include <math.h>

#define THICKNESS 2

typedef struct {
    const MgGanttPen *pen;
    MgRect band;
    MgColour colour;
    double least;
    double most;
    /* What is waiting to be drawn, and the height of the step before it. */
    bool has_step;
    double left;
    double right;
    double low;
    double high;
    double previous_y;
} VariableCurve;

static void widen_scale(const MgSummary *summary, void *data)
{
    VariableCurve *curve = data;
    if (mg_time_scale_locate(curve->pen->gantt->scale, summary->start, summary->end).width == 0)
        return;
    curve->least = MIN(curve->least, summary->amounts[0]);
    curve->most = MAX(curve->most, summary->amounts[1]);
}

static double get_y(const VariableCurve *curve, double value)
{
    const double share =
        curve->most > curve->least ? (value - curve->least) / (curve->most - curve->least) : 0;
    return curve->band.y + (1 - share) * MAX(curve->band.height - THICKNESS, 0);
}

static void flush_step(VariableCurve *curve)
{
    if (!curve->has_step)
        return;
    const MgGanttPen *pen = curve->pen;
    const MgTheme *theme = pen->scene->theme;
    const double width = curve->right - curve->left;
    const double top = get_y(curve, curve->high);
    const double bottom = get_y(curve, curve->low);
    const double zero = get_y(curve, 0);
    mg_draw_box(pen->list,
                (MgRect){curve->left, MIN(top, zero), width,
                         MAX(bottom, zero) - MIN(top, zero) + THICKNESS},
                mg_colour_blend(curve->colour, theme->background, 0.78), MG_HATCH_NONE);
    mg_draw_box(pen->list, (MgRect){curve->left, top, width, bottom - top + THICKNESS},
                curve->colour, MG_HATCH_NONE);
    if (!isnan(curve->previous_y))
        mg_draw_box(pen->list,
                    (MgRect){curve->left, MIN(top, curve->previous_y), 1,
                             fabs(top - curve->previous_y) + THICKNESS},
                    curve->colour, MG_HATCH_NONE);
    curve->previous_y = top;
    if (width > 6 * theme->font_size && curve->band.height >= theme->font_size &&
        pen->list->labels.length < pen->max_labels) {
        g_autofree char *text = g_strdup_printf("%.4g", curve->high);
        mg_draw_label(pen->list,
                      (MgRect){curve->left + 4, curve->band.y, width - 4, curve->band.height},
                      theme->text, MG_TEXT_LEFT, text);
    }
}

static void add_step(const MgSummary *summary, void *data)
{
    VariableCurve *curve = data;
    const MgRect span =
        mg_time_scale_locate(curve->pen->gantt->scale, summary->start, summary->end);
    if (span.width == 0)
        return;
    if (!curve->has_step || span.x + span.width - curve->left > 3) {
        flush_step(curve);
        curve->has_step = true;
        curve->left = span.x;
        curve->low = INFINITY;
        curve->high = -INFINITY;
    }
    curve->right = span.x + span.width;
    curve->low = MIN(curve->low, summary->amounts[0]);
    curve->high = MAX(curve->high, summary->amounts[1]);
}

void mg_gantt_draw_curve(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band)
{
    const MgGanttScene *scene = pen->scene;
    const MgKindId kind = lane->stripes->records->kind[lane->lane->first_row];
    VariableCurve curve = {pen, band, scene->colours[kind], .previous_y = NAN};
    const MgTime grain = (MgTime)((double)(scene->to - scene->from) * 2 / band.width);
    mg_stripe_walk(lane->stripes, scene->from, scene->to, grain, widen_scale, &curve);
    mg_stripe_walk(lane->stripes, scene->from, scene->to, grain, add_step, &curve);
    flush_step(&curve);
    if (scene->is_figure)
        pen->gantt->kind_widths.items[kind] += band.width;
}
