#include "report/tables/mg-pattern-tables.h"

#include "base/mg-text.h"
#include "report/mg-describe-requests.h"

#include <math.h>

#define TEXT_KEY_LENGTH 36

static const MgPatternTable *get_patterns(const MgTable *table)
{
    return ((const MgCallPatterns *)table->value)->table;
}

static void put_patterns(MgWriter *writer, const void *value)
{
    const MgPatternTable *patterns = ((const MgCallPatterns *)value)->table;
    mg_writer_put(writer, (MgName){"count", N_("Executions")},
                  MG_INTEGER(patterns->sequences.list.length));
    mg_writer_put(writer, (MgName){"long_ns", N_("Long above")}, MG_TIME(patterns->long_from));
}

static size_t count_patterns(MgTable *table)
{
    return get_patterns(table)->n_patterns;
}

static bool fill_pattern(MgTable *table, size_t row)
{
    const MgPatternTable *patterns = get_patterns(table);
    const MgCallPattern *pattern = &patterns->patterns[row];
    GString *calls = g_string_new("[");
    for (uint32_t i = 0; i < pattern->length; i++)
        mg_value_append_json(
            g_string_append(calls, i > 0 ? ", " : ""),
            MG_TEXT(mg_strings_get(&patterns->sequences.names, pattern->calls[i])));
    return MG_SET_CELLS(table, mg_table_take_text(table, g_strdup_printf("P%zu", row + 1)),
                        MG_INTEGER(pattern->support), MG_INTEGER(pattern->occurrences),
                        mg_table_show_as(table,
                                         mg_table_take_json(table, g_string_append_c(calls, ']')),
                                         mg_describe_pattern(patterns, pattern)));
}

const MgTableType mg_patterns_table = {
    .key = "patterns",
    .result = &mg_patterns_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Pattern")},
                {"support", MG_VALUE_INTEGER, N_("Executions")},
                {"occurrences", MG_VALUE_INTEGER, N_("Occurrences")},
                {"calls", MG_VALUE_JSON, N_("Calls")}},
    .prepare = count_patterns,
    .fill = fill_pattern,
    .put_facts = put_patterns,
};

const MgTableType mg_pattern_list_table = {
    .result = &mg_request_patterns_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Pattern"), 52},
                {"support", MG_VALUE_INTEGER, N_("Requests"), 68},
                {"occurrences", MG_VALUE_INTEGER},
                {"calls", MG_VALUE_JSON, N_("Calls")}},
    .prepare = count_patterns,
    .fill = fill_pattern,
};

static MgValue put_spread(MgTable *table, const MgSpread *spread, bool is_time)
{
    const double figures[] = {spread->least, spread->most, spread->mean, spread->deviation};
    MgValue values[G_N_ELEMENTS(figures)];
    g_auto(GStrv) texts = g_new0(char *, G_N_ELEMENTS(figures) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        values[i] = is_time ? MG_TIME(llround(figures[i])) : MG_REAL(figures[i]);
        texts[i] = is_time ? mg_value_format(values[i]) : g_strdup_printf("%.2f", figures[i]);
    }
    GString *json = g_string_new(NULL);
    mg_json_append_object(json, (const char *[]){"min", "max", "mean", "sd", NULL}, values);
    return mg_table_show_as(
        table, mg_table_take_json(table, json),
        g_strdup_printf("%s ± %s (%s – %s)", texts[2], texts[3], texts[0], texts[1]));
}

static size_t count_clusters(MgTable *table)
{
    return get_patterns(table)->clusters.length;
}

static bool fill_cluster(MgTable *table, size_t row)
{
    static const char *const readings[] = {"one-behaviour", "more-calls", "slower-calls"};
    const MgPatternTable *patterns = get_patterns(table);
    const MgPatternCluster *cluster = &patterns->clusters.items[row];
    const char *key = mg_strings_get(&patterns->keys, cluster->key);
    GString *blamed = g_string_new("[");
    for (const MgBlamedCall *call = cluster->blamed; call < cluster->blamed + cluster->n_blamed;
         call++)
        mg_json_append_object(
            g_string_append(blamed, call > cluster->blamed ? ", " : ""),
            (const char *[]){"call", "slow", "others", NULL},
            (MgValue[]){call->call != MG_NONE
                            ? MG_TEXT(mg_strings_get(&patterns->sequences.names, call->call))
                            : MG_NOTHING,
                        MG_REAL(call->slow), MG_REAL(call->others)});
    return MG_SET_CELLS(
        table, mg_table_show_as(table, MG_TEXT(key), mg_text_dup_shortened(key, TEXT_KEY_LENGTH)),
        MG_INTEGER(cluster->n_normal), MG_INTEGER(cluster->n_long),
        put_spread(table, &cluster->duration, true), put_spread(table, &cluster->anomaly, false),
        MG_TEXT(readings[cluster->reading]),
        mg_table_take_json(table, g_string_append_c(blamed, ']')),
        mg_table_take_text(table, mg_describe_reading(patterns, cluster)));
}

const MgTableType mg_pattern_clusters_table = {
    .name = "patterns",
    .key = "clusters",
    .result = &mg_request_patterns_result,
    .columns = {{"key", MG_VALUE_TEXT, N_("Cluster")},
                {"normal", MG_VALUE_INTEGER, N_("Normal")},
                {"long", MG_VALUE_INTEGER, N_("Long")},
                {"duration_ns", MG_VALUE_JSON, N_("Duration")},
                {"anomaly", MG_VALUE_JSON, N_("Anomaly degree")},
                {"sort", MG_VALUE_TEXT},
                {"blamed", MG_VALUE_JSON},
                {"reading", MG_VALUE_TEXT, N_("Reading")}},
    .prepare = count_clusters,
    .fill = fill_cluster,
};

/* The heading of the long ones says how long that is. */
static size_t count_listed_clusters(MgTable *table)
{
    g_autofree char *time = mg_time_format(get_patterns(table)->long_from);
    table->columns[2].label = table->state = g_strdup_printf("> %s", time);
    return count_clusters(table);
}

static bool fill_listed_cluster(MgTable *table, size_t row)
{
    const MgPatternTable *patterns = get_patterns(table);
    const MgPatternCluster *cluster = &patterns->clusters.items[row];
    const MgSpread *duration = &cluster->duration;
    return MG_SET_CELLS(table, MG_TEXT(mg_strings_get(&patterns->keys, cluster->key)),
                        MG_INTEGER(cluster->n_normal), MG_INTEGER(cluster->n_long),
                        MG_TIME(llround(duration->least)), MG_TIME(llround(duration->most)),
                        MG_TIME(llround(duration->mean)), MG_TIME(llround(duration->deviation)),
                        put_spread(table, &cluster->anomaly, false),
                        mg_table_take_text(table, mg_describe_reading(patterns, cluster)));
}

const MgTableType mg_pattern_cluster_list_table = {
    .result = &mg_request_patterns_result,
    .columns = {{"key", MG_VALUE_TEXT, N_("Cluster")},
                {"normal", MG_VALUE_INTEGER, N_("Normal"), 52},
                {"long", MG_VALUE_INTEGER, N_("Long"), 80},
                {"min_ns", MG_VALUE_TIME, N_("Least"), 66},
                {"max_ns", MG_VALUE_TIME, N_("Most"), 66},
                {"mean_ns", MG_VALUE_TIME, N_("Mean"), 66},
                {"sd_ns", MG_VALUE_TIME, N_("Deviation"), 70},
                {"anomaly", MG_VALUE_JSON, N_("Anomaly Degree"), 168,
                 N_("The share of the calls that lie in patterns. Low is unusual")},
                {"reading", MG_VALUE_TEXT, N_("Reading")}},
    .prepare = count_listed_clusters,
    .fill = fill_listed_cluster,
    .free_state = g_free,
};

static size_t count_sequences(MgTable *table)
{
    return get_patterns(table)->sequences.list.length;
}

static bool fill_sequence(MgTable *table, size_t row)
{
    const MgPatternTable *patterns = get_patterns(table);
    const MgSequence *sequence = &patterns->sequences.list.items[row];
    const MgTrace *trace = ((const MgCallPatterns *)table->value)->trace;
    return MG_SET_CELLS(
        table, MG_INTEGER(sequence->source + 1),
        mg_table_take_text(table, mg_trace_dup_path(trace, sequence->resource)),
        MG_TIME(sequence->start), MG_TIME(sequence->duration),
        MG_TEXT(mg_strings_get(&patterns->keys,
                               patterns->clusters.items[patterns->cluster_of[row]].key)),
        MG_REAL(patterns->anomaly_degrees[row]),
        MG_INTEGER(sequence->end_call - sequence->first_call),
        mg_table_take_text(table, mg_pattern_table_dup_rewritten(patterns, row)));
}

const MgTableType mg_rewritten_table = {
    .key = "executions",
    .result = &mg_patterns_result,
    .columns = {{"id", MG_VALUE_INTEGER},
                {"resource", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME},
                {"duration_ns", MG_VALUE_TIME},
                {"cluster", MG_VALUE_TEXT},
                {"anomaly", MG_VALUE_REAL},
                {"calls", MG_VALUE_INTEGER},
                {"rewritten", MG_VALUE_TEXT}},
    .prepare = count_sequences,
    .fill = fill_sequence,
};
