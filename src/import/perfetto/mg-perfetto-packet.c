#include "import/perfetto/mg-perfetto-packet.h"

#include "base/mg-i18n.h"

#define MAX_UNREAD_NAMES 40

enum {
    DEFAULTS_OF_EVENTS = 11,
    DEFAULT_CLOCK = 58
};
enum {
    DEFAULT_TRACK = 11,
    DEFAULT_COUNTERS = 31,
    DEFAULT_REAL_COUNTERS = 45
};
enum {
    ENTRY_ID = 1,
    ENTRY_TEXT
};
enum {
    LOCATION_FILE = 2,
    LOCATION_FUNCTION,
    LOCATION_LINE
};
enum {
    FRAME_FUNCTION = 2,
    FRAME_MAPPING
};
enum {
    STACK_FRAMES = 2,
    MAPPING_PATH = 7
};

static const MgRepairSort missing_name = {
    "missing-name", N_("A record refers to a name or a stack that the file lacks; it was read "
                       "without that.")};
static const MgRepairSort untimed = {
    "untimed-packet",
    N_("A record has no time, or one on a clock that the file does not define; it was skipped.")};

void mg_perfetto_sequence_clear(MgPerfettoSequence *sequence)
{
    mg_int_map_clear(&sequence->interned);
    g_free(sequence->counters.items);
    g_free(sequence->real_counters.items);
}

void mg_perfetto_sequence_restart(MgPerfettoSequence *sequence)
{
    mg_perfetto_sequence_clear(sequence);
    *sequence = (MgPerfettoSequence){sequence->id, true, sequence->generation + 1,
                                     sequence->last_time, .thread = sequence->thread};
}

void mg_perfetto_ids_append(MgPerfettoIds *ids, MgProtoField field, MgProtoWire wire)
{
    MgProtoList list = mg_proto_open_list(field, wire);
    for (uint64_t id = 0; mg_proto_next_number(&list, &id);)
        mg_vector_push(ids, id);
}

void mg_perfetto_set_defaults(MgPerfettoSequence *sequence, MgSpan defaults)
{
    sequence->clock = (uint32_t)mg_proto_find(defaults, DEFAULT_CLOCK).value;
    sequence->track = sequence->counters.length = sequence->real_counters.length = 0;
    MgProtoCursor cursor = mg_proto_open(mg_proto_find(defaults, DEFAULTS_OF_EVENTS).bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == DEFAULT_TRACK)
            sequence->track = field.value;
        else if (field.number == DEFAULT_COUNTERS)
            mg_perfetto_ids_append(&sequence->counters, field, MG_PROTO_VARINT);
        else if (field.number == DEFAULT_REAL_COUNTERS)
            mg_perfetto_ids_append(&sequence->real_counters, field, MG_PROTO_VARINT);
    }
}

static inline uint64_t get_key(MgInternedTable table, uint64_t id)
{
    return (id << 5 | id >> 59) ^ table;
}

uint32_t mg_perfetto_find_interned(const MgPerfettoPacket *packet, MgInternedTable table,
                                   uint64_t id)
{
    return mg_int_map_get(&packet->sequence->interned, get_key(table, id));
}

uint32_t mg_perfetto_look_up(MgPerfettoPacket *packet, MgInternedTable table, uint64_t id)
{
    const uint32_t value = mg_perfetto_find_interned(packet, table, id);
    if (value == MG_NONE)
        mg_perfetto_repair(packet, &missing_name);
    return value;
}

static MgSpan get_buffer(const MgPerfettoPacket *packet)
{
    return (MgSpan){packet->buffer->str, packet->buffer->len};
}

/* "Run (base/task.cc:12)" */
static MgStringId read_location(MgPerfettoPacket *packet, MgSpan entry)
{
    const MgSpan file = mg_proto_find(entry, LOCATION_FILE).bytes;
    const MgSpan function = mg_proto_find(entry, LOCATION_FUNCTION).bytes;
    const uint32_t line = (uint32_t)mg_proto_find(entry, LOCATION_LINE).value;
    g_string_printf(packet->buffer, "%.*s (%.*s", (int)function.length, function.data,
                    (int)file.length, file.data);
    if (line > 0)
        g_string_append_printf(packet->buffer, ":%u", line);
    g_string_append_c(packet->buffer, ')');
    return mg_builder_intern(packet->builder, mg_span_trim(get_buffer(packet)));
}

/* The last part of its path. */
static MgStringId read_mapping(MgPerfettoPacket *packet, MgSpan entry)
{
    MgProtoList parts = mg_proto_open_list(mg_proto_find(entry, MAPPING_PATH), MG_PROTO_VARINT);
    MgStringId name = MG_NONE;
    for (uint64_t id = 0; mg_proto_next_number(&parts, &id);)
        name = mg_perfetto_find_interned(packet, MG_INTERNED_MAPPING_PATH, id);
    return name;
}

/* A frame without a symbol is named after its binary, as perf's are. */
static MgKindId read_frame(MgPerfettoPacket *packet, MgSpan entry)
{
    MgBuilder *builder = packet->builder;
    const MgStringId function = mg_perfetto_find_interned(
        packet, MG_INTERNED_FUNCTION, mg_proto_find(entry, FRAME_FUNCTION).value);
    const MgStringId binary = mg_perfetto_find_interned(packet, MG_INTERNED_MAPPING,
                                                        mg_proto_find(entry, FRAME_MAPPING).value);
    if (function != MG_NONE && *mg_builder_get_string(builder, function) != '\0')
        return mg_builder_intern_kind(builder, mg_span(mg_builder_get_string(builder, function)));
    const char *path = binary != MG_NONE ? mg_builder_get_string(builder, binary) : "";
    path = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    g_string_printf(packet->buffer, *path == '[' ? "%s" : "[%s]", *path != '\0' ? path : "unknown");
    return mg_builder_intern_kind(builder, get_buffer(packet));
}

static MgStackId read_stack(MgPerfettoPacket *packet, MgSpan entry)
{
    MgBuilder *builder = packet->builder;
    MgStackId stack = MG_NONE;
    MgProtoCursor cursor = mg_proto_open(entry);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        MgProtoList frames = mg_proto_open_list(field, MG_PROTO_VARINT);
        for (uint64_t id = 0; field.number == STACK_FRAMES && mg_proto_next_number(&frames, &id);) {
            const MgKindId function = mg_perfetto_look_up(packet, MG_INTERNED_FRAME, id);
            if (function != MG_NONE)
                stack = mg_builder_intern_stack(builder, stack, function);
        }
    }
    return stack != MG_NONE
               ? stack
               : mg_builder_intern_stack(builder, MG_NONE,
                                         mg_builder_intern_kind(builder, mg_span("[unknown]")));
}

static uint32_t read_entry(MgPerfettoPacket *packet, MgInternedTable table, MgSpan entry)
{
    switch (table) {
    case MG_INTERNED_EVENT_NAME:
        return mg_builder_intern_kind(packet->builder, mg_proto_find(entry, ENTRY_TEXT).bytes);
    case MG_INTERNED_SOURCE_LOCATION:
        return read_location(packet, entry);
    case MG_INTERNED_MAPPING:
        return read_mapping(packet, entry);
    case MG_INTERNED_FRAME:
        return read_frame(packet, entry);
    case MG_INTERNED_STACK:
        return read_stack(packet, entry);
    case MG_INTERNED_CATEGORY:
    case MG_INTERNED_ARGUMENT_NAME:
    case MG_INTERNED_FUNCTION:
    case MG_INTERNED_MAPPING_PATH:
    case MG_INTERNED_LOG_MESSAGE:
    case MG_INTERNED_KERNEL_SYMBOL:
    case MG_INTERNED_ARGUMENT_VALUE:
        return mg_builder_intern(packet->builder, mg_proto_find(entry, ENTRY_TEXT).bytes);
    default:
        return MG_NONE;
    }
}

/* Stacks refer to frames, frames to mappings and those to names, which may come in any order. */
static int get_round(uint32_t table)
{
    return table == MG_INTERNED_STACK   ? 3
           : table == MG_INTERNED_FRAME ? 2
                                        : table == MG_INTERNED_MAPPING;
}

void mg_perfetto_intern(MgPerfettoPacket *packet, MgSpan data)
{
    for (int round = 0, last = 0; round <= last; round++) {
        MgProtoCursor cursor = mg_proto_open(data);
        for (MgProtoField field; mg_proto_next(&cursor, &field);) {
            last = MAX(last, get_round(field.number));
            const uint32_t value = get_round(field.number) == round
                                       ? read_entry(packet, field.number, field.bytes)
                                       : MG_NONE;
            if (value != MG_NONE)
                mg_int_map_set(&packet->sequence->interned,
                               get_key(field.number, mg_proto_find(field.bytes, ENTRY_ID).value),
                               value);
        }
    }
}

void mg_perfetto_repair(const MgPerfettoPacket *packet, const MgRepairSort *sort)
{
    mg_builder_repair(packet->builder, sort, 1, packet->place);
}

bool mg_perfetto_check_time(const MgPerfettoPacket *packet)
{
    if (!packet->has_time)
        mg_perfetto_repair(packet, &untimed);
    return packet->has_time;
}

void mg_perfetto_count_unread(MgPerfettoPacket *packet, const char *name)
{
    MgStringId id = mg_strings_find(&packet->unread_names, mg_span(name));
    if (id == MG_NONE)
        id = mg_strings_intern(
            &packet->unread_names,
            mg_span(packet->unread_counts.length < MAX_UNREAD_NAMES ? name : "…"));
    mg_vector_cover(&packet->unread_counts, id, 0);
    packet->unread_counts.items[id]++;
}

void mg_perfetto_report_unread(const MgPerfettoPacket *packet)
{
    for (MgStringId id = 0; id < packet->unread_counts.length; id++)
        mg_job_count_unread(packet->job, mg_strings_get(&packet->unread_names, id),
                            packet->unread_counts.items[id]);
}

MgThreadId mg_perfetto_find_thread(MgPerfettoPacket *packet, int64_t pid, int64_t tid)
{
    MgTasks *tasks = packet->tasks;
    const uint64_t key = mg_pair_key((uint32_t)pid, (uint32_t)tid);
    MgThreadId id = mg_int_map_get(&packet->threads, key);
    if (id != MG_NONE)
        return id;
    id = mg_tasks_find(tasks, tid);
    const int64_t known = tasks->threads.items[id].pid;
    if (pid > 0 && known != MG_NO_TID && known != pid)
        id = mg_tasks_add(tasks, tid);
    if (pid > 0)
        tasks->threads.items[id].pid = pid;
    mg_int_map_set(&packet->threads, key, id);
    return id;
}

void mg_perfetto_set_variable(const MgPerfettoPacket *packet, MgResourceId resource,
                              const char *name, MgTime time, double value)
{
    mg_builder_set_variable(packet->builder,
                            mg_builder_get_lane(packet->builder, MG_RECORD_VARIABLE, resource,
                                                mg_perfetto_name(packet, name)),
                            time, value);
}
