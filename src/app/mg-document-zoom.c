/* Zooming, and its history. */
#include "app/mg-document-private.h"

#define MAX_ZOOMS 200

void mg_document_forget_zooms(MgDocument *self, size_t n_kept)
{
    while (self->zooms.length > n_kept)
        mg_scope_clear(&self->zooms.items[--self->zooms.length].scope);
}

void mg_document_add_zoom(MgDocument *self, const MgScope *scope, double p)
{
    if (self->zooms.length == MAX_ZOOMS)
        mg_document_forget_zooms(self, MAX_ZOOMS - 1);
    mg_vector_push(&self->zooms, (MgZoom){.p = p});
    mg_scope_assign(&mg_vector_last(&self->zooms).scope, scope);
    self->zoom_at = self->zooms.length - 1;
}

MgScope mg_document_as_zoom(const MgDocument *self, const MgScope *scope)
{
    const MgModel *whole = self->analysis->whole;
    MgLeafRuns runs = {0};
    mg_model_find_leaves(whole, scope, &runs);
    /* All of it, and none that the overview could show, are both the whole. */
    const bool takes_all =
        runs.length == 0 || runs.items[0].end - runs.items[0].first == whole->n_leaves;
    g_free(runs.items);
    return (MgScope){scope->from, scope->to < whole->trace->duration ? scope->to : 0,
                     takes_all ? NULL : scope->resources};
}

static void go_to_zoom(MgDocument *self)
{
    mg_scope_assign(&self->wanted->model.scope, &self->zooms.items[self->zoom_at].scope);
    self->wanted->p = self->zooms.items[self->zoom_at].p;
    mg_document_start_loading(self, self->analysis, true);
}

void mg_document_zoom(MgDocument *self, const MgScope *scope, bool is_nudge)
{
    const MgScope plain = mg_document_as_zoom(self, scope);
    if (mg_scope_equal(&plain, &self->wanted->model.scope))
        return;
    g_auto(MgScope) kept = {0};
    mg_scope_assign(&kept, &plain);
    self->zooms.items[self->zoom_at].p = self->exploration.p;
    mg_document_forget_zooms(self, self->zoom_at + !(is_nudge && self->zoom_is_nudged));
    mg_document_add_zoom(self, &kept, self->exploration.p);
    self->zoom_is_nudged = is_nudge;
    go_to_zoom(self);
}

bool mg_document_can_walk_zooms(const MgDocument *self, int direction)
{
    return direction < 0 ? self->zoom_at > 0 : self->zoom_at + 1 < self->zooms.length;
}

void mg_document_walk_zooms(MgDocument *self, int direction)
{
    if (!mg_document_can_walk_zooms(self, direction))
        return;
    if (self->job == NULL)
        self->zooms.items[self->zoom_at].p = self->exploration.p;
    self->zoom_at = direction < 0 ? self->zoom_at - 1 : self->zoom_at + 1;
    self->zoom_is_nudged = false;
    go_to_zoom(self);
}
