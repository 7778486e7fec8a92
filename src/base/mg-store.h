/* Memory for what grows with a trace. Up to half of the budget it is ordinary memory; the rest lies
 * in nameless files in the cache folder, which the kernel pages in and out. */
#pragma once

#include "base/mg-vector.h"

char *mg_store_dup_folder(void);

/* Uninitialised, and aligned for any vector. */
void *mg_store_alloc(size_t count, size_t item_size) G_GNUC_MALLOC;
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
