/* The JSON that Jaeger's window downloads: traces, each with its spans and its processes. Times are
 * microseconds. */
#include "import/spans/mg-span-json.h"

static bool recognise_jaeger(MgHead head)
{
    return mg_span_json_mentions(head, "\"traceID\"") && mg_span_json_mentions(head, "\"spanID\"");
}

static void read_tags(const MgSpanJson *json, MgJsonCursor *cursor, bool is_of_process)
{
    const bool is_open = mg_span_json_open(cursor, '[');
    while (is_open && mg_span_json_next_object(cursor)) {
        MgJson name = {MG_JSON_ABSENT};
        MgJson value = {MG_JSON_ABSENT};
        for (MgJson key; mg_span_json_next_key(cursor, &key);) {
            const MgJson member = mg_span_json_take_value(cursor);
            name = mg_span_is(key.text, "key") ? member : name;
            value = mg_span_is(key.text, "value") ? member : value;
        }
        if (is_of_process)
            mg_span_tape_describe_process(json->tape, mg_span_json_get_text(name, json->key),
                                          mg_span_json_get_text(value, json->value));
        else
            mg_span_json_add_attribute(json, name, value);
    }
}

static void read_process(const MgSpanJson *json, MgJson process)
{
    mg_span_tape_begin_process(json->tape);
    if (process.type != MG_JSON_OBJECT)
        return;
    MgJsonCursor cursor = mg_json_enter(process);
    for (MgJson key; mg_span_json_next_key(&cursor, &key);) {
        if (mg_span_is(key.text, "tags")) {
            read_tags(json, &cursor, true);
            continue;
        }
        const MgJson value = mg_span_json_take_value(&cursor);
        if (mg_span_is(key.text, "serviceName"))
            mg_span_tape_describe_process(json->tape, mg_span("service.name"),
                                          mg_span_json_get_text(value, json->value));
    }
}

/* The parent is the first span of the trace that it is a child of, or else that it follows from. */
static void read_references(MgJson list, MgJson trace_id, MgSpanDraft *draft)
{
    MgJsonCursor cursor = mg_json_enter(list);
    for (MgJson item; mg_json_next_item(&cursor, &item);) {
        const bool follows = mg_span_is(mg_json_find(item, "refType").text, "FOLLOWS_FROM");
        const MgSpan trace = mg_json_find(item, "traceID").text;
        const bool is_abroad = trace.length > 0 && trace.length == trace_id.text.length &&
                               memcmp(trace.data, trace_id.text.data, trace.length) != 0;
        if (is_abroad || (draft->parent_id != 0 && (follows || !draft->follows)))
            continue;
        draft->parent_id = mg_span_json_get_id(mg_json_find(item, "spanID"));
        draft->follows = follows;
    }
}

/* An event is named by the field "event" of its log, or else by the first. */
static void read_logs(const MgSpanJson *json, MgJson list)
{
    MgJsonCursor cursor = mg_json_enter(list);
    for (MgJson item; mg_json_next_item(&cursor, &item);) {
        const MgJson fields = mg_json_find(item, "fields");
        if (fields.type != MG_JSON_ARRAY)
            continue;
        MgJson name = {MG_JSON_ABSENT};
        MgJsonCursor inside = mg_json_enter(fields);
        for (MgJson field; mg_json_next_item(&inside, &field);) {
            if (name.type == MG_JSON_ABSENT || mg_span_is(mg_json_find(field, "key").text, "event"))
                name = mg_json_find(field, "value");
        }
        mg_span_tape_add_event(json->tape,
                               mg_span_json_get_time(mg_json_find(item, "timestamp"), MG_UNIT_US),
                               mg_span_json_get_text(name, json->value));
    }
}

typedef struct {
    MgStrings ids;
    MG_VECTOR(MgJson) list; /* by id */
    MgStringId current;
} JaegerProcesses;

static void switch_process(const MgSpanJson *json, JaegerProcesses *processes, MgJson name)
{
    const MgStringId id = mg_strings_find(&processes->ids, name.text);
    if (id != processes->current)
        read_process(json, id < processes->list.length ? processes->list.items[id] : (MgJson){0});
    processes->current = id;
}

static void read_span(const MgSpanJson *json, MgJsonCursor *cursor, JaegerProcesses *processes)
{
    MgSpanDraft draft = MG_EMPTY_DRAFT;
    MgJson trace_id = {MG_JSON_ABSENT};
    MgJson references = {MG_JSON_ABSENT};
    for (MgJson key; mg_span_json_next_key(cursor, &key);) {
        if (mg_span_is(key.text, "tags")) {
            read_tags(json, cursor, false);
            continue;
        }
        const MgJson value = mg_span_json_take_value(cursor);
        if (mg_span_is(key.text, "traceID"))
            trace_id = value;
        else if (mg_span_is(key.text, "spanID"))
            draft.id = mg_span_json_get_id(value);
        else if (mg_span_is(key.text, "parentSpanID"))
            draft.parent_id = mg_span_json_get_id(value);
        else if (mg_span_is(key.text, "operationName"))
            draft.name = mg_span_json_get_text(value, json->name);
        else if (mg_span_is(key.text, "startTime"))
            draft.start = mg_span_json_get_time(value, MG_UNIT_US);
        else if (mg_span_is(key.text, "duration"))
            draft.end = mg_span_json_get_time(value, MG_UNIT_US);
        else if (mg_span_is(key.text, "references"))
            references = value;
        else if (mg_span_is(key.text, "logs") && value.type == MG_JSON_ARRAY)
            read_logs(json, value);
        else if (mg_span_is(key.text, "processID"))
            switch_process(json, processes, value);
        else if (mg_span_is(key.text, "process") && value.type == MG_JSON_OBJECT)
            read_process(json, value);
    }
    if (references.type == MG_JSON_ARRAY)
        read_references(references, trace_id, &draft);
    draft.trace_id = mg_span_json_get_trace_id(json, trace_id);
    draft.end = draft.end >= 0 ? draft.start + draft.end : -1;
    mg_span_tape_add(json->tape, &draft, json->byte);
}

static bool read_trace(MgSpanJson *json, MgJson item)
{
    JaegerProcesses processes = {.current = MG_NONE};
    MgJson spans = {MG_JSON_ABSENT};
    MgJsonCursor cursor = mg_json_enter(item);
    for (MgJson key, value; mg_json_next_member(&cursor, &key, &value);) {
        spans = mg_span_is(key.text, "spans") ? value : spans;
        if (!mg_span_is(key.text, "processes") || value.type != MG_JSON_OBJECT)
            continue;
        MgJsonCursor inside = mg_json_enter(value);
        while (mg_json_next_member(&inside, &key, &value)) {
            if (mg_strings_intern(&processes.ids, key.text) == processes.list.length)
                mg_vector_push(&processes.list, value);
        }
    }
    mg_span_tape_begin_process(json->tape);
    cursor = spans.type == MG_JSON_ARRAY ? mg_json_enter(spans) : cursor;
    while (spans.type == MG_JSON_ARRAY && mg_span_json_next_object(&cursor))
        read_span(json, &cursor, &processes);
    mg_strings_clear(&processes.ids);
    g_free(processes.list.items);
    return spans.type == MG_JSON_ARRAY && cursor.at == cursor.end;
}

static bool read_jaeger(const MgImportJob *job, MgInput *bytes, GError **error)
{
    static const MgSpanJsonFormat format = {{"data"}, "traceID", read_trace};
    return mg_span_json_read(job, bytes, &format, error);
}

const MgReader mg_jaeger_reader = {"jaeger", recognise_jaeger, read_jaeger, .shares_tasks = true,
                                   .allows_disorder = true};
