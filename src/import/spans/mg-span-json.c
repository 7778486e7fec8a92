#include "import/spans/mg-span-json.h"

#include "base/mg-text.h"
#include "import/text/mg-text-input.h"

#define BYTES_LOOKED_AT 16384
#define BASE64_ID_LENGTH 12
#define BASE64_TRACE_ID_LENGTH 24

bool mg_span_json_mentions(MgHead head, const char *text)
{
    const MgSpan start =
        mg_span_trim((MgSpan){head.text.data, MIN(head.text.length, BYTES_LOOKED_AT)});
    return (mg_span_starts_with(start, "{") || mg_span_starts_with(start, "[")) &&
           mg_span_contains(start, text) && !mg_span_contains(start, "\"traceEvents\"") &&
           !mg_span_contains(start, "\"ph\"");
}

static size_t decode_base64(MgSpan text, uint8_t out[BASE64_TRACE_ID_LENGTH])
{
    return g_base64_decode_step(text.data, text.length, out, &(int){0}, &(guint){0});
}

uint64_t mg_span_json_get_id(MgJson value)
{
    uint64_t id = 0;
    uint8_t bytes[BASE64_TRACE_ID_LENGTH];
    if (value.type == MG_JSON_ABSENT || mg_text_parse_hex(value.text, &id))
        return id;
    if (value.text.length != BASE64_ID_LENGTH || decode_base64(value.text, bytes) != sizeof id)
        return 0;
    memcpy(&id, bytes, sizeof id);
    return GUINT64_FROM_BE(id);
}

MgSpan mg_span_json_get_trace_id(const MgSpanJson *json, MgJson value)
{
    const MgSpan text = mg_span_json_get_text(value, json->value);
    GString *id = g_string_truncate(json->trace_id, 0);
    if (text.length == BASE64_TRACE_ID_LENGTH && mg_span_ends_with(text, "==")) {
        uint8_t bytes[BASE64_TRACE_ID_LENGTH];
        for (size_t i = 0, count = decode_base64(text, bytes); i < count; i++)
            g_string_append_printf(id, "%02x", bytes[i]);
    } else {
        g_string_append_len(id, text.data, (gssize)text.length);
        for (char *at = id->str; *at != '\0'; at++)
            *at = (char)(*at >= 'A' && *at <= 'F' ? *at - 'A' + 'a' : *at);
    }
    return (MgSpan){id->str, id->len};
}

MgTime mg_span_json_get_time(MgJson value, MgTimeUnit unit)
{
    MgTime time = -1;
    return value.type != MG_JSON_ABSENT && mg_time_parse(value.text, unit, &time) == MG_TIME_OK
               ? time
               : -1;
}

void mg_span_json_add_attribute(const MgSpanJson *json, MgJson key, MgJson value)
{
    if (key.type != MG_JSON_ABSENT)
        mg_span_log_add_attribute(json->log, mg_span_json_get_text(key, json->key),
                                  mg_span_json_get_text(value, json->value),
                                  value.type == MG_JSON_WORD);
}

typedef struct {
    const MgImportJob *job;
    const MgSpanJsonFormat *format;
    MgSpanJson json;
    uint64_t n_consumed;
    size_t depth;
    bool is_in_list; /* of items, rather than among the members of a wrapper */
    bool is_spoiled; /* up to the end of the line, where JSON lines start afresh */
} SpanStream;

static bool is_wrapper(const MgSpanJsonFormat *format, MgJson key)
{
    bool is = false;
    for (size_t i = 0; i < G_N_ELEMENTS(format->wrappers) && format->wrappers[i] != NULL; i++)
        is |= mg_span_is(key.text, format->wrappers[i]);
    return is;
}

/* Reads an item, a bracket or a member's key. False where the text is malformed or ends. */
static bool take_token(SpanStream *stream, MgJsonCursor *cursor)
{
    const MgSpanJsonFormat *format = stream->format;
    const char first = mg_json_peek(cursor);
    MgJson value;
    MgJsonCursor inside = {cursor->at + 1, cursor->end};
    if (first == '{' && (stream->is_in_list || format->wrappers[0] == NULL ||
                         (format->item_key != NULL && mg_json_read_key(&inside, &value) &&
                          mg_span_is(value.text, format->item_key)))) {
        if (!mg_json_read_value(cursor, &value))
            return false;
        if (!format->read_item(&stream->json, value))
            mg_builder_repair(stream->job->builder, &mg_repair_bad_span, 1, stream->json.place);
        return true;
    }
    if (first == '"')
        return mg_json_read_key(cursor, &value) &&
               (is_wrapper(format, value) ? mg_json_peek(cursor) != '\0'
                                          : mg_json_read_value(cursor, &value));
    if (first == '[' || first == '{')
        stream->depth++;
    else if (first == ']' || first == '}')
        stream->depth -= stream->depth > 0;
    else if (first != ',')
        return mg_json_read_value(cursor, &value) && mg_span_is(value.text, "null");
    stream->is_in_list = first == ',' ? stream->is_in_list : first == '[';
    cursor->at++;
    return true;
}

/* Returns how much of `text` it has used. */
static size_t take_tokens(SpanStream *stream, MgSpan text, bool is_last)
{
    MgJsonCursor cursor = {text.data, mg_span_end(text)};
    for (;;) {
        if (stream->is_spoiled) {
            const char *ending = memchr(cursor.at, '\n', (size_t)(cursor.end - cursor.at));
            if (ending == NULL)
                return text.length;
            cursor.at = ending;
            stream->is_spoiled = stream->is_in_list = false;
            stream->depth = 0;
        }
        mg_json_peek(&cursor);
        const char *start = cursor.at;
        if (start >= cursor.end)
            return text.length;
        stream->json.place.line = stream->n_consumed + (size_t)(start - text.data) + 1;
        if (take_token(stream, &cursor))
            continue;
        const bool is_short = cursor.at >= cursor.end;
        if (is_short && !is_last)
            return (size_t)(start - text.data);
        mg_builder_repair(stream->job->builder,
                          is_short ? &mg_repair_cut_record : &mg_repair_bad_span, 1,
                          stream->json.place);
        stream->depth = 0;
        if (is_short && memmem(start, (size_t)(cursor.end - start), "\n{", 2) == NULL)
            return text.length;
        cursor.at = is_short ? memmem(start, (size_t)(cursor.end - start), "\n{", 2) : start;
        stream->is_spoiled = true;
    }
}

bool mg_span_json_read(const MgImportJob *job, MgInput *bytes, const MgSpanJsonFormat *format,
                       GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) trace_id = g_string_new(NULL);
    SpanStream stream = {
        job, format, {job->spans, {job->label, 0, true}, key, value, name, trace_id}};
    const size_t n_before = mg_span_log_count(job->spans);
    for (bool is_last = false;;) {
        const size_t n_used = take_tokens(&stream, mg_text_input_get_head(input), is_last);
        mg_text_input_consume(input, n_used);
        stream.n_consumed += n_used;
        if (is_last)
            break;
        /* Doubling keeps the time linear, however large an item is. */
        const size_t wanted = 2 * mg_text_input_get_head(input).length;
        do
            is_last = !mg_text_input_fetch(input);
        while (!is_last && mg_text_input_get_head(input).length < wanted);
    }
    mg_builder_repair(job->builder, &mg_repair_cut_record, stream.depth > 0, stream.json.place);
    return mg_text_input_finish(input, error) &&
           mg_span_log_check_any(job->spans, n_before, job->name, error);
}
