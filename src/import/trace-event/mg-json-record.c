#include "import/trace-event/mg-json-record.h"

#include "base/mg-scan.h"

void mg_json_keys_init(MgStrings *keys)
{
    static const char *const names[MG_KEY_OTHER] = {
        "ph",      "name",     "cat", "pid",    "tid",    "ts", "dur",
        "tdur",    "args",     "id",  "id2",    "scope",  "s",  "bind_id",
        "flow_in", "flow_out", "sf",  "weight", "parent", "bp", "stack"};
    g_return_if_fail(keys != NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        mg_strings_intern(keys, mg_span(names[i]));
}

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Calls a function of mg-json-scan.h on a copy, so that the cursor itself can stay in registers. */
ALWAYS_INLINE bool read_slowly(MgJsonCursor *cursor, bool (*read)(MgJsonCursor *, MgJson *),
                               MgJson *value)
{
    MgJsonCursor copy = *cursor;
    MgJson found = {0};
    const bool is_read = read(&copy, &found);
    cursor->at = copy.at;
    *value = found;
    return is_read;
}

/* As mg_json_peek(), but quicker where there is no white space. */
ALWAYS_INLINE char peek(MgJsonCursor *cursor)
{
    return G_LIKELY(*cursor->at > ' ') ? *cursor->at : mg_json_peek(cursor);
}

ALWAYS_INLINE bool take(MgJsonCursor *cursor, char wanted)
{
    if (peek(cursor) != wanted)
        return false;
    cursor->at++;
    return true;
}

/* Nearly every string is short and has no escape. */
ALWAYS_INLINE bool read_plain_string(MgJsonCursor *cursor, MgJson *value)
{
    const char *start = cursor->at + 1;
    const char *end = start + mg_scan_find_string_stop(start);
    if (G_UNLIKELY(end >= cursor->end || *end != '"'))
        return false;
    *value = (MgJson){MG_JSON_STRING, {start, (size_t)(end - start)}};
    cursor->at = end + 1;
    return true;
}

/* Digits and points, before a comma or a brace. */
ALWAYS_INLINE bool read_plain_number(MgJsonCursor *cursor, MgJson *value)
{
    const char *end = cursor->at + mg_scan_measure_decimal(cursor->at);
    if (end == cursor->at || end >= cursor->end || (*end != ',' && *end != '}'))
        return false;
    *value = (MgJson){MG_JSON_WORD, {cursor->at, (size_t)(end - cursor->at)}};
    cursor->at = end;
    return true;
}

ALWAYS_INLINE bool read_key(MgJsonCursor *cursor, MgJson *key)
{
    MgJsonCursor ahead = *cursor;
    take(&ahead, ',');
    if (G_UNLIKELY(peek(&ahead) != '"' || !read_plain_string(&ahead, key)))
        return read_slowly(cursor, mg_json_read_key, key);
    cursor->at = ahead.at;
    return take(cursor, ':');
}

ALWAYS_INLINE bool read_value(MgJsonCursor *cursor, MgJson *value)
{
    return (peek(cursor) == '"' ? read_plain_string(cursor, value)
                                : read_plain_number(cursor, value)) ||
           read_slowly(cursor, mg_json_read_value, value);
}

/* From inside an object, as far as its members are sound. */
ALWAYS_INLINE bool split_members(MgJsonCursor *cursor, MgJsonRecord *record,
                                 MgJsonValues *arguments)
{
    const size_t first = arguments->length;
    bool is_closed = false;
    while (!(is_closed = take(cursor, '}'))) {
        mg_vector_reserve(arguments, arguments->length + 2);
        MgJson *member = arguments->items + arguments->length;
        if (!read_key(cursor, member) || !read_value(cursor, member + 1))
            break;
        arguments->length += 2;
    }
    record->n_arguments = (arguments->length - first) / 2;
    record->arguments = record->n_arguments > 0 ? arguments->items + first : NULL;
    return is_closed;
}

void mg_json_record_split_arguments(MgJsonRecord *record, MgJsonValues *arguments)
{
    g_return_if_fail(record != NULL && arguments != NULL);
    const MgJson object = mg_json_record_get(record, MG_KEY_ARGS);
    MgJsonCursor cursor = mg_json_enter(object);
    record->n_arguments = 0;
    if (object.type == MG_JSON_OBJECT)
        split_members(&cursor, record, arguments);
}

/* In one pass, unless a member is malformed: then only the brackets tell where the object ends. */
ALWAYS_INLINE bool read_arguments(MgJsonCursor *cursor, MgJsonRecord *record,
                                  MgJsonValues *arguments)
{
    MgJson *object = &record->values[MG_KEY_ARGS];
    const size_t length = arguments->length;
    record->n_arguments = 0;
    if (peek(cursor) != '{')
        return read_slowly(cursor, mg_json_read_value, object);
    MgJsonCursor ahead = {cursor->at + 1, cursor->end};
    if (split_members(&ahead, record, arguments)) {
        *object = (MgJson){MG_JSON_OBJECT, mg_span_between(cursor->at, ahead.at)};
        cursor->at = ahead.at;
        return true;
    }
    arguments->length = length;
    if (!read_slowly(cursor, mg_json_read_value, object))
        return false;
    record->present |= 1U << MG_KEY_ARGS;
    mg_json_record_split_arguments(record, arguments);
    return true;
}

ALWAYS_INLINE bool read_members(MgJsonCursor *cursor, const MgStrings *keys, MgJsonRecord *record,
                                MgJsonValues *arguments)
{
    for (MgJson name; !take(cursor, '}');) {
        if (!read_key(cursor, &name))
            return take(cursor, '}');
        const MgStringId known = mg_strings_find(keys, name.text);
        const MgJsonKey key = MIN(known, MG_KEY_OTHER);
        if (key == MG_KEY_ARGS ? !read_arguments(cursor, record, arguments)
                               : !read_value(cursor, &record->values[key]))
            return false;
        record->present |= 1U << key;
    }
    return true;
}

bool mg_json_read_record(MgJsonCursor *cursor, const MgStrings *keys, MgJsonRecord *record,
                         MgJsonValues *arguments)
{
    record->present = record->timed = 0;
    record->n_arguments = 0;
    MgJsonCursor own = *cursor; /* which stays in registers */
    const bool is_read = take(&own, '{') && read_members(&own, keys, record, arguments);
    cursor->at = own.at;
    for (MgJsonKey key = MG_KEY_TS; key <= MG_KEY_TDUR && is_read; key++) {
        if ((record->present >> key & 1) != 0 &&
            mg_time_parse(record->values[key].text, MG_UNIT_US, &record->times[key - MG_KEY_TS]) ==
                MG_TIME_OK)
            record->timed |= 1U << key;
    }
    return is_read;
}
