/* Interned strings: equal bytes get equal ids, counted from 0. The text is one block and the
 * index holds offsets, so a table has no pointers in it. A zeroed MgStrings is empty. */
#pragma once

#include "base/mg-int-map.h"
#include "base/mg-span.h"
#include "base/mg-vector.h"

#define MG_SHORT_STRING 7

typedef uint32_t MgStringId;

typedef struct {
    uint64_t digest;
    MgStringId id;
} MgStringSlot;

typedef struct {
    MG_VECTOR(char) text;
    MG_VECTOR(uint64_t) ends; /* the offset past each string's NUL */
    MgStringSlot *slots;
    size_t capacity; /* 0 or a power of two */
} MgStrings;

void mg_strings_clear(MgStrings *strings);
uint64_t mg_hash_bytes(MgSpan bytes);

/* The slow halves of the two functions that follow. */
MgStringId mg_strings_find_long(const MgStrings *strings, MgSpan text);
MgStringId mg_strings_add(MgStrings *strings, MgSpan text);

/* A short string is its own digest, so the aliases that fill traces need no comparison of text.
 * Overlapping loads cover every length without a loop. */
static inline uint64_t mg_strings_pack(MgSpan text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    const uint64_t length = text.length;
    if (length >= 4) {
        uint32_t head;
        uint32_t tail;
        memcpy(&head, bytes, 4);
        memcpy(&tail, bytes + length - 4, 4);
        return length << 56 | (uint64_t)(GUINT32_FROM_LE(tail) >> 8) << 32 | GUINT32_FROM_LE(head);
    }
    return length > 0 ? length << 56 | bytes[0] << 16 | bytes[length / 2] << 8 | bytes[length - 1]
                      : 0;
}

/* MG_NONE when the text was never interned. */
static inline MgStringId mg_strings_find(const MgStrings *strings, MgSpan text)
{
    if (G_UNLIKELY(text.length > MG_SHORT_STRING || strings->capacity == 0))
        return mg_strings_find_long(strings, text);
    const uint64_t digest = mg_strings_pack(text);
    for (size_t at = mg_hash_integer(digest);; at++) {
        const MgStringSlot *slot = &strings->slots[at & (strings->capacity - 1)];
        if (G_LIKELY(slot->digest == digest) || slot->id == MG_NONE)
            return slot->id;
    }
}

/* `text` must not point into `strings`. */
static inline MgStringId mg_strings_intern(MgStrings *strings, MgSpan text)
{
    const MgStringId known = mg_strings_find(strings, text);
    return G_LIKELY(known != MG_NONE) ? known : mg_strings_add(strings, text);
}

static inline uint32_t mg_strings_count(const MgStrings *strings)
{
    return (uint32_t)strings->ends.length;
}

/* The text ends in a NUL, and is valid until the next string is interned. */
static inline MgSpan mg_strings_get_span(const MgStrings *strings, MgStringId id)
{
    g_assert(strings->ends.items != NULL);
    const uint64_t start = id > 0 ? strings->ends.items[id - 1] : 0;
    return (MgSpan){strings->text.items + start, strings->ends.items[id] - start - 1};
}

static inline const char *mg_strings_get(const MgStrings *strings, MgStringId id)
{
    return mg_strings_get_span(strings, id).data;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgStrings, mg_strings_clear)
