/* The words for what many runs tell: their noise, a regression, a series, and where two parallel
 * runs differ. Results are plain text, newly allocated. */
#pragma once

#include "compare/mg-functions.h"
#include "compare/mg-run-series.h"
#include "compare/mg-time-shift.h"

/* The change in the whole that the runs should suffice for, unless the user names another. */
#define MG_USUAL_CHANGE 0.1

/* How far the runs differ, and how many it takes to tell a change of `share`; or that the noise is
 * unknown. NULL where executions tell the noise. */
char *mg_describe_noise(const MgNoise *noise, MgMeanPair whole, double share);
/* "+57 ms ± 21 ms". */
char *mg_describe_margin(const MgNoise *noise, MgMeanPair pair, MgCost cost, MgWeightUnit unit);
/* "slower", "faster", "within noise" or "noise unknown". */
const char *mg_describe_verdict(const MgNoise *noise, MgMeanPair pair, MgCost cost);
/* Its name, with the one that it had. */
char *mg_describe_function(const MgFunctions *functions, MgStringId name);
/* What mg_functions_find_regression() found. */
char *mg_describe_regression(const MgFunctions *functions, MgStringId name, MgCost cost);

const char *mg_describe_factor(MgFactor factor);
char *mg_describe_series(const MgRunSeries *series);
char *mg_describe_time_shift(const MgTimeShift *shift);
