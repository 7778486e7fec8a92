/* The overview with all that goes around it: sidebar, slider and status bar. */
#pragma once

#include "app/mg-level-control.h"
#include "draw/mg-figure.h"
#include "workspace/mg-analysis.h"

#define MG_TYPE_OVERVIEW_PAGE (mg_overview_page_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewPage, mg_overview_page, MG, OVERVIEW_PAGE, AdwBin)

/* Takes `analysis`, which is complete. */
void mg_overview_page_take_analysis(MgOverviewPage *self, MgAnalysis *analysis);
/* NULL before the first. */
const MgAnalysis *mg_overview_page_get_analysis(const MgOverviewPage *self);
MgLevelControl *mg_overview_page_get_level_control(const MgOverviewPage *self);

void mg_overview_page_use_trace_colours(MgOverviewPage *self, bool uses_trace_colours);
void mg_overview_page_show_sidebar(MgOverviewPage *self, bool is_shown);
/* While the model is computed afresh; NULL once that is over. */
void mg_overview_page_show_progress(MgOverviewPage *self, const MgProgress *progress);
/* Puts the controls back as the picture has them, and gives `reason` if it is not NULL. */
void mg_overview_page_revert(MgOverviewPage *self, const char *reason);
/* The picture as it stands, at its size on screen, on white. */
void mg_overview_page_draw_figure(const MgOverviewPage *self, MgFigure *figure);
