#pragma once

#include "phases/mg-phases.h"
#include "phases/mg-policy.h"
#include "report/mg-writer.h"

/* CSV has the windows alone, and text has them only if `lists_windows`. */
void mg_report_phases(MgWriter *writer, const MgPhases *phases, bool lists_windows);
void mg_report_training(MgWriter *writer, const MgPhaseModel *model, const MgScores *scores);

/* The totals, and then the tables, so that a caller can put its own values between them. */
void mg_report_decision_sums(MgWriter *writer, const MgDecisions *decisions, MgTime length);
void mg_report_decisions(MgWriter *writer, const MgDecisions *decisions, bool lists_windows);
