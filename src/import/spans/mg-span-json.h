/* What the JSON formats of spans share. A file is documents one after another, whose lists are read
 * an item at a time. */
#pragma once

#include "import/mg-reader.h"
#include "import/spans/mg-span-tape.h"
#include "import/trace-event/mg-json-scan.h"

typedef struct {
    MgSpanTape *tape;
    uint64_t byte; /* where the item starts in the file, from 1 */
    /* For text with escapes. */
    GString *key;
    GString *value;
    GString *name;
    GString *trace_id;
} MgSpanJson;

typedef struct {
    /* The members that hold the items, or the objects that do. Without any, only lists hold them.
     */
    const char *wrappers[4];
    /* Where a document may be an item itself: a key that only an item starts with; or NULL. */
    const char *item_key;
    /* False if the object is malformed. It runs on any thread. */
    bool (*read_item)(MgSpanJson *json, MgJson item);
} MgSpanJsonFormat;

bool mg_span_json_read(const MgImportJob *job, MgInput *bytes, const MgSpanJsonFormat *format,
                       GError **error);
/* Whether the file is JSON, but not of Trace Events, and has that text near its start. */
bool mg_span_json_mentions(MgHead head, const char *text);

/* 0 unless it is an id, in hexadecimal or base64. */
uint64_t mg_span_json_get_id(MgJson value);
/* In lower-case hexadecimal. */
MgSpan mg_span_json_get_trace_id(const MgSpanJson *json, MgJson value);
/* Negative unless it is a time. */
MgTime mg_span_json_get_time(MgJson value, MgTimeUnit unit);
void mg_span_json_add_attribute(const MgSpanJson *json, MgJson key, MgJson value);

/* Steps into the value at the cursor if `bracket` opens it, or else over it. */
static inline bool mg_span_json_open(MgJsonCursor *cursor, char bracket)
{
    if (mg_json_take(cursor, bracket))
        return true;
    mg_json_read_value(cursor, &(MgJson){0});
    return false;
}

/* Steps into a list's next object, and past the end of the list if there is none. */
static inline bool mg_span_json_next_object(MgJsonCursor *cursor)
{
    mg_json_take(cursor, ',');
    return !mg_json_take(cursor, ']') && mg_json_take(cursor, '{');
}

/* Reads an object's next key, or steps past its end. */
static inline bool mg_span_json_next_key(MgJsonCursor *cursor, MgJson *key)
{
    return !mg_json_take(cursor, '}') && mg_json_read_key(cursor, key);
}

/* Absent if it is malformed. */
static inline MgJson mg_span_json_take_value(MgJsonCursor *cursor)
{
    MgJson value;
    return mg_json_read_value(cursor, &value) ? value : (MgJson){MG_JSON_ABSENT, {""}};
}

/* Empty for what is absent or null. */
static inline MgSpan mg_span_json_get_text(MgJson value, GString *buffer)
{
    const bool is_null = value.type == MG_JSON_WORD && mg_span_is(value.text, "null");
    return value.type == MG_JSON_ABSENT || is_null ? mg_span("") : mg_json_get_text(value, buffer);
}

extern const MgSpanJsonFormat mg_otlp_json_format;
