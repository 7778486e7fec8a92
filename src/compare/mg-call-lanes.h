/* Which lanes of a trace hold each resource's calls and its scheduling. Private to the folder. */
#pragma once

#include "compare/mg-executions.h"

typedef struct {
    const MgTrace *trace;
    MgRecordType type; /* states, or the events that are samples */
    bool is_estimated;
    const MgLane **calls; /* these two are by resource, with NULL for none */
    const MgLane **scheduling;
    MgStringId cpu_field;
} MgCallLanes;

void mg_call_lanes_init(MgCallLanes *lanes, const MgTracePart *source);
void mg_call_lanes_clear(MgCallLanes *lanes);

/* From scheduler events, or else from the thread clock in `fields`; or MG_UNKNOWN_TIME. */
MgTime mg_call_lanes_measure_cpu(const MgCallLanes *lanes, MgResourceId resource, MgTime from,
                                 MgTime to, MgFieldsId fields);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgCallLanes, mg_call_lanes_clear)
