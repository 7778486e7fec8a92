#include "import/perfetto/mg-perfetto-frames.h"

enum {
    EXPECTED_DISPLAY = 1,
    ACTUAL_DISPLAY,
    EXPECTED_SURFACE,
    ACTUAL_SURFACE,
    FRAME_END
};
enum {
    COOKIE = 1,
    TOKEN,
    DISPLAY_PID,
    DISPLAY_JANK = 7
};
enum {
    SURFACE_DISPLAY_TOKEN = 3,
    SURFACE_PID,
    SURFACE_LAYER,
    SURFACE_JANK = 9
};
enum {
    NO_JANK = 1
};

void mg_perfetto_frames_clear(MgPerfettoFrames *frames)
{
    g_free(frames->slices.items);
    g_free(frames->surfaces.items);
    mg_int_map_clear(&frames->displays);
    mg_int_map_clear(&frames->expected);
    mg_int_map_clear(&frames->repeats);
}

static void begin_frame(MgPerfettoFrames *frames, MgPerfettoPacket *packet, MgProtoField frame,
                        MgJsonPoint point)
{
    MgBuilder *builder = packet->builder;
    const bool is_surface = frame.number >= EXPECTED_SURFACE;
    const bool is_actual = frame.number == ACTUAL_DISPLAY || frame.number == ACTUAL_SURFACE;
    const uint64_t token = mg_proto_find(frame.bytes, TOKEN).value;
    const uint64_t pid = mg_proto_find(frame.bytes, is_surface ? SURFACE_PID : DISPLAY_PID).value;
    const uint64_t jank =
        mg_proto_find(frame.bytes, is_surface ? SURFACE_JANK : DISPLAY_JANK).value;
    if (frame.number == EXPECTED_SURFACE) {
        const uint64_t key = mg_pair_key((uint32_t)pid, (uint32_t)token);
        if (mg_int_map_get(&frames->expected, key) != MG_NONE) {
            mg_int_map_set(&frames->repeats, point.id, true);
            return;
        }
        mg_int_map_set(&frames->expected, key, true);
    }
    mg_builder_add_integer(builder, mg_perfetto_name(packet, "token"), (int64_t)token);
    if (is_surface)
        mg_builder_add_text(builder, mg_perfetto_name(packet, "layer_name"),
                            mg_proto_find(frame.bytes, SURFACE_LAYER).bytes);
    if (is_actual)
        mg_builder_add_integer(builder, mg_perfetto_name(packet, "jank_type"), (int64_t)jank);
    point.fields = mg_builder_take_fields(builder);
    point.kind = mg_builder_intern_kind(builder, mg_span(!is_actual       ? "Expected frame"
                                                         : jank > NO_JANK ? "Janky frame"
                                                                          : "Frame"));
    point.resource = mg_builder_ensure_resource(
        builder, mg_tasks_get_process_resource(packet->tasks, (int32_t)pid),
        mg_span(is_actual ? "Actual Timeline" : "Expected Timeline"), mg_span("track"));
    if (frame.number == ACTUAL_DISPLAY)
        mg_int_map_set(&frames->displays, token, (uint32_t)frames->slices.length);
    mg_vector_push(&frames->slices, point);
    point.id = mg_proto_find(frame.bytes, SURFACE_DISPLAY_TOKEN).value;
    if (frame.number == ACTUAL_SURFACE)
        mg_vector_push(&frames->surfaces, point);
}

void mg_perfetto_frames_add(MgPerfettoFrames *frames, MgPerfettoPacket *packet, MgSpan event)
{
    MgProtoCursor cursor = mg_proto_open(event);
    MgProtoField frame;
    packet->n_records++;
    if (!mg_proto_next(&cursor, &frame) || frame.number > FRAME_END) {
        mg_perfetto_count_unread(packet, "frame_timeline_event");
        return;
    }
    if (!mg_perfetto_check_time(packet))
        return;
    const MgJsonPoint point = {mg_proto_find(frame.bytes, COOKIE).value, packet->time,
                               .sort = frame.number == FRAME_END ? MG_POINT_END : MG_POINT_BEGIN};
    mg_builder_cover(packet->builder, point.time);
    if (frame.number != FRAME_END)
        begin_frame(frames, packet, frame, point);
    else if (mg_int_map_get(&frames->repeats, point.id) == MG_NONE)
        mg_vector_push(&frames->slices, point);
}

void mg_perfetto_frames_finish(MgPerfettoFrames *frames, MgPerfettoPacket *packet, MgTime last_time)
{
    for (size_t i = 0; i < frames->surfaces.length; i++) {
        const MgJsonPoint *from = &frames->surfaces.items[i];
        const uint32_t index = mg_int_map_get(&frames->displays, from->id);
        const MgJsonPoint *to = index != MG_NONE ? &frames->slices.items[index] : NULL;
        if (to != NULL)
            mg_builder_add_link(packet->builder,
                                &(MgLink){from->time,
                                          MAX(from->time, to->time),
                                          from->resource,
                                          to->resource,
                                          from->kind,
                                          mg_perfetto_name(packet, "Flows"),
                                          MG_NO_FIELDS,
                                          {MG_STATE_THAT_BEGINS, MG_STATE_THAT_BEGINS}});
    }
    mg_json_join_slices_on(&frames->slices, packet->builder, mg_perfetto_name(packet, "Frames"),
                           last_time);
}
