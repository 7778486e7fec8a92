#include "study/mg-workspace-private.h"

#include "study/results/mg-selection-results.h"

#include <gio/gio.h>
#include <math.h>

MgKeptPlaces *mg_kept_places_new(MgStudy *study)
{
    const MgInputs *first = MG_AT(study, 0);
    const MgPortion *selected = mg_get_scope(first);
    MgKeptPlaces *places =
        MG_BOX(MgKeptPlaces, mg_scope_name(&mg_get_zoom(first)->scope, mg_get_trace(first)),
               selected->is_chosen);
    places->duration = mg_get_trace(first)->duration;
    places->time_unit = g_strdup(mg_get_text(first, &mg_time_unit_setting));
    if (places->has_selection)
        places->selection = mg_scope_name(&selected->scope, mg_get_trace(first));
    return places;
}

void mg_kept_places_free(MgKeptPlaces *places)
{
    mg_named_scope_clear(&places->zoom);
    mg_named_scope_clear(&places->selection);
    g_free(places->time_unit);
    g_free(places);
}

const MgResultType mg_kept_places_result = {
    "kept places", .free = (GDestroyNotify)mg_kept_places_free, .is_of_all_runs = true};

/* By the durations, since only the reader knows whether a unit applies to its format. */
static long double find_stretch(const MgInputs *first, const MgKeptPlaces *places)
{
    const MgTime duration = mg_get_trace(first)->duration;
    return places->duration > 0 && duration > 0 &&
                   g_strcmp0(places->time_unit, mg_get_text(first, &mg_time_unit_setting)) != 0
               ? powl(1000, roundl(log10l((long double)duration / places->duration) / 3))
               : 1;
}

/* It borrows the paths. */
static MgNamedScope stretch(MgNamedScope scope, long double factor)
{
    scope.from = llroundl(CLAMP(scope.from * factor, 0, MG_TIME_MAX - 1));
    scope.to = scope.to > 0 ? llroundl(CLAMP(scope.to * factor, scope.from + 1, MG_TIME_MAX)) : 0;
    return scope;
}

static void stretch_marks(MgStudy *study, long double factor)
{
    MgMarks *marks = mg_marks_dup(mg_get_marks(MG_AT(study, 0)));
    for (size_t i = 0; i < marks->list.length; i++) {
        MgMark old = marks->list.items[i];
        MgNamedScope place = stretch(*old.place, factor);
        place.paths = g_strdupv(place.paths);
        marks->list.items[i] = mg_mark_make(place, old.note);
        mg_mark_clear(&old);
    }
    mg_study_provide(study, &mg_marks_result, 0, marks);
}

void mg_workspace_restore(MgStudy *study)
{
    g_return_if_fail(study != NULL);
    const MgInputs *first = MG_AT(study, 0);
    const MgKeptPlaces *places = mg_get_kept_places(first);
    const MgTrace *trace = mg_get_trace(first);
    if (places == NULL)
        return;
    const long double factor = find_stretch(first, places);
    const MgNamedScope kept[] = {stretch(places->zoom, factor), stretch(places->selection, factor)};
    g_auto(MgScope) zoom = mg_named_scope_resolve(&kept[0], trace);
    g_auto(MgScope) scope = mg_named_scope_resolve(&kept[1], trace);
    if (factor != 1)
        stretch_marks(study, factor);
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

void mg_workspace_merge_marks(MgStudy *study, const char *path)
{
    g_return_if_fail(study != NULL && path != NULL);
    const MgMarks *own = mg_get_marks(MG_AT(study, 0));
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) own_file =
        own->workspace_path != NULL ? g_file_new_for_path(own->workspace_path) : NULL;
    g_autoptr(MgStudy) stored = mg_study_new();
    if (own_file != NULL && g_file_equal(file, own_file) && mg_workspace_load(stored, path, NULL))
        mg_study_provide(study, &mg_marks_result, 0,
                         mg_marks_merge(own, &own->stored, &mg_get_marks(MG_AT(stored, 0))->list));
}
