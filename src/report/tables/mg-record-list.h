/* The window's list of the selection's records, with their fields. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-record-results.h"

extern const MgTableType mg_record_list_table;
