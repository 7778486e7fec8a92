/* Traces that were slow to read, kept in the user's cache folder. Any number of processes may share
 * it. Nothing here can fail: what cannot be kept or trusted is simply read again. */
#pragma once

#include "trace/mg-bundle.h"

/* What follows a trace's key in that of its index. */
#define MG_INDEX_SUFFIX "-index"

/* A name for the files at and below `paths` as they are now, read by this build with `options`.
 * NULL if one is no plain file or folder, or so new that a change could go unnoticed. */
char *mg_cache_dup_key(const char *const *paths, const char *options);

/* NULL if it is not there, or damaged. */
GMappedFile *mg_cache_find(const char *key, MgBundle bundle, MgProgress *progress);
/* Makes room by removing the entries that were used least lately. */
bool mg_cache_store(const char *key, MgBundle bundle, MgProgress *progress);

typedef struct {
    size_t n_entries;
    uint64_t bytes;
    uint64_t limit;
} MgCacheUse;

MgCacheUse mg_cache_measure(void);
/* Traces that are open stay usable. */
void mg_cache_clear(void);
