#include "app/overview/mg-overview-page-private.h"

#include "app/overview/mg-changes-view.h"
#include "app/overview/mg-events-view.h"
#include "app/overview/mg-findings-list.h"
#include "app/overview/mg-flame-pane.h"
#include "app/overview/mg-gantt-view.h"
#include "app/overview/mg-hover.h"
#include "app/overview/mg-inspector.h"
#include "app/overview/mg-legend.h"
#include "app/overview/mg-messages-pane.h"
#include "app/overview/mg-model-controls.h"
#include "app/overview/mg-navigator.h"
#include "app/overview/mg-resource-tree.h"
#include "app/overview/mg-runs-bar.h"
#include "app/overview/mg-stats-view.h"
#include "app/overview/mg-status-bar.h"
#include "app/overview/mg-waits-view.h"
#include "app/widgets/mg-row-list.h"
#include "compare/mg-filter.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-selection-results.h"

#define OVERVIEW_SHARE 0.55
/* In pixels, where no overview sets it. */
#define LONE_NAMES_WIDTH 150

G_DEFINE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG_TYPE_PANE)

static void *get_of_run(GtkBox *box, MgRunId run)
{
    return mg_row_get_cell(GTK_WIDGET(box), (int)run);
}

static void follow_tab(MgOverviewPage *self)
{
    GtkWidget *tab = gtk_stack_get_visible_child(self->tabs);
    if (!mg_pane_is_live(self) || tab == NULL || self->n_runs == 0)
        return;
    adw_bin_set_child(self->tab_controls,
                      mg_pane_get_controls(MG_IS_PANE(tab) ? tab : get_of_run(self->gantts, 0)));
    for (MgRunId run = 0; run < mg_count_runs(mg_pane_at(self)); run++)
        mg_session_provide(mg_pane_get_session(self), &mg_detail_keys_result, run, NULL);
}

/* A guess before the first frame. */
static int get_split_height(MgOverviewPage *self)
{
    const int height = gtk_widget_get_height(GTK_WIDGET(self->split));
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
    int wanted = 0;
    gtk_window_get_default_size(window, &(int){0}, &wanted);
    return height > 0 ? height : MAX(gtk_widget_get_height(GTK_WIDGET(window)), wanted) * 2 / 3;
}

static void follow_height(MgOverviewPage *self)
{
    for (MgRunId run = 0; run < self->n_runs; run++) {
        mg_gantt_view_set_alone(get_of_run(self->gantts, run), self->has_tall_details);
        if (!self->has_tall_details || !mg_pane_is_live(self) ||
            run >= mg_count_runs(mg_pane_at(self)))
            continue;
        mg_session_provide(mg_pane_get_session(self), &mg_names_width_result, run,
                           GUINT_TO_POINTER(LONE_NAMES_WIDTH));
        mg_session_provide(mg_pane_get_session(self), &mg_overview_keys_result, run, NULL);
    }
}

static void set_tall_details(MgOverviewPage *self, bool are_tall)
{
    self->has_tall_details = are_tall;
    gtk_widget_set_visible(GTK_WIDGET(self->views), !are_tall);
    gtk_widget_set_visible(GTK_WIDGET(self->level_control), !are_tall);
    follow_height(self);
}

void mg_overview_page_show_panel(MgOverviewPage *self, const char *name, bool is_shown)
{
    if (strcmp(name, "tall-details") == 0) {
        set_tall_details(self, is_shown);
        return;
    }
    GtkWidget *panel = strcmp(name, "sidebar") == 0     ? self->sidebar
                       : strcmp(name, "inspector") == 0 ? self->inspector
                       : strcmp(name, "flame") == 0     ? self->flame
                                                        : self->details;
    const bool opens = is_shown && !gtk_widget_get_visible(panel);
    if (opens && panel == self->flame)
        gtk_paned_set_position(
            self->flame_split,
            (int)(OVERVIEW_SHARE * gtk_widget_get_width(GTK_WIDGET(self->split))));
    if (opens && panel == self->details)
        gtk_paned_set_position(self->split, (int)(OVERVIEW_SHARE * get_split_height(self)));
    gtk_widget_set_visible(panel, is_shown);
    if (panel == self->details) {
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

void mg_overview_page_nudge(MgOverviewPage *self, double factor, double shift)
{
    MgRunId run = mg_get_leader(mg_pane_at(self));
    for (MgRunId other = 0; other < self->n_runs; other++) {
        if (mg_overview_view_has_pointer(get_of_run(self->views, other)) ||
            mg_gantt_view_has_pointer(get_of_run(self->gantts, other)))
            run = other;
    }
    MgOverviewView *view = get_of_run(self->views, run);
    MgGanttView *gantt = get_of_run(self->gantts, run);
    const bool has_focus =
        (gtk_widget_get_state_flags(GTK_WIDGET(gantt)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
    if (mg_pane_is_live(gantt) && (!mg_pane_is_live(view) || mg_gantt_view_has_pointer(gantt) ||
                                   (has_focus && !mg_overview_view_has_pointer(view))))
        mg_gantt_view_nudge(gantt, factor, shift);
    else if (mg_pane_is_live(view))
        mg_overview_view_nudge(view, factor, shift);
}

void mg_overview_page_focus_picture(MgOverviewPage *self)
{
    if (self->n_runs > 0 && self->has_tall_details)
        mg_gantt_view_focus(get_of_run(self->gantts, 0));
    else if (self->n_runs > 0)
        mg_overview_view_focus(get_of_run(self->views, 0));
}

void mg_overview_page_focus_slider(MgOverviewPage *self)
{
    g_return_if_fail(MG_IS_OVERVIEW_PAGE(self));
    if (self->has_tall_details)
        mg_overview_page_focus_picture(self);
    else
        mg_level_control_focus_slider(self->level_control);
}

static GtkWidget *in_run(GtkWidget *pane, MgRunId run)
{
    mg_pane_set_run(pane, run);
    return pane;
}

/* The marks stay the last of the lists. */
static void add_run(MgOverviewPage *self)
{
    const MgRunId run = self->n_runs++;
    g_autofree char *label = mg_run_dup_label(run);
    g_autofree char *title = run > 0 ? g_strdup_printf(_("In %s"), label) : g_strdup(_("Findings"));
    g_autoptr(GtkWidget) marks = g_object_ref(GTK_WIDGET(self->marks));
    gtk_box_append(self->views, in_run(mg_overview_view_new(), run));
    gtk_box_append(self->gantts, in_run(g_object_new(MG_TYPE_GANTT_VIEW, NULL), run));
    gtk_stack_remove(self->lists, marks);
    gtk_stack_add_titled(self->lists, in_run(g_object_new(MG_TYPE_FINDINGS_LIST, NULL), run), label,
                         title);
    gtk_stack_add_titled(self->lists, marks, "marks", _("Marks"));
}

static void remove_run(MgOverviewPage *self)
{
    const MgRunId run = --self->n_runs;
    g_autofree char *label = mg_run_dup_label(run);
    gtk_box_remove(self->views, get_of_run(self->views, run));
    gtk_box_remove(self->gantts, get_of_run(self->gantts, run));
    gtk_stack_remove(self->lists, gtk_stack_get_child_by_name(self->lists, label));
}

/* These have room for one run, so they show the one in which the selection was made. */
static void follow_leader(MgOverviewPage *self)
{
    static const char *const tabs[][2] = {{"statistics", N_("Statistics")},
                                          {"waits", N_("Waits")},
                                          {"messages", N_("Messages")},
                                          {"events", N_("Events")},
                                          {"treemap", N_("Treemap")}};
    const MgRunId leader = mg_get_leader(mg_pane_at(self));
    g_autofree char *label = mg_run_dup_label(leader);
    for (size_t i = 0; i < G_N_ELEMENTS(tabs); i++) {
        GtkWidget *tab = gtk_stack_get_child_by_name(self->tabs, tabs[i][0]);
        /* TRANSLATORS: a tab's name, then the letter of the run that it shows. */
        g_autofree char *title = self->n_runs > 1
                                     ? g_strdup_printf(C_("tab", "%s (%s)"), _(tabs[i][1]), label)
                                     : g_strdup(_(tabs[i][1]));
        gtk_stack_page_set_title(gtk_stack_get_page(self->tabs, tab), title);
        mg_pane_set_run(tab, leader);
    }
    mg_pane_set_run(self->selection_inspector, leader);
    mg_pane_set_run(self->search_bar, leader);
    /* The first run's changes are those of the second. */
    mg_pane_set_run(self->changes, leader > 1 ? leader : 0);
}

static void follow_runs(MgOverviewPage *self)
{
    const uint32_t n_runs = mg_count_runs(mg_pane_at(self));
    while (self->n_runs < n_runs)
        add_run(self);
    while (self->n_runs > n_runs)
        remove_run(self);
    follow_leader(self);
    follow_height(self);
    follow_tab(self);
}

/* The bar of runs is shown while a second is still being read. */
static void follow_wanted_runs(MgOverviewPage *self)
{
    const bool has_several =
        mg_study_count_runs(mg_session_get_wanted(mg_pane_get_session(self))) > 1;
    if (has_several == gtk_widget_get_visible(self->runs_bar))
        return;
    gtk_widget_set_visible(self->runs_bar, has_several);
    gtk_stack_page_set_visible(gtk_stack_get_page(self->tabs, self->changes), has_several);
    /* Several pictures need the room. */
    if (has_several)
        mg_show_panel(self, "inspector", false);
    if (has_several && !self->details_were_closed) {
        mg_overview_page_show_tab(self, "changes");
        mg_show_panel(self, "details", true);
    }
}

static void follow_trace(MgOverviewPage *self)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    gtk_stack_page_set_visible(
        gtk_stack_get_page(self->tabs, gtk_stack_get_child_by_name(self->tabs, "messages")),
        trace->links.n_rows > 0);
    if (mg_trace_is_table(trace))
        mg_overview_page_show_tab(self, "statistics");
}

/* Once: from then on the tabs are the user's again. */
static void restore_tab(MgOverviewPage *self)
{
    const char *name = mg_get_text(mg_pane_at(self), &mg_details_tab_setting);
    if (name == NULL)
        return;
    mg_overview_page_show_tab(self, name);
    mg_show_panel(self, "details", true);
    mg_show_panel(self, "tall-details",
                  mg_get_switch(mg_pane_at(self), &mg_details_were_tall_setting));
    mg_session_amend(mg_pane_get_session(self), &mg_details_tab_setting, NULL);
}

/* Not during a drag, since the picture would shrink under the pointer. */
static void open_details(MgOverviewPage *self)
{
    const MgSelection *selection = mg_get_selection(mg_pane_at(self));
    if (selection->is_made && !selection->is_dragging && !self->details_were_closed &&
        !gtk_widget_get_visible(self->details))
        mg_show_panel(self, "details", true);
}

static void mg_overview_page_class_init(MgOverviewPageClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW_EVERY_RUN(follow_runs, &mg_trace_result),
        MG_FOLLOW(follow_wanted_runs, &mg_activity_result),
        MG_FOLLOW(follow_leader, &mg_leader_result),
        MG_FOLLOW(follow_trace, &mg_trace_result),
        MG_FOLLOW(open_details, &mg_selection_result),
        {(MgFollowFunc)restore_tab, {.settings = {&mg_details_tab_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CHANGES_VIEW);
    g_type_ensure(MG_TYPE_EVENTS_VIEW);
    g_type_ensure(MG_TYPE_FLAME_PANE);
    g_type_ensure(MG_TYPE_INSPECTOR);
    g_type_ensure(MG_TYPE_LEGEND);
    g_type_ensure(MG_TYPE_LEVEL_CONTROL);
    g_type_ensure(MG_TYPE_MARKS_LIST);
    g_type_ensure(MG_TYPE_MESSAGES_PANE);
    g_type_ensure(MG_TYPE_MODEL_CONTROLS);
    g_type_ensure(MG_TYPE_NAVIGATOR);
    g_type_ensure(MG_TYPE_OVERVIEW_VIEW);
    g_type_ensure(MG_TYPE_RESOURCE_TREE);
    g_type_ensure(MG_TYPE_RUNS_BAR);
    g_type_ensure(MG_TYPE_SEARCH_BAR);
    g_type_ensure(MG_TYPE_STATS_VIEW);
    g_type_ensure(MG_TYPE_STATUS_BAR);
    g_type_ensure(MG_TYPE_WAITS_VIEW);
    mg_pane_class_set_up(klass, "overview-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, search_bar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, runs_bar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, level_control);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, sidebar);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, split);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, views);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, gantts);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, details);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, tabs);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, tab_controls);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, changes);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, flame_split);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, flame);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, inspector);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, lists);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, marks);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, selection_inspector);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, treemap);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewPage, treemap_controls);
    gtk_widget_class_bind_template_callback(widget_class, follow_tab);
}

static void mg_overview_page_init(MgOverviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_overview_view_show_treemap(self->treemap);
    mg_pane_set_controls(self->treemap, self->treemap_controls);
    add_run(self);
}
