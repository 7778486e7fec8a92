#include "trace/mg-builder-private.h"

#include "base/mg-i18n.h"
#include "base/mg-store.h"
#include "base/mg-text.h"
#include "trace/mg-ledger.h"

#define MAX_KINDS (1U << MG_KIND_BITS)
#define MAX_STRINGS (1U << MG_STRING_BITS)

static const MgRepairSort lost_events = {
    "lost-events", N_("The tracer lost an event; the stretch where it did is marked.")};
static const MgRepairSort lost_data = {
    "lost-data",
    N_("The tracer lost an unknown number of events; the stretch where it did is marked.")};

MgBuilder *mg_builder_new(const char *name)
{
    MgBuilder *builder = g_new0(MgBuilder, 1);
    builder->trace = g_atomic_rc_box_new0(MgTrace);
    builder->trace->name = g_strdup(name);
    builder->converted_names = g_ptr_array_new_with_free_func(g_free);
    builder->first_time = MG_NEVER;
    builder->last_time = -MG_NEVER;
    builder->earlier = (MgEarlierInputs){MG_NEVER, -MG_NEVER};
    mg_builder_add_resource(builder, MG_NONE, mg_span(""), mg_span(""));
    /* Row 0 is never used, so that it can mean "no fields". */
    mg_builder_add_field(builder, 0, MG_FIELD_TEXT, (MgFieldValue){0});
    mg_builder_take_fields(builder);
    return builder;
}

void mg_builder_free(MgBuilder *builder)
{
    g_clear_pointer(&builder->trace, mg_trace_unref);
    g_clear_error(&builder->failure);
    mg_strings_clear(&builder->foreign_names);
    g_ptr_array_unref(builder->converted_names);
    g_free(builder->colours.items);
    g_free(builder->resources.items);
    g_free(builder->resource_ends.items);
    mg_int_map_clear(&builder->resource_by_name);
    for (size_t i = 0; i < MG_N_ARENAS; i++)
        mg_arena_clear(&builder->arenas[i]);
    g_free(builder->lanes.items);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        mg_int_map_clear(&builder->lane_by_track[type]);
    mg_int_map_clear(&builder->sorted_parents);
    mg_int_map_clear(&builder->track_roles);
    mg_int_map_clear(&builder->merge_by_name);
    mg_int_map_clear(&builder->stack_by_frame);
    g_free(builder->frames.items);
    g_free(builder->gaps.items);
    mg_store_free(builder->links.items);
    mg_store_free(builder->collective_records.items);
    mg_store_free(builder->field_keys.items);
    mg_store_free(builder->field_values.items);
    g_free(builder);
}

void mg_builder_exceed(MgBuilder *builder, const char *what, uint64_t limit)
{
    if (builder->failure != NULL)
        return;
    g_autofree char *count = mg_text_format_count(limit);
    g_set_error(&builder->failure, MG_ERROR, MG_ERROR_LIMIT,
                /* TRANSLATORS: a file, a number, and a plural such as "resources". */
                _("%s has more than %s %s, which is Margay’s limit. Check that the file is intact, "
                  "or record a smaller trace."),
                builder->trace->name, count, what);
}

bool mg_builder_check(const MgBuilder *builder, GError **error)
{
    if (builder->failure != NULL)
        g_propagate_error(error, g_error_copy(builder->failure));
    return builder->failure == NULL;
}

void mg_builder_repair(MgBuilder *builder, const MgRepairSort *sort, uint64_t count, MgPlace place)
{
    mg_repairs_add(&builder->trace->repairs, sort, count, place);
}

void mg_builder_take_repairs(MgBuilder *builder, MgRepairs *repairs)
{
    mg_repairs_merge(&builder->trace->repairs, repairs);
}

void mg_builder_count_records(MgBuilder *builder, uint64_t count)
{
    builder->trace->n_records_read += count;
}

void mg_builder_expect_cache(MgBuilder *builder)
{
    builder->is_for_cache = true;
}

void mg_builder_suspect_milliseconds(MgBuilder *builder)
{
    builder->trace->may_be_milliseconds = true;
}

void mg_builder_begin_input(MgBuilder *builder, MgTime offset, bool allows_disorder)
{
    builder->offset = offset;
    builder->allows_disorder = allows_disorder;
    MgEarlierInputs *earlier = &builder->earlier;
    mg_builder_get_span(builder, &earlier->first_time, &earlier->last_time);
    earlier->n_lanes = builder->lanes.length;
    earlier->n_links = builder->links.length;
    earlier->n_gaps = builder->gaps.length;
    builder->first_time = MG_NEVER;
    builder->last_time = -MG_NEVER;
}

static void move_input(MgBuilder *builder, MgTime base)
{
    for (size_t i = builder->earlier.n_lanes; i < builder->lanes.length; i++)
        builder->lanes.items[i].base = base;
    for (size_t i = builder->earlier.n_links; i < builder->links.length; i++) {
        builder->links.items[i].start += base;
        builder->links.items[i].end += base;
    }
    for (size_t i = builder->earlier.n_gaps; i < builder->gaps.length; i++) {
        MgGap *gap = &builder->gaps.items[i];
        gap->start = CLAMP(gap->start, builder->first_time, builder->last_time) + base;
        gap->end = CLAMP(gap->end, builder->first_time, builder->last_time) + base;
    }
    builder->first_time += base;
    builder->last_time += base;
}

bool mg_builder_end_input(MgBuilder *builder, MgTime base)
{
    if (builder->first_time == MG_NEVER)
        return true;
    for (size_t i = builder->earlier.n_lanes; i < builder->lanes.length; i++)
        builder->lanes.items[i].stop = MIN(builder->lanes.items[i].stop, builder->last_time);
    if (base > MG_TIME_MAX - builder->last_time || base < -MG_TIME_MAX - builder->first_time)
        return false;
    if (base != 0)
        move_input(builder, base);
    return true;
}

/* Moves `time` to the shared clock, and makes the trace span it. */
static inline MgTime admit(MgBuilder *builder, MgTime time)
{
    time = CLAMP(time, -MG_TIME_MAX, MG_TIME_MAX) + builder->offset;
    time = CLAMP(time, -MG_TIME_MAX, MG_TIME_MAX);
    builder->first_time = MIN(builder->first_time, time);
    builder->last_time = MAX(builder->last_time, time);
    return time;
}

void mg_builder_cover(MgBuilder *builder, MgTime time)
{
    admit(builder, time);
}

void mg_builder_get_span(const MgBuilder *builder, MgTime *first, MgTime *last)
{
    *first = MIN(builder->first_time, builder->earlier.first_time);
    *last = MAX(builder->last_time, builder->earlier.last_time);
}

void mg_builder_get_input_span(const MgBuilder *builder, MgTime *first, MgTime *last)
{
    const MgTime offset = builder->first_time != MG_NEVER ? builder->offset : 0;
    *first = builder->first_time - offset;
    *last = builder->last_time - offset;
}

void mg_builder_end_resource(MgBuilder *builder, MgResourceId resource, MgTime time)
{
    builder->resource_ends.items[resource] = admit(builder, time);
}

G_GNUC_NO_INLINE static MgStringId add_as_utf8(MgBuilder *builder, MgStrings *strings, MgSpan text)
{
    if (text.length == 0 || g_utf8_validate_len(text.data, text.length, NULL))
        return mg_strings_intern(strings, text);
    /* Telling an encoding is slow, and a name may come with every record. */
    const MgStringId id = mg_strings_intern(&builder->foreign_names, text);
    if (id == builder->converted_names->len)
        g_ptr_array_add(builder->converted_names, mg_text_dup_utf8(text));
    return mg_strings_intern(strings, mg_span(builder->converted_names->pdata[id]));
}

MgStringId mg_builder_intern(MgBuilder *builder, MgSpan text)
{
    MgStringId id = mg_strings_find(&builder->trace->strings, text);
    if (G_LIKELY(id != MG_NONE))
        return id;
    id = add_as_utf8(builder, &builder->trace->strings, text);
    if (G_UNLIKELY(id >= MAX_STRINGS))
        mg_builder_exceed(builder, _("distinct strings"), MAX_STRINGS);
    return id;
}

const char *mg_builder_get_string(const MgBuilder *builder, MgStringId id)
{
    return mg_strings_get(&builder->trace->strings, id);
}

const char *mg_builder_get_kind_name(const MgBuilder *builder, MgKindId kind)
{
    return mg_strings_get(&builder->trace->kinds, kind);
}

void mg_builder_set_track_role(MgBuilder *builder, MgStringId track, MgTrackRole role)
{
    mg_int_map_set(&builder->track_roles, track, role);
}

MgKindId mg_builder_intern_kind(MgBuilder *builder, MgSpan name)
{
    MgKindId kind = mg_strings_find(&builder->trace->kinds, name);
    if (G_LIKELY(kind < MAX_KINDS))
        return kind;
    kind = add_as_utf8(builder, &builder->trace->kinds, name);
    if (G_UNLIKELY(kind >= MAX_KINDS)) {
        mg_builder_exceed(builder, _("kinds of record"), MAX_KINDS);
        return 0;
    }
    mg_vector_cover(&builder->colours, kind, MG_NONE);
    return kind;
}

void mg_builder_set_colour(MgBuilder *builder, MgKindId kind, MgColour colour)
{
    if (builder->colours.items[kind] == MG_NONE)
        builder->colours.items[kind] = colour;
}

MgLaneId mg_builder_get_lane(MgBuilder *builder, MgRecordType type, MgResourceId resource,
                             MgStringId track)
{
    const uint64_t key = mg_pair_key(resource, track);
    MgLaneId lane = mg_int_map_get(&builder->lane_by_track[type], key);
    if (G_LIKELY(lane != MG_NONE))
        return lane;
    lane = (MgLaneId)builder->lanes.length;
    mg_int_map_set(&builder->lane_by_track[type], key, lane);
    mg_vector_push(&builder->lanes, (MgOpenLane){.stop = MG_NEVER,
                                                 .allows_disorder = builder->allows_disorder,
                                                 .arena = mg_choose_arena(lane),
                                                 .type = type,
                                                 .resource = resource,
                                                 .track = track});
    if (type == MG_RECORD_VARIABLE)
        mg_builder_intern_kind(builder, mg_strings_get_span(&builder->trace->strings, track));
    return lane;
}

static inline MgLaneStep make_step(MgBuilder *builder, MgOpenLane *lane, MgTime time,
                                   MgStepAction action, MgKindId kind, MgFieldsId fields)
{
    lane->n_rows += action == MG_STEP_PUSH || action == MG_STEP_SET || action == MG_STEP_EVENT;
    if (fields != MG_NO_FIELDS)
        builder->has_fields[lane->type] = true;
    return (MgLaneStep){
        .time = admit(builder, time), .action = action, .kind = kind, .fields = fields};
}

static inline void add_step(MgBuilder *builder, MgLaneId id, MgTime time, MgStepAction action,
                            MgKindId kind, MgFieldsId fields)
{
    MgOpenLane *lane = &builder->lanes.items[id];
    mg_step_list_add(&lane->steps, &builder->arenas[lane->arena],
                     make_step(builder, lane, time, action, kind, fields));
}

void mg_builder_add_state(MgBuilder *builder, MgLaneId id, MgTime start, MgTime end, MgKindId kind,
                          MgFieldsId fields)
{
    MgOpenLane *lane = &builder->lanes.items[id];
    MgWholeState *state =
        mg_chunk_list_append(&lane->whole_states, &builder->arenas[lane->arena], sizeof *state);
    *state = (MgWholeState){make_step(builder, lane, start, MG_STEP_PUSH, kind, fields),
                            admit(builder, MAX(start, end))};
}

void mg_builder_end_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields)
{
    add_step(builder, lane, time, kind != MG_NONE ? MG_STEP_END : MG_STEP_POP,
             kind != MG_NONE ? kind : 0, fields);
}

void mg_builder_unwind_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind)
{
    add_step(builder, lane, time, MG_STEP_UNWIND, kind, MG_NO_FIELDS);
}

void mg_builder_push_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                           MgFieldsId fields)
{
    add_step(builder, lane, time, MG_STEP_PUSH, kind, fields);
}

void mg_builder_pop_state(MgBuilder *builder, MgLaneId lane, MgTime time)
{
    add_step(builder, lane, time, MG_STEP_POP, 0, MG_NO_FIELDS);
}

void mg_builder_reset_states(MgBuilder *builder, MgLaneId lane, MgTime time)
{
    add_step(builder, lane, time, MG_STEP_RESET, 0, MG_NO_FIELDS);
}

void mg_builder_set_state(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields)
{
    add_step(builder, lane, time, MG_STEP_SET, kind, fields);
}

void mg_builder_add_event(MgBuilder *builder, MgLaneId lane, MgTime time, MgKindId kind,
                          MgFieldsId fields)
{
    add_step(builder, lane, time, MG_STEP_EVENT, kind, fields);
}

static void add_variable_step(MgBuilder *builder, MgLaneId id, MgTime time, double amount,
                              bool is_relative)
{
    MgOpenLane *lane = &builder->lanes.items[id];
    MgVariableStep *step =
        mg_chunk_list_append(&lane->steps.chunks, &builder->arenas[lane->arena], sizeof *step);
    *step = (MgVariableStep){{.time = admit(builder, time), .amount = amount}, is_relative};
    lane->n_rows++;
}

void mg_builder_set_variable(MgBuilder *builder, MgLaneId lane, MgTime time, double value)
{
    add_variable_step(builder, lane, time, value, false);
}

void mg_builder_add_to_variable(MgBuilder *builder, MgLaneId lane, MgTime time, double change)
{
    add_variable_step(builder, lane, time, change, true);
}

void mg_builder_stop_lane(MgBuilder *builder, MgLaneId lane, MgTime time)
{
    builder->lanes.items[lane].stop = admit(builder, time);
}

uint32_t mg_builder_count_states(const MgBuilder *builder, MgLaneId lane)
{
    return (uint32_t)builder->lanes.items[lane].n_rows;
}

void mg_builder_add_collective_call(MgBuilder *builder, const MgCollectiveRecord *record)
{
    if (builder->collective_records.length == G_MAXINT) {
        mg_builder_exceed(builder, _("collective calls"), G_MAXINT);
        return;
    }
    mg_store_push(&builder->collective_records, *record);
    mg_vector_last(&builder->collective_records).end = admit(builder, record->end);
}

void mg_builder_add_link(MgBuilder *builder, const MgLink *link)
{
    mg_store_push(&builder->links, *link);
    mg_vector_last(&builder->links).start = admit(builder, link->start);
    mg_vector_last(&builder->links).end = admit(builder, link->end);
}

void mg_builder_add_gap(MgBuilder *builder, MgGap gap)
{
    gap.start = CLAMP(gap.start, -MG_TIME_MAX, MG_TIME_MAX) + builder->offset;
    gap.end = CLAMP(gap.end, -MG_TIME_MAX, MG_TIME_MAX) + builder->offset;
    mg_vector_push(&builder->gaps, gap);
    mg_builder_repair(builder, gap.count > 0 ? &lost_events : &lost_data, MAX(gap.count, 1),
                      MG_NOWHERE);
}

static void settle_gaps(MgBuilder *builder)
{
    for (size_t i = 0; i < builder->gaps.length; i++) {
        MgGap *gap = &builder->gaps.items[i];
        gap->start =
            CLAMP(gap->start, builder->first_time, builder->last_time) - builder->first_time;
        gap->end = CLAMP(gap->end, builder->first_time + gap->start, builder->last_time) -
                   builder->first_time;
    }
    builder->trace->n_gaps = builder->gaps.length;
    builder->trace->gaps = g_steal_pointer(&builder->gaps.items);
}

void mg_builder_note_binaries(MgBuilder *builder)
{
    builder->trace->needs_binaries = true;
}

void mg_builder_take_table(MgBuilder *builder, MgModelTable table)
{
    builder->trace->table = table;
    /* With no clock, one slice stands for one nanosecond. */
    mg_builder_cover(builder, 0);
    mg_builder_cover(builder, table.n_slices);
}

MgTrace *mg_builder_finish(MgBuilder *builder, const char *format, MgProgress *progress,
                           GError **error)
{
    mg_builder_get_span(builder, &builder->first_time, &builder->last_time);
    if (builder->first_time == MG_NEVER)
        mg_builder_cover(builder, 0);
    MgTrace *trace = builder->trace;
    trace->format = g_intern_string(format);
    trace->origin = builder->first_time;
    trace->duration = builder->last_time - builder->first_time;

    mg_progress_begin(progress, _("Sorting the records"));
    mg_builder_settle_resources(builder);
    if (!mg_builder_check(builder, error))
        return NULL;
    mg_builder_settle_links(builder);
    settle_gaps(builder);
    mg_builder_settle_lanes(builder, progress);
    mg_ledger_write(trace, progress);
    if (!mg_builder_check(builder, error) || !mg_progress_check(progress, error))
        return NULL;

    mg_builder_attach_links(builder);
    mg_builder_settle_collectives(builder);
    trace->kind_colours = g_steal_pointer(&builder->colours.items);
    trace->n_frames = builder->frames.length;
    trace->n_fields = builder->field_keys.length;
    trace->frames = g_steal_pointer(&builder->frames.items);
    trace->field_keys = g_steal_pointer(&builder->field_keys.items);
    trace->field_values = g_steal_pointer(&builder->field_values.items);
    return g_steal_pointer(&builder->trace);
}
