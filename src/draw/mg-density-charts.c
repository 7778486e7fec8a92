#include "draw/mg-density-charts.h"

#include "base/mg-i18n.h"
#include "draw/mg-axis.h"
#include "report/mg-describe-comparison.h"

#include <math.h>

#define GAP 6
#define LEAST_BAR 2

MgColour mg_group_get_colour(MgGroup group)
{
    return group == MG_GROUP_A ? 0x009E73 : 0xE69F00;
}

/* Heights are square roots, or a handful of slow executions would not show beside the rest. */
static void draw_bars(MgDrawList *list, const MgRect plot, uint32_t n_bins, const size_t *counts,
                      size_t most, MgColour colour)
{
    const double width = plot.width / n_bins;
    const double margin = n_bins < MG_DENSITY_BINS ? width / 4 : 0;
    for (uint32_t bin = 0; bin < n_bins; bin++) {
        const double height =
            MAX(round(plot.height * sqrt((double)counts[bin] / (double)most)), LEAST_BAR);
        if (counts[bin] > 0)
            mg_draw_box(list,
                        (MgRect){plot.x + bin * width + margin, plot.y + plot.height - height,
                                 width - 2 * margin, height},
                        colour, MG_HATCH_NONE);
    }
}

/* Each run has a height of its own, the first at the top, so that a drift shows. */
static void draw_points(MgDrawList *list, const MgDensityScene *scene, MgMetric metric, MgRect plot)
{
    const double count = (double)scene->points->length;
    for (size_t i = 0; i < scene->points->length; i++) {
        const double mean = scene->points->items[i].means[metric];
        if (isnan(mean))
            continue;
        mg_draw_line(list, mg_group_get_colour(scene->group), count > 20 ? 4 : 6);
        mg_draw_point(
            list, plot.x + plot.width * mg_metric_axis_locate(&scene->binning->axes[metric], mean),
            plot.y + 3 + (plot.height - 8) * ((double)i + 0.5) / count);
    }
}

static void draw_brush(MgDrawList *list, const MgDensityScene *scene, MgMetric metric, MgRect plot)
{
    const MgMetricAxis *axis = &scene->binning->axes[metric];
    const int64_t least = scene->filter->least[metric];
    const int64_t most = scene->filter->most[metric];
    if (scene->filter->sort != MG_FILTER_RANGES || (least <= 0 && most == INT64_MAX))
        return;
    const double left = plot.x + plot.width * mg_metric_axis_locate(axis, (double)least);
    const double right = plot.x + plot.width * mg_metric_axis_locate(axis, (double)most + 1);
    const MgColour colour = mg_group_get_colour(scene->group);
    mg_draw_box(list, (MgRect){left, plot.y, MAX(right - left, 1), plot.height},
                mg_colour_blend(scene->theme->background, colour, 0.16), MG_HATCH_NONE);
    mg_draw_box(list, (MgRect){left, plot.y, 1, plot.height}, colour, MG_HATCH_NONE);
    mg_draw_box(list, (MgRect){MAX(right - 1, left), plot.y, 1, plot.height}, colour,
                MG_HATCH_NONE);
}

/* Round values, the roundest first, each where its label leaves the others room. */
static void draw_ticks(MgDrawList *list, const MgDensityScene *scene, MgMetric metric, MgRect room)
{
    static const double mantissas[] = {1, 3, 2, 5};
    const MgMetricAxis *axis = &scene->binning->axes[metric];
    const double step = MAX(mg_axis_choose_step((axis->most - axis->least) / 5), 1);
    const int n_powers = axis->is_log ? (int)log10(axis->most) + 1 : 0;
    const size_t first_label = list->labels.length;
    for (int i = 0; i < (axis->is_log ? n_powers * (int)G_N_ELEMENTS(mantissas) : 6); i++) {
        const double value = axis->is_log ? mantissas[i / n_powers] * pow(10, i % n_powers)
                                          : (ceil(axis->least / step) + i) * step;
        if (value < axis->least || value > axis->most)
            continue;
        g_autofree char *text =
            metric == MG_METRIC_START ||
                    (!axis->is_log && metric != MG_METRIC_ANOMALY &&
                     mg_executions_get_unit(scene->binning->executions) == MG_WEIGHT_TIME)
                ? mg_time_format_in(llround(value), mg_time_choose_unit(llround(axis->most)),
                                    llround(step))
                : mg_describe_measure(scene->binning->executions, metric, value);
        const double x = room.x + room.width * mg_metric_axis_locate(axis, value);
        const double width = MIN(mg_theme_guess_width(scene->theme, text), room.width);
        const MgRect rect = {CLAMP(x - width / 2, room.x, room.x + room.width - width), room.y + 3,
                             width, room.height - 3};
        bool is_free = true;
        for (size_t other = first_label; other < list->labels.length; other++) {
            const MgRect taken = list->labels.items[other].rect;
            is_free &= rect.x > taken.x + taken.width + GAP || taken.x > rect.x + rect.width + GAP;
        }
        if (is_free) {
            mg_draw_box(list, (MgRect){x, room.y, 1, 3}, scene->theme->dim_text, MG_HATCH_NONE);
            mg_draw_label(list, rect, scene->theme->dim_text, MG_TEXT_CENTRE, text);
        }
    }
}

static void name_runs(MgDrawList *list, const MgDensityScene *scene, MgRect room)
{
    const MgExecutions *executions = scene->binning->executions;
    const double width = room.width / executions->n_runs;
    for (uint32_t run = 0; run < executions->n_runs; run++) {
        g_autofree char *name = g_path_get_basename(mg_executions_get_run_name(executions, run));
        g_autofree char *label = mg_run_dup_label(run);
        g_autofree char *letter = g_strdup_printf(_("run %s"), label);
        /* Two long names would be shortened to the same. */
        const bool fits = mg_theme_guess_width(scene->theme, name) < width;
        mg_draw_label(list, (MgRect){room.x + run * width, room.y + 3, width, room.height - 3},
                      scene->theme->dim_text, MG_TEXT_CENTRE, fits ? name : letter);
    }
}

static MgRect draw_chart(MgDrawList *list, const MgDensityScene *scene, MgMetric metric,
                         MgRect room)
{
    const MgTheme *theme = scene->theme;
    const MgMetricAxis *axis = &scene->binning->axes[metric];
    const double line = mg_theme_get_line_height(theme);
    const MgRect title = {room.x, room.y, room.width, line};
    mg_draw_label(list, title, theme->text, MG_TEXT_LEFT, mg_describe_metric(metric));
    if (axis->is_log || !axis->is_known)
        mg_draw_label(list, title, theme->dim_text, MG_TEXT_RIGHT,
                      axis->is_known ? _("log scale") : _("not recorded"));
    if (!axis->is_known)
        return (MgRect){0};
    const MgRect plot = {room.x, room.y + line + 1, room.width,
                         MAX(room.height - 2 * line - 4 - GAP, 4)};
    size_t most = 1;
    for (uint32_t bin = 0; bin < axis->n_bins; bin++)
        most = MAX(most, scene->density->candidates[metric][bin]);
    draw_brush(list, scene, metric, plot);
    if (scene->points != NULL && metric < MG_METRIC_RUN) {
        draw_points(list, scene, metric, plot);
    } else {
        draw_bars(list, plot, axis->n_bins, scene->density->candidates[metric], most,
                  mg_colour_blend(theme->grid, theme->dim_text, 0.2));
        draw_bars(list, plot, axis->n_bins, scene->density->members[metric], most,
                  mg_group_get_colour(scene->group));
    }
    const MgRect below = {plot.x, plot.y + plot.height, plot.width, line + 3};
    mg_draw_box(list, (MgRect){below.x, below.y, below.width, 1}, theme->dim_text, MG_HATCH_NONE);
    if (metric == MG_METRIC_RUN)
        name_runs(list, scene, below);
    else
        draw_ticks(list, scene, metric, below);
    return plot;
}

void mg_density_charts_lay_out(MgRect plots[MG_N_METRICS], MgDrawList *list,
                               const MgDensityScene *scene, MgRect bounds)
{
    const MgMetricAxis *axes = scene->binning->axes;
    const double remark = mg_theme_get_line_height(scene->theme) + 2 * GAP;
    /* A run's chart has two bars, and needs less height. */
    const double n_charts = 3 + axes[MG_METRIC_CPU].is_known + axes[MG_METRIC_ANOMALY].is_known +
                            0.75 * axes[MG_METRIC_RUN].is_known;
    const double height = (bounds.height - (axes[MG_METRIC_CPU].is_known ? 0 : remark)) / n_charts;
    for (MgMetric metric = 0; metric < MG_N_METRICS; metric++) {
        const bool is_run = metric == MG_METRIC_RUN;
        plots[metric] = (MgRect){0};
        if (!axes[metric].is_known && metric > MG_METRIC_START)
            continue;
        bounds.height = floor(!axes[metric].is_known ? remark : is_run ? 0.75 * height : height);
        plots[metric] = draw_chart(list, scene, metric, bounds);
        bounds.y += bounds.height;
    }
}
