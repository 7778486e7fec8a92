#include "import/spans/mg-span-json.h"

#include "base/mg-text.h"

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
        mg_span_tape_add_attribute(json->tape, mg_span_json_get_text(key, json->key),
                                   mg_span_json_get_text(value, json->value),
                                   value.type == MG_JSON_WORD);
}
