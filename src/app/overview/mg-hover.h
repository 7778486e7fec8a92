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

/* The pixels left of the overview's time, which the views above and below it leave too. 0 for none.
 */
extern const MgResultType mg_names_width_result;
void mg_pane_set_names_width(void *pane, double width);
double mg_get_names_width(const MgInputs *inputs);
