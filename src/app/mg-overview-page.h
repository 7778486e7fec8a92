/* The overview with all that goes around it: sidebars, details, slider and status bar. */
#pragma once

#include "app/mg-pane.h"

#define MG_TYPE_OVERVIEW_PAGE (mg_overview_page_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG, OVERVIEW_PAGE, MgPane)

typedef enum {
    MG_PANEL_SIDEBAR,
    MG_PANEL_INSPECTOR,
    MG_PANEL_DETAILS,
    MG_PANEL_FLAME,
} MgPanel;

typedef enum {
    MG_FOCUS_OVERVIEW,
    MG_FOCUS_SLIDER,
    MG_FOCUS_SEARCH,
} MgFocus;

/* Before the other panes get the first run's document. */
void mg_overview_page_attach_second(MgOverviewPage *self, MgDocument *second);
void mg_overview_page_show_panel(MgOverviewPage *self, MgPanel panel, bool is_shown);
/* Of the details: "gantt", "changes", "statistics", "events" or "treemap". */
void mg_overview_page_show_tab(MgOverviewPage *self, const char *name);
void mg_overview_page_edit_last_mark(MgOverviewPage *self);
void mg_overview_page_focus(MgOverviewPage *self, MgFocus focus);
/* Zooms and pans the picture that has the pointer, or else the focus. */
void mg_overview_page_nudge(MgOverviewPage *self, double factor, double shift);
