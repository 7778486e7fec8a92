#include "workspace/mg-space-view.h"

MgSpaceView *mg_space_view_new(const MgAnalysis *analysis, const MgScope *range, double p,
                               const MgSpaceView *earlier)
{
    MgSpaceView *view = g_new0(MgSpaceView, 1);
    view->trace = mg_trace_ref(analysis->trace);
    MgChoices *choices = view->choices = mg_choices_dup(analysis->choices);
    choices->model.scope.from = range->from;
    choices->model.scope.to = range->to;
    choices->model.fit = MG_FIT_SERIES;
    choices->p = p;
    if (earlier != NULL && earlier->trace == view->trace &&
        mg_choices_agree(choices, earlier->choices, MG_SET_NAME_PATTERN) &&
        mg_scope_equal(&choices->model.scope, &earlier->choices->model.scope))
        view->quality = mg_quality_ref(earlier->quality);
    return view;
}

bool mg_space_view_complete(MgSpaceView *view, MgProgress *progress, GError **error)
{
    if (view->quality == NULL) {
        g_autoptr(MgModel) model =
            mg_model_new(view->trace, &view->choices->model, progress, error);
        view->quality =
            model != NULL ? mg_quality_new(model, MG_MODE_SPACE, false, progress, error) : NULL;
    }
    if (view->quality == NULL)
        return false;
    g_autoptr(MgSolver) solver = mg_solver_new(view->quality);
    view->partition = mg_solver_solve(solver, view->choices->p, progress);
    return mg_progress_check(progress, error);
}

void mg_space_view_free(MgSpaceView *view)
{
    g_clear_pointer(&view->partition, mg_partition_unref);
    g_clear_pointer(&view->quality, mg_quality_unref);
    mg_choices_free(view->choices);
    mg_trace_unref(view->trace);
    g_free(view);
}
