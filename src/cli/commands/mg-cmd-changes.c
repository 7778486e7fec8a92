#include "cli/mg-comparing.h"
#include "report/tables/mg-change-tables.h"
#include "report/tables/mg-series-tables.h"
#include "study/results/mg-aggregate-results.h"

static bool check_changes(MgInvocation *invocation, GError **error)
{
    return mg_count_runs(&invocation->inputs) > 1
               ? mg_check_at_most_two_runs(invocation, error)
               : mg_fail(error, MG_ERROR_USAGE, _("Name the two runs to compare."));
}

static bool run_changes(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const MgRunChanges *changes =
        mg_invocation_load(invocation, error) && mg_invocation_check_overlap(invocation, error)
            ? mg_inputs_need(first, &mg_changes_result, error)
            : NULL;
    if (changes == NULL ||
        !mg_study_compute(first->study, &(MgReads){{&mg_time_shift_result}}, 0, first->progress,
                          error) ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    MgWriter *writer = invocation->writer;
    mg_writer_put(writer, (MgName){"measure"}, MG_TEXT(mg_measure_get_name(changes->measure)));
    mg_writer_put(writer, (MgName){"a_duration_ns", N_("A lasts")},
                  MG_TIME(mg_get_trace(first)->duration));
    mg_writer_put(writer, (MgName){"b_duration_ns", N_("B lasts")},
                  MG_TIME(mg_get_trace(MG_IN_RUN(first, 1))->duration));
    mg_writer_put(writer, (MgName){"a_resources", N_("Resources in A")},
                  MG_INTEGER(changes->n_resources[0]));
    mg_writer_put(writer, (MgName){"b_resources", N_("Resources in B")},
                  MG_INTEGER(changes->n_resources[1]));
    const MgTimeShift *shift = mg_get_time_shift(first);
    if (shift != NULL)
        mg_time_shift_table.put_facts(writer, shift);
    if (mg_wants_table_by(invocation, MG_BY_KIND))
        mg_report_rows(writer, &mg_kind_changes_table, changes);
    if (mg_wants_table_by(invocation, MG_BY_RESOURCE))
        mg_report_rows(writer, &mg_resource_changes_table, changes);
    if (shift != NULL && !mg_was_typed(invocation, &mg_by_setting) &&
        mg_invocation_get_format(invocation) != MG_WRITE_CSV)
        mg_report_rows(writer, &mg_time_shift_table, shift);
    return true;
}

const MgCommand mg_changes_command = {
    "changes",
    N_("Rank what changed between two runs, by kind and by resource"),
    .reads = {{&mg_changes_result, &mg_time_shift_result}, {&mg_raw_setting, &mg_by_setting}},
    .operands = MG_TAKES_RUNS,
    .check = check_changes,
    .run = run_changes,
};
