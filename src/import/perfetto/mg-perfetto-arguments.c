#include "import/perfetto/mg-perfetto-arguments.h"

#include <math.h>

/* Every field repeats the path above it, so both are bounded. */
#define MAX_DEPTH 16
#define MAX_PATH_BYTES 256

enum {
    NAME_ID = 1,
    BOOLEAN,
    UNSIGNED,
    SIGNED,
    REAL,
    TEXT,
    POINTER,
    NESTED,
    JSON,
    NAME,
    MEMBER,
    ITEM,
    MESSAGE = 14,
    TEXT_ID = 17,
};
enum {
    NESTED_KEY = 2,
    NESTED_MEMBER,
    NESTED_ITEM,
    NESTED_SIGNED,
    NESTED_REAL,
    NESTED_BOOLEAN,
    NESTED_TEXT
};

static void add_scalar(MgPerfettoPacket *packet, MgStringId name, uint32_t type, MgProtoField field)
{
    MgBuilder *builder = packet->builder;
    if (type == TEXT_ID) {
        const MgStringId text =
            mg_perfetto_look_up(packet, MG_INTERNED_ARGUMENT_VALUE, field.value);
        if (text != MG_NONE)
            mg_builder_add_field(builder, name, MG_FIELD_TEXT, (MgFieldValue){.text = text});
    } else if (type == TEXT || type == JSON) {
        mg_builder_add_text(builder, name, field.bytes);
    } else if (type == BOOLEAN) {
        mg_builder_add_text(builder, name, mg_span(field.value != 0 ? "true" : "false"));
    } else if (type == REAL) {
        const double real = mg_proto_get_double(field);
        if (isfinite(real))
            mg_builder_add_field(builder, name, MG_FIELD_REAL, (MgFieldValue){.real = real});
        else
            mg_builder_add_text(builder, name,
                                mg_span(isnan(real) ? "NaN"
                                        : real > 0  ? "Infinity"
                                                    : "-Infinity"));
    } else {
        mg_builder_add_field(builder, name,
                             type == POINTER                               ? MG_FIELD_ADDRESS
                             : type == UNSIGNED && field.value > INT64_MAX ? MG_FIELD_UNSIGNED
                                                                           : MG_FIELD_INTEGER,
                             (MgFieldValue){.bits = field.value});
    }
}

/* MG_NONE, and counted, past the bounds. `key` is empty for an item of a list. */
static MgStringId extend_path(MgPerfettoPacket *packet, MgStringId path, MgSpan key, size_t index,
                              int depth)
{
    const char *start = mg_builder_get_string(packet->builder, path);
    if (depth > MAX_DEPTH || strnlen(start, MAX_PATH_BYTES) + key.length >= MAX_PATH_BYTES) {
        mg_perfetto_count_unread(packet, "debug_annotations");
        return MG_NONE;
    }
    GString *text = g_string_assign(packet->buffer, start);
    if (key.length > 0)
        g_string_append_len(g_string_append_c(text, '.'), key.data, (gssize)key.length);
    else
        g_string_append_printf(text, "[%zu]", index);
    return mg_builder_intern(packet->builder, (MgSpan){text->str, text->len});
}

static MgSpan next_key(MgProtoCursor *keys)
{
    for (MgProtoField field; mg_proto_next(keys, &field);) {
        if (field.number == NESTED_KEY)
            return field.bytes;
    }
    return mg_span("");
}

/* The older form of what nests. */
static void add_nested(MgPerfettoPacket *packet, MgStringId path, MgSpan value, int depth)
{
    static const uint32_t types[] = {SIGNED, REAL, BOOLEAN, TEXT};
    MgProtoCursor cursor = mg_proto_open(value);
    MgProtoCursor keys = cursor;
    size_t index = 0;
    for (MgProtoField field; path != MG_NONE && mg_proto_next(&cursor, &field);) {
        if (field.number >= NESTED_SIGNED && field.number <= NESTED_TEXT) {
            add_scalar(packet, path, types[field.number - NESTED_SIGNED], field);
        } else if (field.number == NESTED_MEMBER || field.number == NESTED_ITEM) {
            const MgSpan key = field.number == NESTED_MEMBER ? next_key(&keys) : mg_span("");
            add_nested(packet, extend_path(packet, path, key, index++, depth), field.bytes,
                       depth + 1);
        }
    }
}

static MgStringId read_name(MgPerfettoPacket *packet, MgSpan annotation)
{
    MgStringId name = MG_NONE;
    MgProtoCursor cursor = mg_proto_open(annotation);
    for (MgProtoField field; name == MG_NONE && mg_proto_next(&cursor, &field);) {
        if (field.number == NAME_ID)
            name = mg_perfetto_look_up(packet, MG_INTERNED_ARGUMENT_NAME, field.value);
        else if (field.number == NAME)
            name = mg_builder_intern(packet->builder, field.bytes);
    }
    return name != MG_NONE ? name : mg_perfetto_name(packet, "argument");
}

static void add_value(MgPerfettoPacket *packet, MgStringId path, MgSpan annotation, int depth)
{
    size_t index = 0;
    MgProtoCursor cursor = mg_proto_open(annotation);
    for (MgProtoField field; path != MG_NONE && mg_proto_next(&cursor, &field);) {
        if (field.number == NESTED) {
            add_nested(packet, path, field.bytes, depth + 1);
        } else if ((field.number >= BOOLEAN && field.number <= JSON) || field.number == TEXT_ID) {
            add_scalar(packet, path, field.number, field);
        } else if (field.number == MEMBER || field.number == ITEM) {
            const MgSpan key =
                mg_span(field.number == MEMBER
                            ? mg_builder_get_string(packet->builder, read_name(packet, field.bytes))
                            : "");
            add_value(packet, extend_path(packet, path, key, index++, depth), field.bytes,
                      depth + 1);
        } else if (field.number == MESSAGE) {
            mg_perfetto_count_unread(packet, "typed arguments");
        }
    }
}

void mg_perfetto_add_argument(MgPerfettoPacket *packet, MgSpan annotation)
{
    add_value(packet, read_name(packet, annotation), annotation, 0);
}
