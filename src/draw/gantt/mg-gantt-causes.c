/* A cause's delay and waits as marks on their lines, and the critical path as a thread through
 * them. Each takes at most a step a pixel, however many there are. */
#include "draw/gantt/mg-gantt-private.h"

#include <math.h>

/* A wait narrower than this many pixels is chance rather than news. */
#define NARROWEST_WAIT 0.25

/* The first of `count` spans that ends after `time`. */
static size_t find_span(const MgInterval *spans, size_t count, MgTime time)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (spans[middle].to > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void draw_effect(const MgGanttPen *pen, MgEffect effect, MgActorId actor, MgRect band)
{
    const MgEffects *effects = pen->scene->effects;
    const MgTimeScale scale = pen->gantt->scale;
    const size_t count = effects->first[effect][actor + 1] - effects->first[effect][actor];
    if (count == 0)
        return;
    const MgInterval *spans = effects->spans[effect].items + effects->first[effect][actor];
    const MgKey key = effect == MG_EFFECT_DELAY ? MG_KEY_DELAY : MG_KEY_CAUSED_WAIT;
    for (size_t i = find_span(spans, count, scale.from); i < count && spans[i].from < scale.to;) {
        const double left = MAX(mg_time_scale_get_x(scale, spans[i].from), band.x);
        const double right = MIN(mg_time_scale_get_x(scale, spans[i].to), band.x + band.width);
        if (effect == MG_EFFECT_DELAY || right - left >= NARROWEST_WAIT) {
            mg_key_draw_swatch(pen->list, pen->scene->theme, key,
                               (MgRect){left, band.y, right - left, band.height});
            pen->gantt->keys |= 1U << key;
        }
        i = MAX(i + 1, find_span(spans, count, mg_time_scale_get_time(scale, right + 1)));
    }
}

void mg_gantt_draw_effects(const MgGanttPen *pen, const MgGanttLine *line, MgRect band)
{
    const MgEffects *effects = pen->scene->effects;
    const MgActorId actor =
        effects != NULL ? effects->graph->actor_by_resource[line->resource] : MG_NONE;
    for (MgEffect effect = 0; effect < MG_N_EFFECTS && actor != MG_NONE && line->begins_resource;
         effect++)
        draw_effect(pen, effect, actor, band);
}

/* The first leg that ends after `time`. */
static size_t find_leg(const MgRunPath *path, MgTime time)
{
    size_t low = 0;
    for (size_t high = path->legs.length; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (path->legs.items[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* `slots` gives those of the resources in view. The thread breaks where it leaves them. */
static void draw_thread(const MgGanttPen *pen, const MgIntMap *slots, MgColour colour, double width)
{
    const MgRunPath *path = pen->scene->path;
    const MgGantt *gantt = pen->gantt;
    const double end = gantt->plot.x + gantt->plot.width;
    bool is_down = false;
    double x = gantt->plot.x;
    for (size_t i = find_leg(path, gantt->scale.from); i < path->legs.length && x < end;
         i = MAX(i + 1, find_leg(path, mg_time_scale_get_time(gantt->scale, x + 1)))) {
        const MgPathLeg *leg = &path->legs.items[i];
        const uint32_t slot = mg_int_map_get(slots, path->graph->actors[leg->actor].resource);
        const double left =
            MAX(is_down ? x : mg_time_scale_get_x(gantt->scale, leg->start), gantt->plot.x);
        x = MIN(mg_time_scale_get_x(gantt->scale, leg->end), end);
        if (slot != MG_NONE && left < end) {
            const double y = round(gantt->slots.items[slot].top + gantt->line_height / 2) + 1;
            if (!is_down)
                mg_draw_line(pen->list, colour, width);
            mg_draw_point(pen->list, left, y);
            mg_draw_point(pen->list, x, y);
            pen->gantt->keys |= 1U << MG_KEY_PATH;
        }
        is_down = slot != MG_NONE;
    }
}

void mg_gantt_draw_path(const MgGanttPen *pen)
{
    const MgGantt *gantt = pen->gantt;
    if (pen->scene->path == NULL)
        return;
    g_auto(MgIntMap) slots = {0};
    for (size_t slot = gantt->slots.length; slot-- > 0;)
        mg_int_map_set(&slots,
                       pen->scene->rows->lines.items[gantt->slots.items[slot].line].resource,
                       (uint32_t)slot);
    draw_thread(pen, &slots, pen->scene->theme->background, 2 * MG_PATH_WIDTH);
    draw_thread(pen, &slots, pen->scene->theme->text, MG_PATH_WIDTH);
}
