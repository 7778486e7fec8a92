#include "study/results/mg-zoom-results.h"

#include "base/mg-i18n.h"
#include "study/mg-study.h"

#include <math.h>

#define MAX_STEPS 200

const MgSetting mg_drop_empty_setting = {
    "drop-empty", MG_SETTING_SWITCH,
    .help = N_("Leave out resources that have nothing in the range")};

MgZoomHistory *mg_zoom_history_dup(const MgZoomHistory *history)
{
    g_return_val_if_fail(history != NULL, NULL);
    MgZoomHistory *copy = MG_BOX(MgZoomHistory, .at = history->at, history->is_nudged);
    for (size_t i = 0; i < history->steps.length; i++)
        mg_vector_push(&copy->steps, (MgZoomStep){mg_run_scope_copy(&history->steps.items[i].place),
                                                  history->steps.items[i].p});
    return copy;
}

static void forget_steps(MgZoomHistory *history, size_t n_kept)
{
    while (history->steps.length > n_kept)
        mg_scope_clear(&history->steps.items[--history->steps.length].place.scope);
}

static void history_free(void *history)
{
    forget_steps(history, 0);
    g_free(((MgZoomHistory *)history)->steps.items);
    g_free(history);
}

void mg_zoom_history_push(MgZoomHistory *history, size_t n_kept, const MgInputs *inputs,
                          const MgScope *scope)
{
    g_return_if_fail(history != NULL && inputs != NULL && scope != NULL);
    const MgRunScope place = mg_run_scope_make(inputs, scope);
    forget_steps(history, MIN(n_kept, MAX_STEPS - 1));
    history->at = history->steps.length;
    mg_vector_push(&history->steps, (MgZoomStep){place, NAN});
}

static MgZoomHistory *history_new(const MgInputs *inputs, const MgScope *scope)
{
    MgZoomHistory *history = g_new0(MgZoomHistory, 1);
    mg_zoom_history_push(history, 0, MG_IN_RUN(inputs, 0), &(MgScope){0});
    if (!mg_scope_equal(scope, &(MgScope){0}))
        mg_zoom_history_push(history, 1, MG_IN_RUN(inputs, 0), scope);
    return history;
}

void mg_zoom_history_restart(MgStudy *study, const MgScope *scope)
{
    g_return_if_fail(study != NULL && scope != NULL);
    mg_study_provide(study, &mg_zoom_history_result, 0, history_new(MG_AT(study, 0), scope));
}

/* A history outlives the opening of another run, but not the loss of a trace that it is in. */
static void *compute_history(const MgInputs *inputs, GError **error)
{
    const MgZoomHistory *earlier = mg_inputs_get_earlier(inputs);
    bool is_valid = earlier != NULL;
    for (size_t i = 0; is_valid && i < earlier->steps.length; i++)
        is_valid = mg_run_scope_is_valid(&earlier->steps.items[i].place, inputs);
    return is_valid ? mg_zoom_history_dup(earlier) : history_new(inputs, &(MgScope){0});
}

const MgResultType mg_zoom_history_result = {
    "zoom history",
    .reads.results = {&mg_trace_result},
    .compute = compute_history,
    .free = history_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

bool mg_portion_equal(const void *first, const void *second)
{
    const MgPortion *a = first;
    const MgPortion *b = second;
    return a->is_chosen == b->is_chosen && a->is_beyond == b->is_beyond &&
           mg_scope_equal(&a->scope, &b->scope);
}

void mg_portion_free(void *portion)
{
    mg_scope_clear(&((MgPortion *)portion)->scope);
    g_free(portion);
}

static void *compute_zoom(const MgInputs *inputs, GError **error)
{
    const MgZoomHistory *history = mg_get_zoom_history(inputs);
    const MgScope range = mg_get_range(inputs);
    MgRunScope place = history->steps.items[history->at].place;
    const bool is_chosen = !mg_scope_equal(&place.scope, &(MgScope){0});
    /* A range that is typed is taken as it is, to be refused later if it is wrong. */
    if (range.from > 0 || range.to > 0)
        place.scope = (MgScope){range.from, range.to, place.scope.resources};
    MgPortion *zoom = g_new0(MgPortion, 1);
    zoom->is_beyond = !mg_run_scope_resolve(&place, inputs, &zoom->scope, error);
    if (place.run != inputs->run && zoom->scope.to >= mg_get_trace(inputs)->duration)
        zoom->scope.to = 0;
    zoom->is_chosen = is_chosen && !mg_scope_equal(&zoom->scope, &(MgScope){0});
    return zoom;
}

const MgResultType mg_zoom_result = {
    "zoom",
    .reads = {{&mg_trace_result, &mg_zoom_history_result}, {&mg_from_setting, &mg_to_setting}},
    .may_read = {&mg_lineup_result},
    .compute = compute_zoom,
    .free = mg_portion_free,
    .equal = mg_portion_equal,
    .is_quick = true,
};

static void *compute_model(const MgInputs *inputs, GError **error)
{
    const MgPortion *zoom = mg_get_zoom(inputs);
    const bool drops_empty = zoom->is_chosen || mg_get_switch(inputs, &mg_drop_empty_setting);
    if (!mg_range_check(inputs, mg_get_trace(inputs), error))
        return NULL;
    if (drops_empty || !mg_scope_equal(&zoom->scope, &(MgScope){0}))
        return mg_shape_make_model(inputs, &zoom->scope, drops_empty, error);
    MgModel *whole = mg_inputs_need(inputs, &mg_whole_result, error);
    return whole != NULL ? mg_model_ref(whole) : NULL;
}

static void note_slices(const MgInputs *inputs, const void *value, GPtrArray *notes)
{
    const MgModel *model = value;
    const uint32_t asked = mg_get_shape(inputs)->n_slices;
    if (asked != 0 && asked != model->n_wanted_slices)
        g_ptr_array_add(notes,
                        g_strdup_printf(mg_trace_is_table(model->trace)
                                            ? _("a model table keeps its own slices, here %u.")
                                            : _("the range is too short for more slices than %u."),
                                        model->n_wanted_slices));
}

const MgResultType mg_model_result = {
    "model",
    .reads = {{&mg_trace_result, &mg_shape_result, &mg_zoom_result},
              {&mg_mode_setting, &mg_keep_slices_setting, &mg_drop_empty_setting, &mg_from_setting,
               &mg_to_setting}},
    .may_read = {&mg_whole_result, MG_AMOUNT_RESULTS},
    .compute = compute_model,
    .free = (GDestroyNotify)mg_model_unref,
    .add_notes = note_slices,
};
