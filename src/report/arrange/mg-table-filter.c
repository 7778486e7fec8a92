#include "report/arrange/mg-table-filter.h"

#include "base/mg-text.h"

#include <math.h>

typedef struct {
    char relation; /* one of "=!<>", or 0 for a bare word */
    bool takes_equal;
    MgRowProperty property;
    const char *text;
    long double number; /* that the text stands for, or NAN */
} RowCondition;

MgRowProperty mg_table_find_property(const MgTable *table, const char *name)
{
    g_return_val_if_fail(table != NULL && name != NULL, (MgRowProperty){0});
    for (size_t i = 0; i < table->n_columns; i++) {
        const MgColumn *column = &table->columns[i];
        if (column->key != NULL &&
            (g_ascii_strcasecmp(column->key, name) == 0 ||
             (column->label != NULL && g_ascii_strcasecmp(_(column->label), name) == 0)))
            return (MgRowProperty){i};
    }
    return (MgRowProperty){SIZE_MAX, name};
}

MgValue mg_table_get_property(MgTable *table, size_t row, MgRowProperty property)
{
    if (property.column != SIZE_MAX)
        return mg_table_get_cell(table, row, property.column);
    return table->type->get_field != NULL ? table->type->get_field(table, row, property.field)
                                          : MG_NOTHING;
}

static long double read_number(const char *text)
{
    int64_t integer = 0;
    double real = 0;
    if (mg_text_parse_integer(mg_span(text), &integer) || mg_time_parse_with_unit(text, &integer))
        return integer;
    return mg_text_parse_double(mg_span(text), &real) || mg_text_parse_percent(mg_span(text), &real)
               ? real
               : NAN;
}

/* It cuts `word` at its relation, and borrows both halves. */
static RowCondition read_condition(const MgTable *table, char *word)
{
    char *sign = word + strcspn(word, "=!<>");
    if (sign == word || *sign == '\0' || (*sign == '!' && sign[1] != '='))
        return (RowCondition){.text = word};
    const char relation = *sign;
    const bool is_double = relation != '=' && sign[1] == '=';
    *sign = '\0';
    const MgRowProperty property = mg_table_find_property(table, word);
    if (property.column == SIZE_MAX && table->type->get_field == NULL) {
        *sign = relation;
        return (RowCondition){.text = word};
    }
    const char *text = sign + 1 + is_double;
    return (RowCondition){relation, relation == '=' || (is_double && relation != '!'), property,
                          text, read_number(text)};
}

static bool has_word(MgTable *table, size_t row, const char *word)
{
    for (size_t i = 0; i < table->n_columns; i++) {
        const MgValueType type = table->columns[i].type;
        if (table->columns[i].label == NULL || (type != MG_VALUE_TEXT && type != MG_VALUE_NONE))
            continue;
        const MgValue value = mg_table_get_cell(table, row, i);
        if (mg_value_is_text(value) && strcasestr(value.text, word) != NULL)
            return true;
    }
    return false;
}

static bool holds(MgTable *table, size_t row, const RowCondition *condition)
{
    if (condition->relation == 0)
        return has_word(table, row, condition->text);
    const MgValue value = mg_table_get_property(table, row, condition->property);
    const bool is_text = value.type == MG_VALUE_NONE || mg_value_is_text(value);
    if (condition->relation == '=' || condition->relation == '!')
        return (is_text
                    ? strcmp(value.type != MG_VALUE_NONE ? value.text : "", condition->text) == 0
                    : mg_value_get_number(value) == condition->number) == condition->takes_equal;
    const long double number = value.type == MG_VALUE_NONE ? NAN
                               : is_text                   ? read_number(value.text)
                                                           : mg_value_get_number(value);
    return (condition->takes_equal && number == condition->number) ||
           (condition->relation == '<' ? number < condition->number : number > condition->number);
}

void mg_table_filter(MgTable *table, const char *filter, const MgProgress *progress)
{
    g_return_if_fail(table != NULL && filter != NULL);
    g_auto(GStrv) words = NULL;
    /* A quote may still be open, while the filter is being typed. */
    if (!g_shell_parse_argv(filter, NULL, &words, NULL))
        words = g_strsplit(filter, " ", -1);
    const guint count = g_strv_length(words);
    g_autofree RowCondition *conditions = g_new(RowCondition, count + 1);
    for (guint i = 0; i < count; i++)
        conditions[i] = read_condition(table, words[i]);
    size_t *kept = g_new(size_t, table->n_rows + 1);
    size_t n_kept = 0;
    for (size_t place = 0; place < table->n_rows && !mg_progress_is_cancelled(progress); place++) {
        const size_t row = kept[n_kept] = mg_table_get_row(table, place);
        guint i = 0;
        while (i < count && holds(table, row, &conditions[i]))
            i++;
        n_kept += i == count;
    }
    g_free(table->order);
    table->order = g_renew(size_t, kept, n_kept + 1);
    table->n_rows = n_kept;
}

char *mg_table_filter_dup_condition(const char *name, const char *value)
{
    g_return_val_if_fail(name != NULL && value != NULL, NULL);
    g_autofree char *condition = g_strconcat(name, "=", value, NULL);
    return strpbrk(condition, " \t\n'\"\\#") != NULL ? g_shell_quote(condition)
                                                     : g_steal_pointer(&condition);
}
