/* A table shows a result as rows of typed cells. One declaration serves text, CSV and JSON, and the
 * window's lists; once it is in mg-table-list.c, the window exports it by name. Rows are made when
 * they are asked for, so a table costs no memory of its own. */
#pragma once

#include "base/mg-i18n.h"
#include "report/mg-writer.h"
#include "study/mg-result.h"

#define MG_MAX_COLUMNS 32

typedef struct MgTable MgTable;

/* Its words are not yet translated. */
typedef struct {
    const char *key;   /* for scripts; NULL leaves the column out altogether */
    MgValueType type;  /* which is also its unit. A cell has it, unless either is none */
    const char *label; /* for people; NULL leaves it out of text and of the window */
    int width;         /* in the window: pixels for a number; for text 0, or minus the least */
    const char *tip;   /* what its heading leaves unsaid, or NULL */
} MgColumn;

typedef struct {
    const char *name;           /* in a list of all tables; NULL for one that is in none */
    const char *key;            /* of its list in JSON */
    const MgResultType *result; /* whose value it shows; NULL if it is handed one */
    MgColumn columns[MG_MAX_COLUMNS + 1];
    /* Returns the number of rows. It may also fit `table->columns` to the value, and set `state`.
     */
    size_t (*prepare)(MgTable *table);
    /* Sets the cells, with MG_SET_CELLS(). A sparse table returns false for a row that it lacks. */
    bool (*fill)(MgTable *table, size_t row);
    /* Named values that go before the table in a report; may be NULL. */
    void (*put_facts)(MgWriter *writer, const void *value);
    GDestroyNotify free_state; /* or NULL */
    /* These may be NULL. One cell, without its `shown`, where that is far quicker than `fill`. */
    MgValue (*get_cell)(MgTable *table, size_t row, size_t column);
    /* For rows that have fields beyond their columns: one's value, and the names of them all. */
    MgValue (*get_field)(MgTable *table, size_t row, const char *name);
    GStrv (*list_fields)(const MgTable *table);
} MgTableType;

struct MgTable {
    const MgTableType *type;
    const void *value;
    bool is_for_people; /* text or the window, where a cell may be rounded or put into words */
    MgColumn columns[MG_MAX_COLUMNS];
    size_t n_columns;
    size_t n_rows;
    void *state;
    size_t *order;                 /* the rows as filtered and sorted, or NULL */
    size_t filled;                 /* the row that `cells` are of, or SIZE_MAX */
    MgValue cells[MG_MAX_COLUMNS]; /* of the last row that was read */
    bool is_faint;                 /* that row is of little note */
    GPtrArray *texts;              /* that those cells borrow */
};

/* Borrows `value`. */
MgTable *mg_table_new(const MgTableType *type, const void *value, bool is_for_people);
void mg_table_free(MgTable *table);

/* The cells at a place in the table's order, valid until the next call; NULL if there is no row. */
const MgValue *mg_table_read(MgTable *table, size_t place);
/* One cell of a row, whatever its place; valid until the next read. Not for a sparse table. */
MgValue mg_table_get_cell(MgTable *table, size_t row, size_t column);
/* The row that stands at `place`. */
static inline size_t mg_table_get_row(const MgTable *table, size_t place)
{
    return table->order != NULL ? table->order[place] : place;
}

void mg_table_write(MgTable *table, MgWriter *writer);
/* Writes a table of `value`; the second puts its facts before it. */
void mg_report_rows(MgWriter *writer, const MgTableType *type, const void *value);
void mg_report(MgWriter *writer, const MgTableType *type, const void *value);

/* For `fill`: one value for each column. It yields true, so that it can be returned. */
#define MG_SET_CELLS(table, ...)                                                                   \
    mg_table_set_cells(table, (const MgValue[]){__VA_ARGS__},                                      \
                       sizeof((const MgValue[]){__VA_ARGS__}))

static inline bool mg_table_set_cells(MgTable *table, const MgValue *cells, size_t size)
{
    memcpy(table->cells, cells, size);
    return true;
}

/* These take `text` or `json`, and keep it as long as the row. NULL is nothing. */
MgValue mg_table_take_text(MgTable *table, char *text);
MgValue mg_table_take_json(MgTable *table, GString *json);
/* `value`, which people see as `text`. */
MgValue mg_table_show_as(MgTable *table, MgValue value, char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTable, mg_table_free)
