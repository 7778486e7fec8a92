#include "app/overview/mg-findings-list.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-findings.h"
#include "study/mg-selecting.h"
#include "study/results/mg-finding-results.h"

#include <math.h>

/* Wrapped text is slow to lay out, so a long list comes over several frames. */
#define ROWS_PER_FRAME 4

struct _MgFindingsList {
    MgPane parent_instance;
    GtkStack *pages;
    GtkListBox *list;
    size_t n_rows;
    guint adder;
};

G_DEFINE_FINAL_TYPE(MgFindingsList, mg_findings_list, MG_TYPE_PANE)

static GtkWidget *row_new(const MgFinding *finding, const MgModel *model, size_t rank,
                          double best_score)
{
    static const char *const sorts[] = {N_("Episode"), N_("Phase change"), N_("Outlier")};
    g_autofree char *time = mg_finding_dup_time(finding, model);
    g_autofree char *number = g_strdup_printf("%zu", rank);
    g_autofree char *account = mg_finding_dup_account(finding, model);
    g_autofree char *summary = mg_finding_dup_summary(finding, model);
    g_autofree char *tip = g_strdup_printf(
        _("%s. Its score, %.2g, is the information that would be lost by overlooking it."),
        _(sorts[finding->sort]), finding->score);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    GtkWidget *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(top),
                   g_object_new(GTK_TYPE_LABEL, "label", number, "valign", GTK_ALIGN_START,
                                "css-classes", (const char *[]){"rank", NULL}, NULL));
    gtk_box_append(GTK_BOX(top), mg_paragraph_new(time, "heading"));
    gtk_box_append(GTK_BOX(top),
                   g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction",
                                sqrt(finding->score / best_score), "valign", GTK_ALIGN_CENTER,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                (const char *[]){"horizontal", "score", NULL}, NULL));
    gtk_box_append(GTK_BOX(box), top);
    gtk_box_append(GTK_BOX(box), mg_paragraph_new(account, "account"));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", tip, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, summary, -1);
    return row;
}

static void choose(MgFindingsList *self, GtkListBoxRow *row)
{
    mg_select_finding(mg_pane_get_session(self), mg_pane_get_run(self),
                      (size_t)gtk_list_box_row_get_index(row) + 1);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-overview", NULL);
}

static void show_selected(MgFindingsList *self)
{
    const MgSelection *selection = mg_get_selection(mg_pane_at(self));
    const size_t rank = selection->place.run == mg_pane_get_run(self) ? selection->finding : 0;
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, (int)rank - 1));
}

static gboolean add_rows(GtkWidget *widget, GdkFrameClock *clock, void *unused)
{
    MgFindingsList *self = MG_FINDINGS_LIST(widget);
    if (!mg_pane_is_live(self))
        return G_SOURCE_CONTINUE;
    const MgFindings *findings = mg_get_findings(mg_pane_at(self));
    const size_t count = findings != NULL ? findings->list.length : 0;
    for (int i = 0; i < ROWS_PER_FRAME && self->n_rows < count; i++, self->n_rows++)
        gtk_list_box_append(self->list,
                            row_new(&findings->list.items[self->n_rows], findings->model,
                                    self->n_rows + 1, findings->list.items[0].score));
    show_selected(self);
    self->adder = self->n_rows < count ? self->adder : 0;
    return self->adder != 0;
}

static void list_findings(MgFindingsList *self)
{
    const MgFindings *findings = mg_get_findings(mg_pane_at(self));
    mg_remove_children(GTK_WIDGET(self->list));
    self->n_rows = 0;
    if (self->adder == 0)
        self->adder = gtk_widget_add_tick_callback(GTK_WIDGET(self), add_rows, NULL, NULL);
    gtk_stack_set_visible_child_name(self->pages, findings == NULL            ? "looking"
                                                  : findings->list.length > 0 ? "list"
                                                                              : "none");
}

static void mg_findings_list_class_init(MgFindingsListClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(list_findings, &mg_findings_result),
        MG_FOLLOW(show_selected, &mg_selection_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "findings-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgFindingsList, pages);
    gtk_widget_class_bind_template_child(widget_class, MgFindingsList, list);
    gtk_widget_class_bind_template_callback(widget_class, choose);
}

static void mg_findings_list_init(MgFindingsList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
