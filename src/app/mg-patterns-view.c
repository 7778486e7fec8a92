#include "app/mg-patterns-view.h"

#include "app/mg-parts.h"
#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-requests.h"

struct _MgPatternsView {
    MgPane parent_instance;
    MgTableView *clusters;
    GtkLabel *reading;
    MgTableView *patterns;
};

G_DEFINE_FINAL_TYPE(MgPatternsView, mg_patterns_view, MG_TYPE_PANE)

typedef enum {
    KEY,
    NORMAL,
    LONG,
    LEAST, /* these four are of the duration */
    MOST,
    MEAN,
    DEVIATION,
    DEGREE,
    READING,
    N_COLUMNS,
} Column;

static char *describe_cluster(void *owner, size_t row, int column)
{
    const MgRequestList *list = mg_pane_get_requests(owner);
    if (list == NULL || row >= list->patterns->clusters.length)
        return g_strdup("");
    const MgPatternCluster *cluster = &list->patterns->clusters.items[row];
    const MgSpread *degree = &cluster->anomaly;
    const double times[] = {cluster->duration.least, cluster->duration.most, cluster->duration.mean,
                            cluster->duration.deviation};
    switch (column) {
    case KEY:
        return g_strdup(mg_strings_get(&list->patterns->keys, cluster->key));
    case NORMAL:
    case LONG:
        return mg_text_format_count(column == NORMAL ? cluster->n_normal : cluster->n_long);
    case DEGREE:
        return g_strdup_printf("%.2f ± %.2f (%.2f – %.2f)", degree->mean, degree->deviation,
                               degree->least, degree->most);
    case READING:
        return mg_describe_reading(list->patterns, cluster);
    default:
        return mg_time_format((MgTime)(times[column - LEAST] + 0.5));
    }
}

static void pick_cluster(void *owner, size_t row)
{
    MgDocument *document = mg_pane_get_document(owner);
    if (mg_pane_get_requests(owner) != NULL)
        mg_document_pick_requests(document, document->requesting.run,
                                  (MgRequestPick){MG_NONE, (uint32_t)row});
}

static char *describe_pattern(void *owner, size_t row, int column)
{
    const MgRequestList *list = mg_pane_get_requests(owner);
    if (list == NULL || row >= list->patterns->n_patterns)
        return g_strdup("");
    const MgCallPattern *pattern = &list->patterns->patterns[row];
    return column == 0   ? g_strdup_printf("P%zu", row + 1)
           : column == 1 ? mg_text_format_count(pattern->support)
                         : mg_describe_pattern(list->patterns, pattern);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    const MgPatternsView *self = MG_PATTERNS_VIEW(pane);
    const MgRequestList *list = mg_pane_get_requests(pane);
    const uint32_t picked = document->requesting.pick.pattern_cluster;
    if ((changes & MG_CHANGE_REQUESTS) != 0) {
        g_autofree char *time = mg_time_format(list != NULL ? list->patterns->long_from : 0);
        g_autofree char *title = g_strdup_printf("> %s", time);
        mg_table_view_set_heading(self->clusters, LONG, title, 0);
        mg_row_list_set_count(mg_table_view_get_rows(self->clusters),
                              list != NULL ? list->patterns->clusters.length : 0);
        mg_row_list_set_count(mg_table_view_get_rows(self->patterns),
                              list != NULL ? list->patterns->n_patterns : 0);
    }
    if ((changes & MG_CHANGE_LISTED_REQUESTS) == 0)
        return;
    g_autofree char *reading = describe_cluster(pane, picked, READING);
    mg_row_list_set_current(mg_table_view_get_rows(self->clusters),
                            picked != MG_NONE ? picked : MG_NO_ROW);
    mg_label_set_from_trace(
        self->reading,
        picked != MG_NONE
            ? reading
            : _("“P1:5” is five times the pattern P1. The anomaly degree is the share of calls in "
                "patterns, so low is unusual. Choose a cluster to list its requests."));
}

static void set_up_tables(MgPatternsView *self)
{
    static const char *const titles[N_COLUMNS] = {
        N_("Cluster"), N_("Normal"),    N_("Long"),           N_("Least"),  N_("Most"),
        N_("Mean"),    N_("Deviation"), N_("Anomaly Degree"), N_("Reading")};
    static const int widths[N_COLUMNS] = {0, 52, 80, 66, 66, 66, 70, 168, 0};
    static const MgTableType type = {N_COLUMNS, widths, describe_cluster, pick_cluster};
    static const char *const pattern_titles[] = {N_("Pattern"), N_("Requests"), N_("Calls")};
    static const int pattern_widths[] = {52, 68, 0};
    static const MgTableType pattern_type = {G_N_ELEMENTS(pattern_widths), pattern_widths,
                                             describe_pattern};
    mg_table_view_set_type(self->clusters, &type, self, _("Clusters by pattern"));
    mg_table_view_set_type(self->patterns, &pattern_type, self, _("Patterns"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->clusters, column, _(titles[column]), 0);
    for (int column = 0; column < pattern_type.n_columns; column++)
        mg_table_view_set_heading(self->patterns, column, _(pattern_titles[column]), 0);
}

static void mg_patterns_view_class_init(MgPatternsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "patterns-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, clusters);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, patterns);
    gtk_widget_class_bind_template_child(widget_class, MgPatternsView, reading);
}

static void mg_patterns_view_init(MgPatternsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    set_up_tables(self);
    mg_table_view_explain(self->clusters, DEGREE,
                          _("The share of the calls that lie in patterns. Low is unusual"));
}
