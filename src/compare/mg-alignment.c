#include "compare/mg-alignment.h"

#include "aggregate/mg-area.h"

#include <math.h>

#define DIGITS "0123456789"

typedef enum {
    BY_PATH,
    BY_NAME,
    BY_NUMBER,
    N_KEYS,
} Key;

static MgTime map_time(const MgRunPair *pair, MgTime time)
{
    const MgAlignment alignment = pair->alignment;
    /* A long double holds any time exactly. */
    const long double stretch =
        alignment.stretches
            ? (long double)MAX(pair->other->trace->duration, 1) / MAX(pair->own->trace->duration, 1)
            : 1;
    const long double mapped = pair->own_is_b ? time * stretch + alignment.shift
                                              : ((long double)time - alignment.shift) * stretch;
    const MgTime limit = MG_TIME_MAX / 2;
    return llroundl(CLAMP(mapped, -limit, limit));
}

/* From its own time to the other's. */
static MgRange map_range(const MgRunPair *pair, MgRange range)
{
    const MgTime from = map_time(pair, range.from);
    return (MgRange){from, MAX(map_time(pair, range.to), from + 1)};
}

MgRange mg_run_pair_join_ranges(const MgRunPair *pair, MgRange own, MgRange other)
{
    const MgRunPair reverse = mg_run_pair_reverse(pair);
    other = map_range(&reverse, other);
    if (other.to <= own.from || other.from >= own.to)
        return own;
    return (MgRange){MIN(own.from, other.from), MAX(own.to, other.to)};
}

/* NULL if the leaf has none. */
static char *dup_key(const MgModel *model, uint32_t leaf, Key key)
{
    const MgResourceId resource = model->nodes[model->leaves[leaf]].resource;
    const char *name = mg_trace_get_resource_name(model->trace, resource);
    if (key != BY_NUMBER)
        return key == BY_PATH ? mg_trace_dup_path(model->trace, resource) : g_strdup(name);
    /* Score-P numbers the process, and calls every first thread alike. */
    if (strpbrk(name, DIGITS) == NULL && resource != MG_ROOT)
        name = mg_trace_get_resource_name(model->trace, model->trace->resources[resource].parent);
    const char *number = strpbrk(name, DIGITS);
    return number != NULL
               ? g_strdup_printf("%" G_GUINT64_FORMAT, g_ascii_strtoull(number, NULL, 10))
               : NULL;
}

/* Leaves by key, counted from 1; or 0 for a key that several have. */
static GHashTable *index_leaves(const MgModel *model, Key key)
{
    GHashTable *leaves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t leaf = 0; leaf < model->n_leaves; leaf++) {
        char *text = dup_key(model, leaf, key);
        if (text != NULL)
            g_hash_table_insert(
                leaves, text, GUINT_TO_POINTER(g_hash_table_contains(leaves, text) ? 0 : leaf + 1));
    }
    return leaves;
}

uint32_t *mg_run_pair_match_leaves(const MgRunPair *pair)
{
    const uint32_t n_leaves = pair->own->n_leaves;
    uint32_t *matches = memset(g_new(uint32_t, n_leaves + 1), 0xFF, n_leaves * sizeof *matches);
    g_autofree bool *is_taken = g_new0(bool, pair->other->n_leaves + 1);
    uint32_t n_matched = 0;
    for (Key key = 0; key < N_KEYS && n_matched < MIN(n_leaves, pair->other->n_leaves); key++) {
        g_autoptr(GHashTable) ours = index_leaves(pair->own, key);
        g_autoptr(GHashTable) theirs = index_leaves(pair->other, key);
        GHashTableIter iter;
        g_hash_table_iter_init(&iter, ours);
        for (void *text, *value; g_hash_table_iter_next(&iter, &text, &value);) {
            const uint32_t own = GPOINTER_TO_UINT(value) - 1;
            const uint32_t other = GPOINTER_TO_UINT(g_hash_table_lookup(theirs, text)) - 1;
            if (own == MG_NONE || other == MG_NONE || matches[own] != MG_NONE || is_taken[other])
                continue;
            matches[own] = other;
            is_taken[other] = true;
            n_matched++;
        }
    }
    for (uint32_t own = 0, other = 0; own < n_leaves && n_leaves == pair->other->n_leaves; own++) {
        while (is_taken[other])
            other++;
        matches[own] = matches[own] != MG_NONE ? matches[own] : other++;
    }
    return matches;
}

static int compare_runs(const void *a, const void *b)
{
    return ((const MgLeafRun *)a)->first < ((const MgLeafRun *)b)->first ? -1 : 1;
}

static void map_leaves(const MgRunPair *pair, const uint32_t *matches, const MgLeafRuns *runs,
                       MgLeafRuns *mapped)
{
    for (size_t i = 0; i < runs->length; i++) {
        for (uint32_t leaf = runs->items[i].first; leaf < runs->items[i].end; leaf++) {
            if (matches[leaf] != MG_NONE)
                mg_vector_push(mapped, (MgLeafRun){matches[leaf], matches[leaf] + 1});
        }
    }
    if (mapped->length == 0) {
        const uint64_t ours = pair->own->n_leaves;
        const uint64_t theirs = pair->other->n_leaves;
        mg_vector_push(
            mapped, (MgLeafRun){(uint32_t)(runs->items[0].first * theirs / ours),
                                (uint32_t)((mg_vector_last(runs).end * theirs + ours - 1) / ours)});
    }
    qsort(mapped->items, mapped->length, sizeof *mapped->items, compare_runs);
    size_t last = 0;
    for (size_t i = 1; i < mapped->length; i++) {
        if (mapped->items[i].first == mapped->items[last].end)
            mapped->items[last].end = mapped->items[i].end;
        else
            mapped->items[++last] = mapped->items[i];
    }
    mapped->length = last + 1;
}

bool mg_run_pair_map_scope(const MgRunPair *pair, const uint32_t *matches, const MgScope *scope,
                           MgScope *mapped)
{
    const MgTime end = pair->other->trace->duration;
    const MgRange range =
        map_range(pair, (MgRange){scope->from, mg_scope_get_end(scope, pair->own->trace)});
    const bool is_cut = (scope->from > 0 ||
                         mg_scope_get_end(scope, pair->own->trace) < pair->own->trace->duration) &&
                        !mg_trace_is_table(pair->own->trace) &&
                        !mg_trace_is_table(pair->other->trace);
    if (is_cut && (range.to <= 0 || range.from >= end))
        return false;
    MgLeafRuns runs = {0};
    MgLeafRuns others = {0};
    mg_model_find_leaves(pair->own, scope, &runs);
    mg_scope_clear(mapped);
    if (runs.length > 0 && runs.items[0].end - runs.items[0].first < pair->own->n_leaves) {
        map_leaves(pair, matches, &runs, &others);
        *mapped = mg_model_make_scope(pair->other, others.items, others.length, 0, 0);
    }
    mapped->from = is_cut ? MAX(range.from, 0) : 0;
    mapped->to = is_cut ? MIN(range.to, end) : end;
    g_free(runs.items);
    g_free(others.items);
    return true;
}
