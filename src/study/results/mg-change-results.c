#include "study/results/mg-change-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "study/results/mg-cause-results.h"
#include "study/results/mg-selection-results.h"

static void *compute_changes(const MgInputs *inputs, GError **error)
{
    const MgLineup *lineup = mg_get_lineup(inputs);
    if (lineup == NULL) {
        g_set_error(error, MG_ERROR, MG_ERROR_USAGE,
                    _("There is only one run. Open a second with “Compare With…”."));
        return NULL;
    }
    const MgRunId runs[] = {0, mg_run_get_compared(inputs->run)};
    MgModelOptions options[G_N_ELEMENTS(runs)];
    const MgModelOptions *counted[G_N_ELEMENTS(runs)];
    for (size_t side = 0; side < G_N_ELEMENTS(runs); side++) {
        const MgInputs *run = MG_IN_RUN(inputs, runs[side]);
        const MgModelOptions *shape = mg_inputs_need(run, &mg_shape_result, error);
        const MgPortion *portion =
            shape != NULL ? mg_inputs_need(run, &mg_scope_result, error) : NULL;
        if (portion == NULL)
            return NULL;
        options[side] = *shape;
        options[side].scope = portion->scope;
        counted[side] = portion->is_beyond ? NULL : &options[side];
    }
    const MgRunPair pair = mg_lineup_get_pair(lineup, runs[0], runs[1]);
    return mg_run_changes_new(&pair, counted, inputs->progress, error);
}

const MgResultType mg_changes_result = {
    "changes",
    .reads.results = {&mg_lineup_result},
    .may_read = {&mg_shape_result, &mg_scope_result},
    .compute = compute_changes,
    .free = (GDestroyNotify)mg_run_changes_free,
    .lingers = true,
};

static void *compute_time_shift(const MgInputs *inputs, GError **error)
{
    const MgLineup *lineup = mg_get_lineup(inputs);
    if (lineup == NULL)
        return NULL;
    const MgRunId runs[] = {0, mg_run_get_compared(inputs->run)};
    const MgWaits *waits[G_N_ELEMENTS(runs)];
    MgInterval ranges[G_N_ELEMENTS(runs)];
    for (size_t side = 0; side < G_N_ELEMENTS(runs); side++) {
        const MgInputs *run = MG_IN_RUN(inputs, runs[side]);
        const MgGraph *graph = mg_inputs_need(run, &mg_graph_result, error);
        const MgPortion *zoom = graph != NULL && mg_graph_has_dependencies(graph)
                                    ? mg_inputs_need(run, &mg_zoom_result, error)
                                    : NULL;
        waits[side] =
            zoom != NULL && !zoom->is_beyond ? mg_inputs_need(run, &mg_waits_result, error) : NULL;
        if (waits[side] == NULL)
            return NULL;
        ranges[side] = mg_get_zoomed_time(run);
    }
    const MgRunPair pair = mg_lineup_get_pair(lineup, runs[0], runs[1]);
    return mg_time_shift_new(&pair, waits, ranges);
}

const MgResultType mg_time_shift_result = {
    "shift of time",
    .reads.results = {&mg_lineup_result},
    .may_read = {&mg_graph_result, &mg_zoom_result, &mg_waits_result},
    .compute = compute_time_shift,
    .free = (GDestroyNotify)mg_time_shift_free,
    .lingers = true,
};
