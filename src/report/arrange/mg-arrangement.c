#include "report/arrange/mg-arrangement.h"

#include "base/mg-strings.h"
#include "report/arrange/mg-table-filter.h"
#include "report/arrange/mg-table-sort.h"

typedef enum {
    GROUP_NAME,
    GROUP_COUNT,
    GROUP_TOTAL,
    GROUP_MEAN,
    GROUP_MOST,
    N_GROUP_COLUMNS,
} GroupColumn;

typedef struct {
    size_t count;
    size_t n_amounts;
    long double total;
    long double most;
} RowGroupSums;

typedef struct {
    MgStrings names;
    MG_VECTOR(RowGroupSums) sums;
    char *heading;
    char *total_heading; /* NULL if the rows have no time to add up */
} RowGroups;

MgArrangement mg_arrangement_copy(const MgArrangement *arrangement)
{
    return (MgArrangement){g_strdup(arrangement->filter), g_strdup(arrangement->group),
                           g_strdup(arrangement->order), arrangement->is_reversed};
}

void mg_arrangement_clear(MgArrangement *arrangement)
{
    g_free(arrangement->filter);
    g_free(arrangement->group);
    g_free(arrangement->order);
    *arrangement = (MgArrangement){0};
}

static void row_groups_free(void *data)
{
    RowGroups *groups = data;
    mg_strings_clear(&groups->names);
    g_free(groups->sums.items);
    g_free(groups->heading);
    g_free(groups->total_heading);
    g_free(groups);
}

static size_t count_groups(MgTable *table)
{
    RowGroups *groups = table->state = (RowGroups *)table->value;
    table->columns[GROUP_NAME].label = groups->heading;
    table->columns[GROUP_TOTAL].label = groups->total_heading;
    for (GroupColumn i = GROUP_TOTAL; i < N_GROUP_COLUMNS && groups->total_heading == NULL; i++)
        table->columns[i] = (MgColumn){NULL};
    return groups->sums.length;
}

static bool fill_group(MgTable *table, size_t row)
{
    const RowGroups *groups = table->value;
    const RowGroupSums *sums = &groups->sums.items[row];
    const long double amounts[] = {sums->total, sums->total / MAX(sums->n_amounts, 1), sums->most};
    table->cells[GROUP_NAME] = MG_TEXT(mg_strings_get(&groups->names, (MgStringId)row));
    table->cells[GROUP_NAME].shown = *table->cells[GROUP_NAME].text == '\0' ? _("(none)") : NULL;
    table->cells[GROUP_COUNT] = MG_INTEGER(sums->count);
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++)
        table->cells[GROUP_TOTAL + i] =
            sums->n_amounts > 0 ? mg_value_from_amount(amounts[i], MG_WEIGHT_TIME) : MG_NOTHING;
    return true;
}

static const MgTableType groups_table = {
    .key = "groups",
    .columns = {{"group", MG_VALUE_TEXT},
                {"rows", MG_VALUE_INTEGER, N_("Rows"), 84},
                {"total_ns", MG_VALUE_TIME, NULL, 110},
                {"mean_ns", MG_VALUE_TIME, N_("Mean"), 76},
                {"max_ns", MG_VALUE_TIME, N_("Longest"), 76}},
    .prepare = count_groups,
    .fill = fill_group,
    .free_state = row_groups_free,
};

/* The column of times that it makes sense to add up, or SIZE_MAX. */
static size_t find_amount(const MgTable *table)
{
    static const char *const keys[] = {"duration_ns", "latency_ns", "self_ns", "waiting_ns",
                                       "cost_ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const size_t column = mg_table_find_property(table, keys[i]).column;
        if (column != SIZE_MAX && table->columns[column].label != NULL)
            return column;
    }
    return SIZE_MAX;
}

static MgStringId name_group(RowGroups *groups, MgValue value, GString *buffer)
{
    if (mg_value_is_text(value))
        return mg_strings_intern(&groups->names, mg_span(value.text));
    g_string_truncate(buffer, 0);
    if (value.type != MG_VALUE_NONE)
        mg_value_append_json(buffer,
                             value.type == MG_VALUE_TRUTH ? MG_INTEGER(value.integer) : value);
    return mg_strings_intern(&groups->names, mg_span(buffer->str));
}

static MgTable *group_rows(MgTable *table, const char *name, const MgProgress *progress)
{
    const MgRowProperty property = mg_table_find_property(table, name);
    const size_t amount = find_amount(table);
    const char *label = property.column != SIZE_MAX ? table->columns[property.column].label : NULL;
    RowGroups *groups = MG_BOX(
        RowGroups, .heading = g_strdup(label != NULL ? label : name),
        amount != SIZE_MAX ? g_strdup_printf(_("%s, in all"), _(table->columns[amount].label))
                           : NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (size_t place = 0; place < table->n_rows && !mg_progress_is_cancelled(progress); place++) {
        const size_t row = mg_table_get_row(table, place);
        const MgStringId id =
            name_group(groups, mg_table_get_property(table, row, property), buffer);
        if (id == groups->sums.length)
            mg_vector_push(&groups->sums, (RowGroupSums){0});
        RowGroupSums *sums = &groups->sums.items[id];
        const MgValue value =
            amount != SIZE_MAX ? mg_table_get_cell(table, row, amount) : MG_NOTHING;
        sums->count++;
        if (value.type != MG_VALUE_TIME)
            continue;
        sums->n_amounts++;
        sums->total += mg_value_get_number(value);
        sums->most = MAX(sums->most, mg_value_get_number(value));
    }
    MgTable *grouped = mg_table_new(&groups_table, groups, true);
    mg_table_sort(grouped, amount != SIZE_MAX ? GROUP_TOTAL : GROUP_COUNT, false, progress);
    return grouped;
}

MgTable *mg_table_new_arranged(const MgTableType *type, const void *value,
                               const MgArrangement *arrangement, const MgProgress *progress)
{
    g_return_val_if_fail(type != NULL && value != NULL && arrangement != NULL, NULL);
    MgTable *table = mg_table_new(type, value, true);
    if (arrangement->filter != NULL)
        mg_table_filter(table, arrangement->filter, progress);
    if (arrangement->group != NULL) {
        g_autoptr(MgTable) rows = table;
        table = group_rows(rows, arrangement->group, progress);
    }
    const size_t column = arrangement->order != NULL
                              ? mg_table_find_property(table, arrangement->order).column
                              : SIZE_MAX;
    if (column != SIZE_MAX)
        mg_table_sort(table, column, arrangement->is_reversed, progress);
    return table;
}

char *mg_arrangement_dup_group_filter(const MgArrangement *arrangement, const MgTable *groups,
                                      size_t row)
{
    g_return_val_if_fail(arrangement != NULL && groups != NULL && groups->type == &groups_table,
                         NULL);
    g_autofree char *condition = mg_table_filter_dup_condition(
        arrangement->group,
        mg_strings_get(&((const RowGroups *)groups->value)->names, (MgStringId)row));
    return arrangement->filter != NULL ? g_strjoin(" ", arrangement->filter, condition, NULL)
                                       : g_steal_pointer(&condition);
}
