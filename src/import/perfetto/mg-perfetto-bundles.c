#include "import/perfetto/mg-perfetto-bundles.h"

#include "derive/mg-task-event.h"
#include "import/perfetto/mg-perfetto-tracepoints.h"

#define MAX_FIELDS 24
/* Of common_flags: in a hard or a soft interrupt. */
#define IN_INTERRUPT 0x18

enum {
    CPU = 1,
    EVENT,
    HAS_LOST,
    COMPACT,
    CLOCK,
    OWN_TIME,
    BOOT_TIME,
    DESCRIPTION = 11
};
enum {
    ON_RAW_CLOCK = 4
};
enum {
    EVENT_TIME = 1,
    EVENT_TID,
    EVENT_FLAGS = 5,
    SWITCH = 4,
    WAKING = 20,
    GENERIC = 327
};
enum {
    GENERIC_NAME = 1,
    GENERIC_FIELD,
    GENERIC_TEXT
};
enum {
    DESCRIBED_NUMBER = 1,
    DESCRIBED_MESSAGE,
    MEMBER_NAME = 1,
    MEMBER,
    MEMBER_NUMBER
};
enum {
    SWITCH_TIMES = 1,
    SWITCH_STATES,
    SWITCH_TIDS,
    SWITCH_PRIORITIES,
    COMMAND,
    SWITCH_COMMANDS,
    WAKING_TIMES,
    WAKING_TIDS,
    WAKING_CPUS,
    WAKING_PRIORITIES,
    WAKING_COMMANDS,
    WAKING_FLAGS,
    N_COLUMNS,
};
/* The fields of a switch and of a waking. */
enum {
    PREV_COMM,
    PREV_PID,
    PREV_PRIO,
    PREV_STATE,
    NEXT_COMM,
    NEXT_PID,
    NEXT_PRIO
};
enum {
    COMM,
    PID,
    PRIO,
    TARGET_CPU = 4
};

typedef struct {
    MgKindId name;
    MgStringId fields[MAX_FIELDS]; /* by number, less one; MG_NONE where unknown */
    char marks[MAX_FIELDS];        /* as in MgTracepoint */
} EventLayout;

/* A compact switch names only the thread that comes. */
typedef struct {
    int32_t tid; /* or MG_NO_TID */
    int32_t priority;
    MgStringId command;
    bool has_time;
    MgTime last_time;
} BundleCpu;

struct MgPerfettoBundles {
    MgPerfettoPacket *packet;
    MgPerfettoKernel *kernel;
    MgIntMap layout_by_number;
    MG_VECTOR(EventLayout) layouts;
    MG_VECTOR(BundleCpu) cpus;
    MgPerfettoIds columns[N_COLUMNS];

    uint32_t cpu; /* these are of the bundle at hand */
    uint32_t clock;
    uint64_t shift;
    MgTime first_time;
};

MgPerfettoBundles *mg_perfetto_bundles_new(MgPerfettoPacket *packet, MgPerfettoKernel *kernel)
{
    MgPerfettoBundles *bundles = g_new(MgPerfettoBundles, 1);
    *bundles = (MgPerfettoBundles){packet, kernel};
    return bundles;
}

void mg_perfetto_bundles_free(MgPerfettoBundles *bundles)
{
    for (int i = 0; i < N_COLUMNS; i++)
        g_free(bundles->columns[i].items);
    mg_int_map_clear(&bundles->layout_by_number);
    g_free(bundles->layouts.items);
    g_free(bundles->cpus.items);
    g_free(bundles);
}

static EventLayout *add_layout(MgPerfettoBundles *bundles, uint32_t number, MgSpan name)
{
    EventLayout layout = {mg_builder_intern_kind(bundles->packet->builder, name)};
    memset(layout.fields, 0xFF, sizeof layout.fields);
    mg_int_map_set(&bundles->layout_by_number, number, (uint32_t)bundles->layouts.length);
    mg_vector_push(&bundles->layouts, layout);
    return &mg_vector_last(&bundles->layouts);
}

/* Valid until the next call. An event that is unknown keeps its numbers for names. */
static const EventLayout *get_layout(MgPerfettoBundles *bundles, uint32_t number)
{
    const uint32_t index = mg_int_map_get(&bundles->layout_by_number, number);
    if (G_LIKELY(index != MG_NONE))
        return &bundles->layouts.items[index];
    const MgTracepoint *known = mg_perfetto_find_tracepoint(number);
    g_autofree char *numbered = g_strdup_printf("ftrace_event_%u", number);
    EventLayout *layout =
        add_layout(bundles, number, mg_span(known != NULL ? known->name : numbered));
    MgSpan names = mg_span(known != NULL ? known->fields : "");
    for (int i = 0; i < MAX_FIELDS && names.length > 0; i++) {
        MgSpan name = mg_span_cut(&names, ' ');
        if (mg_span_ends_with(name, "*") || mg_span_ends_with(name, "@"))
            layout->marks[i] = name.data[--name.length];
        layout->fields[i] = mg_builder_intern(bundles->packet->builder, name);
    }
    return layout;
}

/* Newer versions describe the events that they have no number for, in protobuf's own terms. */
static void describe_event(MgPerfettoBundles *bundles, MgSpan description)
{
    const MgSpan message = mg_proto_find(description, DESCRIBED_MESSAGE).bytes;
    const uint32_t number = (uint32_t)mg_proto_find(description, DESCRIBED_NUMBER).value;
    if (mg_int_map_get(&bundles->layout_by_number, number) != MG_NONE)
        return;
    EventLayout *layout = add_layout(bundles, number, mg_proto_find(message, MEMBER_NAME).bytes);
    MgProtoCursor cursor = mg_proto_open(message);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        const uint64_t index = mg_proto_find(field.bytes, MEMBER_NUMBER).value - 1;
        if (field.number == MEMBER && index < MAX_FIELDS)
            layout->fields[index] = mg_builder_intern(
                bundles->packet->builder, mg_proto_find(field.bytes, MEMBER_NAME).bytes);
    }
}

static void add_value(MgPerfettoPacket *packet, MgStringId name, char mark, MgProtoField field)
{
    const MgStringId symbol =
        mark == '@' ? mg_perfetto_find_interned(packet, MG_INTERNED_KERNEL_SYMBOL, field.value)
                    : MG_NONE;
    if (field.wire == MG_PROTO_BYTES) {
        field.bytes.length -= mg_span_ends_with(field.bytes, "\n");
        mg_builder_add_text(packet->builder, name, field.bytes);
    } else if (symbol != MG_NONE) {
        mg_builder_add_field(packet->builder, name, MG_FIELD_TEXT, (MgFieldValue){.text = symbol});
    } else {
        mg_builder_add_field(packet->builder, name,
                             mark != '\0' ? MG_FIELD_ADDRESS : MG_FIELD_INTEGER,
                             (MgFieldValue){.bits = field.value});
    }
}

static MgKindId add_generic_fields(MgPerfettoPacket *packet, MgSpan event)
{
    MgProtoCursor cursor = mg_proto_open(event);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number != GENERIC_FIELD)
            continue;
        const MgStringId name =
            mg_builder_intern(packet->builder, mg_proto_find(field.bytes, GENERIC_NAME).bytes);
        MgProtoCursor values = mg_proto_open(field.bytes);
        for (MgProtoField value; mg_proto_next(&values, &value);) {
            if (value.number >= GENERIC_TEXT)
                add_value(packet, name, '\0', value);
        }
    }
    return mg_builder_intern_kind(packet->builder, mg_proto_find(event, GENERIC_NAME).bytes);
}

/* A field that repeats, as a system call's arguments do, is numbered from its second value. */
static MgKindId add_fields(MgPerfettoBundles *bundles, MgProtoField event)
{
    MgPerfettoPacket *packet = bundles->packet;
    if (event.number == GENERIC)
        return add_generic_fields(packet, event.bytes);
    const EventLayout *layout = get_layout(bundles, event.number);
    uint32_t last = 0;
    uint32_t n_repeats = 0;
    MgProtoCursor cursor = mg_proto_open(event.bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field); last = field.number) {
        const uint32_t index = field.number - 1;
        MgStringId name = index < MAX_FIELDS ? layout->fields[index] : MG_NONE;
        n_repeats = field.number == last ? n_repeats + 1 : 0;
        if (name == MG_NONE)
            g_string_printf(packet->buffer, "field_%u", field.number);
        else if (n_repeats > 0)
            g_string_assign(packet->buffer, mg_builder_get_string(packet->builder, name));
        if (n_repeats > 0)
            g_string_append_printf(packet->buffer, "[%u]", n_repeats);
        if (name == MG_NONE || n_repeats > 0)
            name = mg_perfetto_name(packet, packet->buffer->str);
        add_value(packet, name, (char)(index < MAX_FIELDS ? layout->marks[index] : 0), field);
    }
    return layout->name;
}

/* Takes the fields added so far. */
static void enqueue(MgPerfettoBundles *bundles, MgKernelQueue queue, uint64_t ticks,
                    MgQueuedEvent event)
{
    MgPerfettoPacket *packet = bundles->packet;
    BundleCpu *cpu = &bundles->cpus.items[bundles->cpu];
    event.fields = mg_builder_take_fields(packet->builder);
    packet->n_records++;
    packet->has_time = mg_perfetto_clocks_convert(&packet->clocks, 0, bundles->clock,
                                                  ticks + bundles->shift, &event.time);
    if (!mg_perfetto_check_time(packet))
        return;
    bundles->first_time = MIN(bundles->first_time, event.time);
    cpu->last_time = cpu->has_time ? MAX(cpu->last_time, event.time) : event.time;
    cpu->has_time = true;
    mg_perfetto_kernel_add(bundles->kernel, bundles->cpu, queue, event);
}

static MgEventContext get_context(uint64_t flags)
{
    return (flags & IN_INTERRUPT) != 0 ? MG_CONTEXT_INTERRUPT : MG_CONTEXT_THREAD;
}

static void add_event(MgPerfettoBundles *bundles, MgSpan bytes)
{
    MgQueuedEvent event = {.tid = MG_NO_TID};
    MgProtoField body = {0};
    uint64_t ticks = 0;
    MgProtoCursor cursor = mg_proto_open(bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.wire == MG_PROTO_BYTES)
            body = field;
        else if (field.number == EVENT_TIME)
            ticks = field.value;
        else if (field.number == EVENT_TID)
            event.tid = (int32_t)field.value;
        else if (field.number == EVENT_FLAGS)
            event.context = get_context(field.value);
    }
    if (body.number == 0) {
        mg_perfetto_count_unread(bundles->packet, "ftrace_events");
        return;
    }
    event.name = add_fields(bundles, body);
    enqueue(bundles, MG_QUEUE_EVENTS, ticks, event);
}

static uint64_t get_cell(const MgPerfettoBundles *bundles, int column, size_t row)
{
    return row < bundles->columns[column].length ? bundles->columns[column].items[row] : 0;
}

static void add_command(const MgPerfettoBundles *bundles, MgStringId field, MgStringId command)
{
    if (command != MG_NONE)
        mg_builder_add_field(bundles->packet->builder, field, MG_FIELD_TEXT,
                             (MgFieldValue){.text = command});
}

static MgStringId get_command(const MgPerfettoBundles *bundles, int column, size_t row)
{
    const uint64_t index = get_cell(bundles, column, row);
    return index < bundles->columns[COMMAND].length
               ? (MgStringId)bundles->columns[COMMAND].items[index]
               : MG_NONE;
}

static void add_switches(MgPerfettoBundles *bundles)
{
    MgBuilder *builder = bundles->packet->builder;
    const EventLayout *layout = get_layout(bundles, SWITCH);
    const MgStringId *names = layout->fields;
    BundleCpu *cpu = &bundles->cpus.items[bundles->cpu];
    uint64_t ticks = 0;
    for (size_t row = 0; row < bundles->columns[SWITCH_TIMES].length; row++) {
        const MgQueuedEvent event = {.tid = cpu->tid, .name = layout->name};
        add_command(bundles, names[PREV_COMM], cpu->tid != MG_NO_TID ? cpu->command : MG_NONE);
        mg_builder_add_integer(builder, names[PREV_PID], cpu->tid);
        if (cpu->tid != MG_NO_TID)
            mg_builder_add_integer(builder, names[PREV_PRIO], cpu->priority);
        mg_builder_add_integer(builder, names[PREV_STATE],
                               (int64_t)get_cell(bundles, SWITCH_STATES, row));
        cpu->tid = (int32_t)get_cell(bundles, SWITCH_TIDS, row);
        cpu->priority = (int32_t)get_cell(bundles, SWITCH_PRIORITIES, row);
        cpu->command = get_command(bundles, SWITCH_COMMANDS, row);
        add_command(bundles, names[NEXT_COMM], cpu->command);
        mg_builder_add_integer(builder, names[NEXT_PID], cpu->tid);
        mg_builder_add_integer(builder, names[NEXT_PRIO], cpu->priority);
        enqueue(bundles, MG_QUEUE_SWITCHES, ticks += get_cell(bundles, SWITCH_TIMES, row), event);
    }
}

static void add_wakings(MgPerfettoBundles *bundles)
{
    MgBuilder *builder = bundles->packet->builder;
    const EventLayout *layout = get_layout(bundles, WAKING);
    const MgStringId *names = layout->fields;
    uint64_t ticks = 0;
    for (size_t row = 0; row < bundles->columns[WAKING_TIMES].length; row++) {
        MgQueuedEvent event = {.tid = MG_NO_TID, .name = layout->name};
        if (row < bundles->columns[WAKING_FLAGS].length)
            event.context = get_context(get_cell(bundles, WAKING_FLAGS, row));
        add_command(bundles, names[COMM], get_command(bundles, WAKING_COMMANDS, row));
        mg_builder_add_integer(builder, names[PID], (int32_t)get_cell(bundles, WAKING_TIDS, row));
        mg_builder_add_integer(builder, names[PRIO],
                               (int32_t)get_cell(bundles, WAKING_PRIORITIES, row));
        mg_builder_add_integer(builder, names[TARGET_CPU],
                               (int32_t)get_cell(bundles, WAKING_CPUS, row));
        enqueue(bundles, MG_QUEUE_WAKINGS, ticks += get_cell(bundles, WAKING_TIMES, row), event);
    }
}

static void add_compact(MgPerfettoBundles *bundles, MgSpan compact)
{
    for (int i = 0; i < N_COLUMNS; i++)
        bundles->columns[i].length = 0;
    MgProtoCursor cursor = mg_proto_open(compact);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == COMMAND)
            mg_vector_push(&bundles->columns[COMMAND],
                           mg_builder_intern(bundles->packet->builder, field.bytes));
        else if (field.number < N_COLUMNS)
            mg_perfetto_ids_append(&bundles->columns[field.number], field, MG_PROTO_VARINT);
    }
    add_switches(bundles);
    add_wakings(bundles);
}

void mg_perfetto_bundles_add(MgPerfettoBundles *bundles, MgSpan bundle)
{
    uint64_t facts[BOOT_TIME + 1] = {0};
    MgProtoCursor cursor = mg_proto_open(bundle);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == DESCRIPTION)
            describe_event(bundles, field.bytes);
        else if (field.number <= BOOT_TIME)
            facts[field.number] = field.value;
    }
    if (facts[CPU] >= MG_MAX_CPUS) {
        mg_perfetto_count_unread(bundles->packet, "ftrace_events");
        return;
    }
    bundles->cpu = (uint32_t)facts[CPU];
    bundles->clock =
        facts[CLOCK] == ON_RAW_CLOCK ? MG_PERFETTO_MONOTONIC_RAW : MG_PERFETTO_BOOT_TIME;
    bundles->shift = facts[CLOCK] != ON_RAW_CLOCK ? facts[BOOT_TIME] - facts[OWN_TIME] : 0;
    bundles->first_time = MG_TIME_MAX;
    mg_vector_cover(&bundles->cpus, bundles->cpu, (BundleCpu){MG_NO_TID});
    const BundleCpu before = bundles->cpus.items[bundles->cpu];
    if (facts[HAS_LOST] != 0)
        bundles->cpus.items[bundles->cpu].tid = MG_NO_TID;
    cursor = mg_proto_open(bundle);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == EVENT)
            add_event(bundles, field.bytes);
        else if (field.number == COMPACT)
            add_compact(bundles, field.bytes);
    }
    if (facts[HAS_LOST] != 0 && before.has_time)
        mg_perfetto_kernel_add(
            bundles->kernel, bundles->cpu, MG_QUEUE_LOSSES,
            (MgQueuedEvent){before.last_time, (MgFieldsId)bundles->first_time, .is_loss = true});
}
