/* Steps through protobuf's wire format in memory, without a schema and without allocating.
 *
 *     MgProtoCursor cursor = mg_proto_open(bytes);
 *     for (MgProtoField field; mg_proto_next(&cursor, &field);)
 *         switch (field.number) ...
 *     if (cursor.status != MG_PROTO_OK) ...
 *
 * A field of another wire type than the one expected is harmless: it has no bytes, or is 0. */
#pragma once

#include "base/mg-span.h"

#define MG_PROTO_MAX_VARINT_BYTES 10

typedef enum {
    MG_PROTO_VARINT = 0,
    MG_PROTO_FIXED64 = 1,
    MG_PROTO_BYTES = 2, /* a string, a message or a packed list */
    MG_PROTO_FIXED32 = 5,
} MgProtoWire;

typedef enum {
    MG_PROTO_OK,
    MG_PROTO_CUT, /* the bytes end inside a field */
    MG_PROTO_MALFORMED,
} MgProtoStatus;

typedef struct {
    uint32_t number;
    MgProtoWire wire;
    uint64_t value; /* cast it for int32 and int64; 0 for MG_PROTO_BYTES */
    MgSpan bytes;   /* empty but for MG_PROTO_BYTES */
} MgProtoField;

typedef struct {
    const char *at; /* after a failure, the start of the field at fault */
    const char *end;
    MgProtoStatus status;
} MgProtoCursor;

static inline MgProtoCursor mg_proto_open(MgSpan message)
{
    const char *start = message.data != NULL ? message.data : "";
    return (MgProtoCursor){start, start + message.length, MG_PROTO_OK};
}

/* The slow halves of the two functions that follow. */
bool mg_proto_read_long_varint(MgProtoCursor *cursor, uint64_t *value);
bool mg_proto_next_long(MgProtoCursor *cursor, MgProtoField *field);

static inline bool mg_proto_read_varint(MgProtoCursor *cursor, uint64_t *value)
{
    if (cursor->at == cursor->end || (uint8_t)*cursor->at >= 0x80)
        return mg_proto_read_long_varint(cursor, value);
    *value = (uint8_t)*cursor->at++;
    return true;
}

/* False at the end of the message, or at a fault, which `status` then tells. */
static inline bool mg_proto_next(MgProtoCursor *cursor, MgProtoField *field)
{
    const size_t left = (size_t)(cursor->end - cursor->at);
    if (left < 2)
        return left > 0 && mg_proto_next_long(cursor, field);
    const uint32_t tag = (uint8_t)cursor->at[0];
    const uint32_t value = (uint8_t)cursor->at[1];
    const char *rest = cursor->at + 2;
    if ((tag | value) >= 0x80 || tag < 8)
        return mg_proto_next_long(cursor, field);
    if ((tag & 7) == MG_PROTO_VARINT)
        *field = (MgProtoField){tag >> 3, MG_PROTO_VARINT, value, {rest, 0}};
    else if ((tag & 7) == MG_PROTO_BYTES && value <= left - 2)
        *field = (MgProtoField){tag >> 3, MG_PROTO_BYTES, 0, {rest, value}};
    else
        return mg_proto_next_long(cursor, field);
    cursor->at = rest + field->bytes.length;
    return true;
}

/* The last field of that number, as protobuf has it; its `number` is 0 if there is none. */
MgProtoField mg_proto_find(MgSpan message, uint32_t number);
/* Whether `message` is a sequence of fields. What they hold is not looked at. */
MgProtoStatus mg_proto_check(MgSpan message);

static inline int64_t mg_proto_unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

/* Of a double or a float. */
double mg_proto_get_double(MgProtoField field);

/* The numbers in one field of a repeated list, which may be packed or hold a single one. */
typedef struct {
    MgProtoCursor cursor;
    MgProtoWire wire;
    bool has_single;
    uint64_t single;
} MgProtoList;

/* `wire` is that of the list's items. */
static inline MgProtoList mg_proto_open_list(MgProtoField field, MgProtoWire wire)
{
    return (MgProtoList){mg_proto_open(field.bytes), wire,
                         field.number != 0 && field.wire != MG_PROTO_BYTES, field.value};
}

bool mg_proto_next_number(MgProtoList *list, uint64_t *value);
