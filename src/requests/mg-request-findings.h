/* Groups of odd requests as findings, on the resources at fault. */
#pragma once

#include "findings/mg-findings.h"
#include "requests/mg-request-data.h"

/* Puts those whose worst request is in the model's range first. `requests` are borrowed. */
void mg_findings_add_odd_requests(MgFindings *findings, const MgRequests *requests);
