/* Steps through JSON text without building anything. Values are spans of the text, so numbers keep
 * every digit, and reading can go on after a malformed event, which streaming libraries do not
 * allow.
 *
 * The text must be followed by a NUL and room for a scan (mg-scan.h). A function that fails leaves
 * the cursor where the text is malformed, or at its end if more is needed. */
#pragma once

#include "base/mg-span.h"

typedef enum {
    MG_JSON_ABSENT,
    MG_JSON_STRING, /* without its quotes */
    MG_JSON_ESCAPED_STRING,
    MG_JSON_WORD,   /* a number, true, false or null */
    MG_JSON_OBJECT, /* these two with their brackets */
    MG_JSON_ARRAY,
} MgJsonType;

typedef struct {
    MgJsonType type;
    MgSpan text;
} MgJson;

typedef struct {
    const char *at;
    const char *end;
} MgJsonCursor;

/* Returns the next character that is not white space, without taking it. */
static inline char mg_json_peek(MgJsonCursor *cursor)
{
    while (*cursor->at == ' ' || *cursor->at == '\n' || *cursor->at == '\r' || *cursor->at == '\t')
        cursor->at++;
    return *cursor->at;
}

static inline bool mg_json_take(MgJsonCursor *cursor, char wanted)
{
    const bool is_there = mg_json_peek(cursor) == wanted;
    cursor->at += is_there;
    return is_there;
}

/* Of an object or array, only the brackets are checked. */
bool mg_json_read_value(MgJsonCursor *cursor, MgJson *value);
/* Reads `"key":`, after a comma if there is one. */
bool mg_json_read_key(MgJsonCursor *cursor, MgJson *key);

/* A cursor inside an object or array that was read as a value. */
static inline MgJsonCursor mg_json_enter(MgJson container)
{
    return (MgJsonCursor){container.text.data + 1, mg_span_end(container.text)};
}

/* The same for an array; any other value is taken as an empty one. */
static inline MgJsonCursor mg_json_enter_list(MgJson array)
{
    return mg_json_enter(array.type == MG_JSON_ARRAY ? array
                                                     : (MgJson){MG_JSON_ARRAY, mg_span("[]")});
}

static inline bool mg_json_next_member(MgJsonCursor *cursor, MgJson *key, MgJson *value)
{
    return mg_json_read_key(cursor, key) && mg_json_read_value(cursor, value);
}

static inline bool mg_json_next_item(MgJsonCursor *cursor, MgJson *value)
{
    mg_json_take(cursor, ',');
    return mg_json_read_value(cursor, value);
}

/* The member `key` of `object`; absent if `object` is no JSON object, or lacks it. */
MgJson mg_json_find(MgJson object, const char *key);
/* The same for several `keys`, which end in NULL, in one pass. */
void mg_json_pick(MgJson object, const char *const *keys, MgJson *values);
/* Reads an object, and picks so. */
bool mg_json_read_members(MgJsonCursor *cursor, const char *const *keys, MgJson *values);
/* A string's text, unescaped into `buffer` if it has to be; any other value as it is written.
 * A string with an escape that JSON lacks is a Windows path, and keeps all its backslashes. */
MgSpan mg_json_get_text(MgJson value, GString *buffer);
