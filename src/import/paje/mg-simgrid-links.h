/* SimGrid keys a message as from_to_tag_serial, with process numbers, which are ranks plus one. Two
 * sorts of call get that wrong. Sendrecv names its peer by rank, so that its keys pair with
 * nothing, or with another message; and a receive from any source or of any tag writes the
 * wildcard. From the first such call on, halves are collected, and at the end they are paired as
 * MPI does. */
#pragma once

#include "trace/mg-link-matcher.h"

#define MG_SIMGRID_LINK_TYPE "MPI_LINK"

typedef struct {
    MgLinkHalf half;
    int32_t from;
    int32_t to;
    int32_t tag;
    bool is_in_sendrecv;
    int64_t serial;
} MgSimgridHalf;

/* A zeroed struct, with its first member set, is ready. */
typedef struct {
    MgLinkMatcher *matcher; /* that gets the halves which are not taken */
    uint64_t scope;
    MG_VECTOR(MgSimgridHalf) halves;
} MgSimgridLinks;

void mg_simgrid_links_clear(MgSimgridLinks *links);
bool mg_simgrid_is_sendrecv(const char *state);
/* False if the half is left to the matcher. */
bool mg_simgrid_links_take(MgSimgridLinks *links, uint64_t scope, MgSpan key,
                           const MgLinkHalf *half, bool is_in_sendrecv);
void mg_simgrid_links_finish(MgSimgridLinks *links, MgBuilder *builder);
