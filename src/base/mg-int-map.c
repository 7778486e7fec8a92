#include "base/mg-int-map.h"

#include "base/mg-memory.h"

#include <string.h>

void mg_int_map_clear(MgIntMap *map)
{
    g_free(map->slots);
    *map = (MgIntMap){0};
}

static void grow(MgIntMap *map, size_t capacity)
{
    const MgIntMap old = *map;
    map->capacity = MAX(64, capacity);
    map->slots = mg_realloc_large(NULL, map->capacity, sizeof(MgIntMapSlot));
    memset(map->slots, 0xFF, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value != MG_NONE)
            *mg_int_map_probe(map, old.slots[i].key) = old.slots[i];
    }
    g_free(old.slots);
}

void mg_int_map_set(MgIntMap *map, uint64_t key, uint32_t value)
{
    if (mg_hash_is_crowded(map->length, map->capacity))
        grow(map, 2 * map->capacity);
    MgIntMapSlot *slot = mg_int_map_probe(map, key);
    map->length += slot->value == MG_NONE;
    *slot = (MgIntMapSlot){key, value};
}

void mg_int_map_reserve(MgIntMap *map, size_t count)
{
    size_t capacity = MAX(map->capacity, 1);
    while (mg_hash_is_crowded(count, capacity))
        capacity *= 2;
    if (capacity > map->capacity)
        grow(map, capacity);
}
