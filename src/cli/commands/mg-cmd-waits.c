#include "cli/mg-invocation.h"
#include "report/mg-describe-causes.h"
#include "report/tables/mg-cause-tables.h"

static const MgTableType *const tables[] = {&mg_delay_costs_table, &mg_waits_table,
                                            &mg_run_path_table};

static const MgSetting table_setting = {
    "table", MG_SETTING_WORD, N_("TABLE"),
    N_("Print only causes, waits or path; CSV holds the first unless told otherwise"),
    .words = (const char *const[]){"causes", "waits", "path", NULL}};

static bool is_wanted(const MgInvocation *invocation, size_t table)
{
    return (!mg_is_set(&invocation->inputs, &table_setting) &&
            mg_invocation_get_format(invocation) != MG_WRITE_CSV) ||
           mg_get_count(&invocation->inputs, &table_setting) == table;
}

static bool run_waits(MgInvocation *invocation, GError **error)
{
    const MgInputs *inputs = &invocation->inputs;
    const MgWaits *waits = mg_invocation_need(invocation, &mg_waits_result, error);
    if (waits == NULL || mg_inputs_need(inputs, &mg_run_path_result, error) == NULL ||
        mg_inputs_need(inputs, &mg_efficiency_result, error) == NULL ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    g_autofree char *advice = mg_describe_missing_dependencies();
    if (!mg_graph_has_dependencies(waits->graph))
        mg_invocation_tell(inputs, advice);
    MgWriter *writer = invocation->writer;
    const MgInterval range = mg_get_zoomed_time(inputs);
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(waits->graph->trace->origin));
    mg_writer_put(writer, (MgName){"duration_ns", N_("Duration")}, MG_TIME(range.to - range.from));
    mg_writer_put(writer, (MgName){"waiting_ns", N_("Waiting, added up")}, MG_TIME(waits->waiting));
    mg_put_efficiency(writer, mg_get_efficiency(inputs));
    mg_writer_put(writer,
                  (MgName){"inferred_collectives",
                           waits->graph->n_inferred > 0 ? N_("Collectives inferred") : NULL},
                  MG_INTEGER(waits->graph->n_inferred));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (is_wanted(invocation, i))
            mg_report_rows(writer, tables[i], mg_inputs_get(inputs, tables[i]->result));
    }
    return true;
}

const MgCommand mg_waits_command = {
    "waits",
    N_("Say who waits, whose work they wait for, and what lies on the critical path"),
    .reads = {{&mg_waits_result, &mg_run_path_result, &mg_efficiency_result}, {&table_setting}},
    .run = run_waits,
};
