/* The words for how a request spends its time. */
#pragma once

#include "requests/mg-request-data.h"

/* Translated. */
const char *mg_spending_get_label(MgSpending spending);
const char *mg_requests_get_spending_label(const MgRequests *requests, MgSpending spending);
const char *mg_cause_get_label(MgCause cause);

/* Three digits tell enough in a sentence. */
char *mg_format_rough_time(double time);
