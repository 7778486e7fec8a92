#include "aggregate/mg-sources.h"

#include "trace/mg-tracks.h"

GStrv mg_sources_dup_tracks(const MgTrace *trace, MgMeasure measure)
{
    const MgTracks tracks =
        mg_tracks_rank(trace, &trace->records[mg_measure_get_record_type(measure)]);
    GStrv names = g_new0(char *, tracks.length + 1);
    for (size_t i = 0; i < tracks.length; i++)
        names[i] = g_strdup(mg_strings_get(&trace->strings, tracks.items[i].name));
    g_free(tracks.items);
    return names;
}

static void keep_main_lanes(const MgTrace *trace, const MgRecords *states, MgResourceId *owners)
{
    g_autofree uint32_t *main_lanes = mg_tracks_dup_main_lanes(trace);
    bool has_only_asides = true;
    for (uint32_t i = 0; i < states->n_lanes; i++)
        has_only_asides &= states->lanes[i].role == MG_TRACK_ASIDE;
    for (uint32_t i = 0; i < states->n_lanes; i++) {
        if (main_lanes[states->lanes[i].resource] != i ||
            (states->lanes[i].role == MG_TRACK_ASIDE && !has_only_asides))
            owners[i] = MG_NONE;
    }
}

/* Such as the samples of a profiler's second event, which do not add up with those of the first. */
static void drop_asides(const MgRecords *events, MgResourceId *owners)
{
    bool has_only_asides = true;
    for (uint32_t i = 0; i < events->n_lanes; i++)
        has_only_asides &= events->lanes[i].role == MG_TRACK_ASIDE;
    for (uint32_t i = 0; i < events->n_lanes && !has_only_asides; i++)
        owners[i] = events->lanes[i].role == MG_TRACK_ASIDE ? MG_NONE : owners[i];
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
        keep_main_lanes(trace, records, owners);
    if (!is_table && type == MG_RECORD_EVENT && track == NULL)
        drop_asides(records, owners);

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
