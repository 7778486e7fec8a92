/* Bundles of the kernel's events, plain and compact, which it names and gives fields as ftrace's
 * text does. */
#pragma once

#include "import/perfetto/mg-perfetto-kernel.h"

typedef struct MgPerfettoBundles MgPerfettoBundles;

MgPerfettoBundles *mg_perfetto_bundles_new(MgPerfettoPacket *packet, MgPerfettoKernel *kernel);
void mg_perfetto_bundles_free(MgPerfettoBundles *bundles);
void mg_perfetto_bundles_add(MgPerfettoBundles *bundles, MgSpan bundle);
