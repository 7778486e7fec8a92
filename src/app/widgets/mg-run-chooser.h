/* Chooses the run that the pane around it shows. With one run it takes no room. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_RUN_CHOOSER (mg_run_chooser_get_type())
G_DECLARE_FINAL_TYPE(MgRunChooser, mg_run_chooser, MG, RUN_CHOOSER, MgPane)
