#include "compare/mg-call-lanes.h"

#include "aggregate/mg-sources.h"
#include "derive/mg-calls.h"
#include "derive/mg-estimates.h"
#include "trace/mg-item.h"

static bool has_track(const MgTrace *trace, const char *track)
{
    g_auto(GStrv) tracks = mg_sources_dup_tracks(trace, MG_MEASURE_STATE);
    return g_strv_contains((const char *const *)tracks, track);
}

void mg_call_lanes_init(MgCallLanes *lanes, const MgTracePart *source)
{
    const MgTrace *trace = source->trace;
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const char *track = source->track != NULL                         ? source->track
                        : has_track(trace, MG_FUNCTION_TRACK)         ? MG_FUNCTION_TRACK
                        : has_track(trace, MG_CONSERVATIVE_TRACK)     ? MG_CONSERVATIVE_TRACK
                        : trace->n_samples > 0 && states->n_rows == 0 ? MG_SAMPLE_TRACK
                                                                      : NULL;
    const bool is_sampled = g_strcmp0(track, MG_SAMPLE_TRACK) == 0;
    *lanes = (MgCallLanes){trace,
                           is_sampled ? MG_RECORD_EVENT : MG_RECORD_STATE,
                           track != NULL && g_str_has_prefix(track, MG_CONSERVATIVE_TRACK),
                           g_new0(const MgLane *, trace->n_resources),
                           g_new0(const MgLane *, trace->n_resources),
                           mg_strings_find(&trace->strings, mg_span(MG_CPU_FIELD))};
    g_auto(MgSources) sources = {0};
    mg_sources_init(&sources, trace, is_sampled ? MG_MEASURE_EVENTS : MG_MEASURE_STATE,
                    &(MgModelOptions){.scope = source->scope, .track = track});
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        if (mg_sources_has(&sources, resource))
            lanes->calls[resource] =
                &trace->records[lanes->type].lanes[sources.items[sources.starts[resource]]];
    }
    const MgStringId kernel = mg_kernel_saw_switches(trace)
                                  ? mg_strings_find(&trace->strings, mg_span(MG_KERNEL_TRACK))
                                  : MG_NONE;
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        if (lane->track == kernel)
            lanes->scheduling[lane->resource] = lane;
    }
}

void mg_call_lanes_clear(MgCallLanes *lanes)
{
    g_free(lanes->calls);
    g_free(lanes->scheduling);
}

MgTime mg_call_lanes_measure_cpu(const MgCallLanes *lanes, MgResourceId resource, MgTime from,
                                 MgTime to, MgFieldsId fields)
{
    const MgTrace *trace = lanes->trace;
    const MgLane *lane = lanes->scheduling[resource];
    for (; lane == NULL && fields != MG_NO_FIELDS; fields = mg_fields_next(trace, fields)) {
        if (trace->field_keys[fields].name == lanes->cpu_field &&
            trace->field_keys[fields].type == MG_FIELD_INTEGER)
            return MAX(trace->field_values[fields].integer, 0);
    }
    if (lane == NULL)
        return MG_UNKNOWN_TIME;
    /* The states off the CPU hold no others, so only the last to begin can reach into the range. */
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    MgTime cpu = to - from;
    for (MgRow row = MAX(mg_lane_find_row(states, lane, from), lane->first_row + 1) - 1;
         row < lane->end_row && states->start[row] < to; row++) {
        if (mg_kernel_is_off_cpu(mg_strings_get(&trace->kinds, states->kind[row])))
            cpu -= MAX(MIN(states->end[row], to) - MAX(states->start[row], from), 0);
    }
    return cpu;
}
