#include "cli/mg-invocation.h"
#include "report/tables/mg-model-tables.h"

static bool run_levels(MgInvocation *invocation, GError **error)
{
    /* Whoever asks for N levels wants to see N. */
    if (mg_was_typed(invocation, &mg_max_levels_setting))
        mg_study_set_switch(invocation->inputs.study, &mg_all_setting, true);
    return mg_invocation_report_table(invocation, error);
}

const MgCommand mg_levels_command = {
    "levels",          N_("List the levels of detail, coarsest first, with their ranges of p"),
    &mg_levels_table,  .preset = &mg_keep_mode_setting,
    .run = run_levels,
};
