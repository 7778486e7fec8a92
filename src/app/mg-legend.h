/* The model's kinds with their colours and shares, and the key to the hatching. */
#pragma once

#include "aggregate/mg-model.h"
#include "draw/mg-draw-list.h"

#include <adwaita.h>

#define MG_TYPE_LEGEND (mg_legend_get_type())
G_DECLARE_FINAL_TYPE(MgLegend, mg_legend, MG, LEGEND, AdwBin)

/* `colours` is copied. */
void mg_legend_set_model(MgLegend *self, MgModel *model, const MgColour *colours);
void mg_legend_show_hatching(MgLegend *self, bool is_shown);
