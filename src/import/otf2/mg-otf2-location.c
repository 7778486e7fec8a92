#include "import/otf2/mg-otf2-location.h"

/* A leave looks this far down the open regions for its own. */
#define MAX_SEARCH 1024

MgTime mg_otf2_convert(const MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    const uint64_t second = 1000000000;
    const uint64_t rate = location->definitions->ticks_per_second;
    const uint64_t rest = ticks % rate;
    /* The product overflows only for clocks above 18 GHz, where a long double is ample. */
    const uint64_t fraction = rest < UINT64_MAX / second - rate / second
                                  ? (rest * second + rate / 2) / rate
                                  : (uint64_t)((long double)rest * second / rate);
    return (MgTime)(MIN(ticks / rate, MG_TIME_MAX / second - 1) * second + fraction);
}

MgFieldsId mg_otf2_take_fields(const MgOtf2Location *location, const OTF2_AttributeList *attributes)
{
    mg_otf2_add_attributes(location->definitions, attributes);
    return mg_builder_take_fields(location->definitions->builder);
}

void mg_otf2_add_number(const MgOtf2Location *location, const char *name, uint64_t value)
{
    MgBuilder *builder = location->definitions->builder;
    mg_builder_add_field(builder, mg_builder_intern(builder, mg_span(name)),
                         value > INT64_MAX ? MG_FIELD_UNSIGNED : MG_FIELD_INTEGER,
                         (MgFieldValue){.bits = value});
}

OTF2_CallbackCode mg_otf2_add_event(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                    const OTF2_AttributeList *attributes, const char *name)
{
    MgBuilder *builder = location->definitions->builder;
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span(name));
    mg_builder_add_event(builder, location->events, mg_otf2_understand(location, ticks), kind,
                         mg_otf2_take_fields(location, attributes));
    return OTF2_CALLBACK_SUCCESS;
}

void mg_otf2_end_pause(MgOtf2Location *location, MgTime time)
{
    MgBuilder *builder = location->definitions->builder;
    if (location->pause_start < time)
        mg_builder_add_state(builder, location->regions, location->pause_start, time,
                             mg_builder_intern_kind(builder, mg_span("Measurement off")),
                             MG_NO_FIELDS);
    location->pause_start = MG_TIME_MAX;
}

/* EZTrace gives a lock's or a barrier's address as the first attribute of the call. */
static uint64_t find_object(const OTF2_AttributeList *attributes)
{
    OTF2_AttributeRef id = 0;
    OTF2_Type type = OTF2_TYPE_NONE;
    OTF2_AttributeValue value = {0};
    if (attributes != NULL && OTF2_AttributeList_GetNumberOfElements(attributes) > 0)
        OTF2_AttributeList_GetAttributeByIndex(attributes, 0, &id, &type, &value);
    return type == OTF2_TYPE_UINT64 ? value.uint64 : 0;
}

void mg_otf2_enter(MgOtf2Location *location, MgTime time, MgOtf2Region region,
                   const OTF2_AttributeList *attributes)
{
    MgBuilder *builder = location->definitions->builder;
    location->has_ended = false;
    mg_builder_push_state(builder, location->regions, time, region.kind,
                          mg_otf2_take_fields(location, attributes));
    const MgOtf2Visit visit = {region, time,
                               MG_OPEN_STATE | mg_builder_count_states(builder, location->regions),
                               region.role != MG_OTF2_PLAIN ? find_object(attributes) : 0};
    mg_vector_push(&location->visits, visit);
}

static void add_timed_step(MgOtf2Location *location, MgOtf2Tie tie, bool releases,
                           const MgOtf2Visit *visit, MgTime time)
{
    mg_vector_push(&location->thread_steps,
                   (MgOtf2ThreadStep){tie,
                                      releases,
                                      tie == MG_OTF2_TIMED_LOCK ? visit->object : 0,
                                      (uint64_t)time,
                                      {time, location->resource, visit->hint}});
}

/* The members of a team pass its barriers in the same order. */
static void leave_barrier(MgOtf2Location *location, const MgOtf2Visit *visit, MgOtf2Point end)
{
    MgBuilder *builder = location->definitions->builder;
    if (location->teams.length == 0 || visit->object != 0) {
        mg_vector_push(&location->thread_steps,
                       (MgOtf2ThreadStep){MG_OTF2_TIMED_BARRIER, false, visit->object,
                                          (uint64_t)visit->start, end});
        return;
    }
    MgOtf2Membership *team = &mg_vector_last(&location->teams);
    team->has_implicit_barrier |= visit->region.role == MG_OTF2_IMPLICIT_BARRIER;
    mg_builder_add_collective_call(
        builder,
        &(MgCollectiveRecord){mg_pair_key(mg_builder_get_parent(builder, end.resource), team->team),
                              mg_otf2_name_collective(builder, OTF2_COLLECTIVE_OP_BARRIER),
                              end.resource, end.resource, false, end.time, end.hint});
}

static void note_visit(MgOtf2Location *location, const MgOtf2Visit *visit, MgTime time)
{
    const MgOtf2Role role = visit->region.role;
    const MgOtf2Point end = {time, location->resource, visit->hint};
    if (mg_otf2_completes_requests(role)) {
        mg_otf2_messages_note_wait(location->messages, role, visit->start, end);
    } else if (role == MG_OTF2_BARRIER || role == MG_OTF2_IMPLICIT_BARRIER) {
        leave_barrier(location, visit, end);
    } else if (role == MG_OTF2_LOCK && visit->object != 0) {
        add_timed_step(location, MG_OTF2_TIMED_LOCK, false, visit, time);
    } else if (role == MG_OTF2_UNLOCK && visit->object != 0) {
        add_timed_step(location, MG_OTF2_TIMED_LOCK, true, visit, visit->start);
    } else if (role == MG_OTF2_CRITICAL) {
        /* Only the exits show the order in which threads got in. */
        add_timed_step(location, MG_OTF2_TIMED_CRITICAL, false, visit, visit->start);
        mg_vector_last(&location->thread_steps).number = (uint64_t)time;
        add_timed_step(location, MG_OTF2_TIMED_CRITICAL, true, visit, time);
    } else if (role == MG_OTF2_CREATE_THREAD) {
        add_timed_step(location, MG_OTF2_TIMED_BEGINNING, true, visit, visit->start);
    } else if (role == MG_OTF2_JOIN_THREAD) {
        add_timed_step(location, MG_OTF2_TIMED_END, false, visit, time);
    }
}

void mg_otf2_leave(MgOtf2Location *location, MgTime time, MgKindId kind,
                   const OTF2_AttributeList *attributes)
{
    mg_builder_end_state(location->definitions->builder, location->regions, time, kind,
                         mg_otf2_take_fields(location, attributes));
    MgOtf2Visit *visits = location->visits.items;
    const size_t depth = location->visits.length;
    for (size_t level = depth; level > 0 && depth - level < MAX_SEARCH; level--) {
        if (kind != MG_NONE && visits[level - 1].region.kind != kind)
            continue;
        if (visits[level - 1].region.role != MG_OTF2_PLAIN)
            note_visit(location, &visits[level - 1], time);
        for (; level < depth; level++)
            visits[level - 1] = visits[level];
        location->visits.length--;
        return;
    }
}

void mg_otf2_location_begin(MgOtf2Location *location, MgResourceId resource)
{
    MgBuilder *builder = location->definitions->builder;
    location->resource = resource;
    location->regions = mg_builder_get_lane(builder, MG_RECORD_STATE, resource,
                                            mg_builder_intern(builder, mg_span("Regions")));
    location->events = mg_builder_get_lane(builder, MG_RECORD_EVENT, resource,
                                           mg_builder_intern(builder, mg_span("Events")));
    location->visits.length = location->open_contexts.length = location->teams.length = 0;
    mg_int_map_clear(&location->n_runs);
    location->last_team.is_master = location->has_ended = false;
    location->fork.time = location->collective_start = location->pause_start = MG_TIME_MAX;
    location->n_understood = 0;
    location->last_time = 0;
    mg_otf2_messages_begin_thread(location->messages);
}

/* A location that just falls silent may be stuck in its last region, so that one runs on. */
void mg_otf2_location_finish(MgOtf2Location *location, bool is_cut)
{
    MgBuilder *builder = location->definitions->builder;
    const bool stops = location->n_understood > 0 &&
                       (is_cut || location->has_ended || location->pause_start != MG_TIME_MAX);
    mg_otf2_end_pause(location, location->last_time);
    if (stops)
        mg_builder_stop_lane(builder, location->regions, location->last_time);
    mg_otf2_metrics_end_location(location->metrics, stops ? location->last_time : MG_TIME_MAX);
    mg_builder_repair(builder, &mg_repair_unfinished_collective,
                      location->collective_start != MG_TIME_MAX, MG_NOWHERE);
}

void mg_otf2_location_link_all(MgOtf2Location *location, bool has_all_locations)
{
    mg_otf2_messages_finish(location->messages, has_all_locations);
    mg_otf2_collectives_finish(&location->collective_steps, location->definitions->builder);
    mg_otf2_threads_finish(&location->thread_steps, location->definitions->builder);
    g_free(location->visits.items);
    g_free(location->open_contexts.items);
    g_free(location->path.items);
    g_free(location->teams.items);
    mg_int_map_clear(&location->n_runs);
    *location = (MgOtf2Location){0};
}
