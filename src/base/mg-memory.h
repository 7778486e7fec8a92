#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Uninitialised memory aligned for any vector, on huge pages when it is large: page faults are
 * most of the cost of filling a big table once. Release it with free(). */
void *mg_alloc_large(size_t count, size_t item_size) G_GNUC_MALLOC;

/* As g_realloc_n(), but on huge pages once the block has many. */
void *mg_realloc_large(void *memory, size_t count, size_t item_size);

/* The bytes that one analysis may use: half of the memory that the process may have, or
 * MARGAY_MEMORY_MB. */
uint64_t mg_memory_get_budget(void);
/* Whether work that keeps growing should stop while it can still say so: a control group ends a
 * process without a word. It costs a few system calls. */
bool mg_memory_is_nearly_full(void);

/* Returns to the system what the allocator has kept of freed memory. For after large frees. */
void mg_memory_give_back(void);
/* For a program that lives long and works on ever different threads. The allocator would keep a
 * heap for each, and what is freed in one would not serve the next. Call it before any thread
 * starts. */
void mg_memory_share_heaps(void);
/* For any other program, at the same moment: keeps no more heaps than `ulimit -v` has room for. */
void mg_memory_fit_heaps(void);
