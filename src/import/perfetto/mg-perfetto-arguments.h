/* The arguments of a track event, as fields. Those that nest are named by their paths, as in
 * "frame.sizes[2]". */
#pragma once

#include "import/perfetto/mg-perfetto-packet.h"

/* Adds the fields of a DebugAnnotation to the builder. */
void mg_perfetto_add_argument(MgPerfettoPacket *packet, MgSpan annotation);
