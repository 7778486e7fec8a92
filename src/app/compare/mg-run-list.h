/* The runs that are compared, each with the choice of its group. */
#pragma once

#include "app/widgets/mg-pane.h"
#include "compare/mg-groups.h"

#define MG_TYPE_RUN_LIST (mg_run_list_get_type())
G_DECLARE_FINAL_TYPE(MgRunList, mg_run_list, MG, RUN_LIST, MgPane)

/* In these, `pane` is any pane. Each of `files` is a run, or a folder of runs. */
void mg_pane_add_runs(void *pane, const GSList *files, MgGroup group);
/* Shows a run of the batch in the overview, beside the first that is open. */
void mg_pane_show_run(void *pane, uint32_t run);
