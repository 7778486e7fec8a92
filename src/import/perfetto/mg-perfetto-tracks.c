#include "import/perfetto/mg-perfetto-tracks.h"

#include <math.h>

/* Which also ends a circle of parents. */
#define MAX_TRACK_DEPTH 64
/* Keys for the threads that old writers name without a track. */
#define THREAD_UUIDS UINT64_C(0x9E3779B900000000)

enum {
    TRACK_UUID = 1,
    TRACK_NAME,
    TRACK_PROCESS,
    TRACK_THREAD,
    TRACK_PARENT,
    TRACK_CHROME_PROCESS,
    TRACK_CHROME_THREAD,
    TRACK_COUNTER,
    TRACK_STATIC_NAME = 10,
    TRACK_ATRACE_NAME = 13,
};
enum {
    TASK_PID = 1,
    THREAD_TID,
    THREAD_NAME = 5
};
enum {
    PROCESS_COMMAND = 2,
    PROCESS_NAME = 6,
    CHROME_TYPE = 1
};
enum {
    COUNTER_TYPE = 1,
    COUNTER_MULTIPLIER = 4,
    COUNTER_IS_INCREMENTAL
};
enum {
    COUNTS_THREAD_TIME = 1,
    COUNTS_INSTRUCTIONS
};

/* Chrome leaves out names that its types tell. */
static const char *const process_types[] = {NULL,     "Browser",       "Renderer",   "Utility",
                                            "Zygote", "SandboxHelper", "GPU Process"};
static const char *const thread_types[] = {[1] = "CrProcessMain",
                                           [2] = "ChromeIOThread",
                                           [3] = "ThreadPoolBackgroundWorker",
                                           [4] = "ThreadPoolForegroundWorker",
                                           [7] = "ThreadPoolServiceThread",
                                           [8] = "Compositor",
                                           [9] = "VizCompositorThread",
                                           [10] = "CompositorTileWorker",
                                           [12] = "NetworkService",
                                           [13] = "Chrome_ChildIOThread",
                                           [14] = "Chrome_IOThread",
                                           [15] = "CrBrowserMain",
                                           [16] = "CrRendererMain",
                                           [17] = "CrUtilityMain",
                                           [18] = "CrGpuMain"};

void mg_perfetto_tracks_clear(MgPerfettoTracks *tracks)
{
    for (size_t i = 0; i < tracks->items.length; i++)
        g_free(tracks->items.items[i].cpu_starts.items);
    g_free(tracks->items.items);
    mg_int_map_clear(&tracks->by_uuid);
}

MgPerfettoTrack *mg_perfetto_tracks_find(MgPerfettoTracks *tracks, uint64_t uuid)
{
    const uint32_t index = mg_int_map_get(&tracks->by_uuid, uuid);
    if (G_LIKELY(index != MG_NONE))
        return &tracks->items.items[index];
    mg_int_map_set(&tracks->by_uuid, uuid, (uint32_t)tracks->items.length);
    mg_vector_push(&tracks->items,
                   (MgPerfettoTrack){uuid, 0, MG_NONE, MG_NONE, MG_NO_TID, .resource = MG_NONE,
                                     .slices = MG_NONE, .values = MG_NONE, .multiplier = 1});
    return &mg_vector_last(&tracks->items);
}

MgPerfettoTrack *mg_perfetto_tracks_find_thread(MgPerfettoTracks *tracks, MgThreadId thread)
{
    MgPerfettoTrack *track = mg_perfetto_tracks_find(tracks, THREAD_UUIDS | thread);
    track->thread = thread;
    track->is_described = true;
    return track;
}

MgThreadId mg_perfetto_describe_thread(MgPerfettoPacket *packet, MgSpan descriptor)
{
    const MgThreadId id =
        mg_perfetto_find_thread(packet, (int32_t)mg_proto_find(descriptor, TASK_PID).value,
                                (int64_t)mg_proto_find(descriptor, THREAD_TID).value);
    const MgSpan name = mg_proto_find(descriptor, THREAD_NAME).bytes;
    if (name.length > 0)
        packet->tasks->threads.items[id].name = mg_builder_intern(packet->builder, name);
    return id;
}

int64_t mg_perfetto_describe_process(MgPerfettoPacket *packet, MgSpan descriptor)
{
    const int64_t pid = (int32_t)mg_proto_find(descriptor, TASK_PID).value;
    MgSpan name = mg_proto_find(descriptor, PROCESS_NAME).bytes;
    MgProtoCursor cursor = mg_proto_open(descriptor);
    for (MgProtoField field; name.length == 0 && mg_proto_next(&cursor, &field);)
        name = field.number == PROCESS_COMMAND ? field.bytes : name;
    if (name.length > 0)
        mg_tasks_get_process(packet->tasks, pid)->name = mg_builder_intern(packet->builder, name);
    return pid;
}

static void describe_counter(MgPerfettoPacket *packet, MgPerfettoTrack *track, MgSpan counter)
{
    const uint64_t type = mg_proto_find(counter, COUNTER_TYPE).value;
    const int64_t multiplier = (int64_t)mg_proto_find(counter, COUNTER_MULTIPLIER).value;
    track->is_counter = true;
    track->is_thread_time = type == COUNTS_THREAD_TIME;
    track->is_incremental = mg_proto_find(counter, COUNTER_IS_INCREMENTAL).value != 0;
    track->multiplier = (double)MAX(multiplier, 1);
    if (track->name == MG_NONE && (track->is_thread_time || type == COUNTS_INSTRUCTIONS))
        track->name = mg_perfetto_name(packet, track->is_thread_time ? "thread_time"
                                                                     : "thread_instruction_count");
}

static void name_by_type(MgPerfettoPacket *packet, MgStringId *name, MgProtoField descriptor,
                         const char *const *types, size_t n_types)
{
    const uint64_t type = mg_proto_find(descriptor.bytes, CHROME_TYPE).value;
    if (*name == MG_NONE && type < n_types && types[type] != NULL)
        *name = mg_perfetto_name(packet, types[type]);
}

void mg_perfetto_tracks_describe(MgPerfettoTracks *tracks, MgSpan descriptor)
{
    MgPerfettoPacket *packet = tracks->packet;
    MgProtoField fields[TRACK_ATRACE_NAME + 1] = {0};
    MgProtoCursor cursor = mg_proto_open(descriptor);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == TRACK_STATIC_NAME || field.number == TRACK_ATRACE_NAME)
            field.number = TRACK_NAME;
        if (field.number < G_N_ELEMENTS(fields))
            fields[field.number] = field;
    }
    MgPerfettoTrack *track = mg_perfetto_tracks_find(tracks, fields[TRACK_UUID].value);
    track->is_described = true;
    if (fields[TRACK_PARENT].number != 0)
        track->parent = fields[TRACK_PARENT].value;
    if (fields[TRACK_NAME].bytes.length > 0)
        track->name = mg_builder_intern(packet->builder, fields[TRACK_NAME].bytes);
    if (fields[TRACK_COUNTER].number != 0) {
        describe_counter(packet, track, fields[TRACK_COUNTER].bytes);
    } else if (fields[TRACK_THREAD].number != 0) {
        track->thread = mg_perfetto_describe_thread(packet, fields[TRACK_THREAD].bytes);
        MgStringId *name = &packet->tasks->threads.items[track->thread].name;
        *name = *name != MG_NONE ? *name : track->name;
        name_by_type(packet, name, fields[TRACK_CHROME_THREAD], thread_types,
                     G_N_ELEMENTS(thread_types));
    } else if (fields[TRACK_PROCESS].number != 0) {
        track->pid = mg_perfetto_describe_process(packet, fields[TRACK_PROCESS].bytes);
        MgStringId *name = &mg_tasks_get_process(packet->tasks, track->pid)->name;
        *name = *name != MG_NONE ? *name : track->name;
        name_by_type(packet, name, fields[TRACK_CHROME_PROCESS], process_types,
                     G_N_ELEMENTS(process_types));
    }
}

static MgResourceId place_track(MgPerfettoTracks *tracks, MgPerfettoTrack *track, int depth);

/* A named track below a thread lies beside it, since a resource with states is best a leaf. */
static MgResourceId place_parent(MgPerfettoTracks *tracks, const MgPerfettoTrack *track, int depth)
{
    MgTasks *tasks = tracks->packet->tasks;
    const uint32_t index = mg_int_map_get(&tracks->by_uuid, track->parent);
    if (track->parent == 0 || index == MG_NONE || depth == MAX_TRACK_DEPTH)
        return tasks->host;
    MgPerfettoTrack *parent = &tracks->items.items[index];
    if (parent->thread != MG_NONE && track->name != MG_NONE && !track->is_counter)
        return mg_tasks_get_process_resource(tasks, tasks->threads.items[parent->thread].pid);
    return place_track(tracks, parent, depth + 1);
}

static MgResourceId place_track(MgPerfettoTracks *tracks, MgPerfettoTrack *track, int depth)
{
    MgTasks *tasks = tracks->packet->tasks;
    if (track->resource != MG_NONE)
        return track->resource;
    MgResourceId resource = tasks->host;
    if (track->thread != MG_NONE) {
        resource = mg_tasks_get_resource(tasks, track->thread);
    } else if (track->pid != MG_NO_TID) {
        resource = mg_tasks_get_process_resource(tasks, track->pid);
    } else if (!track->is_described && track->uuid != 0) {
        track->was_used_early = true;
        resource = mg_builder_add_resource(tasks->builder, resource, mg_span(""), mg_span("track"));
    } else {
        resource = place_parent(tracks, track, depth);
        if (track->name != MG_NONE && !track->is_counter) {
            g_autofree char *name = g_strdup(mg_builder_get_string(tasks->builder, track->name));
            resource = mg_builder_ensure_resource(tasks->builder, resource, mg_span(name),
                                                  mg_span("track"));
        }
    }
    return track->resource = resource;
}

MgResourceId mg_perfetto_tracks_get_resource(MgPerfettoTracks *tracks, MgPerfettoTrack *track)
{
    return place_track(tracks, track, 0);
}

double mg_perfetto_tracks_count(MgPerfettoTracks *tracks, MgPerfettoTrack *track, double amount)
{
    MgPerfettoPacket *packet = tracks->packet;
    const uint64_t writer = mg_pair_key(packet->sequence->id, packet->sequence->generation);
    const double value = amount * track->multiplier +
                         (track->is_incremental && track->summed_by == writer ? track->sum : 0);
    if (!isfinite(value)) {
        mg_perfetto_repair(packet, &mg_repair_bad_value);
        return NAN;
    }
    track->sum = value;
    track->summed_by = writer;
    if (track->values == MG_NONE)
        track->values = mg_builder_get_lane(
            packet->builder, MG_RECORD_VARIABLE, place_track(tracks, track, 0),
            track->name != MG_NONE ? track->name : mg_perfetto_name(packet, "counter"));
    mg_builder_set_variable(packet->builder, track->values, packet->time, value);
    return value;
}

static void place_late(MgPerfettoTracks *tracks, const MgPerfettoTrack *track)
{
    MgTasks *tasks = tracks->packet->tasks;
    MgThread *thread = track->thread != MG_NONE ? &tasks->threads.items[track->thread] : NULL;
    if (thread != NULL && thread->resource == MG_NONE) {
        thread->resource = track->resource;
        return;
    }
    const int64_t pid = thread != NULL ? thread->pid : track->pid;
    g_autofree char *name = track->name != MG_NONE
                                ? g_strdup(mg_builder_get_string(tasks->builder, track->name))
                                : g_strdup_printf("track %" G_GUINT64_FORMAT, track->uuid);
    mg_builder_rename_resource(tasks->builder, track->resource, mg_span(name), mg_span("track"));
    mg_builder_move_resource(tasks->builder, track->resource,
                             pid != MG_NO_TID ? mg_tasks_get_process_resource(tasks, pid)
                                              : place_parent(tracks, track, 0));
}

void mg_perfetto_tracks_finish(MgPerfettoTracks *tracks)
{
    for (size_t i = 0; i < tracks->items.length; i++) {
        if (tracks->items.items[i].was_used_early)
            place_late(tracks, &tracks->items.items[i]);
    }
}
