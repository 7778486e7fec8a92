/* Perfetto's writers each choose a clock. Snapshots, which read several clocks at one instant, take
 * their times to the trace's own. A zeroed struct is ready. */
#pragma once

#include "base/mg-int-map.h"
#include "base/mg-time.h"
#include "base/mg-vector.h"

enum {
    MG_PERFETTO_TRACE_CLOCK = 0,
    MG_PERFETTO_MONOTONIC = 3,
    MG_PERFETTO_MONOTONIC_RAW = 5,
    MG_PERFETTO_BOOT_TIME = 6,
};

typedef struct {
    MgTime from;
    MgTime shift;
} MgClockShift;

typedef struct {
    uint64_t multiplier;
    bool is_incremental; /* each time counts from the last */
    uint64_t last;
    MG_VECTOR(MgClockShift) shifts;
} MgPerfettoClock;

typedef struct {
    uint32_t primary; /* 0 until the first snapshot */
    MgIntMap by_id;
    MG_VECTOR(MgPerfettoClock) clocks;
} MgPerfettoClocks;

void mg_perfetto_clocks_clear(MgPerfettoClocks *clocks);
void mg_perfetto_clocks_add_snapshot(MgPerfettoClocks *clocks, uint32_t sequence, MgSpan snapshot);
/* False for a clock of the writer's own that no snapshot has defined, or a time out of range. */
bool mg_perfetto_clocks_convert(MgPerfettoClocks *clocks, uint32_t sequence, uint32_t clock,
                                uint64_t ticks, MgTime *time);
