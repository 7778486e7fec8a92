#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-compare-report.h"
#include "report/mg-describe-comparison.h"

static char *find_fault(const MgDifference *difference, double allowed_growth)
{
    const MgPathId path = mg_difference_find_regression(difference, allowed_growth);
    if (path == MG_NONE)
        return NULL;
    const double mean = difference->means[MG_GROUP_A][MG_ROOT_PATH].means[MG_COST_TOTAL];
    g_autofree char *frame = mg_describe_frame(difference, path, MG_COST_TOTAL);
    g_autofree char *growth =
        mg_describe_ratio(mean, mean + mg_difference_get_change(difference, path, MG_COST_TOTAL));
    return g_strdup_printf(_("regression: %s; %s on an execution"), frame, growth);
}

static bool run_diff(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_autoptr(MgDifference) difference = mg_run_compare(run, true, error);
    if (difference == NULL)
        return false;
    if (arguments->allowed_growth >= 0 && !mg_difference_has_both(difference))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s gives only one group, so --fail-above has nothing to judge. Name a "
                         "second trace, or use --a and --b."),
                       run->trace->name);
    if (arguments->allowed_growth >= 0)
        run->verdict = find_fault(difference, arguments->allowed_growth);
    if (arguments->writes_folded)
        return mg_write_folded(difference, arguments->output, error);
    if (!mg_run_begin_report(run, arguments->output, error))
        return false;
    if (arguments->allowed_growth >= 0)
        mg_writer_put(run->writer, (MgName){"regression"},
                      run->verdict != NULL ? MG_TEXT(run->verdict) : MG_NOTHING);
    mg_report_difference(run->writer, difference);
    return true;
}

const MgCommand mg_diff_command = {
    "diff", N_("Rank the call paths that differ between two runs or groups"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_TWO_RUNS | MG_TAKES_CALLS | MG_TAKES_EXECUTIONS |
        MG_TAKES_GROUPS | MG_TAKES_VERDICT,
    run_diff};
