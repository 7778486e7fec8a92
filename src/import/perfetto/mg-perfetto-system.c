#include "import/perfetto/mg-perfetto-system.h"

#include "base/mg-i18n.h"
#include "derive/mg-task-event.h"

enum {
    TREE_PROCESS = 1,
    TREE_THREAD
};
enum {
    TASK_ID = 1,
    THREAD_NAME,
    THREAD_PID,
    PROCESS_COMMAND = 3
};
enum {
    STATS_MEMORY = 1,
    STATS_CPU = 3,
    STATS_END = 9,
    MEMORY_KEY = 1,
    MEMORY_VALUE
};
enum {
    SAMPLE_PID = 2,
    SAMPLE_TID,
    SAMPLE_STACK,
    SAMPLE_LOST = 17,
    SAMPLE_NOTICE = 19
};
enum {
    STREAMED_STACKS = 1,
    STREAMED_DELAYS
};

static const MgRepairSort stackless = {
    "stackless-sample", N_("The profiler took no stack for a sample; it was skipped.")};

/* All three by their numbers. */
static const char *const process_stats[] = {
    NULL,           NULL,         "vm_size_kb",   "vm_rss_kb", "rss_anon_kb",  "rss_file_kb",
    "rss_shmem_kb", "vm_swap_kb", "vm_locked_kb", "vm_hwm_kb", "oom_score_adj"};
static const char *const cpu_stats[] = {
    NULL,      NULL,         "user_ns", "user_nice_ns", "system_mode_ns",
    "idle_ns", "io_wait_ns", "irq_ns",  "softirq_ns",   "steal_ns"};
static const char *const memory_stats[] = {NULL,
                                           "MemTotal",
                                           "MemFree",
                                           "MemAvailable",
                                           "Buffers",
                                           "Cached",
                                           "SwapCached",
                                           "Active",
                                           "Inactive",
                                           "Active(anon)",
                                           "Inactive(anon)",
                                           "Active(file)",
                                           "Inactive(file)",
                                           "Unevictable",
                                           "Mlocked",
                                           "SwapTotal",
                                           "SwapFree",
                                           "Dirty",
                                           "Writeback",
                                           "AnonPages",
                                           "Mapped",
                                           "Shmem",
                                           "Slab",
                                           "SReclaimable",
                                           "SUnreclaim",
                                           "KernelStack",
                                           "PageTables",
                                           "CommitLimit",
                                           "Committed_AS",
                                           "VmallocTotal",
                                           "VmallocUsed",
                                           "VmallocChunk",
                                           "CmaTotal",
                                           "CmaFree"};

static void name_process(MgPerfettoPacket *packet, int64_t pid, MgSpan process)
{
    MgProtoCursor cursor = mg_proto_open(process);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number != PROCESS_COMMAND || field.bytes.length == 0)
            continue;
        /* A kernel's thread may have a slash in its name, but does not start with one. */
        MgSpan name = mg_span_cut(&field.bytes, ' ');
        if (mg_span_starts_with(name, "/"))
            name = mg_span_between(mg_span_find_last(name, "/") + 1, mg_span_end(name));
        mg_tasks_get_process(packet->tasks, pid)->name = mg_builder_intern(packet->builder, name);
        return;
    }
}

void mg_perfetto_add_process_tree(MgPerfettoPacket *packet, MgSpan tree)
{
    MgProtoCursor cursor = mg_proto_open(tree);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        const int32_t id = (int32_t)mg_proto_find(field.bytes, TASK_ID).value;
        if (id > 0 && field.number == TREE_PROCESS) {
            mg_perfetto_find_thread(packet, id, id);
            name_process(packet, id, field.bytes);
        } else if (id > 0 && field.number == TREE_THREAD) {
            const MgSpan name = mg_proto_find(field.bytes, THREAD_NAME).bytes;
            const MgThreadId thread = mg_perfetto_find_thread(
                packet, (int32_t)mg_proto_find(field.bytes, THREAD_PID).value, id);
            if (name.length > 0)
                packet->tasks->threads.items[thread].name =
                    mg_builder_intern(packet->builder, name);
        }
    }
}

/* Each field from 2 on is a variable. */
static void add_variables(MgPerfettoPacket *packet, MgResourceId resource, MgSpan stats,
                          const char *const *names, size_t n_names, const char *rest)
{
    packet->n_records++;
    MgProtoCursor cursor = mg_proto_open(stats);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number >= n_names)
            mg_perfetto_count_unread(packet, rest);
        else if (field.number != TASK_ID)
            mg_perfetto_set_variable(packet, resource, names[field.number], packet->time,
                                     (double)(int64_t)field.value);
    }
}

/* As with atrace's counters, the first thread stands for its process. */
void mg_perfetto_add_process_stats(MgPerfettoPacket *packet, MgSpan stats)
{
    MgProtoCursor cursor = mg_proto_open(stats);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        const int32_t pid = (int32_t)mg_proto_find(field.bytes, TASK_ID).value;
        if (field.number == TREE_PROCESS && mg_perfetto_check_time(packet))
            add_variables(
                packet,
                mg_tasks_get_resource(packet->tasks, mg_perfetto_find_thread(packet, pid, pid)),
                field.bytes, process_stats, G_N_ELEMENTS(process_stats), "process_stats");
    }
}

void mg_perfetto_add_system_stats(MgPerfettoPacket *packet, MgSpan stats)
{
    if (!mg_perfetto_check_time(packet))
        return;
    MgProtoCursor cursor = mg_proto_open(stats);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        const uint64_t key = mg_proto_find(field.bytes, MEMORY_KEY).value;
        if (field.number == STATS_MEMORY && key > 0 && key < G_N_ELEMENTS(memory_stats)) {
            packet->n_records++;
            g_string_printf(packet->buffer, "%s_kb", memory_stats[key]);
            mg_perfetto_set_variable(packet, packet->tasks->host, packet->buffer->str, packet->time,
                                     (double)mg_proto_find(field.bytes, MEMORY_VALUE).value);
        } else if (field.number == STATS_CPU && key < MG_MAX_CPUS) {
            add_variables(packet, mg_tasks_get_cpu(packet->tasks, (int64_t)key), field.bytes,
                          cpu_stats, G_N_ELEMENTS(cpu_stats), "sys_stats");
        } else if (field.number != STATS_END) {
            mg_perfetto_count_unread(packet, "sys_stats");
        }
    }
}

static void add_sample(MgPerfettoPacket *packet, MgThreadId thread, uint64_t stack_id)
{
    packet->n_records++;
    if (!mg_perfetto_check_time(packet))
        return;
    MgBuilder *builder = packet->builder;
    const MgStackId stack = mg_perfetto_look_up(packet, MG_INTERNED_STACK, stack_id);
    mg_builder_add_sample(builder, mg_tasks_get_resource(packet->tasks, thread), packet->time,
                          stack != MG_NONE ? mg_builder_get_frame(builder, stack).function
                                           : mg_builder_intern_kind(builder, mg_span("[unknown]")),
                          stack, 1);
}

void mg_perfetto_add_perf_sample(MgPerfettoPacket *packet, MgSpan sample)
{
    const MgProtoField stack = mg_proto_find(sample, SAMPLE_STACK);
    const uint64_t n_lost = mg_proto_find(sample, SAMPLE_LOST).value;
    if (stack.number != 0)
        add_sample(packet,
                   mg_perfetto_find_thread(packet, (int32_t)mg_proto_find(sample, SAMPLE_PID).value,
                                           (int32_t)mg_proto_find(sample, SAMPLE_TID).value),
                   stack.value);
    else if (n_lost > 0)
        mg_builder_add_gap(packet->builder, (MgGap){packet->time, packet->time, packet->tasks->host,
                                                    MIN(n_lost, UINT32_MAX)});
    else if (mg_proto_find(sample, SAMPLE_NOTICE).number == 0)
        mg_perfetto_repair(packet, &stackless);
}

void mg_perfetto_add_streamed_samples(MgPerfettoPacket *packet, MgSpan samples)
{
    MgPerfettoSequence *sequence = packet->sequence;
    MgPerfettoIds stacks = {0};
    MgPerfettoIds delays = {0};
    MgProtoCursor cursor = mg_proto_open(samples);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == STREAMED_STACKS || field.number == STREAMED_DELAYS)
            mg_perfetto_ids_append(field.number == STREAMED_STACKS ? &stacks : &delays, field,
                                   MG_PROTO_VARINT);
    }
    for (size_t i = 0; i < stacks.length; i++) {
        sequence->microseconds += i < delays.length ? delays.items[i] : 0;
        packet->has_time = sequence->thread != MG_NONE && i < delays.length &&
                           mg_perfetto_clocks_convert(&packet->clocks, 0, MG_PERFETTO_MONOTONIC,
                                                      sequence->microseconds * 1000, &packet->time);
        add_sample(packet, sequence->thread, stacks.items[i]);
    }
    g_free(stacks.items);
    g_free(delays.items);
}
