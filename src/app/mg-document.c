/* The object, and how it tells of changes. */
#include "app/mg-document-private.h"

G_DEFINE_FINAL_TYPE(MgDocument, mg_document, G_TYPE_OBJECT)

static guint changed_signal;

MgDocument *mg_document_new(void)
{
    MgDocument *self = g_object_new(MG_TYPE_DOCUMENT, NULL);
    self->link.partner = g_object_new(MG_TYPE_DOCUMENT, NULL);
    self->link.partner->link = (MgPartnership){self, true};
    return self;
}

void mg_document_tell(MgDocument *self, uint32_t changes)
{
    if (self->analysis != NULL)
        changes |= mg_document_refresh_results(self, changes) |
                   mg_document_refresh_comparing(self, changes);
    if (self->analysis != NULL && !self->link.is_second)
        changes |=
            mg_document_refresh_requests(self, changes) | mg_document_refresh_phases(self, changes);
    if (changes == 0)
        return;
    g_signal_emit(self, changed_signal, 0, changes);
    if (self->link.partner != NULL)
        mg_document_lead_partner(self, changes);
}

static gboolean start_soon(void *self)
{
    mg_document_tell(self, 0);
    return G_SOURCE_REMOVE;
}

void mg_document_count_user(MgDocument *self, uint32_t *n_users, bool is_wanted)
{
    *n_users += is_wanted ? 1 : -1;
    /* Not now, since widgets are being mapped. */
    if (is_wanted)
        g_idle_add_full(G_PRIORITY_HIGH_IDLE, start_soon, g_object_ref(self), g_object_unref);
}

void mg_document_set_notice(MgDocument *self, const char *text)
{
    mg_text_replace(&self->notice, text);
    mg_document_tell(self, MG_CHANGE_NOTICE);
}

void mg_document_set_pointed(MgDocument *self, const char *text)
{
    mg_document_tell(self, mg_text_replace(&self->pointed, text) ? MG_CHANGE_LEGEND : 0);
}

void mg_document_set_keys(MgDocument *self, MgKeyUser user, MgKeys keys)
{
    const bool is_new = self->keys[user] != keys;
    self->keys[user] = keys;
    mg_document_tell(self, is_new ? MG_CHANGE_LEGEND : 0);
}

MgWorkspace *mg_document_dup_workspace(const MgDocument *self)
{
    const MgAnalysis *analysis = self->analysis;
    MgWorkspace *workspace = mg_workspace_new(analysis->choices);
    workspace->choices->p = self->exploration.p;
    workspace->zoom = mg_scope_name(&analysis->choices->model.scope, analysis->trace);
    workspace->has_selection = self->has_selection;
    if (self->has_selection)
        workspace->selection = mg_scope_name(&self->scope, analysis->trace);
    mg_marks_extend(&workspace->marks, &self->marks);
    return workspace;
}

static void mg_document_finalize(GObject *object)
{
    MgDocument *self = MG_DOCUMENT(object);
    mg_document_drop_analysis(self);
    mg_comparing_clear(&self->comparing);
    mg_requesting_clear(&self->requesting);
    mg_phasing_clear(&self->phasing);
    mg_link_clear(&self->link);
    g_clear_pointer(&self->wanted, mg_choices_free);
    mg_palette_clear(&self->palette);
    mg_exploration_clear(&self->exploration);
    mg_document_forget_zooms(self, 0);
    g_free(self->zooms.items);
    mg_scope_clear(&self->scope);
    mg_row_choices_clear(&self->rows);
    mg_marks_clear(&self->marks);
    g_free(self->failure);
    g_free(self->notice);
    g_free(self->pointed);
    g_free(self->expression);
    g_free(self->workspace_path);
    G_OBJECT_CLASS(mg_document_parent_class)->finalize(object);
}

static void mg_document_class_init(MgDocumentClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = mg_document_finalize;
    changed_signal = g_signal_new("changed", MG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void mg_document_init(MgDocument *self)
{
    self->anchor_resource = MG_NONE;
    mg_requesting_clear(&self->requesting);
    mg_phasing_clear(&self->phasing);
}
