/* Findings in plain words. */
#pragma once

#include "findings/mg-findings.h"

/* "150 – 189 ms", "At 74 ms" or "Throughout". */
char *mg_finding_dup_time(const MgFinding *finding, const MgModel *model);
/* "rank-12 … 19 spend 85 % of the time in computing, usually 40 %, while ...". */
char *mg_finding_dup_account(const MgFinding *finding, const MgModel *model);
/* Both, in one sentence. */
char *mg_finding_dup_summary(const MgFinding *finding, const MgModel *model);
