/* The definitions of an OTF2 archive. They may come in any order, with huge and sparse ids, so they
 * are first collected and then looked up. */
#pragma once

#include "import/otf2/mg-otf2-roles.h"
#include "trace/mg-builder.h"

#define MG_OTF2_UNDEFINED UINT64_MAX

typedef enum {
    MG_OTF2_STRING,
    MG_OTF2_NODE,     /* name, parent, detail: the name of its class */
    MG_OTF2_PROCESS,  /* name, parent: a node */
    MG_OTF2_LOCATION, /* name, parent: a process, detail: its declared events */
    MG_OTF2_REGION,  /* name, parent: a paradigm, detail: its role, as an MgOtf2Role once it is made
                      */
    MG_OTF2_CONTEXT, /* name: a region, parent */
    MG_OTF2_WORLD,   /* by paradigm; members: locations */
    MG_OTF2_GROUP,  /* parent: a paradigm, detail: whether it is "self", members: ranks of the world
                     */
    MG_OTF2_COMM,   /* parent: a group, detail: the other group, or MG_OTF2_UNDEFINED */
    MG_OTF2_MEMBER, /* name, factor, detail: whether a value tells of the time before it */
    MG_OTF2_METRIC, /* members; or parent: the metric that it is an instance of, name: what it
                       measures, detail: the sort of that */
    MG_OTF2_ATTRIBUTE, /* name */
    MG_OTF2_N_SORTS,
} MgOtf2Sort;

typedef struct {
    uint64_t id;
    uint64_t name;
    uint64_t parent;
    uint64_t detail;
    double factor;
    size_t first_member;
    size_t n_members;
    uint32_t made; /* the string, resource, kind or stack made of it; MG_NONE until then */
} MgOtf2Definition;

typedef struct {
    MgKindId kind;
    MgOtf2Role role;
} MgOtf2Region;

typedef struct {
    MgBuilder *builder;
    MgResourceId root;
    uint64_t most_records;
    uint64_t ticks_per_second;
    MG_VECTOR(MgOtf2Definition) lists[MG_OTF2_N_SORTS];
    MgIntMap indices[MG_OTF2_N_SORTS];
    MG_VECTOR(uint64_t) members;
    MgStrings strings;
    MgIntMap memberships; /* by group and process, for the groups of inter-communicators */
    uint64_t n_unknown;
} MgOtf2Definitions;

/* `definitions` is zeroed but for its first three members. False if the definitions are damaged, or
 * if they `may_be_cut` and their number is not the one declared. */
bool mg_otf2_definitions_read(MgOtf2Definitions *definitions, OTF2_Reader *reader, bool may_be_cut);
void mg_otf2_definitions_clear(MgOtf2Definitions *definitions);

/* The definition of `id`, or NULL. */
MgOtf2Definition *mg_otf2_find(const MgOtf2Definitions *definitions, MgOtf2Sort sort, uint64_t id);
MgSpan mg_otf2_get_string(const MgOtf2Definitions *definitions, uint64_t id);
MgResourceId mg_otf2_get_resource(MgOtf2Definitions *definitions, MgOtf2Sort sort, uint64_t id);
MgOtf2Region mg_otf2_get_region(MgOtf2Definitions *definitions, uint64_t id);
/* MG_NONE if the communicator does not say which location has that rank. On an inter-communicator,
 * it is a rank of the group that `self` is not in. */
MgResourceId mg_otf2_find_rank(MgOtf2Definitions *definitions, uint64_t comm, uint32_t rank,
                               MgResourceId self);
bool mg_otf2_spans_world(const MgOtf2Definitions *definitions, uint64_t comm);
bool mg_otf2_joins_two_groups(const MgOtf2Definitions *definitions, uint64_t comm);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgOtf2Definitions, mg_otf2_definitions_clear)
