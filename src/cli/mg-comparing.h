/* What the commands that compare have in common. */
#pragma once

#include "aggregate/mg-stats.h"
#include "cli/mg-invocation.h"
#include "study/results/mg-area-results.h"
#include "study/results/mg-execution-results.h"

/* These hold the range against another area, in place of groups of executions. */
extern const MgSetting mg_against_setting;
extern const MgSetting mg_against_resource_setting;
extern const MgSetting mg_runs_setting;
/* Its words follow MgStatsTable. */
extern const MgSetting mg_by_setting;

/* For a command's `check`. */
bool mg_check_definition(MgInvocation *invocation, GError **error);
bool mg_check_at_most_two_runs(MgInvocation *invocation, GError **error);

/* With --runs, makes a batch of the two folders. */
bool mg_take_groups_of_runs(MgInvocation *invocation, GError **error);
/* Makes a batch of the traces that are named, or of the entries of a single folder. */
bool mg_take_series(MgInvocation *invocation, GError **error);
/* Says which runs needed repairs. The value of `type` is an MgHarvest, or none. */
void mg_warn_of_batch(const MgInvocation *invocation, const MgResultType *type);

/* Once the runs are read: false if --track names none with calls. */
bool mg_check_track(const MgInvocation *invocation, GError **error);
/* Once the runs are loaded: lends the difference of areas if --against is given, or else that of
 * the groups. */
const MgDifference *mg_need_difference(MgInvocation *invocation, GError **error);

/* Without --by it is both, but CSV holds only one. */
bool mg_wants_table_by(const MgInvocation *invocation, MgStatsTable subject);
