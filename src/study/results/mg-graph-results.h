/* The dependencies of a whole run, and what follows from them alone. */
#pragma once

#include "causes/mg-bursts.h"
#include "causes/mg-waits.h"
#include "study/results/mg-trace-results.h"

extern const MgSetting mg_wait_kind_setting;

MG_DECLARE_RESULT(graph, MgGraph)
MG_DECLARE_RESULT(bursts, MgBursts)
/* With each delay's place in time. */
MG_DECLARE_RESULT(located_waits, MgWaits)
