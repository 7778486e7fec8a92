/* Memory for what grows with a trace. Up to half of the budget it is ordinary memory; the rest lies
 * in nameless files in the cache folder, which the kernel pages in and out. */
#pragma once

#include "base/mg-vector.h"

#include <stdbool.h>
#include <stdint.h>

char *mg_store_dup_folder(void);

/* Uninitialised, and aligned for any vector. */
void *mg_store_alloc(size_t count, size_t item_size) G_GNUC_MALLOC;
/* Several blocks at once, each freed on its own. Where they go to a file, they share one, which can
 * then become a cache entry with no copy. `is_for_cache` sends very large ones there in any case.
 */
void mg_store_alloc_together(const size_t *sizes, size_t count, bool is_for_cache, void **memories);

/* Such a file begins with this many unused bytes. */
#define MG_STORE_LEAD_BYTES ((size_t)64 << 10)

typedef struct {
    int fd; /* lent while the block lasts; -1 for a block that lies in no such file */
    uint64_t offset;
} MgStorePlace;

MgStorePlace mg_store_locate(const void *memory);

/* Keeps the first `kept` bytes, but not that alignment. `memory` may be NULL. */
void *mg_store_grow(void *memory, size_t kept, size_t count, size_t item_size);
/* Also frees what g_malloc() gave. */
void mg_store_free(void *memory);

/* As mg_vector_reserve(), for a vector whose items are then released with mg_store_free(). */
#define mg_store_reserve(vector, wanted)                                                           \
    do {                                                                                           \
        const size_t needed_ = (wanted);                                                           \
        if (G_UNLIKELY(needed_ > (vector)->capacity)) {                                            \
            (vector)->capacity = MAX(needed_, 2 * (vector)->capacity);                             \
            (vector)->items =                                                                      \
                mg_store_grow((vector)->items, (vector)->length * sizeof *(vector)->items,         \
                              (vector)->capacity, sizeof *(vector)->items);                        \
        }                                                                                          \
    } while (0)

#define mg_store_push(vector, ...)                                                                 \
    do {                                                                                           \
        mg_store_reserve(vector, (vector)->length + 1);                                            \
        (vector)->items[(vector)->length++] = (__VA_ARGS__);                                       \
    } while (0)
