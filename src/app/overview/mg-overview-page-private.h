#pragma once

#include "app/overview/mg-level-control.h"
#include "app/overview/mg-marks-list.h"
#include "app/overview/mg-overview-page.h"
#include "app/overview/mg-overview-view.h"
#include "app/overview/mg-search-bar.h"

struct _MgOverviewPage {
    MgPane parent_instance;
    MgSearchBar *search_bar;
    GtkWidget *runs_bar;
    MgLevelControl *level_control;
    GtkWidget *sidebar;

    GtkPaned *split;
    GtkBox *views; /* these two have a child for each run */
    GtkBox *gantts;
    GtkWidget *details;
    GtkStack *tabs;
    AdwBin *tab_controls;
    GtkWidget *changes;
    MgOverviewView *treemap;
    GtkWidget *treemap_controls;
    GtkPaned *flame_split;
    GtkWidget *flame;

    GtkWidget *inspector;
    GtkStack *lists; /* each run's findings, then the marks */
    MgMarksList *marks;
    GtkWidget *selection_inspector;

    bool has_tall_details;    /* they take the overview's place */
    uint32_t n_runs;          /* that have their widgets */
    bool details_were_closed; /* by the user, so a selection does not open them again */
};

/* `name` is that of its action. */
void mg_overview_page_show_panel(MgOverviewPage *self, const char *name, bool is_shown);
/* Of the details: its name in overview-page.ui, such as "gantt". */
void mg_overview_page_show_tab(MgOverviewPage *self, const char *name);
void mg_overview_page_focus_picture(MgOverviewPage *self);
/* Zooms and pans the picture that has the pointer, or else the focus. */
void mg_overview_page_nudge(MgOverviewPage *self, double factor, double shift);
