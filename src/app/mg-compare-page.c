#include "app/mg-compare-page.h"

#include "app/mg-definition-bar.h"
#include "app/mg-executions-view.h"
#include "app/mg-flame-view.h"
#include "app/mg-group-column.h"
#include "app/mg-parts.h"
#include "app/mg-paths-view.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"

struct _MgComparePage {
    MgPane parent_instance;
    MgGroupColumn *a_column;
    MgGroupColumn *b_column;
    MgExecutionsView *a_list;
    MgExecutionsView *b_list;
    MgFlameView *flame;
    GtkEditable *search;
    GtkStack *bodies;
    GtkLabel *summary;
    GtkSpinner *spinner;
    GtkWidget *runs_button;
    GtkWidget *open_button;
};

G_DEFINE_FINAL_TYPE(MgComparePage, mg_compare_page, MG_TYPE_PANE)

static void take_search(MgComparePage *self)
{
    if (mg_pane_is_live(self))
        mg_document_search_flame(mg_pane_get_document(self), gtk_editable_get_text(self->search));
}

static void end_search(MgComparePage *self)
{
    gtk_editable_set_text(self->search, "");
}

void mg_compare_page_focus_search(MgComparePage *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
}

static char *summarise(const MgComparing *comparing)
{
    const MgDifference *difference = comparing->flames[MG_FLAME_OF_GROUPS].difference;
    if (comparing->executions_queue.job != NULL)
        return g_strdup(_("Finding the executions…"));
    if (difference == NULL)
        return g_strdup("");
    g_autofree char *runs = mg_describe_runs(difference->executions);
    g_autofree char *definition = mg_describe_definition(difference->executions);
    g_autofree char *all = mg_describe_frame(difference, MG_ROOT_PATH, MG_COST_TOTAL);
    return g_strjoin(" · ", runs, definition, all, comparing->caveats, NULL);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgComparePage *self = MG_COMPARE_PAGE(pane);
    const MgComparing *comparing = &document->comparing;
    if ((changes & (MG_CHANGE_EXECUTIONS | MG_CHANGE_FLAME << MG_FLAME_OF_GROUPS)) == 0)
        return;
    const bool has_no_calls = comparing->flames[MG_FLAME_OF_GROUPS].failure != NULL &&
                              comparing->executions_queue.job == NULL &&
                              comparing->flames[MG_FLAME_OF_GROUPS].is_current &&
                              !document->analysis->choices->compare.has_definition;
    g_autofree char *summary = summarise(comparing);
    mg_label_set_from_trace(self->summary, summary);
    gtk_spinner_set_spinning(self->spinner, comparing->executions_queue.job != NULL);
    gtk_widget_set_visible(self->runs_button, comparing->other != NULL);
    gtk_widget_set_visible(self->open_button, comparing->other == NULL);
    gtk_stack_set_visible_child_name(self->bodies, has_no_calls ? "empty" : "groups");
}

/* Even while it shows its empty state, and the flame graph is out of sight. */
static void follow_sight(MgComparePage *self)
{
    mg_document_want_flame(mg_pane_get_document(self), MG_FLAME_OF_GROUPS,
                           gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static void mg_compare_page_class_init(MgComparePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_DEFINITION_BAR);
    g_type_ensure(MG_TYPE_EXECUTIONS_VIEW);
    g_type_ensure(MG_TYPE_FLAME_VIEW);
    g_type_ensure(MG_TYPE_GROUP_COLUMN);
    g_type_ensure(MG_TYPE_PATHS_VIEW);
    mg_pane_class_set_up(klass, "compare-page.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, a_column);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, b_column);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, a_list);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, b_list);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, flame);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, search);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, spinner);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, runs_button);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, open_button);
    gtk_widget_class_bind_template_callback(widget_class, take_search);
    gtk_widget_class_bind_template_callback(widget_class, end_search);
}

static void mg_compare_page_init(MgComparePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_group_column_set_group(self->a_column, MG_GROUP_A);
    mg_group_column_set_group(self->b_column, MG_GROUP_B);
    mg_executions_view_set_group(self->a_list, MG_GROUP_A);
    mg_executions_view_set_group(self->b_list, MG_GROUP_B);
    mg_flame_view_set_subject(self->flame, MG_FLAME_OF_GROUPS);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_sight), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_sight), NULL);
}
