/* A trace's system calls, with what the built-in rules make of them. */
#pragma once

#include "derive/channels/mg-channels.h"

typedef struct {
    MgSystemCalls *calls;
    MgRules *rules;
    MgSteps steps;
    MgEvidence *evidence;
    MgChannels channels;
} MgCallFacts;

MgCallFacts *mg_call_facts_new(MgTrace *trace);
void mg_call_facts_free(MgCallFacts *facts);

const char *mg_call_facts_get_name(const MgCallFacts *facts, MgCallId call);
/* These two are as strace printed them; empty for any other tracer, and for a plain number. */
const char *mg_call_facts_get_arguments(const MgCallFacts *facts, MgCallId call);
const char *mg_call_facts_get_result(const MgCallFacts *facts, MgCallId call);
/* False unless strace printed a plain number as the result. */
bool mg_call_facts_find_number(const MgCallFacts *facts, MgCallId call, int64_t *result);
/* By when a step's call had surely ended, as strace's durations are a little short. */
MgTime mg_call_facts_get_latest_end(const MgCallFacts *facts, const MgStep *step);
/* The thread of `near`'s host that has `tid` at `time`, or next will; or MG_NONE. */
MgCallerId mg_call_facts_find_thread(const MgCallFacts *facts, MgCallerId near, MgTime time,
                                     int64_t tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgCallFacts, mg_call_facts_free)
