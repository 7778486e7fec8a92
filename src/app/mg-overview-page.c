#include "app/mg-overview-page.h"

#include "app/mg-events-view.h"
#include "app/mg-findings-list.h"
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
#include "app/mg-search-bar.h"
#include "app/mg-stats-view.h"
#include "app/mg-status-bar.h"
#include "app/mg-treemap-view.h"
#include "base/mg-i18n.h"

#define OVERVIEW_SHARE 0.55

struct _MgOverviewPage {
    MgPane parent_instance;
    GtkRevealer *notice;
    GtkLabel *notice_text;
    GtkWidget *unit_button;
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
    MgLevelControl *level_control;
    bool details_were_closed; /* by the user, so a selection does not open them again */
};

G_DEFINE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG_TYPE_PANE)

static void dismiss_notice(MgOverviewPage *self)
{
    gtk_revealer_set_reveal_child(self->notice, FALSE);
}

static void show_notice(MgOverviewPage *self, const MgDocument *document, bool is_new_trace)
{
    const bool offers_unit = document->notice == NULL &&
                             document->analysis->trace->may_be_milliseconds &&
                             (is_new_trace || (gtk_widget_get_visible(self->unit_button) &&
                                               gtk_revealer_get_reveal_child(self->notice)));
    if (document->notice != NULL || offers_unit) {
        mg_label_set_from_trace(
            self->notice_text,
            offers_unit ? _("StarPU counts in milliseconds, and this trace was read as seconds.")
                        : document->notice);
        gtk_widget_set_visible(self->unit_button, offers_unit);
    }
    gtk_revealer_set_reveal_child(self->notice, document->notice != NULL || offers_unit);
}

static void follow_tab(MgOverviewPage *self)
{
    GtkWidget *tab = gtk_stack_get_visible_child(self->tabs);
    if (!mg_pane_is_live(self) || tab == NULL)
        return;
    adw_bin_set_child(self->tab_controls, mg_pane_get_controls(MG_PANE(tab)));
    mg_document_set_keys(mg_pane_get_document(self), MG_KEYS_OF_DETAILS, 0);
}

void mg_overview_page_show_panel(MgOverviewPage *self, MgPanel panel, bool is_shown)
{
    GtkWidget *const widgets[] = {self->sidebar, self->inspector, self->details};
    if (panel == MG_PANEL_DETAILS && is_shown && !gtk_widget_get_visible(self->details))
        gtk_paned_set_position(
            self->split, (int)(OVERVIEW_SHARE * gtk_widget_get_height(GTK_WIDGET(self->split))));
    gtk_widget_set_visible(widgets[panel], is_shown);
    if (panel == MG_PANEL_DETAILS) {
        self->details_were_closed = !is_shown;
        follow_tab(self);
    }
}

void mg_overview_page_show_tab(MgOverviewPage *self, const char *name)
{
    if (gtk_stack_get_child_by_name(self->tabs, name) != NULL)
        gtk_stack_set_visible_child_name(self->tabs, name);
}

void mg_overview_page_edit_last_mark(MgOverviewPage *self)
{
    gtk_stack_set_visible_child(self->lists, GTK_WIDGET(self->marks));
    mg_marks_list_edit_last(self->marks);
}

void mg_overview_page_nudge(MgOverviewPage *self, double factor, double shift)
{
    const bool has_focus =
        (gtk_widget_get_state_flags(GTK_WIDGET(self->gantt)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
    if (mg_pane_is_live(self->gantt) && (mg_gantt_view_has_pointer(self->gantt) ||
                                         (has_focus && !mg_overview_view_has_pointer(self->view))))
        mg_gantt_view_nudge(self->gantt, factor, shift);
    else
        mg_overview_view_nudge(self->view, factor, shift);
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

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgOverviewPage *self = MG_OVERVIEW_PAGE(pane);
    if ((changes & MG_CHANGE_NOTICE) != 0)
        show_notice(self, document, (changes & MG_CHANGE_TRACE) != 0);
    if ((changes & MG_CHANGE_TRACE) != 0 && mg_trace_is_table(document->analysis->trace))
        mg_overview_page_show_tab(self, "statistics");
    /* Not during a drag, since the picture would shrink under the pointer. */
    if ((changes & MG_CHANGE_SCOPE) != 0 && document->has_selection && !document->is_dragging &&
        !self->details_were_closed && !gtk_widget_get_visible(self->details))
        gtk_widget_activate_action(GTK_WIDGET(self), "win.details", NULL);
}

static void mg_overview_page_class_init(MgOverviewPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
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
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, notice);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, notice_text);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, unit_button);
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
    gtk_widget_class_bind_template_callback(widget_class, dismiss_notice);
    gtk_widget_class_bind_template_callback(widget_class, follow_tab);
}

static void mg_overview_page_init(MgOverviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
