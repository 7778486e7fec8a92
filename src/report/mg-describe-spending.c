#include "report/mg-describe-spending.h"

#include "base/mg-i18n.h"

#include <math.h>

const char *mg_spending_get_label(MgSpending spending)
{
    static const char *const labels[MG_N_SPENDINGS] = {N_("Computing"), N_("In system calls"),
                                                       N_("Waiting for a CPU"), N_("Blocked"),
                                                       N_("Queued")};
    return _(labels[spending]);
}

const char *mg_requests_get_spending_label(const MgRequests *requests, MgSpending spending)
{
    if (requests->origin == MG_REQUESTS_FROM_SPANS)
        return spending == MG_SPENT_BLOCKED ? _("In calls to others") : _("In a service");
    return mg_spending_get_label(spending);
}

const char *mg_cause_get_label(MgCause cause)
{
    static const char *const labels[] = {NULL,      N_("More calls"),        N_("Slow call"),
                                         N_("CPU"), N_("Waiting for a CPU"), N_("Failure")};
    return cause != MG_CAUSE_NONE ? _(labels[cause]) : "";
}

char *mg_format_rough_time(double time)
{
    const double step = pow(10, MAX(floor(log10(MAX(time, 1))) - 2, 0));
    const MgTime rounded = llround(round(time / step) * step);
    return rounded == 0 ? g_strdup("0")
                        : mg_time_format_in(rounded, mg_time_choose_unit(rounded), llround(step));
}
