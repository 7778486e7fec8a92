/* The Firefox Profiler's JSON: processed, as the profiler and samply save it, or as Gecko and
 * perf's script write it. Its tables of stacks, frames, functions and strings are each thread's
 * own, or in later versions shared. */
#include "import/profiles/mg-profile.h"

#include "base/mg-text.h"
#include "import/profiles/mg-firefox-table.h"
#include "import/trace-event/mg-json-profiles.h"

#include <math.h>

#define MAX_NESTED_PROCESSES 4

enum {
    MARKER_LASTS = 1,
    MARKER_STARTS,
    MARKER_ENDS
};
enum {
    META,
    THREADS,
    SHARED,
    PROCESSES,
    COUNTERS,
    WRAPPED,
    N_MEMBERS
};
enum {
    STRINGS,
    OLD_STRINGS,
    FUNCTIONS,
    FRAMES,
    STACKS,
    SAMPLES,
    MARKERS,
    NAME,
    PROCESS_NAME,
    PID,
    TID,
    JS_ALLOCATIONS,
    NATIVE_ALLOCATIONS,
    N_THREAD_MEMBERS
};

static const char *const keys[] = {"meta",     "threads", "shared", "processes",
                                   "counters", "profile", NULL};
static const char *const thread_keys[] = {
    "stringArray",       "stringTable", "funcTable",   "frameTable", "stackTable", "samples",
    "markers",           "name",        "processName", "pid",        "tid",        "jsAllocations",
    "nativeAllocations", NULL};

typedef MG_VECTOR(uint32_t) FirefoxIds;

typedef struct {
    MgProfile profile;
    MgBuilder *builder;
    bool has_start;
    MgTime first_start; /* of the first process */
    bool has_unit;
    MgWeightUnit unit;

    MgTime start; /* of the process at hand, from that */
    double interval;
    MG_VECTOR(MgJson) strings;
    FirefoxIds kinds; /* by string, or MG_NONE until used */
    FirefoxIds functions;
    FirefoxIds frames;
    FirefoxIds stacks;
} FirefoxReader;

static uint32_t get_id(const FirefoxIds *ids, size_t index)
{
    return index < ids->length ? ids->items[index] : MG_NONE;
}

static MgKindId get_kind(FirefoxReader *reader, size_t string)
{
    if (string >= reader->strings.length)
        return mg_builder_intern_kind(reader->builder, mg_span("[unknown]"));
    mg_vector_cover(&reader->kinds, string, MG_NONE);
    if (reader->kinds.items[string] == MG_NONE)
        reader->kinds.items[string] = mg_builder_intern_kind(
            reader->builder, mg_profile_get_text(&reader->profile, reader->strings.items[string]));
    return reader->kinds.items[string];
}

/* A stack's caller precedes it. */
static void read_stacks(FirefoxReader *reader, MgJson table)
{
    MgFirefoxColumn frames = mg_firefox_open_column(table, "frame");
    MgFirefoxColumn prefixes = mg_firefox_open_column(table, "prefix");
    MgFirefoxColumn offsets = mg_firefox_open_column(table, "prefixOffset");
    reader->stacks.length = 0;
    for (MgJson cell; mg_firefox_next_cell(&frames, &cell);) {
        const size_t offset = mg_firefox_next_index(&offsets);
        const size_t prefix =
            offset != SIZE_MAX ? reader->stacks.length - offset : mg_firefox_next_index(&prefixes);
        const MgKindId function = get_id(&reader->frames, mg_firefox_get_index(cell));
        const MgStackId stack =
            function != MG_NONE ? mg_builder_intern_stack(reader->builder,
                                                          get_id(&reader->stacks, prefix), function)
                                : MG_NONE;
        mg_vector_push(&reader->stacks, stack);
    }
}

/* Those that `owner` lacks stay as they are. */
static void read_tables(FirefoxReader *reader, const MgJson *owner)
{
    MgJson cell;
    const MgJson strings = owner[owner[STRINGS].type == MG_JSON_ARRAY ? STRINGS : OLD_STRINGS];
    if (strings.type == MG_JSON_ARRAY)
        reader->strings.length = reader->kinds.length = 0;
    for (MgJsonCursor cursor = mg_json_enter_list(strings); mg_json_next_item(&cursor, &cell);)
        mg_vector_push(&reader->strings, cell);
    if (owner[STACKS].type != MG_JSON_OBJECT)
        return;
    reader->functions.length = reader->frames.length = 0;
    MgFirefoxColumn column = mg_firefox_open_column(owner[FUNCTIONS], "name");
    while (mg_firefox_next_cell(&column, &cell))
        mg_vector_push(&reader->functions, get_kind(reader, mg_firefox_get_index(cell)));
    const bool has_functions = owner[FUNCTIONS].type == MG_JSON_OBJECT;
    column = mg_firefox_open_column(owner[FRAMES], has_functions ? "func" : "location");
    while (mg_firefox_next_cell(&column, &cell)) {
        const size_t index = mg_firefox_get_index(cell);
        mg_vector_push(&reader->frames,
                       has_functions ? get_id(&reader->functions, index) : get_kind(reader, index));
    }
    read_stacks(reader, owner[STACKS]);
}

static bool parse_time(MgJson cell, MgTime *time)
{
    return mg_time_parse(cell.text, MG_UNIT_MS, time) == MG_TIME_OK;
}

static MgStackId find_stack(FirefoxReader *reader, MgJson cell)
{
    if (mg_span_is(cell.text, "null"))
        return mg_builder_intern_stack(reader->builder, MG_NONE,
                                       mg_builder_intern_kind(reader->builder, mg_span("(idle)")));
    const MgStackId stack = get_id(&reader->stacks, mg_firefox_get_index(cell));
    mg_profile_repair(&reader->profile, &mg_repair_missing_frame, stack == MG_NONE);
    return stack;
}

static void add_samples(FirefoxReader *reader, MgJson table, MgResourceId resource)
{
    const MgSpan type = mg_json_find(table, "weightType").text;
    const MgWeightUnit unit = mg_span_is(type, "bytes") ? MG_WEIGHT_BYTES : MG_WEIGHT_TIME;
    const double scale = unit == MG_WEIGHT_BYTES          ? 1
                         : mg_span_is(type, "tracing-ms") ? 1e6
                                                          : reader->interval;
    MgFirefoxColumn stacks = mg_firefox_open_column(table, "stack");
    MgFirefoxColumn times = mg_firefox_open_column(table, "time");
    MgFirefoxColumn delays = mg_firefox_open_column(table, "timeDeltas");
    MgFirefoxColumn weights = mg_firefox_open_column(table, "weight");
    MgTime clock = 0;
    for (MgJson stack, cell; mg_firefox_next_cell(&stacks, &stack);) {
        if (reader->has_unit && unit != reader->unit) {
            mg_profile_repair(&reader->profile, &mg_repair_other_unit, 1);
            return;
        }
        reader->has_unit = true;
        reader->unit = unit;
        double weight = 1;
        if (mg_firefox_next_cell(&weights, &cell) && !mg_text_parse_double(cell.text, &weight))
            weight = NAN;
        MgTime time = 0;
        const bool is_delay = mg_firefox_next_cell(&delays, &cell);
        if (!(is_delay || mg_firefox_next_cell(&times, &cell)) || !parse_time(cell, &time)) {
            mg_profile_repair(&reader->profile, &mg_repair_untimed_sample, 1);
            continue;
        }
        clock = is_delay ? CLAMP(clock + time, -MG_TIME_MAX, MG_TIME_MAX) : time;
        mg_profile_add_sample(&reader->profile, resource, reader->start + clock,
                              find_stack(reader, stack), round(weight * scale));
    }
}

static void add_payload(FirefoxReader *reader, MgJson payload)
{
    MgJson key;
    MgJson value;
    MgJsonCursor cursor = mg_json_enter(payload);
    while (payload.type == MG_JSON_OBJECT && mg_json_next_member(&cursor, &key, &value)) {
        const MgStringId name =
            mg_builder_intern(reader->builder, mg_profile_get_text(&reader->profile, key));
        if (value.type == MG_JSON_WORD)
            mg_builder_add_spelled(reader->builder, name, value.text);
        else
            mg_builder_add_text(reader->builder, name,
                                mg_profile_get_text(&reader->profile, value));
    }
}

/* Markers are events, so that the samples remain what a profile is compared by. */
static void add_markers(FirefoxReader *reader, MgJson table, MgResourceId resource)
{
    MgBuilder *builder = reader->builder;
    const MgStringId track = mg_builder_intern(builder, mg_span("Markers"));
    mg_builder_set_track_role(builder, track, MG_TRACK_ASIDE);
    MgFirefoxColumn names = mg_firefox_open_column(table, "name");
    enum {
        START,
        END,
        OLD_TIME,
        PHASE,
        PAYLOAD,
        N_COLUMNS
    };
    static const char *const columns_names[] = {"startTime", "endTime", "time", "phase", "data"};
    MgFirefoxColumn columns[N_COLUMNS];
    for (int i = 0; i < N_COLUMNS; i++)
        columns[i] = mg_firefox_open_column(table, columns_names[i]);
    for (MgJson name; mg_firefox_next_cell(&names, &name);) {
        MgJson cells[N_COLUMNS];
        for (int i = 0; i < N_COLUMNS; i++)
            mg_firefox_next_cell(&columns[i], &cells[i]);
        const size_t phase = mg_firefox_get_index(cells[PHASE]);
        MgTime time = 0;
        MgTime end = 0;
        reader->profile.n_records++;
        if (!parse_time(cells[phase == MARKER_ENDS ? END : START], &time) &&
            !parse_time(cells[OLD_TIME], &time)) {
            mg_job_count_unread(reader->profile.job, "markers without a time", 1);
            continue;
        }
        add_payload(reader, cells[PAYLOAD]);
        if (phase == MARKER_LASTS && parse_time(cells[END], &end))
            mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span("duration_ns")),
                                   end - time);
        else if (phase == MARKER_STARTS || phase == MARKER_ENDS)
            mg_builder_add_text(builder, mg_builder_intern(builder, mg_span("phase")),
                                mg_span(phase == MARKER_ENDS ? "end" : "start"));
        const MgKindId kind = get_kind(reader, mg_firefox_get_index(name));
        mg_builder_add_event(builder,
                             mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, track),
                             reader->start + time, kind, mg_builder_take_fields(builder));
    }
}

static MgResourceId place_task(FirefoxReader *reader, MgResourceId parent, const char *sort,
                               MgJson name, MgJson id)
{
    g_autofree char *text = mg_text_dup_utf8(mg_profile_get_text(&reader->profile, name));
    g_autofree char *number = mg_text_dup_utf8(mg_profile_get_text(&reader->profile, id));
    g_autofree char *label = mg_task_dup_label(sort, text, number);
    return mg_builder_ensure_resource(reader->builder, parent, mg_span(label), mg_span(sort));
}

static void add_thread(FirefoxReader *reader, MgJson object)
{
    const MgImportJob *job = reader->profile.job;
    MgJson thread[N_THREAD_MEMBERS];
    mg_json_pick(object, thread_keys, thread);
    read_tables(reader, thread);
    const MgResourceId process =
        place_task(reader, job->root, "process", thread[PROCESS_NAME], thread[PID]);
    const MgResourceId resource = place_task(reader, process, "thread", thread[NAME], thread[TID]);
    add_samples(reader, thread[SAMPLES], resource);
    add_markers(reader, thread[MARKERS], resource);
    for (int i = JS_ALLOCATIONS; i <= NATIVE_ALLOCATIONS; i++)
        mg_job_count_unread(job, thread_keys[i], thread[i].type == MG_JSON_OBJECT);
}

static void add_process(FirefoxReader *reader, const MgJson *members, int depth)
{
    const MgImportJob *job = reader->profile.job;
    MgTime start = 0;
    MgJson item;
    if (!parse_time(mg_json_find(members[META], "startTime"), &start))
        start = reader->first_start;
    reader->first_start = reader->has_start ? reader->first_start : start;
    reader->has_start = true;
    reader->start = CLAMP(start - reader->first_start, -MG_TIME_MAX, MG_TIME_MAX);
    reader->interval =
        mg_text_parse_double(mg_json_find(members[META], "interval").text, &reader->interval) &&
                reader->interval > 0
            ? reader->interval * 1e6
            : 1e6;
    MgJson shared[N_THREAD_MEMBERS];
    mg_json_pick(members[SHARED], thread_keys, shared);
    read_tables(reader, shared);
    for (MgJsonCursor cursor = mg_json_enter_list(members[THREADS]);
         !mg_progress_is_cancelled(job->progress) && mg_json_next_item(&cursor, &item);) {
        if (item.type == MG_JSON_OBJECT)
            add_thread(reader, item);
        else
            mg_job_count_unread(job, "processes", 1);
    }
    for (MgJsonCursor cursor = mg_json_enter_list(members[COUNTERS]);
         mg_json_next_item(&cursor, &item);)
        mg_job_count_unread(job, "counters", 1);
    for (MgJsonCursor cursor = mg_json_enter_list(members[PROCESSES]);
         mg_json_next_item(&cursor, &item);) {
        MgJson inner[N_MEMBERS];
        mg_json_pick(item, keys, inner);
        if (depth < MAX_NESTED_PROCESSES && item.type == MG_JSON_OBJECT)
            add_process(reader, inner, depth + 1);
        else
            mg_job_count_unread(job, "processes", 1);
    }
}

static bool read_firefox(const MgImportJob *job, MgInput *input, GError **error)
{
    FirefoxReader reader = {{job}, job->builder};
    MgJson members[N_MEMBERS];
    bool is_read = mg_profile_load_json(&reader.profile, input, keys, members, error);
    if (is_read) {
        /* Firefox's first tools saved the profile inside a recording of their own. */
        if (members[WRAPPED].type == MG_JSON_OBJECT)
            mg_json_pick(members[WRAPPED], keys, members);
        add_process(&reader, members, 0);
        mg_builder_set_weight_unit(job->builder, reader.unit);
        is_read = mg_profile_finish(&reader.profile, reader.first_start, error);
    }
    mg_profile_clear(&reader.profile);
    g_free(reader.strings.items);
    g_free(reader.kinds.items);
    g_free(reader.functions.items);
    g_free(reader.frames.items);
    g_free(reader.stacks.items);
    return is_read;
}

static bool recognise_firefox(MgHead head)
{
    return mg_profile_has_key(head, "preprocessedProfileVersion") ||
           mg_profile_has_key(head, "stackTable") ||
           (mg_profile_has_key(head, "meta") && mg_profile_has_key(head, "stackwalk")) ||
           (mg_profile_has_key(head, "libs") && mg_profile_has_key(head, "breakpadId")) ||
           (mg_profile_has_key(head, "label") && mg_profile_has_key(head, "isOffMainThread"));
}

const MgReader mg_firefox_reader = {"firefox", recognise_firefox, read_firefox,
                                    .allows_disorder = true};
