/* OpenTelemetry's protocol. As protobuf, a file is one TracesData message or several; the
 * collector's file exporter puts each after its length, in four bytes. */
#include "import/spans/mg-span-json.h"

#include "base/mg-text.h"
#include "import/protobuf/mg-protobuf.h"

#define RESOURCE_SPANS_TAG '\x0A'
#define PREFIX_BYTES 4
#define TRACE_ID_BYTES 16
#define STATUS_ERROR 2

enum {
    RESOURCE_SPANS_RESOURCE = 1,
    RESOURCE_SPANS_SCOPES = 2,
    RESOURCE_SPANS_LIBRARIES = 1000,
    RESOURCE_ATTRIBUTES = 1,
    SCOPE_SPANS = 2,
    SPAN_TRACE_ID = 1,
    SPAN_ID = 2,
    SPAN_PARENT_ID = 4,
    SPAN_NAME = 5,
    SPAN_KIND = 6,
    SPAN_START = 7,
    SPAN_END = 8,
    SPAN_ATTRIBUTES = 9,
    SPAN_EVENTS = 11,
    SPAN_STATUS = 15,
    EVENT_TIME = 1,
    EVENT_NAME = 2,
    STATUS_MESSAGE = 2,
    STATUS_CODE = 3,
    PAIR_KEY = 1,
    PAIR_VALUE = 2,
    VALUE_STRING = 1,
    VALUE_BOOL = 2,
    VALUE_INT = 3,
    VALUE_DOUBLE = 4,
    VALUE_ARRAY = 5,
};

static MgSpan find_bytes(MgSpan message, uint32_t number)
{
    const MgSpan bytes = mg_proto_find(message, number).bytes;
    return bytes.length > 0 ? bytes : mg_span("");
}

/* Steps into a field with that tag, which need not be whole. */
static bool enter_field(MgProtoCursor *cursor, uint64_t wanted)
{
    uint64_t tag = 0;
    return mg_proto_read_varint(cursor, &tag) && tag == wanted &&
           mg_proto_read_varint(cursor, &tag);
}

/* A resource comes first, and its first attribute is a key and a value. */
static bool is_protobuf(MgSpan bytes)
{
    if (bytes.length > PREFIX_BYTES && *bytes.data < RESOURCE_SPANS_TAG)
        bytes = mg_span_skip(bytes, PREFIX_BYTES);
    MgProtoCursor cursor = mg_proto_open(bytes);
    MgProtoField resource;
    if (!enter_field(&cursor, RESOURCE_SPANS_TAG) || !mg_proto_next(&cursor, &resource) ||
        resource.number != RESOURCE_SPANS_RESOURCE || resource.wire != MG_PROTO_BYTES)
        return false;
    const MgSpan pair = find_bytes(resource.bytes, RESOURCE_ATTRIBUTES);
    return find_bytes(pair, PAIR_KEY).length > 0 && mg_proto_find(pair, PAIR_VALUE).number != 0 &&
           mg_proto_check(resource.bytes) == MG_PROTO_OK &&
           enter_field(&cursor, RESOURCE_SPANS_SCOPES << 3 | MG_PROTO_BYTES);
}

static bool recognise_otlp(MgHead head)
{
    return mg_span_json_mentions(head, "\"resourceSpans\"") ||
           mg_span_json_mentions(head, "\"resource_spans\"") ||
           (mg_span_json_mentions(head, "\"batches\"") &&
            mg_span_json_mentions(head, "\"spanId\"")) ||
           is_protobuf(head.bytes);
}

static void append_scalar(GString *out, MgProtoField value)
{
    if (value.number == VALUE_STRING)
        g_string_append_len(out, value.bytes.data, (gssize)value.bytes.length);
    else if (value.number == VALUE_BOOL)
        g_string_append(out, value.value != 0 ? "true" : "false");
    else if (value.number == VALUE_INT)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, (int64_t)value.value);
    else if (value.number == VALUE_DOUBLE)
        mg_text_append_double(out, mg_proto_get_double(value));
    else if (value.number != 0)
        g_string_append(out, "…");
}

static MgProtoField get_first_field(MgSpan message)
{
    MgProtoCursor cursor = mg_proto_open(message);
    MgProtoField field;
    return mg_proto_next(&cursor, &field) ? field : (MgProtoField){0};
}

static MgSpan spell(MgProtoField value, GString *buffer)
{
    if (value.number == VALUE_STRING && value.bytes.length > 0)
        return value.bytes;
    g_string_truncate(buffer, 0);
    MgProtoCursor items = mg_proto_open(value.bytes);
    for (MgProtoField item; value.number == VALUE_ARRAY && mg_proto_next(&items, &item);)
        append_scalar(g_string_append(buffer, buffer->len > 0 ? ", " : ""),
                      get_first_field(item.bytes));
    if (value.number != VALUE_ARRAY)
        append_scalar(buffer, value);
    return (MgSpan){buffer->str, buffer->len};
}

static uint64_t get_id(MgSpan bytes)
{
    uint64_t id = 0;
    if (bytes.length == sizeof id)
        memcpy(&id, bytes.data, sizeof id);
    return GUINT64_FROM_BE(id);
}

static MgTime get_time(MgProtoField field)
{
    return field.value <= MG_TIME_MAX ? (MgTime)field.value : -1;
}

static void read_detail(MgSpanLog *log, MgProtoField field, GString *buffer)
{
    if (field.number == SPAN_ATTRIBUTES) {
        const MgProtoField value = get_first_field(find_bytes(field.bytes, PAIR_VALUE));
        mg_span_log_add_attribute(log, find_bytes(field.bytes, PAIR_KEY), spell(value, buffer),
                                  value.wire != MG_PROTO_BYTES);
    } else if (field.number == SPAN_EVENTS) {
        mg_span_log_add_event(log, get_time(mg_proto_find(field.bytes, EVENT_TIME)),
                              find_bytes(field.bytes, EVENT_NAME));
    } else if (field.number == SPAN_STATUS &&
               mg_proto_find(field.bytes, STATUS_CODE).value == STATUS_ERROR) {
        mg_span_log_note_failure(log, find_bytes(field.bytes, STATUS_MESSAGE));
    }
}

static void read_span(MgSpanLog *log, MgSpan message, GString *buffer, MgPlace place)
{
    char trace_id[2 * TRACE_ID_BYTES];
    MgSpanDraft draft = MG_EMPTY_DRAFT;
    MgProtoCursor cursor = mg_proto_open(message);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == SPAN_TRACE_ID && field.bytes.length <= TRACE_ID_BYTES) {
            draft.trace_id = (MgSpan){trace_id, 2 * field.bytes.length};
            for (size_t i = 0; i < draft.trace_id.length; i++)
                trace_id[i] =
                    "0123456789abcdef"[(uint8_t)field.bytes.data[i / 2] >> (i % 2 == 0 ? 4 : 0) &
                                       15];
        } else if (field.number == SPAN_ID || field.number == SPAN_PARENT_ID) {
            *(field.number == SPAN_ID ? &draft.id : &draft.parent_id) = get_id(field.bytes);
        } else if (field.number == SPAN_START || field.number == SPAN_END) {
            *(field.number == SPAN_START ? &draft.start : &draft.end) = get_time(field);
        } else if (field.number == SPAN_NAME) {
            draft.name = field.bytes;
        } else if (field.number == SPAN_KIND && field.value < MG_N_SPAN_ROLES) {
            draft.role = (MgSpanRole)field.value;
        } else {
            read_detail(log, field, buffer);
        }
    }
    draft.id = cursor.status == MG_PROTO_OK ? draft.id : 0;
    mg_span_log_add(log, &draft, place);
}

/* False if any of it is malformed. */
static bool read_resource_spans(MgSpanLog *log, MgSpan message, GString *buffer, MgPlace place)
{
    mg_span_log_begin_process(log);
    MgProtoCursor cursor = mg_proto_open(find_bytes(message, RESOURCE_SPANS_RESOURCE));
    for (MgProtoField pair; mg_proto_next(&cursor, &pair);) {
        if (pair.number == RESOURCE_ATTRIBUTES)
            mg_span_log_describe_process(
                log, find_bytes(pair.bytes, PAIR_KEY),
                spell(get_first_field(find_bytes(pair.bytes, PAIR_VALUE)), buffer));
    }
    bool is_whole = true;
    cursor = mg_proto_open(message);
    for (MgProtoField scope; mg_proto_next(&cursor, &scope);) {
        if (scope.number != RESOURCE_SPANS_SCOPES && scope.number != RESOURCE_SPANS_LIBRARIES)
            continue;
        MgProtoCursor spans = mg_proto_open(scope.bytes);
        for (MgProtoField span; mg_proto_next(&spans, &span);) {
            if (span.number == SCOPE_SPANS)
                read_span(log, span.bytes, buffer, place);
        }
        is_whole &= spans.status == MG_PROTO_OK;
    }
    return is_whole && cursor.status == MG_PROTO_OK;
}

static bool read_protobuf(const MgImportJob *job, MgInput *input, GError **error)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const size_t n_before = mg_span_log_count(job->spans);
    MgPlace place = {job->label, 1, true};
    for (;;) {
        const MgSpan head = mg_input_get_head(input);
        const bool is_prefix = head.length > 0 && (uint8_t)*head.data < RESOURCE_SPANS_TAG;
        MgProtoCursor cursor = mg_proto_open(head);
        MgProtoField field;
        if (is_prefix && head.length >= PREFIX_BYTES) {
            cursor.at += PREFIX_BYTES;
        } else if (!is_prefix && mg_proto_next(&cursor, &field)) {
            if (field.number != 1 || !read_resource_spans(job->spans, field.bytes, buffer, place))
                mg_builder_repair(job->builder, &mg_repair_bad_span, 1, place);
        } else if (cursor.status != MG_PROTO_MALFORMED && mg_input_fetch(input)) {
            continue;
        } else {
            mg_builder_repair(job->builder, &mg_repair_cut_record, head.length > 0, place);
            return mg_input_finish(input, place, error) &&
                   mg_span_log_check_any(job->spans, n_before, job->name, error);
        }
        place.line += (size_t)(cursor.at - head.data);
        mg_input_consume(input, (size_t)(cursor.at - head.data));
    }
}

static bool read_otlp(const MgImportJob *job, MgInput *bytes, GError **error)
{
    const MgSpan head = mg_input_get_head(bytes);
    const bool is_binary =
        is_protobuf(head) || (head.length > 2 && head.data[0] == RESOURCE_SPANS_TAG &&
                              (head.data[1] < 0 || head.data[2] == '\x12'));
    return is_binary ? read_protobuf(job, bytes, error)
                     : mg_span_json_read(job, bytes, &mg_otlp_json_format, error);
}

const MgReader mg_otlp_reader = {"otlp", recognise_otlp, read_otlp, .shares_tasks = true,
                                 .allows_disorder = true};
