/* Frames the best findings, and numbers them as their list does. A frame is never thinner than the
 * eye can find, however thin its rows are. */
#include "draw/overview/mg-overview-private.h"

#include <math.h>

#define MAX_MARKED 3
#define LEAST_SIZE 7.0
#define STROKE 2

static MgRect widen(MgRect rect, MgRect plot)
{
    const double width = MAX(rect.width, LEAST_SIZE);
    const double height = MAX(rect.height, LEAST_SIZE);
    return (MgRect){
        CLAMP(rect.x - (width - rect.width) / 2, plot.x, plot.x + plot.width - width),
        CLAMP(rect.y - (height - rect.height) / 2, plot.y, plot.y + plot.height - height), width,
        height};
}

static void draw_ring(MgDrawList *list, MgRect rect, double outset, double stroke, MgColour colour)
{
    const MgRect out = {rect.x - outset, rect.y - outset, rect.width + 2 * outset,
                        rect.height + 2 * outset};
    const MgRect sides[] = {{out.x, out.y, out.width, stroke},
                            {out.x, out.y + out.height - stroke, out.width, stroke},
                            {out.x, out.y, stroke, out.height},
                            {out.x + out.width - stroke, out.y, stroke, out.height}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        mg_draw_box(list, sides[i], colour, MG_HATCH_NONE);
}

/* What befalls everybody is a bar along the top, since a frame would single out nothing. */
static void locate(const MgOverview *overview, const MgScene *scene, const MgFinding *finding,
                   MgRects *rects)
{
    const MgModel *model = scene->quality->model;
    const MgLeafRuns *runs = &finding->leaves;
    const bool is_of_all =
        runs->length == 1 && runs->items[0].end - runs->items[0].first == model->n_leaves;
    const MgLeafRuns all = {&(MgLeafRun){0, model->n_leaves}, 1};
    rects->length = 0;
    if (overview->mode == MG_MODE_SPACE) {
        if (!is_of_all && runs->length > 0)
            mg_vector_push(rects, mg_treemap_locate_leaves(overview, model, runs->items[0]));
        return;
    }
    const bool is_bar = is_of_all || overview->mode == MG_MODE_TIME;
    mg_overview_locate_leaves(overview, model, is_bar ? &all : runs, finding->span, rects);
    if (is_bar && rects->length > 0)
        rects->items[0].height = 0;
}

static bool overlap(MgRect a, MgRect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* On the frame's left edge, or further right where a better finding has that place. */
static MgRect place_badge(const MgOverview *overview, const MgTheme *theme, MgRect frame)
{
    const MgRect plot = overview->plot;
    const double size = mg_theme_get_line_height(theme);
    MgRect badge = {frame.width < 3 * size ? frame.x - size : frame.x,
                    frame.y + MIN(frame.height - size, 0) / 2, size, size};
    badge.x = badge.x < plot.x ? frame.x + frame.width : badge.x;
    badge.x = floor(MIN(badge.x, plot.x + plot.width - size));
    badge.y = floor(CLAMP(badge.y, plot.y, plot.y + plot.height - size));
    const double step =
        badge.x + MAX_MARKED * (size + 2) < plot.x + plot.width ? size + 2 : -size - 2;
    for (size_t i = 0; i < overview->badges.length;) {
        const bool is_taken = overlap(badge, overview->badges.items[i].rect);
        badge.x += is_taken ? step : 0;
        i = is_taken ? 0 : i + 1;
    }
    return badge;
}

/* Text lies over every box, so what a badge covers must go. */
static void drop_text_under(MgDrawList *list, const MgTheme *theme, MgRect badge)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < list->labels.length; i++) {
        const MgLabel label = list->labels.items[i];
        MgRect ink = label.rect;
        if (overlap(ink, badge)) {
            ink.width = MIN(mg_theme_guess_width(theme, list->text->str + label.offset), ink.width);
            ink.x += (label.style & MG_TEXT_CENTRE) != 0 ? (label.rect.width - ink.width) / 2 : 0;
        }
        if (!overlap(ink, badge))
            list->labels.items[n_kept++] = label;
    }
    list->labels.length = n_kept;
}

void mg_overview_mark_findings(MgOverview *overview, MgDrawList *list, const MgScene *scene)
{
    const MgTheme *theme = scene->theme;
    const MgCandidates *findings = &scene->findings->list;
    MgRects rects = {0};
    for (size_t rank = 1; rank <= MIN(findings->length, MAX_MARKED); rank++) {
        locate(overview, scene, &findings->items[rank - 1], &rects);
        for (size_t i = 0; i < rects.length; i++) {
            const bool is_bar = rects.items[i].height == 0;
            MgRect *rect = &rects.items[i];
            *rect = widen(*rect, overview->plot);
            rect->height = is_bar ? STROKE : rect->height;
            draw_ring(list, *rect, 2, STROKE + 2, theme->background);
            draw_ring(list, *rect, 1, STROKE, theme->warning);
        }
        if (rects.length == 0)
            continue;
        const MgBadge badge = {place_badge(overview, theme, rects.items[0]), rank};
        mg_vector_push(&overview->badges, badge);
    }
    g_free(rects.items);
    for (size_t i = 0; i < overview->badges.length; i++) {
        const MgBadge *badge = &overview->badges.items[i];
        const char number[] = {(char)('0' + badge->rank), '\0'};
        drop_text_under(list, theme, badge->rect);
        draw_ring(list, badge->rect, 1, 1, theme->background);
        mg_draw_box(list, badge->rect, theme->warning, MG_HATCH_NONE);
        mg_draw_label(list, badge->rect, mg_colour_get_ink(theme->warning),
                      MG_TEXT_CENTRE | MG_TEXT_BOLD, number);
        overview->keys |= 1U << MG_KEY_FINDINGS;
    }
}

size_t mg_overview_find_finding(const MgOverview *overview, MgPoint point)
{
    for (size_t i = 0; i < overview->badges.length; i++) {
        if (mg_rect_contains(overview->badges.items[i].rect, point.x, point.y))
            return overview->badges.items[i].rank;
    }
    return 0;
}
