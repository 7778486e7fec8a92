#include "workspace/mg-phase-choices.h"

#include "phases/mg-signatures.h"

MgPhases *mg_choices_find_phases(const MgChoices *choices, MgTrace *trace, MgProgress *progress,
                                 GError **error)
{
    const MgScope *range = &choices->model.scope;
    return mg_phases_new(trace, range->from, range->to, &choices->windowing, choices->phases,
                         progress, error);
}

static void mark_run(MgExecutions *executions, uint32_t run, const MgPhaseMaps *maps,
                     const MgTimeWindows *windows)
{
    const MgTime from = mg_time_windows_get(windows, 0)->start;
    size_t judged = SIZE_MAX;
    MgVerdict verdict = {0};
    for (size_t i = 0; i < executions->list.length; i++) {
        MgExecution *execution = &executions->list.items[i];
        const size_t window = (size_t)((execution->start - from) / maps->space.length);
        if (execution->run != run || execution->start < from || window >= windows->len)
            continue;
        if (window != judged)
            verdict = mg_phase_maps_judge(maps, mg_time_windows_get(windows, window));
        judged = window;
        execution->phase = verdict.oddity == MG_ORDINARY ? (int32_t)verdict.phase + 1 : 0;
    }
}

bool mg_choices_mark_phases(const MgChoices *choices, MgExecutions *executions,
                            MgProgress *progress, GError **error)
{
    g_autoptr(MgPhases) phases =
        mg_choices_find_phases(choices, executions->runs[0].trace, progress, error);
    if (phases == NULL)
        return false;
    mark_run(executions, 0, phases->maps, phases->windows);
    if (executions->n_runs == 1)
        return true;
    const MgScope *range = &choices->model.scope;
    g_auto(MgWindowing) windowing = mg_windowing_copy(&phases->windowing);
    g_autoptr(MgTimeWindows) windows = mg_trace_cut_windows(
        executions->runs[1].trace, range->from, range->to, 1, &windowing, progress, error);
    if (windows != NULL)
        mark_run(executions, 1, phases->maps, windows);
    return windows != NULL;
}
