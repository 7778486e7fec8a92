/* pprof's profile.proto. It has no times, and each sample has a value of each of several types, of
 * which one is read. */
#include "import/profiles/mg-profile.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/mg-foreign.h"
#include "import/protobuf/mg-protobuf.h"
#include "import/trace-event/mg-json-samples.h"

/* A location holds all the calls that were inlined there, and any number of samples may name it. */
#define MAX_INLINED 128
#define MAX_SAMPLE_TYPES 64

enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    DEFAULT_TYPE = 14,
    LAST_FIELD
};
enum {
    TYPE_NAME = 1,
    TYPE_UNIT
};
enum {
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES,
    SAMPLE_LABEL
};
enum {
    LABEL_KEY = 1,
    LABEL_TEXT,
    LABEL_NUMBER
};
enum {
    ID = 1,
    FUNCTION_NAME,
    FUNCTION_SYMBOL,
    MAPPING_FILE = 5
};
enum {
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1
};

static const MgRepairSort too_inlined = {
    "too-inlined",
    N_("More than 128 calls are inlined at one place; the outer ones were left out.")};

/* Its functions lie in `calls`, innermost first. */
typedef struct {
    size_t first;
    size_t end;
} PprofLocation;

typedef struct {
    MgProfile profile;
    MgBuilder *builder;
    MgSpan bytes;
    MG_VECTOR(MgSpan) strings;
    MG_VECTOR(MgStringId) texts; /* by string, or MG_NONE until used */
    MG_VECTOR(MgKindId) kinds;   /* likewise */
    MG_VECTOR(MgSpan) types;
    MgIntMap functions; /* by id: these two give the number of a string */
    MgIntMap mappings;
    MgIntMap location_by_id;
    MG_VECTOR(PprofLocation) locations;
    MG_VECTOR(MgKindId) calls;
    MG_VECTOR(uint64_t) path;

    size_t chosen;   /* of the types */
    size_t counting; /* the type that counts samples, or SIZE_MAX */
    double scale;
    MgResourceId resource;
} PprofReader;

static void reader_clear(PprofReader *reader)
{
    mg_profile_clear(&reader->profile);
    g_free(reader->strings.items);
    g_free(reader->texts.items);
    g_free(reader->kinds.items);
    g_free(reader->types.items);
    mg_int_map_clear(&reader->functions);
    mg_int_map_clear(&reader->mappings);
    mg_int_map_clear(&reader->location_by_id);
    g_free(reader->locations.items);
    g_free(reader->calls.items);
    g_free(reader->path.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofReader, reader_clear)

/* The number of the string that a field names; that of the empty one if there is none. */
static uint32_t find_string(const PprofReader *reader, MgSpan message, uint32_t field)
{
    const uint64_t index = mg_proto_find(message, field).value;
    return index < reader->strings.length ? (uint32_t)index : 0;
}

static MgSpan get_string(const PprofReader *reader, MgSpan message, uint32_t field)
{
    return reader->strings.items[find_string(reader, message, field)];
}

static MgStringId intern_string(PprofReader *reader, MgSpan message, uint32_t field)
{
    const uint32_t index = find_string(reader, message, field);
    mg_vector_cover(&reader->texts, index, MG_NONE);
    if (reader->texts.items[index] == MG_NONE)
        reader->texts.items[index] =
            mg_builder_intern(reader->builder, reader->strings.items[index]);
    return reader->texts.items[index];
}

static void each(PprofReader *reader, uint32_t number, void (*take)(PprofReader *, MgSpan))
{
    MgProtoCursor cursor = mg_proto_open(reader->bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number == number && !mg_progress_is_cancelled(reader->profile.job->progress))
            take(reader, field.bytes);
    }
}

static void take_string(PprofReader *reader, MgSpan string)
{
    mg_vector_push(&reader->strings, string);
}

static void take_type(PprofReader *reader, MgSpan type)
{
    if (reader->types.length < MAX_SAMPLE_TYPES)
        mg_vector_push(&reader->types, type);
}

static void take_function(PprofReader *reader, MgSpan function)
{
    const uint32_t name = find_string(reader, function, FUNCTION_NAME);
    mg_int_map_set(&reader->functions, mg_proto_find(function, ID).value,
                   name != 0 ? name : find_string(reader, function, FUNCTION_SYMBOL));
}

static void take_mapping(PprofReader *reader, MgSpan mapping)
{
    mg_int_map_set(&reader->mappings, mg_proto_find(mapping, ID).value,
                   find_string(reader, mapping, MAPPING_FILE));
}

/* As pprof names a place without a symbol: "[libc.so.6]". */
static MgKindId name_binary(PprofReader *reader, MgSpan location)
{
    const uint32_t file =
        mg_int_map_get(&reader->mappings, mg_proto_find(location, LOCATION_MAPPING).value);
    MgSpan name = reader->strings.items[file != MG_NONE ? file : 0];
    name = mg_span_skip(name, name.length - MIN(name.length, NAME_MAX));
    if (mg_span_contains(name, "/"))
        name = mg_span_between(mg_span_find_last(name, "/") + 1, mg_span_end(name));
    if (name.data == NULL || name.length == 0)
        name = mg_span("unknown");
    g_autofree char *text = g_strdup_printf(mg_span_starts_with(name, "[") ? "%.*s" : "[%.*s]",
                                            (int)name.length, name.data);
    return mg_builder_intern_kind(reader->builder, mg_span(text));
}

static void take_location(PprofReader *reader, MgSpan location)
{
    const size_t first = reader->calls.length;
    bool is_cut = false;
    MgProtoCursor cursor = mg_proto_open(location);
    for (MgProtoField line; mg_proto_next(&cursor, &line);) {
        const uint32_t name =
            mg_int_map_get(&reader->functions, mg_proto_find(line.bytes, LINE_FUNCTION).value);
        if (line.number != LOCATION_LINE || name == MG_NONE || name == 0)
            continue;
        mg_vector_cover(&reader->kinds, name, MG_NONE);
        if (reader->kinds.items[name] == MG_NONE)
            reader->kinds.items[name] =
                mg_builder_intern_kind(reader->builder, reader->strings.items[name]);
        is_cut = reader->calls.length - first == MAX_INLINED;
        if (!is_cut)
            mg_vector_push(&reader->calls, reader->kinds.items[name]);
    }
    mg_profile_repair(&reader->profile, &too_inlined, is_cut);
    if (reader->calls.length == first)
        mg_vector_push(&reader->calls, name_binary(reader, location));
    mg_int_map_set(&reader->location_by_id, mg_proto_find(location, ID).value,
                   (uint32_t)reader->locations.length);
    mg_vector_push(&reader->locations, (PprofLocation){first, reader->calls.length});
}

static MgStackId make_stack(PprofReader *reader)
{
    MgStackId stack = MG_NONE;
    while (reader->path.length > 0) {
        const uint32_t index =
            mg_int_map_get(&reader->location_by_id, reader->path.items[--reader->path.length]);
        if (index == MG_NONE) {
            mg_profile_repair(&reader->profile, &mg_repair_missing_frame, 1);
            return stack;
        }
        const PprofLocation location = reader->locations.items[index];
        for (size_t call = location.end; call-- > location.first;)
            stack = mg_builder_intern_stack(reader->builder, stack, reader->calls.items[call]);
    }
    return stack;
}

static void add_labels(PprofReader *reader, MgSpan sample)
{
    MgProtoCursor cursor = mg_proto_open(sample);
    for (MgProtoField label; mg_proto_next(&cursor, &label);) {
        if (label.number != SAMPLE_LABEL)
            continue;
        const MgStringId key = intern_string(reader, label.bytes, LABEL_KEY);
        if (find_string(reader, label.bytes, LABEL_TEXT) != 0)
            mg_builder_add_field(
                reader->builder, key, MG_FIELD_TEXT,
                (MgFieldValue){.text = intern_string(reader, label.bytes, LABEL_TEXT)});
        else
            mg_builder_add_integer(reader->builder, key,
                                   (int64_t)mg_proto_find(label.bytes, LABEL_NUMBER).value);
    }
}

static void take_sample(PprofReader *reader, MgSpan sample)
{
    int64_t weight = -1;
    int64_t count = 1;
    size_t type = 0;
    reader->path.length = 0;
    MgProtoCursor cursor = mg_proto_open(sample);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        MgProtoList list = mg_proto_open_list(field, MG_PROTO_VARINT);
        for (uint64_t value = 0;
             field.number <= SAMPLE_VALUES && mg_proto_next_number(&list, &value);) {
            if (field.number == SAMPLE_LOCATIONS) {
                mg_vector_push(&reader->path, value);
                continue;
            }
            weight = type == reader->chosen ? (int64_t)value : weight;
            count = type++ == reader->counting ? (int64_t)value : count;
        }
    }
    if (weight == 0) { /* it has only values of other types */
        reader->profile.n_records++;
        return;
    }
    add_labels(reader, sample);
    mg_profile_add_sample(&reader->profile, reader->resource, 0, make_stack(reader),
                          (double)weight * reader->scale);
    if (weight > 0)
        mg_builder_count_samples(reader->builder, (uint64_t)CLAMP(count, 1, INT32_MAX) - 1);
}

static void choose_unit(PprofReader *reader, MgSpan unit)
{
    static const struct {
        const char *name;
        MgWeightUnit unit;
        double scale;
    } units[] = {{"nanosecond", MG_WEIGHT_TIME, 1},
                 {"microsecond", MG_WEIGHT_TIME, 1e3},
                 {"millisecond", MG_WEIGHT_TIME, 1e6},
                 {"second", MG_WEIGHT_TIME, 1e9},
                 {"ns", MG_WEIGHT_TIME, 1},
                 {"us", MG_WEIGHT_TIME, 1e3},
                 {"ms", MG_WEIGHT_TIME, 1e6},
                 {"byte", MG_WEIGHT_BYTES, 1},
                 {"kilobyte", MG_WEIGHT_BYTES, 1024}};
    const MgSpan singular = {unit.data, unit.length - mg_span_ends_with(unit, "s")};
    reader->scale = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (mg_span_is_caseless(unit, units[i].name) ||
            mg_span_is_caseless(singular, units[i].name)) {
            reader->scale = units[i].scale;
            mg_builder_set_weight_unit(reader->builder, units[i].unit);
        }
    }
}

/* The user's, or else the file's default, or else its last, as in pprof. */
static bool choose_type(PprofReader *reader, GError **error)
{
    const MgImportJob *job = reader->profile.job;
    const char *wanted = job->options->sample_type;
    const uint32_t usual = find_string(reader, reader->bytes, DEFAULT_TYPE);
    g_auto(GStrv) names = g_new0(char *, reader->types.length + 1);
    reader->chosen = wanted == NULL ? reader->types.length - 1 : SIZE_MAX;
    reader->counting = SIZE_MAX;
    for (size_t i = 0; i < reader->types.length; i++) {
        const MgSpan name = get_string(reader, reader->types.items[i], TYPE_NAME);
        names[i] = mg_text_dup_utf8(name);
        if (wanted != NULL
                ? strcmp(names[i], wanted) == 0
                : usual != 0 && find_string(reader, reader->types.items[i], TYPE_NAME) == usual)
            reader->chosen = i;
        reader->counting = mg_span_is(name, "samples") ? i : reader->counting;
    }
    if (reader->chosen == SIZE_MAX) {
        g_autofree char *joined = g_strjoinv(", ", names);
        g_autofree char *list = mg_text_dup_shortened(joined, 400);
        return mg_fail(error, MG_ERROR_USAGE,
                       _("%s has no samples of the type “%s”. Choose one of: %s."), job->name,
                       wanted, list);
    }
    choose_unit(reader, get_string(reader, reader->types.items[reader->chosen], TYPE_UNIT));
    mg_builder_take_sample_types(reader->builder, g_steal_pointer(&names),
                                 (uint32_t)reader->chosen);
    return true;
}

static bool read_pprof(const MgImportJob *job, MgInput *input, GError **error)
{
    g_auto(PprofReader) reader = {{job, .has_no_times = true}, job->builder};
    if (!mg_profile_load_bytes(&reader.profile, input, &reader.bytes, error))
        return false;
    each(&reader, STRING, take_string);
    each(&reader, SAMPLE_TYPE, take_type);
    if (!mg_progress_check(job->progress, error))
        return false;
    /* The names come last, so little could be made of what precedes a cut. */
    if (mg_proto_check(reader.bytes) != MG_PROTO_OK || mg_input_is_broken(input) ||
        reader.strings.length == 0 || reader.types.length == 0)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s is not a whole pprof profile. Copy the file again, or have the "
                         "profiler write it anew."),
                       job->name);
    if (!choose_type(&reader, error))
        return false;
    reader.resource =
        mg_builder_add_resource(job->builder, job->root, mg_span("profile"), mg_span(""));
    each(&reader, FUNCTION, take_function);
    each(&reader, MAPPING, take_mapping);
    each(&reader, LOCATION, take_location);
    each(&reader, SAMPLE, take_sample);
    return mg_profile_finish(&reader.profile, 0, error);
}

/* A type is two numbers, and nothing else. */
static bool is_type(MgSpan message)
{
    MgProtoCursor cursor = mg_proto_open(message);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number > TYPE_UNIT || field.wire != MG_PROTO_VARINT)
            return false;
    }
    return cursor.status == MG_PROTO_OK;
}

static bool recognise_pprof(MgHead head)
{
    unsigned seen = 0;
    MgProtoCursor cursor = mg_proto_open(head.bytes);
    for (MgProtoField field; mg_proto_next(&cursor, &field);) {
        if (field.number > LAST_FIELD || (field.number <= STRING && field.wire != MG_PROTO_BYTES) ||
            (field.number == SAMPLE_TYPE && !is_type(field.bytes)) ||
            (field.number < STRING && mg_proto_check(field.bytes) != MG_PROTO_OK))
            return false;
        seen |= field.number <= STRING ? 1U << field.number : 0;
    }
    return cursor.status != MG_PROTO_MALFORMED && __builtin_popcount(seen) >= 2 &&
           mg_head_is_binary(head);
}

const MgReader mg_pprof_reader = {"pprof", recognise_pprof, read_pprof, .has_no_clock = true};
