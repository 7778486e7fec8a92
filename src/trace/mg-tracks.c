#include "trace/mg-tracks.h"

#include <stdlib.h>

static int compare_tracks(const void *first, const void *second, void *strings)
{
    const MgTrack *a = first;
    const MgTrack *b = second;
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a->n_rows != b->n_rows)
        return a->n_rows > b->n_rows ? -1 : 1;
    return strcmp(mg_strings_get(strings, a->name), mg_strings_get(strings, b->name));
}

MgTracks mg_tracks_rank(const MgTrace *trace, const MgRecords *records)
{
    MgTracks tracks = {g_new0(MgTrack, records->n_lanes + 1), 0, records->n_lanes + 1};
    g_auto(MgIntMap) index = {0};
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane *lane = &records->lanes[i];
        if (mg_int_map_get(&index, lane->track) == MG_NONE) {
            mg_int_map_set(&index, lane->track, (uint32_t)tracks.length);
            tracks.items[tracks.length++] = (MgTrack){lane->track, lane->role, 0};
        }
        tracks.items[mg_int_map_get(&index, lane->track)].n_rows += lane->end_row - lane->first_row;
    }
    qsort_r(tracks.items, tracks.length, sizeof(MgTrack), compare_tracks, (void *)&trace->strings);
    return tracks;
}

uint32_t *mg_tracks_dup_main_lanes(const MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, NULL);
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const MgTracks tracks = mg_tracks_rank(trace, states);
    g_auto(MgIntMap) ranks = {0};
    for (size_t i = 0; i < tracks.length; i++)
        mg_int_map_set(&ranks, tracks.items[i].name, (uint32_t)i);
    g_free(tracks.items);

    uint32_t *main_lanes = g_new(uint32_t, trace->n_resources);
    memset(main_lanes, 0xFF, trace->n_resources * sizeof *main_lanes);
    for (uint32_t i = 0; i < states->n_lanes; i++) {
        uint32_t *best = &main_lanes[states->lanes[i].resource];
        if (*best == MG_NONE || mg_int_map_get(&ranks, states->lanes[i].track) <
                                    mg_int_map_get(&ranks, states->lanes[*best].track))
            *best = i;
    }
    return main_lanes;
}
