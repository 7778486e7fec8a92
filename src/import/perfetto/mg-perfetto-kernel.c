#include "import/perfetto/mg-perfetto-kernel.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "derive/mg-kernel.h"
#include "import/linux/mg-atrace.h"

#define CLONES_THREAD 0x10000
#define EVENTS_BETWEEN_CHECKS 65536

/* The events that mean more than mg-kernel.h makes of them. */
typedef enum {
    ORDINARY,
    MARKER,
    EXIT,
    NEW_TASK,
    RENAME,
    CPU_VARIABLE,
} EventRole;

static const struct {
    const char *name;
    EventRole role;
} roles[] = {{"print", MARKER},          {"zero", MARKER},        {"sched_process_exit", EXIT},
             {"task_newtask", NEW_TASK}, {"task_rename", RENAME}, {"cpu_frequency", CPU_VARIABLE},
             {"cpu_idle", CPU_VARIABLE}};

typedef struct {
    uint32_t cpu;
    uint32_t sort;
    bool is_unsorted;
    size_t n_taken;
    MG_VECTOR(MgQueuedEvent) events;
} EventQueue;

struct MgPerfettoKernel {
    MgPerfettoPacket *packet;
    MgIntMap by_cpu;
    MG_VECTOR(EventQueue) queues;

    MgKernel *states; /* these are for the end */
    MgAtrace *atrace;
    MG_VECTOR(uint8_t) roles; /* by kind: one more than its EventRole, or 0 */
    MgIntMap cpu_resources;
};

MgPerfettoKernel *mg_perfetto_kernel_new(MgPerfettoPacket *packet)
{
    MgPerfettoKernel *kernel = g_new0(MgPerfettoKernel, 1);
    kernel->packet = packet;
    return kernel;
}

void mg_perfetto_kernel_free(MgPerfettoKernel *kernel)
{
    for (size_t i = 0; i < kernel->queues.length; i++)
        mg_store_free(kernel->queues.items[i].events.items);
    g_free(kernel->queues.items);
    g_free(kernel->roles.items);
    mg_int_map_clear(&kernel->by_cpu);
    mg_int_map_clear(&kernel->cpu_resources);
    g_free(kernel);
}

void mg_perfetto_kernel_add(MgPerfettoKernel *kernel, uint32_t cpu, MgKernelQueue sort,
                            MgQueuedEvent event)
{
    uint32_t index = mg_int_map_get(&kernel->by_cpu, mg_pair_key(sort, cpu));
    if (index == MG_NONE) {
        index = (uint32_t)kernel->queues.length;
        mg_int_map_set(&kernel->by_cpu, mg_pair_key(sort, cpu), index);
        mg_vector_push(&kernel->queues, (EventQueue){cpu, sort});
    }
    EventQueue *queue = &kernel->queues.items[index];
    queue->is_unsorted |=
        queue->events.length > 0 && event.time < mg_vector_last(&queue->events).time;
    mg_store_push(&queue->events, event);
}

static EventRole get_role(MgPerfettoKernel *kernel, MgKindId kind)
{
    mg_vector_cover(&kernel->roles, kind, 0);
    if (kernel->roles.items[kind] == 0) {
        const char *name = mg_builder_get_kind_name(kernel->packet->builder, kind);
        kernel->roles.items[kind] = 1 + ORDINARY;
        for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
            if (strcmp(name, roles[i].name) == 0)
                kernel->roles.items[kind] = (uint8_t)(1 + roles[i].role);
        }
    }
    return (EventRole)(kernel->roles.items[kind] - 1);
}

static int64_t get_integer(const MgPerfettoPacket *packet, const MgTaskEvent *event,
                           const char *name)
{
    int64_t value = 0;
    mg_builder_find_integer(packet->builder, event->fields, mg_perfetto_name(packet, name), &value);
    return value;
}

static void add_marker(MgPerfettoKernel *kernel, const MgTaskEvent *event)
{
    MgPerfettoPacket *packet = kernel->packet;
    MgStringId text = MG_NONE;
    if (!mg_builder_find_text(packet->builder, event->fields, mg_perfetto_name(packet, "buf"),
                              &text))
        return;
    g_string_assign(packet->buffer, mg_builder_get_string(packet->builder, text));
    const MgRepairSort *repair = mg_atrace_add(kernel->atrace, event, mg_span(packet->buffer->str));
    if (repair != NULL)
        mg_builder_repair(packet->builder, repair, 1, (MgPlace){packet->job->label});
}

static void note_task(MgPerfettoPacket *packet, const MgTaskEvent *event, bool is_new)
{
    MgTasks *tasks = packet->tasks;
    const int64_t named = get_integer(packet, event, "pid");
    const int64_t tid = named > 0 || is_new ? named : event->tid;
    if (tid <= 0)
        return;
    const MgThreadId creator = event->tid > 0 ? mg_tasks_find(tasks, event->tid) : MG_NONE;
    const MgThreadId id = mg_tasks_find(tasks, tid);
    MgThread *thread = &tasks->threads.items[id];
    mg_builder_find_text(packet->builder, event->fields,
                         mg_perfetto_name(packet, is_new ? "comm" : "newcomm"), &thread->name);
    if (is_new && creator != MG_NONE && creator != id) {
        thread->creator = creator;
        thread->is_in_creators_process =
            (get_integer(packet, event, "clone_flags") & CLONES_THREAD) != 0;
    }
}

/* A CPU that leaves idleness has the state 2^32 - 1. */
static void set_cpu_variable(MgPerfettoKernel *kernel, const MgTaskEvent *event)
{
    MgPerfettoPacket *packet = kernel->packet;
    const uint32_t cpu = (uint32_t)get_integer(packet, event, "cpu_id") % MG_MAX_CPUS;
    if (mg_int_map_get(&kernel->cpu_resources, cpu) == MG_NONE)
        mg_int_map_set(&kernel->cpu_resources, cpu, mg_tasks_get_cpu(packet->tasks, cpu));
    g_string_assign(packet->buffer, mg_builder_get_kind_name(packet->builder, event->name));
    mg_perfetto_set_variable(packet, mg_int_map_get(&kernel->cpu_resources, cpu),
                             packet->buffer->str, event->time,
                             (int32_t)get_integer(packet, event, "state"));
}

static void take_event(MgPerfettoKernel *kernel, EventQueue *queue)
{
    const MgQueuedEvent *queued = &queue->events.items[queue->n_taken++];
    if (queued->is_loss) {
        mg_kernel_add_gap(kernel->states, queue->cpu,
                          (MgGap){queued->time, (MgTime)queued->fields});
        return;
    }
    const MgTaskEvent event = {queued->time, queued->name, queued->fields, queue->cpu,
                               queued->tid,  MG_NO_TID,    MG_NONE,        queued->context};
    const EventRole role = get_role(kernel, event.name);
    if (role == MARKER)
        add_marker(kernel, &event);
    else if (role == EXIT)
        mg_atrace_end_thread(kernel->atrace, &event);
    else if (role == NEW_TASK || role == RENAME)
        note_task(kernel->packet, &event, role == NEW_TASK);
    else if (role == CPU_VARIABLE)
        set_cpu_variable(kernel, &event);
    mg_kernel_add_event(kernel->states, &event);
}

static int compare_events(const void *first, const void *second, void *unused)
{
    const MgQueuedEvent *a = first;
    const MgQueuedEvent *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static inline bool is_before(const EventQueue *a, const EventQueue *b)
{
    const MgTime first = a->events.items[a->n_taken].time;
    const MgTime second = b->events.items[b->n_taken].time;
    return first != second ? first < second : a->sort != b->sort ? a->sort < b->sort : a < b;
}

static void sift_down(EventQueue **heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_before(heap[child + 1], heap[child]);
        if (!is_before(heap[child], heap[at]))
            return;
        EventQueue *later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

void mg_perfetto_kernel_finish(MgPerfettoKernel *kernel)
{
    size_t count = kernel->queues.length;
    if (count == 0)
        return;
    MgProgress *progress = kernel->packet->job->progress;
    mg_progress_begin(progress, _("Sorting the records"));
    g_autoptr(MgKernel) states = kernel->states = mg_kernel_new(kernel->packet->tasks);
    g_autoptr(MgAtrace) atrace = kernel->atrace = mg_atrace_new(kernel->packet->tasks);
    g_autofree EventQueue **heap = g_new(EventQueue *, count);
    size_t total = 0;
    MgTime last = 0;
    for (size_t i = 0; i < count; i++) {
        EventQueue *queue = heap[i] = &kernel->queues.items[i];
        if (queue->is_unsorted)
            g_qsort_with_data(queue->events.items, (int)queue->events.length, sizeof(MgQueuedEvent),
                              compare_events, NULL);
        total += queue->events.length;
        last = MAX(last, mg_vector_last(&queue->events).time);
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
    for (size_t done = 0; count > 0; done++) {
        if (done % EVENTS_BETWEEN_CHECKS == 0) {
            mg_progress_set(progress, (double)done / (double)total);
            if (mg_progress_is_cancelled(progress))
                break;
        }
        take_event(kernel, heap[0]);
        if (heap[0]->n_taken == heap[0]->events.length) {
            g_clear_pointer(&heap[0]->events.items, mg_store_free);
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
    }
    mg_kernel_finish(states);
    mg_atrace_finish(atrace, last);
}
