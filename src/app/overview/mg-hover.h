/* What the pictures tell the status bar and the legend of themselves. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "draw/mg-key.h"

/* A line about what the pointer is on, or none. */
MG_DECLARE_RESULT(pointed, char)
void mg_pane_set_pointed(void *pane, const char *text);

/* The MgKeys that each run's overview, and its details, have drawn. */
extern const MgResultType mg_overview_keys_result;
extern const MgResultType mg_detail_keys_result;
/* Of both, in every run. */
MgKeys mg_get_keys(const MgInputs *inputs);
