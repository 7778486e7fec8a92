#include "draw/mg-scatter.h"

#include "base/mg-i18n.h"
#include "draw/mg-palette.h"

#include <math.h>

#define INSET 5
#define DOT 3
#define LARGE_DOT 7
#define REACH 8
/* More anomalies than this are drawn as plain dots, the lowest scores first. */
#define MAX_RINGED 2000

MgColour mg_cluster_get_colour(uint32_t cluster)
{
    return mg_palette_get_numbered(cluster - 1);
}

MgPoint mg_scatter_locate(const MgScatter *scatter, MgTime start, MgTime latency)
{
    const double share =
        log(CLAMP((double)latency, scatter->least, scatter->most) / scatter->least) /
        log(scatter->most / scatter->least);
    return (MgPoint){mg_time_scale_get_x(scatter->scale, start),
                     scatter->plot.y + scatter->plot.height * (1 - share)};
}

static void draw_latency_axis(MgDrawList *list, const MgTheme *theme, const MgScatter *scatter,
                              double left)
{
    static const double mantissas[] = {1, 3};
    const double line = mg_theme_get_line_height(theme);
    const double decade = scatter->plot.height / log10(scatter->most / scatter->least);
    double last = INFINITY;
    for (int i = 0; i < 19 * 2; i++) {
        const int power = i / 2;
        const double value = mantissas[i % 2] * pow(10, power);
        if (value < scatter->least || value > scatter->most || (i % 2 == 1 && decade < 4 * line))
            continue;
        const double y = mg_scatter_locate(scatter, 0, llround(value)).y;
        if (y > last - line)
            continue;
        g_autofree char *text = mg_time_format(llround(value));
        mg_draw_box(list, (MgRect){scatter->plot.x, y, scatter->plot.width, 1}, theme->grid,
                    MG_HATCH_NONE);
        mg_draw_label(list, (MgRect){left, y - line / 2, scatter->plot.x - left - 5, line},
                      theme->dim_text, MG_TEXT_RIGHT, text);
        last = y;
    }
}

/* A place that has a dot of a colour gets no second one, so the cost of painting follows the
 * pixels.
 */
static void draw_dots(MgDrawList *list, const MgTheme *theme, const MgScatter *scatter,
                      const MgRequestList *requests, const MgRequestPick *pick)
{
    const size_t columns = (size_t)scatter->plot.width / 2 + 2;
    const size_t rows = (size_t)scatter->plot.height / 2 + 2;
    g_autofree uint8_t *cells = g_new0(uint8_t, columns * rows);
    for (MgRequestId id = 0; id < requests->requests->list.length; id++) {
        const MgRequest *request = &requests->requests->list.items[id];
        const MgPoint point = mg_scatter_locate(scatter, request->start, request->latency);
        uint8_t *cell = &cells[(size_t)((point.y - scatter->plot.y) / 2) * columns +
                               (size_t)((point.x - scatter->plot.x) / 2)];
        /* The smaller clusters have the higher numbers, and lie on top. */
        *cell = MAX(*cell, mg_request_list_picks(requests, pick, id) ? request->cluster + 2 : 1);
    }
    for (size_t i = 0; i < 2 * columns * rows; i++) {
        const size_t row = i / columns % rows;
        const uint8_t cell = cells[i % (columns * rows)];
        if (i < columns * rows ? cell == 1 : cell > 1)
            mg_draw_box(list,
                        (MgRect){scatter->plot.x + 2 * (double)(i % columns) - 1,
                                 scatter->plot.y + 2 * (double)row - 1, DOT, DOT},
                        cell == 1 ? theme->grid : mg_cluster_get_colour(cell - 2), MG_HATCH_NONE);
    }
}

static void ring_culprits(MgDrawList *list, const MgTheme *theme, const MgScatter *scatter,
                          const MgRequestList *requests, const MgRequestPick *pick)
{
    for (size_t rank = MIN(requests->requests->list.length, MAX_RINGED); rank-- > 0;) {
        const MgRequestId id = requests->requests->ranking[rank];
        const MgRequest *request = &requests->requests->list.items[id];
        if (!mg_request_is_culprit(request) || !mg_request_list_picks(requests, pick, id))
            continue;
        const MgPoint point = mg_scatter_locate(scatter, request->start, request->latency);
        mg_draw_line(list, theme->text, LARGE_DOT + 2.5);
        mg_draw_point(list, point.x, point.y);
        mg_draw_line(list, mg_cluster_get_colour(request->cluster), LARGE_DOT);
        mg_draw_point(list, point.x, point.y);
    }
}

MgScatter mg_scatter_lay_out(MgDrawList *list, const MgTheme *theme, const MgRequestList *requests,
                             const MgRequestPick *pick, MgRect bounds)
{
    const MgRequests *all = requests->requests;
    const double line = mg_theme_get_line_height(theme);
    const double left = line + mg_theme_guess_width(theme, "000 ms") + 10;
    const double below = mg_time_axis_get_height(theme);
    MgScatter scatter = {{bounds.x + left, bounds.y + INSET, MAX(bounds.width - left - INSET, 1),
                          MAX(bounds.height - below - INSET, 1)},
                         .least = INFINITY,
                         1};
    scatter.scale =
        (MgTimeScale){scatter.plot.x, scatter.plot.width, 0, all->calls->trace->duration};
    for (const MgRequest *request = all->list.items; request < all->list.items + all->list.length;
         request++) {
        scatter.least = MIN(scatter.least, (double)MAX(request->latency, 1));
        scatter.most = MAX(scatter.most, (double)request->latency);
        scatter.scale.from = MIN(scatter.scale.from, request->start);
        scatter.scale.to = MAX(scatter.scale.to, request->start);
    }
    scatter.least = MIN(scatter.least, scatter.most / 3) / 1.3;
    scatter.most *= 1.3;
    draw_latency_axis(list, theme, &scatter, bounds.x + line);
    mg_draw_label(list, (MgRect){bounds.x, scatter.plot.y, line, scatter.plot.height},
                  theme->dim_text, MG_TEXT_UPWARDS | MG_TEXT_CENTRE, _("Latency"));
    const double bottom = scatter.plot.y + scatter.plot.height;
    mg_draw_box(list, (MgRect){scatter.plot.x, bottom, scatter.plot.width, 1}, theme->dim_text,
                MG_HATCH_NONE);
    mg_time_axis_draw(list, theme, (MgRect){scatter.plot.x, bottom, scatter.plot.width, below},
                      scatter.scale.from, scatter.scale.to);
    mg_time_scale_mark_gaps(scatter.scale, list, theme, all->calls->trace, bottom - 4);
    draw_dots(list, theme, &scatter, requests, pick);
    ring_culprits(list, theme, &scatter, requests, pick);
    return scatter;
}

MgRequestId mg_scatter_find(const MgScatter *scatter, const MgRequests *requests, MgPoint point)
{
    MgRequestId nearest = MG_NONE;
    double least = REACH;
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        const MgRequest *request = &requests->list.items[id];
        if (fabs(mg_time_scale_get_x(scatter->scale, request->start) - point.x) > REACH)
            continue;
        const MgPoint dot = mg_scatter_locate(scatter, request->start, request->latency);
        const double distance = hypot(dot.x - point.x, dot.y - point.y) -
                                (mg_request_is_culprit(request) ? LARGE_DOT / 2.0 : 0);
        if (distance < least) {
            nearest = id;
            least = distance;
        }
    }
    return nearest;
}

static MgTime read_latency(const MgScatter *scatter, double y)
{
    const double share = CLAMP(1 - (y - scatter->plot.y) / scatter->plot.height, 0, 1);
    const double value = scatter->least * pow(scatter->most / scatter->least, share);
    const double step = pow(10, MAX(floor(log10(value)) - 1, 0));
    return llround(round(value / step) * step);
}

void mg_scatter_choose(const MgScatter *scatter, MgPoint first, MgPoint second, MgRequestPick *pick)
{
    MgScope range = {0};
    mg_time_scale_choose_range(scatter->scale, first.x, second.x, &range);
    pick->has_ranges = true;
    pick->starts[0] = range.from;
    pick->starts[1] = range.to;
    pick->latencies[0] = read_latency(scatter, MAX(first.y, second.y));
    pick->latencies[1] = MAX(read_latency(scatter, MIN(first.y, second.y)), pick->latencies[0] + 1);
}
