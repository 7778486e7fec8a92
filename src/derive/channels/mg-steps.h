/* The moments at which the rules pick something out, from all threads, in order of time. */
#pragma once

#include "derive/channels/mg-rules.h"
#include "derive/mg-system-calls.h"

#define MG_NO_DESCRIPTOR (-1)
#define MG_MAX_DESCRIPTOR (1 << 20)
/* Linux's EINPROGRESS. */
#define MG_IN_PROGRESS 115
/* The result of a call whose tracer records none. */
#define MG_UNKNOWN_RESULT INT64_MAX

typedef struct {
    MgTime time; /* a cause counts from its call's start, and an effect from its end */
    MgTime start;
    MgTime end;
    MgFieldsId fields;
    int64_t result; /* of a rule by fields: the digest of those that must agree */
    MgCallerId caller;
    MgCallId call;      /* MG_NONE for another record */
    int32_t descriptor; /* or MG_NO_DESCRIPTOR */
    uint32_t target;    /* an endpoint, or a child; MG_NONE until it is resolved */
    uint16_t trigger;
    uint8_t action;
} MgStep;

typedef struct {
    const MgSystemCalls *calls;
    const MgRules *rules;
    MG_VECTOR(MgStep) list;
    bool has_descriptors;
} MgSteps;

/* Effects are put off by up to `slack`, for clocks that could put one before its cause. */
void mg_steps_init(MgSteps *steps, const MgSystemCalls *calls, const MgRules *rules, MgTime slack);
void mg_steps_clear(MgSteps *steps);

/* What strace printed for one argument of a call, up to the line's end; or NULL. */
const char *mg_strace_find_argument(const char *arguments, uint32_t position);

static inline bool mg_action_is_pause(MgAction action)
{
    return action == MG_DOES_IDLE || action == MG_DOES_REST;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSteps, mg_steps_clear)
