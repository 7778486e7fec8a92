#include "causes/mg-time-totals.h"

#include <stdlib.h>

static uint64_t make_key(const MgTimeTotal *total)
{
    return mg_pair_key(total->actor, total->kind << (32 - MG_KIND_BITS) | total->pattern);
}

void mg_time_totals_add(MgTimeTotals *totals, MgTimeTotal part)
{
    if (part.time == 0)
        return;
    const uint32_t place = mg_int_map_get(&totals->places, make_key(&part));
    if (place != MG_NONE) {
        MgTime *time = &totals->list.items[place].time;
        *time = MIN(*time + part.time, MG_TIME_MAX);
        return;
    }
    mg_int_map_set(&totals->places, make_key(&part), totals->list.length);
    mg_vector_push(&totals->list, part);
}

static int compare_totals(const void *first, const void *second)
{
    const MgTimeTotal *a = first;
    const MgTimeTotal *b = second;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return (make_key(a) > make_key(b)) - (make_key(a) < make_key(b));
}

void mg_time_totals_sort(MgTimeTotals *totals)
{
    if (totals->list.length > 1)
        qsort(totals->list.items, totals->list.length, sizeof(MgTimeTotal), compare_totals);
}

void mg_time_totals_clear(MgTimeTotals *totals)
{
    g_clear_pointer(&totals->list.items, g_free);
    mg_int_map_clear(&totals->places);
}
