#include "app/requests/mg-requests-page.h"

#include "app/requests/mg-patterns-view.h"
#include "app/requests/mg-request-pictures.h"
#include "app/requests/mg-waterfall-view.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "compare/mg-filter.h"
#include "draw/mg-scatter.h"
#include "report/mg-describe-requests.h"
#include "report/tables/mg-request-lists.h"
#include "report/tables/mg-request-tables.h"
#include "study/results/mg-change-results.h"
#include "study/results/mg-trace-results.h"

struct _MgRequestsPage {
    MgPane parent_instance;
    GtkStack *bodies;
    GtkProgressBar *progress;
    AdwStatusPage *empty;
    GtkWidget *drop_button;
    MgTableView *routes;
    MgViewPane *scatter;
    MgTableView *list;
    MgTableView *changes;
    GtkLabel *listed;
    GtkDropDown *runs;
    GtkWidget *all_button;
    GtkStackPage *changes_page;
    GtkLabel *summary;
    GtkMenuButton *notes_button;
    GtkLabel *notes;
    bool is_listing_runs;
};

G_DEFINE_FINAL_TYPE(MgRequestsPage, mg_requests_page, MG_TYPE_PANE)

static void take_run(MgRequestsPage *self)
{
    if (mg_pane_is_live(self) && !self->is_listing_runs)
        mg_pane_set_run(self, gtk_drop_down_get_selected(self->runs));
}

static void list_runs(MgRequestsPage *self)
{
    const uint32_t n_runs = mg_count_runs(mg_pane_at(self));
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (MgRunId run = 0; run < n_runs; run++) {
        g_autofree char *label = mg_run_dup_label(run);
        gtk_string_list_take(names, g_strdup_printf(_("Run %s"), label));
    }
    self->is_listing_runs = true;
    gtk_drop_down_set_model(self->runs, G_LIST_MODEL(names));
    self->is_listing_runs = false;
    mg_pane_set_run(self, 0);
}

/* This follows the lists of every run, so that the page can turn to another at once. */
static void offer_runs(MgRequestsPage *self)
{
    const bool has_changes = mg_get_cluster_changes(mg_pane_at(self)) != NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->runs), mg_count_runs(mg_pane_at(self)) > 1);
    gtk_stack_page_set_visible(self->changes_page, has_changes);
}

/* It starts again when the page is next shown. */
static void cancel(MgRequestsPage *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "overview");
    mg_session_stop_unwatched(mg_pane_get_session(self));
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

static void show_results(MgRequestsPage *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgRequestList *list = mg_get_request_list(inputs);
    const GError *failure =
        mg_study_get_failure(inputs->study, &mg_request_list_result, inputs->run);
    guint n_notes = 0;
    g_autofree char *notes = list != NULL
                                 ? gather_notes(list->requests, &n_notes)
                                 : mg_text_dup_printable(failure != NULL ? failure->message : "");
    const bool has_any = list != NULL && list->requests->list.length > 0;
    gtk_stack_set_visible_child_name(self->bodies, has_any          ? "requests"
                                                   : *notes != '\0' ? "empty"
                                                                    : "busy");
    gtk_progress_bar_set_fraction(self->progress, 0);
    if (!has_any) {
        g_autofree char *markup = mg_markup_dup(notes);
        adw_status_page_set_description(self->empty, markup);
        gtk_widget_set_visible(self->drop_button, mg_is_set(inputs, &mg_rules_setting));
        return;
    }
    g_autofree char *summary = mg_describe_requests(list->requests);
    g_autofree char *label = g_strdup_printf(ngettext("%u note", "%u notes", n_notes), n_notes);
    mg_label_set_from_trace(self->summary, summary);
    gtk_label_set_text(self->notes, notes);
    gtk_menu_button_set_label(self->notes_button, label);
    gtk_widget_set_visible(GTK_WIDGET(self->notes_button), n_notes > 0);
    gtk_drop_down_set_selected(self->runs, inputs->run);
    mg_focus_within(self);
}

static void show_progress(MgRequestsPage *self)
{
    const MgProgress *progress = mg_session_get_progress(
        mg_pane_get_session(self), &mg_requests_result, mg_pane_get_run(self));
    if (progress != NULL)
        gtk_progress_bar_set_fraction(self->progress, MAX(mg_progress_get_fraction(progress), 0));
}

static void mark_route(void *owner, const MgTable *unused)
{
    MgRequestsPage *self = owner;
    const MgListedRequests *listed = mg_pane_get(self, &mg_listed_requests_result);
    const uint32_t picked = listed != NULL ? listed->query->pick.cluster : MG_NONE;
    mg_table_view_set_current(
        self->routes,
        picked != MG_NONE ? mg_route_list_find_row(listed->list->requests, picked) : SIZE_MAX);
}

static MgColour get_route_colour(const MgTable *table, size_t row)
{
    return mg_cluster_get_colour(mg_route_list_get_cluster(table->value, row));
}

static void pick_route(void *owner, const MgTable *table, size_t row)
{
    mg_pane_pick_requests(owner,
                          (MgRequestPick){mg_route_list_get_cluster(table->value, row), MG_NONE});
}

static void show_listed(MgRequestsPage *self)
{
    const MgListedRequests *listed = mg_get_listed_requests(mg_pane_at(self));
    if (listed == NULL)
        return;
    const MgRequestQuery *query = listed->query;
    const bool falls =
        query->order == MG_REQUESTS_BY_LATENCY || query->order == MG_REQUESTS_BY_SCORE;
    g_autofree char *filter = mg_request_pick_dup_filter(&query->pick);
    g_autofree char *count = mg_text_format_count(listed->ids.length);
    g_autofree char *text = g_strdup_printf(_("%s listed: %s"), count, filter);
    mg_label_set_from_trace(self->listed, *filter != '\0' ? text : "");
    gtk_widget_set_visible(self->all_button, *filter != '\0');
    mark_route(self, NULL);
    mg_table_view_show_order(self->list, query->order + 1, falls == query->is_reversed);
}

static void mark_chosen(void *owner, const MgTable *table)
{
    MgRequestsPage *self = owner;
    const MgListedRequests *listed = mg_pane_get(self, &mg_listed_requests_result);
    const MgChosenRequest *chosen = mg_pane_get(self, &mg_chosen_request_result);
    if (chosen == NULL || table == NULL || table->value != listed)
        return;
    size_t row = 0;
    while (row < table->n_rows && listed->ids.items[row] != chosen->id)
        row++;
    mg_table_view_set_current(self->list, row);
}

static void follow_chosen(MgRequestsPage *self)
{
    mark_chosen(self, mg_table_view_get_table(self->list));
}

static void choose_row(void *owner, const MgTable *table, size_t row)
{
    mg_pane_choose_request(owner, ((const MgListedRequests *)table->value)->ids.items[row]);
}

/* The first column is the number, which goes with the start. The same order again reverses it. */
static void sort_list(void *owner, size_t column)
{
    const MgRequestQuery *query = mg_pane_get(owner, &mg_request_query_result);
    const MgRequestOrder order = MAX(column, 1) - 1;
    if (query != NULL)
        mg_pane_provide(owner, &mg_request_query_result,
                        MG_BOX(MgRequestQuery, query->pick, order,
                               order == query->order && !query->is_reversed));
}

/* In the later run, if that has the cluster. */
static void list_changed_cluster(void *owner, const MgTable *table, size_t row)
{
    const MgClusterChanges *changes = table->value;
    const uint32_t *clusters = g_array_index(changes->list, MgClusterChange, row).clusters;
    const bool is_later = clusters[1] != MG_NONE;
    mg_pane_set_run(owner, is_later ? mg_run_get_compared(mg_pane_get_run(owner)) : 0);
    mg_pane_pick_requests(owner, (MgRequestPick){clusters[is_later], MG_NONE});
}

static void mg_requests_page_class_init(MgRequestsPageClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW_EVERY_RUN(list_runs, &mg_trace_result),
        MG_FOLLOW(show_results, &mg_request_list_result),
        MG_FOLLOW_EVERY_RUN(offer_runs, &mg_cluster_changes_result, &mg_request_list_result),
        MG_FOLLOW(show_progress, &mg_progress_result),
        MG_FOLLOW(show_listed, &mg_listed_requests_result),
        MG_FOLLOW(follow_chosen, &mg_chosen_request_result),

        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(MG_TYPE_PATTERNS_VIEW);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    g_type_ensure(MG_TYPE_VIEW_PANE);
    g_type_ensure(MG_TYPE_WATERFALL_VIEW);
    mg_pane_class_set_up(klass, "requests-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, progress);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, empty);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, drop_button);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, routes);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, scatter);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, list);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsPage, changes);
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
    mg_view_pane_set_up(self->scatter, &mg_scatter_behaviour);
    mg_table_view_set_up(
        self->routes, &mg_route_list_table, _("Routes"),
        (MgTableHandlers){self, pick_route, .filled = mark_route, .get_colour = get_route_colour});
    mg_table_view_set_up(self->list, &mg_listed_requests_table, _("Requests"),
                         (MgTableHandlers){self, choose_row, sort_list, mark_chosen});
    mg_table_view_set_up(self->changes, &mg_cluster_changes_table, _("Changes by cluster"),
                         (MgTableHandlers){self, list_changed_cluster});
}
