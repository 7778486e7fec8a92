#pragma once

#include "report/mg-table.h"
#include "study/results/mg-finding-results.h"

extern const MgTableType mg_findings_table;
