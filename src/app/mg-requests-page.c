#include "app/mg-requests-page.h"

#include "app/mg-cluster-changes-view.h"
#include "app/mg-clusters-list.h"
#include "app/mg-parts.h"
#include "app/mg-patterns-view.h"
#include "app/mg-requests-view.h"
#include "app/mg-scatter-view.h"
#include "app/mg-waterfall-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"

struct _MgRequestsPage {
    MgPane parent_instance;
    GtkStack *bodies;
    GtkProgressBar *progress;
    AdwStatusPage *empty;
    GtkWidget *drop_button;
    GtkLabel *listed;
    GtkDropDown *runs;
    GtkWidget *all_button;
    GtkStackPage *changes_page;
    GtkLabel *summary;
    GtkMenuButton *notes_button;
    GtkLabel *notes;
};

G_DEFINE_FINAL_TYPE(MgRequestsPage, mg_requests_page, MG_TYPE_PANE)

static void take_run(MgRequestsPage *self)
{
    const guint run = gtk_drop_down_get_selected(self->runs);
    if (mg_pane_is_live(self) && run != mg_pane_get_document(self)->requesting.run)
        mg_document_pick_requests(mg_pane_get_document(self), run, MG_PICK_ALL);
}

/* It starts again when the page is next shown. */
static void cancel(MgRequestsPage *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "overview");
    mg_requesting_clear(&mg_pane_get_document(self)->requesting);
}

static char *gather_notes(const MgRequests *requests, guint *count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    *count = requests->notes->len;
    for (guint i = 1; i < requests->clocks->len; i++) {
        const MgClock *clock = &g_array_index(requests->clocks, MgClock, i);
        g_autofree char *line = clock->is_known ? mg_describe_clock(requests, clock) : NULL;
        if (line != NULL)
            mg_text_append_printable(g_string_append(text, "\n\n"), line, "");
        *count += line != NULL;
    }
    for (guint i = 0; i < requests->notes->len; i++)
        mg_text_append_printable(g_string_append(text, "\n\n"), requests->notes->pdata[i], "");
    return g_strdup(g_strchug(text->str));
}

static void show_results(MgRequestsPage *self, const MgRequesting *requesting)
{
    const MgRequestList *list = mg_requesting_get_list(requesting);
    guint n_notes = 0;
    g_autofree char *notes =
        list != NULL
            ? gather_notes(list->requests, &n_notes)
            : mg_text_dup_printable(requesting->failure != NULL ? requesting->failure : "");
    const bool has_any = list != NULL && list->requests->list.length > 0;
    gtk_stack_set_visible_child_name(self->bodies, has_any          ? "requests"
                                                   : *notes != '\0' ? "empty"
                                                                    : "busy");
    gtk_progress_bar_set_fraction(self->progress, 0);
    if (!has_any) {
        g_autofree char *markup = mg_markup_dup(notes);
        adw_status_page_set_description(self->empty, markup);
        gtk_widget_set_visible(self->drop_button,
                               requesting->choices != NULL &&
                                   requesting->choices->texts[MG_SET_RULES] != NULL);
        return;
    }
    g_autofree char *summary = mg_describe_requests(list->requests);
    g_autofree char *label = g_strdup_printf(ngettext("%u note", "%u notes", n_notes), n_notes);
    mg_label_set_from_trace(self->summary, summary);
    gtk_label_set_text(self->notes, notes);
    gtk_menu_button_set_label(self->notes_button, label);
    gtk_widget_set_visible(GTK_WIDGET(self->notes_button), n_notes > 0);
    gtk_drop_down_set_selected(self->runs, requesting->run);
    gtk_widget_set_visible(GTK_WIDGET(self->runs), requesting->changes != NULL);
    gtk_stack_page_set_visible(self->changes_page, requesting->changes != NULL);
    mg_focus_within(self);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgRequestsPage *self = MG_REQUESTS_PAGE(pane);
    const MgRequesting *requesting = &document->requesting;
    if ((changes & MG_CHANGE_REQUESTS) != 0)
        show_results(self, requesting);
    if ((changes & MG_CHANGE_PAGE_PROGRESS) != 0 && requesting->job != NULL)
        gtk_progress_bar_set_fraction(
            self->progress, MAX(mg_progress_get_fraction(mg_job_get_progress(requesting->job)), 0));
    if ((changes & MG_CHANGE_LISTED_REQUESTS) == 0)
        return;
    g_autofree char *filter = mg_request_pick_dup_filter(&requesting->pick);
    g_autofree char *count = mg_text_format_count(requesting->listed.length);
    g_autofree char *text = g_strdup_printf(_("%s listed: %s"), count, filter);
    mg_label_set_from_trace(self->listed, *filter != '\0' ? text : "");
    gtk_widget_set_visible(self->all_button, *filter != '\0');
}

static void follow_sight(MgRequestsPage *self)
{
    MgDocument *document = mg_pane_get_document(self);
    mg_document_count_user(document, &document->requesting.n_users,
                           gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static void mg_requests_page_class_init(MgRequestsPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CLUSTER_CHANGES_VIEW);
    g_type_ensure(MG_TYPE_CLUSTERS_LIST);
    g_type_ensure(MG_TYPE_PATTERNS_VIEW);
    g_type_ensure(MG_TYPE_REQUESTS_VIEW);
    g_type_ensure(MG_TYPE_SCATTER_VIEW);
    g_type_ensure(MG_TYPE_WATERFALL_VIEW);
    mg_pane_class_set_up(klass, "requests-page.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, progress);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, empty);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, drop_button);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, listed);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, runs);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, all_button);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, changes_page);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, notes_button);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, notes);
    gtk_widget_class_bind_template_callback(widget_class, take_run);
    gtk_widget_class_bind_template_callback(widget_class, cancel);
}

static void mg_requests_page_init(MgRequestsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_after(self, "map", G_CALLBACK(follow_sight), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_sight), NULL);
}
