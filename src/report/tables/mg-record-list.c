#include "report/tables/mg-record-list.h"

#include "report/mg-describe-items.h"
#include "trace/mg-labels.h"

/* The names of fields are gathered from this many records, evenly spread. */
#define RECORDS_SAMPLED 4000
#define MAX_FIELD_NAMES 60

typedef enum {
    LISTED_START,
    LISTED_LENGTH,
    LISTED_RESOURCE,
    LISTED_NAME,
    LISTED_FIELDS,
    N_LISTED_COLUMNS,
} ListedColumn;

static void free_buffer(void *buffer)
{
    g_string_free(buffer, TRUE);
}

static size_t count_listed(MgTable *table)
{
    table->state = g_string_new(NULL);
    return ((const MgRecordList *)table->value)->listing.items.length;
}

static MgValue get_cell(MgTable *table, size_t row, size_t column)
{
    const MgRecordList *list = table->value;
    const MgItem item = list->listing.items.items[row];
    const MgItemFacts facts = mg_item_get_facts(list->trace, item);
    switch (column) {
    case LISTED_START:
        return MG_TIME(facts.start);
    case LISTED_LENGTH:
        return item.type != MG_ITEM_EVENT ? MG_TIME(facts.end - facts.start)
                                          : (MgValue){.shown = ""};
    case LISTED_RESOURCE:
        return MG_TEXT(mg_trace_get_label(list->trace, facts.resource));
    case LISTED_NAME:
        return MG_TEXT(mg_strings_get(&list->trace->kinds, facts.kind));
    default:
        return facts.fields != MG_NO_FIELDS || item.type >= MG_ITEM_VARIABLE
                   ? mg_table_take_text(table, mg_item_dup_fields(list->trace, item))
                   : MG_TEXT("");
    }
}

static bool fill_listed(MgTable *table, size_t row)
{
    for (ListedColumn column = 0; column < N_LISTED_COLUMNS; column++)
        table->cells[column] = get_cell(table, row, column);
    MgValue *start = &table->cells[LISTED_START];
    *start = mg_table_show_as(table, *start, mg_item_format_time(start->integer));
    return true;
}

static MgValue get_field(MgTable *table, size_t row, const char *name)
{
    const MgRecordList *list = table->value;
    const MgTrace *trace = list->trace;
    const MgFieldsId field =
        mg_fields_find(trace, mg_item_get_facts(trace, list->listing.items.items[row]).fields,
                       mg_trace_find_string(trace, name));
    if (field == MG_NO_FIELDS)
        return MG_NOTHING;
    if (trace->field_keys[field].type == MG_FIELD_INTEGER)
        return MG_INTEGER(trace->field_values[field].integer);
    GString *buffer = g_string_truncate(table->state, 0);
    mg_field_append_value(buffer, trace, field);
    return MG_TEXT(buffer->str);
}

static GStrv list_fields(const MgTable *table)
{
    const MgRecordList *list = table->value;
    const MgTrace *trace = list->trace;
    const size_t count = list->listing.items.length;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(MgIntMap) seen = {0};
    for (size_t row = 0; row < count; row += count / RECORDS_SAMPLED + 1) {
        for (MgFieldsId field = mg_item_get_facts(trace, list->listing.items.items[row]).fields;
             field != MG_NO_FIELDS && seen.length < MAX_FIELD_NAMES;
             field = mg_fields_next(trace, field)) {
            const MgStringId name = trace->field_keys[field].name;
            if (mg_int_map_get(&seen, name) == MG_NONE)
                g_strv_builder_add(names, mg_strings_get(&trace->strings, name));
            mg_int_map_set(&seen, name, true);
        }
    }
    return g_strv_builder_end(names);
}

const MgTableType mg_record_list_table = {
    .key = "records",
    .result = &mg_record_list_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Start"), 112},
                {"duration_ns", MG_VALUE_TIME, N_("Length"), 68},
                {"resource", MG_VALUE_TEXT, N_("Resource")},
                {"name", MG_VALUE_TEXT, N_("Name")},
                {"fields", MG_VALUE_TEXT, N_("Fields"), -200}},
    .prepare = count_listed,
    .fill = fill_listed,
    .free_state = free_buffer,
    .get_cell = get_cell,
    .get_field = get_field,
    .list_fields = list_fields,
};
