#include "draw/views/mg-series-views.h"

#include "base/mg-i18n.h"
#include "draw/mg-axis.h"
#include "draw/mg-palette.h"
#include "report/mg-describe-runs.h"
#include "study/results/mg-series-results.h"

#include <math.h>

#define GAP 20
#define DOT 7
#define INSET 14
#define REACH 24

typedef enum {
    CHART_DURATION,
    CHART_SPEEDUP,
    CHART_EFFICIENCY,
    N_CHARTS,
} ChartSort;

typedef struct {
    MgRect plots[N_CHARTS]; /* empty for one that is not shown */
} SeriesLayout;

typedef struct {
    MgDrawList *list;
    const MgTheme *theme;
    const MgRunSeries *series;
    MgRect plot;
    double top;  /* of its axis */
    MgPoint key; /* where the next entry of its legend goes */
} SeriesChart;

/* Sizes are on a logarithmic scale, since they usually double. */
static double get_x(const MgRunSeries *series, MgRect plot, size_t run)
{
    const double least = series->runs[0].digest->size;
    const double at =
        series->is_by_size ? log(series->runs[run].digest->size / least) : (double)run;
    const double end = series->is_by_size
                           ? log(series->runs[series->n_runs - 1].digest->size / least)
                           : (double)series->n_runs - 1;
    return plot.x + INSET + (plot.width - 2 * INSET) * (end > 0 ? at / end : 0.5);
}

static double get_y(const SeriesChart *chart, double value)
{
    return chart->plot.y + chart->plot.height * (1 - MIN(value / chart->top, 1));
}

static void add_key(SeriesChart *chart, MgColour colour, const char *name)
{
    const double line = mg_theme_get_line_height(chart->theme);
    const double width = MIN(mg_theme_guess_width(chart->theme, name) + 4, chart->plot.width - 16);
    if (chart->key.x > chart->plot.x &&
        chart->key.x + 16 + width > chart->plot.x + chart->plot.width)
        chart->key = (MgPoint){chart->plot.x, chart->key.y + line};
    mg_draw_box(chart->list, (MgRect){chart->key.x, chart->key.y + line / 2 - 1, 12, 3}, colour,
                MG_HATCH_NONE);
    mg_draw_label(chart->list, (MgRect){chart->key.x + 16, chart->key.y, width, line},
                  chart->theme->text, MG_TEXT_LEFT, name);
    chart->key.x += width + 24;
}

/* Runs of one size share a point of the line, at their mean. */
static void draw_line(SeriesChart *chart, const double *values, MgColour colour, const char *name)
{
    const MgRunSeries *series = chart->series;
    bool has_begun = false;
    for (size_t first = 0, end = 0; first < series->n_runs; first = end) {
        const double x = get_x(series, chart->plot, first);
        double sum = 0;
        for (; end < series->n_runs && (end == first || get_x(series, chart->plot, end) == x);
             end++)
            sum += values[end];
        if (isnan(sum))
            continue;
        if (!has_begun)
            mg_draw_line(chart->list, colour, 2);
        has_begun = true;
        mg_draw_point(chart->list, x, get_y(chart, sum / (double)(end - first)));
    }
    if (has_begun)
        add_key(chart, colour, name);
}

static void draw_dots(const SeriesChart *chart, const double *values, MgColour colour)
{
    for (size_t run = 0; run < chart->series->n_runs; run++) {
        if (isnan(values[run]))
            continue;
        mg_draw_line(chart->list, colour,
                     CLAMP(chart->plot.width / (double)chart->series->n_runs, 3, DOT));
        mg_draw_point(chart->list, get_x(chart->series, chart->plot, run),
                      get_y(chart, values[run]));
    }
}

static void draw_axes(SeriesChart *chart, double top, const char *title, bool is_share)
{
    const MgRunSeries *series = chart->series;
    const MgTheme *theme = chart->theme;
    const double line = mg_theme_get_line_height(theme);
    const double y = chart->plot.y + chart->plot.height;
    chart->top = top > 0 ? top : 1;
    mg_amount_axis_draw(chart->list, theme, chart->plot, 5.5 * theme->font_size, chart->top,
                        is_share, title);
    double free = -INFINITY;
    for (size_t run = 0; run < series->n_runs; run++) {
        g_autofree char *text = g_strdup_printf(
            "%zu", series->is_by_size ? (size_t)series->runs[run].digest->size : run + 1);
        const double x = get_x(series, chart->plot, run);
        const double width = mg_theme_guess_width(theme, text) + 8;
        if (series->runs[run].is_step)
            mg_draw_box(chart->list,
                        (MgRect){(x + get_x(series, chart->plot, run - 1)) / 2, chart->plot.y, 2,
                                 chart->plot.height},
                        theme->warning, MG_HATCH_NONE);
        if (x - width / 2 < free)
            continue;
        free = x + width / 2;
        mg_draw_box(chart->list, (MgRect){x, y, 1, 4}, theme->dim_text, MG_HATCH_NONE);
        mg_draw_label(chart->list, (MgRect){x - width / 2, y + 4, width, line}, theme->dim_text,
                      MG_TEXT_CENTRE, text);
    }
    mg_draw_label(chart->list, (MgRect){chart->plot.x, y + 4 + line, chart->plot.width, line},
                  theme->dim_text, MG_TEXT_CENTRE,
                  series->is_by_size ? _("Ranks or threads") : _("Run"));
    chart->key = (MgPoint){chart->plot.x, y + 8 + 2 * line};
}

static double find_most(const double *values, size_t count)
{
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, values[i]);
    return most;
}

/* What was measured, beside what is ideal or usual. */
static void draw_measures(SeriesChart *chart, ChartSort sort)
{
    static const char *const titles[] = {N_("Duration, ns"), N_("Duration, µs"), N_("Duration, ms"),
                                         N_("Duration, s")};
    const MgRunSeries *series = chart->series;
    const size_t count = series->n_runs;
    g_autofree double *values = g_new0(double, count);
    g_autofree double *guides = g_new0(double, count);
    for (size_t i = 0; i < count; i++) {
        const MgSeriesRun *run = &series->runs[i];
        values[i] = sort == CHART_SPEEDUP ? run->speedup : run->digest->duration;
        guides[i] = !series->is_by_size     ? run->level
                    : sort == CHART_SPEEDUP ? run->speedup / run->scaling
                                            : values[i] * run->scaling;
    }
    const double most = MAX(find_most(values, count), find_most(guides, count));
    const int power = sort == CHART_DURATION && series->unit == MG_WEIGHT_TIME
                          ? (int)CLAMP(log10(MAX(most, 1)) / 3, 0, 3)
                          : 0;
    for (size_t i = 0; i < count; i++) {
        values[i] /= pow(1000, power);
        guides[i] /= pow(1000, power);
    }
    draw_axes(chart, 1.08 * most / pow(1000, power),
              sort == CHART_SPEEDUP            ? _("Speed-up")
              : series->unit == MG_WEIGHT_TIME ? _(titles[power])
                                               : _("Weight of the samples"),
              false);
    draw_line(chart, guides, chart->theme->dim_text,
              series->is_by_size ? _("ideal") : _("mean between steps"));
    if (series->is_by_size)
        draw_line(chart, values, chart->theme->information, _("measured"));
    if (series->steps.length > 0)
        add_key(chart, chart->theme->warning, _("step"));
    draw_dots(chart, values, chart->theme->information);
}

static void draw_factors(SeriesChart *chart)
{
    const size_t count = chart->series->n_runs;
    g_autofree double *values = g_new0(double, MG_N_FACTORS *count);
    for (size_t i = 0; i < MG_N_FACTORS * count; i++)
        values[i] = chart->series->runs[i % count].factors[i / count];
    draw_axes(chart, 1.05 * MAX(find_most(values, MG_N_FACTORS * count), 1), _("Efficiency"), true);
    for (MgFactor factor = 0; factor < MG_N_FACTORS; factor++) {
        draw_line(chart, values + factor * count, mg_palette_get_numbered(factor),
                  mg_describe_factor(factor));
        draw_dots(chart, values + factor * count, mg_palette_get_numbered(factor));
    }
}

static void lay_out(void *data, MgDrawList *list, const MgInputs *inputs, const MgTheme *theme,
                    MgRect bounds)
{
    SeriesLayout *layout = data;
    const MgRunSeries *series = mg_get_series(inputs);
    bool is_shown[N_CHARTS] = {true, series->is_by_size};
    for (size_t i = 0; i < series->n_runs; i++)
        is_shown[CHART_EFFICIENCY] |= series->runs[i].digest->efficiency.are_peers;
    const double width =
        (bounds.width + GAP) / (1 + is_shown[CHART_SPEEDUP] + is_shown[CHART_EFFICIENCY]);
    const double axis = 5.5 * theme->font_size;
    const int n_key_lines = !is_shown[CHART_EFFICIENCY]            ? 1
                            : width - axis > 30 * theme->font_size ? 2
                                                                   : MG_N_FACTORS;
    const double foot = (2 + n_key_lines) * mg_theme_get_line_height(theme) + 12;
    for (ChartSort sort = 0; sort < N_CHARTS; sort++) {
        if (!is_shown[sort])
            continue;
        layout->plots[sort] =
            (MgRect){bounds.x + axis, bounds.y + 4, MAX(width - axis - GAP, 3 * INSET),
                     MAX(bounds.height - foot, INSET)};
        SeriesChart chart = {list, theme, series, layout->plots[sort]};
        if (sort == CHART_EFFICIENCY)
            draw_factors(&chart);
        else
            draw_measures(&chart, sort);
        bounds.x += width;
    }
}

static uint32_t find_run(const void *data, const MgInputs *inputs, MgPoint point)
{
    const SeriesLayout *layout = data;
    const MgRunSeries *series = mg_get_series(inputs);
    uint32_t nearest = MG_NONE;
    double least = REACH;
    for (const MgRect *plot = layout->plots; plot < layout->plots + N_CHARTS; plot++) {
        for (uint32_t run = 0; run < series->n_runs && mg_rect_contains(*plot, point.x, point.y);
             run++) {
            const double distance = fabs(get_x(series, *plot, run) - point.x);
            nearest = distance < least ? run : nearest;
            least = MIN(least, distance);
        }
    }
    return nearest;
}

static char *describe(const MgInputs *inputs)
{
    return mg_describe_series(mg_get_series(inputs));
}

/* The summary is wrapped between words. */
static bool draw_series(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgRunSeries *series = mg_get_series(inputs);
    const double line = mg_theme_get_line_height(figure->theme);
    g_autofree char *count =
        g_strdup_printf(ngettext("%zu run", "%zu runs", series->n_runs), series->n_runs);
    MgRect room = mg_figure_draw_heading(
        figure, (MgFigureHeading){series->is_by_size ? _("Scaling") : _("History"), NULL, count});
    g_autofree char *summary = describe(inputs);
    g_auto(GStrv) words = g_strsplit(summary, " ", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **word = words; *word != NULL; word++) {
        g_string_append_printf(text, "%s ", *word);
        if (word[1] != NULL && mg_theme_guess_width(figure->theme, text->str) +
                                       mg_theme_guess_width(figure->theme, word[1]) <
                                   room.width - line)
            continue;
        mg_draw_label(&figure->list, (MgRect){room.x, room.y, room.width, line},
                      figure->theme->text, MG_TEXT_LEFT, text->str);
        room = (MgRect){room.x, room.y + line, room.width, room.height - line};
        g_string_truncate(text, 0);
    }
    lay_out(&(SeriesLayout){0}, &figure->list, inputs, figure->theme,
            (MgRect){room.x, room.y + line, room.width, room.height - line});
    return true;
}

const MgViewType mg_series_view = {
    "series",
    .reads = {{&mg_series_result}},
    .runs = MG_OF_ALL_RUNS,
    .figure_height = 440,
    .draw_figure = draw_series,
    .layout_size = sizeof(SeriesLayout),
    .lay_out = lay_out,
    .find = find_run,
    .describe = describe,
};
