#include "requests/mg-pattern-table.h"

#include "base/mg-select.h"

#include <math.h>
#include <stdlib.h>

/* What "varies much" means: the deviation of durations as a share of their mean, and that of the
 * anomaly degree. */
#define VARIED_DURATION 0.25
#define VARIED_ANOMALY 0.02

typedef struct {
    uint32_t counts[MG_MAX_CALL_PATTERNS];
    size_t n_covered;
    MG_VECTOR(bool) is_covered;
} Rewriting;

/* Each pattern in turn takes its occurrences from the left, among the calls that are free. */
static void rewrite(const MgPatternTable *table, const MgSequence *sequence, Rewriting *rewriting)
{
    const MgStringId *calls = table->sequences.calls.items + sequence->first_call;
    const size_t length = sequence->end_call - sequence->first_call;
    const bool *breaks = table->sequences.breaks.items + sequence->first_call;
    mg_vector_reserve(&rewriting->is_covered, length + 1);
    g_assert(rewriting->is_covered.items != NULL);
    bool *is_covered = memset(rewriting->is_covered.items, false, length);
    rewriting->n_covered = 0;
    for (uint32_t id = 0; id < table->n_patterns; id++) {
        const MgCallPattern *pattern = &table->patterns[id];
        rewriting->counts[id] = 0;
        for (size_t at = 0;
             at + pattern->length <= length && rewriting->n_covered + pattern->length <= length;
             at++) {
            if (calls[at] != pattern->calls[0] || calls[at + 1] != pattern->calls[1] ||
                memcmp(calls + at, pattern->calls, pattern->length * sizeof *calls) != 0 ||
                memchr(is_covered + at, true, pattern->length) != NULL ||
                memchr(breaks + at + 1, true, pattern->length - 1) != NULL)
                continue;
            memset(is_covered + at, true, pattern->length);
            rewriting->counts[id]++;
            rewriting->n_covered += pattern->length;
            at += pattern->length - 1;
        }
    }
}

static void append_key(GString *key, const MgPatternTable *table, const uint32_t *counts)
{
    for (uint32_t id = 0; id < table->n_patterns; id++) {
        if (counts[id] > 0)
            g_string_append_printf(key, "%sP%u:%u", key->len > 0 ? ", " : "", id + 1, counts[id]);
    }
}

char *mg_pattern_table_dup_rewritten(const MgPatternTable *table, size_t index)
{
    const MgSequence *sequence = &table->sequences.list.items[index];
    Rewriting rewriting = {0};
    rewrite(table, sequence, &rewriting);
    GString *text = g_string_new(NULL);
    append_key(text, table, rewriting.counts);
    for (size_t at = sequence->first_call; at < sequence->end_call; at++) {
        if (!rewriting.is_covered.items[at - sequence->first_call])
            g_string_append_printf(
                text, "%s%s", text->len > 0 ? ", " : "",
                mg_strings_get(&table->sequences.names, table->sequences.calls.items[at]));
    }
    g_free(rewriting.is_covered.items);
    return g_string_free(text, FALSE);
}

/* Leaves each sequence's key in `cluster_of`; the first key is NOPATTERN. */
static void rewrite_all(MgPatternTable *table)
{
    Rewriting rewriting = {0};
    g_auto(MgStrings) tallies = {0};
    g_autoptr(GString) key = g_string_new(NULL);
    const MgSpan tally = {(const char *)rewriting.counts, table->n_patterns * sizeof(uint32_t)};
    mg_strings_intern(&tallies, tally);
    mg_strings_intern(&table->keys, mg_span(MG_NO_PATTERN_KEY));
    for (size_t i = 0; i < table->sequences.list.length; i++) {
        const MgSequence *sequence = &table->sequences.list.items[i];
        const size_t length = sequence->end_call - sequence->first_call;
        rewrite(table, sequence, &rewriting);
        table->anomaly_degrees[i] = length > 0 ? (double)rewriting.n_covered / (double)length : 1;
        table->cluster_of[i] = mg_strings_intern(&tallies, tally);
        if (table->cluster_of[i] == mg_strings_count(&table->keys)) {
            append_key(g_string_truncate(key, 0), table, rewriting.counts);
            mg_strings_intern(&table->keys, mg_span(key->str));
        }
        for (uint32_t id = 0; id < table->n_patterns; id++) {
            table->patterns[id].support += rewriting.counts[id] > 0;
            table->patterns[id].occurrences += rewriting.counts[id];
        }
    }
    g_free(rewriting.is_covered.items);
}

static int compare_clusters(const void *first, const void *second)
{
    const MgPatternCluster *a = first;
    const MgPatternCluster *b = second;
    if (a->key == 0 || b->key == 0)
        return (a->key == 0) - (b->key == 0);
    return a->n_normal != b->n_normal ? (a->n_normal > b->n_normal ? -1 : 1)
           : a->key < b->key          ? -1
                                      : 1;
}

/* Leaves each cluster's size in `n_normal`. */
static void form_clusters(MgPatternTable *table)
{
    const size_t count = table->sequences.list.length;
    const uint32_t n_keys = mg_strings_count(&table->keys);
    g_autofree size_t *sizes = g_new0(size_t, n_keys);
    g_autofree uint32_t *places = g_new0(uint32_t, n_keys);
    for (size_t i = 0; i < count; i++)
        sizes[table->cluster_of[i]]++;
    mg_vector_reserve(&table->clusters, 1);
    for (MgStringId key = n_keys; key-- > 0;) {
        sizes[0] += key > 0 && sizes[key] == 1;
        if (sizes[key] > (key > 0))
            mg_vector_push(&table->clusters, (MgPatternCluster){key, sizes[key]});
    }
    qsort(table->clusters.items, table->clusters.length, sizeof(MgPatternCluster),
          compare_clusters);
    for (uint32_t id = 0; id < table->clusters.length; id++)
        places[table->clusters.items[id].key] = id;
    for (size_t i = 0; i < count; i++)
        table->cluster_of[i] = places[sizes[table->cluster_of[i]] > 1 ? table->cluster_of[i] : 0];
}

static MgSpread summarise(const double *values, size_t count)
{
    MgSpread summary = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        summary.least = MIN(summary.least, values[i]);
        summary.most = MAX(summary.most, values[i]);
        summary.mean += values[i];
    }
    summary.mean = CLAMP(summary.mean / (double)count, summary.least, summary.most);
    for (size_t i = 0; i < count; i++)
        summary.deviation += pow(values[i] - summary.mean, 2);
    summary.deviation = sqrt(summary.deviation / (double)count);
    return summary;
}

/* The slow ones are those at least half a deviation above the mean, or else the slowest. */
static void blame_calls(const MgPatternTable *table, MgPatternCluster *cluster,
                        const size_t *members, size_t count)
{
    const MgSequences *sequences = &table->sequences;
    const uint32_t n_names = mg_strings_count(&sequences->names);
    const bool by_count = cluster->reading == MG_READING_MORE_CALLS;
    const double slow_from =
        MIN(cluster->duration.mean + cluster->duration.deviation / 2, cluster->duration.most);
    g_autofree MgBlamedCall *calls = g_new0(MgBlamedCall, n_names + 1);
    double n_slow = 0;
    for (size_t i = 0; i < count; i++)
        n_slow += (double)sequences->list.items[members[i]].duration >= slow_from;
    for (size_t i = 0; i < count; i++) {
        const MgSequence *sequence = &sequences->list.items[members[i]];
        const bool is_slow = (double)sequence->duration >= slow_from;
        const double weight = 1 / (is_slow ? n_slow : (double)count - n_slow);
        double outside = (double)sequence->duration;
        for (size_t at = sequence->first_call; at < sequence->end_call; at++) {
            MgBlamedCall *call = &calls[sequences->calls.items[at]];
            const double time = (double)sequences->times.items[at];
            *(is_slow ? &call->slow : &call->others) += weight * (by_count ? 1 : time);
            outside -= time;
        }
        *(is_slow ? &calls[n_names].slow : &calls[n_names].others) +=
            by_count ? 0 : weight * MAX(outside, 0);
    }
    /* Those with a tenth of the largest excess or more. */
    for (double least = 0; cluster->n_blamed < MG_MAX_BLAMED_CALLS;) {
        MgBlamedCall *worst = calls;
        for (MgBlamedCall *call = calls; call <= calls + n_names; call++)
            worst = call->slow - call->others > worst->slow - worst->others ? call : worst;
        if (worst->slow - worst->others <= least)
            break;
        least = MAX(least, (worst->slow - worst->others) / 10);
        worst->call = worst < calls + n_names ? (MgStringId)(worst - calls) : MG_NONE;
        cluster->blamed[cluster->n_blamed++] = *worst;
        *worst = (MgBlamedCall){0};
    }
}

static void read_cluster(const MgPatternTable *table, MgPatternCluster *cluster,
                         const size_t *members)
{
    const size_t count = cluster->n_normal;
    g_autofree double *values = g_new0(double, count + 1);
    for (size_t i = 0; i < count; i++) {
        values[i] = (double)table->sequences.list.items[members[i]].duration;
        cluster->n_long += table->sequences.list.items[members[i]].duration > table->long_from;
    }
    cluster->n_normal -= cluster->n_long;
    cluster->duration = summarise(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = table->anomaly_degrees[members[i]];
    cluster->anomaly = summarise(values, count);
    if (cluster->duration.deviation <= VARIED_DURATION * cluster->duration.mean)
        return;
    cluster->reading = cluster->anomaly.deviation > VARIED_ANOMALY ? MG_READING_MORE_CALLS
                                                                   : MG_READING_SLOWER_CALLS;
    blame_calls(table, cluster, members, count);
    /* The degree may vary for another reason than the duration does. */
    if (cluster->reading == MG_READING_MORE_CALLS &&
        (cluster->n_blamed == 0 || cluster->blamed[0].slow - cluster->blamed[0].others < 1)) {
        cluster->reading = MG_READING_SLOWER_CALLS;
        cluster->n_blamed = 0;
        blame_calls(table, cluster, members, count);
    }
}

static void read_clusters(MgPatternTable *table)
{
    g_autofree size_t *members = g_new0(size_t, table->sequences.list.length + 1);
    g_autofree size_t *ends = g_new0(size_t, table->clusters.length + 1);
    for (size_t id = 1; id < table->clusters.length; id++)
        ends[id] = ends[id - 1] + table->clusters.items[id - 1].n_normal;
    for (size_t i = 0; i < table->sequences.list.length; i++)
        members[ends[table->cluster_of[i]]++] = i;
    for (size_t id = 0; id < table->clusters.length; id++)
        read_cluster(table, &table->clusters.items[id], members + (id > 0 ? ends[id - 1] : 0));
}

static MgTime find_far_fence(const MgSequences *sequences)
{
    const size_t count = sequences->list.length;
    g_autofree MgTime *durations = g_new0(MgTime, count + 1);
    for (size_t i = 0; i < count; i++)
        durations[i] = sequences->list.items[i].duration;
    const MgTime upper = mg_select_quantile(durations, count, 75);
    return upper + 3 * MIN(upper - mg_select_quantile(durations, count, 25), MG_TIME_MAX / 3);
}

MgPatternTable *mg_pattern_table_new(MgSequences *sequences, MgTime long_from)
{
    MgPatternTable *table = g_new0(MgPatternTable, 1);
    table->sequences = *sequences;
    *sequences = (MgSequences){0};
    table->n_patterns = mg_mine_patterns(&table->sequences, table->patterns);
    table->long_from = long_from > 0 ? long_from : find_far_fence(&table->sequences);
    table->cluster_of = g_new0(uint32_t, table->sequences.list.length + 1);
    table->anomaly_degrees = g_new0(double, table->sequences.list.length + 1);
    rewrite_all(table);
    form_clusters(table);
    read_clusters(table);
    return table;
}

static void table_clear(void *data)
{
    MgPatternTable *table = data;
    mg_sequences_clear(&table->sequences);
    mg_strings_clear(&table->keys);
    g_free(table->clusters.items);
    g_free(table->cluster_of);
    g_free(table->anomaly_degrees);
}

void mg_pattern_table_free(MgPatternTable *table)
{
    table_clear(table);
    g_free(table);
}
