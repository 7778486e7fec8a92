/* Track events: slices, instants, counters and flows. They become what the same events make in
 * Trace Event JSON. */
#pragma once

#include "import/perfetto/mg-perfetto-tracks.h"

typedef struct MgPerfettoEvents MgPerfettoEvents;

MgPerfettoEvents *mg_perfetto_events_new(MgPerfettoTracks *tracks);
void mg_perfetto_events_free(MgPerfettoEvents *events);
void mg_perfetto_events_add(MgPerfettoEvents *events, MgSpan event);
/* Slices that never end last until `last_time`. */
void mg_perfetto_events_finish(MgPerfettoEvents *events, MgTime last_time);
