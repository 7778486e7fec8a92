/* The executions of all the runs, the two groups that filters make of them, and how those differ.
 * Each step is a result of its own, so that the charts follow a brush without waiting for the flame
 * graph. */
#pragma once

#include "compare/mg-density.h"
#include "compare/mg-difference.h"
#include "study/mg-result.h"

extern const MgSetting mg_function_setting;
extern const MgSetting mg_begin_setting;
extern const MgSetting mg_each_setting;
extern const MgSetting mg_end_setting;
extern const MgSetting mg_invert_setting;
extern const MgSetting mg_fold_recursion_setting;
extern const MgSetting mg_a_setting;
extern const MgSetting mg_b_setting;
extern const MgSetting mg_filter_setting;
/* Whether the density charts show a point for each run. */
extern const MgSetting mg_run_points_setting;
/* What is read of each run of a batch, which is the slow part: an MgHarvest, or none. */
extern const MgResultType mg_batch_executions_result;

static inline const MgSetting *mg_group_get_setting(MgGroup group)
{
    return group == MG_GROUP_A ? &mg_a_setting : &mg_b_setting;
}

/* What the settings say an execution is; none if they leave it to be proposed. */
MG_DECLARE_RESULT(definition, MgDefinition)
MG_DECLARE_RESULT(executions, MgExecutions)
MG_DECLARE_RESULT(groups, MgGroups)
MG_DECLARE_RESULT(grouping, MgGrouping)
MG_DECLARE_RESULT(difference, MgDifference)
/* Those that --filter passes, as group A; without it, all of them, finished or not. */
MG_DECLARE_RESULT(filtered, MgGroups)

/* Names to offer for a definition. */
typedef struct {
    GStrv functions;
    GStrv events;
} MgSuggestions;

MG_DECLARE_RESULT(suggestions, MgSuggestions)

/* These serve results that read the trace, the track and the two lists of resources. */

/* The part of `scope` that the settings pick, with their track if the run has it. Clear its scope.
 */
MgTracePart mg_make_trace_part(const MgInputs *inputs, const MgScope *scope);
/* Takes `executions`, which may be NULL, and inverts or folds their paths as those settings say. */
MgExecutions *mg_executions_take_shape(MgExecutions *executions, const MgInputs *inputs);
