#include "report/tables/mg-execution-tables.h"

#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"

#include <math.h>

/* Of a path in a line of text. */
#define SHOWN_FRAMES 4
/* Of its callers in the window. */
#define SHOWN_CHARACTERS 34

static void put_definition(MgWriter *writer, const MgExecutions *executions)
{
    static const char *const sorts[] = {"function", "events", "thread", "trace", "request", "area"};
    g_autofree char *definition = mg_describe_definition(executions);
    g_autofree char *caveats = mg_describe_caveats(executions);
    mg_writer_put(writer, (MgName){"each"}, MG_TEXT(sorts[executions->definition.sort]));
    mg_writer_put(writer, (MgName){"definition", N_("Executions")}, MG_TEXT(definition));
    mg_writer_put(writer, (MgName){"unit"},
                  MG_TEXT(mg_weight_unit_get_name(mg_executions_get_unit(executions))));
    bool is_estimated = false;
    for (MgRunId run = 0; run < executions->n_runs; run++)
        is_estimated |= executions->runs[run].is_estimated;
    mg_writer_put(writer, (MgName){"estimated"}, MG_TRUTH(is_estimated));
    if (caveats != NULL)
        mg_writer_put(writer, (MgName){"note", N_("Note")}, MG_TEXT(caveats));
}

/* The columns from `first` to `last` are in the runs' unit. */
static void fit_unit(MgTable *table, const MgExecutions *executions, size_t first, size_t last)
{
    for (size_t i = first; i <= last; i++)
        table->columns[i].type = mg_weight_unit_get_type(mg_executions_get_unit(executions));
}

static void put_executions(MgWriter *writer, const void *groups)
{
    const MgExecutions *executions = ((const MgGroups *)groups)->executions;
    bool has_cpu = false;
    for (size_t i = 0; i < executions->list.length; i++)
        has_cpu |= executions->list.items[i].cpu != MG_UNKNOWN_TIME;
    put_definition(writer, executions);
    const MgTrace *first = executions->runs[0].trace;
    mg_writer_put(writer, (MgName){"origin_ns"},
                  first != NULL ? MG_TIME(first->origin) : MG_NOTHING);
    if (!has_cpu)
        mg_writer_put(writer, (MgName){"cpu_note", N_("CPU time")},
                      MG_TEXT(_("unknown without scheduler events or thread clocks")));
}

static size_t count_executions(MgTable *table)
{
    const MgExecutions *executions = ((const MgGroups *)table->value)->executions;
    table->columns[0].label = executions->n_runs > 1 ? table->columns[0].label : NULL;
    fit_unit(table, executions, 3, 4);
    return executions->list.length;
}

static bool fill_execution(MgTable *table, size_t row)
{
    const MgGroups *groups = table->value;
    const MgExecutions *executions = groups->executions;
    const MgExecution *execution = &executions->list.items[row];
    if (!groups->members[MG_GROUP_A][row])
        return false;
    const MgValueType unit = mg_weight_unit_get_type(mg_executions_get_unit(executions));
    char *run = mg_run_dup_label(execution->run);
    *run = g_ascii_tolower(*run);
    return MG_SET_CELLS(
        table, mg_table_take_text(table, run),
        mg_table_take_text(table, mg_execution_dup_resource(executions, execution)),
        MG_TIME(execution->start), {unit, .integer = execution->duration},
        {unit, .integer = execution->self},
        execution->cpu != MG_UNKNOWN_TIME ? MG_TIME(execution->cpu) : MG_NOTHING,
        MG_TRUTH(execution->is_unfinished),
        execution->anomaly >= 0 ? MG_REAL((double)execution->anomaly / MG_METRIC_ONE) : MG_NOTHING);
}

const MgTableType mg_executions_table = {
    .name = "executions",
    .key = "executions",
    .result = &mg_filtered_result,
    .columns = {{"run", MG_VALUE_TEXT, N_("Run")},
                {"resource", MG_VALUE_TEXT, N_("Resource")},
                {"start_ns", MG_VALUE_TIME, N_("Start")},
                {"duration_ns", MG_VALUE_TIME, N_("Duration")},
                {"self_ns", MG_VALUE_TIME, N_("Self")},
                {"cpu_ns", MG_VALUE_TIME, N_("CPU")},
                {"unfinished", MG_VALUE_TRUTH},
                {"anomaly", MG_VALUE_REAL}},
    .prepare = count_executions,
    .fill = fill_execution,
    .put_facts = put_executions,
};

static size_t count_members(MgTable *table)
{
    return ((const MgGrouping *)table->value)->groups->counts[table->type - mg_group_tables];
}

/* The first columns are those of MgMetric. */
static bool fill_member(MgTable *table, size_t row)
{
    const MgGrouping *grouping = table->value;
    const MgExecutions *executions = grouping->groups->executions;
    const MgExecution *execution =
        &executions->list.items[grouping->longest_first[table->type - mg_group_tables][row]];
    for (MgMetric metric = 0; metric <= MG_METRIC_START; metric++) {
        const int64_t value = mg_execution_get_metric(execution, metric);
        table->cells[metric] =
            value >= 0 ? mg_table_show_as(table, MG_TIME(value),
                                          mg_describe_measure(executions, metric, (double)value))
                       : MG_NOTHING;
    }
    g_autofree char *path = mg_execution_dup_resource(executions, execution);
    g_autofree char *run =
        g_path_get_basename(mg_executions_get_run_name(executions, execution->run));
    table->cells[MG_METRIC_START + 1] = mg_table_take_text(
        table, executions->sides != NULL
                   ? g_strjoin(" ", run, strcmp(path, "/") != 0 ? path : NULL, NULL)
               : executions->n_runs > 1 ? mg_describe_in_run(execution->run, path)
                                        : g_strdup(path));
    return true;
}

#define GROUP_TABLE                                                                                \
    {                                                                                              \
        .result = &mg_grouping_result,                                                             \
        .columns = {{"duration_ns", MG_VALUE_TIME, N_("Duration"), 78},                            \
                    {"self_ns", MG_VALUE_TIME, N_("Self time"), 72},                               \
                    {"cpu_ns", MG_VALUE_TIME, N_("CPU time"), 72},                                 \
                    {"start_ns", MG_VALUE_TIME, N_("Start"), 72},                                  \
                    {"resource", MG_VALUE_TEXT, N_("Resource")}},                                  \
        .prepare = count_members, .fill = fill_member,                                             \
    }

const MgTableType mg_group_tables[MG_N_GROUPS] = {GROUP_TABLE, GROUP_TABLE};

MgValue mg_table_put_path(MgTable *table, const MgExecutions *executions, MgPathId path)
{
    if (table->is_for_people)
        return MG_NOTHING;
    g_autofree const char **names = mg_executions_dup_names(executions, path);
    GString *json = g_string_new("[");
    for (const char **name = names; *name != NULL; name++)
        mg_value_append_json(g_string_append(json, name > names ? ", " : ""), MG_TEXT(*name));
    return mg_table_take_json(table, g_string_append_c(json, ']'));
}

MgValue mg_table_put_path_label(MgTable *table, const MgExecutions *executions, MgPathId path)
{
    return mg_table_take_text(table, mg_describe_path(executions, path, SHOWN_FRAMES));
}

static void put_difference(MgWriter *writer, const void *value)
{
    const MgDifference *difference = value;
    const MgWeightUnit unit = mg_executions_get_unit(difference->executions);
    put_definition(writer, difference->executions);
    mg_writer_put(writer, (MgName){"a_count", N_("In A")},
                  MG_INTEGER(difference->counts[MG_GROUP_A]));
    mg_writer_put(writer, (MgName){"b_count", N_("In B")},
                  MG_INTEGER(difference->counts[MG_GROUP_B]));
    mg_writer_put(writer, (MgName){"a_mean_ns", N_("Mean of A")},
                  mg_value_from_amount(difference->means[MG_GROUP_A]->means[MG_COST_TOTAL], unit));
    mg_writer_put(writer, (MgName){"b_mean_ns", N_("Mean of B")},
                  mg_value_from_amount(difference->means[MG_GROUP_B]->means[MG_COST_TOTAL], unit));
    if (!difference->noise.is_by_run || !mg_difference_has_both(difference))
        return;
    const MgNoise *noise = &difference->noise;
    const MgMeanPair whole = mg_difference_get_pair(difference, MG_ROOT_PATH);
    const double margin = mg_noise_get_margin(noise, whole, MG_COST_TOTAL);
    g_autofree char *interval = mg_describe_margin(noise, whole, MG_COST_TOTAL, unit);
    g_autofree char *text =
        g_strjoin(", ", interval, mg_describe_verdict(noise, whole, MG_COST_TOTAL), NULL);
    mg_writer_put(writer, (MgName){"change", N_("Change")}, MG_TEXT(text));
    mg_writer_put(writer, (MgName){"margin_ns"},
                  isnan(margin) ? MG_NOTHING : mg_value_from_amount(margin, unit));
    mg_writer_put(writer, (MgName){"significant"},
                  isnan(margin)
                      ? MG_NOTHING
                      : MG_TRUTH(mg_noise_judge(noise, whole, MG_COST_TOTAL) == MG_BEYOND_NOISE));
    mg_writer_put(writer, (MgName){"a_runs"}, MG_INTEGER(noise->n_units[MG_GROUP_A]));
    mg_writer_put(writer, (MgName){"b_runs"}, MG_INTEGER(noise->n_units[MG_GROUP_B]));
}

static size_t count_paths(MgTable *table)
{
    const MgDifference *difference = table->value;
    fit_unit(table, difference->executions, 1, 4);
    fit_unit(table, difference->executions, table->n_columns - 1, table->n_columns - 1);
    return difference->ranking.length;
}

static bool fill_path(MgTable *table, size_t row)
{
    const MgDifference *difference = table->value;
    const MgPathId path = difference->ranking.items[row];
    const MgPathMean *a = &difference->means[MG_GROUP_A][path];
    const MgPathMean *b = &difference->means[MG_GROUP_B][path];
    const MgWeightUnit unit = mg_executions_get_unit(difference->executions);
    const bool has_both = mg_difference_has_both(difference);
    const MgCertainty certainty =
        has_both ? mg_difference_judge(difference, path, MG_COST_SELF) : MG_NOISE_UNKNOWN;
    const double margin =
        has_both && !table->is_for_people
            ? mg_noise_get_margin(&difference->noise, mg_difference_get_pair(difference, path),
                                  MG_COST_SELF)
            : NAN;
    return MG_SET_CELLS(
        table, mg_table_put_path(table, difference->executions, path),
        mg_value_from_amount(a->means[MG_COST_TOTAL], unit),
        mg_value_from_amount(b->means[MG_COST_TOTAL], unit),
        mg_value_from_amount(a->means[MG_COST_SELF], unit),
        mg_value_from_amount(b->means[MG_COST_SELF], unit), MG_REAL(a->n_calls),
        MG_REAL(b->n_calls),
        mg_table_take_text(table,
                           has_both ? mg_describe_change(difference, path, MG_COST_SELF) : NULL),
        certainty != MG_NOISE_UNKNOWN ? MG_TRUTH(certainty == MG_BEYOND_NOISE) : MG_NOTHING,
        mg_table_put_path_label(table, difference->executions, path),
        isnan(margin) ? MG_NOTHING : mg_value_from_amount(margin, unit));
}

const MgTableType mg_paths_table = {
    .name = "paths",
    .key = "paths",
    .result = &mg_difference_result,
    .columns = {{"path", MG_VALUE_JSON},
                {"a_ns", MG_VALUE_TIME},
                {"b_ns", MG_VALUE_TIME},
                {"a_self_ns", MG_VALUE_TIME, N_("Self in A")},
                {"b_self_ns", MG_VALUE_TIME, N_("Self in B")},
                {"a_calls", MG_VALUE_REAL},
                {"b_calls", MG_VALUE_REAL},
                {"change", MG_VALUE_TEXT, N_("Change")},
                {"beyond_noise", MG_VALUE_TRUTH, N_("Beyond noise")},
                {"label", MG_VALUE_TEXT, N_("Path")},
                {"margin_ns", MG_VALUE_TIME}},
    .prepare = count_paths,
    .fill = fill_path,
    .put_facts = put_difference,
};

/* The nearest first. */
static char *describe_callers(const MgExecutions *executions, MgPathId path)
{
    GString *text = g_string_new(NULL);
    while ((path = executions->paths.items[path].parent) != MG_ROOT_PATH) {
        const char *name = mg_executions_get_name(executions, path);
        const bool is_cut = text->len > 0 && text->len + strlen(name) > SHOWN_CHARACTERS;
        g_string_append_printf(text, "%s%s", text->len > 0 ? " ‹ " : "", is_cut ? "…" : name);
        if (is_cut)
            break;
    }
    return g_string_free(text, FALSE);
}

/* A single group has only its self times, between the first column and the last. */
static size_t count_listed_paths(MgTable *table)
{
    const MgDifference *difference = table->value;
    for (size_t i = 1; i + 1 < table->n_columns && !mg_difference_has_both(difference); i++)
        table->columns[i].label = i == 1 ? N_("Self") : NULL;
    if (difference->executions->is_inverted)
        table->columns[table->n_columns - 1].label = N_("Leads to");
    return difference->ranking.length;
}

static MgValue show_self(MgTable *table, const MgPathMean *mean, MgWeightUnit unit)
{
    const double self = mean->means[MG_COST_SELF];
    return mean->is_present ? mg_table_show_as(table, MG_REAL(self), mg_describe_amount(self, unit))
                            : MG_NOTHING;
}

static bool fill_listed_path(MgTable *table, size_t row)
{
    const MgDifference *difference = table->value;
    const MgPathId path = difference->ranking.items[row];
    const MgWeightUnit unit = mg_executions_get_unit(difference->executions);
    const double change = mg_difference_get_change(difference, path, MG_COST_SELF);
    const MgCertainty certainty = mg_difference_has_both(difference)
                                      ? mg_difference_judge(difference, path, MG_COST_SELF)
                                      : MG_NOISE_UNKNOWN;
    table->is_faint = certainty == MG_WITHIN_NOISE;
    return MG_SET_CELLS(
        table, MG_TEXT(mg_executions_get_name(difference->executions, path)),
        show_self(table, mg_difference_get_only(difference, path), unit),
        show_self(table, &difference->means[MG_GROUP_B][path], unit),
        mg_table_show_as(table, MG_REAL(change), mg_describe_signed_amount(change, unit)),
        mg_table_take_text(table, mg_describe_change(difference, path, MG_COST_SELF)),
        MG_TEXT(certainty == MG_BEYOND_NOISE   ? _("beyond")
                : certainty == MG_WITHIN_NOISE ? _("within")
                                               : _("unknown")),
        mg_table_take_text(table, describe_callers(difference->executions, path)));
}

const MgTableType mg_path_list_table = {
    .result = &mg_difference_result,
    .columns = {{"function", MG_VALUE_TEXT, N_("Function")},
                {"a_self", MG_VALUE_REAL, N_("Self in A"), 66},
                {"b_self", MG_VALUE_REAL, N_("Self in B"), 66},
                {"change", MG_VALUE_REAL, N_("Change"), 74},
                {"ratio", MG_VALUE_TEXT, N_("Relative"), 60},
                {"noise", MG_VALUE_TEXT, N_("Noise"), 60,
                 N_("Whether the change is larger than chance would make it")},
                {"callers", MG_VALUE_TEXT, N_("Called by")}},
    .prepare = count_listed_paths,
    .fill = fill_listed_path,
};

static void append_folded(GString *line, const MgDifference *difference, MgPathId path)
{
    g_autofree const char **names = mg_executions_dup_names(difference->executions, path);
    for (const char **name = names; *name != NULL; name++) {
        g_autofree char *printable = mg_text_dup_printable(*name);
        g_string_append_printf(line, "%s%s", name > names ? ";" : "",
                               g_strdelimit(printable, ";", ':'));
    }
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        const double self = difference->means[group][path].means[MG_COST_SELF];
        /* Other tools read whole numbers best, but a mean count of samples may be small. */
        if (difference->counts[group] > 0 && (self >= 100 || self == floor(self)))
            g_string_append_printf(line, " %.0f", round(self));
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
