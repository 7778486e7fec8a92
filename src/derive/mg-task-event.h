/* An event, with what its tracer knows of where it happened. */
#pragma once

#include "derive/mg-tasks.h"

#define MG_MAX_CPUS 65536

typedef enum {
    MG_CONTEXT_UNKNOWN,
    MG_CONTEXT_THREAD,
    MG_CONTEXT_INTERRUPT, /* hard or soft */
} MgEventContext;

typedef struct {
    MgTime time;
    MgKindId name;
    MgFieldsId fields;
    int64_t cpu; /* or -1 */
    int64_t tid; /* these two are MG_NO_TID when unknown */
    int64_t pid;
    MgStringId command; /* or MG_NONE */
    MgEventContext context;
} MgTaskEvent;
