/* What a trace holds. */
#pragma once

#include "report/mg-writer.h"
#include "trace/mg-scope.h"
#include "trace/mg-search.h"

/* Counts the records that touch the scope's time. */
void mg_report_info(MgWriter *writer, const MgTrace *trace, const MgScope *scope);
/* Lists those that touch the scope, whole; with a search, only its hits. */
void mg_report_records(MgWriter *writer, const MgTrace *trace, const MgScope *scope,
                       const MgSearch *search);
