/* From points of a Gantt chart to records, and back. */
#include "draw/gantt/mg-gantt.h"

#include <math.h>

/* In pixels. */
#define REACH 3

const MgGanttSlot *mg_gantt_find_slot(const MgGantt *gantt, double y)
{
    const double at = (y - gantt->plot.y) / gantt->line_height;
    return at >= 0 && at < (double)gantt->slots.length ? &gantt->slots.items[(size_t)at] : NULL;
}

static double measure_distance(const MgGanttTarget *target, MgPoint point)
{
    const double across = target->to.x - target->from.x;
    const double down = target->to.y - target->from.y;
    const double along = ((point.x - target->from.x) * across + (point.y - target->from.y) * down) /
                         MAX(across * across + down * down, 1e-9);
    return hypot(target->from.x + CLAMP(along, 0, 1) * across - point.x,
                 target->from.y + CLAMP(along, 0, 1) * down - point.y);
}

/* The record if it is a hit, or else the innermost hit that holds it, or none. */
static MgItem find_hit_around(const MgGanttScene *scene, MgItem item)
{
    const MgIndexedLane *lane = mg_index_get_lane(scene->index, item);
    const MgRecords *records = lane->stripes->records;
    const MgTime middle =
        records->start[item.row] + (records->end[item.row] - records->start[item.row]) / 2;
    for (uint32_t depth = item.type == MG_ITEM_STATE ? records->depth[item.row] : 0;
         !mg_search_has(scene->search, lane->type, item.row); depth--) {
        const uint32_t position = depth > 0 ? mg_stripe_find(&lane->stripes[depth - 1], middle) : 0;
        if (depth == 0 || position == lane->stripes[depth - 1].count)
            return (MgItem){0};
        item.row = mg_stripe_get_row(&lane->stripes[depth - 1], position);
    }
    return item;
}

MgItem mg_gantt_pick(const MgGantt *gantt, const MgGanttScene *scene, MgPoint point)
{
    const MgGanttSlot *slot = mg_gantt_find_slot(gantt, point.y);
    if (!mg_rect_contains(gantt->plot, point.x, point.y))
        return (MgItem){0};
    MgItem best = {0};
    double least = REACH;
    for (size_t i = 0; i < gantt->targets.length; i++) {
        const double distance = measure_distance(&gantt->targets.items[i], point);
        best = distance < least ? gantt->targets.items[i].item : best;
        least = MIN(least, distance);
    }
    if (best.type != MG_ITEM_NONE || slot == NULL)
        return best;
    best = mg_gantt_pick_in_line(
        &scene->rows->lines.items[slot->line], mg_time_scale_get_time(gantt->scale, point.x),
        (MgTime)ceil((double)(scene->to - scene->from) * REACH / gantt->plot.width));
    if (!scene->rows->shows_only_hits || scene->search == NULL || best.type == MG_ITEM_NONE)
        return best;
    return find_hit_around(scene, best);
}

MgRect mg_gantt_locate(const MgGantt *gantt, const MgGanttScene *scene, MgItem item)
{
    if (item.type == MG_ITEM_NONE || item.type == MG_ITEM_LINK)
        return (MgRect){0};
    const size_t line = mg_gantt_rows_find(scene->rows, scene->index, item);
    const MgItemFacts facts = mg_item_get_facts(scene->index->trace, item);
    const MgRect span = mg_time_scale_locate(gantt->scale, facts.start, facts.end);
    for (size_t i = 0; i < gantt->slots.length && span.width > 0; i++) {
        if (gantt->slots.items[i].line == line)
            return (MgRect){span.x, gantt->slots.items[i].top + 1, MAX(span.width, 2),
                            gantt->slots.items[i].height};
    }
    return (MgRect){0};
}

MgItem mg_gantt_step(const MgGanttScene *scene, int across, int down)
{
    const MgGanttRows *rows = scene->rows;
    const MgItem item = scene->item;
    const size_t at =
        item.type != MG_ITEM_NONE ? mg_gantt_rows_find(rows, scene->index, item) : SIZE_MAX;
    if (at == SIZE_MAX)
        return mg_gantt_pick_in_line(&rows->lines.items[0], scene->from, MG_TIME_MAX);
    const MgItemFacts facts = mg_item_get_facts(scene->index->trace, item);
    if (across == 0 || item.type == MG_ITEM_LINK) {
        size_t line = at + (size_t)down;
        while (down != 0 && line < rows->lines.length && rows->lines.items[line].continues)
            line += (size_t)down;
        const MgTime first = CLAMP(facts.start, scene->from, scene->to);
        const MgTime middle = first + (CLAMP(facts.end, scene->from, scene->to) - first) / 2;
        return line < rows->lines.length
                   ? mg_gantt_pick_in_line(&rows->lines.items[line], middle, MG_TIME_MAX)
                   : (MgItem){0};
    }
    /* A folded line shows every depth, so the walk takes them all. */
    const MgIndexedLane *lane = mg_index_get_lane(scene->index, item);
    const MgGanttLine *line = &rows->lines.items[at];
    if (line->depth == MG_FOLDED || line->lane != lane) {
        const MgRow row = item.row + (MgRow)across;
        return row >= lane->lane->first_row && row < lane->lane->end_row
                   ? (MgItem){item.type, item.lane, row}
                   : (MgItem){0};
    }
    const MgStripe *stripe =
        &lane->stripes[item.type == MG_ITEM_STATE ? lane->stripes->records->depth[item.row] : 0];
    const uint32_t position = mg_stripe_locate(stripe, item.row) + (uint32_t)across;
    return position < stripe->count
               ? (MgItem){item.type, item.lane, mg_stripe_get_row(stripe, position)}
               : (MgItem){0};
}
