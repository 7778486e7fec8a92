/* Perfetto's protobuf: a run of packets, each of which belongs to one writer's sequence and holds
 * one sort of data. */
#include "import/perfetto/mg-perfetto-events.h"

#include "base/mg-i18n.h"
#include "import/bytes/mg-source.h"
#include "import/mg-foreign.h"
#include "import/perfetto/mg-perfetto-bundles.h"
#include "import/perfetto/mg-perfetto-frames.h"
#include "import/perfetto/mg-perfetto-inflate.h"
#include "import/perfetto/mg-perfetto-system.h"

/* Perfetto's own limit. */
#define MAX_PACKET_BYTES ((size_t)256 << 20)
#define PACKETS_LOOKED_AT 32

enum {
    PACKET = 1,
    FTRACE = 1,
    PROCESS_TREE,
    TRUSTED_UID,
    CLOCK_SNAPSHOT = 6,
    SYSTEM_STATS,
    TIME,
    PROCESS_STATS,
    SEQUENCE,
    TRACK_EVENT,
    INTERNED,
    FLAGS,
    IS_CLEARED = 41,
    FOLLOWS_LOSS,
    PROCESS,
    THREAD,
    COMPRESSED = 50,
    STREAMED_SAMPLES = 54,
    CLOCK = 58,
    DEFAULTS,
    TRACK,
    PERF_SAMPLE = 66,
    FRAME = 76,
    MACHINE = 98,
    ZSTD_COMPRESSED = 133,
};
enum {
    STATE_CLEARED = 1,
    NEEDS_STATE = 2,
    THREAD_MICROSECONDS = 6
};

static const MgRepairSort malformed = {"malformed-packet",
                                       N_("A packet is malformed; it was skipped.")};
static const MgRepairSort damaged = {
    "damaged-file", N_("The file is damaged; all that follows the damage was left out.")};
static const MgRepairSort orphaned = {
    "orphaned-packet", N_("A packet depends on earlier ones that the tracer lost or overwrote; it "
                          "was skipped. Record with a larger buffer.")};

/* The data that is not read. Those without a name describe the recording, and hold no records. */
static const struct {
    uint32_t number;
    const char *name;
} others[] = {
    {33},
    {34},
    {35},
    {36},
    {45},
    {47},
    {48},
    {51},
    {67},
    {69},
    {72},
    {78},
    {89},
    {90},
    {123},
    {124},
    {126},
    {128},
    {4, "inode_file_map"},
    {5, "chrome_events"},
    {37, "profile_packet"},
    {38, "battery"},
    {39, "android_log"},
    {40, "power_rails"},
    {46, "trigger"},
    {52, "gpu_counter_event"},
    {53, "gpu_render_stage_event"},
    {56, "heap_graph"},
    {57, "graphics_frame_event"},
    {61, "module_symbols"},
    {64, "deobfuscation_mapping"},
    {68, "smaps_packet"},
    {70, "initial_display_state"},
    {71, "gpu_mem_total_event"},
    {73, "memory_tracker_snapshot"},
    {77, "android_energy_estimation_breakdown"},
    {82, "translation_table"},
    {83, "android_game_intervention_list"},
    {84, "statsd_atom"},
    {86, "android_system_property"},
    {91, "entity_state_residency"},
    {95, "etw_events"},
    {99, "v8_js_code"},
    {115, "kernel_wakelock_data"},
    {117, "generic_kernel_task_state_event"},
    {132, "journald_event"},
    {135, "stack_sample"},
};

typedef struct {
    MgPerfettoPacket packet;
    MgIntMap sequence_by_id;
    MG_VECTOR(MgPerfettoSequence) sequences;
    MgPerfettoTracks tracks;
    MgPerfettoEvents *events;
    MgPerfettoKernel *kernel;
    MgPerfettoBundles *bundles;
    MgPerfettoFrames frames;
    MgInflated inflated;
    bool is_inflating;
    uint64_t n_inflated; /* bytes */
} PerfettoReader;

/* What a packet says of itself. */
typedef struct {
    uint32_t sequence;
    uint32_t clock;
    uint64_t flags;
    uint64_t ticks;
    bool has_ticks;
    bool follows_loss;
    bool is_remote;
    MgSpan defaults;
    bool interns;
    MgProtoField data;
} PacketHead;

static void count_other(MgPerfettoPacket *packet, uint32_t number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (others[i].number != number)
            continue;
        if (others[i].name != NULL)
            mg_perfetto_count_unread(packet, others[i].name);
        return;
    }
    g_string_printf(packet->buffer, "packet field %u", number);
    mg_perfetto_count_unread(packet, packet->buffer->str);
}

static void read_packet(PerfettoReader *reader, MgSpan bytes);

static void read_compressed(PerfettoReader *reader, MgSpan data)
{
    const uint64_t allowed = MG_EXPANSION_GRACE + MG_MAX_EXPANSION * reader->packet.place.line;
    if (reader->is_inflating || reader->n_inflated >= allowed) {
        mg_perfetto_repair(&reader->packet, &malformed);
        return;
    }
    const bool is_whole = mg_perfetto_inflate(data, MAX_PACKET_BYTES, &reader->inflated);
    reader->n_inflated += reader->inflated.length;
    reader->is_inflating = true;
    MgProtoCursor cursor = mg_proto_open((MgSpan){reader->inflated.items, reader->inflated.length});
    for (MgProtoField field; mg_proto_next(&cursor, &field);)
        read_packet(reader, field.bytes);
    reader->is_inflating = false;
    if (!is_whole || cursor.status != MG_PROTO_OK)
        mg_perfetto_repair(&reader->packet, &malformed);
}

static void read_data(PerfettoReader *reader, MgProtoField data)
{
    MgPerfettoPacket *packet = &reader->packet;
    switch (data.number) {
    case 0:
    case CLOCK_SNAPSHOT:
        break;
    case TRACK_EVENT:
        mg_perfetto_events_add(reader->events, data.bytes);
        break;
    case FTRACE:
        mg_perfetto_bundles_add(reader->bundles, data.bytes);
        break;
    case TRACK:
        mg_perfetto_tracks_describe(&reader->tracks, data.bytes);
        break;
    case THREAD:
        packet->sequence->thread = mg_perfetto_describe_thread(packet, data.bytes);
        packet->sequence->microseconds = mg_proto_find(data.bytes, THREAD_MICROSECONDS).value;
        break;
    case PROCESS:
        mg_perfetto_describe_process(packet, data.bytes);
        break;
    case PROCESS_TREE:
        mg_perfetto_add_process_tree(packet, data.bytes);
        break;
    case PROCESS_STATS:
        mg_perfetto_add_process_stats(packet, data.bytes);
        break;
    case SYSTEM_STATS:
        mg_perfetto_add_system_stats(packet, data.bytes);
        break;
    case PERF_SAMPLE:
        mg_perfetto_add_perf_sample(packet, data.bytes);
        break;
    case STREAMED_SAMPLES:
        mg_perfetto_add_streamed_samples(packet, data.bytes);
        break;
    case FRAME:
        mg_perfetto_frames_add(&reader->frames, packet, data.bytes);
        break;
    case COMPRESSED:
    case ZSTD_COMPRESSED:
        read_compressed(reader, data.bytes);
        break;
    default:
        count_other(packet, data.number);
    }
}

static bool read_head(MgSpan bytes, PacketHead *head)
{
    *head = (PacketHead){0};
    MgProtoCursor cursor = mg_proto_open(bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == INTERNED) {
            head->interns = true;
        } else if (field.number == DEFAULTS) {
            head->defaults = field.bytes;
        } else if (field.wire == MG_PROTO_BYTES) {
            head->data = field;
        } else if (field.number == TIME) {
            head->ticks = field.value;
            head->has_ticks = true;
        } else if (field.number == SEQUENCE) {
            head->sequence = (uint32_t)field.value;
        } else if (field.number == FLAGS || field.number == IS_CLEARED) {
            head->flags |= field.value;
        } else if (field.number == CLOCK) {
            head->clock = (uint32_t)field.value;
        } else {
            head->follows_loss |= field.number == FOLLOWS_LOSS && field.value != 0;
            head->is_remote |= field.number == MACHINE && field.value != 0;
        }
    }
    return cursor.status == MG_PROTO_OK;
}

/* A sequence's first packet always says that it follows a loss. */
static void enter_sequence(PerfettoReader *reader, PacketHead *head)
{
    MgPerfettoPacket *packet = &reader->packet;
    if (packet->sequence == NULL || packet->sequence->id != head->sequence) {
        uint32_t index = mg_int_map_get(&reader->sequence_by_id, head->sequence);
        if (index == MG_NONE) {
            index = (uint32_t)reader->sequences.length;
            mg_int_map_set(&reader->sequence_by_id, head->sequence, index);
            mg_vector_push(&reader->sequences,
                           (MgPerfettoSequence){head->sequence, .thread = MG_NONE});
            head->follows_loss = false;
        }
        packet->sequence = &reader->sequences.items[index];
    }
    packet->sequence->is_intact &= !head->follows_loss;
    if ((head->flags & STATE_CLEARED) != 0)
        mg_perfetto_sequence_restart(packet->sequence);
    if (head->defaults.data != NULL)
        mg_perfetto_set_defaults(packet->sequence, head->defaults);
}

static void intern_all(MgPerfettoPacket *packet, MgSpan bytes)
{
    MgProtoCursor cursor = mg_proto_open(bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == INTERNED)
            mg_perfetto_intern(packet, field.bytes);
    }
}

static void read_packet(PerfettoReader *reader, MgSpan bytes)
{
    MgPerfettoPacket *packet = &reader->packet;
    PacketHead head;
    if (!read_head(bytes, &head)) {
        mg_perfetto_repair(packet, &malformed);
        return;
    }
    if (head.is_remote) {
        mg_perfetto_count_unread(packet, "machine_id");
        return;
    }
    enter_sequence(reader, &head);
    MgPerfettoSequence *sequence = packet->sequence;
    if (head.data.number == CLOCK_SNAPSHOT)
        mg_perfetto_clocks_add_snapshot(&packet->clocks, sequence->id, head.data.bytes);
    const bool is_orphan = (head.flags & NEEDS_STATE) != 0 && !sequence->is_intact;
    packet->has_time = head.has_ticks && !is_orphan && head.data.number != CLOCK_SNAPSHOT &&
                       mg_perfetto_clocks_convert(&packet->clocks, sequence->id,
                                                  head.clock != 0 ? head.clock : sequence->clock,
                                                  head.ticks, &packet->time);
    const MgTime time = packet->has_time ? packet->time : sequence->last_time;
    if (head.follows_loss)
        mg_builder_add_gap(packet->builder,
                           (MgGap){sequence->last_time, time, packet->tasks->host});
    sequence->last_time = time;
    if (is_orphan) {
        mg_perfetto_repair(packet, &orphaned);
        return;
    }
    if (head.interns)
        intern_all(packet, bytes);
    read_data(reader, head.data);
}

static void read_packets(PerfettoReader *reader, MgInput *input)
{
    MgPerfettoPacket *packet = &reader->packet;
    uint64_t offset = 0;
    for (bool has_more = true; has_more && mg_builder_check(packet->builder, NULL);) {
        const MgSpan head = mg_input_get_head(input);
        MgProtoCursor cursor = mg_proto_open(head);
        bool is_packet = true;
        for (MgProtoField field; is_packet;) {
            packet->place.line = offset + (uint64_t)(cursor.at - head.data) + 1;
            if (!mg_proto_next(&cursor, &field))
                break;
            is_packet = field.number == PACKET && field.wire == MG_PROTO_BYTES;
            if (is_packet)
                read_packet(reader, field.bytes);
        }
        const size_t left = (size_t)(cursor.end - cursor.at);
        if (!is_packet || cursor.status == MG_PROTO_MALFORMED || left > MAX_PACKET_BYTES) {
            mg_perfetto_repair(packet, &damaged);
            return;
        }
        offset += head.length - left;
        mg_input_consume(input, head.length - left);
        has_more = mg_input_fetch(input);
        if (!has_more && left > 0)
            mg_perfetto_repair(packet, &mg_repair_cut_record);
    }
}

static void finish(PerfettoReader *reader)
{
    MgPerfettoPacket *packet = &reader->packet;
    mg_perfetto_tracks_finish(&reader->tracks);
    mg_perfetto_kernel_finish(reader->kernel);
    MgTime first = 0;
    MgTime last = 0;
    mg_builder_get_input_span(packet->builder, &first, &last);
    mg_perfetto_events_finish(reader->events, last);
    mg_perfetto_frames_finish(&reader->frames, packet, last);
    mg_perfetto_report_unread(packet);
    mg_builder_count_records(packet->builder, packet->n_records);
}

static void reader_clear(PerfettoReader *reader)
{
    MgPerfettoPacket *packet = &reader->packet;
    for (size_t i = 0; i < reader->sequences.length; i++)
        mg_perfetto_sequence_clear(&reader->sequences.items[i]);
    g_free(reader->sequences.items);
    mg_int_map_clear(&reader->sequence_by_id);
    mg_perfetto_tracks_clear(&reader->tracks);
    mg_perfetto_events_free(reader->events);
    mg_perfetto_bundles_free(reader->bundles);
    mg_perfetto_kernel_free(reader->kernel);
    mg_perfetto_frames_clear(&reader->frames);
    g_free(reader->inflated.items);
    mg_perfetto_clocks_clear(&packet->clocks);
    mg_int_map_clear(&packet->threads);
    mg_strings_clear(&packet->unread_names);
    g_free(packet->unread_counts.items);
    g_string_free(packet->buffer, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PerfettoReader, reader_clear)

static bool refuse(const MgPerfettoPacket *packet, GError **error)
{
    if (packet->unread_counts.length > 0)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s holds only data that Margay does not read, such as “%s”. Record track "
                         "events, ftrace or stack samples."),
                       packet->job->name, mg_strings_get(&packet->unread_names, 0));
    return mg_job_fail_empty(packet->job, error);
}

static bool read_perfetto(const MgImportJob *job, MgInput *input, GError **error)
{
    g_auto(PerfettoReader) reader = {{job, job->builder, mg_job_get_tasks(job, mg_span("")),
                                      .buffer = g_string_new(NULL),
                                      .place = {job->label, 0, true}}};
    reader.tracks.packet = &reader.packet;
    reader.events = mg_perfetto_events_new(&reader.tracks);
    reader.kernel = mg_perfetto_kernel_new(&reader.packet);
    reader.bundles = mg_perfetto_bundles_new(&reader.packet, reader.kernel);
    read_packets(&reader, input);
    if (!mg_input_finish(input, reader.packet.place, error))
        return false;
    finish(&reader);
    return mg_builder_check(job->builder, error) && mg_progress_check(job->progress, error) &&
           (reader.packet.n_records > 0 || refuse(&reader.packet, error));
}

/* pprof and OTLP also begin with field 1, but theirs have no fields that are numbered so high, and
 * no CPU's number where a bundle has. */
static bool looks_like_packet(MgSpan bytes)
{
    bool is_telling = false;
    MgProtoCursor cursor = mg_proto_open(bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        const MgProtoField cpu = mg_proto_find(field.bytes, 1);
        is_telling |= field.number > TRUSTED_UID ||
                      (field.number == FTRACE && cpu.number != 0 && cpu.wire == MG_PROTO_VARINT);
    }
    return is_telling && cursor.status == MG_PROTO_OK;
}

static bool recognise_perfetto(MgHead head)
{
    bool has_packet = false;
    MgProtoCursor cursor = mg_proto_open(head.bytes);
    MgProtoField field;
    for (int i = 0; i < PACKETS_LOOKED_AT && mg_proto_next(&cursor, &field); i++) {
        if (field.number != PACKET || field.wire != MG_PROTO_BYTES)
            return has_packet && i > 2;
        has_packet |= looks_like_packet(field.bytes);
    }
    /* A first packet that is longer than the head is a compressed one. */
    uint64_t tag = 0;
    uint64_t inner = 0;
    if (!has_packet && cursor.status == MG_PROTO_CUT && mg_proto_read_varint(&cursor, &tag) &&
        mg_proto_read_varint(&cursor, &inner) && mg_proto_read_varint(&cursor, &inner))
        has_packet = tag == (PACKET << 3 | MG_PROTO_BYTES) &&
                     (inner == (COMPRESSED << 3 | MG_PROTO_BYTES) ||
                      inner == (ZSTD_COMPRESSED << 3 | MG_PROTO_BYTES));
    /* A trace may be mostly names, but text is never a run of packets to its very end. */
    return has_packet && (cursor.status == MG_PROTO_OK || mg_head_is_binary(head));
}

const MgReader mg_perfetto_reader = {
    "perfetto", recognise_perfetto, read_perfetto, .shares_tasks = true, .allows_disorder = true,
};
