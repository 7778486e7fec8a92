#include "app/requests/mg-clusters-list.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-scatter.h"
#include "study/results/mg-request-results.h"

struct _MgClustersList {
    MgPane parent_instance;
    MgRowList *rows;
};

G_DEFINE_FINAL_TYPE(MgClustersList, mg_clusters_list, MG_TYPE_PANE)

/* The first row stands for all, and the partial requests come last. */
static uint32_t get_cluster(const MgRequests *requests, size_t row)
{
    return row == 0 ? MG_NONE : (uint32_t)row % requests->n_clusters;
}

static void create_row(void *owner, GtkBox *row)
{
    gtk_box_append(row, mg_swatch_new());
    gtk_box_append(row, mg_cell_label_new(false));
    gtk_box_append(
        row, g_object_new(GTK_TYPE_LABEL, "css-classes", (const char *[]){"numeric", NULL}, NULL));
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    const MgRequestList *list = mg_pane_get(owner, &mg_request_list_result);
    if (list == NULL)
        return;
    const MgRequests *requests = list->requests;
    const uint32_t id = get_cluster(requests, index);
    MgCluster shown =
        id != MG_NONE ? requests->clusters[id] : (MgCluster){.count = requests->list.length};
    for (uint32_t other = 0; other < requests->n_clusters && id == MG_NONE; other++)
        shown.n_anomalous += requests->clusters[other].n_anomalous;
    g_autofree char *anomalous = mg_text_format_count(shown.n_anomalous);
    g_autofree char *all = mg_text_format_count(shown.count);
    g_autofree char *counts = g_strdup_printf("%s / %s", anomalous, all);
    g_autofree char *median = mg_time_format(shown.median);
    g_autofree char *p99 = mg_time_format(shown.p99);
    mg_label_set_from_trace(mg_row_get_cell(row, 1),
                            id != MG_NONE ? shown.name : _("All requests"));
    mg_label_set_from_trace(mg_row_get_cell(row, 2), counts);
    g_autofree char *tip =
        g_strdup_printf(_("%s\nMedian %s, p99 %s"),
                        gtk_label_get_text(GTK_LABEL(mg_row_get_cell(row, 1))), median, p99);
    gtk_widget_set_tooltip_text(row, id != MG_NONE ? tip : NULL);
    gtk_widget_set_opacity(mg_row_get_cell(row, 0), id != MG_NONE);
    mg_swatch_set_colour(mg_row_get_cell(row, 0), mg_cluster_get_colour(id));
}

static void activate_row(void *owner, size_t index, int cell, guint key)
{
    const MgRequestList *list = mg_pane_get(owner, &mg_request_list_result);
    if (list != NULL)
        gtk_widget_activate_action(owner, "win.cluster", "i",
                                   (int32_t)get_cluster(list->requests, index));
}

static void show_clusters(MgClustersList *self)
{
    const MgListedRequests *listed = mg_get_listed_requests(mg_pane_at(self));
    const MgRequests *requests = listed != NULL ? listed->list->requests : NULL;
    mg_row_list_set_count(self->rows, requests != NULL
                                          ? requests->n_clusters +
                                                (requests->clusters[MG_PARTIAL_CLUSTER].count > 0)
                                          : 0);
    if (requests == NULL)
        return;
    const uint32_t picked = listed->query->pick.cluster;
    mg_row_list_set_current(self->rows, picked >= requests->n_clusters ? 0
                                        : picked == MG_PARTIAL_CLUSTER ? requests->n_clusters
                                                                       : picked);
}

static void mg_clusters_list_class_init(MgClustersListClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_clusters, &mg_listed_requests_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_ROW_LIST);
    mg_pane_class_set_up(klass, "clusters-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgClustersList, rows);
}

static void mg_clusters_list_init(MgClustersList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const MgRowType type = {create_row, fill_row, activate_row};
    mg_row_list_set_type(self->rows, &type, self);
}
