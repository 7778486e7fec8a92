#include "cli/mg-invocation.h"
#include "report/tables/mg-model-tables.h"

static const MgSetting shares_setting = {"shares", MG_SETTING_SWITCH,
                                         .help = N_("Give each aggregate’s share of every kind")};

static bool run_aggregate(MgInvocation *invocation, GError **error)
{
    const MgAggregates *aggregates = mg_invocation_need(invocation, &mg_aggregates_result, error);
    if (aggregates == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    g_autoptr(MgTable) table = mg_table_new(&mg_aggregates_table, aggregates, false);
    if (!mg_was_typed(invocation, &shares_setting))
        table->columns[table->n_columns - 1].key = NULL;
    mg_aggregates_table.put_facts(invocation->writer, aggregates);
    mg_table_write(table, invocation->writer);
    return true;
}

const MgCommand mg_aggregate_command = {
    "aggregate",
    N_("List the best aggregates for one value of p"),
    .reads = {{&mg_aggregates_result}, {&shares_setting}},
    .preset = &mg_keep_mode_setting,
    .run = run_aggregate,
};
