/* Android's frame timeline: when each frame of an application or of the display was due, and when
 * it was made. A zeroed struct is ready. */
#pragma once

#include "import/perfetto/mg-perfetto-packet.h"
#include "import/trace-event/mg-json-pairs.h"

typedef struct {
    MgJsonPoints slices;
    MgJsonPoints surfaces; /* their ids are the tokens of the display's frames */
    MgIntMap displays;     /* by token: the index in `slices` */
    MgIntMap expected;     /* by process and token, since each layer repeats it */
    MgIntMap repeats;      /* by cookie */
} MgPerfettoFrames;

void mg_perfetto_frames_clear(MgPerfettoFrames *frames);
void mg_perfetto_frames_add(MgPerfettoFrames *frames, MgPerfettoPacket *packet, MgSpan event);
void mg_perfetto_frames_finish(MgPerfettoFrames *frames, MgPerfettoPacket *packet,
                               MgTime last_time);
