#include "import/protobuf/mg-protobuf.h"

#define MAX_FIELD_NUMBER ((1U << 29) - 1)

static bool fail(MgProtoCursor *cursor, MgProtoStatus status)
{
    cursor->status = status;
    return false;
}

bool mg_proto_read_long_varint(MgProtoCursor *cursor, uint64_t *value)
{
    const size_t most = MIN((size_t)(cursor->end - cursor->at), MG_PROTO_MAX_VARINT_BYTES);
    uint64_t sum = 0;
    for (size_t i = 0; i < most; i++) {
        const uint8_t byte = (uint8_t)cursor->at[i];
        sum |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            cursor->at += i + 1;
            *value = sum;
            return true;
        }
    }
    return fail(cursor, most < MG_PROTO_MAX_VARINT_BYTES ? MG_PROTO_CUT : MG_PROTO_MALFORMED);
}

static bool read_number(MgProtoCursor *cursor, MgProtoWire wire, uint64_t *value)
{
    if (wire == MG_PROTO_VARINT)
        return mg_proto_read_varint(cursor, value);
    if (wire != MG_PROTO_FIXED64 && wire != MG_PROTO_FIXED32)
        return fail(cursor, MG_PROTO_MALFORMED);
    const size_t size = wire == MG_PROTO_FIXED64 ? 8 : 4;
    if ((size_t)(cursor->end - cursor->at) < size)
        return fail(cursor, MG_PROTO_CUT);
    uint64_t little = 0;
    memcpy(&little, cursor->at, size);
    *value = GUINT64_FROM_LE(little);
    cursor->at += size;
    return true;
}

static bool read_field(MgProtoCursor *cursor, MgProtoField *field)
{
    uint64_t tag = 0;
    if (!mg_proto_read_varint(cursor, &tag))
        return false;
    if (tag >> 3 == 0 || tag >> 3 > MAX_FIELD_NUMBER)
        return fail(cursor, MG_PROTO_MALFORMED);
    *field = (MgProtoField){(uint32_t)(tag >> 3), (MgProtoWire)(tag & 7), 0, {cursor->at, 0}};
    if (field->wire != MG_PROTO_BYTES)
        return read_number(cursor, field->wire, &field->value);
    uint64_t length = 0;
    if (!mg_proto_read_varint(cursor, &length))
        return false;
    if (length > (size_t)(cursor->end - cursor->at))
        return fail(cursor, MG_PROTO_CUT);
    field->bytes = (MgSpan){cursor->at, length};
    cursor->at += length;
    return true;
}

bool mg_proto_next_long(MgProtoCursor *cursor, MgProtoField *field)
{
    const char *start = cursor->at;
    if (read_field(cursor, field))
        return true;
    cursor->at = start;
    return false;
}

MgProtoField mg_proto_find(MgSpan message, uint32_t number)
{
    MgProtoField found = {.bytes = {"", 0}};
    MgProtoCursor cursor = mg_proto_open(message);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == number)
            found = field;
    }
    return found;
}

MgProtoStatus mg_proto_check(MgSpan message)
{
    MgProtoCursor cursor = mg_proto_open(message);
    for (MgProtoField field; mg_proto_next(&cursor, &field);)
        continue;
    return cursor.status;
}

double mg_proto_get_double(MgProtoField field)
{
    if (field.wire == MG_PROTO_FIXED32) {
        const uint32_t bits = (uint32_t)field.value;
        float single = 0;
        memcpy(&single, &bits, sizeof single);
        return single;
    }
    double number = 0;
    if (field.wire == MG_PROTO_FIXED64)
        memcpy(&number, &field.value, sizeof number);
    return number;
}

bool mg_proto_next_number(MgProtoList *list, uint64_t *value)
{
    if (list->has_single) {
        list->has_single = false;
        *value = list->single;
        return true;
    }
    return list->cursor.at < list->cursor.end && read_number(&list->cursor, list->wire, value);
}
