#include "report/mg-compare-report.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"

#include <math.h>

/* Of a path in a line of text. */
#define SHOWN_FRAMES 4

static MgValue make_amount(double amount, bool is_time)
{
    const int64_t rounded = llround(CLAMP(amount, -(double)MG_TIME_MAX, (double)MG_TIME_MAX));
    return is_time ? MG_TIME(rounded) : MG_INTEGER(rounded);
}

static void put_definition(MgWriter *writer, const MgExecutions *executions)
{
    static const char *const sorts[] = {"function", "events", "thread", "trace", "request", "area"};
    g_autofree char *definition = mg_describe_definition(executions);
    g_autofree char *caveats = mg_describe_caveats(executions);
    mg_writer_put(writer, (MgName){"each"}, MG_TEXT(sorts[executions->definition.sort]));
    mg_writer_put(writer, (MgName){"definition", N_("Executions")}, MG_TEXT(definition));
    mg_writer_put(writer, (MgName){"unit"},
                  MG_TEXT(mg_executions_are_in_time(executions) ? "ns" : "weight"));
    mg_writer_put(writer, (MgName){"estimated"},
                  MG_TRUTH(executions->runs[0].is_estimated ||
                           executions->runs[executions->n_runs - 1].is_estimated));
    if (caveats != NULL)
        mg_writer_put(writer, (MgName){"note", N_("Note")}, MG_TEXT(caveats));
}

void mg_report_executions(MgWriter *writer, const MgExecutions *executions, const bool *members)
{
    const MgName columns[] = {{"run", executions->n_runs > 1 ? N_("Run") : NULL},
                              {"resource", N_("Resource")},
                              {"start_ns", N_("Start")},
                              {"duration_ns", N_("Duration")},
                              {"self_ns", N_("Self")},
                              {"cpu_ns", N_("CPU")},
                              {"unfinished"},
                              {"anomaly"}};
    const bool is_time = mg_executions_are_in_time(executions);
    bool has_cpu = false;
    for (size_t i = 0; i < executions->list.length; i++)
        has_cpu |= executions->list.items[i].cpu != MG_UNKNOWN_TIME;
    put_definition(writer, executions);
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(executions->runs[0].trace->origin));
    if (!has_cpu)
        mg_writer_put(writer, (MgName){"cpu_note", N_("CPU time")},
                      MG_TEXT(_("unknown without scheduler events or thread clocks")));
    mg_writer_begin_table(writer, "executions", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        if (members != NULL && !members[i])
            continue;
        g_autofree char *path =
            mg_trace_dup_path(executions->runs[execution->run].trace, execution->resource);
        if (!mg_writer_add_row(
                writer,
                (MgValue[]){
                    MG_TEXT(execution->run > 0 ? "b" : "a"), MG_TEXT(path),
                    MG_TIME(execution->start),
                    is_time ? MG_TIME(execution->duration) : MG_INTEGER(execution->duration),
                    is_time ? MG_TIME(execution->self) : MG_INTEGER(execution->self),
                    execution->cpu != MG_UNKNOWN_TIME ? MG_TIME(execution->cpu) : MG_NOTHING,
                    MG_TRUTH(execution->is_unfinished),
                    execution->anomaly >= 0 ? MG_REAL((double)execution->anomaly / MG_METRIC_ONE)
                                            : MG_NOTHING}))
            break;
    }
    mg_writer_end_table(writer);
}

static char *dup_path_as_json(const MgExecutions *executions, MgPathId path)
{
    g_autofree const char **names = mg_executions_dup_names(executions, path);
    GString *json = g_string_new("[");
    for (const char **name = names; *name != NULL; name++)
        mg_value_append_json(g_string_append(json, name > names ? ", " : ""), MG_TEXT(*name));
    return g_string_free(g_string_append_c(json, ']'), FALSE);
}

void mg_report_difference(MgWriter *writer, const MgDifference *difference)
{
    static const MgName columns[] = {{"path"},
                                     {"a_ns"},
                                     {"b_ns"},
                                     {"a_self_ns", N_("Self in A")},
                                     {"b_self_ns", N_("Self in B")},
                                     {"a_calls"},
                                     {"b_calls"},
                                     {"change", N_("Change")},
                                     {"beyond_noise", N_("Beyond noise")},
                                     {"label", N_("Path")}};
    const MgExecutions *executions = difference->executions;
    const bool is_time = mg_executions_are_in_time(executions);
    const MgPathMean *as = difference->means[MG_GROUP_A];
    const MgPathMean *bs = difference->means[MG_GROUP_B];
    put_definition(writer, executions);
    mg_writer_put(writer, (MgName){"a_count", N_("In A")},
                  MG_INTEGER(difference->counts[MG_GROUP_A]));
    mg_writer_put(writer, (MgName){"b_count", N_("In B")},
                  MG_INTEGER(difference->counts[MG_GROUP_B]));
    mg_writer_put(writer, (MgName){"a_mean_ns", N_("Mean of A")},
                  make_amount(as->means[MG_COST_TOTAL], is_time));
    mg_writer_put(writer, (MgName){"b_mean_ns", N_("Mean of B")},
                  make_amount(bs->means[MG_COST_TOTAL], is_time));
    mg_writer_begin_table(writer, "paths", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < difference->ranking.length; i++) {
        const MgPathId path = difference->ranking.items[i];
        const MgCertainty certainty = mg_difference_has_both(difference)
                                          ? mg_difference_judge(difference, path, MG_COST_SELF)
                                          : MG_NOISE_UNKNOWN;
        g_autofree char *json = dup_path_as_json(executions, path);
        g_autofree char *change = mg_describe_change(difference, path, MG_COST_SELF);
        g_autofree char *label = mg_describe_path(executions, path, SHOWN_FRAMES);
        if (!mg_writer_add_row(
                writer,
                (MgValue[]){MG_JSON(json), make_amount(as[path].means[MG_COST_TOTAL], is_time),
                            make_amount(bs[path].means[MG_COST_TOTAL], is_time),
                            make_amount(as[path].means[MG_COST_SELF], is_time),
                            make_amount(bs[path].means[MG_COST_SELF], is_time),
                            MG_REAL(as[path].n_calls), MG_REAL(bs[path].n_calls),
                            mg_difference_has_both(difference) ? MG_TEXT(change) : MG_NOTHING,
                            certainty != MG_NOISE_UNKNOWN ? MG_TRUTH(certainty == MG_BEYOND_NOISE)
                                                          : MG_NOTHING,
                            MG_TEXT(label)}))
            break;
    }
    mg_writer_end_table(writer);
}

static int compare_totals(const void *first, const void *second, void *means)
{
    const MgPathMean *a = (const MgPathMean *)means + *(const MgPathId *)first;
    const MgPathMean *b = (const MgPathMean *)means + *(const MgPathId *)second;
    return a->means[MG_COST_TOTAL] != b->means[MG_COST_TOTAL]
               ? (a->means[MG_COST_TOTAL] > b->means[MG_COST_TOTAL] ? -1 : 1)
           : a < b ? -1
                   : 1;
}

void mg_report_latency(MgWriter *writer, const MgDifference *bounds)
{
    static const MgName columns[] = {{"path"},
                                     {"conservative_ns", N_("At least")},
                                     {"aggressive_ns", N_("At most")},
                                     {"conservative_self_ns", N_("Self")},
                                     {"aggressive_self_ns"},
                                     {"calls", N_("Calls seen")},
                                     {"label", N_("Path")}};
    g_autofree MgPathId *order =
        g_memdup2(bounds->ranking.items, bounds->ranking.length * sizeof *order);
    g_qsort_with_data(order, (int)bounds->ranking.length, sizeof *order,
                      (GCompareDataFunc)compare_totals, bounds->means[MG_GROUP_B]);
    mg_writer_put(writer, (MgName){"note", N_("Note")},
                  MG_TEXT(_("These times are estimates, from the stacks on kernel events.")));
    mg_writer_put(writer, (MgName){"origin_ns"},
                  MG_TIME(bounds->executions->runs[0].trace->origin));
    mg_writer_begin_table(writer, "paths", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < bounds->ranking.length; i++) {
        const MgPathMean *least = &bounds->means[MG_GROUP_A][order[i]];
        const MgPathMean *most = &bounds->means[MG_GROUP_B][order[i]];
        g_autofree char *json = dup_path_as_json(bounds->executions, order[i]);
        g_autofree char *label = mg_describe_path(bounds->executions, order[i], SHOWN_FRAMES);
        if (!mg_writer_add_row(writer, (MgValue[]){MG_JSON(json),
                                                   make_amount(least->means[MG_COST_TOTAL], true),
                                                   make_amount(most->means[MG_COST_TOTAL], true),
                                                   make_amount(least->means[MG_COST_SELF], true),
                                                   make_amount(most->means[MG_COST_SELF], true),
                                                   MG_INTEGER(most->n_calls), MG_TEXT(label)}))
            break;
    }
    mg_writer_end_table(writer);
}

static void append_folded(GString *line, const MgDifference *difference, MgPathId path)
{
    g_autofree const char **names = mg_executions_dup_names(difference->executions, path);
    for (const char **name = names; *name != NULL; name++) {
        g_autofree char *printable = mg_text_dup_printable(*name);
        g_string_append_printf(line, "%s%s", name > names ? ";" : "",
                               g_strdelimit(printable, ";", ':'));
    }
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        const double self =
            MIN(difference->means[group][path].means[MG_COST_SELF], (double)MG_TIME_MAX);
        /* Other tools read whole numbers best, but a mean count of samples may be small. */
        if (difference->counts[group] > 0 && (self >= 100 || self == floor(self)))
            g_string_append_printf(line, " %lld", llround(self));
        else if (difference->counts[group] > 0)
            g_string_append_printf(line, " %s",
                                   g_ascii_formatd((char[G_ASCII_DTOSTR_BUF_SIZE]){0},
                                                   G_ASCII_DTOSTR_BUF_SIZE, "%.3f", self));
    }
    g_string_append_c(line, '\n');
}

bool mg_write_folded(const MgDifference *difference, const char *path, GError **error)
{
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; output != NULL && i < difference->ranking.length; i++) {
        const MgPathId ranked = difference->ranking.items[i];
        if (difference->means[MG_GROUP_A][ranked].means[MG_COST_SELF] +
                difference->means[MG_GROUP_B][ranked].means[MG_COST_SELF] ==
            0)
            continue;
        append_folded(g_string_truncate(line, 0), difference, ranked);
        if (!mg_output_write(output, (MgSpan){line->str, line->len}))
            break;
    }
    return output != NULL && mg_output_commit(output, error);
}

static MgValue make_name(const char *name)
{
    return name != NULL ? MG_TEXT(name) : MG_NOTHING;
}

static MgValue make_measured(const MgRunChanges *changes, double amount)
{
    return mg_measure_is_of_states(changes->measure) ? make_amount(amount, true) : MG_REAL(amount);
}

void mg_report_run_changes(MgWriter *writer, const MgRunChanges *changes, MgStatsTable table)
{
    static const MgName of_kinds[] = {{"name", N_("Kind")},         {"b_name"},
                                      {"a", N_("A, per resource")}, {"b", N_("B, per resource")},
                                      {"change", N_("Change")},     {"a_total", N_("All of A")},
                                      {"b_total", N_("All of B")}};
    static const MgName of_resources[] = {{"resource", N_("Resource")},
                                          {"b_resource"},
                                          {"a", N_("A")},
                                          {"b", N_("B")},
                                          {"change", N_("Change")},
                                          {"kind", N_("Most in")},
                                          {"kind_change", N_("By")}};
    const bool is_kinds = table == MG_BY_KIND;
    mg_writer_begin_table(writer, is_kinds ? "kinds" : "resources",
                          is_kinds ? of_kinds : of_resources, G_N_ELEMENTS(of_kinds));
    for (size_t i = 0; i < changes->tables[table].length; i++) {
        const MgRunChange *row = &changes->tables[table].items[i];
        mg_writer_add_row(
            writer,
            (MgValue[]){MG_TEXT(row->names[row->names[0] == NULL]), make_name(row->names[1]),
                        make_measured(changes, row->amounts[0]),
                        make_measured(changes, row->amounts[1]),
                        make_measured(changes, row->amounts[1] - row->amounts[0]),
                        is_kinds ? make_measured(changes, row->totals[0]) : make_name(row->kind),
                        make_measured(changes, is_kinds ? row->totals[1] : row->kind_change)});
    }
    mg_writer_end_table(writer);
}
