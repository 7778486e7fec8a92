#include "cli/mg-comparing.h"
#include "report/arrange/mg-table-sort.h"
#include "report/tables/mg-stats-tables.h"
#include "study/results/mg-aggregate-results.h"

/* Its words follow MgStat. */
static const MgSetting sort_setting = {
    "sort",
    MG_SETTING_WORD,
    N_("COLUMN"),
    N_("self (the default), name, total, count, median, p95, p99 or max"),
    "self",
    .words = (const char *const[]){"name", "total", "self", "share", "count", "median", "p95",
                                   "p99", "max", NULL}};

static bool run_stats(MgInvocation *invocation, GError **error)
{
    const MgStats *stats = mg_invocation_need(invocation, &mg_stats_result, error);
    if (stats == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    MgWriter *writer = invocation->writer;
    const MgTrace *trace = mg_get_trace(&invocation->inputs);
    const MgScope *scope = &mg_get_scope(&invocation->inputs)->scope;
    const MgStat order = mg_get_count(&invocation->inputs, &sort_setting);
    mg_writer_put(writer, (MgName){"measure"}, MG_TEXT(mg_measure_get_name(stats->measure)));
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(trace->origin));
    mg_writer_put(writer, (MgName){"from_ns"}, MG_TIME(scope->from));
    mg_writer_put(writer, (MgName){"to_ns"}, MG_TIME(mg_scope_get_end(scope, trace)));
    for (MgStatsTable subject = 0; subject < MG_N_STATS_TABLES; subject++) {
        if (!mg_wants_table_by(invocation, subject))
            continue;
        g_autoptr(MgTable) table = mg_table_new(
            subject == MG_BY_KIND ? &mg_kind_stats_table : &mg_resource_stats_table, stats, false);
        if (order != MG_STAT_SELF && table->columns[order].key != NULL)
            mg_table_sort(table, order, false, NULL);
        mg_table_write(table, writer);
    }
    return true;
}

const MgCommand mg_stats_command = {
    "stats",
    N_("Give times, counts and percentiles by kind and by resource"),
    .reads = {{&mg_stats_result}, {&mg_raw_setting, &mg_by_setting, &sort_setting}},
    .run = run_stats,
};
