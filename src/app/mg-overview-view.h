/* The aggregated picture, with a pointer that the mouse and the arrow keys move. It emits
 * "changed" when what it points at, or the hatching that it uses, may have changed. */
#pragma once

#include "draw/mg-overview.h"

#include <adwaita.h>

#define MG_TYPE_OVERVIEW_VIEW (mg_overview_view_get_type())
G_DECLARE_FINAL_TYPE(MgOverviewView, mg_overview_view, MG, OVERVIEW_VIEW, AdwBin)

/* `colours` is copied. */
void mg_overview_view_set_model(MgOverviewView *self, MgQuality *quality, const MgColour *colours);
/* Of the model that was set last. */
void mg_overview_view_set_partition(MgOverviewView *self, MgPartition *partition);

bool mg_overview_view_uses_hatch(const MgOverviewView *self, MgHatch hatch);
/* One line about the aggregate pointed at, perhaps empty. */
char *mg_overview_view_dup_summary(const MgOverviewView *self);
