/* Chooses which values of a profile are read. Where the file offers no choice, it takes no room. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_SAMPLE_CHOOSER (mg_sample_chooser_get_type())
G_DECLARE_FINAL_TYPE(MgSampleChooser, mg_sample_chooser, MG, SAMPLE_CHOOSER, MgPane)
