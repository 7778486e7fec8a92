/* The two groups by function, and the callers and callees of one. */
#pragma once

#include "compare/mg-functions.h"
#include "study/results/mg-execution-results.h"

extern const MgSetting mg_around_setting;

MG_DECLARE_RESULT(functions, MgFunctions)
/* Of the function that the setting names, or else of the one that changed most. */
MG_DECLARE_RESULT(callers, MgFunctions)
MG_DECLARE_RESULT(callees, MgFunctions)

/* That function; NULL if there is none at all. For those who read the functions and the setting. */
const char *mg_get_chosen_function(const MgInputs *inputs);
