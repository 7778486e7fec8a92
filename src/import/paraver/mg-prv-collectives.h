/* Hands a trace's collective calls to the builder, which joins the n-th calls of all members. */
#pragma once

#include "trace/mg-builder.h"

typedef struct {
    MgCollectiveRecord record;
    MgTime start;
} MgPrvCollectiveCall;

/* Each thread's `calls` are in order of time. In a trace that `is_cut` out of a longer one, the
 * members' first calls may be of different collectives, so those are left out and counted. */
void mg_prv_add_collectives(MgBuilder *builder, const MgPrvCollectiveCall *calls, size_t count,
                            bool is_cut);
