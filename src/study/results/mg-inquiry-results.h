/* What the user asks of the causes: to be shown one, why a call waited, and what a change would
 * gain. */
#pragma once

#include "causes/mg-effects.h"
#include "causes/mg-why.h"
#include "study/results/mg-finding-results.h"

extern const MgSetting mg_critical_path_setting;
extern const MgSetting mg_what_if_setting;

/* The rank of the cause that this run's timeline shows, or 0. */
extern const MgResultType mg_shown_cause_result;
static inline size_t mg_get_shown_cause(const MgInputs *inputs)
{
    return GPOINTER_TO_SIZE(mg_inputs_get(inputs, &mg_shown_cause_result));
}

/* These two are none unless a cause is shown, or for the first, the path is asked for. */
MG_DECLARE_RESULT(shown_path, const MgRunPath)
MG_DECLARE_RESULT(effects, MgEffects)
/* Of the chosen state, or of the wait from which the user has stepped back to it; or none. */
MG_DECLARE_RESULT(why, MgWhy)

typedef struct {
    MgTime duration; /* of the zoom */
    MgTime predicted;
} MgOutlook;

/* Were the selection changed as the setting says. None without dependencies. */
MG_DECLARE_RESULT(forecast, MgOutlook)
