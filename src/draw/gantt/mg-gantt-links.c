/* Messages and wake-ups as arrows. One whose other end is on no line in view is a stub. When there
 * are too many to tell apart, only their number is given. */
#include "draw/gantt/mg-gantt-private.h"

#include <math.h>

#define MAX_ARROWS 160
#define HEAD_LENGTH 6
#define HEAD_SPREAD 0.45
#define STUB_LENGTH 9

typedef struct {
    const MgGanttPen *pen;
    MgIntMap slots; /* by resource */
} Arrows;

static uint32_t get_slot(const Arrows *arrows, MgRow link, MgLinkEnd end)
{
    return mg_int_map_get(
        &arrows->slots, mg_link_get_resource(&arrows->pen->scene->index->trace->links, link, end));
}

/* Moves `point` along the line to `other` until it is inside the plot. */
static void clip(MgRect plot, MgPoint *point, MgPoint other)
{
    const double x = CLAMP(point->x, plot.x, plot.x + plot.width);
    if (x != point->x && other.x != point->x)
        point->y += (other.y - point->y) * CLAMP((x - point->x) / (other.x - point->x), 0, 1);
    point->x = x;
}

static void draw_arrow(const Arrows *arrows, MgRow link, bool is_chosen)
{
    const MgGanttPen *pen = arrows->pen;
    const MgGantt *gantt = pen->gantt;
    const MgLinks *links = &pen->scene->index->trace->links;
    MgPoint points[MG_N_LINK_ENDS];
    uint32_t slots[MG_N_LINK_ENDS];
    for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
        slots[end] = get_slot(arrows, link, end);
        points[end].x = mg_time_scale_get_x(gantt->scale, mg_link_get_time(links, link, end));
        points[end].y = slots[end] != MG_NONE
                            ? gantt->slots.items[slots[end]].top + gantt->line_height / 2 + 1
                            : 0;
    }
    if (slots[0] == MG_NONE && slots[1] == MG_NONE)
        return;
    for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
        const bool is_below =
            mg_link_get_resource(links, link, end) > mg_link_get_resource(links, link, !end);
        if (slots[end] == MG_NONE)
            points[end] = (MgPoint){
                points[!end].x + CLAMP(points[end].x - points[!end].x, -STUB_LENGTH, STUB_LENGTH),
                points[!end].y + (is_below ? STUB_LENGTH : -STUB_LENGTH)};
    }
    const double angle = atan2(points[1].y - points[0].y, points[1].x - points[0].x);
    const bool has_head =
        points[1].x >= gantt->plot.x && points[1].x <= gantt->plot.x + gantt->plot.width;
    clip(gantt->plot, &points[0], points[1]);
    clip(gantt->plot, &points[1], points[0]);

    mg_draw_line(pen->list, pen->scene->theme->text, is_chosen ? 3 : 1);
    mg_draw_point(pen->list, points[0].x, points[0].y);
    mg_draw_point(pen->list, points[1].x, points[1].y);
    for (int side = -1; side <= 1 && has_head; side++) {
        const double length = (is_chosen ? 1.5 : 1) * HEAD_LENGTH * ABS(side);
        mg_draw_point(pen->list, points[1].x - length * cos(angle + side * HEAD_SPREAD),
                      points[1].y - length * sin(angle + side * HEAD_SPREAD));
    }
    mg_vector_push(&pen->gantt->targets,
                   (MgGanttTarget){{MG_ITEM_LINK, 0, link}, points[0], points[1]});
}

static MgLinkRun find_links(const Arrows *arrows, size_t slot, MgLinkEnd end)
{
    const MgGanttScene *scene = arrows->pen->scene;
    const MgResourceId resource =
        scene->rows->lines.items[arrows->pen->gantt->slots.items[slot].line].resource;
    return mg_int_map_get(&arrows->slots, resource) == slot
               ? mg_index_find_links(scene->index, end, resource, scene->from, scene->to)
               : (MgLinkRun){0};
}

void mg_gantt_draw_links(const MgGanttPen *pen)
{
    MgGantt *gantt = pen->gantt;
    const MgGanttScene *scene = pen->scene;
    const MgLinks *links = &scene->index->trace->links;
    Arrows arrows = {pen};
    for (size_t slot = gantt->slots.length; slot-- > 0;)
        mg_int_map_set(&arrows.slots,
                       scene->rows->lines.items[gantt->slots.items[slot].line].resource,
                       (uint32_t)slot);
    uint64_t counts[MG_N_LINK_ENDS] = {0};
    for (size_t slot = 0; slot < gantt->slots.length; slot++) {
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++)
            counts[end] += find_links(&arrows, slot, end).count;
    }
    const uint64_t count = MAX(counts[0], counts[1]);
    gantt->n_undrawn_links = count > (scene->is_figure ? 3 * MAX_ARROWS : MAX_ARROWS) ? count : 0;

    for (size_t slot = 0; slot < gantt->slots.length && gantt->n_undrawn_links == 0; slot++) {
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            const MgLinkRun run = find_links(&arrows, slot, end);
            for (const MgRow *link = run.rows; link < run.rows + run.count; link++) {
                const bool was_drawn =
                    end == MG_LINK_TARGET && get_slot(&arrows, *link, MG_LINK_SOURCE) != MG_NONE &&
                    links->start[*link] >= scene->from && links->start[*link] <= scene->to;
                if (!was_drawn)
                    draw_arrow(&arrows, *link, false);
            }
        }
    }
    if (scene->item.type == MG_ITEM_LINK &&
        MAX(links->start[scene->item.row], links->end[scene->item.row]) >= scene->from &&
        MIN(links->start[scene->item.row], links->end[scene->item.row]) <= scene->to)
        draw_arrow(&arrows, scene->item.row, true);
    mg_int_map_clear(&arrows.slots);
}
