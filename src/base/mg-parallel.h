#pragma once

#include <stddef.h>
#include <stdint.h>

#define MG_MAX_THREADS 256

/* `worker` is below MG_MAX_THREADS and belongs to one thread for the whole loop, so it can index
 * scratch memory. */
typedef void (*MgParallelFunc)(size_t index, uint32_t worker, void *data);

/* Calls `func` once for each index below `count`, on all cores, and returns when all are done.
 * Indices are handed out in order. Loops may run from several threads at once. */
void mg_parallel_for(size_t count, MgParallelFunc func, void *data);

/* The number of cores, unless MARGAY_THREADS or the setter says otherwise. */
uint32_t mg_parallel_get_threads(void);
/* 0 restores the default. */
void mg_parallel_set_threads(uint32_t threads);

/* From now on the calling thread, and those that help with its loops, give way to the main one. */
void mg_parallel_enter_background(void);
