#include "app/query/mg-query-page.h"

#include "app/query/mg-query-list.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-text.h"
#include "query/mg-query-rows.h"
#include "study/mg-job.h"
#include "study/mg-selecting.h"
#include "study/results/mg-record-results.h"
#include "study/results/mg-selection-results.h"
#include "study/results/mg-trace-results.h"

struct _MgQueryPage {
    MgPane parent_instance;
    GtkTextView *editor;
    GtkButton *run_button;
    GtkSpinner *spinner;
    GtkLabel *status;
    GtkWidget *mark_button;
    MgTableView *table;
    MgJob *job; /* or NULL */
};

G_DEFINE_FINAL_TYPE(MgQueryPage, mg_query_page, MG_TYPE_PANE)

/* It has a copy of the study, so the user may go on meanwhile. */
typedef struct {
    MgStudy *study;
    MgRunId run;
    char *sql;
    MgQueryRows *rows;
} Asking;

static bool ask(void *data, MgProgress *progress, GError **error)
{
    Asking *asking = data;
    asking->rows = mg_query_rows_new(&(MgInputs){asking->study, asking->run, .progress = progress},
                                     asking->sql, error);
    return asking->rows != NULL;
}

static void asking_free(void *data)
{
    Asking *asking = data;
    g_clear_pointer(&asking->rows, mg_query_rows_free);
    mg_study_free(asking->study);
    g_free(asking->sql);
    g_free(asking);
}

static void show_status(const MgQueryPage *self, const char *text, bool is_error)
{
    mg_label_set_from_trace(self->status, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->status),
                                is_error ? gtk_label_get_text(self->status) : NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->status),
                               (const char *[]){is_error ? "error" : "dim-label", NULL});
    gtk_spinner_set_spinning(self->spinner, self->job != NULL);
    gtk_button_set_label(self->run_button, self->job != NULL ? _("_Stop") : _("R_un"));
}

static void show_rows(void *owner, const MgTable *table)
{
    const MgQueryPage *self = owner;
    const MgQueryRows *rows = table != NULL ? table->value : NULL;
    gtk_widget_set_visible(self->mark_button, rows != NULL && rows->n_records > 0);
    if (rows == NULL || self->job != NULL)
        return;
    g_autofree char *count = mg_text_format_count(rows->n_rows);
    g_autofree char *text = g_strdup_printf(
        rows->is_cut_short
            ? _("%s rows, which is not the whole result. “margay-cli query” writes it all.")
            : ngettext("%s row", "%s rows", rows->n_rows),
        count);
    show_status(self, text, false);
}

static void take_rows(void *owner, void *data, const GError *error)
{
    MgQueryPage *self = owner;
    Asking *asking = data;
    MgSession *session = mg_pane_get_session(self);
    const MgInputs *shown = MG_AT(mg_session_get_shown(session), asking->run);
    self->job = NULL;
    show_status(self, error != NULL ? error->message : "", error != NULL);
    /* Another trace may have been opened meanwhile. */
    if (error == NULL && asking->run < mg_count_runs(shown) &&
        mg_get_trace(shown) == asking->rows->trace) {
        mg_pane_set_run(self, asking->run);
        mg_pane_provide(self, &mg_query_rows_result, g_steal_pointer(&asking->rows));
        mg_keep_query(session, asking->sql);
    }
    asking_free(asking);
}

static void start(MgQueryPage *self)
{
    static const MgJobType type = {ask, asking_free, NULL, take_rows};
    g_autofree char *sql = NULL;
    g_object_get(gtk_text_view_get_buffer(self->editor), "text", &sql, NULL);
    MgStudy *study = mg_session_get_shown(mg_pane_get_session(self));
    g_clear_pointer(&self->job, mg_job_drop);
    self->job = mg_job_start(&type,
                             MG_BOX(Asking, mg_study_dup(study), mg_get_leader(MG_AT(study, 0)),
                                    g_strdup(g_strstrip(sql))),
                             self);
    show_status(self, _("Running the query"), false);
}

static void run_or_stop(GSimpleAction *action, GVariant *unused, void *page)
{
    MgQueryPage *self = page;
    if (self->job == NULL) {
        start(self);
        return;
    }
    g_clear_pointer(&self->job, mg_job_drop);
    show_status(self, _("The query was stopped."), false);
}

static void run_text(GSimpleAction *action, GVariant *sql, void *page)
{
    MgQueryPage *self = page;
    mg_show_page(page, "query");
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->editor),
                             g_variant_get_string(sql, NULL), -1);
    start(self);
}

static void mark_rows(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgQueryRows *rows = mg_pane_get(page, &mg_query_rows_result);
    if (rows == NULL)
        return;
    MgSearch *search = mg_query_rows_make_search(rows);
    mg_session_amend(mg_pane_get_session(page), &mg_match_setting, NULL);
    mg_pane_provide(page, &mg_search_result, search);
    gtk_widget_activate_action(page, "win.tab", "s", "gantt");
}

static void show_row(void *owner, const MgTable *table, size_t row)
{
    const MgQueryRows *rows = table->value;
    const MgRowPlace place = rows->places.items[row];
    MgSession *session = mg_pane_get_session(owner);
    const MgRunId run = mg_pane_get_run(owner);
    if (!place.has_time && place.resource == MG_NONE)
        return;
    g_auto(MgScope) scope = {0};
    if (place.has_time) {
        scope.from = MAX(MIN(place.start, rows->trace->duration - 1), 0);
        scope.to = MAX(place.end, scope.from + 1);
    }
    if (place.resource != MG_NONE) {
        const MgResourceSet set = mg_resource_set_new(rows->trace);
        mg_resource_set_add(&set, place.resource);
        mg_scope_take_resources(&scope, set);
    }
    gtk_widget_activate_action(owner, "win.tab", "s", "gantt");
    if (place.item.type != MG_ITEM_NONE)
        mg_select_and_reveal(session, run, place.item, true);
    else
        mg_select_and_show(session, run, &scope);
}

/* The last run may have been closed. */
static void follow_runs(MgQueryPage *self)
{
    if (mg_pane_get_run(self) >= mg_count_runs(mg_pane_at(self)))
        mg_pane_set_run(self, 0);
}

static void mg_query_page_dispose(GObject *object)
{
    g_clear_pointer(&MG_QUERY_PAGE(object)->job, mg_job_drop);
    G_OBJECT_CLASS(mg_query_page_parent_class)->dispose(object);
}

static void mg_query_page_class_init(MgQueryPageClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW_EVERY_RUN(follow_runs, &mg_trace_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_query_page_dispose;
    g_type_ensure(MG_TYPE_QUERY_LIST);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "query-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, editor);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, run_button);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, spinner);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, status);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, mark_button);
    gtk_widget_class_bind_template_child(widget_class, MgQueryPage, table);
}

static void mg_query_page_init(MgQueryPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->table, &mg_query_rows_table, _("Rows of the query"),
                         (MgTableHandlers){self, .filled = show_rows, .open = show_row});
    show_status(self, _("Ctrl+Enter runs it. A double click on a row with a time shows its place."),
                false);
}

static const GActionEntry actions[] = {
    {"query", run_text, "s"},
    {"run-query", run_or_stop},
    {"mark-rows", mark_rows},
    {NULL},
};

static bool applies(void *page, const char *action)
{
    return strcmp(action, "query") == 0 || mg_shows_page(page, "query");
}

const MgPageType mg_query_page = {
    "query", N_("_Query"), "utilities-terminal-symbolic", mg_query_page_get_type, "overview",
    actions, applies,
};
