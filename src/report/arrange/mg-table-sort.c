/* Texts are replaced by their ranks, so that millions of rows are sorted by numbers alone. */
#include "report/arrange/mg-table-sort.h"

#include "base/mg-strings.h"
#include "base/mg-text.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    IS_NUMBER,
    IS_TEXT,
    IS_NOTHING,
} KeyClass;

typedef struct {
    double key;
    size_t row;
    uint32_t name; /* of its first column */
    KeyClass class;
} SortKey;

static int compare_texts(const void *first, const void *second, void *texts)
{
    return mg_text_compare_naturally(mg_strings_get(texts, *(const MgStringId *)first),
                                     mg_strings_get(texts, *(const MgStringId *)second));
}

static uint32_t *dup_ranks(MgStrings *texts)
{
    const uint32_t count = mg_strings_count(texts);
    g_autofree MgStringId *sorted = g_new(MgStringId, count + 1);
    uint32_t *ranks = g_new0(uint32_t, count + 1);
    for (MgStringId id = 0; id < count; id++)
        sorted[id] = id;
    qsort_r(sorted, count, sizeof *sorted, compare_texts, texts);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[sorted[rank]] = rank;
    return ranks;
}

static int compare_keys(const void *first, const void *second)
{
    const SortKey *a = first;
    const SortKey *b = second;
    if (a->class != b->class)
        return a->class < b->class ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->name != b->name)
        return a->name < b->name ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static SortKey make_key(MgTable *table, size_t row, size_t column, MgStrings *texts)
{
    const MgValue name = mg_table_get_cell(table, row, 0);
    SortKey key = {0, row,
                   mg_strings_intern(texts, mg_span(mg_value_is_text(name) ? name.text : "")),
                   IS_NOTHING};
    const MgValue value = mg_table_get_cell(table, row, column);
    if (mg_value_is_text(value)) {
        key.class = IS_TEXT;
        key.key = mg_strings_intern(texts, mg_span(value.text));
    } else if (value.type != MG_VALUE_NONE && !isnan(mg_value_get_number(value))) {
        key.class = IS_NUMBER;
        key.key = -(double)mg_value_get_number(value);
    }
    return key;
}

void mg_table_sort(MgTable *table, size_t column, bool is_reversed, const MgProgress *progress)
{
    g_return_if_fail(table != NULL && column < table->n_columns);
    const size_t count = table->n_rows;
    g_auto(MgStrings) texts = {0};
    g_autofree SortKey *keys = g_new(SortKey, count + 1);
    for (size_t place = 0; place < count; place++) {
        if (mg_progress_is_cancelled(progress))
            return;
        keys[place] = make_key(table, mg_table_get_row(table, place), column, &texts);
    }
    g_autofree uint32_t *ranks = dup_ranks(&texts);
    for (SortKey *key = keys; key < keys + count; key++) {
        key->name = ranks[key->name];
        key->key = key->class == IS_TEXT ? ranks[(size_t)key->key] : key->key;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    table->order = g_renew(size_t, table->order, count + 1);
    for (size_t i = 0; i < count; i++)
        table->order[is_reversed ? count - 1 - i : i] = keys[i].row;
}
