#pragma once

#include "report/mg-table.h"
#include "study/results/mg-latency-results.h"

/* The call paths, by the upper bound of their time. */
extern const MgTableType mg_latency_table;
