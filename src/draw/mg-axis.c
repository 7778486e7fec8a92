#include "draw/mg-axis.h"

#include "base/mg-text.h"

#include <math.h>

#define TICK_LENGTH 4
#define LABEL_GAP 28
#define GAP_HEIGHT 5

double mg_axis_choose_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

MgTime mg_time_scale_get_time(MgTimeScale scale, double x)
{
    const double share = CLAMP((x - scale.x) / scale.width, 0, 1);
    return MIN(scale.from + (MgTime)(share * (double)(scale.to - scale.from)), scale.to);
}

MgRect mg_time_scale_locate(MgTimeScale scale, MgTime from, MgTime to)
{
    if (from < to ? to <= scale.from || from >= scale.to : to < scale.from || from > scale.to)
        return (MgRect){0};
    const double left = mg_time_scale_get_x(scale, MAX(from, scale.from));
    return (MgRect){left, 0, MAX(mg_time_scale_get_x(scale, MIN(to, scale.to)) - left, 1), 0};
}

void mg_time_scale_choose_range(MgTimeScale scale, double x1, double x2, MgScope *scope)
{
    const MgTime step =
        llround(mg_axis_choose_step(MAX((double)(scale.to - scale.from) / scale.width / 2, 1)));
    const MgTime from = mg_time_scale_get_time(scale, MIN(x1, x2)) / step * step;
    const MgTime to = (mg_time_scale_get_time(scale, MAX(x1, x2)) / step + 1) * step;
    scope->to = MIN(to, scale.to);
    scope->from = MAX(MIN(from, scope->to - 1), scale.from);
}

bool mg_time_scale_mark_gaps(MgTimeScale scale, MgDrawList *list, const MgTheme *theme,
                             const MgTrace *trace, double y)
{
    bool has_gap = false;
    for (size_t i = 0; i < trace->n_gaps; i++) {
        const MgRect span = mg_time_scale_locate(scale, trace->gaps[i].start, trace->gaps[i].end);
        const double width = MAX(span.width, 2);
        if (span.width > 0)
            mg_draw_box(list,
                        (MgRect){MIN(span.x, scale.x + scale.width - width), y, width, GAP_HEIGHT},
                        theme->warning, MG_HATCH_NONE);
        has_gap |= span.width > 0;
    }
    return has_gap;
}

double mg_time_axis_get_height(const MgTheme *theme)
{
    return TICK_LENGTH + mg_theme_get_line_height(theme) + 2;
}

/* A label that would stick out of the axis is moved inside it. */
static void draw_tick(MgDrawList *list, const MgTheme *theme, MgRect axis, double x,
                      const char *text)
{
    const double width = MIN(mg_theme_guess_width(theme, text) + 4, axis.width);
    const double right = axis.x + axis.width;
    const uint32_t style = x - width / 2 < axis.x  ? MG_TEXT_LEFT
                           : x + width / 2 > right ? MG_TEXT_RIGHT
                                                   : MG_TEXT_CENTRE;
    mg_draw_box(list, (MgRect){MIN(x, right - 1), axis.y, 1, TICK_LENGTH}, theme->dim_text,
                MG_HATCH_NONE);
    mg_draw_label(list,
                  (MgRect){CLAMP(x - width / 2, axis.x, right - width), axis.y + TICK_LENGTH + 1,
                           width, mg_theme_get_line_height(theme)},
                  theme->dim_text, style, text);
}

void mg_time_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect rect, MgTime from, MgTime to)
{
    const double length = (double)MAX(to - from, 1);
    const MgTimeUnit unit = mg_time_choose_unit(to);
    g_autofree char *longest = mg_time_format_in(to, unit, (MgTime)(length / 100));
    const double spacing = 1.5 * mg_theme_guess_width(theme, longest) + LABEL_GAP;
    const MgTime step = llround(mg_axis_choose_step(CLAMP(length * spacing / rect.width, 1, 1e18)));
    for (MgTime time = (from + step - 1) / step * step; time <= to; time += step) {
        g_autofree char *text = mg_time_format_in(time, unit, step);
        draw_tick(list, theme, rect, rect.x + rect.width * (double)(time - from) / length, text);
    }
}

void mg_time_axis_draw_model(MgDrawList *list, const MgTheme *theme, MgRect rect,
                             const MgModel *model)
{
    if (!mg_trace_is_table(model->trace)) {
        mg_time_axis_draw(list, theme, rect, model->bounds[0], model->bounds[model->n_slices]);
        return;
    }
    if (mg_trace_is_profile(model->trace))
        return;
    char *const *labels = model->trace->table.labels;
    double widest = mg_theme_guess_width(theme, "000");
    for (uint32_t slice = 0; labels != NULL && slice < model->n_slices; slice++)
        widest = MAX(widest, mg_theme_guess_width(theme, labels[model->bounds[slice]]));
    const double slice_width = rect.width / model->n_slices;
    const uint32_t step =
        (uint32_t)mg_axis_choose_step(CLAMP((1.5 * widest + 8) / slice_width, 1, MG_MAX_SLICES));
    for (uint32_t slice = 0; slice < model->n_slices; slice += step) {
        g_autofree char *number = g_strdup_printf("%u", (uint32_t)model->bounds[slice]);
        draw_tick(list, theme, rect, rect.x + (slice + 0.5) * slice_width,
                  labels != NULL ? labels[model->bounds[slice]] : number);
    }
}

void mg_amount_axis_draw(MgDrawList *list, const MgTheme *theme, MgRect plot, double width,
                         double top, bool is_share, const char *title)
{
    const double line = mg_theme_get_line_height(theme);
    const double step = mg_axis_choose_step(top * MIN(3 * line / plot.height, 1));
    for (int i = 0; i * step <= top * (1 + 1e-9); i++) {
        const double y = plot.y + plot.height * (1 - i * step / top);
        g_autofree char *text =
            is_share ? mg_text_format_percent(i * step) : g_strdup_printf("%.4g", i * step);
        mg_draw_box(list,
                    (MgRect){plot.x - TICK_LENGTH, MIN(y, plot.y + plot.height - 1),
                             plot.width + TICK_LENGTH, 1},
                    theme->grid, MG_HATCH_NONE);
        mg_draw_label(list,
                      (MgRect){plot.x - width + line,
                               CLAMP(y - line / 2, plot.y - 4, plot.y + plot.height - line + 4),
                               width - line - 2 * TICK_LENGTH, line},
                      theme->dim_text, MG_TEXT_RIGHT, text);
    }
    mg_draw_label(list, (MgRect){plot.x - width, plot.y, line, plot.height}, theme->dim_text,
                  MG_TEXT_CENTRE | MG_TEXT_UPWARDS, title);
}
