#include "report/tables/mg-cause-tables.h"

#include "derive/mg-commands.h"

#define COMMAND_COLUMN 4

static MgValue take_path(MgTable *table, const MgGraph *graph, MgActorId actor)
{
    return mg_table_take_text(table,
                              mg_trace_dup_path(graph->trace, graph->actors[actor].resource));
}

static MgValue get_share(const MgWaits *waits, MgTime time)
{
    return MG_SHARE((double)time / (double)MAX(waits->waiting, 1));
}

static size_t count_waits(MgTable *table)
{
    return ((const MgWaits *)table->value)->waits.list.length;
}

static bool fill_wait(MgTable *table, size_t row)
{
    const MgWaits *waits = table->value;
    const MgTimeTotal *wait = &waits->waits.list.items[row];
    const char *call =
        wait->kind != MG_NO_KIND ? mg_trace_get_work_name(waits->graph->trace, wait->kind) : "idle";
    return MG_SET_CELLS(table, take_path(table, waits->graph, wait->actor), MG_TEXT(call),
                        MG_TEXT(mg_wait_pattern_get_name(wait->pattern)), MG_TIME(wait->time),
                        get_share(waits, wait->time));
}

const MgTableType mg_waits_table = {
    .name = "waits",
    .key = "waits",
    .result = &mg_waits_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("Who waits")},
                {"kind", MG_VALUE_TEXT, N_("In")},
                {"pattern", MG_VALUE_TEXT, N_("Pattern")},
                {"waiting_ns", MG_VALUE_TIME, N_("Waiting"), 90},
                {"share", MG_VALUE_SHARE, N_("Of all waiting"), 110}},
    .prepare = count_waits,
    .fill = fill_wait,
};

static size_t count_costs(MgTable *table)
{
    return ((const MgWaits *)table->value)->costs.list.length;
}

static bool fill_cost(MgTable *table, size_t row)
{
    const MgWaits *waits = table->value;
    const MgTimeTotal *cost = &waits->costs.list.items[row];
    return MG_SET_CELLS(table, take_path(table, waits->graph, cost->actor),
                        MG_TEXT(mg_trace_get_work_name(waits->graph->trace, cost->kind)),
                        MG_TIME(cost->time), get_share(waits, cost->time));
}

const MgTableType mg_delay_costs_table = {
    .name = "delay-costs",
    .key = "causes",
    .result = &mg_waits_result,
    .columns =
        {{"resource", MG_VALUE_TEXT, N_("Who is waited for")},
         {"kind", MG_VALUE_TEXT, N_("Work")},
         {"cost_ns", MG_VALUE_TIME, N_("Waiting caused"), 120,
          N_("The waiting of all others that goes back to this work, through any number of hops")},
         {"share", MG_VALUE_SHARE, N_("Of all waiting"), 110}},
    .prepare = count_costs,
    .fill = fill_cost,
};

static size_t count_legs(MgTable *table)
{
    const MgRunPath *path = table->value;
    if (path->graph->processes == NULL)
        table->columns[COMMAND_COLUMN] = (MgColumn){0};
    return path->legs.length;
}

static bool fill_leg(MgTable *table, size_t row)
{
    const MgRunPath *path = table->value;
    const MgPathLeg *leg = &path->legs.items[row];
    const char *command =
        mg_processes_get_command(path->graph->processes, path->graph->actors[leg->actor].resource);
    return MG_SET_CELLS(
        table, take_path(table, path->graph, leg->actor),
        MG_TEXT(mg_trace_get_work_name(path->graph->trace, leg->kind)), MG_TIME(leg->start),
        MG_TIME(leg->end),
        command != NULL ? mg_table_show_as(table, MG_TEXT(command), mg_command_dup_brief(command))
                        : MG_NOTHING);
}

const MgTableType mg_run_path_table = {
    .name = "critical-path",
    .key = "critical_path",
    .result = &mg_run_path_result,
    .columns = {{"resource", MG_VALUE_TEXT, N_("On the critical path")},
                {"kind", MG_VALUE_TEXT, N_("In")},
                {"start_ns", MG_VALUE_TIME, N_("Start"), 90},
                {"end_ns", MG_VALUE_TIME, N_("End"), 90},
                {"command", MG_VALUE_TEXT, N_("Command")}},
    .prepare = count_legs,
    .fill = fill_leg,
};

void mg_put_efficiency(MgWriter *writer, const MgEfficiency *efficiency)
{
    g_return_if_fail(writer != NULL && efficiency != NULL);
    static const char *const keys[] = {"parallel",      "load_balance", "communication",
                                       "serialisation", "transfer",     NULL};
    static const char *const labels[] = {N_("Parallel efficiency"), N_("Load balance"),
                                         N_("Communication"), N_("Serialisation"), N_("Transfer")};
    const MgValue values[] = {MG_SHARE(efficiency->parallel), MG_SHARE(efficiency->load_balance),
                              MG_SHARE(efficiency->communication),
                              MG_SHARE(efficiency->serialisation), MG_SHARE(efficiency->transfer)};
    if (mg_writer_get_format(writer) == MG_WRITE_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        mg_json_append_object(json, keys, values);
        mg_writer_put(writer, (MgName){"efficiency"},
                      efficiency->n_actors > 0 ? MG_JSON(json->str) : MG_NOTHING);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(values) && efficiency->n_actors > 0; i++)
        mg_writer_put(writer, (MgName){keys[i], labels[i]}, values[i]);
}
