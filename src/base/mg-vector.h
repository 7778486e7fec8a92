/* A typed growable array. Unlike GArray it appends inline and counts in size_t. */
#pragma once

#include "base/mg-memory.h"

#include <string.h>

#define MG_VECTOR(Type)                                                                            \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t length;                                                                             \
        size_t capacity;                                                                           \
    }

#define mg_vector_reserve(vector, wanted)                                                          \
    do {                                                                                           \
        const size_t wanted_ = (wanted);                                                           \
        if (G_UNLIKELY(wanted_ > (vector)->capacity)) {                                            \
            (vector)->capacity = MAX(wanted_, 2 * (vector)->capacity);                             \
            (vector)->items =                                                                      \
                mg_realloc_large((vector)->items, (vector)->capacity, sizeof *(vector)->items);    \
        }                                                                                          \
    } while (0)

/* Variadic so that a compound literal needs no parentheses. The item must not use the vector. */
#define mg_vector_push(vector, ...)                                                                \
    do {                                                                                           \
        mg_vector_reserve(vector, (vector)->length + 1);                                           \
        (vector)->items[(vector)->length++] = (__VA_ARGS__);                                       \
    } while (0)

/* Appends copies of `filler` until `index` is valid. */
#define mg_vector_cover(vector, index, ...)                                                        \
    do {                                                                                           \
        while ((vector)->length <= (index))                                                        \
            mg_vector_push(vector, __VA_ARGS__);                                                   \
    } while (0)

/* Removes the first `count` items, and moves the others down. */
#define mg_vector_drop_first(vector, count)                                                        \
    do {                                                                                           \
        const size_t count_ = (count);                                                             \
        (vector)->length -= count_;                                                                \
        if (count_ > 0)                                                                            \
            memmove((vector)->items, (vector)->items + count_,                                     \
                    (vector)->length * sizeof *(vector)->items);                                   \
    } while (0)

#define mg_vector_last(vector) ((vector)->items[(vector)->length - 1])
