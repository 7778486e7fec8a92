#include "report/mg-requests-report.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"

#include <math.h>

#define TEXT_KEY_LENGTH 36

static void put_patterns(MgWriter *writer, const MgPatternTable *table)
{
    static const MgName columns[] = {{"name", N_("Pattern")},
                                     {"support", N_("Executions")},
                                     {"occurrences", N_("Occurrences")},
                                     {"calls", N_("Calls")}};
    const bool is_text = mg_writer_get_format(writer) == MG_WRITE_TEXT;
    mg_writer_begin_table(writer, "patterns", columns, G_N_ELEMENTS(columns));
    for (uint32_t id = 0; id < table->n_patterns; id++) {
        const MgCallPattern *pattern = &table->patterns[id];
        g_autofree char *name = g_strdup_printf("P%u", id + 1);
        g_autofree char *text = mg_describe_pattern(table, pattern);
        g_autoptr(GString) json = g_string_new("[");
        for (uint32_t i = 0; i < pattern->length; i++)
            mg_value_append_json(
                g_string_append(json, i > 0 ? ", " : ""),
                MG_TEXT(mg_strings_get(&table->sequences.names, pattern->calls[i])));
        g_string_append_c(json, ']');
        mg_writer_add_row(writer, (MgValue[]){MG_TEXT(name), MG_INTEGER(pattern->support),
                                              MG_INTEGER(pattern->occurrences),
                                              is_text ? MG_TEXT(text) : MG_JSON(json->str)});
    }
    mg_writer_end_table(writer);
}

static char *dup_summary(const MgSpread *summary, bool is_time, MgWriteFormat format)
{
    const double figures[] = {summary->least, summary->most, summary->mean, summary->deviation};
    MgValue values[G_N_ELEMENTS(figures)];
    g_auto(GStrv) texts = g_new0(char *, G_N_ELEMENTS(figures) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        values[i] = is_time ? MG_TIME(llround(figures[i])) : MG_REAL(figures[i]);
        texts[i] = is_time ? mg_value_format(values[i]) : g_strdup_printf("%.2f", figures[i]);
    }
    if (format == MG_WRITE_TEXT)
        return g_strdup_printf("%s ± %s (%s – %s)", texts[2], texts[3], texts[0], texts[1]);
    GString *json = g_string_new(NULL);
    mg_json_append_object(json, (const char *[]){"min", "max", "mean", "sd", NULL}, values);
    return g_string_free(json, FALSE);
}

static void put_clusters(MgWriter *writer, const MgPatternTable *table)
{
    static const char *const readings[] = {"one-behaviour", "more-calls", "slower-calls"};
    static const MgName columns[] = {{"key", N_("Cluster")},
                                     {"normal", N_("Normal")},
                                     {"long", N_("Long")},
                                     {"duration_ns", N_("Duration")},
                                     {"anomaly", N_("Anomaly degree")},
                                     {"sort"},
                                     {"blamed"},
                                     {"reading", N_("Reading")}};
    const MgWriteFormat format = mg_writer_get_format(writer);
    mg_writer_begin_table(writer, "clusters", columns, G_N_ELEMENTS(columns));
    for (size_t id = 0; id < table->clusters.length; id++) {
        const MgPatternCluster *cluster = &table->clusters.items[id];
        const char *key = mg_strings_get(&table->keys, cluster->key);
        g_autofree char *short_key = mg_text_dup_shortened(key, TEXT_KEY_LENGTH);
        g_autofree char *duration = dup_summary(&cluster->duration, true, format);
        g_autofree char *anomaly = dup_summary(&cluster->anomaly, false, format);
        g_autofree char *reading = mg_describe_reading(table, cluster);
        g_autoptr(GString) blamed = g_string_new("[");
        for (const MgBlamedCall *call = cluster->blamed; call < cluster->blamed + cluster->n_blamed;
             call++)
            mg_json_append_object(
                g_string_append(blamed, call > cluster->blamed ? ", " : ""),
                (const char *[]){"call", "slow", "others", NULL},
                (MgValue[]){call->call != MG_NONE
                                ? MG_TEXT(mg_strings_get(&table->sequences.names, call->call))
                                : MG_NOTHING,
                            MG_REAL(call->slow), MG_REAL(call->others)});
        g_string_append_c(blamed, ']');
        mg_writer_add_row(writer, (MgValue[]){MG_TEXT(format == MG_WRITE_TEXT ? short_key : key),
                                              MG_INTEGER(cluster->n_normal),
                                              MG_INTEGER(cluster->n_long), MG_JSON(duration),
                                              MG_JSON(anomaly), MG_TEXT(readings[cluster->reading]),
                                              MG_JSON(blamed->str), MG_TEXT(reading)});
    }
    mg_writer_end_table(writer);
}

static void put_executions(MgWriter *writer, const MgPatternTable *table, const MgTrace *trace)
{
    static const MgName columns[] = {{"id"},      {"resource"}, {"start_ns"}, {"duration_ns"},
                                     {"cluster"}, {"anomaly"},  {"calls"},    {"rewritten"}};
    mg_writer_begin_table(writer, "executions", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < table->sequences.list.length; i++) {
        const MgSequence *sequence = &table->sequences.list.items[i];
        g_autofree char *path = mg_trace_dup_path(trace, sequence->resource);
        g_autofree char *rewritten = mg_pattern_table_dup_rewritten(table, i);
        if (!mg_writer_add_row(
                writer,
                (MgValue[]){MG_INTEGER(sequence->source + 1), MG_TEXT(path),
                            MG_TIME(sequence->start), MG_TIME(sequence->duration),
                            MG_TEXT(mg_strings_get(
                                &table->keys, table->clusters.items[table->cluster_of[i]].key)),
                            MG_REAL(table->anomaly_degrees[i]),
                            MG_INTEGER(sequence->end_call - sequence->first_call),
                            MG_TEXT(rewritten)}))
            break;
    }
    mg_writer_end_table(writer);
}

void mg_report_patterns(MgWriter *writer, const MgPatternTable *table, const MgTrace *trace)
{
    const MgWriteFormat format = mg_writer_get_format(writer);
    mg_writer_put(writer, (MgName){"count", N_("Executions")},
                  MG_INTEGER(table->sequences.list.length));
    mg_writer_put(writer, (MgName){"long_ns", N_("Long above")}, MG_TIME(table->long_from));
    if (format != MG_WRITE_CSV)
        put_patterns(writer, table);
    put_clusters(writer, table);
    if (format == MG_WRITE_JSON)
        put_executions(writer, table, trace);
}
