/* A hash table from 64-bit keys to 32-bit ids, for look-ups made once per record. A zeroed
 * MgIntMap is empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The id that names nothing, in every table. */
#define MG_NONE UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value;
} MgIntMapSlot;

typedef struct {
    MgIntMapSlot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t length;
} MgIntMap;

void mg_int_map_clear(MgIntMap *map);
void mg_int_map_reserve(MgIntMap *map, size_t count);
/* `value` must not be MG_NONE. */
void mg_int_map_set(MgIntMap *map, uint64_t key, uint32_t value);

static inline uint64_t mg_pair_key(uint32_t high, uint32_t low)
{
    return high * (UINT64_C(1) << 32) + low;
}

static inline size_t mg_hash_integer(uint64_t key)
{
    return (size_t)(((key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* Small tables stay nearly empty: each collision is a mispredicted branch. */
static inline bool mg_hash_is_crowded(size_t length, size_t capacity)
{
    return length * (capacity < 16384 ? 16 : 2) >= capacity;
}

static inline MgIntMapSlot *mg_int_map_probe(const MgIntMap *map, uint64_t key)
{
    for (size_t at = mg_hash_integer(key);; at++) {
        MgIntMapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->key == key || slot->value == MG_NONE)
            return slot;
    }
}

/* MG_NONE when the key is absent. */
static inline uint32_t mg_int_map_get(const MgIntMap *map, uint64_t key)
{
    return map->capacity > 0 ? mg_int_map_probe(map, key)->value : MG_NONE;
}

/* For a map with room: a large one misses the processor's cache at every key. */
static inline void mg_int_map_prefetch(const MgIntMap *map, uint64_t key)
{
    __builtin_prefetch(&map->slots[mg_hash_integer(key) & (map->capacity - 1)]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgIntMap, mg_int_map_clear)
