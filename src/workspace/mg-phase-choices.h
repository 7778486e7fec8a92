/* From the user's choices to phases. All of it is slow, and safe on any thread. */
#pragma once

#include "phases/mg-phases.h"
#include "workspace/mg-choices.h"

/* Of the range of `choices`. */
MgPhases *mg_choices_find_phases(const MgChoices *choices, MgTrace *trace, MgProgress *progress,
                                 GError **error);
/* Gives each execution the phase in which it starts. Those of a second run are judged by the maps
 * of the first. */
bool mg_choices_mark_phases(const MgChoices *choices, MgExecutions *executions,
                            MgProgress *progress, GError **error);
