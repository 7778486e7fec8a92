/* What stands out in the zoom's model. */
#pragma once

#include "findings/mg-findings.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-cause-results.h"
#include "study/results/mg-selection-results.h"

MG_DECLARE_RESULT(findings, MgFindings)
/* The p that sets the selected finding apart, if one of this run is selected and some p does. */
MG_DECLARE_RESULT(finding_p, double)

/* Of the finding with that rank, from 1. NULL if there is none, or they are not known. */
MgSelection *mg_selection_new_for_finding(const MgInputs *inputs, size_t rank);
/* The one that is selected, if it is among `findings` of the run of `inputs`; else NULL. */
const MgFinding *mg_get_selected_finding(const MgInputs *inputs, const MgFindings *findings);
