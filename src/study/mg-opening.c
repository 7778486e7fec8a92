#include "study/mg-opening.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "derive/mg-kernel.h"
#include "derive/mg-span-forest.h"
#include "derive/mg-system-calls.h"
#include "study/mg-workspace.h"
#include "study/results/mg-aggregate-results.h"

/* More siblings than this do not fit their labels. */
#define CROWD 40
#define FEW_THREADS 6
#define DEEP_STACK 4

static bool has_crowd_of_threads(const MgTrace *trace)
{
    g_autofree uint32_t *n_children = g_new0(uint32_t, trace->n_resources);
    for (MgResourceId resource = 1; resource < trace->n_resources; resource++) {
        if (g_str_has_suffix(mg_trace_get_resource_name(trace, resource), ")") &&
            ++n_children[trace->resources[resource].parent] > CROWD)
            return true;
    }
    return false;
}

/* strace records no state between two calls, so a compiler at work would look idle. */
static bool is_build(const MgInputs *first)
{
    const MgTrace *trace = mg_get_trace(first);
    if (mg_trace_find_call_source(trace) != MG_CALLS_FROM_STRACE)
        return false;
    const MgGraph *graph = mg_inputs_need(first, &mg_graph_result, NULL);
    for (MgStopId stop = 0; graph != NULL && stop < graph->n_stops; stop++) {
        if (graph->stops[stop].pattern == MG_WAIT_CHILD)
            return mg_graph_has_dependencies(graph);
    }
    return false;
}

static bool are_kinds_shaped(const MgInputs *first)
{
    return mg_is_set(first, &mg_kind_setting) || mg_is_set(first, &mg_hide_kind_setting);
}

const char *mg_study_tidy(MgStudy *study)
{
    g_return_val_if_fail(study != NULL, NULL);
    const MgInputs *first = MG_AT(study, 0);
    const MgTrace *trace = mg_get_trace(first);
    if (mg_get_switch(first, &mg_opening_setting) && !mg_is_set(first, &mg_measure_setting) &&
        !are_kinds_shaped(first) && !mg_is_set(first, &mg_group_setting) && is_build(first))
        mg_study_set_text(study, &mg_measure_setting, "waiting", NULL);
    const bool hides_idleness = !are_kinds_shaped(first) && mg_kernel_was_traced(trace);
    const bool groups_threads = !mg_is_set(first, &mg_hierarchy_setting) &&
                                !mg_is_set(first, &mg_name_pattern_setting) &&
                                has_crowd_of_threads(trace);
    if (hides_idleness)
        mg_study_set(study, &mg_hide_kind_setting, mg_kernel_idle_kinds, NULL);
    if (groups_threads)
        mg_study_set_text(study, &mg_hierarchy_setting, "names", NULL);
    return hides_idleness ? _("idle time is left out, as in the window. --no-tidy keeps it.")
           : groups_threads
               ? _("threads are grouped by name, as in the window. --no-tidy leaves them.")
               : NULL;
}

MgFirstView mg_trace_choose_first_view(const MgIndex *index)
{
    g_return_val_if_fail(index != NULL, MG_OPENS_ON_OVERVIEW);
    const MgTrace *trace = index->trace;
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    if (mg_trace_has_spans(trace))
        return MG_OPENS_ON_REQUESTS;
    if (trace->n_samples > 0 &&
        2 * trace->n_samples > states->n_rows + trace->records[MG_RECORD_EVENT].n_rows)
        return MG_OPENS_ON_FLAME;
    uint32_t n_threads = 0;
    uint32_t depth = 0;
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        bool is_thread = false;
        for (size_t i = index->lane_starts[resource]; i < index->lane_starts[resource + 1]; i++) {
            const MgIndexedLane *lane = &index->lanes[i];
            /* A compiler's totals are threads of one state each. */
            is_thread |=
                lane->type == MG_RECORD_STATE && lane->lane->end_row > lane->lane->first_row + 1;
            depth = MAX(depth, lane->n_stripes);
        }
        n_threads += is_thread;
    }
    return n_threads <= FEW_THREADS && depth >= DEEP_STACK && trace->links.n_rows == 0
               ? MG_OPENS_ON_TIMELINE
               : MG_OPENS_ON_OVERVIEW;
}

bool mg_study_names_workspace(MgStudy *study)
{
    const char *const *paths =
        mg_study_count_runs(study) == 1 ? mg_get_paths(MG_AT(study, 0)) : NULL;
    return paths != NULL && paths[1] == NULL && mg_workspace_is_file(paths[0]);
}

/* A later run that cannot be used is left out, with a notice, so that the first is still shown. */
static bool drop_failures(MgStudy *study, const MgResultType *type, MgProgress *progress,
                          GError **error)
{
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        g_autoptr(GError) failure = NULL;
        if (mg_study_compute(study, &(MgReads){{type}}, run, progress, run == 0 ? error : &failure))
            continue;
        if (run == 0 || !mg_progress_check(progress, error))
            return false;
        mg_study_provide(study, &mg_notice_result, 0, g_strdup(failure->message));
        mg_study_remove_run(study, run--);
    }
    return true;
}

static bool open_study(MgStudy *study, MgProgress *progress, GError **error)
{
    g_autofree char *workspace =
        mg_study_names_workspace(study) ? g_strdup(*mg_get_paths(MG_AT(study, 0))) : NULL;
    /* A workspace says for itself whether the trace chooses its picture. */
    if (workspace != NULL)
        mg_study_set(study, &mg_opening_setting, NULL, NULL);
    if ((workspace != NULL && !mg_workspace_load(study, workspace, error)) ||
        !drop_failures(study, &mg_trace_result, progress, error))
        return false;
    if (mg_get_kept_places(MG_AT(study, 0)) == NULL)
        mg_study_tidy(study);
    if (!drop_failures(study, &mg_whole_result, progress, error))
        return false;
    mg_workspace_restore(study);
    return true;
}

const MgSessionType mg_window_session_type = {
    {{&mg_trace_result, &mg_index_result, &mg_whole_result, &mg_lineup_result, &mg_outliers_result,
      &mg_explorer_result}},
    open_study,
};
