#include "trace/mg-packed-steps.h"

/* Reads the 8 bytes that packing wrote. */
static inline uint64_t unpack_number(const uint8_t **at, size_t length)
{
    uint64_t number;
    memcpy(&number, *at, sizeof number);
    *at += length;
    return GUINT64_FROM_LE(number) & (length < 8 ? (UINT64_C(1) << 8 * length) - 1 : UINT64_MAX);
}

void mg_step_list_unpack(const MgStepList *list, MgLaneStep *out)
{
    const MgChunk *chunk = NULL;
    const void *items = NULL;
    uint64_t time = 0;
    for (size_t size; (size = mg_chunk_list_next(&list->chunks, &chunk, &items)) > 0;) {
        for (const uint8_t *at = items; at < (const uint8_t *)items + size;) {
            const MgFieldsId fields = *at == MG_STEP_FIELDS
                                          ? unpack_number(&at, 1 + MG_PACKED_FIELDS_BYTES) >> 8
                                          : MG_NO_FIELDS;
            const uint8_t tag = *at++;
            time += unpack_number(&at, (tag >> 3 & 7U) + 1);
            const uint64_t kind = unpack_number(&at, tag >> 6);
            *out++ = (MgLaneStep){(MgTime)time, .action = tag & 7U, .kind = kind, .fields = fields};
        }
    }
}
