/* V8's profiles, from Node, Deno and Chrome: a tree of calls, and for a .cpuprofile the node and
 * the time of each sample. A sample weighs the time until the next. A .heapprofile has only the
 * tree, with bytes at each node. */
#include "import/profiles/mg-profile.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/trace-event/mg-json-profiles.h"

#define MAX_NESTING 4096

enum {
    NODES,
    HEAD,
    START,
    END,
    SAMPLES,
    DELAYS,
    TIMES,
    N_MEMBERS
};
enum {
    ID,
    PARENT,
    CHILDREN,
    CALL_FRAME,
    NAME,
    BYTES,
    HITS,
    N_NODE_MEMBERS
};

static const char *const node_keys[] = {"id",           "parent",   "children", "callFrame",
                                        "functionName", "selfSize", "hitCount", NULL};

/* The weight that a node gives itself. */
typedef struct {
    uint32_t frame;
    double weight;
} NodeWeight;

typedef struct {
    MgProfile profile;
    MgJsonThreads threads;
    MgJsonSamples samples;
    MG_VECTOR(NodeWeight) weights;
    MG_VECTOR(uint32_t) children; /* of the nodes that are open */
} V8Reader;

static void reader_clear(V8Reader *reader)
{
    mg_profile_clear(&reader->profile);
    mg_json_samples_clear(&reader->samples);
    g_free(reader->weights.items);
    g_free(reader->children.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(V8Reader, reader_clear)

static uint32_t add_node(V8Reader *reader, const MgJson *node)
{
    MgBuilder *builder = reader->threads.builder;
    /* No id in the file begins with a NUL. */
    const uint64_t unnamed[] = {0, reader->samples.frames.length};
    const uint32_t parent = mg_json_samples_find_frame(&reader->samples, node[PARENT]);
    uint32_t id = mg_json_samples_find_frame(&reader->samples, node[ID]);
    if (id == MG_NONE)
        id = mg_json_samples_find_frame(
            &reader->samples, (MgJson){MG_JSON_STRING, {(const char *)unnamed, sizeof unnamed}});
    const MgSpan name =
        mg_profile_get_text(&reader->profile, node[NAME].type != MG_JSON_ABSENT
                                                  ? node[NAME]
                                                  : mg_json_find(node[CALL_FRAME], "functionName"));
    MgJsonFrame *frame = &reader->samples.frames.items[id];
    frame->function =
        mg_builder_intern_kind(builder, name.length > 0 ? name : mg_span("(anonymous)"));
    frame->is_root = mg_span_is(name, "(root)");
    frame->parent = parent != MG_NONE ? parent : frame->parent;
    double weight = 0;
    if (mg_text_parse_double(node[BYTES].text, &weight))
        mg_builder_set_weight_unit(builder, MG_WEIGHT_BYTES);
    else
        mg_text_parse_double(node[HITS].text, &weight);
    if (weight != 0)
        mg_vector_push(&reader->weights, (NodeWeight){id, weight});
    return id;
}

/* A child is a node's id, or in older files the node. */
static bool read_nodes(V8Reader *reader, MgJsonCursor *cursor, int depth);

static bool read_node(V8Reader *reader, MgJsonCursor *cursor, int depth)
{
    MgJson node[N_NODE_MEMBERS];
    MgJson key;
    MgJson value;
    const size_t first_child = reader->children.length;
    mg_json_pick((MgJson){0}, node_keys, node);
    while (mg_json_read_key(cursor, &key)) {
        const bool has_children = mg_span_is(key.text, "children") && mg_json_take(cursor, '[');
        if (has_children ? !read_nodes(reader, cursor, depth + 1)
                         : !mg_json_read_value(cursor, &value))
            return false;
        for (int i = 0; i < N_NODE_MEMBERS && !has_children; i++)
            node[i] = mg_span_is(key.text, node_keys[i]) ? value : node[i];
    }
    const uint32_t id = add_node(reader, node);
    while (reader->children.length > first_child)
        reader->samples.frames.items[reader->children.items[--reader->children.length]].parent = id;
    mg_vector_push(&reader->children, id);
    return mg_json_take(cursor, '}');
}

static bool read_nodes(V8Reader *reader, MgJsonCursor *cursor, int depth)
{
    while (!mg_json_take(cursor, ']')) {
        MgJson id;
        mg_json_take(cursor, ',');
        if (mg_json_take(cursor, '{')) {
            if (depth > MAX_NESTING || !read_node(reader, cursor, depth))
                return false;
            continue;
        }
        if (!mg_json_read_value(cursor, &id))
            return false;
        const uint32_t child = mg_json_samples_find_frame(&reader->samples, id);
        if (child != MG_NONE)
            mg_vector_push(&reader->children, child);
    }
    return true;
}

static int compare_samples(const void *first, const void *second, void *unused)
{
    const MgJsonSample *a = first;
    const MgJsonSample *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static void add_samples(V8Reader *reader, const MgJson *members, MgResourceId resource)
{
    MgBuilder *builder = reader->threads.builder;
    const bool has_delays = members[DELAYS].type == MG_JSON_ARRAY;
    /* The first versions gave these two in seconds. */
    const MgTimeUnit unit = has_delays ? MG_UNIT_US : MG_UNIT_S;
    MgTime clock = 0;
    MgTime end = -MG_TIME_MAX;
    if (mg_time_parse(members[START].text, unit, &clock) == MG_TIME_OK && has_delays)
        mg_builder_cover(builder, clock);
    if (has_delays && mg_time_parse(members[END].text, unit, &end) == MG_TIME_OK && end >= clock)
        mg_builder_cover(builder, end);
    MgJsonCursor times = mg_json_enter_list(members[has_delays ? DELAYS : TIMES]);
    MgJson item;
    for (MgJsonCursor ids = mg_json_enter_list(members[SAMPLES]); mg_json_next_item(&ids, &item);) {
        const uint32_t frame = mg_json_samples_find_frame(&reader->samples, item);
        MgTime time = 0;
        if (!mg_json_next_item(&times, &item) ||
            mg_time_parse(item.text, MG_UNIT_US, &time) != MG_TIME_OK) {
            mg_profile_repair(&reader->profile, &mg_repair_untimed_sample, 1);
            continue;
        }
        clock = has_delays ? CLAMP(clock + time, -MG_TIME_MAX, MG_TIME_MAX) : time;
        mg_vector_push(&reader->samples.samples, (MgJsonSample){clock, .frame = frame});
    }
    const size_t count = reader->samples.samples.length;
    MgJsonSample *samples = reader->samples.samples.items;
    g_qsort_with_data(samples, (int)count, sizeof *samples, compare_samples, NULL);
    mg_builder_set_weight_unit(builder, MG_WEIGHT_TIME);
    for (size_t i = 0; i < count; i++) {
        const MgTime until = i + 1 < count ? samples[i + 1].time : MAX(end, samples[i].time);
        mg_profile_add_sample(&reader->profile, resource, samples[i].time,
                              mg_json_samples_resolve(&reader->samples, samples[i].frame),
                              (double)(until - samples[i].time));
    }
}

static bool read_cpuprofile(const MgImportJob *job, MgInput *input, GError **error)
{
    static const char *const keys[] = {"nodes",   "head",       "startTime",  "endTime",
                                       "samples", "timeDeltas", "timestamps", NULL};
    g_auto(V8Reader) reader = {{job}, {job->builder, job->root}};
    reader.samples.threads = &reader.threads;
    MgJson members[N_MEMBERS];
    if (!mg_profile_load_json(&reader.profile, input, keys, members, error))
        return false;
    const bool is_nested = members[HEAD].type == MG_JSON_OBJECT;
    MgJsonCursor cursor =
        is_nested ? mg_json_enter(members[HEAD]) : mg_json_enter_list(members[NODES]);
    if (!(is_nested ? read_node(&reader, &cursor, 0) : read_nodes(&reader, &cursor, 0)))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s: the tree of calls is malformed, or more than %d deep. Check that the "
                         "file is intact."),
                       job->name, MAX_NESTING);
    const MgResourceId resource =
        mg_builder_add_resource(job->builder, job->root, mg_span("profile"), mg_span(""));
    reader.profile.has_no_times =
        members[DELAYS].type != MG_JSON_ARRAY && members[TIMES].type != MG_JSON_ARRAY;
    if (!reader.profile.has_no_times)
        add_samples(&reader, members, resource);
    for (size_t i = 0; reader.profile.has_no_times && i < reader.weights.length; i++)
        mg_profile_add_sample(
            &reader.profile, resource, 0,
            mg_json_samples_resolve(&reader.samples, reader.weights.items[i].frame),
            reader.weights.items[i].weight);
    return mg_profile_finish(&reader.profile, 0, error);
}

static bool recognise_cpuprofile(MgHead head)
{
    return (mg_profile_has_key(head, "nodes") || mg_profile_has_key(head, "head")) &&
           mg_profile_has_key(head, "functionName") && !mg_profile_has_key(head, "meta");
}

static bool is_heap_profile(MgHead head)
{
    return mg_profile_has_key(head, "selfSize");
}

const MgReader mg_cpuprofile_reader = {"cpuprofile", recognise_cpuprofile, read_cpuprofile,
                                       .lacks_clock = is_heap_profile};
