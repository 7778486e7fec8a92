/* Loading, reshaping and zooming, and the level. */
#include "app/mg-document-private.h"

#include "base/mg-memory.h"
#include "report/mg-describe.h"

#include <math.h>

#define MAX_ZOOMS 200

G_DEFINE_FINAL_TYPE(MgDocument, mg_document, G_TYPE_OBJECT)

static guint changed_signal;

MgDocument *mg_document_new(void)
{
    MgDocument *self = g_object_new(MG_TYPE_DOCUMENT, NULL);
    self->link.partner = g_object_new(MG_TYPE_DOCUMENT, NULL);
    self->link.partner->link = (MgLink){self, true};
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

static bool replace_text(char **text, const char *replacement)
{
    if (g_strcmp0(*text, replacement) == 0)
        return false;
    g_free(*text);
    *text = g_strdup(replacement);
    return true;
}

void mg_document_set_notice(MgDocument *self, const char *text)
{
    replace_text(&self->notice, text);
    mg_document_tell(self, MG_CHANGE_NOTICE);
}

void mg_document_set_pointed(MgDocument *self, const char *text)
{
    mg_document_tell(self, replace_text(&self->pointed, text) ? MG_CHANGE_LEGEND : 0);
}

void mg_document_set_keys(MgDocument *self, MgKeyUser user, MgKeys keys)
{
    const bool is_new = self->keys[user] != keys;
    self->keys[user] = keys;
    mg_document_tell(self, is_new ? MG_CHANGE_LEGEND : 0);
}

static uint32_t look_at_level(MgDocument *self)
{
    g_autoptr(MgPartition) earlier =
        self->exploration.partition != NULL ? mg_partition_ref(self->exploration.partition) : NULL;
    mg_explorer_look(self->analysis->explorer, &self->exploration);
    if (self->exploration.partition == earlier)
        return MG_CHANGE_CURVES;
    return MG_CHANGE_CURVES | MG_CHANGE_PARTITION | mg_document_settle_scope(self);
}

static void follow_explorer(void *self)
{
    mg_document_tell(self, look_at_level(self));
}

static void follow_request(MgDocument *self, bool is_by_thumb)
{
    mg_job_queue_drop(&self->level_queue);
    self->thumb_is_placed = is_by_thumb;
    follow_explorer(self);
}

void mg_document_seek_p(MgDocument *self, double p)
{
    if (isnan(p))
        return;
    mg_explorer_seek_p(self->analysis->explorer, p);
    follow_request(self, false);
}

void mg_document_seek_detail(MgDocument *self, double detail)
{
    mg_explorer_seek_detail(self->analysis->explorer, detail);
    follow_request(self, true);
}

void mg_document_step_level(MgDocument *self, int direction)
{
    mg_explorer_step(self->analysis->explorer, direction);
    follow_request(self, false);
}

static void forget_zooms(MgDocument *self, size_t n_kept)
{
    while (self->zooms.length > n_kept)
        mg_scope_clear(&self->zooms.items[--self->zooms.length].scope);
}

static void add_zoom(MgDocument *self, const MgScope *scope, double p)
{
    if (self->zooms.length == MAX_ZOOMS)
        forget_zooms(self, MAX_ZOOMS - 1);
    mg_vector_push(&self->zooms, (MgZoom){.p = p});
    mg_scope_assign(&mg_vector_last(&self->zooms).scope, scope);
    self->zoom_at = self->zooms.length - 1;
}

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
    forget_zooms(self, 0);
    add_zoom(self, &(MgScope){0}, choices->p);
    if (choices->model.drops_empty)
        add_zoom(self, &choices->model.scope, choices->p);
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
    replace_text(&self->workspace_path, loading->workspace_path);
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

/* As a zoom, which borrows the resources. */
static MgScope simplify(const MgDocument *self, const MgScope *scope)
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
    const MgScope zoom = simplify(self, &self->scope);
    if (!is_new_trace && self->analysis->model != loading->analysis->model &&
        self->analysis->choices->model.drops_empty &&
        mg_scope_equal(&zoom, &self->wanted->model.scope)) {
        self->has_selection = false;
        self->anchor_resource = MG_NONE;
    }
    self->state = MG_DOCUMENT_READY;
    self->thumb_is_placed = false;
    mg_explorer_start(self->analysis->explorer, follow_explorer, self);
    look_at_level(self);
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
        forget_zooms(self, self->zoom_at);
        add_zoom(self, &self->wanted->model.scope, self->exploration.p);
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
        replace_text(&self->failure, error->message);
        self->state = MG_DOCUMENT_FAILED;
        mg_document_tell(self, MG_CHANGE_STATE);
    }
    loading_free(subject);
}

static void tell_progress(void *owner, const MgProgress *progress)
{
    mg_document_tell(owner, MG_CHANGE_PROGRESS);
}

/* `earlier` may be NULL. A new trace starts afresh, unless it is a reload. */
static void start_loading(MgDocument *self, const MgAnalysis *earlier, bool is_reload)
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
    start_loading(self, NULL, false);
}

void mg_document_reload(MgDocument *self)
{
    if (self->state == MG_DOCUMENT_READY)
        self->wanted->p = self->exploration.p;
    /* So that a second run is read again too. */
    g_clear_pointer(&self->link.choices, mg_choices_free);
    start_loading(self, NULL, true);
}

void mg_document_update(MgDocument *self)
{
    const MgChoices *shown = self->state == MG_DOCUMENT_READY ? self->analysis->choices : NULL;
    if (shown != NULL)
        self->wanted->p = self->exploration.p;
    if (shown == NULL || self->job != NULL || !mg_choices_agree(self->wanted, shown, MG_SET_MODE)) {
        start_loading(self, self->analysis, true);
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
        forget_zooms(self, self->zoom_at + 1);
        add_zoom(self, &self->wanted->model.scope, self->exploration.p);
    }
    mg_document_update(self);
}

void mg_document_cancel(MgDocument *self)
{
    g_clear_pointer(&self->job, mg_job_drop);
    return_to_picture(self);
}

void mg_document_close(MgDocument *self)
{
    g_clear_pointer(&self->job, mg_job_drop);
    mg_document_clear_results(self);
    g_clear_pointer(&self->analysis, discard_analysis);
    return_to_picture(self);
}

static void go_to_zoom(MgDocument *self)
{
    mg_scope_assign(&self->wanted->model.scope, &self->zooms.items[self->zoom_at].scope);
    self->wanted->p = self->zooms.items[self->zoom_at].p;
    start_loading(self, self->analysis, true);
}

void mg_document_zoom(MgDocument *self, const MgScope *scope, bool is_nudge)
{
    const MgScope plain = simplify(self, scope);
    if (mg_scope_equal(&plain, &self->wanted->model.scope))
        return;
    g_auto(MgScope) kept = {0};
    mg_scope_assign(&kept, &plain);
    self->zooms.items[self->zoom_at].p = self->exploration.p;
    forget_zooms(self, self->zoom_at + !(is_nudge && self->zoom_is_nudged));
    add_zoom(self, &kept, self->exploration.p);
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
    g_clear_pointer(&self->job, mg_job_drop);
    mg_document_clear_results(self);
    mg_comparing_clear(&self->comparing);
    mg_requesting_clear(&self->requesting);
    mg_phasing_clear(&self->phasing);
    mg_link_clear(&self->link);
    g_clear_pointer(&self->analysis, discard_analysis);
    set_wanted(self, NULL);
    mg_palette_clear(&self->palette);
    mg_exploration_clear(&self->exploration);
    forget_zooms(self, 0);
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
