/* Findings in plain words. */
#pragma once

#include "findings/mg-findings.h"

/* "150 – 189 ms", "From 74 ms on", "rank-12" or "About 160 ms to gain (25 %)". */
char *mg_finding_dup_title(const MgFinding *finding, const MgModel *model);
/* "rank-12 … 19 spend 85 % of the time in computing, against 40 % at other times." */
char *mg_finding_dup_account(const MgFinding *finding, const MgModel *model);
/* Both, to be read alone. */
char *mg_finding_dup_summary(const MgFinding *finding, const MgModel *model);
