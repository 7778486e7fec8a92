/* The first records of a scope, in order of time: what a table of events shows. */
#pragma once

#include "trace/mg-index.h"
#include "trace/mg-scope.h"
#include "trace/mg-search.h"

typedef struct {
    MG_VECTOR(MgItem) items;
    bool is_cut_short;
} MgListing;

/* Lists at most `limit` records; with a search, only its hits. A link is listed with its source.
 * Free `listing->items.items`. */
void mg_listing_init(MgListing *listing, const MgIndex *index, const MgScope *scope,
                     const MgSearch *search, size_t limit, const MgProgress *progress);
/* The place of `item`, or SIZE_MAX. */
size_t mg_listing_find(const MgListing *listing, const MgTrace *trace, MgItem item);
