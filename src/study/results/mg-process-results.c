#include "study/results/mg-process-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "study/results/mg-trace-results.h"

static void *compute_processes(const MgInputs *inputs, GError **error)
{
    MgTrace *trace = mg_get_trace(inputs);
    if (mg_trace_find_call_source(trace) < MG_CALLS_FROM_STRACE) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s has no system calls to tell its processes by. Record with “strace -f "
                      "-ttt -T -s 200”."),
                    trace->name);
        return NULL;
    }
    g_autoptr(MgCallFacts) facts = mg_call_facts_new(trace);
    return mg_processes_new(facts);
}

const MgResultType mg_processes_result = {
    "processes",
    .reads.results = {&mg_trace_result},
    .compute = compute_processes,
    .free = (GDestroyNotify)mg_processes_free,
};
