/* The processes and threads of a Trace Event file, whose ids may be of any type. A zeroed struct,
 * with the first two members set, is ready. */
#pragma once

#include "trace/mg-builder.h"

typedef struct {
    MgStringId id;
    MgStringId name;       /* or MG_NONE */
    MgStringId labels;     /* of a process, or MG_NONE */
    uint32_t process;      /* MG_NONE if this is one */
    MgResourceId resource; /* MG_NONE until it has a record */
    bool has_path;         /* from one of Margay's own bundles, in place of a name */
} MgJsonTask;

typedef struct {
    MgBuilder *builder;
    MgResourceId root;
    MG_VECTOR(MgJsonTask) tasks;
    MgIntMap by_ids;
    MgIntMap by_tid;
} MgJsonThreads;

/* Before the task has a record. */
void mg_json_threads_set_path(MgJsonThreads *threads, uint32_t index, MgSpan path);
void mg_json_threads_clear(MgJsonThreads *threads);

/* Both return an index in `tasks`. A thread without a process is any thread of that id. */
uint32_t mg_json_threads_find_process(MgJsonThreads *threads, MgStringId pid);
uint32_t mg_json_threads_find(MgJsonThreads *threads, uint32_t process, MgStringId tid);
MgResourceId mg_json_threads_get_resource(MgJsonThreads *threads, uint32_t task);
/* Gives the resources their names. */
void mg_json_threads_finish(MgJsonThreads *threads);
