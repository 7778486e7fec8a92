/* MPI's non-blocking collectives. A member enters in one call and waits in another, which one
 * collective call cannot say. So they become links, from the entries that were waited for to the
 * calls that completed them. */
#pragma once

#include "import/otf2/mg-otf2-point.h"

#include <otf2/otf2.h>

/* A request or its completion. Only the latter has the members after `is_completion`. */
typedef struct {
    uint64_t request;
    MgResourceId process;
    MgOtf2Point point;
    bool is_completion;
    bool is_root;
    OTF2_CollectiveOp operation;
    uint64_t communicator;
    MgFieldsId fields;
} MgOtf2CollectiveStep;

typedef MG_VECTOR(MgOtf2CollectiveStep) MgOtf2CollectiveSteps;

MgKindId mg_otf2_name_collective(MgBuilder *builder, OTF2_CollectiveOp operation);
/* Whether no member can leave it before all have entered. */
bool mg_otf2_is_meeting(OTF2_CollectiveOp operation);
/* The region of the MPI call holds the same time, so the state goes on a track aside. */
void mg_otf2_add_collective_state(MgBuilder *builder, MgOtf2Point start, MgTime end,
                                  OTF2_CollectiveOp operation, MgFieldsId fields);
/* Adds the states and links, and frees the steps. */
void mg_otf2_collectives_finish(MgOtf2CollectiveSteps *steps, MgBuilder *builder);

extern const MgRepairSort mg_repair_unfinished_collective;
