/* Says how many repairs a trace needed, and lists them when pressed. Hidden if there were none. */
#pragma once

#include "trace/mg-repairs.h"

#include <adwaita.h>

#define MG_TYPE_REPAIRS_BUTTON (mg_repairs_button_get_type())
G_DECLARE_FINAL_TYPE(MgRepairsButton, mg_repairs_button, MG, REPAIRS_BUTTON, AdwBin)

void mg_repairs_button_show(MgRepairsButton *self, const MgRepairs *repairs);
