/* The time in each call path, estimated from the user stacks on kernel events. */
#pragma once

#include "compare/mg-difference.h"
#include "study/mg-result.h"

/* Group A is the conservative estimate, and B the aggressive one. */
MG_DECLARE_RESULT(latency, MgDifference)
