/* Zipkin's JSON, version 2: a list of spans, or a list of such lists. Times are microseconds. */
#include "import/spans/mg-span-json.h"

static bool recognise_zipkin(MgHead head)
{
    return mg_span_json_mentions(head, "\"traceId\"") && mg_span_json_mentions(head, "\"id\"");
}

static void read_endpoint(const MgSpanJson *json, MgJsonCursor *cursor, bool is_local)
{
    for (MgJson key; mg_span_json_next_key(cursor, &key);) {
        const MgSpan value = mg_span_json_get_text(mg_span_json_take_value(cursor), json->value);
        const bool is_name = mg_span_is(key.text, "serviceName");
        if (is_local && (is_name || mg_span_starts_with(key.text, "ipv")))
            mg_span_tape_describe_process(json->tape, mg_span(is_name ? "service.name" : "ip"),
                                          value);
        else if (is_name)
            mg_span_tape_add_attribute(json->tape, mg_span("peer.service"), value, false);
    }
}

static void read_annotations(const MgSpanJson *json, MgJson list)
{
    MgJsonCursor cursor = mg_json_enter(list);
    for (MgJson item; mg_json_next_item(&cursor, &item);)
        mg_span_tape_add_event(json->tape,
                               mg_span_json_get_time(mg_json_find(item, "timestamp"), MG_UNIT_US),
                               mg_span_json_get_text(mg_json_find(item, "value"), json->value));
}

static void read_member(const MgSpanJson *json, MgSpan key, MgJson value, MgSpanDraft *draft)
{
    if (mg_span_is(key, "traceId"))
        draft->trace_id = mg_span_json_get_trace_id(json, value);
    else if (mg_span_is(key, "id"))
        draft->id = mg_span_json_get_id(value);
    else if (mg_span_is(key, "parentId"))
        draft->parent_id = mg_span_json_get_id(value);
    else if (mg_span_is(key, "name"))
        draft->name = mg_span_json_get_text(value, json->name);
    else if (mg_span_is(key, "kind"))
        draft->role = mg_span_role_parse(value.text);
    else if (mg_span_is(key, "timestamp"))
        draft->start = mg_span_json_get_time(value, MG_UNIT_US);
    else if (mg_span_is(key, "duration"))
        draft->end = mg_span_json_get_time(value, MG_UNIT_US);
    else if (mg_span_is(key, "shared"))
        draft->is_shared = mg_span_is(value.text, "true");
    else if (mg_span_is(key, "annotations") && value.type == MG_JSON_ARRAY)
        read_annotations(json, value);
}

static bool read_span(MgSpanJson *json, MgJson item)
{
    MgSpanDraft draft = MG_EMPTY_DRAFT;
    MgJsonCursor cursor = mg_json_enter(item);
    mg_span_tape_begin_process(json->tape);
    for (MgJson key; mg_span_json_next_key(&cursor, &key);) {
        if (mg_span_is(key.text, "tags")) {
            const bool is_open = mg_span_json_open(&cursor, '{');
            while (is_open && mg_span_json_next_key(&cursor, &key))
                mg_span_json_add_attribute(json, key, mg_span_json_take_value(&cursor));
        } else if (!mg_span_ends_with(key.text, "Endpoint")) {
            read_member(json, key.text, mg_span_json_take_value(&cursor), &draft);
        } else if (mg_span_json_open(&cursor, '{')) {
            read_endpoint(json, &cursor, mg_span_is(key.text, "localEndpoint"));
        }
    }
    draft.end = draft.end >= 0 ? draft.start + draft.end : -1;
    draft.id = cursor.at == cursor.end ? draft.id : 0;
    mg_span_tape_add(json->tape, &draft, json->byte);
    return true;
}

static bool read_zipkin(const MgImportJob *job, MgInput *bytes, GError **error)
{
    static const MgSpanJsonFormat format = {.read_item = read_span};
    return mg_span_json_read(job, bytes, &format, error);
}

const MgReader mg_zipkin_reader = {"zipkin", recognise_zipkin, read_zipkin, .shares_tasks = true,
                                   .allows_disorder = true};
