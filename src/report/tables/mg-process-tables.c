#include "report/tables/mg-process-tables.h"

#include "base/mg-text.h"
#include "study/results/mg-process-results.h"

/* For people. */
#define DEEPEST_INDENT 20
#define LONGEST_COMMAND 100

static size_t count_processes(MgTable *table)
{
    return ((const MgProcesses *)table->value)->list.length;
}

static char *dup_branch(const MgProcess *process)
{
    g_autofree char *command = mg_text_dup_shortened(process->command, LONGEST_COMMAND);
    return g_strdup_printf("%*s%s", 2 * (int)MIN(process->depth, DEEPEST_INDENT), "", command);
}

static MgValue get_pid(const MgProcesses *processes, MgProcessId id)
{
    return id != MG_NONE && processes->list.items[id].pid >= 0
               ? MG_INTEGER(processes->list.items[id].pid)
               : MG_NOTHING;
}

static bool fill_process(MgTable *table, size_t row)
{
    const MgProcesses *processes = table->value;
    const MgProcess *process = &processes->list.items[row];
    return MG_SET_CELLS(
        table, get_pid(processes, (MgProcessId)row), get_pid(processes, process->parent),
        MG_INTEGER(process->depth),
        mg_table_take_text(table, mg_trace_dup_path(processes->trace, process->resource)),
        MG_TIME(process->start), MG_TIME(process->end), MG_TIME(process->end - process->start),
        MG_TIME(process->computing), mg_value_from_text(process->outcome),
        mg_table_show_as(table, MG_TEXT(process->command), dup_branch(process)));
}

const MgTableType mg_processes_table = {
    .name = "processes",
    .key = "processes",
    .result = &mg_processes_result,
    .columns = {{"pid", MG_VALUE_INTEGER},
                {"parent", MG_VALUE_INTEGER},
                {"depth", MG_VALUE_INTEGER},
                {"resource", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME, N_("Start")},
                {"end_ns", MG_VALUE_TIME},
                {"duration_ns", MG_VALUE_TIME, N_("Duration")},
                {"computing_ns", MG_VALUE_TIME, N_("Computing")},
                {"outcome", MG_VALUE_TEXT},
                {"command", MG_VALUE_TEXT, N_("Command")}},
    .prepare = count_processes,
    .fill = fill_process,
};
