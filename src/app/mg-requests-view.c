#include "app/mg-requests-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-requests.h"

struct _MgRequestsView {
    MgPane parent_instance;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgRequestsView, mg_requests_view, MG_TYPE_PANE)

/* The first column is the number, which goes with the start; the others are the orders. */
#define N_COLUMNS (MG_N_REQUEST_ORDERS + 1)

static char *dup_text(void *owner, size_t row, int column)
{
    const MgRequestList *list = mg_pane_get_requests(owner);
    const MgRequesting *requesting = &mg_pane_get_document(owner)->requesting;
    if (list == NULL || row >= requesting->listed.length)
        return g_strdup("");
    const MgRequestId id = requesting->listed.items[row];
    const MgRequest *request = &list->requests->list.items[id];
    switch (column - 1) {
    case MG_REQUESTS_BY_START:
        return mg_time_format(request->start);
    case MG_REQUESTS_BY_LATENCY:
        return mg_time_format(request->latency);
    case MG_REQUESTS_BY_SCORE:
        return request->is_partial ? g_strdup("–") : g_strdup_printf("%.1f", request->score);
    case MG_REQUESTS_BY_CLUSTER:
        return g_strdup(list->requests->clusters[request->cluster].name);
    case MG_REQUESTS_BY_CAUSE:
        return g_strdup(request->reason.is_queued ? mg_spending_get_label(MG_SPENT_QUEUED)
                                                  : mg_cause_get_label(request->reason.cause));
    default:
        return g_strdup_printf("%u", id + 1);
    }
}

static void activate(void *owner, size_t row)
{
    MgDocument *document = mg_pane_get_document(owner);
    if (mg_pane_get_requests(owner) != NULL && row < document->requesting.listed.length)
        mg_document_choose_request(document, document->requesting.listed.items[row]);
}

static void sort(void *owner, int column)
{
    if (mg_pane_get_requests(owner) != NULL)
        mg_document_sort_requests(mg_pane_get_document(owner), MAX(column - 1, 0));
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    static const char *const titles[N_COLUMNS] = {N_("No."),   N_("Start"),   N_("Latency"),
                                                  N_("Score"), N_("Cluster"), N_("Cause")};
    MgTableView *table = MG_REQUESTS_VIEW(pane)->table;
    const MgRequesting *requesting = &document->requesting;
    const bool falls =
        requesting->order == MG_REQUESTS_BY_LATENCY || requesting->order == MG_REQUESTS_BY_SCORE;
    if ((changes & MG_CHANGE_LISTED_REQUESTS) != 0) {
        for (int column = 0; column < N_COLUMNS; column++)
            mg_table_view_set_heading(table, column, _(titles[column]),
                                      column - 1 != (int)requesting->order ? 0
                                      : falls != requesting->is_reversed   ? -1
                                                                           : 1);
        mg_row_list_set_count(mg_table_view_get_rows(table), requesting->listed.length);
    }
    for (size_t row = 0;
         (changes & MG_CHANGE_CHOSEN_REQUEST) != 0 && row < requesting->listed.length; row++) {
        if (requesting->listed.items[row] == requesting->chosen)
            mg_row_list_set_current(mg_table_view_get_rows(table), row);
    }
}

static void mg_requests_view_class_init(MgRequestsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "requests-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgRequestsView, table);
}

static void mg_requests_view_init(MgRequestsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const int widths[N_COLUMNS] = {44, 68, 76, 56, 0, 116};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate, sort};
    mg_table_view_set_type(self->table, &type, self, _("Requests"));
    mg_table_view_explain(
        self->table, MG_REQUESTS_BY_SCORE + 1,
        _("How far a request is from the usual of its cluster. From 2, it is anomalous"));
}
