#include "study/mg-opening.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "derive/mg-kernel.h"
#include "study/mg-workspace.h"
#include "study/results/mg-aggregate-results.h"

/* More siblings than this do not fit their labels. */
#define CROWD 40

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

const char *mg_study_tidy(MgStudy *study)
{
    g_return_val_if_fail(study != NULL, NULL);
    const MgInputs *first = MG_AT(study, 0);
    const MgTrace *trace = mg_get_trace(first);
    const bool hides_idleness = !mg_is_set(first, &mg_kind_setting) &&
                                !mg_is_set(first, &mg_hide_kind_setting) &&
                                mg_kernel_was_traced(trace);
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
