#include "import/trace-event/mg-json-profiles.h"

#include "base/mg-i18n.h"

#define SECOND 1000000000

const MgRepairSort mg_repair_untimed_sample = {
    "untimed-sample", N_("A sample lacks its time, or the start of its profile; it was skipped.")};

void mg_json_profiles_clear(MgJsonProfiles *profiles)
{
    mg_int_map_clear(&profiles->by_id);
    g_free(profiles->profiles.items);
    g_free(profiles->chunks.items);
    g_free(profiles->ticks.items);
}

/* Each profile numbers its nodes from 1. */
static uint32_t find_node(MgJsonProfiles *profiles, uint32_t profile, MgJson id)
{
    if (id.type == MG_JSON_ABSENT || mg_span_is(id.text, "null"))
        return MG_NONE;
    /* No id in the file begins with a NUL. */
    const uint64_t key[] = {0, profile, mg_hash_bytes(id.text)};
    return mg_json_samples_find_frame(profiles->samples,
                                      (MgJson){MG_JSON_STRING, {(const char *)key, sizeof key}});
}

static void add_node(MgJsonProfiles *profiles, uint32_t profile, MgJson node)
{
    MgJsonSamples *samples = profiles->samples;
    const uint32_t id = find_node(profiles, profile, mg_json_find(node, "id"));
    const uint32_t parent = find_node(profiles, profile, mg_json_find(node, "parent"));
    if (id == MG_NONE)
        return;
    const MgSpan name = mg_json_get_text(
        mg_json_find(mg_json_find(node, "callFrame"), "functionName"), profiles->buffer);
    MgJsonFrame *frame = &samples->frames.items[id];
    frame->function = mg_builder_intern_kind(samples->threads->builder,
                                             name.length > 0 ? name : mg_span("(anonymous)"));
    frame->is_root = mg_span_is(name, "(root)");
    frame->parent = parent != MG_NONE ? parent : frame->parent;
    MgJson item;
    for (MgJsonCursor cursor = mg_json_enter_list(mg_json_find(node, "children"));
         mg_json_next_item(&cursor, &item);) {
        const uint32_t child = find_node(profiles, profile, item);
        samples->frames.items[child].parent = id;
    }
}

static void add_chunk(MgJsonProfiles *profiles, MgJsonChunk chunk, MgJson data, MgPlace place)
{
    const MgJson content = mg_json_find(data, "cpuProfile");
    const MgJson beside = mg_json_find(data, "timeDeltas");
    MgJson item;
    for (MgJsonCursor cursor = mg_json_enter_list(mg_json_find(content, "nodes"));
         mg_json_next_item(&cursor, &item);)
        add_node(profiles, chunk.profile, item);
    MgJsonCursor delays = mg_json_enter_list(
        beside.type == MG_JSON_ARRAY ? beside : mg_json_find(content, "timeDeltas"));
    chunk.first_tick = profiles->ticks.length;
    for (MgJsonCursor cursor = mg_json_enter_list(mg_json_find(content, "samples"));
         mg_json_next_item(&cursor, &item);) {
        MgJsonTick tick = {.frame = find_node(profiles, chunk.profile, item)};
        if (mg_json_next_item(&delays, &item) &&
            mg_time_parse(item.text, MG_UNIT_US, &tick.delay) == MG_TIME_OK)
            mg_vector_push(&profiles->ticks, tick);
        else
            mg_builder_repair(profiles->samples->threads->builder, &mg_repair_untimed_sample, 1,
                              place);
    }
    chunk.end_tick = profiles->ticks.length;
    mg_vector_push(&profiles->chunks, chunk);
}

/* A second start under one id begins another profile. */
static uint32_t find_profile(MgJsonProfiles *profiles, const MgJsonRecord *event, uint32_t thread,
                             bool starts)
{
    const MgJsonThreads *threads = profiles->samples->threads;
    const MgJson id = mg_json_record_get(event, MG_KEY_ID);
    const MgSpan text =
        id.type != MG_JSON_ABSENT ? id.text : mg_json_record_get(event, MG_KEY_ID2).text;
    const uint64_t key = mg_pair_key(threads->tasks.items[thread].process,
                                     mg_builder_intern(threads->builder, text));
    uint32_t profile = mg_int_map_get(&profiles->by_id, key);
    if (profile == MG_NONE || (starts && profiles->profiles.items[profile].thread != MG_NONE)) {
        profile = (uint32_t)profiles->profiles.length;
        mg_vector_push(&profiles->profiles, (MgJsonProfile){MG_NONE});
        mg_int_map_set(&profiles->by_id, key, profile);
    }
    return profile;
}

bool mg_json_profiles_add(MgJsonProfiles *profiles, const MgJsonRecord *event, uint32_t thread,
                          MgTime time)
{
    const MgSpan name = mg_json_record_get(event, MG_KEY_NAME).text;
    const bool is_head = mg_span_is(name, "Profile");
    const bool is_whole = mg_span_is(name, "CpuProfile");
    if (!is_head && !is_whole && !mg_span_is(name, "ProfileChunk"))
        return false;
    const MgJson data = mg_json_find(mg_json_record_get(event, MG_KEY_ARGS), "data");
    const MgJson given =
        mg_json_find(is_whole ? mg_json_find(data, "cpuProfile") : data, "startTime");
    MgTime start = time;
    const bool has_start = mg_time_parse(given.text, MG_UNIT_US, &start) == MG_TIME_OK;
    if (data.type != MG_JSON_OBJECT || (is_whole && !has_start) ||
        (is_head && !has_start && !mg_span_is(mg_json_record_get(event, MG_KEY_PH).text, "P")))
        return false;
    /* Chrome may move its events to another clock, and leave startTime on the first. */
    if (is_head && (!has_start || ABS(start - time) > SECOND))
        start = time;
    const uint32_t profile = find_profile(profiles, event, thread, is_head || is_whole);
    if (is_head || is_whole)
        profiles->profiles.items[profile] = (MgJsonProfile){thread, start};
    add_chunk(profiles, (MgJsonChunk){time, profile}, data, event->place);
    mg_builder_cover(profiles->samples->threads->builder, time);
    return true;
}

static int compare_chunks(const void *first, const void *second, void *unused)
{
    const MgJsonChunk *a = first;
    const MgJsonChunk *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

MgTime mg_json_profiles_finish(MgJsonProfiles *profiles)
{
    const MgJsonThreads *threads = profiles->samples->threads;
    MgTime last = -MG_TIME_MAX;
    g_qsort_with_data(profiles->chunks.items, (int)profiles->chunks.length, sizeof(MgJsonChunk),
                      compare_chunks, NULL);
    for (size_t i = 0; i < profiles->chunks.length; i++) {
        const MgJsonChunk *chunk = &profiles->chunks.items[i];
        MgJsonProfile *profile = &profiles->profiles.items[chunk->profile];
        if (profile->thread == MG_NONE) {
            mg_builder_repair(threads->builder, &mg_repair_untimed_sample,
                              chunk->end_tick - chunk->first_tick, MG_NOWHERE);
            continue;
        }
        const MgJsonTask *task = &threads->tasks.items[profile->thread];
        const MgKindId unknown = mg_builder_intern_kind(threads->builder, mg_span("[unknown]"));
        for (size_t k = chunk->first_tick; k < chunk->end_tick; k++) {
            const MgJsonTick tick = profiles->ticks.items[k];
            profile->clock = CLAMP(profile->clock + tick.delay, -MG_TIME_MAX, MG_TIME_MAX);
            mg_vector_push(
                &profiles->samples->samples,
                (MgJsonSample){profile->clock, 1, task->process, task->id, tick.frame, unknown});
            last = MAX(last, profile->clock);
        }
    }
    return last;
}
