/* Perfetto's tracks, as resources. A thread's track is the thread. Any other with a name lies below
 * its parent, and is one with its siblings of that name; one without is part of its parent. A
 * zeroed struct, with its first member set, is ready. */
#pragma once

#include "import/perfetto/mg-perfetto-packet.h"

typedef struct {
    uint64_t uuid;
    uint64_t parent;   /* or 0 */
    MgStringId name;   /* or MG_NONE */
    MgThreadId thread; /* or MG_NONE */
    int64_t pid;       /* of a process's track, or MG_NO_TID */
    bool is_described;
    bool was_used_early;   /* before its description, so its resource is placed at the end */
    MgResourceId resource; /* these three are MG_NONE until used */
    MgLaneId slices;
    MgLaneId values;
    MG_VECTOR(double) cpu_starts; /* of a thread's open slices; NAN where unknown */

    bool is_counter;
    bool is_thread_time;
    bool is_incremental;
    double multiplier;
    double sum;
    uint64_t summed_by; /* a sequence and its generation */
} MgPerfettoTrack;

typedef struct {
    MgPerfettoPacket *packet;
    MgIntMap by_uuid;
    MG_VECTOR(MgPerfettoTrack) items;
} MgPerfettoTracks;

void mg_perfetto_tracks_clear(MgPerfettoTracks *tracks);
void mg_perfetto_tracks_describe(MgPerfettoTracks *tracks, MgSpan descriptor);
/* These two take the descriptors that a track holds, and that old writers give alone. */
MgThreadId mg_perfetto_describe_thread(MgPerfettoPacket *packet, MgSpan descriptor);
int64_t mg_perfetto_describe_process(MgPerfettoPacket *packet, MgSpan descriptor);

/* Valid until a track that is new is asked for. */
MgPerfettoTrack *mg_perfetto_tracks_find(MgPerfettoTracks *tracks, uint64_t uuid);
MgPerfettoTrack *mg_perfetto_tracks_find_thread(MgPerfettoTracks *tracks, MgThreadId thread);
MgResourceId mg_perfetto_tracks_get_resource(MgPerfettoTracks *tracks, MgPerfettoTrack *track);
/* Returns the counter's value, of which `amount` may be an increment. */
double mg_perfetto_tracks_count(MgPerfettoTracks *tracks, MgPerfettoTrack *track, double amount);
void mg_perfetto_tracks_finish(MgPerfettoTracks *tracks);
