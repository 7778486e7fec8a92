/* The tree of processes. */
#pragma once

#include "report/mg-table.h"

extern const MgTableType mg_processes_table;
