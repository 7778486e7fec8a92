#include "app/requests/mg-patterns-view.h"

#include "app/requests/mg-request-pictures.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"
#include "report/tables/mg-pattern-tables.h"
#include "study/results/mg-request-results.h"

struct _MgPatternsView {
    MgPane parent_instance;
    MgTableView *clusters;
    GtkLabel *reading;
    MgTableView *patterns;
};

G_DEFINE_FINAL_TYPE(MgPatternsView, mg_patterns_view, MG_TYPE_PANE)

static void pick_cluster(void *owner, const MgTable *table, size_t row)
{
    mg_pane_pick_requests(owner, (MgRequestPick){MG_NONE, (uint32_t)row});
}

static void show_picked(void *owner, const MgTable *unused)
{
    MgPatternsView *self = owner;
    const MgListedRequests *listed = mg_pane_get(self, &mg_listed_requests_result);
    const uint32_t picked = listed != NULL ? listed->query->pick.pattern_cluster : MG_NONE;
    g_autofree char *reading =
        listed != NULL && picked != MG_NONE
            ? mg_describe_reading(listed->list->patterns,
                                  &listed->list->patterns->clusters.items[picked])
            : NULL;
    mg_table_view_set_current(self->clusters, picked != MG_NONE ? picked : SIZE_MAX);
    mg_label_set_from_trace(
        self->reading,
        reading != NULL
            ? reading
            : _("“P1:5” is five times the pattern P1. The anomaly degree is the share of calls in "
                "patterns, so low is unusual. Choose a cluster to list its requests."));
}

static void follow_query(MgPatternsView *self)
{
    show_picked(self, NULL);
}

static void mg_patterns_view_class_init(MgPatternsViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_query, &mg_request_query_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "patterns-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, clusters);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, patterns);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, reading);
}

static void mg_patterns_view_init(MgPatternsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->clusters, &mg_pattern_cluster_list_table, _("Clusters by pattern"),
                         (MgTableHandlers){self, pick_cluster, .filled = show_picked});
    mg_table_view_set_up(self->patterns, &mg_pattern_list_table, _("Patterns"),
                         (MgTableHandlers){0});
}
