#include "app/overview/mg-findings-list.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-causes.h"
#include "report/mg-describe-findings.h"
#include "report/mg-describe-waits.h"
#include "requests/mg-request-data.h"
#include "study/mg-selecting.h"
#include "study/results/mg-finding-results.h"

#include <math.h>

/* Wrapped text is slow to lay out, so a long list comes over several frames. */
#define ROWS_PER_FRAME 4

struct _MgFindingsList {
    MgPane parent_instance;
    GtkStack *pages;
    GtkLabel *verdict;
    GtkListBox *list;
    size_t n_rows;
    guint adder;
};

G_DEFINE_FINAL_TYPE(MgFindingsList, mg_findings_list, MG_TYPE_PANE)

static char *dup_tip(const MgFinding *finding, const MgModel *model)
{
    static const char *const sorts[] = {N_("Episode"), N_("Phase change"), N_("Outlier"),
                                        N_("Trend"), N_("Long instance")};
    if (mg_finding_has_gain(finding))
        return mg_cause_dup_gain(finding, model);
    if (finding->sort == MG_FINDING_ODD_REQUESTS)
        return g_strdup(_("Anomalous requests with one culprit"));
    return mg_finding_has_information(finding)
               ? g_strdup_printf(_("%s. Its score, %.2g, is the information that would be lost by "
                                   "overlooking it."),
                                 _(sorts[finding->sort]), finding->score)
               : g_strdup(_(sorts[finding->sort]));
}

/* Of a cause, its gain as a share of the time; of the others, their score against one bit. */
static double measure_bar(const MgFinding *finding, const MgModel *model)
{
    const MgTime duration = MAX(model->bounds[model->n_slices] - model->bounds[0], 1);
    return MIN(mg_finding_has_gain(finding) ? (double)finding->suspect->gain / (double)duration
                                            : sqrt(finding->score),
               1);
}

static GtkWidget *request_button_new(const MgFinding *finding)
{
    const uint32_t number = finding->requests->odd_groups.items[finding->odd_group].worst + 1;
    g_autofree char *label = g_strdup_printf(_("Open Request %u"), number);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "halign", GTK_ALIGN_START,
                                     "css-classes", (const char *[]){"small", NULL}, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "i", (int32_t)number);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-request");
    return button;
}

static GtkWidget *row_new(const MgFinding *finding, const MgModel *model, size_t rank)
{
    g_autofree char *time = mg_finding_dup_title(finding, model);
    g_autofree char *number = g_strdup_printf("%zu", rank);
    g_autofree char *account = mg_finding_dup_account(finding, model);
    g_autofree char *summary = mg_finding_dup_summary(finding, model);
    g_autofree char *tip = dup_tip(finding, model);

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    GtkWidget *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(top),
                   g_object_new(GTK_TYPE_LABEL, "label", number, "valign", GTK_ALIGN_START,
                                "css-classes", (const char *[]){"rank", NULL}, NULL));
    gtk_box_append(GTK_BOX(top), mg_paragraph_new(time, "heading"));
    if (mg_finding_has_gain(finding) || mg_finding_has_information(finding))
        gtk_box_append(GTK_BOX(top),
                       g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", measure_bar(finding, model),
                                    "valign", GTK_ALIGN_CENTER, "accessible-role",
                                    GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                    (const char *[]){"horizontal", "score", NULL}, NULL));
    gtk_box_append(GTK_BOX(box), top);
    gtk_box_append(GTK_BOX(box), mg_paragraph_new(account, "account"));
    if (finding->sort == MG_FINDING_ODD_REQUESTS)
        gtk_box_append(GTK_BOX(box), request_button_new(finding));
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
    const size_t rank = selection->place.run == mg_pane_get_run(self)
                            ? MAX(selection->finding, selection->cause)
                            : 0;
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
        gtk_list_box_append(self->list, row_new(&findings->list.items[self->n_rows],
                                                findings->model, self->n_rows + 1));
    show_selected(self);
    self->adder = self->n_rows < count ? self->adder : 0;
    return self->adder != 0;
}

/* Where a cause leads the list, the efficiency alone goes before it. */
static void show_verdict(MgFindingsList *self, const MgFindings *findings)
{
    g_autofree char *verdict = mg_findings_dup_verdict(findings);
    const MgCauses *causes = findings->causes;
    const bool is_news =
        verdict != NULL && (findings->list.length == 0 || (causes != NULL && causes->has_peers));
    if (verdict == NULL && causes != NULL && causes->efficiency.are_peers)
        verdict = mg_efficiency_dup_sentence(&causes->efficiency);
    gtk_label_set_text(self->verdict, verdict != NULL ? verdict : "");
    gtk_widget_set_visible(GTK_WIDGET(self->verdict), verdict != NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->verdict),
                               is_news ? (const char *[]){"account", NULL}
                                       : (const char *[]){"dim-label", "caption", NULL});
}

static void list_findings(MgFindingsList *self)
{
    const MgFindings *findings = mg_get_findings(mg_pane_at(self));
    mg_remove_children(GTK_WIDGET(self->list));
    self->n_rows = 0;
    if (self->adder == 0)
        self->adder = gtk_widget_add_tick_callback(GTK_WIDGET(self), add_rows, NULL, NULL);
    if (findings != NULL)
        show_verdict(self, findings);
    gtk_stack_set_visible_child_name(self->pages, findings == NULL ? "looking" : "list");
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
    gtk_widget_class_bind_template_child(widget_class, MgFindingsList, verdict);
    gtk_widget_class_bind_template_callback(widget_class, choose);
}

static void mg_findings_list_init(MgFindingsList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
