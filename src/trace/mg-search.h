/* The states, events and variable values that a regular expression finds, in a record's name or in
 * the text of its fields. An expression with "=" in it is tried on each field as "name=value". It
 * ignores case unless it has a capital. Immutable. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-item.h"

typedef struct {
    MgTrace *trace;
    uint64_t n_hits;
    uint64_t *bits[MG_N_LANE_RECORDS]; /* one a row */
} MgSearch;

MgSearch *mg_search_new(MgTrace *trace, const char *expression, MgProgress *progress,
                        GError **error);
/* For hits that were found in another way. A link, or no item, is no hit. */
MgSearch *mg_search_new_empty(MgTrace *trace);
void mg_search_add(MgSearch *search, MgItem item);
void mg_search_free(MgSearch *search);

static inline bool mg_search_has(const MgSearch *search, MgRecordType type, MgRow row)
{
    return (search->bits[type][row / 64] >> row % 64 & 1) != 0;
}

/* The first hit from `row` on, or `end` if there is none before it. */
MgRow mg_search_find(const MgSearch *search, MgRecordType type, MgRow row, MgRow end);

/* The hit after `item` for 1, or before it for -1, going round at the ends. From no item, the
 * first or the last. None only if there are no hits. */
MgItem mg_search_step(const MgSearch *search, MgItem item, int direction);
/* How many hits come before `item`. */
uint64_t mg_search_count_before(const MgSearch *search, MgItem item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSearch, mg_search_free)
