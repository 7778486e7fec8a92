#include "study/results/mg-selection-results.h"

MgSelection *mg_selection_dup(const MgSelection *selection)
{
    g_return_val_if_fail(selection != NULL, NULL);
    MgSelection *copy = g_memdup2(selection, sizeof *selection);
    copy->place = mg_run_scope_copy(&selection->place);
    return copy;
}

MgSelection *mg_selection_new(const MgInputs *inputs, const MgScope *scope)
{
    g_return_val_if_fail(inputs != NULL, NULL);
    return MG_BOX(MgSelection, scope != NULL,
                  mg_run_scope_make(inputs, scope != NULL ? scope : &(MgScope){0}),
                  .anchor_resource = MG_NONE, .leader = inputs->run);
}

static void selection_free(void *selection)
{
    mg_scope_clear(&((MgSelection *)selection)->place.scope);
    g_free(selection);
}

/* A selection outlives the opening of another run, but not the loss of its own. */
static void *compute_selection(const MgInputs *inputs, GError **error)
{
    const MgSelection *earlier = mg_inputs_get_earlier(inputs);
    if (earlier == NULL || !mg_run_scope_is_valid(&earlier->place, inputs))
        return mg_selection_new(MG_IN_RUN(inputs, 0), NULL);
    MgSelection *selection = mg_selection_dup(earlier);
    if (selection->leader != selection->place.run)
        selection->item = selection->asked = (MgItem){0};
    selection->leader = selection->place.run;
    return selection;
}

const MgResultType mg_selection_result = {
    "selection",
    .reads.results = {&mg_trace_result},
    .compute = compute_selection,
    .free = selection_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static void *compute_scope(const MgInputs *inputs, GError **error)
{
    const MgSelection *selection = mg_get_selection(inputs);
    g_autoptr(GError) failure = NULL;
    MgScope scope = {0};
    if (selection->is_made && mg_run_scope_resolve(&selection->place, inputs, &scope, &failure))
        return MG_BOX(MgPortion, scope, true);
    const MgModel *model =
        failure == NULL ? mg_inputs_need(inputs, &mg_model_result, &failure) : NULL;
    if (model == NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    scope = mg_area_make_scope(model, (MgArea){0, model->n_nodes, 0, model->n_slices - 1});
    return MG_BOX(MgPortion, scope, false, selection->is_made || mg_get_zoom(inputs)->is_beyond);
}

const MgResultType mg_scope_result = {
    "scope",
    .reads.results = {&mg_selection_result, &mg_zoom_result},
    .may_read = {&mg_lineup_result, &mg_model_result},
    .compute = compute_scope,
    .free = mg_portion_free,
    .equal = mg_portion_equal,
    .is_quick = true,
};

static void *compute_item(const MgInputs *inputs, GError **error)
{
    const MgSelection *selection = mg_get_selection(inputs);
    return g_memdup2(selection->leader == inputs->run ? &selection->item : &(MgItem){0},
                     sizeof(MgItem));
}

static bool are_items_equal(const void *a, const void *b)
{
    return mg_item_equal(*(const MgItem *)a, *(const MgItem *)b);
}

const MgResultType mg_item_result = {
    "item",
    .reads.results = {&mg_selection_result},
    .compute = compute_item,
    .free = g_free,
    .equal = are_items_equal,
    .is_quick = true,
};

static void *compute_leader(const MgInputs *inputs, GError **error)
{
    return GUINT_TO_POINTER(mg_get_selection(inputs)->leader);
}

const MgResultType mg_leader_result = {
    "leader",
    .reads.results = {&mg_selection_result},
    .compute = compute_leader,
    .is_of_all_runs = true,
    .is_quick = true,
};

static bool are_ranges_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(MgRange)) == 0;
}

/* The time of a run's portion, which is a result of the type given, widened to hold what the other
 * runs have of theirs. */
static MgRange *dup_frame(const MgInputs *inputs, const MgResultType *type, GError **error)
{
    const MgScope *own = &((const MgPortion *)mg_inputs_get(inputs, type))->scope;
    MgRange frame = {own->from, mg_scope_get_end(own, mg_get_trace(inputs))};
    for (MgRunId run = 0; run < mg_count_runs(inputs); run++) {
        if (run == inputs->run)
            continue;
        const MgLineup *lineup = mg_inputs_need(inputs, &mg_lineup_result, error);
        const MgPortion *other =
            lineup != NULL ? mg_inputs_need(MG_IN_RUN(inputs, run), type, error) : NULL;
        if (other == NULL)
            return NULL;
        const MgRunPair pair = mg_lineup_get_pair(lineup, inputs->run, run);
        const MgRange range = {other->scope.from,
                               mg_scope_get_end(&other->scope, pair.other->trace)};
        frame = other->is_beyond ? frame : mg_run_pair_join_ranges(&pair, frame, range);
    }
    return g_memdup2(&frame, sizeof frame);
}

static void *compute_zoom_frame(const MgInputs *inputs, GError **error)
{
    return mg_count_runs(inputs) > 1 ? dup_frame(inputs, &mg_zoom_result, error)
                                     : g_new0(MgRange, 1);
}

const MgResultType mg_zoom_frame_result = {
    "zoom frame",
    .reads.results = {&mg_trace_result, &mg_zoom_result},
    .may_read = {&mg_lineup_result, &mg_zoom_result},
    .compute = compute_zoom_frame,
    .free = g_free,
    .equal = are_ranges_equal,
    .is_quick = true,
};

static void *compute_scope_frame(const MgInputs *inputs, GError **error)
{
    return dup_frame(inputs, &mg_scope_result, error);
}

const MgResultType mg_scope_frame_result = {
    "scope frame",
    .reads.results = {&mg_trace_result, &mg_scope_result},
    .may_read = {&mg_lineup_result, &mg_scope_result},
    .compute = compute_scope_frame,
    .free = g_free,
    .equal = are_ranges_equal,
    .is_quick = true,
};
