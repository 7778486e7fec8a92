/* Turns what the user wants into an analysis, in the background. */
#include "app/mg-document-private.h"

#include "base/mg-memory.h"
#include "report/mg-describe.h"

typedef struct {
    MgAnalysis *analysis;
    MgWorkspace *workspace; /* what to restore with a new trace, or NULL */
    char *workspace_path;
    bool is_reload;
} Loading;

static bool free_analysis(void *data, MgProgress *progress, GError **error)
{
    mg_analysis_free(*(MgAnalysis **)data);
    mg_memory_give_back();
    return true;
}

/* Waiting for its solver and giving back its memory would hold up a frame. */
static void discard_analysis(MgAnalysis *analysis)
{
    static const MgJobType type = {free_analysis, g_free};
    if (analysis->explorer != NULL)
        mg_explorer_stop(analysis->explorer);
    mg_job_drop(mg_job_start(&type, g_memdup2(&analysis, sizeof analysis), NULL));
}

static void loading_free(void *data)
{
    Loading *loading = data;
    discard_analysis(loading->analysis);
    g_clear_pointer(&loading->workspace, mg_workspace_free);
    g_free(loading->workspace_path);
    g_free(loading);
}

static bool load(void *data, MgProgress *progress, GError **error)
{
    Loading *loading = data;
    const GStrv paths = loading->analysis->choices->paths;
    if (loading->analysis->should_tidy && paths[1] == NULL && mg_workspace_is_file(paths[0])) {
        loading->workspace_path = g_strdup(paths[0]);
        loading->workspace = mg_workspace_load(paths[0], error);
        if (loading->workspace == NULL)
            return false;
        mg_analysis_free(loading->analysis);
        loading->analysis = mg_analysis_new(loading->workspace->choices, NULL);
    }
    if (loading->workspace != NULL)
        loading->analysis->named_scope = mg_named_scope_copy(&loading->workspace->zoom);
    return mg_analysis_complete(loading->analysis, progress, error);
}

static void begin_with_trace(MgDocument *self, Loading *loading)
{
    const MgWorkspace *workspace = loading->workspace;
    const MgChoices *choices = self->analysis->choices;
    mg_document_forget_zooms(self, 0);
    mg_document_add_zoom(self, &(MgScope){0}, choices->p);
    if (choices->model.drops_empty)
        mg_document_add_zoom(self, &choices->model.scope, choices->p);
    mg_scope_clear(&self->scope);
    self->has_selection = workspace != NULL && workspace->has_selection;
    if (workspace != NULL && workspace->has_selection)
        self->scope = mg_named_scope_resolve(&workspace->selection, self->analysis->trace);
    self->scope.to = mg_scope_get_end(&self->scope, self->analysis->trace);
    self->anchor_resource = MG_NONE;
    self->item = (MgItem){0};
    const MgRowOrder order = self->rows.order;
    mg_row_choices_clear(&self->rows);
    self->rows.order = order;
    if (loading->is_reload)
        return;
    mg_marks_clear(&self->marks);
    if (workspace != NULL)
        mg_marks_extend(&self->marks, &workspace->marks);
    self->has_unsaved_marks = false;
    mg_text_replace(&self->workspace_path, loading->workspace_path);
}

static void set_wanted(MgDocument *self, const MgChoices *choices)
{
    g_autoptr(MgChoices) earlier = self->wanted;
    self->wanted = choices != NULL ? mg_choices_dup(choices) : NULL;
}

void mg_document_choose_colours(MgDocument *self)
{
    const MgAnalysis *first =
        self->link.is_second && self->link.partner != NULL ? self->link.partner->analysis : NULL;
    mg_palette_clear(&self->palette);
    mg_palette_init_beside(&self->palette, first != NULL ? first->whole : NULL,
                           self->analysis->whole, self->analysis->model, self->analysis->choices);
}

static void take_analysis(MgDocument *self, Loading *loading)
{
    MgAnalysis *earlier = self->analysis;
    self->analysis = loading->analysis;
    loading->analysis = earlier != NULL ? earlier : mg_analysis_new(self->wanted, NULL);
    const bool is_new_trace = loading->analysis->trace != self->analysis->trace;
    if (is_new_trace)
        begin_with_trace(self, loading);
    set_wanted(self, self->analysis->choices);
    g_free(self->notice);
    self->notice = mg_describe_coarsening(self->analysis->quality);
    g_clear_pointer(&self->link.matches, g_free);
    if (self->link.partner != NULL)
        g_clear_pointer(&self->link.partner->link.matches, g_free);
    mg_document_choose_colours(self);
    /* A selection that has become the whole picture has nothing left to outline. */
    const MgScope zoom = mg_document_as_zoom(self, &self->scope);
    if (!is_new_trace && self->analysis->model != loading->analysis->model &&
        self->analysis->choices->model.drops_empty &&
        mg_scope_equal(&zoom, &self->wanted->model.scope)) {
        self->has_selection = false;
        self->anchor_resource = MG_NONE;
    }
    self->state = MG_DOCUMENT_READY;
    mg_document_start_exploring(self);
    mg_document_tell(
        self, is_new_trace ? MG_CHANGE_ALL
                           : MG_CHANGE_ALL & ~(MG_CHANGE_TRACE | MG_CHANGE_ITEM | MG_CHANGE_MARKS));
}

static void return_to_picture(MgDocument *self)
{
    set_wanted(self, self->analysis != NULL ? self->analysis->choices : NULL);
    self->state = self->analysis != NULL ? MG_DOCUMENT_READY : MG_DOCUMENT_EMPTY;
    if (self->analysis != NULL &&
        !mg_scope_equal(&self->zooms.items[self->zoom_at].scope, &self->wanted->model.scope)) {
        mg_document_forget_zooms(self, self->zoom_at);
        mg_document_add_zoom(self, &self->wanted->model.scope, self->exploration.p);
    }
    mg_document_tell(self, MG_CHANGE_STATE | MG_CHANGE_PROGRESS | MG_CHANGE_CHOICES);
}

static void finish_loading(void *owner, void *subject, const GError *error)
{
    MgDocument *self = owner;
    self->job = NULL;
    if (error == NULL) {
        take_analysis(self, subject);
    } else if (self->state == MG_DOCUMENT_READY) {
        return_to_picture(self);
        mg_document_set_notice(self, error->message);
    } else {
        mg_text_replace(&self->failure, error->message);
        self->state = MG_DOCUMENT_FAILED;
        mg_document_tell(self, MG_CHANGE_STATE);
    }
    loading_free(subject);
}

static void tell_progress(void *owner, const MgProgress *progress)
{
    mg_document_tell(owner, MG_CHANGE_PROGRESS);
}

void mg_document_start_loading(MgDocument *self, const MgAnalysis *earlier, bool is_reload)
{
    static const MgJobType type = {load, loading_free, tell_progress, finish_loading};
    Loading *loading = g_new0(Loading, 1);
    loading->analysis = mg_analysis_new(self->wanted, earlier);
    const bool must_read = loading->analysis->trace == NULL;
    /* After a failure, `wanted` may be another file than the one behind it. */
    loading->is_reload = is_reload && self->analysis != NULL &&
                         g_strv_equal((const char *const *)self->wanted->paths,
                                      (const char *const *)self->analysis->choices->paths);
    loading->analysis->should_tidy = must_read && !loading->is_reload && !self->link.is_second;
    if (must_read && loading->is_reload && earlier == NULL)
        loading->workspace = mg_document_dup_workspace(self);
    g_clear_pointer(&self->job, mg_job_drop);
    self->job = mg_job_start(&type, loading, self);
    self->state = must_read ? MG_DOCUMENT_LOADING : MG_DOCUMENT_READY;
    mg_document_tell(self, MG_CHANGE_STATE | MG_CHANGE_CHOICES);
}

void mg_document_open(MgDocument *self, const MgChoices *choices)
{
    set_wanted(self, choices);
    mg_document_start_loading(self, NULL, false);
}

void mg_document_reload(MgDocument *self)
{
    if (self->state == MG_DOCUMENT_READY)
        self->wanted->p = self->exploration.p;
    /* So that a second run is read again too. */
    g_clear_pointer(&self->link.choices, mg_choices_free);
    mg_document_start_loading(self, NULL, true);
}

void mg_document_update(MgDocument *self)
{
    if (self->state != MG_DOCUMENT_READY) {
        mg_document_start_loading(self, self->analysis, true);
        return;
    }
    const MgChoices *shown = self->analysis->choices;
    self->wanted->p = self->exploration.p;
    if (self->job != NULL || !mg_choices_agree(self->wanted, shown, MG_SET_MODE)) {
        mg_document_start_loading(self, self->analysis, true);
        return;
    }
    const bool is_recoloured = !mg_choices_agree(self->wanted, shown, MG_SET_COLOUR) ||
                               self->wanted->uses_safe_colours != shown->uses_safe_colours;
    mg_choices_copy_settings(self->analysis->choices, self->wanted, MG_SET_COLOUR,
                             MG_N_SETTINGS - 1);
    mg_choices_set_other_paths(self->analysis->choices,
                               (const char *const *)self->wanted->other_paths);
    self->analysis->choices->uses_safe_colours = self->wanted->uses_safe_colours;
    if (is_recoloured)
        mg_document_choose_colours(self);
    mg_document_tell(self, MG_CHANGE_CHOICES | (is_recoloured ? MG_CHANGE_COLOURS : 0));
}

void mg_document_set(MgDocument *self, MgSetting setting, const char *const *texts)
{
    g_autoptr(GError) error = NULL;
    if (!mg_choices_set(self->wanted, setting, texts, &error)) {
        mg_document_set_notice(self, error->message);
        return;
    }
    if (setting == MG_SET_MEASURE)
        mg_choices_set(self->wanted, MG_SET_TRACK, NULL, NULL);
    /* Another track or filter may have none of the resources that were zoomed into. */
    if (setting == MG_SET_MEASURE || setting == MG_SET_TRACK || setting == MG_SET_RESOURCE ||
        setting == MG_SET_HIDE_RESOURCE)
        g_clear_pointer(&self->wanted->model.scope.resources, g_bytes_unref);
    if (self->state == MG_DOCUMENT_READY &&
        !mg_scope_equal(&self->wanted->model.scope, &self->zooms.items[self->zoom_at].scope)) {
        mg_document_forget_zooms(self, self->zoom_at + 1);
        mg_document_add_zoom(self, &self->wanted->model.scope, self->exploration.p);
    }
    mg_document_update(self);
}

void mg_document_cancel(MgDocument *self)
{
    g_clear_pointer(&self->job, mg_job_drop);
    return_to_picture(self);
}

void mg_document_drop_analysis(MgDocument *self)
{
    g_clear_pointer(&self->job, mg_job_drop);
    mg_document_clear_results(self);
    g_clear_pointer(&self->analysis, discard_analysis);
}

void mg_document_close(MgDocument *self)
{
    mg_document_drop_analysis(self);
    return_to_picture(self);
}
