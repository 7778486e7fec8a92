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

static inline bool are_partners(const MgJsonPoint *a, const MgJsonPoint *b)
{
    return !a->is_named || !b->is_named || a->kind == b->kind;
}

/* The place in `open`, from 1, of the slice that `end` closes; or 0. */
static size_t find_beginning(const MgBuilder *builder, const MgJsonPoint *open, size_t depth,
                             const MgJsonPoint *end)
{
    const MgResourceId process = mg_builder_get_parent(builder, end->resource);
    size_t elsewhere = 0;
    for (size_t level = depth; level > 0 && depth - level < MAX_SEARCH; level--) {
        if (!are_partners(&open[level - 1], end))
            continue;
        if (mg_builder_get_parent(builder, open[level - 1].resource) == process)
            return level;
        elsewhere = MAX(elsewhere, level);
    }
    return elsewhere;
}

static void add_slice(MgBuilder *builder, MgStringId track, const MgJsonPoint *begin, MgTime end,
                      MgFieldsId end_fields)
{
    mg_builder_add_state(
        builder, mg_builder_get_lane(builder, MG_RECORD_STATE, begin->resource, track), begin->time,
        end, begin->kind, mg_builder_merge_fields(builder, begin->fields, end_fields));
}

void mg_json_join_slices(MgJsonPoints *points, MgBuilder *builder, MgTime last_time)
{
    g_return_if_fail(points != NULL && builder != NULL);
    const MgStringId track = mg_builder_intern(builder, mg_span("Asynchronous"));
    mg_builder_set_track_role(builder, track, MG_TRACK_FALLBACK);
    mg_json_join_slices_on(points, builder, track, last_time);
}

void mg_json_join_slices_on(MgJsonPoints *points, MgBuilder *builder, MgStringId track,
                            MgTime last_time)
{
    g_qsort_with_data(points->items, (int)points->length, sizeof(MgJsonPoint), compare_points,
                      NULL);
    /* The stack of one id's unmatched beginnings reuses the part of the array that has been
     * processed. */
    MgJsonPoint *open = points->items;
    size_t depth = 0;
    for (size_t i = 0; i < points->length; i++) {
        const MgJsonPoint point = points->items[i];
        const size_t level =
            point.sort == MG_POINT_END ? find_beginning(builder, open, depth, &point) : 0;
        if (point.sort == MG_POINT_BEGIN) {
            open[depth++] = point;
        } else if (level > 0) {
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

/* The latest point from which a flow goes on. */
typedef struct {
    MgJsonPoint point;
    bool is_owed_an_end;
} FlowSource;

typedef struct {
    MgBuilder *builder;
    MgStringId track;
    MG_VECTOR(FlowSource) sources; /* of the current id, one for each name */
} FlowJoining;

static FlowSource *find_source(const FlowJoining *joining, const MgJsonPoint *point)
{
    const size_t count = joining->sources.length;
    for (size_t i = count; i > 0 && count - i < MAX_SEARCH; i--) {
        if (are_partners(&joining->sources.items[i - 1].point, point))
            return &joining->sources.items[i - 1];
    }
    return NULL;
}

static MgStateHint get_hint(const MgJsonPoint *point)
{
    static const MgStateHint hints[] = {[MG_BIND_ENCLOSING] = MG_STATE_THAT_BEGINS,
                                        [MG_BIND_BEGINNING] = MG_STATE_OF_KIND,
                                        [MG_BIND_ENDING] = MG_STATE_THAT_ENDS,
                                        [MG_BIND_NEXT] = MG_NEXT_STATE};
    return hints[point->binding] + (point->binding == MG_BIND_BEGINNING ? point->kind : 0U);
}

static void add_link(const FlowJoining *joining, FlowSource *source, const MgJsonPoint *to)
{
    const MgJsonPoint *from = &source->point;
    const bool has_name = *mg_builder_get_kind_name(joining->builder, from->kind) != '\0';
    const MgFieldsId fields = mg_builder_merge_fields(joining->builder, to->fields, from->fields);
    mg_builder_add_link(joining->builder, &(MgLink){from->time,
                                                    to->time,
                                                    from->resource,
                                                    to->resource,
                                                    has_name ? from->kind : to->kind,
                                                    joining->track,
                                                    fields,
                                                    {get_hint(from), get_hint(to)}});
    mg_builder_repair(joining->builder, &mg_repair_link_backwards, to->time < from->time,
                      MG_NOWHERE);
    source->is_owed_an_end = false;
}

/* Where an id is used again at the instant that its flow ends, that end comes first. */
static void bring_end_forward(MgJsonPoint *begin, const MgJsonPoint *limit)
{
    for (MgJsonPoint *at = begin + 1;
         at < limit && at - begin < MAX_SEARCH && at->id == begin->id && at->time == begin->time;
         at++) {
        if (at->sort == MG_POINT_END && are_partners(begin, at)) {
            const MgJsonPoint end = *at;
            memmove(begin + 1, begin, (size_t)(at - begin) * sizeof *at);
            *begin = end;
            return;
        }
    }
}

static void follow_flow(FlowJoining *joining, MgJsonPoint *point, const MgJsonPoint *limit)
{
    FlowSource *source = find_source(joining, point);
    if (point->sort == MG_POINT_BEGIN && source != NULL && source->is_owed_an_end)
        bring_end_forward(point, limit);
    if (point->sort != MG_POINT_BEGIN && source != NULL)
        add_link(joining, source, point);
    else if (point->sort != MG_POINT_BEGIN)
        mg_builder_repair(joining->builder, &mg_repair_link_without_start, 1, MG_NOWHERE);
    if (point->sort == MG_POINT_END)
        return;
    const FlowSource next = {*point, point->sort == MG_POINT_BEGIN};
    if (source == NULL) {
        mg_vector_push(&joining->sources, next);
        return;
    }
    mg_builder_repair(joining->builder, &mg_repair_link_without_end, source->is_owed_an_end,
                      MG_NOWHERE);
    *source = next;
}

/* Whether the points of one id are ends in other processes, and then their only beginning. */
static bool is_backwards(const MgBuilder *builder, const MgJsonPoint *first,
                         const MgJsonPoint *last)
{
    const MgResourceId process = mg_builder_get_parent(builder, last->resource);
    for (const MgJsonPoint *point = first; point < last; point++) {
        if (point->sort != MG_POINT_END || !are_partners(point, last) ||
            mg_builder_get_parent(builder, point->resource) == process)
            return false;
    }
    return last->sort == MG_POINT_BEGIN;
}

static void join_one_id(FlowJoining *joining, MgJsonPoint *first, MgJsonPoint *limit)
{
    if (is_backwards(joining->builder, first, limit - 1)) {
        follow_flow(joining, limit - 1, limit);
        limit--;
    }
    for (MgJsonPoint *point = first; point < limit; point++)
        follow_flow(joining, point, limit);
    while (joining->sources.length > 0)
        mg_builder_repair(joining->builder, &mg_repair_link_without_end,
                          joining->sources.items[--joining->sources.length].is_owed_an_end,
                          MG_NOWHERE);
}

void mg_json_join_flows(MgJsonPoints *points, MgBuilder *builder)
{
    g_return_if_fail(points != NULL && builder != NULL);
    if (points->length == 0)
        return;
    FlowJoining joining = {builder, mg_builder_intern(builder, mg_span("Flows"))};
    g_qsort_with_data(points->items, (int)points->length, sizeof(MgJsonPoint), compare_points,
                      points);
    for (size_t first = 0, end = 1; first < points->length; first = end++) {
        while (end < points->length && points->items[end].id == points->items[first].id)
            end++;
        join_one_id(&joining, points->items + first, points->items + end);
    }
    g_free(joining.sources.items);
}
