#include "cli/mg-invocation.h"
#include "report/tables/mg-why-tables.h"
#include "study/results/mg-inquiry-results.h"

static const MgSetting of_setting = {"of", MG_SETTING_TEXT, N_("RESOURCE"),
                                     N_("The resource that waits")};
static const MgSetting at_setting = {"at", MG_SETTING_TIME, N_("TIME"),
                                     N_("A time within its wait; the longest wait if left out")};

/* The longest wait of the resources that are asked about, at the time that is. */
static const MgStop *find_wait(const MgInputs *inputs, const MgGraph *graph)
{
    g_auto(MgScope) scope = {0};
    mg_scope_filter(&scope, graph->trace, mg_get_texts(inputs, &of_setting), NULL);
    const MgInterval range = mg_get_zoomed_time(inputs);
    const MgTime at = mg_get_time(inputs, &at_setting);
    const bool is_any_time = !mg_is_set(inputs, &at_setting);
    const MgStop *longest = NULL;
    MgTime most = 0;
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++) {
        const MgTime waiting = mg_stop_get_waiting(graph, stop, range);
        if (waiting > most && (is_any_time || (stop->start <= at && at < stop->end)) &&
            mg_scope_has(&scope, graph->actors[stop->actor].resource)) {
            longest = stop;
            most = waiting;
        }
    }
    return longest;
}

static bool run_why(MgInvocation *invocation, GError **error)
{
    const MgInputs *inputs = &invocation->inputs;
    const MgGraph *graph = mg_invocation_need(invocation, &mg_graph_result, error);
    if (graph == NULL || mg_inputs_need(inputs, &mg_index_result, error) == NULL ||
        mg_inputs_need(inputs, &mg_zoom_result, error) == NULL)
        return false;
    const MgStop *wait = find_wait(inputs, graph);
    if (wait == NULL)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no wait there. “margay-cli waits” lists who waits."),
                       graph->trace->name);
    if (!mg_invocation_begin_report(invocation, error))
        return false;
    MgWhy *why = mg_why_new_for_stop(graph, mg_get_index(inputs), (MgStopId)(wait - graph->stops));
    mg_report_rows(invocation->writer, &mg_why_table, why);
    mg_why_free(why);
    return true;
}

const MgCommand mg_why_command = {
    "why",
    N_("Follow one wait back to the work that began it"),
    .reads = {{&mg_graph_result, &mg_index_result, &mg_zoom_result}, {&of_setting, &at_setting}},
    .run = run_why,
};
