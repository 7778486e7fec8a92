/* Makes each thread's lane of states: its MPI calls, and between them what Paraver's states say. */
#pragma once

#include "import/paraver/mg-prv-events.h"

/* A logical time is when the program asked, and a physical one when the data moved. */
typedef struct {
    uint32_t sender; /* these two index MgPrvThreads */
    uint32_t receiver;
    MgTime logical_send;
    MgTime logical_receive;
    MgTime physical_receive;
    MgFieldsId fields;
} MgPrvMessage;

/* Adds the states and the collectives, and frees what the threads kept for them. */
void mg_prv_timeline_add(const MgImportJob *job, MgPrvThreads *threads, MgPrvEvents *events,
                         bool is_cut);
/* Then ties each message to the calls that sent and received it. */
void mg_prv_timeline_add_messages(const MgPrvThreads *threads, const MgPrvMessage *messages,
                                  size_t count);
