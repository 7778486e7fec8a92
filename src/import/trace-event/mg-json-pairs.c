#include "import/trace-event/mg-json-pairs.h"

#include "trace/mg-link-matcher.h"

#define MAX_SEARCH 1024

static int compare_points(const void *first, const void *second, void *by_sort)
{
    const MgJsonPoint *a = first;
    const MgJsonPoint *b = second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return by_sort != NULL ? (int)a->sort - (int)b->sort : 0;
}

static void add_slice(MgBuilder *builder, MgStringId track, const MgJsonPoint *begin, MgTime end,
                      MgFieldsId end_fields)
{
    mg_builder_add_state(
        builder, mg_builder_get_lane(builder, MG_RECORD_STATE, begin->resource, track), begin->time,
        end, begin->kind, begin->fields != MG_NO_FIELDS ? begin->fields : end_fields);
}

void mg_json_join_slices(MgJsonPoints *points, MgBuilder *builder, MgTime last_time)
{
    g_return_if_fail(points != NULL && builder != NULL);
    const MgStringId track = mg_builder_intern(builder, mg_span("Asynchronous"));
    mg_builder_set_track_role(builder, track, MG_TRACK_FALLBACK);
    g_qsort_with_data(points->items, (int)points->length, sizeof(MgJsonPoint), compare_points,
                      NULL);
    /* The stack of one id's unmatched beginnings reuses the part of the array that has been
     * processed. */
    MgJsonPoint *open = points->items;
    size_t depth = 0;
    for (size_t i = 0; i < points->length; i++) {
        const MgJsonPoint point = points->items[i];
        size_t level = depth;
        while (point.is_named && level > 0 && depth - level < MAX_SEARCH &&
               open[level - 1].kind != point.kind)
            level--;
        if (point.sort == MG_POINT_BEGIN) {
            open[depth++] = point;
        } else if (level > 0 && depth - level < MAX_SEARCH) {
            add_slice(builder, track, &open[level - 1], point.time, point.fields);
            memmove(&open[level - 1], &open[level], (depth-- - level) * sizeof *open);
        } else {
            mg_builder_repair(builder, &mg_repair_stray_end, 1, MG_NOWHERE);
        }
        if (i + 1 < points->length && points->items[i + 1].id == point.id)
            continue;
        mg_builder_repair(builder, &mg_repair_unfinished, depth, MG_NOWHERE);
        while (depth > 0)
            add_slice(builder, track, &open[--depth], last_time, MG_NO_FIELDS);
    }
}

void mg_json_join_flows(MgJsonPoints *points, MgBuilder *builder)
{
    g_return_if_fail(points != NULL && builder != NULL);
    const MgStringId track = mg_builder_intern(builder, mg_span("Flows"));
    g_qsort_with_data(points->items, (int)points->length, sizeof(MgJsonPoint), compare_points,
                      points);
    for (size_t i = 0; i < points->length; i++) {
        const MgJsonPoint *point = &points->items[i];
        const bool has_source =
            i > 0 && point[-1].id == point->id && point[-1].sort != MG_POINT_END;
        const bool has_target =
            i + 1 < points->length && point[1].id == point->id && point[1].sort != MG_POINT_BEGIN;
        if (point->sort != MG_POINT_END && has_target)
            mg_builder_add_link(builder,
                                &(MgLink){point->time, point[1].time, point->resource,
                                          point[1].resource, point->kind, track, point->fields});
        mg_builder_repair(builder, &mg_repair_link_without_end,
                          point->sort == MG_POINT_BEGIN && !has_target, MG_NOWHERE);
        mg_builder_repair(builder, &mg_repair_link_without_start,
                          point->sort != MG_POINT_BEGIN && !has_source, MG_NOWHERE);
    }
}
