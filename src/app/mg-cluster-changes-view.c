#include "app/mg-cluster-changes-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"

#include <math.h>

struct _MgClusterChangesView {
    MgPane parent_instance;
    MgTableView *table;
};

G_DEFINE_FINAL_TYPE(MgClusterChangesView, mg_cluster_changes_view, MG_TYPE_PANE)

#define N_COLUMNS 7

static const MgClusterChange *get_change(void *self, size_t row)
{
    const GArray *changes =
        mg_pane_is_live(self) ? mg_pane_get_document(self)->requesting.changes : NULL;
    return changes != NULL && row < changes->len ? &g_array_index(changes, MgClusterChange, row)
                                                 : NULL;
}

static char *dup_text(void *owner, size_t row, int column)
{
    const MgClusterChange *change = get_change(owner, row);
    if (change == NULL)
        return g_strdup("");
    const MgRequestList *runs = mg_pane_get_document(owner)->requesting.runs;
    const int run = (column + 1) % 2;
    if (column == 0)
        return g_strdup(mg_cluster_change_get_name(change, runs[0].requests, runs[1].requests));
    if (column <= 2)
        return mg_text_format_count(change->counts[run]);
    if (column <= 4)
        return change->counts[run] > 0 ? mg_time_format(llround(change->means[run]))
                                       : g_strdup("–");
    return column == 5 ? mg_time_format(llround(change->impact))
                       : mg_describe_cluster_change(change);
}

static void activate(void *owner, size_t row)
{
    const MgClusterChange *change = get_change(owner, row);
    if (change == NULL)
        return;
    const uint32_t run = change->clusters[1] != MG_NONE;
    mg_document_pick_requests(mg_pane_get_document(owner), run,
                              (MgRequestPick){change->clusters[run], MG_NONE});
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    const GArray *list = document->requesting.changes;
    if ((changes & MG_CHANGE_REQUESTS) != 0)
        mg_row_list_set_count(mg_table_view_get_rows(MG_CLUSTER_CHANGES_VIEW(pane)->table),
                              list != NULL ? list->len : 0);
}

static void mg_cluster_changes_view_class_init(MgClusterChangesViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "cluster-changes-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgClusterChangesView, table);
}

static void mg_cluster_changes_view_init(MgClusterChangesView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const char *const titles[N_COLUMNS] = {
        N_("Cluster"),   N_("In A"),   N_("In B"),          N_("Mean in A"),
        N_("Mean in B"), N_("Impact"), N_("Largest Change")};
    static const int widths[N_COLUMNS] = {0, 56, 56, 76, 76, 76, 0};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    mg_table_view_set_type(self->table, &type, self, _("Changes by cluster"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column, _(titles[column]), 0);
}
