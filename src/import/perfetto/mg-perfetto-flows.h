/* The flows of track events: each event that has an id leads to the next that has it. */
#pragma once

#include "import/trace-event/mg-json-pairs.h"

/* The points are steps, or ends. */
void mg_perfetto_join_flows(MgJsonPoints *points, MgBuilder *builder);
