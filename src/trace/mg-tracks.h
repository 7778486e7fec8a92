/* Which of a trace's tracks stand for its resources, when the user names none. */
#pragma once

#include "trace/mg-trace.h"

typedef struct {
    MgStringId name;
    MgTrackRole role;
    MgRow n_rows;
} MgTrack;

typedef MG_VECTOR(MgTrack) MgTracks;

/* The tracks of `records`, by role and then with the most records first. Ranking over the whole
 * trace keeps like resources on like tracks. The caller frees the items. */
MgTracks mg_tracks_rank(const MgTrace *trace, const MgRecords *records);
/* For each resource, the number of its main lane: its lane of states on the track that ranks first.
 * MG_NONE for a resource without states. */
uint32_t *mg_tracks_dup_main_lanes(const MgTrace *trace);
