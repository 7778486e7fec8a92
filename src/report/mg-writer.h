/* Writes one result as aligned text, CSV or JSON. A report says what it holds once, as named values
 * and tables, and the writer escapes it for its format. CSV and JSON are streamed, so a table may
 * have any number of rows. */
#pragma once

#include "base/mg-output.h"
#include "base/mg-progress.h"
#include "trace/mg-trace.h"

typedef enum {
    MG_WRITE_TEXT,
    MG_WRITE_CSV, /* the tables alone */
    MG_WRITE_JSON,
} MgWriteFormat;

typedef enum {
    MG_VALUE_NONE,
    MG_VALUE_TEXT,
    MG_VALUE_INTEGER,
    MG_VALUE_BYTES, /* an integer, which people see with its unit */
    MG_VALUE_REAL,
    MG_VALUE_SHARE, /* a real in [0, 1], which people see as a percentage */
    MG_VALUE_TIME,
    MG_VALUE_TRUTH,
    MG_VALUE_JSON, /* text that is JSON already */
} MgValueType;

typedef struct {
    MgValueType type;
    bool is_huge; /* an integer or a time that needs more than 64 bits, and is in `real` */
    union {
        const char *text;
        int64_t integer;
        double real;
    };
    const char *shown; /* what people see in place of the type's usual form, or NULL */
} MgValue;

#define MG_NOTHING ((MgValue){MG_VALUE_NONE})
#define MG_TEXT(value) ((MgValue){MG_VALUE_TEXT, .text = (value)})
#define MG_INTEGER(value) ((MgValue){MG_VALUE_INTEGER, .integer = (int64_t)(value)})
#define MG_REAL(value) ((MgValue){MG_VALUE_REAL, .real = (value)})
#define MG_SHARE(value) ((MgValue){MG_VALUE_SHARE, .real = (value)})
#define MG_TIME(value) ((MgValue){MG_VALUE_TIME, .integer = (value)})
#define MG_TRUTH(value) ((MgValue){MG_VALUE_TRUTH, .integer = (value)})
#define MG_JSON(value) ((MgValue){MG_VALUE_JSON, .text = (value)})

MgValueType mg_weight_unit_get_type(MgWeightUnit unit);
/* For scripts: "ns", "bytes" or "weight". */
const char *mg_weight_unit_get_name(MgWeightUnit unit);
/* A sum or a mean, of any size. */
MgValue mg_value_from_amount(long double amount, MgWeightUnit unit);
/* Of a value that is a number. */
long double mg_value_get_number(MgValue value);

/* NULL is nothing. */
static inline MgValue mg_value_from_text(const char *text)
{
    return text != NULL ? MG_TEXT(text) : MG_NOTHING;
}

static inline bool mg_value_is_text(MgValue value)
{
    return value.type == MG_VALUE_TEXT || value.type == MG_VALUE_JSON;
}

typedef struct {
    const char *key;   /* for scripts */
    const char *label; /* for people, not yet translated; NULL leaves it out of text */
} MgName;

typedef struct MgWriter MgWriter;

/* Text shows at most `max_text_rows` of each table, or all for 0. */
MgWriter *mg_writer_new(MgOutput *output, MgWriteFormat format, size_t max_text_rows);
void mg_writer_free(MgWriter *writer);
/* Has a long table stop short once `progress` is cancelled. Do not finish the writer then. */
void mg_writer_heed(MgWriter *writer, const MgProgress *progress);
bool mg_writer_finish(MgWriter *writer, GError **error);

MgWriteFormat mg_writer_get_format(const MgWriter *writer);

void mg_writer_put(MgWriter *writer, MgName name, MgValue value);
/* `columns` must last until the table ends. */
void mg_writer_begin_table(MgWriter *writer, const char *key, const MgName *columns,
                           size_t n_columns);
/* The same for columns whose keys are any text, and are their labels too. JSON has them as
 * "columns", and each of "rows" as a list. */
void mg_writer_begin_rows(MgWriter *writer, const MgName *columns, size_t n_columns);
/* One value per column. False once the output has failed, so that a long report can stop. */
bool mg_writer_add_row(MgWriter *writer, const MgValue *values);
void mg_writer_end_table(MgWriter *writer);

/* For people; text is made printable. */
char *mg_value_format(MgValue value);
/* Appends `value` as JSON. */
void mg_value_append_json(GString *out, MgValue value);

/* `keys` end in NULL, and need no escaping. */
void mg_json_append_object(GString *out, const char *const *keys, const MgValue *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgWriter, mg_writer_free)
