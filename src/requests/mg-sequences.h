/* The system calls of each execution, in order: what patterns are mined from. */
#pragma once

#include "compare/mg-executions.h"
#include "requests/mg-requests.h"

typedef struct {
    size_t first_call;
    size_t end_call;
    uint32_t source; /* the request or the execution that it is of */
    MgResourceId resource;
    MgTime start;
    MgTime duration;
} MgSequence;

typedef struct {
    MgStrings names;
    MG_VECTOR(MgSequence) list;
    MG_VECTOR(MgStringId) calls;
    MG_VECTOR(MgTime) times; /* by call: how much of the duration it took */
    MG_VECTOR(bool) breaks;  /* by call: whether it begins a thread; no pattern spans that */
} MgSequences;

/* Of those that are not partial, thread by thread, so that scheduling does not reorder them. A call
 * has its time on the critical path, but for waiting for a CPU. */
void mg_sequences_add_requests(MgSequences *sequences, const MgRequests *requests);
/* Of the finished executions of one run, whose calls are `calls`. */
void mg_sequences_add_executions(MgSequences *sequences, const MgExecutions *executions,
                                 uint32_t run, const MgSystemCalls *calls);
void mg_sequences_clear(MgSequences *sequences);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSequences, mg_sequences_clear)
