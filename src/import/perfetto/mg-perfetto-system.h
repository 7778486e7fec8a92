/* What Perfetto polls or samples: the lists of processes, their memory, and call stacks. */
#pragma once

#include "import/perfetto/mg-perfetto-packet.h"

void mg_perfetto_add_process_tree(MgPerfettoPacket *packet, MgSpan tree);
void mg_perfetto_add_process_stats(MgPerfettoPacket *packet, MgSpan stats);
void mg_perfetto_add_system_stats(MgPerfettoPacket *packet, MgSpan stats);
/* From traced_perf, and from Chrome's own sampler. */
void mg_perfetto_add_perf_sample(MgPerfettoPacket *packet, MgSpan sample);
void mg_perfetto_add_streamed_samples(MgPerfettoPacket *packet, MgSpan samples);
