#pragma once

#include "report/mg-table.h"
#include "study/results/mg-function-results.h"

extern const MgTableType mg_functions_table;
extern const MgTableType mg_callers_table;
extern const MgTableType mg_callees_table;
