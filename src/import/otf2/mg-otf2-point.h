/* A moment on a location, at which a link may begin or end. */
#pragma once

#include "trace/mg-link-matcher.h"

typedef struct {
    MgTime time;
    MgResourceId resource;
    MgStateHint hint;
} MgOtf2Point;

typedef struct {
    MgBuilder *builder;
    MgKindId kind;
    MgStringId track;
} MgOtf2Linker;

static inline MgOtf2Linker mg_otf2_make_linker(MgBuilder *builder, const char *kind,
                                               const char *track)
{
    return (MgOtf2Linker){builder, mg_builder_intern_kind(builder, mg_span(kind)),
                          mg_builder_intern(builder, mg_span(track))};
}

static inline void mg_otf2_link(MgOtf2Linker linker, MgOtf2Point from, MgOtf2Point to,
                                MgFieldsId fields)
{
    mg_builder_add_link(linker.builder, &(MgLink){from.time,
                                                  to.time,
                                                  from.resource,
                                                  to.resource,
                                                  linker.kind,
                                                  linker.track,
                                                  fields,
                                                  {from.hint, to.hint}});
    if (to.time < from.time)
        mg_builder_repair(linker.builder, &mg_repair_link_backwards, 1, MG_NOWHERE);
}

/* Compares `a` and `b` by that member, and returns from the caller if they differ. */
#define MG_OTF2_ORDER_BY(a, b, member)                                                             \
    do {                                                                                           \
        if ((a)->member != (b)->member)                                                            \
            return (a)->member < (b)->member ? -1 : 1;                                             \
    } while (0)
