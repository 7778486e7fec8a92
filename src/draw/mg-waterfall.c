#include "draw/mg-waterfall.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-requests.h"

#include <math.h>

#define GAP 8
#define BAR_HEIGHT 9
#define SWATCH 10
#define MAX_ARROWS 400
/* Off the path, a slice is a band of this share of its row, and pale. */
#define BAND 0.36
#define PALENESS 0.45

static const MgColour colours[MG_N_SPENDINGS] = {0x009E73, 0x0072B2, 0xE69F00, 0xCC79A7, 0x8A8F98};

/* The stretches that fall in one pixel show as the one that has most of it. */
typedef struct {
    MgDrawList *list;
    const MgTheme *theme;
    const MgRequests *requests;
    const MgCascade *cascade;
    bool is_on_path;
    int row;
    double column;
    double shares[MG_N_SPENDINGS];
} Painter;

static int find_row(const MgCascade *cascade, MgCallerId caller)
{
    for (uint32_t row = 0; row < cascade->n_rows; row++) {
        if (cascade->rows[row] == caller)
            return (int)row;
    }
    return -1;
}

static MgCascade list_rows(const MgRequests *requests, MgRequestId id, uint32_t max_rows)
{
    const MgRequest *request = &requests->list.items[id];
    MgCascade cascade = {id};
    for (MgSliceId at = request->first_slice; at < request->end_slice; at++) {
        const MgSlice *slice = &requests->slices.items[at];
        if (slice->earlier == MG_NONE && cascade.n_rows < max_rows)
            cascade.rows[cascade.n_rows++] = slice->caller;
        else
            cascade.n_left_out += slice->earlier == MG_NONE;
    }
    return cascade;
}

static MgRect place(const Painter *painter, double left, double right)
{
    const double height = painter->cascade->row_height;
    const double own = painter->is_on_path ? height - 4 : MAX(round(BAND * height), 2);
    return (MgRect){left, round(painter->cascade->top + painter->row * height + (height - own) / 2),
                    right - left, own};
}

static void paint(const Painter *painter, MgRect rect, MgSpending spending)
{
    mg_draw_box(painter->list, rect,
                mg_colour_blend(painter->theme->background, colours[spending],
                                painter->is_on_path ? 1 : PALENESS),
                MG_HATCH_NONE);
}

static void flush(Painter *painter)
{
    MgSpending most = 0;
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++)
        most = painter->shares[spending] > painter->shares[most] ? spending : most;
    if (painter->shares[most] > 0)
        paint(painter, place(painter, painter->column, painter->column + 1), most);
    memset(painter->shares, 0, sizeof painter->shares);
}

static void add_stretch(const MgStretch *stretch, void *data)
{
    Painter *painter = data;
    const int row = find_row(painter->cascade, stretch->caller);
    const double left = mg_time_scale_get_x(painter->cascade->scale, stretch->start);
    const double right = mg_time_scale_get_x(painter->cascade->scale, stretch->end);
    if (row != painter->row || floor(left) != painter->column)
        flush(painter);
    painter->row = row;
    painter->column = floor(left);
    if (row < 0)
        return;
    painter->shares[stretch->spending] += MIN(right, floor(left) + 1) - left;
    if (floor(right) == painter->column)
        return;
    flush(painter);
    const MgRect rect = place(painter, floor(left) + 1, floor(right));
    if (rect.width > 0)
        paint(painter, rect, stretch->spending);
    painter->column = floor(right);
    painter->shares[stretch->spending] = right - floor(right);
    if (!painter->is_on_path || rect.width < 2 * painter->theme->font_size ||
        rect.height < painter->theme->font_size)
        return;
    const MgSystemCalls *calls = painter->requests->calls;
    const char *text = stretch->call != MG_NONE && stretch->spending != MG_SPENT_RUNNABLE
                           ? mg_system_calls_get_name(calls, calls->list.items[stretch->call].name)
                       : mg_requests_have_parts(painter->requests) &&
                               stretch->spending != MG_SPENT_QUEUED &&
                               (painter->requests->origin == MG_REQUESTS_FROM_SPANS ||
                                stretch->spending == MG_SPENT_BLOCKED)
                           ? mg_requests_get_part_name(painter->requests, stretch->part)
                           : mg_spending_get_label(stretch->spending);
    if (mg_theme_guess_width(painter->theme, text) + 4 <= rect.width)
        mg_draw_label(painter->list, rect, mg_colour_get_ink(colours[stretch->spending]),
                      MG_TEXT_CENTRE, text);
}

/* One that would lie on the last is left out. */
static void draw_arrows(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                        const MgCascade *cascade)
{
    const MgRequest *request = &requests->list.items[cascade->request];
    double last[MG_MAX_WATERFALL_ROWS] = {0};
    for (size_t i = request->first_arrow, n_drawn = 0;
         i < request->end_arrow && n_drawn < MAX_ARROWS; i++) {
        const MgArrow *arrow = &requests->arrows.items[i];
        const int from = find_row(cascade, requests->slices.items[arrow->from].caller);
        const int to = find_row(cascade, requests->slices.items[arrow->to].caller);
        const MgTime arrived = arrow->asked == MG_NOT_ASKED
                                   ? MAX(requests->slices.items[arrow->to].start, arrow->sent)
                                   : arrow->received;
        const MgPoint tail = {mg_time_scale_get_x(cascade->scale, MAX(arrow->sent, request->start)),
                              cascade->top + (from + 0.5) * cascade->row_height};
        const MgPoint tip = {mg_time_scale_get_x(cascade->scale, MIN(arrived, request->end)),
                             cascade->top + (to + (to > from ? 0.25 : 0.75)) * cascade->row_height};
        if (from < 0 || to < 0 || (last[to] > 0 && tip.x - last[to] < 5))
            continue;
        last[to] = tip.x;
        n_drawn++;
        const double angle = atan2(tail.y - tip.y, tail.x - tip.x);
        mg_draw_line(list, theme->text, 1);
        mg_draw_point(list, tail.x, tail.y);
        mg_draw_point(list, tip.x, tip.y);
        mg_draw_line(list, theme->text, 1);
        mg_draw_point(list, tip.x + 5 * cos(angle - 0.45), tip.y + 5 * sin(angle - 0.45));
        mg_draw_point(list, tip.x, tip.y);
        mg_draw_point(list, tip.x + 5 * cos(angle + 0.45), tip.y + 5 * sin(angle + 0.45));
    }
}

static void draw_rows(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                      const MgCascade *cascade, double left)
{
    const MgRequest *request = &requests->list.items[cascade->request];
    for (uint32_t row = 0; row < cascade->n_rows; row++) {
        const double y = cascade->top + row * cascade->row_height;
        mg_draw_label(list, (MgRect){left, y, cascade->scale.x - left - GAP, cascade->row_height},
                      theme->text, MG_TEXT_LEFT,
                      mg_requests_get_thread_name(requests, cascade->rows[row]));
        mg_draw_box(
            list,
            (MgRect){cascade->scale.x, floor(y + cascade->row_height / 2), cascade->scale.width, 1},
            theme->panel, MG_HATCH_NONE);
    }
    Painter painter = {list, theme, requests, cascade};
    for (MgSliceId id = request->first_slice; id < request->end_slice; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        mg_caller_walk(requests->calls, slice->caller,
                       CLAMP(slice->start, request->start, request->end),
                       CLAMP(slice->end, request->start, request->end), add_stretch, &painter);
    }
    flush(&painter);
    painter.is_on_path = true;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++)
        add_stretch(&requests->stretches.items[i], &painter);
    flush(&painter);
    draw_arrows(list, theme, requests, cascade);
}

static void draw_title(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                       const MgCascade *cascade, bool is_typical, MgTime longest, MgRect room)
{
    const MgRequest *request = &requests->list.items[cascade->request];
    g_autofree char *latency = mg_time_format(request->latency);
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, is_typical ? _("A typical one, %u · %s") : _("Request %u · %s"),
                    cascade->request + 1, latency);
    if (cascade->n_left_out > 0)
        g_string_append_printf(
            title, ngettext(" · %u more thread", " · %u more threads", cascade->n_left_out),
            cascade->n_left_out);
    const double width =
        MIN(MAX(mg_theme_guess_width(theme, title->str) * 1.1 + GAP, 0.4 * room.width),
            0.7 * room.width);
    mg_draw_label(list, (MgRect){room.x, room.y, width, room.height}, theme->text, MG_TEXT_BOLD,
                  title->str);
    double x = room.x + width;
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
        const double share =
            (room.width - width) * (double)request->spent[spending] / (double)MAX(longest, 1);
        if (share > 0.3)
            mg_draw_box(list,
                        (MgRect){x, room.y + (room.height - BAR_HEIGHT) / 2, share, BAR_HEIGHT},
                        colours[spending], MG_HATCH_NONE);
        x += share;
    }
}

/* Each entry has the chosen request's time. */
static void draw_legend(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                        const MgRequest *request, MgRect room)
{
    const double line = room.height / 2;
    MgPoint at = {room.x, room.y};
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
        if (requests->origin == MG_REQUESTS_FROM_SPANS && spending != MG_SPENT_COMPUTING &&
            spending != MG_SPENT_BLOCKED)
            continue;
        g_autofree char *time =
            request->spent[spending] > 0 ? mg_time_format(request->spent[spending]) : NULL;
        g_autofree char *text = g_strconcat(mg_requests_get_spending_label(requests, spending),
                                            time != NULL ? " " : NULL, time, NULL);
        const double width = mg_theme_guess_width(theme, text);
        if (at.x > room.x && at.y == room.y && at.x + SWATCH + 5 + width > room.x + room.width)
            at = (MgPoint){room.x, room.y + line};
        mg_draw_box(list, (MgRect){at.x, at.y + (line - SWATCH) / 2, SWATCH, SWATCH},
                    colours[spending], MG_HATCH_NONE);
        mg_draw_label(list, (MgRect){at.x + SWATCH + 5, at.y, width, line}, theme->dim_text,
                      MG_TEXT_LEFT, text);
        at.x += SWATCH + 5 + width + GAP;
    }
}

static MgWaterfall list_cascades(const MgRequests *requests, MgRequestId id, uint32_t max_rows)
{
    const uint32_t cluster = requests->list.items[id].cluster;
    const MgRequestId typical = requests->clusters[cluster].typical;
    return (MgWaterfall){
        cluster != MG_PARTIAL_CLUSTER && typical != id ? 2 : 1,
        {list_rows(requests, id, max_rows), list_rows(requests, typical, max_rows)}};
}

static uint32_t count_rows(const MgWaterfall *waterfall)
{
    return waterfall->cascades[0].n_rows +
           (waterfall->n_cascades > 1 ? waterfall->cascades[1].n_rows : 0);
}

static double measure_trimmings(const MgTheme *theme, const MgWaterfall *waterfall)
{
    const double line = mg_theme_get_line_height(theme);
    return waterfall->n_cascades * (line + 4 + mg_time_axis_get_height(theme) + GAP) + 2 * line;
}

MgWaterfall mg_waterfall_lay_out(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                                 MgRequestId request, MgRect bounds)
{
    const double line = mg_theme_get_line_height(theme);
    MgWaterfall waterfall = list_cascades(requests, request, MG_MAX_WATERFALL_ROWS);
    const double room = bounds.height - measure_trimmings(theme, &waterfall);
    for (uint32_t most = MG_MAX_WATERFALL_ROWS;
         most > 1 && count_rows(&waterfall) * (line - 3) > room;)
        waterfall = list_cascades(requests, request, --most);
    const double row_height = floor(CLAMP(room / count_rows(&waterfall), line - 3, 2.2 * line));
    double names = 0;
    MgTime longest = 0;
    for (const MgCascade *cascade = waterfall.cascades;
         cascade < waterfall.cascades + waterfall.n_cascades; cascade++) {
        longest = MAX(longest, requests->list.items[cascade->request].latency);
        for (uint32_t row = 0; row < cascade->n_rows; row++)
            names = MAX(names, mg_theme_guess_width(theme, mg_requests_get_thread_name(
                                                               requests, cascade->rows[row])));
    }
    names = round(MIN(names + GAP, bounds.width / 3));
    double y = bounds.y;
    for (uint32_t i = 0; i < waterfall.n_cascades; i++) {
        MgCascade *cascade = &waterfall.cascades[i];
        const MgRequest *own = &requests->list.items[cascade->request];
        cascade->scale =
            (MgTimeScale){bounds.x + names, bounds.width - names, own->start, own->end};
        cascade->top = y + line + 4;
        cascade->row_height = row_height;
        draw_title(list, theme, requests, cascade, i > 0, longest,
                   (MgRect){bounds.x, y, bounds.width, line});
        draw_rows(list, theme, requests, cascade, bounds.x);
        y = cascade->top + cascade->n_rows * row_height;
        mg_time_axis_draw(
            list, theme,
            (MgRect){cascade->scale.x, y, cascade->scale.width, mg_time_axis_get_height(theme)}, 0,
            MAX(own->end - own->start, 1));
        y += mg_time_axis_get_height(theme) + GAP;
    }
    draw_legend(list, theme, requests, &requests->list.items[request],
                (MgRect){bounds.x, y, bounds.width, 2 * line});
    waterfall.bottom = y + 2 * line;
    return waterfall;
}

typedef struct {
    MgTime time;
    MgStretch *found;
} Probe;

static void keep_if_there(const MgStretch *stretch, void *data)
{
    const Probe *probe = data;
    if (stretch->start <= probe->time && probe->time < stretch->end)
        *probe->found = *stretch;
}

/* The innermost span of `caller` at that time, or MG_NONE. */
static uint32_t find_span(const MgRequests *requests, const MgRequest *request, MgCallerId caller,
                          MgTime time)
{
    uint32_t found = MG_NONE;
    for (uint32_t at = request->first_part;
         at < request->end_part && requests->origin == MG_REQUESTS_FROM_SPANS; at++) {
        const MgRequestPart *part = &requests->parts.items[at];
        found = part->caller == caller && part->start <= time && time < part->end ? at : found;
    }
    return found;
}

bool mg_waterfall_find(const MgWaterfall *waterfall, const MgRequests *requests, MgPoint point,
                       MgStretch *stretch, bool *is_on_path)
{
    const MgCascade *cascade =
        &waterfall->cascades[waterfall->n_cascades > 1 && point.y >= waterfall->cascades[1].top];
    const double row = floor((point.y - cascade->top) / cascade->row_height);
    if (waterfall->n_cascades == 0 || row < 0 || row >= cascade->n_rows ||
        point.x < cascade->scale.x)
        return false;
    const MgRequest *request = &requests->list.items[cascade->request];
    const MgCallerId caller = cascade->rows[(int)row];
    Probe probe = {mg_time_scale_get_time(cascade->scale, point.x), stretch};
    stretch->caller = MG_NONE;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++)
        keep_if_there(&requests->stretches.items[i], &probe);
    *is_on_path = stretch->caller == caller;
    for (MgSliceId id = request->first_slice; id < request->end_slice && !*is_on_path; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        if (slice->caller == caller && slice->start <= probe.time && probe.time < slice->end)
            mg_caller_walk(requests->calls, caller, slice->start, slice->end, keep_if_there,
                           &probe);
    }
    if (!*is_on_path)
        stretch->part = find_span(requests, request, caller, probe.time);
    return stretch->caller == caller;
}
