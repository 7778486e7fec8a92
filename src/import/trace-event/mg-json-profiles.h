/* V8's CPU profiles. A Profile event names the thread and the start; ProfileChunk events of the
 * same process and id add frames, and samples that are each timed from the one before. Older
 * versions write one CpuProfile event with all of that. A zeroed struct, with its first two members
 * set, is ready. */
#pragma once

#include "import/trace-event/mg-json-samples.h"

typedef struct {
    uint32_t thread; /* MG_NONE until its Profile event */
    MgTime clock;
} MgJsonProfile;

typedef struct {
    MgTime delay;
    uint32_t frame;
} MgJsonTick;

typedef struct {
    MgTime time;
    uint32_t profile;
    size_t first_tick;
    size_t end_tick;
} MgJsonChunk;

typedef struct {
    MgJsonSamples *samples;
    GString *buffer;
    MgIntMap by_id;
    MG_VECTOR(MgJsonProfile) profiles;
    MG_VECTOR(MgJsonChunk) chunks;
    MG_VECTOR(MgJsonTick) ticks;
} MgJsonProfiles;

void mg_json_profiles_clear(MgJsonProfiles *profiles);
/* False if `event` is no part of a profile. */
bool mg_json_profiles_add(MgJsonProfiles *profiles, const MgJsonRecord *event, uint32_t thread,
                          MgTime time);
/* Hands the samples over. Returns the time of the last, or -MG_TIME_MAX. */
MgTime mg_json_profiles_finish(MgJsonProfiles *profiles);

extern const MgRepairSort mg_repair_untimed_sample;
