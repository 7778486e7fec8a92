/* Many lists that only grow, in chunks cut from shared slabs: nothing is ever copied to make
 * room, a short list costs little, and all of them are freed at once. */
#pragma once

#include "base/mg-vector.h"

#include <stdint.h>

typedef struct MgChunk MgChunk;

/* A zeroed arena or list is empty. */
typedef struct {
    MG_VECTOR(char *) slabs;
    size_t room; /* bytes left in the last slab */
} MgArena;

typedef struct {
    MgChunk *first;
    MgChunk *last;
    char *next; /* the free room of the last chunk */
    char *end;
    uint64_t length;
} MgChunkList;

void mg_arena_clear(MgArena *arena);

void mg_chunk_list_grow(MgChunkList *list, MgArena *arena, size_t item_size);
/* Steps through the items, a chunk at a time. `*chunk` starts as NULL. Returns 0 bytes at the end.
 */
size_t mg_chunk_list_next(const MgChunkList *list, const MgChunk **chunk, const void **items);
/* Copies all items to `out`, in order. */
void mg_chunk_list_gather(const MgChunkList *list, void *out);

/* Room for an item of up to `size` bytes. Once it is written, move `next` and `length` past it. */
static inline char *mg_chunk_list_reserve(MgChunkList *list, MgArena *arena, size_t size)
{
    if (G_UNLIKELY((size_t)(list->end - list->next) < size))
        mg_chunk_list_grow(list, arena, size);
    return list->next;
}

/* One more item. It is aligned if the sizes of all are multiples of 8. */
static inline void *mg_chunk_list_append(MgChunkList *list, MgArena *arena, size_t size)
{
    char *item = mg_chunk_list_reserve(list, arena, size);
    list->length++;
    list->next += size;
    return item;
}
