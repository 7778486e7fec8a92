/* The selection, the chosen record and the marks. */
#include "app/mg-document-private.h"

/* A record that is revealed fills at least one in this many of the view's width. */
#define REVEALED_PART 12
#define INSTANT_PART 200

static uint32_t set_scope(MgDocument *self, const MgScope *scope)
{
    if (mg_scope_equal(&self->scope, scope))
        return 0;
    mg_scope_assign(&self->scope, scope);
    self->finding = 0;
    return MG_CHANGE_SCOPE;
}

uint32_t mg_document_settle_scope(MgDocument *self)
{
    const MgModel *model = self->analysis->model;
    const MgNodeId leaf =
        self->anchor_resource != MG_NONE ? model->leaf_of_resource[self->anchor_resource] : MG_NONE;
    const bool is_anchored = leaf != MG_NONE && self->anchor_time >= model->bounds[0] &&
                             self->anchor_time <= model->bounds[model->n_slices];
    if (self->has_selection && !is_anchored)
        return 0;
    const MgPart part = is_anchored
                            ? mg_partition_find(self->exploration.partition, model, leaf,
                                                mg_model_find_slice(model, self->anchor_time))
                            : (MgPart){0, 0, model->n_slices - 1};
    g_auto(MgScope) scope = mg_area_make_scope(model, mg_part_get_area(model, part));
    return set_scope(self, &scope);
}

static void change_selection(MgDocument *self, const MgScope *scope, uint32_t changes)
{
    self->anchor_resource = MG_NONE;
    self->has_selection = scope != NULL;
    if (scope != NULL)
        set_scope(self, &(MgScope){scope->from, mg_scope_get_end(scope, self->analysis->trace),
                                   scope->resources});
    mg_document_settle_scope(self);
    mg_document_tell(self, MG_CHANGE_SCOPE | changes);
}

static uint32_t drop_item(MgDocument *self)
{
    const bool had_item = self->item.type != MG_ITEM_NONE;
    self->item = (MgItem){0};
    return had_item ? MG_CHANGE_ITEM : 0;
}

void mg_document_select(MgDocument *self, const MgScope *scope)
{
    change_selection(self, scope, drop_item(self));
}

void mg_document_anchor(MgDocument *self, MgResourceId resource, MgTime time)
{
    self->has_selection = true;
    self->anchor_resource = resource;
    self->anchor_time = time;
    mg_document_settle_scope(self);
    mg_document_tell(self, MG_CHANGE_SCOPE | drop_item(self));
}

void mg_document_select_range(MgDocument *self, MgTime from, MgTime to)
{
    change_selection(self, &(MgScope){from, to, self->scope.resources}, 0);
}

void mg_document_select_resource(MgDocument *self, MgResourceId resource)
{
    const MgResourceSet set = mg_resource_set_new(self->analysis->trace);
    g_auto(MgScope) scope = {self->scope.from, self->scope.to};
    mg_resource_set_add(&set, resource);
    mg_scope_take_resources(&scope, set);
    mg_document_select(self, &scope);
}

void mg_document_show_scope(MgDocument *self, const MgScope *scope)
{
    const MgTrace *trace = self->analysis->trace;
    if (!mg_scope_touches(&self->wanted->model.scope, trace, scope->from,
                          mg_scope_get_end(scope, trace)))
        mg_document_zoom(self, &(MgScope){0}, false);
    mg_document_select(self, scope);
}

void mg_document_pick(MgDocument *self, MgItem item)
{
    self->item = item;
    mg_document_tell(self, MG_CHANGE_ITEM);
}

/* Unless it is in view already, centres the range from `start` to `end` in one of `length`. */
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

static void show_item(MgDocument *self, MgItem item, MgScope *scope)
{
    mg_scope_add_resource(scope, mg_item_get_facts(self->analysis->trace, item).resource);
    self->item = item;
    if (mg_scope_equal(scope, &self->scope))
        mg_document_tell(self, MG_CHANGE_ITEM);
    else
        change_selection(self, scope, MG_CHANGE_ITEM);
}

void mg_document_reveal(MgDocument *self, MgItem item, bool zooms)
{
    const MgTrace *trace = self->analysis->trace;
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    const MgTime own = MIN(ABS(facts.end - facts.start), MG_TIME_MAX / REVEALED_PART);
    MgTime length = self->scope.to - self->scope.from;
    if (zooms)
        length = own > 0 ? CLAMP(length, own + own / 4, REVEALED_PART * own)
                         : MIN(length, MAX(trace->duration / INSTANT_PART, 1));
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &self->scope);
    bring_into_view(&scope, trace, MIN(facts.start, facts.end), MAX(facts.start, facts.end),
                    length);
    show_item(self, item, &scope);
}

void mg_document_follow_link(MgDocument *self, MgRow link, MgLinkEnd end)
{
    const MgIndex *index = self->analysis->index;
    const MgResourceId resource = mg_link_get_resource(&index->trace->links, link, end);
    const MgTime time = mg_link_get_time(&index->trace->links, link, end);
    const MgIndexedLane *lane = mg_gantt_get_main_lane(index, self->analysis->model, resource);
    /* A message is sent as a state begins, and is received as one ends. */
    const MgItem state = lane != NULL
                             ? mg_gantt_pick_in_line(&(MgGanttLine){resource, lane, MG_FOLDED},
                                                     time - (end == MG_LINK_TARGET), 1)
                             : (MgItem){0};
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &self->scope);
    mg_scope_add_resource(&scope, resource);
    bring_into_view(&scope, index->trace, time, time, scope.to - scope.from);
    show_item(self, state.type != MG_ITEM_NONE ? state : (MgItem){MG_ITEM_LINK, 0, link}, &scope);
}

void mg_document_insert_mark(MgDocument *self, size_t index, MgMark mark)
{
    index = MIN(index, self->marks.length);
    mg_vector_push(&self->marks, mark);
    memmove(self->marks.items + index + 1, self->marks.items + index,
            (self->marks.length - 1 - index) * sizeof mark);
    self->marks.items[index] = mark;
    self->has_unsaved_marks = true;
    mg_document_tell(self, MG_CHANGE_MARKS | MG_CHANGE_NOTES);
}

void mg_document_add_mark(MgDocument *self, const char *note)
{
    const MgTrace *trace = self->analysis->trace;
    g_auto(MgScope) scope = {0};
    mg_scope_assign(&scope, &self->scope);
    if (self->item.type != MG_ITEM_NONE) {
        const MgItemFacts facts = mg_item_get_facts(trace, self->item);
        const MgResourceSet set = mg_resource_set_new(trace);
        mg_resource_set_add(&set, facts.resource);
        mg_scope_take_resources(&scope, set);
        scope.to = MIN(MAX(facts.start + 1, facts.end), trace->duration);
        scope.from = MAX(MIN(facts.start, scope.to - 1), 0);
    }
    mg_document_insert_mark(self, self->marks.length,
                            (MgMark){mg_scope_name(&scope, trace), g_strdup(note)});
}

MgMark mg_document_steal_mark(MgDocument *self, size_t index)
{
    const MgMark mark = self->marks.items[index];
    memmove(self->marks.items + index, self->marks.items + index + 1,
            (--self->marks.length - index) * sizeof mark);
    self->has_unsaved_marks = self->marks.length > 0 || self->workspace_path != NULL;
    mg_document_tell(self, MG_CHANGE_MARKS | MG_CHANGE_NOTES);
    return mark;
}

void mg_document_set_note(MgDocument *self, size_t index, const char *note)
{
    g_free(self->marks.items[index].note);
    self->marks.items[index].note = g_strdup(note);
    self->has_unsaved_marks = true;
    mg_document_tell(self, MG_CHANGE_NOTES);
}

void mg_document_show_mark(MgDocument *self, size_t index)
{
    g_auto(MgScope) scope =
        mg_named_scope_resolve(&self->marks.items[index].place, self->analysis->trace);
    mg_document_show_scope(self, &scope);
}
