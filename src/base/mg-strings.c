#include "base/mg-strings.h"

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

#define LONG_MARK (UINT64_C(1) << 63)

void mg_strings_clear(MgStrings *strings)
{
    g_free(strings->text.items);
    g_free(strings->ends.items);
    g_free(strings->slots);
    *strings = (MgStrings){0};
}

static inline uint64_t hash_bytes(MgSpan bytes)
{
    uint64_t hash = bytes.length;
    for (; bytes.length > MG_SHORT_STRING; bytes = mg_span_skip(bytes, sizeof(uint64_t))) {
        uint64_t word;
        memcpy(&word, bytes.data, sizeof word);
        hash = (hash ^ GUINT64_FROM_LE(word)) * GOLDEN_RATIO;
        hash ^= hash >> 32;
    }
    hash = (hash ^ mg_strings_pack(bytes)) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

uint64_t mg_hash_bytes(MgSpan bytes)
{
    return hash_bytes(bytes);
}

static inline uint64_t digest_of(MgSpan text)
{
    return text.length <= MG_SHORT_STRING ? mg_strings_pack(text) : hash_bytes(text) | LONG_MARK;
}

/* For at least 8 bytes. A call to memcmp() would cost more than the usual name's few words. */
static inline bool are_equal(const char *a, const char *b, size_t length)
{
    const size_t last = length - sizeof(uint64_t);
    for (size_t at = 0; at < last; at += sizeof(uint64_t)) {
        if (memcmp(a + at, b + at, sizeof(uint64_t)) != 0)
            return false;
    }
    return memcmp(a + last, b + last, sizeof(uint64_t)) == 0;
}

static inline MgStringSlot *probe(const MgStrings *strings, MgSpan text, uint64_t digest)
{
    for (size_t at = mg_hash_integer(digest);; at++) {
        MgStringSlot *slot = &strings->slots[at & (strings->capacity - 1)];
        if (slot->id == MG_NONE)
            return slot;
        if (slot->digest != digest)
            continue;
        if (text.length <= MG_SHORT_STRING)
            return slot;
        const MgSpan known = mg_strings_get_span(strings, slot->id);
        if (known.length == text.length && are_equal(known.data, text.data, text.length))
            return slot;
    }
}

static void grow(MgStrings *strings)
{
    g_autofree MgStringSlot *old = strings->slots;
    const size_t old_capacity = strings->capacity;
    strings->capacity = MAX(64, 2 * old_capacity);
    strings->slots = mg_realloc_large(NULL, strings->capacity, sizeof(MgStringSlot));
    memset(strings->slots, 0xFF, strings->capacity * sizeof *strings->slots);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].id != MG_NONE)
            *probe(strings, mg_strings_get_span(strings, old[i].id), old[i].digest) = old[i];
    }
}

MgStringId mg_strings_find_long(const MgStrings *strings, MgSpan text)
{
    return strings->capacity > 0 ? probe(strings, text, digest_of(text))->id : MG_NONE;
}

MgStringId mg_strings_add(MgStrings *strings, MgSpan text)
{
    if (G_UNLIKELY(mg_hash_is_crowded(strings->ends.length, strings->capacity)))
        grow(strings);
    const uint64_t digest = digest_of(text);
    MgStringSlot *slot = probe(strings, text, digest);
    *slot = (MgStringSlot){digest, mg_strings_count(strings)};
    mg_vector_reserve(&strings->text, strings->text.length + text.length + 1);
    if (text.length > 0)
        memcpy(strings->text.items + strings->text.length, text.data, text.length);
    strings->text.length += text.length;
    mg_vector_push(&strings->text, '\0');
    mg_vector_push(&strings->ends, strings->text.length);
    return slot->id;
}
