/* What a trace holds. Only records that touch the range from `from` to `to` are reported. */
#pragma once

#include "report/mg-writer.h"
#include "trace/mg-trace.h"

/* The counts, and the repairs made on import. */
void mg_report_info(MgWriter *writer, const MgTrace *trace, MgTime from, MgTime to);
/* One row per record. */
void mg_report_records(MgWriter *writer, const MgTrace *trace, MgTime from, MgTime to);
