#include "trace/mg-chunks.h"

#include "base/mg-store.h"

#include <string.h>

/* Slabs double in size, so that a small trace stays off huge pages. The first holds any chunk. */
#define FIRST_SLAB_BYTES ((size_t)64 << 10)
#define N_DOUBLINGS 6
#define MIN_CHUNK_ITEMS 2
#define MAX_CHUNK_ITEMS 512

struct MgChunk {
    MgChunk *next;
    size_t size; /* in use; the last chunk's ends at the list's `next` */
    char items[];
};

void mg_arena_clear(MgArena *arena)
{
    for (size_t i = 0; i < arena->slabs.length; i++)
        mg_store_free(arena->slabs.items[i]);
    g_free(arena->slabs.items);
    *arena = (MgArena){0};
}

static void *arena_take(MgArena *arena, size_t size)
{
    if (size > arena->room) {
        arena->room = FIRST_SLAB_BYTES << MIN(arena->slabs.length, N_DOUBLINGS);
        mg_vector_push(&arena->slabs, mg_store_alloc(arena->room, 1));
    }
    arena->room -= size;
    return mg_vector_last(&arena->slabs) + arena->room;
}

void mg_chunk_list_grow(MgChunkList *list, MgArena *arena, size_t item_size)
{
    const size_t size = item_size * CLAMP(list->length / 4, MIN_CHUNK_ITEMS, MAX_CHUNK_ITEMS);
    MgChunk *chunk = arena_take(arena, sizeof(MgChunk) + size);
    *chunk = (MgChunk){0};
    if (list->last != NULL)
        list->last->size = (size_t)(list->next - list->last->items);
    *(list->last != NULL ? &list->last->next : &list->first) = chunk;
    list->last = chunk;
    list->next = chunk->items;
    list->end = chunk->items + size;
}

size_t mg_chunk_list_next(const MgChunkList *list, const MgChunk **chunk, const void **items)
{
    *chunk = *chunk != NULL ? (*chunk)->next : list->first;
    if (*chunk == NULL)
        return 0;
    *items = (*chunk)->items;
    return *chunk == list->last ? (size_t)(list->next - (*chunk)->items) : (*chunk)->size;
}

void mg_chunk_list_gather(const MgChunkList *list, void *out)
{
    const MgChunk *chunk = NULL;
    const void *items = NULL;
    for (size_t size; (size = mg_chunk_list_next(list, &chunk, &items)) > 0;)
        out = mempcpy(out, items, size);
}
