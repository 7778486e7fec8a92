/* What a trace holds. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-record-results.h"

/* Each record of the set, whole. */
extern const MgTableType mg_records_table;
/* Of a trace. */
extern const MgTableType mg_repairs_table;

/* Counts the records that touch the scope's time. */
void mg_put_trace_facts(MgWriter *writer, const MgTrace *trace, const MgScope *scope);
