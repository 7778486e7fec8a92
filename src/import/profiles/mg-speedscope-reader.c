/* speedscope's own JSON: a list of frames, and profiles that either open and close them, or list
 * stacks with weights. Each profile is a resource. */
#include "import/profiles/mg-profile.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/trace-event/mg-json-samples.h"

#include <math.h>

enum {
    SHARED,
    PROFILES,
    N_MEMBERS
};
enum {
    NAME,
    UNIT,
    START,
    END,
    EVENTS,
    SAMPLES,
    WEIGHTS,
    N_PROFILE_MEMBERS
};
enum {
    SORT,
    AT,
    FRAME,
    N_EVENT_MEMBERS
};

static const MgRepairSort bad_event = {
    "missing-fields", N_("An event lacks its frame or a usable time; it was skipped.")};
static const MgRepairSort no_clock = {
    "no-clock", N_("A profile’s events are not in a unit of time; 1 was taken as a nanosecond.")};

typedef struct {
    MgProfile profile;
    MgBuilder *builder;
    MG_VECTOR(MgKindId) frames;
    bool has_unit;
    MgWeightUnit weight_unit; /* of the first profile */

    MgResourceId resource; /* these are of the profile at hand */
    MgTimeUnit unit;
} SpeedscopeReader;

static MgWeightUnit parse_unit(MgSpan name, MgTimeUnit *unit)
{
    static const char *const names[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};
    static const MgTimeUnit units[] = {MG_UNIT_NS, MG_UNIT_US, MG_UNIT_MS, MG_UNIT_S};
    *unit = MG_UNIT_NS;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (mg_span_is(name, names[i])) {
            *unit = units[i];
            return MG_WEIGHT_TIME;
        }
    }
    return mg_span_is(name, "bytes") ? MG_WEIGHT_BYTES : MG_WEIGHT_COUNT;
}

static MgKindId find_frame(const SpeedscopeReader *reader, MgJson value)
{
    int64_t index = 0;
    return mg_text_parse_integer(value.text, &index) && (uint64_t)index < reader->frames.length
               ? reader->frames.items[index]
               : MG_NONE;
}

static void add_events(SpeedscopeReader *reader, const MgJson *members)
{
    static const char *const keys[] = {"type", "at", "frame", NULL};
    MgBuilder *builder = reader->builder;
    const MgLaneId lane = mg_builder_get_lane(builder, MG_RECORD_STATE, reader->resource,
                                              mg_builder_intern(builder, mg_span("Functions")));
    MgJson item;
    for (MgJsonCursor cursor = mg_json_enter_list(members[EVENTS]);
         mg_json_next_item(&cursor, &item);) {
        MgJson event[N_EVENT_MEMBERS];
        mg_json_pick(item, keys, event);
        const MgKindId kind = find_frame(reader, event[FRAME]);
        MgTime time = 0;
        reader->profile.n_records++;
        if (kind == MG_NONE || mg_time_parse(event[AT].text, reader->unit, &time) != MG_TIME_OK)
            mg_profile_repair(&reader->profile, &bad_event, 1);
        else if (mg_span_is(event[SORT].text, "O"))
            mg_builder_push_state(builder, lane, time, kind, MG_NO_FIELDS);
        else
            mg_builder_end_state(builder, lane, time, kind, MG_NO_FIELDS);
    }
    MgTime end = 0;
    if (mg_time_parse(members[END].text, reader->unit, &end) == MG_TIME_OK)
        mg_builder_stop_lane(builder, lane, end);
}

static MgStackId read_stack(SpeedscopeReader *reader, MgJson list)
{
    MgStackId stack = MG_NONE;
    MgJson item;
    for (MgJsonCursor cursor = mg_json_enter_list(list); mg_json_next_item(&cursor, &item);) {
        const MgKindId function = find_frame(reader, item);
        if (function == MG_NONE) {
            mg_profile_repair(&reader->profile, &mg_repair_missing_frame, 1);
            return stack;
        }
        stack = mg_builder_intern_stack(reader->builder, stack, function);
    }
    return stack != MG_NONE ? stack
                            : mg_builder_intern_stack(
                                  reader->builder, stack,
                                  mg_builder_intern_kind(reader->builder, mg_span("(idle)")));
}

/* Samples have no times of their own, and are laid end to end. */
static void add_samples(SpeedscopeReader *reader, const MgJson *members)
{
    const bool is_timed = !reader->profile.has_no_times;
    MgTime clock = 0;
    if (mg_time_parse(members[START].text, reader->unit, &clock) != MG_TIME_OK)
        clock = 0;
    MgJsonCursor weights = mg_json_enter_list(members[WEIGHTS]);
    MgJson item;
    for (MgJsonCursor cursor = mg_json_enter_list(members[SAMPLES]);
         mg_json_next_item(&cursor, &item);) {
        const MgStackId stack = read_stack(reader, item);
        double weight = NAN;
        MgTime length = 0;
        if (!mg_json_next_item(&weights, &item) ||
            (is_timed ? mg_time_parse(item.text, reader->unit, &length) != MG_TIME_OK
                      : !mg_text_parse_double(item.text, &weight)))
            weight = NAN;
        else if (is_timed)
            weight = (double)length;
        mg_profile_add_sample(&reader->profile, reader->resource, clock, stack, weight);
        clock = MIN(clock + (weight > 0 ? length : 0), MG_TIME_MAX);
        if (is_timed)
            mg_builder_cover(reader->builder, clock);
    }
}

static void add_profile(SpeedscopeReader *reader, MgJson object)
{
    static const char *const keys[] = {"name",   "unit",    "startValue", "endValue",
                                       "events", "samples", "weights",    NULL};
    MgJson members[N_PROFILE_MEMBERS];
    mg_json_pick(object, keys, members);
    const bool has_events = members[EVENTS].type == MG_JSON_ARRAY;
    const MgWeightUnit own = parse_unit(members[UNIT].text, &reader->unit);
    const MgWeightUnit unit = has_events ? MG_WEIGHT_TIME : own;
    if (reader->has_unit && unit != reader->weight_unit) {
        mg_profile_repair(&reader->profile, &mg_repair_other_unit, 1);
        return;
    }
    reader->has_unit = true;
    reader->weight_unit = unit;
    reader->profile.has_no_times = unit != MG_WEIGHT_TIME;
    mg_profile_repair(&reader->profile, &no_clock, unit != own);
    mg_builder_set_weight_unit(reader->builder, unit);
    const MgSpan name = mg_profile_get_text(&reader->profile, members[NAME]);
    reader->resource =
        mg_builder_add_resource(reader->builder, reader->profile.job->root,
                                name.length > 0 ? name : mg_span("profile"), mg_span(""));
    if (has_events)
        add_events(reader, members);
    else
        add_samples(reader, members);
}

static bool read_speedscope(const MgImportJob *job, MgInput *input, GError **error)
{
    static const char *const keys[] = {"shared", "profiles", NULL};
    SpeedscopeReader reader = {{job}, job->builder};
    MgJson members[N_MEMBERS] = {0};
    MgJson item;
    bool is_read = mg_profile_load_json(&reader.profile, input, keys, members, error);
    for (MgJsonCursor cursor = mg_json_enter_list(mg_json_find(members[SHARED], "frames"));
         is_read && mg_json_next_item(&cursor, &item);) {
        const MgSpan name = mg_profile_get_text(&reader.profile, mg_json_find(item, "name"));
        mg_vector_push(
            &reader.frames,
            mg_builder_intern_kind(job->builder, name.length > 0 ? name : mg_span("(anonymous)")));
    }
    for (MgJsonCursor cursor = mg_json_enter_list(members[PROFILES]);
         is_read && !mg_progress_is_cancelled(job->progress) && mg_json_next_item(&cursor, &item);)
        add_profile(&reader, item);
    is_read = is_read && mg_profile_finish(&reader.profile, 0, error);
    mg_profile_clear(&reader.profile);
    g_free(reader.frames.items);
    return is_read;
}

static bool recognise_speedscope(MgHead head)
{
    return mg_profile_has_key(head, "https://www.speedscope.app/file-format-schema.json") ||
           (mg_profile_has_key(head, "shared") && mg_profile_has_key(head, "frames") &&
            !mg_profile_has_key(head, "meta")) ||
           (mg_profile_has_key(head, "profiles") &&
            (mg_profile_has_key(head, "startValue") || mg_profile_has_key(head, "endValue")));
}

static bool has_no_times(MgHead head)
{
    const char *key = mg_span_find(head.text, "\"unit\"");
    if (key == NULL || mg_profile_has_key(head, "evented"))
        return false;
    MgSpan rest = mg_span_between(key + strlen("\"unit\""), mg_span_end(head.text));
    mg_span_cut(&rest, '"');
    return parse_unit(mg_span_cut(&rest, '"'), &(MgTimeUnit){0}) != MG_WEIGHT_TIME;
}

const MgReader mg_speedscope_reader = {"speedscope", recognise_speedscope, read_speedscope,
                                       .lacks_clock = has_no_times};
