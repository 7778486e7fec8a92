#include "draw/mg-ribbon.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-palette.h"

#include <math.h>

#define GAP 6
#define FADING 0.75
#define LEAST_MARK 2
#define REACH 3

/* What the windows under one column of pixels have in common. */
typedef struct {
    uint32_t phase; /* of most of them, or MG_NONE where there are none */
    double usual;   /* the mean count of the ordinary ones */
    double oddest;  /* the highest count of an outlier; negative if there is none */
} RibbonColumn;

MgColour mg_phase_get_colour(uint32_t phase)
{
    return mg_palette_get_numbered(phase);
}

static MgColour get_colour(const MgTheme *theme, const MgRibbonScene *scene, uint32_t phase)
{
    return mg_colour_blend(mg_phase_get_colour(phase), theme->background,
                           scene->phase == MG_NONE || scene->phase == phase ? 0 : FADING);
}

static double count_all(const MgTimeWindow *window)
{
    double count = 0;
    for (size_t i = 0; i < window->n_amounts; i++)
        count +=
            window->amounts[i].signature == MG_BEHAVIOUR ? (double)window->amounts[i].amount : 0;
    return count;
}

/* Outliers do not break a stretch: a column of nothing else keeps the phase `before`. */
static RibbonColumn read_column(const MgPhases *phases, MgTime from, MgTime to, uint32_t before)
{
    const MgTime origin = mg_phases_get_start(phases, 0);
    const MgTime length = phases->windowing.length;
    uint32_t votes[MG_MAX_PHASES] = {0};
    size_t n_ordinary = 0;
    RibbonColumn column = {MG_NONE, 0, -1};
    for (size_t i = (size_t)(MAX(from - origin, 0) / length);
         i < phases->windows->len && mg_phases_get_start(phases, i) < MAX(to, from + 1); i++) {
        const MgVerdict *verdict = &phases->verdicts[i];
        const double count = count_all(mg_time_windows_get(phases->windows, i));
        if (verdict->oddity != MG_ORDINARY) {
            column.oddest = MAX(column.oddest, count);
            continue;
        }
        if (++votes[verdict->phase] > (column.phase != MG_NONE ? votes[column.phase] : 0))
            column.phase = verdict->phase;
        column.usual += (count - column.usual) / (double)++n_ordinary;
    }
    column.phase = n_ordinary == 0 && column.oddest >= 0 ? before : column.phase;
    return column;
}

/* By the root, so that a burst does not flatten the phases. */
static MgRect locate_bar(MgRect chart, size_t column, double count, double most)
{
    const double height = chart.height * sqrt(count / most);
    return (MgRect){chart.x + (double)column, chart.y + chart.height - height, 1, height};
}

static void draw_count_axis(MgDrawList *list, const MgTheme *theme, MgRect chart, double left,
                            double most, MgBasis basis)
{
    const double line = mg_theme_get_line_height(theme);
    double last = chart.y + chart.height;
    for (double count = 1; count <= most;) {
        const double y = locate_bar(chart, 0, count, most).y;
        if (y < last - 2 * line && y > chart.y + line / 2) {
            g_autofree char *text = mg_text_format_count((uint64_t)count);
            mg_draw_box(list, (MgRect){chart.x, y, chart.width, 1}, theme->grid, MG_HATCH_NONE);
            mg_draw_label(list,
                          (MgRect){left + line, y - line / 2, chart.x - left - line - GAP, line},
                          theme->dim_text, MG_TEXT_RIGHT, text);
            last = y;
        }
        count = mg_axis_choose_step(count * 1.5);
    }
    mg_draw_label(list, (MgRect){left, chart.y, line, chart.height}, theme->dim_text,
                  MG_TEXT_UPWARDS | MG_TEXT_CENTRE,
                  basis == MG_BASIS_CALLS    ? _("Calls a window")
                  : basis == MG_BASIS_STATES ? _("States a window")
                                             : _("Events a window"));
}

static void draw_bars(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                      const RibbonColumn *columns, MgRect chart, double left)
{
    const size_t count = (size_t)chart.width;
    double most = 1;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, fmax(columns[i].usual, columns[i].oddest));
    draw_count_axis(list, theme, chart, left, most, scene->phases->windowing.basis);
    for (size_t i = 0; i < count; i++) {
        if (columns[i].usual > 0)
            mg_draw_box(list, locate_bar(chart, i, columns[i].usual, most),
                        get_colour(theme, scene, columns[i].phase), MG_HATCH_NONE);
        if (columns[i].oddest > 0)
            mg_draw_box(list, locate_bar(chart, i, columns[i].oddest, most),
                        mg_colour_blend(theme->text, theme->background, 0.25), MG_HATCH_NONE);
    }
}

static void draw_stretches(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                           const RibbonColumn *columns, MgRect row)
{
    const size_t count = (size_t)row.width;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t phase = columns[first].phase;
        while (end < count && columns[end].phase == phase)
            end++;
        if (phase == MG_NONE)
            continue;
        const MgRect rect = {row.x + (double)first, row.y, (double)(end - first), row.height};
        const MgColour colour = get_colour(theme, scene, phase);
        g_autofree char *number = g_strdup_printf("%u", phase + 1);
        mg_draw_box(list, rect, colour, MG_HATCH_NONE);
        if (rect.width >= mg_theme_guess_width(theme, number) + 4)
            mg_draw_label(list, rect, mg_colour_get_ink(colour), MG_TEXT_CENTRE, number);
    }
}

/* Skips one that lies within the last, whose right edge is `*done`. */
static void draw_mark(MgDrawList *list, MgTimeScale scale, MgRect row, MgTime from, MgTime to,
                      MgColour colour, double *done)
{
    const MgRect place = mg_time_scale_locate(scale, from, to);
    if (place.width <= 0 || place.x + place.width <= *done)
        return;
    const double width = MAX(place.width, LEAST_MARK);
    mg_draw_box(list, (MgRect){MIN(place.x, row.x + row.width - width), row.y, width, row.height},
                colour, MG_HATCH_NONE);
    *done = place.x + width;
}

static void draw_outliers(MgDrawList *list, const MgTheme *theme, const MgPhases *phases,
                          MgTimeScale scale, MgRect row)
{
    double done = 0;
    mg_draw_box(list, row, theme->panel, MG_HATCH_NONE);
    for (size_t i = 0; i < phases->runs.length; i++)
        draw_mark(list, scale, row, mg_phases_get_start(phases, phases->runs.items[i].first),
                  mg_phases_get_start(phases, phases->runs.items[i].end), theme->text, &done);
}

static void draw_detail(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                        MgTimeScale scale, MgRect row)
{
    const MgDecision *first = scene->decisions->items;
    const MgDecision *end = first + scene->decisions->length;
    const MgRect replayed =
        mg_time_scale_locate(scale, first->start, end[-1].start + scene->decided_length);
    if (replayed.width > 0)
        mg_draw_box(list, (MgRect){replayed.x, row.y, replayed.width, row.height}, theme->panel,
                    MG_HATCH_NONE);
    const MgRect learned = mg_time_scale_locate(scale, 0, first->start);
    if (learned.width > mg_theme_guess_width(theme, _("learned from")))
        mg_draw_label(list, (MgRect){learned.x, row.y, learned.width, row.height}, theme->dim_text,
                      MG_TEXT_CENTRE, _("learned from"));
    double done = 0;
    for (const MgDecision *each = first; each < end; each++) {
        if (each->had_detail)
            draw_mark(list, scale, row, each->start, each->start + scene->decided_length,
                      theme->information, &done);
    }
}

MgRibbon mg_ribbon_lay_out(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                           MgRect bounds)
{
    const MgPhases *phases = scene->phases;
    const char *const titles[] = {_("Phase"), _("Outliers"), _("Detail on")};
    const int n_rows = scene->decisions != NULL && scene->decisions->length > 0 ? 3 : 2;
    const double line = mg_theme_get_line_height(theme);
    double left = line + mg_theme_guess_width(theme, "00,000");
    for (int i = 0; i < 3; i++)
        left = MAX(left, mg_theme_guess_width(theme, titles[i]));
    const double x = ceil(bounds.x + left + GAP);
    const double below = mg_time_axis_get_height(theme);
    const MgRect plot = {x, bounds.y, floor(MAX(bounds.x + bounds.width - x, 1)),
                         MAX(bounds.height - below, 1)};
    const bool is_whole = scene->to <= scene->from;
    const MgTimeScale scale = {
        plot.x, plot.width, is_whole ? mg_phases_get_start(phases, 0) : scene->from,
        is_whole ? mg_phases_get_start(phases, phases->windows->len) : scene->to};
    g_autofree RibbonColumn *columns = g_new0(RibbonColumn, (size_t)plot.width);
    for (size_t i = 0; i < (size_t)plot.width; i++)
        columns[i] = read_column(phases, mg_time_scale_get_time(scale, plot.x + (double)i),
                                 mg_time_scale_get_time(scale, plot.x + (double)i + 1),
                                 i > 0 ? columns[i - 1].phase : MG_NONE);

    const double top = plot.y + plot.height - n_rows * (line + GAP);
    MgRect rows[G_N_ELEMENTS(titles)] = {0};
    for (int i = 0; i < n_rows; i++) {
        rows[i] = (MgRect){plot.x, top + i * (line + GAP) + GAP - 1, plot.width, line + 1};
        mg_draw_label(list, (MgRect){bounds.x, rows[i].y, left, line}, theme->dim_text,
                      MG_TEXT_RIGHT, titles[i]);
    }
    if (top - plot.y > 2 * line)
        draw_bars(list, theme, scene, columns, (MgRect){plot.x, plot.y, plot.width, top - plot.y},
                  bounds.x);
    draw_stretches(list, theme, scene, columns, rows[0]);
    draw_outliers(list, theme, phases, scale, rows[1]);
    if (n_rows > 2)
        draw_detail(list, theme, scene, scale, rows[2]);
    mg_time_scale_mark_gaps(scale, list, theme, phases->trace, plot.y);
    mg_time_axis_draw(list, theme, (MgRect){plot.x, plot.y + plot.height, plot.width, below},
                      scale.from, scale.to);
    return (MgRibbon){scale, plot};
}

uint32_t mg_ribbon_find(const MgRibbon *ribbon, const MgPhases *phases, double x)
{
    if (x < ribbon->plot.x || x >= ribbon->plot.x + ribbon->plot.width)
        return MG_NONE;
    const uint32_t under = mg_phases_find_window(phases, mg_time_scale_get_time(ribbon->scale, x));
    uint32_t nearest = under;
    double least = under != MG_NONE && phases->verdicts[under].oddity != MG_ORDINARY ? 0 : REACH;
    for (size_t i = 0; i < phases->runs.length; i++) {
        const MgOutlierRun *run = &phases->runs.items[i];
        const double start =
            mg_time_scale_get_x(ribbon->scale, mg_phases_get_start(phases, run->first));
        const double end =
            mg_time_scale_get_x(ribbon->scale, mg_phases_get_start(phases, run->end));
        const double distance = MAX(MAX(start - x, x - end), 0);
        nearest = distance < least ? run->oddest : nearest;
        least = MIN(least, distance);
    }
    return nearest;
}
