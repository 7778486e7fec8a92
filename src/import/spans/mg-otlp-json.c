/* OTLP as JSON: one document, or one a line. Keys may be in camel case or as in the schema. */
#include "import/spans/mg-span-json.h"

static bool is_key(MgJson key, const char *camel, const char *snake)
{
    return mg_span_is(key.text, camel) || mg_span_is(key.text, snake);
}

/* A list or a map is kept as it is written. */
static MgJson read_any_value(MgJsonCursor *cursor)
{
    MgJson value = {MG_JSON_ABSENT};
    const bool is_open = mg_span_json_open(cursor, '{');
    for (MgJson key; is_open && mg_span_json_next_key(cursor, &key);) {
        value = mg_span_json_take_value(cursor);
        if (value.type == MG_JSON_STRING && mg_span_starts_with(key.text, "int"))
            value.type = MG_JSON_WORD;
    }
    return value;
}

static void read_attributes(const MgSpanJson *json, MgJsonCursor *cursor, bool is_of_process)
{
    const bool is_open = mg_span_json_open(cursor, '[');
    while (is_open && mg_span_json_next_object(cursor)) {
        MgJson name = {MG_JSON_ABSENT};
        MgJson value = {MG_JSON_ABSENT};
        for (MgJson key; mg_span_json_next_key(cursor, &key);) {
            if (mg_span_is(key.text, "value"))
                value = read_any_value(cursor);
            else
                name = mg_span_json_take_value(cursor);
        }
        if (is_of_process)
            mg_span_tape_describe_process(json->tape, mg_span_json_get_text(name, json->key),
                                          mg_span_json_get_text(value, json->value));
        else
            mg_span_json_add_attribute(json, name, value);
    }
}

static void read_events(const MgSpanJson *json, MgJson list)
{
    MgJsonCursor cursor = mg_json_enter(list);
    for (MgJson item; mg_json_next_item(&cursor, &item);) {
        MgJson time = mg_json_find(item, "timeUnixNano");
        time = time.type != MG_JSON_ABSENT ? time : mg_json_find(item, "time_unix_nano");
        mg_span_tape_add_event(json->tape, mg_span_json_get_time(time, MG_UNIT_NS),
                               mg_span_json_get_text(mg_json_find(item, "name"), json->value));
    }
}

static void read_status(const MgSpanJson *json, MgJson status)
{
    const MgSpan code = mg_json_find(status, "code").text;
    if (mg_span_is(code, "2") || mg_span_is(code, "STATUS_CODE_ERROR"))
        mg_span_tape_note_failure(
            json->tape, mg_span_json_get_text(mg_json_find(status, "message"), json->value));
}

static void read_span(const MgSpanJson *json, MgJsonCursor *cursor)
{
    MgSpanDraft draft = MG_EMPTY_DRAFT;
    for (MgJson key; mg_span_json_next_key(cursor, &key);) {
        if (mg_span_is(key.text, "attributes")) {
            read_attributes(json, cursor, false);
            continue;
        }
        const MgJson value = mg_span_json_take_value(cursor);
        if (is_key(key, "traceId", "trace_id"))
            draft.trace_id = mg_span_json_get_trace_id(json, value);
        else if (is_key(key, "spanId", "span_id"))
            draft.id = mg_span_json_get_id(value);
        else if (is_key(key, "parentSpanId", "parent_span_id"))
            draft.parent_id = mg_span_json_get_id(value);
        else if (mg_span_is(key.text, "name"))
            draft.name = mg_span_json_get_text(value, json->name);
        else if (mg_span_is(key.text, "kind"))
            draft.role = mg_span_role_parse(value.text);
        else if (is_key(key, "startTimeUnixNano", "start_time_unix_nano"))
            draft.start = mg_span_json_get_time(value, MG_UNIT_NS);
        else if (is_key(key, "endTimeUnixNano", "end_time_unix_nano"))
            draft.end = mg_span_json_get_time(value, MG_UNIT_NS);
        else if (mg_span_is(key.text, "events") && value.type == MG_JSON_ARRAY)
            read_events(json, value);
        else if (mg_span_is(key.text, "status"))
            read_status(json, value);
    }
    mg_span_tape_add(json->tape, &draft, json->byte);
}

static void read_scope(const MgSpanJson *json, MgJsonCursor *cursor)
{
    for (MgJson key; mg_span_json_next_key(cursor, &key);) {
        if (!mg_span_is(key.text, "spans")) {
            mg_span_json_take_value(cursor);
            continue;
        }
        const bool is_open = mg_span_json_open(cursor, '[');
        while (is_open && mg_span_json_next_object(cursor))
            read_span(json, cursor);
    }
}

static bool read_resource_spans(MgSpanJson *json, MgJson item)
{
    const MgJson attributes = mg_json_find(mg_json_find(item, "resource"), "attributes");
    mg_span_tape_begin_process(json->tape);
    if (attributes.type == MG_JSON_ARRAY)
        read_attributes(json, &(MgJsonCursor){attributes.text.data, mg_span_end(item.text)}, true);
    MgJsonCursor cursor = mg_json_enter(item);
    for (MgJson key; mg_span_json_next_key(&cursor, &key);) {
        if (!mg_span_ends_with(key.text, "pans")) {
            mg_span_json_take_value(&cursor);
            continue;
        }
        const bool is_open = mg_span_json_open(&cursor, '[');
        while (is_open && mg_span_json_next_object(&cursor))
            read_scope(json, &cursor);
    }
    return cursor.at == cursor.end;
}

/* Tempo writes "batches", and Jaeger's third API wraps each document in a "result". */
const MgSpanJsonFormat mg_otlp_json_format = {
    {"resourceSpans", "resource_spans", "batches", "result"}, NULL, read_resource_spans};
