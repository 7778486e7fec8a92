#include "study/mg-workspace-private.h"

#include "study/results/mg-selection-results.h"

MgKeptPlaces *mg_kept_places_new(MgStudy *study)
{
    const MgInputs *first = MG_AT(study, 0);
    const MgPortion *selected = mg_get_scope(first);
    MgKeptPlaces *places =
        MG_BOX(MgKeptPlaces, mg_scope_name(&mg_get_zoom(first)->scope, mg_get_trace(first)),
               selected->is_chosen);
    if (places->has_selection)
        places->selection = mg_scope_name(&selected->scope, mg_get_trace(first));
    return places;
}

void mg_kept_places_free(MgKeptPlaces *places)
{
    mg_named_scope_clear(&places->zoom);
    mg_named_scope_clear(&places->selection);
    g_free(places);
}

const MgResultType mg_kept_places_result = {
    "kept places", .free = (GDestroyNotify)mg_kept_places_free, .is_of_all_runs = true};

void mg_workspace_restore(MgStudy *study)
{
    g_return_if_fail(study != NULL);
    const MgInputs *first = MG_AT(study, 0);
    const MgKeptPlaces *places = mg_get_kept_places(first);
    const MgTrace *trace = mg_get_trace(first);
    if (places == NULL)
        return;
    g_auto(MgScope) zoom = mg_named_scope_resolve(&places->zoom, trace);
    g_auto(MgScope) scope = mg_named_scope_resolve(&places->selection, trace);
    scope.to = mg_scope_get_end(&scope, trace);
    mg_zoom_history_restart(study, &zoom);
    mg_study_provide(study, &mg_selection_result, 0,
                     mg_selection_new(first, places->has_selection ? &scope : NULL));
}

MgStudy *mg_workspace_dup_unread(MgStudy *study)
{
    g_return_val_if_fail(study != NULL, NULL);
    MgStudy *unread = mg_study_new();
    mg_study_copy_choices(unread, study);
    mg_study_provide(unread, &mg_kept_places_result, 0, mg_kept_places_new(study));
    mg_study_provide(unread, &mg_marks_result, 0, mg_marks_dup(mg_get_marks(MG_AT(study, 0))));
    return unread;
}
