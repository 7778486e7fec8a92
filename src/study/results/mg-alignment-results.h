/* How a part of one run answers to a part of another. A zoom or a selection is made in one run, and
 * every other run shows what answers to it. */
#pragma once

#include "compare/mg-alignment.h"
#include "study/results/mg-shape-results.h"

extern const MgSetting mg_stretch_setting;
extern const MgSetting mg_shift_setting;

/* Which leaves of each run are which of the first's. None with a single run. */
typedef struct MgLeafMatches MgLeafMatches;
MG_DECLARE_RESULT(matches, MgLeafMatches)
/* The matches, with the settings that line up the runs' times. None with a single run. */
typedef struct MgLineup MgLineup;
MG_DECLARE_RESULT(lineup, MgLineup)

MgRunPair mg_lineup_get_pair(const MgLineup *lineup, MgRunId own, MgRunId other);

/* A scope in one of the runs. */
typedef struct {
    MgRunId run;
    const MgTrace *trace; /* only compared: the scope means nothing in another */
    MgScope scope;
} MgRunScope;

/* In the run of `inputs`. Clear its scope. */
MgRunScope mg_run_scope_make(const MgInputs *inputs, const MgScope *scope);
MgRunScope mg_run_scope_copy(const MgRunScope *place);
/* Whether its run is still open, with the same trace. */
bool mg_run_scope_is_valid(const MgRunScope *place, const MgInputs *inputs);
/* Replaces `scope` by what answers to `place` in the run of `inputs`, which may need the lineup.
 * False, with `scope` untouched, on an error or if this run has none of that time. */
bool mg_run_scope_resolve(const MgRunScope *place, const MgInputs *inputs, MgScope *scope,
                          GError **error);
