#include "import/perfetto/mg-perfetto-flows.h"

#include "trace/mg-link-matcher.h"

static int compare_points(const void *first, const void *second, void *unused)
{
    const MgJsonPoint *a = first;
    const MgJsonPoint *b = second;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

static MgStateHint get_hint(const MgJsonPoint *point)
{
    return point->binding == MG_BIND_BEGINNING ? MG_STATE_OF_KIND + point->kind
           : point->binding == MG_BIND_ENDING  ? MG_STATE_THAT_ENDS
                                               : MG_STATE_THAT_BEGINS;
}

void mg_perfetto_join_flows(MgJsonPoints *points, MgBuilder *builder)
{
    if (points->length == 0)
        return;
    const MgStringId track = mg_builder_intern(builder, mg_span("Flows"));
    g_qsort_with_data(points->items, (int)points->length, sizeof(MgJsonPoint), compare_points,
                      NULL);
    bool is_reached = false;
    for (const MgJsonPoint *from = points->items; from < points->items + points->length; from++) {
        const MgJsonPoint *to = from + 1;
        const bool goes_on =
            from->sort != MG_POINT_END && to < points->items + points->length && to->id == from->id;
        if (goes_on)
            mg_builder_add_link(builder, &(MgLink){from->time,
                                                   to->time,
                                                   from->resource,
                                                   to->resource,
                                                   from->kind,
                                                   track,
                                                   MG_NO_FIELDS,
                                                   {get_hint(from), get_hint(to)}});
        else if (!is_reached)
            mg_builder_repair(builder,
                              from->sort == MG_POINT_END ? &mg_repair_link_without_start
                                                         : &mg_repair_link_without_end,
                              1, MG_NOWHERE);
        is_reached = goes_on;
    }
}
