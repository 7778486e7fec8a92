/* Asynchronous slices and flows are points that share an id. A file may list them in any order, so
 * they are collected, then sorted and joined. */
#pragma once

#include "trace/mg-builder.h"

typedef enum {
    MG_POINT_BEGIN,
    MG_POINT_STEP, /* of a flow: it ends one link and begins the next */
    MG_POINT_END,
} MgPointSort;

/* The slice that a flow's point belongs to. */
typedef enum {
    MG_BIND_ENCLOSING,
    MG_BIND_BEGINNING, /* the one that begins there, and has the point's name */
    MG_BIND_ENDING,
    MG_BIND_NEXT,
} MgPointBinding;

typedef struct {
    uint64_t id; /* a hash of all that identifies it, but its name */
    MgTime time;
    MgFieldsId fields;
    MgResourceId resource;
    uint32_t kind : MG_KIND_BITS;
    uint32_t sort : 2;
    uint32_t binding : 2;
    uint32_t is_named : 1; /* then only points of that name, or of none, are its partners */
} MgJsonPoint;

typedef MG_VECTOR(MgJsonPoint) MgJsonPoints;

/* Joins beginnings and ends into states. A slice that never ends lasts until `last_time`. An end
 * prefers a beginning in its own process, since processes often number their slices alike. */
void mg_json_join_slices(MgJsonPoints *points, MgBuilder *builder, MgTime last_time);
/* The same, on another track than that of asynchronous slices. */
void mg_json_join_slices_on(MgJsonPoints *points, MgBuilder *builder, MgStringId track,
                            MgTime last_time);
/* A flow stays open after an end, so it may fan out to several. Where two processes differ in
 * their clocks, it may end before it begins. */
void mg_json_join_flows(MgJsonPoints *points, MgBuilder *builder);
