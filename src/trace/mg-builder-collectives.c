/* Joins the calls of each collective. A series is the collectives of one operation on one
 * communicator; its members call in the same order, so their n-th calls belong together. */
#include "trace/mg-builder-private.h"

#include "base/mg-store.h"
#include "trace/mg-state-finder.h"

typedef struct {
    MgStrings series;   /* numbers the pairs of communicator and operation */
    MgIntMap n_calls;   /* by series and member */
    MgIntMap by_number; /* collectives, by series and their number in it */
    MG_VECTOR(MgCollective) collectives;
} Joining;

static int compare_records(const void *first, const void *second, void *unused)
{
    const MgCollectiveRecord *a = first;
    const MgCollectiveRecord *b = second;
    if (a->member != b->member)
        return a->member < b->member ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static int compare_calls(const void *first, const void *second, void *unused)
{
    const MgCollectiveCall *a = first;
    const MgCollectiveCall *b = second;
    return (a->state > b->state) - (a->state < b->state);
}

/* The collective of a member's next call, which is made if this is the first call of it. */
static uint32_t join(Joining *joining, const MgCollectiveRecord *record)
{
    const uint64_t identity[] = {record->communicator, record->operation};
    const uint32_t series =
        mg_strings_intern(&joining->series, (MgSpan){(const char *)identity, sizeof identity});
    const uint32_t count = mg_int_map_get(&joining->n_calls, mg_pair_key(series, record->member));
    const uint32_t number = count != MG_NONE ? count : 0;
    mg_int_map_set(&joining->n_calls, mg_pair_key(series, record->member), number + 1);

    uint32_t collective = mg_int_map_get(&joining->by_number, mg_pair_key(series, number));
    if (collective == MG_NONE) {
        collective = (uint32_t)joining->collectives.length;
        mg_int_map_set(&joining->by_number, mg_pair_key(series, number), collective);
        mg_vector_push(&joining->collectives,
                       (MgCollective){record->operation, 0, MG_NONE, MG_NONE});
    }
    return collective;
}

static void chain_calls(const MgCollectives *collectives)
{
    for (uint32_t i = collectives->n_calls; i-- > 0;) {
        MgCollectiveCall *call = &collectives->calls[i];
        MgCollective *collective = &collectives->items[call->collective];
        collective->root_call = call->is_root ? i : collective->root_call;
        call->next = collective->first_call;
        collective->first_call = i;
        collective->n_calls++;
    }
}

void mg_builder_settle_collectives(MgBuilder *builder)
{
    MgTrace *trace = builder->trace;
    MgCollectiveRecord *records = builder->collective_records.items;
    const int count = (int)builder->collective_records.length;
    if (count == 0)
        return;
    /* This sort is stable, so the calls of one instant keep their order. */
    g_qsort_with_data(records, count, sizeof *records, compare_records, NULL);
    g_autoptr(MgStateFinder) finder = mg_state_finder_new(trace);
    Joining joining = {0};
    MgCollectiveCall *calls = mg_store_alloc((size_t)count, sizeof *calls);
    for (int i = 0; i < count; i++) {
        const MgCollectiveRecord *record = &records[i];
        const MgRow state = mg_state_finder_find(
            finder, record->resource, record->end - trace->origin, MG_LINK_TARGET, record->hint);
        calls[i] = (MgCollectiveCall){state, record->resource, join(&joining, record),
                                      .is_root = record->is_root};
    }
    g_qsort_with_data(calls, count, sizeof *calls, compare_calls, NULL);
    trace->collectives = (MgCollectives){(uint32_t)joining.collectives.length,
                                         joining.collectives.items, (uint32_t)count, calls};
    chain_calls(&trace->collectives);
    mg_strings_clear(&joining.series);
    mg_int_map_clear(&joining.n_calls);
    mg_int_map_clear(&joining.by_number);
}
