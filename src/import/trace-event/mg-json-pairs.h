/* Asynchronous slices and flows are points that share an id. A file may list them in any order, so
 * they are collected, then sorted and joined. */
#pragma once

#include "trace/mg-builder.h"

typedef enum {
    MG_POINT_BEGIN,
    MG_POINT_STEP, /* of a flow: it ends one link and begins the next */
    MG_POINT_END,
} MgPointSort;

typedef struct {
    uint64_t id; /* a hash of all that identifies it */
    MgTime time;
    MgFieldsId fields;
    MgResourceId resource;
    uint32_t kind : MG_KIND_BITS;
    uint32_t sort : 2;
    uint32_t is_named : 1;
} MgJsonPoint;

typedef MG_VECTOR(MgJsonPoint) MgJsonPoints;

/* Joins beginnings and ends into states. A slice that never ends lasts until `last_time`. */
void mg_json_join_slices(MgJsonPoints *points, MgBuilder *builder, MgTime last_time);
void mg_json_join_flows(MgJsonPoints *points, MgBuilder *builder);
