#include "report/tables/mg-change-tables.h"

#include "report/mg-describe-comparison.h"

static MgStatsTable get_subject(const MgTable *table)
{
    return table->type == &mg_kind_changes_table ||
                   table->type == &mg_change_list_tables[MG_BY_KIND]
               ? MG_BY_KIND
               : MG_BY_RESOURCE;
}

static size_t count_changes(MgTable *table)
{
    const MgRunChanges *changes = table->value;
    for (size_t i = 0; i < table->n_columns && !mg_measure_is_of_states(changes->measure); i++)
        table->columns[i].type =
            table->columns[i].type == MG_VALUE_TIME ? MG_VALUE_REAL : table->columns[i].type;
    return changes->tables[get_subject(table)].length;
}

static MgValue make_measured(const MgRunChanges *changes, double amount)
{
    return mg_measure_is_of_states(changes->measure) ? mg_value_from_amount(amount, MG_WEIGHT_TIME)
                                                     : MG_REAL(amount);
}

static bool fill_change(MgTable *table, size_t index)
{
    const MgRunChanges *changes = table->value;
    const MgRunChange *row = &changes->tables[get_subject(table)].items[index];
    const bool is_kind = get_subject(table) == MG_BY_KIND;
    return MG_SET_CELLS(
        table, MG_TEXT(row->names[row->names[0] == NULL]), mg_value_from_text(row->names[1]),
        make_measured(changes, row->amounts[0]), make_measured(changes, row->amounts[1]),
        make_measured(changes, row->amounts[1] - row->amounts[0]),
        is_kind ? make_measured(changes, row->totals[0]) : mg_value_from_text(row->kind),
        make_measured(changes, is_kind ? row->totals[1] : row->kind_change));
}

const MgTableType mg_kind_changes_table = {
    .name = "changes",
    .key = "kinds",
    .result = &mg_changes_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Kind")},
                {"b_name", MG_VALUE_TEXT},
                {"a", MG_VALUE_TIME, N_("A, per resource")},
                {"b", MG_VALUE_TIME, N_("B, per resource")},
                {"change", MG_VALUE_TIME, N_("Change")},
                {"a_total", MG_VALUE_TIME, N_("All of A")},
                {"b_total", MG_VALUE_TIME, N_("All of B")}},
    .prepare = count_changes,
    .fill = fill_change,
};

const MgTableType mg_resource_changes_table = {
    .key = "resources",
    .result = &mg_changes_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("Resource")},
                {"b_resource", MG_VALUE_TEXT},
                {"a", MG_VALUE_TIME, N_("A")},
                {"b", MG_VALUE_TIME, N_("B")},
                {"change", MG_VALUE_TIME, N_("Change")},
                {"kind", MG_VALUE_TEXT, N_("Most in")},
                {"kind_change", MG_VALUE_TIME, N_("By")}},
    .prepare = count_changes,
    .fill = fill_change,
};

static char *describe_detail(const MgRunChange *row, bool is_kind, bool is_time)
{
    g_autofree char *a = mg_describe_amount(row->totals[0], is_time);
    g_autofree char *b = mg_describe_amount(row->totals[1], is_time);
    g_autofree char *change = mg_describe_signed_amount(row->kind_change, is_time);
    return is_kind             ? g_strdup_printf("%s → %s", a, b)
           : row->kind != NULL ? g_strdup_printf("%s  %s", row->kind, change)
                               : g_strdup("");
}

static bool fill_listed_change(MgTable *table, size_t index)
{
    const MgRunChanges *changes = table->value;
    const MgRunChange *row = &changes->tables[get_subject(table)].items[index];
    const bool is_time = mg_measure_is_of_states(changes->measure);
    const double change = row->amounts[1] - row->amounts[0];
    MgValue amounts[G_N_ELEMENTS(row->amounts)];
    for (size_t side = 0; side < G_N_ELEMENTS(amounts); side++)
        amounts[side] = row->names[side] != NULL
                            ? mg_table_show_as(table, make_measured(changes, row->amounts[side]),
                                               mg_describe_amount(row->amounts[side], is_time))
                            : MG_NOTHING;
    return MG_SET_CELLS(
        table, MG_TEXT(row->names[row->names[0] == NULL]), amounts[0], amounts[1],
        mg_table_show_as(table, make_measured(changes, change),
                         mg_describe_signed_amount(change, is_time)),
        mg_table_take_text(table, mg_describe_ratio(row->amounts[0], row->amounts[1])),
        mg_table_take_text(table, describe_detail(row, get_subject(table) == MG_BY_KIND, is_time)));
}

#define CHANGE_LIST(subject, detail)                                                               \
    {                                                                                              \
        .result = &mg_changes_result,                                                              \
        .columns = {{"name", MG_VALUE_TEXT, subject},                                              \
                    {"a", MG_VALUE_TIME, N_("In A"), 70},                                          \
                    {"b", MG_VALUE_TIME, N_("In B"), 70},                                          \
                    {"change", MG_VALUE_TIME, N_("Change"), 78},                                   \
                    {"ratio", MG_VALUE_TEXT, N_("Relative"), 62},                                  \
                    {"detail", MG_VALUE_TEXT, detail}},                                            \
        .prepare = count_changes, .fill = fill_listed_change,                                      \
    }

const MgTableType mg_change_list_tables[MG_N_STATS_TABLES] = {
    [MG_BY_KIND] = CHANGE_LIST(N_("Kind, as a mean over the resources"), N_("Over all of them")),
    [MG_BY_RESOURCE] = CHANGE_LIST(N_("Resource"), N_("Most in")),
};
