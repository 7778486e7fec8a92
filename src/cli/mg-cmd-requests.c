#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "cli/mg-terminal.h"
#include "report/mg-requests-report.h"
#include "workspace/mg-comparison.h"

MgRequests *mg_run_find_requests(MgRun *run, const MgRun *owner, GError **error)
{
    MgRequests *requests =
        mg_choices_find_requests(run->choices, owner->trace, run->progress, error);
    for (guint i = 0; requests != NULL && i < requests->notes->len && !run->arguments.is_quiet; i++)
        mg_terminal_say(_("%s: note: %s"), owner->trace->name, (char *)requests->notes->pdata[i]);
    return requests;
}

bool mg_run_check_request(const MgRun *run, const MgRequests *requests, GError **error)
{
    return run->arguments.request <= requests->list.length ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no request %u, but %zu in all. “margay-cli requests” lists them."),
                   run->trace->name, run->arguments.request, requests->list.length);
}

static bool run_requests(MgRun *run, GError **error)
{
    if (run->choices->other_paths != NULL && run->arguments.request > 0)
        return mg_fail(error, MG_ERROR_USAGE, _("--request takes one trace."));
    g_autoptr(MgRequests) requests =
        mg_run_load_range(run, error) ? mg_run_find_requests(run, run, error) : NULL;
    if (requests == NULL || !mg_run_check_request(run, requests, error))
        return false;
    g_autoptr(MgRequests) after =
        run->other != NULL ? mg_run_find_requests(run, run->other, error) : NULL;
    if ((run->other != NULL && after == NULL) ||
        !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    if (after != NULL)
        mg_report_request_changes(run->writer, requests, after);
    else if (run->arguments.request > 0)
        mg_report_request(run->writer, requests, run->arguments.request - 1);
    else
        mg_report_requests(run->writer, requests);
    return true;
}

const MgCommand mg_requests_command = {
    "requests", N_("Rebuild requests from system calls, and tell which are odd and why"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_TWO_RUNS | MG_TAKES_RULES | MG_TAKES_REQUEST,
    run_requests};
