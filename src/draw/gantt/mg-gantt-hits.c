/* What a search has found, in at most a step a pixel. */
#include "draw/gantt/mg-gantt-private.h"

#define HIT_SPACING 7
#define NARROWEST_HIT 2

void mg_gantt_draw_hits(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band)
{
    const MgGanttScene *scene = pen->scene;
    const MgRecords *records = &scene->index->trace->records[lane->type];
    const MgRow end = mg_lane_find_row(records, lane->lane, scene->to + 1);
    MgRow row = mg_lane_find_row(records, lane->lane, scene->from);
    while ((row = mg_search_find(scene->search, lane->type, row, end)) < end) {
        const double x = mg_time_scale_get_x(pen->gantt->scale, records->start[row]);
        mg_draw_hit(pen->list, scene->theme, CLAMP(x + 1, band.x + 3, band.x + band.width - 3),
                    band.y + 3);
        pen->gantt->keys |= 1U << MG_KEY_HITS;
        const MgRow later = mg_lane_find_row(
            records, lane->lane, mg_time_scale_get_time(pen->gantt->scale, x + HIT_SPACING));
        row = x + HIT_SPACING < band.x + band.width ? MAX(row + 1, later) : end;
    }
}

static double draw_record(const MgGanttPen *pen, const MgRecords *records, MgRow row, MgRect band)
{
    const MgGanttScene *scene = pen->scene;
    const MgRect span =
        mg_time_scale_locate(pen->gantt->scale, records->start[row], records->end[row]);
    const MgRect rect = {MIN(span.x, band.x + band.width - NARROWEST_HIT), band.y,
                         MAX(span.width, NARROWEST_HIT), band.height};
    const MgColour colour = scene->colours[records->kind[row]];
    mg_draw_box(pen->list, rect, colour, MG_HATCH_NONE);
    if (scene->is_figure)
        pen->gantt->kind_widths.items[records->kind[row]] += rect.width;
    if (rect.width > 5 * scene->theme->font_size && rect.height >= scene->theme->font_size &&
        pen->list->labels.length < pen->max_labels)
        mg_draw_label(pen->list, (MgRect){rect.x + 3, rect.y, rect.width - 5, rect.height},
                      mg_colour_get_ink(colour), MG_TEXT_LEFT,
                      mg_strings_get(&scene->index->trace->kinds, records->kind[row]));
    return rect.x + rect.width;
}

void mg_gantt_draw_only_hits(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band)
{
    const MgGanttScene *scene = pen->scene;
    const MgRecords *records = &scene->index->trace->records[lane->type];
    const MgRow end = mg_lane_find_row(records, lane->lane, scene->to + 1);
    MgRow row = mg_lane_find_row(records, lane->lane, scene->from);
    for (const MgStripe *stripe = lane->stripes; stripe < lane->stripes + lane->n_stripes;
         stripe++) {
        const uint32_t position = mg_stripe_find(stripe, scene->from + 1);
        const MgRow under_way =
            position < stripe->count ? mg_stripe_get_row(stripe, position) : row;
        if (under_way < row && mg_search_has(scene->search, lane->type, under_way))
            draw_record(pen, records, under_way, band);
    }
    while ((row = mg_search_find(scene->search, lane->type, row, end)) < end) {
        const double right = draw_record(pen, records, row, band);
        const MgTime covered = mg_time_scale_get_time(pen->gantt->scale, right - 1);
        row = right < band.x + band.width
                  ? MAX(row + 1, mg_lane_find_row(records, lane->lane, covered))
                  : end;
    }
}
