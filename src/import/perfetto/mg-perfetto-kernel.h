/* The kernel's events come in bundles, CPU by CPU, and a CPU's may lag far behind another's. So
 * they wait in queues, and are put in order of time at the end. */
#pragma once

#include "import/perfetto/mg-perfetto-packet.h"

typedef struct MgPerfettoKernel MgPerfettoKernel;

/* Each CPU has a queue of each sort, since a bundle lists them apart. */
typedef enum {
    MG_QUEUE_EVENTS,
    MG_QUEUE_WAKINGS,
    MG_QUEUE_SWITCHES,
    MG_QUEUE_LOSSES,
} MgKernelQueue;

typedef struct {
    MgTime time;
    MgFieldsId fields;
    int32_t tid;
    uint32_t name : MG_KIND_BITS;
    uint32_t context : 2; /* an MgEventContext */
    uint32_t is_loss : 1; /* no event: some were lost from `time` to the time in `fields` */
} MgQueuedEvent;

MgPerfettoKernel *mg_perfetto_kernel_new(MgPerfettoPacket *packet);
void mg_perfetto_kernel_free(MgPerfettoKernel *kernel);
void mg_perfetto_kernel_add(MgPerfettoKernel *kernel, uint32_t cpu, MgKernelQueue queue,
                            MgQueuedEvent event);
/* Derives the states of threads and CPUs, atrace's slices, and the CPUs' variables. */
void mg_perfetto_kernel_finish(MgPerfettoKernel *kernel);
