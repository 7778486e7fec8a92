/* Causes, and runs without any, in plain words. All results are newly allocated. */
#pragma once

#include "findings/mg-findings.h"

/* "About 160 ms to gain (25 %)". */
char *mg_cause_dup_title(const MgFinding *finding, const MgModel *model);
/* "rank-19 spends 40 % longer in computing than its peers ..., and 31 others wait for it." */
char *mg_cause_dup_account(const MgFinding *finding, const MgModel *model);
/* "Fixing it would save about 160 ms of 632 ms (25 %)." */
char *mg_cause_dup_gain(const MgFinding *finding, const MgModel *model);
/* Of a trend in the work of a step; with no full stop. */
char *mg_growth_dup_account(const MgFinding *finding, const MgModel *model);

/* What to say before the list; NULL if it begins with a cause, or needs no word. */
char *mg_findings_dup_verdict(const MgFindings *findings);
/* What would record the dependencies that a trace lacks. */
char *mg_describe_missing_dependencies(void);
