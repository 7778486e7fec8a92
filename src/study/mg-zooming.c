#include "study/mg-zooming.h"

#include "study/mg-workspace.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-selection-results.h"

#include <math.h>

const MgScope *mg_zoom_get_wanted(const MgSession *session, MgRunId run)
{
    const MgPortion *zoom = mg_get_zoom(MG_AT(mg_session_get_wanted(session), run));
    return &(zoom != NULL ? zoom : mg_get_zoom(MG_AT(mg_session_get_shown(session), run)))->scope;
}

MgScope mg_zoom_normalise(const MgInputs *inputs, const MgScope *scope)
{
    g_return_val_if_fail(inputs != NULL && scope != NULL, (MgScope){0});
    const MgModel *whole = mg_get_whole(inputs);
    MgLeafRuns runs = {0};
    mg_model_find_leaves(whole, scope, &runs);
    /* All of the leaves, and none that the overview could show, are both the whole. */
    const bool takes_all =
        runs.length == 0 || runs.items[0].end - runs.items[0].first == whole->n_leaves;
    g_free(runs.items);
    return (MgScope){scope->from, scope->to < whole->trace->duration ? scope->to : 0,
                     takes_all ? NULL : scope->resources};
}

/* NULL while a run is being read. */
static const MgZoomHistory *get_history(const MgSession *session)
{
    return mg_session_get_state(session) == MG_SESSION_READY
               ? mg_get_zoom_history(MG_AT(mg_session_get_wanted(session), 0))
               : NULL;
}

/* The step that is left remembers its p, unless its picture never came. */
static MgZoomHistory *dup_to_leave(const MgSession *session)
{
    MgZoomHistory *history = mg_zoom_history_dup(get_history(session));
    if (mg_session_get_wanted(session) == mg_session_get_shown(session))
        history->steps.items[history->at].p =
            mg_get_level_p(MG_AT(mg_session_get_shown(session), 0));
    return history;
}

static void push_step(MgSession *session, MgRunId run, const MgScope *scope, bool is_nudge)
{
    MgZoomHistory *history = dup_to_leave(session);
    MgStudy *wanted = mg_session_edit(session);
    mg_zoom_history_push(history, history->at + !(is_nudge && history->is_nudged),
                         MG_AT(wanted, run), scope);
    history->is_nudged = is_nudge;
    mg_study_provide(wanted, &mg_zoom_history_result, 0, history);
}

/* As it was when the whole was last left. */
static double find_p_of_whole(const MgZoomHistory *history)
{
    size_t at = history->at;
    while (at > 0 && !mg_scope_equal(&history->steps.items[at].place.scope, &(MgScope){0}))
        at--;
    return history->steps.items[at].p;
}

void mg_zoom_to(MgSession *session, MgRunId run, const MgScope *scope, bool is_nudge)
{
    g_return_if_fail(session != NULL && scope != NULL);
    const MgInputs *shown = MG_AT(mg_session_get_shown(session), run);
    const MgZoomHistory *history = get_history(session);
    if (history == NULL ||
        mg_get_trace(MG_AT(mg_session_get_wanted(session), run)) != mg_get_trace(shown))
        return;
    /* A run that has none of another's zoom shows its whole, and must still be able to ask for it.
     */
    const MgScope plain = mg_zoom_normalise(shown, scope);
    const MgRunScope *present = &history->steps.items[history->at].place;
    const bool is_whole = mg_scope_equal(&plain, &(MgScope){0});
    if (mg_scope_equal(&plain, is_whole ? &present->scope : mg_zoom_get_wanted(session, run)))
        return;
    const double p = is_whole && !is_nudge ? find_p_of_whole(history) : NAN;
    push_step(session, run, &plain, is_nudge);
    if (!isnan(p))
        mg_study_set_number(mg_session_edit(session), &mg_p_setting, p);
    /* By count, the p that suited one model may leave nothing of the next. */
    else if (!is_nudge && mg_get_switch(shown, &mg_opening_setting))
        mg_study_set(mg_session_edit(session), &mg_p_setting, NULL, NULL);
    mg_session_commit(session);
}

bool mg_zoom_can_walk(const MgSession *session, int direction)
{
    const MgZoomHistory *history = get_history(session);
    return history != NULL &&
           (direction < 0 ? history->at > 0 : history->at + 1 < history->steps.length);
}

void mg_zoom_walk(MgSession *session, int direction)
{
    if (!mg_zoom_can_walk(session, direction))
        return;
    MgZoomHistory *history = dup_to_leave(session);
    MgStudy *wanted = mg_session_edit(session);
    history->at = direction < 0 ? history->at - 1 : history->at + 1;
    history->is_nudged = false;
    if (!isnan(history->steps.items[history->at].p))
        mg_study_set_number(wanted, &mg_p_setting, history->steps.items[history->at].p);
    mg_study_provide(wanted, &mg_zoom_history_result, 0, history);
    mg_session_commit(session);
}

/* Another measure, track or filter may have none of the resources that were zoomed into. */
static void zoom_out_of_resources(MgSession *session)
{
    const MgZoomHistory *history = get_history(session);
    const MgRunScope *place = history != NULL ? &history->steps.items[history->at].place : NULL;
    if (place != NULL && place->scope.resources != NULL)
        push_step(session, place->run, &(MgScope){place->scope.from, place->scope.to}, false);
}

void mg_session_set(MgSession *session, const MgSetting *setting, const char *const *texts)
{
    g_return_if_fail(session != NULL && setting != NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(MgStudy) trial = mg_study_dup(mg_session_get_wanted(session));
    if (!mg_study_set(trial, setting, texts, &error)) {
        mg_session_set_notice(session, error->message);
        return;
    }
    if (setting == &mg_measure_setting)
        mg_study_set(trial, &mg_track_setting, NULL, NULL);
    if (setting == &mg_measure_setting || setting == &mg_track_setting ||
        setting == &mg_resource_setting || setting == &mg_hide_resource_setting)
        zoom_out_of_resources(session);
    mg_study_copy_choices(mg_session_edit(session), trial);
    if ((setting == &mg_time_unit_setting || setting == &mg_sample_type_setting) &&
        mg_session_get_state(session) == MG_SESSION_READY)
        mg_session_reload(session);
    else
        mg_session_commit(session);
}

void mg_session_set_text(MgSession *session, const MgSetting *setting, const char *text)
{
    mg_session_set(session, setting,
                   (const char *[]){text != NULL && *text != '\0' ? text : NULL, NULL});
}

void mg_session_set_groups(MgSession *session, const char *a, const char *b)
{
    g_return_if_fail(session != NULL);
    mg_study_set_text(mg_session_edit(session), &mg_a_setting, a, NULL);
    mg_study_set_text(mg_session_edit(session), &mg_b_setting, b, NULL);
    mg_session_commit(session);
}

/* What was made in a run that is closing lives on as the first run shows it. */
static void hand_over_places(MgSession *session, uint32_t n_kept)
{
    const MgInputs *first = MG_AT(mg_session_get_shown(session), 0);
    const MgPortion *selected = mg_get_scope(first);
    if (mg_get_selection(first)->place.run >= n_kept)
        mg_session_provide(session, &mg_selection_result, 0,
                           mg_selection_new(first, selected->is_chosen ? &selected->scope : NULL));
    const MgZoomHistory *history = get_history(session);
    bool is_lost = false;
    for (size_t i = 0; history != NULL && i < history->steps.length; i++)
        is_lost |= history->steps.items[i].place.run >= n_kept;
    if (is_lost)
        mg_zoom_history_restart(mg_session_edit(session), &mg_get_zoom(first)->scope);
}

void mg_session_change_runs(MgSession *session, uint32_t n_kept, const char *const *paths)
{
    g_return_if_fail(session != NULL && n_kept > 0);
    g_return_if_fail(mg_session_get_state(session) == MG_SESSION_READY);
    hand_over_places(session, n_kept);
    MgStudy *wanted = mg_session_edit(session);
    mg_study_keep_runs(wanted, n_kept);
    if (paths != NULL)
        mg_study_add_run(wanted, paths);
    /* The groups were made for other runs. */
    mg_session_set_groups(session, NULL, NULL);
}

void mg_session_reload(MgSession *session)
{
    g_return_if_fail(session != NULL && mg_session_get_state(session) != MG_SESSION_EMPTY);
    if (mg_session_get_state(session) == MG_SESSION_READY) {
        MgStudy *unread = mg_workspace_dup_unread(mg_session_get_shown(session));
        mg_study_copy_choices(unread, mg_session_get_wanted(session));
        mg_session_open(session, unread);
    } else {
        mg_session_commit(session);
    }
}
