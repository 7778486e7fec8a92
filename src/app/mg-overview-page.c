#include "app/mg-overview-page.h"

#include "app/mg-changes-view.h"
#include "app/mg-events-view.h"
#include "app/mg-findings-list.h"
#include "app/mg-flame-pane.h"
#include "app/mg-gantt-view.h"
#include "app/mg-inspector.h"
#include "app/mg-legend.h"
#include "app/mg-level-control.h"
#include "app/mg-marks-list.h"
#include "app/mg-model-controls.h"
#include "app/mg-navigator.h"
#include "app/mg-overview-view.h"
#include "app/mg-parts.h"
#include "app/mg-resource-tree.h"
#include "app/mg-runs-bar.h"
#include "app/mg-search-bar.h"
#include "app/mg-stats-view.h"
#include "app/mg-status-bar.h"
#include "app/mg-treemap-view.h"
#include "base/mg-i18n.h"

#define OVERVIEW_SHARE 0.55

struct _MgOverviewPage {
    MgPane parent_instance;
    MgSearchBar *search_bar;
    GtkWidget *sidebar;
    GtkWidget *inspector;
    GtkStack *lists;
    MgMarksList *marks;
    MgOverviewView *view;
    GtkPaned *split;
    GtkWidget *details;
    GtkStack *tabs;
    AdwBin *tab_controls;
    MgGanttView *gantt;
    GtkPaned *flame_split;
    GtkWidget *flame;
    MgLevelControl *level_control;
    GtkStack *inspectors;
    GtkWidget *own_inspector;

    GtkWidget *runs_bar; /* these are shown only beside a second run */
    GtkWidget *changes;
    GtkWidget *other_half;
    MgOverviewView *other_view;
    MgGanttView *other_gantt;
    GtkWidget *other_findings;
    GtkWidget *other_inspector;

    bool details_were_closed; /* by the user, so a selection does not open them again */
};

G_DEFINE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG_TYPE_PANE)

void mg_overview_page_attach_second(MgOverviewPage *self, MgDocument *second)
{
    GtkWidget *const panes[] = {GTK_WIDGET(self->other_view), GTK_WIDGET(self->other_gantt),
                                self->other_findings, self->other_inspector};
    for (size_t i = 0; i < G_N_ELEMENTS(panes); i++)
        mg_pane_attach_all(panes[i], second);
}

static void follow_tab(MgOverviewPage *self)
{
    GtkWidget *tab = gtk_stack_get_visible_child(self->tabs);
    if (!mg_pane_is_live(self) || tab == NULL)
        return;
    adw_bin_set_child(self->tab_controls,
                      mg_pane_get_controls(MG_IS_PANE(tab) ? MG_PANE(tab) : MG_PANE(self->gantt)));
    mg_document_set_keys(mg_pane_get_document(self), MG_KEYS_OF_DETAILS, 0);
}

/* A guess before the first frame. */
static int get_split_height(MgOverviewPage *self)
{
    const int height = gtk_widget_get_height(GTK_WIDGET(self->split));
    return height > 0
               ? height
               : gtk_widget_get_height(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)))) * 2 / 3;
}

void mg_overview_page_show_panel(MgOverviewPage *self, MgPanel panel, bool is_shown)
{
    GtkWidget *const widgets[] = {self->sidebar, self->inspector, self->details, self->flame};
    if (panel == MG_PANEL_FLAME && is_shown && !gtk_widget_get_visible(self->flame))
        gtk_paned_set_position(
            self->flame_split,
            (int)(OVERVIEW_SHARE * gtk_widget_get_width(GTK_WIDGET(self->split))));
    if (panel == MG_PANEL_DETAILS && is_shown && !gtk_widget_get_visible(self->details))
        gtk_paned_set_position(self->split, (int)(OVERVIEW_SHARE * get_split_height(self)));
    gtk_widget_set_visible(widgets[panel], is_shown);
    if (panel == MG_PANEL_DETAILS) {
        self->details_were_closed = !is_shown;
        follow_tab(self);
    }
}

void mg_overview_page_show_tab(MgOverviewPage *self, const char *name)
{
    GtkWidget *tab = gtk_stack_get_child_by_name(self->tabs, name);
    if (tab != NULL && gtk_stack_page_get_visible(gtk_stack_get_page(self->tabs, tab)))
        gtk_stack_set_visible_child_name(self->tabs, name);
}

void mg_overview_page_edit_last_mark(MgOverviewPage *self)
{
    gtk_stack_set_visible_child(self->lists, GTK_WIDGET(self->marks));
    mg_marks_list_edit_last(self->marks);
}

void mg_overview_page_nudge(MgOverviewPage *self, double factor, double shift)
{
    MgDocument *document = mg_pane_get_document(self);
    const bool is_second =
        mg_document_get_partner(document) != NULL &&
        (mg_overview_view_has_pointer(self->other_view) ||
         mg_gantt_view_has_pointer(self->other_gantt) ||
         (mg_document_get_leader(document) != document &&
          !mg_overview_view_has_pointer(self->view) && !mg_gantt_view_has_pointer(self->gantt)));
    MgOverviewView *view = is_second ? self->other_view : self->view;
    MgGanttView *gantt = is_second ? self->other_gantt : self->gantt;
    const bool has_focus =
        (gtk_widget_get_state_flags(GTK_WIDGET(gantt)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
    if (mg_pane_is_live(gantt) &&
        (mg_gantt_view_has_pointer(gantt) || (has_focus && !mg_overview_view_has_pointer(view))))
        mg_gantt_view_nudge(gantt, factor, shift);
    else
        mg_overview_view_nudge(view, factor, shift);
}

void mg_overview_page_focus(MgOverviewPage *self, MgFocus focus)
{
    if (focus == MG_FOCUS_SEARCH)
        mg_search_bar_open(self->search_bar);
    else if (focus == MG_FOCUS_SLIDER)
        mg_level_control_focus_slider(self->level_control);
    else
        mg_overview_view_focus(self->view);
}

/* These tabs have room for only the first run. */
static void name_tabs(MgOverviewPage *self, bool is_paired)
{
    static const char *const tabs[][2] = {
        {"statistics", N_("Statistics")}, {"events", N_("Events")}, {"treemap", N_("Treemap")}};
    for (size_t i = 0; i < G_N_ELEMENTS(tabs); i++) {
        g_autofree char *title = g_strdup_printf(is_paired ? _("%s (A)") : "%s", _(tabs[i][1]));
        gtk_stack_page_set_title(
            gtk_stack_get_page(self->tabs, gtk_stack_get_child_by_name(self->tabs, tabs[i][0])),
            title);
    }
}

static void show_second_run(MgOverviewPage *self, const MgDocument *document)
{
    const bool is_paired = document->wanted->other_paths != NULL;
    const bool is_ready = mg_document_get_partner(document) != NULL;
    const bool is_new = is_paired != gtk_widget_get_visible(self->runs_bar);
    gtk_widget_set_visible(self->runs_bar, is_paired);
    gtk_widget_set_visible(self->other_half, is_paired);
    gtk_stack_page_set_visible(gtk_stack_get_page(self->tabs, self->changes), is_paired);
    gtk_widget_set_visible(GTK_WIDGET(self->other_view), is_ready);
    gtk_widget_set_visible(GTK_WIDGET(self->other_gantt), is_ready);
    gtk_stack_page_set_visible(gtk_stack_get_page(self->lists, self->other_findings), is_ready);
    if (is_new)
        name_tabs(self, is_paired);
    /* Two pictures need the room. */
    if (is_new && is_paired)
        g_action_group_change_action_state(G_ACTION_GROUP(gtk_widget_get_root(GTK_WIDGET(self))),
                                           "inspector", g_variant_new_boolean(FALSE));
    if (is_new && is_paired && !self->details_were_closed)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.tab", "s", "changes");
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgOverviewPage *self = MG_OVERVIEW_PAGE(pane);
    const MgDocument *leader = mg_document_get_leader(document);
    if ((changes & (MG_CHANGE_PARTNER | MG_CHANGE_CHOICES)) != 0)
        show_second_run(self, document);
    gtk_stack_set_visible_child(self->inspectors,
                                leader == document ? self->own_inspector : self->other_inspector);
    if ((changes & MG_CHANGE_TRACE) != 0 && mg_trace_is_table(document->analysis->trace))
        mg_overview_page_show_tab(self, "statistics");
    /* Not during a drag, since the picture would shrink under the pointer. */
    if ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_PARTNER_SCOPE)) != 0 && leader->has_selection &&
        !leader->is_dragging && !self->details_were_closed &&
        !gtk_widget_get_visible(self->details))
        gtk_widget_activate_action(GTK_WIDGET(self), "win.details", NULL);
}

static void mg_overview_page_class_init(MgOverviewPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CHANGES_VIEW);
    g_type_ensure(MG_TYPE_FLAME_PANE);
    g_type_ensure(MG_TYPE_RUNS_BAR);
    g_type_ensure(MG_TYPE_EVENTS_VIEW);
    g_type_ensure(MG_TYPE_FINDINGS_LIST);
    g_type_ensure(MG_TYPE_GANTT_VIEW);
    g_type_ensure(MG_TYPE_INSPECTOR);
    g_type_ensure(MG_TYPE_LEGEND);
    g_type_ensure(MG_TYPE_LEVEL_CONTROL);
    g_type_ensure(MG_TYPE_MARKS_LIST);
    g_type_ensure(MG_TYPE_MODEL_CONTROLS);
    g_type_ensure(MG_TYPE_NAVIGATOR);
    g_type_ensure(MG_TYPE_OVERVIEW_VIEW);
    g_type_ensure(MG_TYPE_RESOURCE_TREE);
    g_type_ensure(MG_TYPE_SEARCH_BAR);
    g_type_ensure(MG_TYPE_STATS_VIEW);
    g_type_ensure(MG_TYPE_STATUS_BAR);
    g_type_ensure(MG_TYPE_TREEMAP_VIEW);
    mg_pane_class_set_up(klass, "overview-page.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, flame_split);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, flame);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, inspectors);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, own_inspector);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, runs_bar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, changes);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, other_half);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, other_view);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, other_gantt);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, other_findings);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, other_inspector);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, search_bar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, inspector);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, lists);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, marks);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, view);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, split);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, details);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, tabs);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, tab_controls);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, gantt);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, level_control);

    gtk_widget_class_bind_template_callback(widget_class, follow_tab);
}

static void mg_overview_page_init(MgOverviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
