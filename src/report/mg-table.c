#include "report/mg-table.h"

MgTable *mg_table_new(const MgTableType *type, const void *value, bool is_for_people)
{
    g_return_val_if_fail(type != NULL && value != NULL, NULL);
    MgTable *table = MG_BOX(MgTable, type, value, is_for_people, .filled = SIZE_MAX,
                            .texts = g_ptr_array_new_with_free_func(g_free));
    for (; type->columns[table->n_columns].key != NULL; table->n_columns++)
        table->columns[table->n_columns] = type->columns[table->n_columns];
    table->n_rows = type->prepare(table);
    return table;
}

void mg_table_free(MgTable *table)
{
    g_return_if_fail(table != NULL);
    if (table->state != NULL)
        table->type->free_state(table->state);
    g_ptr_array_unref(table->texts);
    g_free(table->order);
    g_free(table);
}

MgValue mg_table_take_text(MgTable *table, char *text)
{
    g_ptr_array_add(table->texts, text);
    return mg_value_from_text(text);
}

MgValue mg_table_take_json(MgTable *table, GString *json)
{
    return json != NULL ? MG_JSON(mg_table_take_text(table, g_string_free(json, FALSE)).text)
                        : MG_NOTHING;
}

MgValue mg_table_show_as(MgTable *table, MgValue value, char *text)
{
    value.shown = mg_table_take_text(table, text).text;
    return value;
}

static void forget_row(MgTable *table)
{
    if (table->texts->len > 0)
        g_ptr_array_set_size(table->texts, 0);
    table->filled = SIZE_MAX;
}

static bool fill(MgTable *table, size_t row)
{
    forget_row(table);
    if (!table->type->fill(table, row))
        return false;
    for (size_t i = 0; i < table->n_columns; i++)
        g_warn_if_fail(table->cells[i].type == table->columns[i].type ||
                       table->cells[i].type == MG_VALUE_NONE ||
                       table->columns[i].type == MG_VALUE_NONE || table->columns[i].key == NULL);
    table->filled = row;
    return true;
}

const MgValue *mg_table_read(MgTable *table, size_t place)
{
    g_return_val_if_fail(table != NULL && place < table->n_rows, NULL);
    return fill(table, mg_table_get_row(table, place)) ? table->cells : NULL;
}

MgValue mg_table_get_cell(MgTable *table, size_t row, size_t column)
{
    g_return_val_if_fail(table != NULL && column < table->n_columns, MG_NOTHING);
    if (table->type->get_cell != NULL) {
        forget_row(table);
        return table->type->get_cell(table, row, column);
    }
    return table->filled == row || fill(table, row) ? table->cells[column] : MG_NOTHING;
}

void mg_table_write(MgTable *table, MgWriter *writer)
{
    g_return_if_fail(table != NULL && writer != NULL);
    MgName names[MG_MAX_COLUMNS];
    size_t written[MG_MAX_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < table->n_columns; i++) {
        names[count] = (MgName){table->columns[i].key, table->columns[i].label};
        written[count] = i;
        count += table->columns[i].key != NULL;
    }
    mg_writer_begin_table(writer, table->type->key, names, count);
    for (size_t place = 0; place < table->n_rows; place++) {
        if (mg_table_read(table, place) == NULL)
            continue;
        for (size_t i = 0; i < count && count < table->n_columns; i++)
            table->cells[i] = table->cells[written[i]];
        table->filled = SIZE_MAX;
        if (!mg_writer_add_row(writer, table->cells))
            break;
    }
    mg_writer_end_table(writer);
}

void mg_report_rows(MgWriter *writer, const MgTableType *type, const void *value)
{
    g_return_if_fail(writer != NULL && type != NULL && value != NULL);
    g_autoptr(MgTable) table =
        mg_table_new(type, value, mg_writer_get_format(writer) == MG_WRITE_TEXT);
    mg_table_write(table, writer);
}

void mg_report(MgWriter *writer, const MgTableType *type, const void *value)
{
    g_return_if_fail(writer != NULL && type != NULL && value != NULL);
    if (type->put_facts != NULL)
        type->put_facts(writer, value);
    mg_report_rows(writer, type, value);
}
