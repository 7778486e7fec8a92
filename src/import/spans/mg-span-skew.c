/* A child starts after its parent, and one that is awaited also ends before it. All the calls from
 * one resource to another so bound the offset between their clocks. Where 0 is within the bounds,
 * nothing moves. */
#include "import/spans/mg-span-skew.h"

#include "base/mg-select.h"

#define MIN_CALLS_TO_JUDGE 8
/* Less than this may come from the order in which two ends read their clocks. */
#define LEAST_SKEW 100000

/* By call, what to add to the child so that it starts, or ends, with its parent. */
typedef struct {
    MG_VECTOR(MgTime) to_start;
    MG_VECTOR(MgTime) to_end;
    MG_VECTOR(MgTime) leads; /* from the child's start to the parent's end */
    uint32_t pair;
    bool is_of_client;
} CallSeries;

typedef struct {
    MgTime least;
    MgTime most;
    MgTime slack;
    bool is_centred; /* a client's spans bound it, which have as much network on either side */
} SkewBounds;

static MgTime measure_spread(MgTime *values, size_t count)
{
    return mg_select_quantile(values, count, 75) / 2 - mg_select_quantile(values, count, 25) / 2;
}

/* A parent that waits for a child ends a steady time after it, however long the child takes. */
static bool is_awaited(const CallSeries *series)
{
    const size_t count = series->to_end.length;
    return series->is_of_client ||
           (count >= MIN_CALLS_TO_JUDGE && measure_spread(series->to_end.items, count) <
                                               measure_spread(series->leads.items, count) / 3);
}

static void narrow(SkewBounds *bounds, const CallSeries *series)
{
    const size_t count = series->to_end.length;
    const MgTime least = mg_select_quantile(series->to_start.items, count, 75);
    const MgTime most = mg_select_quantile(series->to_end.items, count, 25);
    bounds->least = MAX(bounds->least, least);
    if (is_awaited(series) && most >= least - bounds->slack) {
        bounds->most = MIN(bounds->most, most);
        bounds->is_centred |= series->is_of_client;
    }
}

static MgTime choose_offset(const SkewBounds *bounds)
{
    const bool is_behind = bounds->least > bounds->slack;
    if (!is_behind && bounds->most >= -bounds->slack)
        return 0;
    if (bounds->most < bounds->least)
        return is_behind || bounds->least < -bounds->slack ? bounds->least : 0;
    return bounds->is_centred ? bounds->least / 2 + bounds->most / 2
           : is_behind        ? bounds->least
                              : bounds->most;
}

typedef MG_VECTOR(SkewBounds) SkewPairs;

static void bound_pairs(const MgSpanForest *forest, MgIntMap *pair_ids, SkewPairs *pairs)
{
    g_auto(MgIntMap) series_ids = {0};
    MG_VECTOR(CallSeries) all = {0};
    mg_vector_reserve(&all, 1);
    for (size_t i = 0; i < forest->order.length; i++) {
        const MgTracedSpan *span = &forest->list.items[forest->order.items[i]];
        const MgTracedSpan *parent =
            span->parent != MG_NONE ? &forest->list.items[span->parent] : span;
        if (parent->resource == span->resource)
            continue;
        const uint64_t key = mg_pair_key(parent->resource, span->resource);
        uint32_t pair = mg_int_map_get(pair_ids, key);
        if (pair == MG_NONE) {
            mg_int_map_set(pair_ids, key, pair = (uint32_t)pairs->length);
            mg_vector_push(pairs, (SkewBounds){-MG_TIME_MAX, MG_TIME_MAX, LEAST_SKEW});
        }
        const bool is_of_client = parent->role == MG_SPAN_CLIENT && !span->follows;
        const uint64_t sort = mg_pair_key(pair, is_of_client ? MG_NONE : span->kind);
        uint32_t id = mg_int_map_get(&series_ids, sort);
        if (id == MG_NONE) {
            mg_int_map_set(&series_ids, sort, id = (uint32_t)all.length);
            mg_vector_push(&all, (CallSeries){.pair = pair, is_of_client});
        }
        if (span->start % MG_SPAN_ROUNDING == 0 || parent->start % MG_SPAN_ROUNDING == 0)
            pairs->items[pair].slack = MG_SPAN_ROUNDING;
        mg_vector_push(&all.items[id].to_start, parent->start - span->start);
        mg_vector_push(&all.items[id].to_end, parent->end - span->end);
        mg_vector_push(&all.items[id].leads, parent->end - span->start);
    }
    for (size_t i = 0; i < all.length; i++) {
        narrow(&pairs->items[all.items[i].pair], &all.items[i]);
        g_free(all.items[i].to_start.items);
        g_free(all.items[i].to_end.items);
        g_free(all.items[i].leads.items);
    }
    g_free(all.items);
}

size_t mg_span_forest_correct_skew(MgSpanForest *forest)
{
    g_auto(MgIntMap) pair_ids = {0};
    SkewPairs pairs = {0};
    mg_vector_reserve(&pairs, 1);
    bound_pairs(forest, &pair_ids, &pairs);
    g_autofree MgTime *shifts = g_new0(MgTime, forest->list.length + 1);
    size_t n_moved = 0;
    for (size_t i = 0; i < forest->order.length; i++) {
        MgTracedSpan *span = &forest->list.items[forest->order.items[i]];
        if (span->parent == MG_NONE)
            continue;
        const MgTracedSpan *parent = &forest->list.items[span->parent];
        MgTime shift = shifts[span->parent];
        if (parent->resource != span->resource) {
            const uint64_t key = mg_pair_key(parent->resource, span->resource);
            shift += choose_offset(&pairs.items[mg_int_map_get(&pair_ids, key)]);
            /* A clock that drifts leaves single spans before their parents. */
            if (shift < parent->start - span->start - MG_SPAN_ROUNDING)
                shift = parent->start - span->start;
        }
        shift = CLAMP(shift, -span->start, MG_TIME_MAX - span->end);
        shifts[forest->order.items[i]] = shift;
        span->start += shift;
        span->end += shift;
        n_moved += shift != 0;
    }
    g_free(pairs.items);
    return n_moved;
}
