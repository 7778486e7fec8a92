#include "study/mg-selecting.h"

#include "study/mg-slider.h"
#include "study/mg-zooming.h"
#include "study/results/mg-inquiry-results.h"
#include "study/results/mg-record-results.h"

/* A record that is revealed fills at least one in this many of the view's width. */
#define REVEALED_PART 12
/* Around an instant, the view is at most one in this many of the trace's length. */
#define INSTANT_PART 200

#define SHOWN(session, run) MG_AT(mg_session_get_shown(session), run)

typedef struct {
    MgSession *session;
    const MgTrace *trace; /* of the first run, as last seen; only compared */
} ModelFollower;

static void provide(MgSession *session, MgSelection *selection)
{
    mg_session_provide(session, &mg_selection_result, 0, selection);
}

static MgSelection *selection_new(const MgInputs *inputs, const MgScope *scope)
{
    if (scope == NULL)
        return mg_selection_new(inputs, NULL);
    const MgTime end = mg_scope_get_end(scope, mg_get_trace(inputs));
    return mg_selection_new(inputs, &(MgScope){scope->from, end, scope->resources});
}

void mg_select(MgSession *session, MgRunId run, const MgScope *scope)
{
    g_return_if_fail(session != NULL);
    provide(session, selection_new(SHOWN(session, run), scope));
}

void mg_select_by_drag(MgSession *session, MgRunId run, const MgScope *scope)
{
    g_return_if_fail(session != NULL && scope != NULL);
    MgSelection *selection = selection_new(SHOWN(session, run), scope);
    selection->is_dragging = true;
    provide(session, selection);
}

void mg_select_end_drag(MgSession *session)
{
    g_return_if_fail(session != NULL);
    MgSelection *selection = mg_selection_dup(mg_get_selection(SHOWN(session, 0)));
    selection->is_dragging = false;
    provide(session, selection);
}

/* Replaces `scope` by that of the aggregate at the anchor, if the picture has that point. */
static void find_anchored(const MgInputs *inputs, const MgSelection *selection, MgScope *scope)
{
    const MgModel *model = mg_get_model(inputs);
    const MgNodeId leaf = model->leaf_of_resource[selection->anchor_resource];
    if (leaf == MG_NONE || selection->anchor_time < model->bounds[0] ||
        selection->anchor_time > model->bounds[model->n_slices])
        return;
    const MgPart part = mg_partition_find(mg_get_aggregates(inputs)->partition, model, leaf,
                                          mg_model_find_slice(model, selection->anchor_time));
    mg_scope_clear(scope);
    *scope = mg_area_make_scope(model, mg_part_get_area(model, part));
}

void mg_select_aggregate(MgSession *session, MgRunId run, MgResourceId resource, MgTime time)
{
    g_return_if_fail(session != NULL);
    const MgInputs *inputs = SHOWN(session, run);
    g_return_if_fail(resource < mg_get_trace(inputs)->n_resources);
    MgSelection *selection = selection_new(inputs, &mg_get_scope(inputs)->scope);
    selection->anchor_resource = resource;
    selection->anchor_time = time;
    find_anchored(inputs, selection, &selection->place.scope);
    provide(session, selection);
}

static void follow_level(void *session)
{
    const MgSelection *selection = mg_study_count_runs(mg_session_get_shown(session)) > 0
                                       ? mg_get_selection(SHOWN(session, 0))
                                       : NULL;
    if (selection == NULL || selection->anchor_resource == MG_NONE)
        return;
    MgSelection *moved = mg_selection_dup(selection);
    find_anchored(SHOWN(session, moved->place.run), moved, &moved->place.scope);
    provide(session, moved);
}

/* A new model has other findings. And a selection that was zoomed into has become the whole
 * picture, so there is nothing left to outline; but a workspace opens as it was saved. */
static void follow_model(void *data)
{
    ModelFollower *follower = data;
    MgSession *session = follower->session;
    const MgTrace *earlier = follower->trace;
    follower->trace = mg_get_trace(SHOWN(session, 0));
    if (follower->trace == NULL || follower->trace != earlier)
        return;
    MgSelection *selection = mg_selection_dup(mg_get_selection(SHOWN(session, 0)));
    const MgInputs *inputs = SHOWN(session, selection->place.run);
    const MgScope as_zoom = mg_zoom_normalise(inputs, &selection->place.scope);
    if (mg_get_zoom(inputs)->is_chosen && mg_scope_equal(&as_zoom, &mg_get_zoom(inputs)->scope)) {
        selection->is_made = false;
        selection->anchor_resource = MG_NONE;
    }
    selection->finding = selection->cause = 0;
    provide(session, selection);
}

void mg_selecting_attach(MgSession *session)
{
    static const MgReads model = {{&mg_model_result}};
    static const MgReads level = {{&mg_aggregates_result}};
    g_return_if_fail(session != NULL);
    mg_watch_resume(
        mg_session_watch(session, &model, follow_model, MG_BOX(ModelFollower, session), g_free),
        MG_EVERY_RUN);
    mg_watch_resume(mg_session_watch(session, &level, follow_level, session, NULL), MG_EVERY_RUN);
}

void mg_select_resource(MgSession *session, MgRunId run, MgResourceId resource)
{
    g_return_if_fail(session != NULL);
    const MgInputs *inputs = SHOWN(session, run);
    g_return_if_fail(resource < mg_get_trace(inputs)->n_resources);
    const MgResourceSet set = mg_resource_set_new(mg_get_trace(inputs));
    g_auto(MgScope) scope = {mg_get_scope(inputs)->scope.from, mg_get_scope(inputs)->scope.to};
    mg_resource_set_add(&set, resource);
    mg_scope_take_resources(&scope, set);
    mg_select(session, run, &scope);
}

/* A cause stays in view while its resources stay selected. */
static MgSelection *selection_new_with_item(const MgInputs *inputs, const MgScope *scope,
                                            MgItem item)
{
    const MgSelection *earlier = mg_get_selection(inputs);
    MgSelection *selection = selection_new(inputs, scope);
    selection->item = item;
    if (mg_scope_equal(&(MgScope){.resources = scope->resources},
                       &(MgScope){.resources = mg_get_scope(inputs)->scope.resources}))
        selection->cause = mg_get_shown_cause_of(earlier, inputs->run);
    if (mg_item_equal(item, earlier->item) && earlier->leader == inputs->run)
        selection->asked = earlier->asked;
    return selection;
}

static void select_with_item(MgSession *session, MgRunId run, const MgScope *scope, MgItem item)
{
    provide(session, selection_new_with_item(SHOWN(session, run), scope, item));
}

void mg_select_range(MgSession *session, MgRunId run, MgTime from, MgTime to)
{
    g_return_if_fail(session != NULL);
    const MgInputs *inputs = SHOWN(session, run);
    select_with_item(session, run, &(MgScope){from, to, mg_get_scope(inputs)->scope.resources},
                     *mg_get_item(inputs));
}

void mg_select_and_show(MgSession *session, MgRunId run, const MgScope *scope)
{
    g_return_if_fail(session != NULL && scope != NULL);
    const MgInputs *inputs = SHOWN(session, run);
    const MgTrace *trace = mg_get_trace(inputs);
    if (mg_get_zoom(inputs)->is_beyond ||
        !mg_scope_touches(mg_zoom_get_wanted(session, run), trace, scope->from,
                          mg_scope_get_end(scope, trace)))
        mg_zoom_to(session, run, &(MgScope){0}, false);
    mg_select(session, run, scope);
}

/* Unless the user has chosen a level meanwhile. */
static void seek_finding(MgSession *session, MgRunId run, void *p_before)
{
    const double *p = mg_get_finding_p(SHOWN(session, run));
    if (p != NULL && mg_get_level_p(SHOWN(session, 0)) == *(double *)p_before)
        mg_slider_seek_p(session, *p);
}

void mg_select_finding(MgSession *session, MgRunId run, size_t rank)
{
    g_return_if_fail(session != NULL);
    MgSelection *selection = mg_selection_new_for_finding(SHOWN(session, run), rank);
    if (selection == NULL)
        return;
    provide(session, selection);
    mg_session_await(session, &mg_finding_p_result, run, seek_finding,
                     MG_BOX(double, mg_get_level_p(SHOWN(session, 0))));
}

void mg_select_item(MgSession *session, MgRunId run, MgItem item)
{
    g_return_if_fail(session != NULL);
    MgSelection *selection = mg_selection_dup(mg_get_selection(SHOWN(session, run)));
    selection->leader = run;
    selection->item = item;
    selection->asked = (MgItem){0};
    provide(session, selection);
}

/* Gives `scope` that `length`, centred on the time from `start` to `end`, unless that is in view
 * already. */
static void bring_into_view(MgScope *scope, const MgTrace *trace, MgTime start, MgTime end,
                            MgTime length)
{
    if (length == scope->to - scope->from && end >= scope->from && start <= scope->to &&
        (start >= scope->from || end <= scope->to || end - start > length))
        return;
    length = CLAMP(length, 1, MAX(trace->duration, 1));
    scope->from =
        CLAMP(start + (end - start) / 2 - length / 2, 0, MAX(trace->duration - length, 0));
    scope->to = scope->from + length;
}

/* The timeline of a cause has every resource already. */
static void include_resource(const MgInputs *inputs, MgScope *scope, MgResourceId resource)
{
    if (mg_get_shown_cause_of(mg_get_selection(inputs), inputs->run) == 0)
        mg_scope_add_resource(scope, resource);
}

static void show_item(MgSession *session, MgRunId run, MgItem item, MgScope *scope)
{
    const MgInputs *inputs = SHOWN(session, run);
    include_resource(inputs, scope, mg_item_get_facts(mg_get_trace(inputs), item).resource);
    if (mg_scope_equal(scope, &mg_get_scope(inputs)->scope))
        mg_select_item(session, run, item);
    else
        select_with_item(session, run, scope, item);
}

void mg_select_and_reveal(MgSession *session, MgRunId run, MgItem item, bool zooms)
{
    g_return_if_fail(session != NULL && item.type != MG_ITEM_NONE);
    const MgTrace *trace = mg_get_trace(SHOWN(session, run));
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    const MgTime own = MIN(ABS(facts.end - facts.start), MG_TIME_MAX / REVEALED_PART);
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_scope(SHOWN(session, run))->scope);
    MgTime length = scope.to - scope.from;
    if (zooms)
        length = own > 0 ? CLAMP(length, own + own / 4, REVEALED_PART * own)
                         : MIN(length, MAX(trace->duration / INSTANT_PART, 1));
    bring_into_view(&scope, trace, MIN(facts.start, facts.end), MAX(facts.start, facts.end),
                    length);
    show_item(session, run, item, &scope);
}

void mg_select_hit(MgSession *session, int direction)
{
    g_return_if_fail(session != NULL);
    const MgInputs *leader = SHOWN(session, mg_get_leader(SHOWN(session, 0)));
    const MgSearch *search = mg_get_search(leader);
    if (search != NULL && search->n_hits > 0)
        mg_select_and_reveal(session, leader->run,
                             mg_search_step(search, *mg_get_item(leader), direction), true);
}

void mg_select_link_end(MgSession *session, MgRunId run, MgRow link, MgLinkEnd end)
{
    g_return_if_fail(session != NULL);
    const MgTrace *trace = mg_get_trace(SHOWN(session, run));
    g_return_if_fail(link < trace->links.n_rows);
    const MgTime time = mg_link_get_time(&trace->links, link, end);
    const MgItem state = mg_link_get_state(trace, link, end);
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_scope(SHOWN(session, run))->scope);
    include_resource(SHOWN(session, run), &scope, mg_link_get_resource(&trace->links, link, end));
    bring_into_view(&scope, trace, time, time, scope.to - scope.from);
    show_item(session, run, state.type != MG_ITEM_NONE ? state : (MgItem){MG_ITEM_LINK, 0, link},
              &scope);
}

/* Once the chain is known. */
static void step_back(MgSession *session, MgRunId run, void *goes_to_root)
{
    const MgInputs *inputs = SHOWN(session, run);
    const MgWhy *why = mg_get_why(inputs);
    if (why == NULL)
        return;
    const MgItem item = *mg_get_item(inputs);
    const MgWhyStep *next = NULL;
    for (size_t place = mg_why_find(why, item) + 1;
         place < why->chain.length && (next == NULL || *(bool *)goes_to_root); place++)
        next = why->chain.items[place].item.type != MG_ITEM_NONE ? &why->chain.items[place] : next;
    if (next == NULL)
        return;
    const MgTrace *trace = why->graph->trace;
    const MgInterval wait = why->chain.items[0].span;
    const MgTime longest =
        MIN(MAX(wait.to - wait.from, next->span.to - next->span.from), MG_TIME_MAX / REVEALED_PART);
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &mg_get_scope(inputs)->scope);
    include_resource(inputs, &scope, why->graph->actors[next->actor].resource);
    bring_into_view(&scope, trace, next->span.from, next->span.to,
                    CLAMP(scope.to - scope.from, longest + longest / 2, REVEALED_PART * longest));
    MgSelection *selection = selection_new_with_item(inputs, &scope, next->item);
    selection->asked = why->chain.items[0].item;
    provide(session, selection);
}

void mg_select_reason(MgSession *session, MgRunId run, bool goes_to_root)
{
    g_return_if_fail(session != NULL);
    mg_session_await(session, &mg_why_result, run, step_back, MG_BOX(bool, goes_to_root));
}
