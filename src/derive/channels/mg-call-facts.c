#include "derive/channels/mg-call-facts.h"

#include "trace/mg-item.h"

/* strace starts to time a call only after it has printed the call's start. So a call may have ended
 * this many nanoseconds later than it seems to, though not after its thread's next began. */
#define STRACE_SLACK 10000000

MgCallFacts *mg_call_facts_new(MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, NULL);
    MgCallFacts *facts = g_new(MgCallFacts, 1);
    *facts = (MgCallFacts){mg_system_calls_new(trace), mg_rules_new(NULL, NULL)};
    mg_steps_init(&facts->steps, facts->calls, facts->rules,
                  facts->calls->source == MG_CALLS_FROM_STRACE ? STRACE_SLACK : 0);
    facts->evidence = mg_evidence_new(&facts->steps);
    mg_channels_init(&facts->channels, &facts->steps, facts->evidence);
    return facts;
}

void mg_call_facts_free(MgCallFacts *facts)
{
    mg_channels_clear(&facts->channels);
    mg_evidence_free(facts->evidence);
    mg_steps_clear(&facts->steps);
    mg_rules_free(facts->rules);
    mg_system_calls_free(facts->calls);
    g_free(facts);
}

const char *mg_call_facts_get_name(const MgCallFacts *facts, MgCallId call)
{
    return mg_system_calls_get_name(facts->calls, facts->calls->list.items[call].name);
}

static const char *get_text(const MgCallFacts *facts, MgCallId call, const char *field)
{
    const MgTrace *trace = facts->calls->trace;
    const char *text = facts->calls->source == MG_CALLS_FROM_STRACE
                           ? mg_fields_find_text(trace, facts->calls->list.items[call].fields,
                                                 mg_trace_find_string(trace, field))
                           : NULL;
    return text != NULL ? text : "";
}

const char *mg_call_facts_get_arguments(const MgCallFacts *facts, MgCallId call)
{
    return get_text(facts, call, "args");
}

const char *mg_call_facts_get_result(const MgCallFacts *facts, MgCallId call)
{
    return get_text(facts, call, "result");
}

bool mg_call_facts_find_number(const MgCallFacts *facts, MgCallId call, int64_t *result)
{
    const MgTrace *trace = facts->calls->trace;
    return mg_fields_find_integer(trace, facts->calls->list.items[call].exit_fields,
                                  mg_trace_find_string(trace, "result"), result);
}

MgCallerId mg_call_facts_find_thread(const MgCallFacts *facts, MgCallerId near, MgTime time,
                                     int64_t tid)
{
    return mg_evidence_find_thread(facts->evidence, &(MgStep){.start = time, .caller = near}, tid);
}

MgTime mg_call_facts_get_latest_end(const MgCallFacts *facts, const MgStep *step)
{
    const MgSystemCalls *calls = facts->calls;
    const bool is_last = step->call + 1 == calls->callers.items[step->caller].end_call;
    return MIN(step->end + STRACE_SLACK,
               is_last ? MG_TIME_MAX : calls->list.items[step->call + 1].start);
}
