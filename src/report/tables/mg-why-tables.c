#include "report/tables/mg-why-tables.h"

#include "report/mg-describe-waits.h"

static size_t count_reasons(MgTable *table)
{
    return ((const MgWhy *)table->value)->chain.length;
}

static bool fill_reason(MgTable *table, size_t row)
{
    static const char *const sorts[] = {"wait", "release", "root"};
    const MgWhy *why = table->value;
    const MgTrace *trace = why->graph->trace;
    const MgWhyStep *reason = &why->chain.items[row];
    return MG_SET_CELLS(
        table, MG_TEXT(sorts[reason->sort]),
        mg_table_take_text(table,
                           mg_trace_dup_path(trace, why->graph->actors[reason->actor].resource)),
        MG_TEXT(mg_trace_get_work_name(trace, reason->kind)), MG_TIME(reason->span.from),
        MG_TIME(reason->span.to), mg_table_take_text(table, mg_why_dup_sentence(why, row)));
}

const MgTableType mg_why_table = {
    .key = "chain",
    .result = &mg_why_result,
    .columns = {{"sort", MG_VALUE_TEXT},
                {"resource", MG_VALUE_TEXT},
                {"kind", MG_VALUE_TEXT},
                {"start_ns", MG_VALUE_TIME, N_("Start")},
                {"end_ns", MG_VALUE_TIME},
                {"summary", MG_VALUE_TEXT, N_("Why")}},
    .prepare = count_reasons,
    .fill = fill_reason,
};
