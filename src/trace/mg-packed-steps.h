/* The changes to a lane, kept from reading to settling. They are packed into about 5 bytes each,
 * since writing fresh memory is half the cost of reading a large trace. */
#pragma once

#include "trace/mg-chunks.h"
#include "trace/mg-trace.h"

#define MG_PACKED_FIELDS_BYTES 5
#define MG_MAX_PACKED_STEP 24

typedef enum {
    MG_STEP_PUSH,
    MG_STEP_POP,
    MG_STEP_END,
    MG_STEP_UNWIND,
    MG_STEP_RESET,
    MG_STEP_SET,
    MG_STEP_EVENT,
    MG_STEP_FIELDS, /* no action: marks the fields of the packed step that follows */
} MgStepAction;

/* One change to a lane, as it was read. */
typedef struct {
    MgTime time;
    union {
        struct {
            uint64_t action : 3;
            uint64_t kind : MG_KIND_BITS;
            uint64_t fields : 61 - MG_KIND_BITS;
        };
        double amount; /* of a variable */
    };
} MgLaneStep;

/* A zeroed list is empty. */
typedef struct {
    MgChunkList chunks;
    MgTime last_time;
} MgStepList;

/* Writes 8 bytes, and returns the place after the first `length`. */
static inline char *mg_pack_number(char *at, uint64_t number, size_t length)
{
    number = GUINT64_TO_LE(number);
    memcpy(at, &number, sizeof number);
    return at + length;
}

/* A step is a tag, the time since the step before, and the kind. The tag holds the action and the
 * lengths of the two numbers. A step back in time wraps around, and takes 8 bytes. */
static inline void mg_step_list_add(MgStepList *list, MgArena *arena, MgLaneStep step)
{
    char *at = mg_chunk_list_reserve(&list->chunks, arena, MG_MAX_PACKED_STEP);
    if (step.fields != MG_NO_FIELDS)
        at = mg_pack_number(at, MG_STEP_FIELDS | (uint64_t)step.fields << 8,
                            1 + MG_PACKED_FIELDS_BYTES);
    const uint64_t delay = (uint64_t)step.time - (uint64_t)list->last_time;
    const size_t delay_length = (size_t)(63 - __builtin_clzll(delay | 1)) / 8 + 1;
    const size_t kind_length = (size_t)(63 - __builtin_clzll((uint64_t)step.kind << 8 | 1)) / 8;
    *at++ = (char)(step.action | (delay_length - 1) << 3 | kind_length << 6);
    at = mg_pack_number(mg_pack_number(at, delay, delay_length), step.kind, kind_length);
    list->chunks.next = at;
    list->chunks.length++;
    list->last_time = step.time;
}

void mg_step_list_unpack(const MgStepList *list, MgLaneStep *out);
