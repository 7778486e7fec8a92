/* Finds a trace's records by resource and time, without a scan. Immutable. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-item.h"
#include "trace/mg-stripe.h"

typedef struct {
    MgRecordType type;
    uint32_t number; /* among the lanes of its type */
    const MgLane *lane;
    MgTime end; /* of the record that ends last */
    uint32_t n_stripes;
    MgStripe *stripes; /* by depth; some may be empty */
} MgIndexedLane;

/* What is slow to work out. It holds no pointers within, so that it can be cached. */
typedef struct {
    size_t n_lanes;
    size_t n_stripes;
    size_t n_offsets;
    size_t n_oddities;
    size_t n_summaries;
    size_t n_resources;
    size_t n_links;
    uint32_t *stripe_counts; /* per lane */
    uint32_t *record_counts; /* per stripe */
    uint32_t *offsets;
    uint8_t *oddities;
    MgSummary *summaries;
    MgRow *links[MG_N_LINK_ENDS]; /* by that end's resource, then its time */
    MgRow *link_starts[MG_N_LINK_ENDS];
} MgIndexArrays;

typedef struct {
    MgTrace *trace;
    MgIndexedLane *lanes; /* by resource, then type */
    size_t *lane_starts;  /* per resource, and one more */
    MgStripe *stripes;
    MgIndexArrays arrays;
    GMappedFile *file; /* that the arrays lie in, or NULL where it owns them */
} MgIndex;

/* The index of a trace that is in the cache goes there too. */
MgIndex *mg_index_new(MgTrace *trace, MgProgress *progress, GError **error);
void mg_index_free(MgIndex *index);

/* Of an item that is not a link. */
const MgIndexedLane *mg_index_get_lane(const MgIndex *index, MgItem item);

typedef struct {
    const MgRow *rows;
    size_t count;
} MgLinkRun;

/* The links with that end on `resource`, from `from` to `to` inclusive, in order of time. */
MgLinkRun mg_index_find_links(const MgIndex *index, MgLinkEnd end, MgResourceId resource,
                              MgTime from, MgTime to);

static inline MgResourceId mg_link_get_resource(const MgLinks *links, MgRow row, MgLinkEnd end)
{
    return end == MG_LINK_SOURCE ? links->source[row] : links->target[row];
}

static inline MgTime mg_link_get_time(const MgLinks *links, MgRow row, MgLinkEnd end)
{
    return end == MG_LINK_SOURCE ? links->start[row] : links->end[row];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgIndex, mg_index_free)
