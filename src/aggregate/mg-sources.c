#include "aggregate/mg-sources.h"

#include <stdlib.h>

typedef struct {
    MgStringId name;
    MgTrackRole role;
    MgRow n_rows;
} Track;

typedef MG_VECTOR(Track) Tracks;

static int compare_tracks(const void *first, const void *second, void *strings)
{
    const Track *a = first;
    const Track *b = second;
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a->n_rows != b->n_rows)
        return a->n_rows > b->n_rows ? -1 : 1;
    return strcmp(mg_strings_get(strings, a->name), mg_strings_get(strings, b->name));
}

/* The track with the most records tells the most. Ranking over the whole trace, rather than
 * resource by resource, keeps like resources on like tracks. */
static Tracks rank_tracks(const MgTrace *trace, const MgRecords *records)
{
    Tracks tracks = {g_new0(Track, records->n_lanes + 1), 0, records->n_lanes + 1};
    g_auto(MgIntMap) index = {0};
    for (const MgLane *lane = records->lanes; lane < records->lanes + records->n_lanes; lane++) {
        if (mg_int_map_get(&index, lane->track) == MG_NONE) {
            mg_int_map_set(&index, lane->track, (uint32_t)tracks.length);
            tracks.items[tracks.length++] = (Track){lane->track, lane->role, 0};
        }
        tracks.items[mg_int_map_get(&index, lane->track)].n_rows += lane->end_row - lane->first_row;
    }
    qsort_r(tracks.items, tracks.length, sizeof(Track), compare_tracks, (void *)&trace->strings);
    return tracks;
}

GStrv mg_sources_dup_tracks(const MgTrace *trace, MgMeasure measure)
{
    const Tracks tracks = rank_tracks(trace, &trace->records[mg_measure_get_record_type(measure)]);
    GStrv names = g_new0(char *, tracks.length + 1);
    for (size_t i = 0; i < tracks.length; i++)
        names[i] = g_strdup(mg_strings_get(&trace->strings, tracks.items[i].name));
    g_free(tracks.items);
    return names;
}

static void keep_best_tracks(const MgTrace *trace, const MgRecords *states, MgResourceId *owners)
{
    const Tracks tracks = rank_tracks(trace, states);
    g_auto(MgIntMap) ranks = {0};
    for (size_t i = 0; i < tracks.length; i++)
        mg_int_map_set(&ranks, tracks.items[i].name, (uint32_t)i);
    const bool uses_asides = tracks.items[0].role == MG_TRACK_ASIDE;
    g_free(tracks.items);

    g_autofree uint32_t *best = g_new(uint32_t, trace->n_resources);
    memset(best, 0xFF, trace->n_resources * sizeof *best);
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++)
        best[lane->resource] = MIN(best[lane->resource], mg_int_map_get(&ranks, lane->track));
    for (uint32_t i = 0; i < states->n_lanes; i++) {
        if (mg_int_map_get(&ranks, states->lanes[i].track) != best[states->lanes[i].resource] ||
            (states->lanes[i].role == MG_TRACK_ASIDE && !uses_asides))
            owners[i] = MG_NONE;
    }
}

void mg_sources_init(MgSources *sources, const MgTrace *trace, MgMeasure measure,
                     const MgModelOptions *options)
{
    const char *track = options->track;
    const MgRecordType type = mg_measure_get_record_type(measure);
    const MgRecords *records = &trace->records[type];
    const bool is_table = measure == MG_MEASURE_TABLE;
    const size_t count = is_table ? trace->table.n_cells : records->n_lanes;
    const MgStringId wanted =
        track != NULL ? mg_strings_find(&trace->strings, mg_span(track)) : MG_NONE;
    g_autofree MgResourceId *owners = g_new(MgResourceId, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (is_table)
            owners[i] = trace->table.cells[i].resource;
        else
            owners[i] = track == NULL || records->lanes[i].track == wanted
                            ? records->lanes[i].resource
                            : MG_NONE;
    }
    if (!is_table && type == MG_RECORD_STATE && track == NULL)
        keep_best_tracks(trace, records, owners);

    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &options->scope);
    mg_scope_filter(&scope, trace, options->resources, options->hidden_resources);
    for (size_t i = 0; i < count && scope.resources != NULL; i++)
        owners[i] = owners[i] != MG_NONE && mg_scope_has(&scope, owners[i]) ? owners[i] : MG_NONE;
    mg_sources_sort(sources, owners, count, trace->n_resources);
}

/* A counting sort, which fills each resource's run from its end. */
void mg_sources_sort(MgSources *sources, const MgResourceId *owners, size_t count,
                     uint32_t n_resources)
{
    sources->starts = g_new0(size_t, n_resources + 1);
    sources->items = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (owners[i] != MG_NONE)
            sources->starts[owners[i]]++;
    }
    for (uint32_t resource = 0; resource < n_resources; resource++)
        sources->starts[resource + 1] += sources->starts[resource];
    for (size_t i = count; i-- > 0;) {
        if (owners[i] != MG_NONE)
            sources->items[--sources->starts[owners[i]]] = i;
    }
}

void mg_sources_clear(MgSources *sources)
{
    g_free(sources->starts);
    g_free(sources->items);
}
