#include "import/linux/mg-atrace.h"

#include "base/mg-text.h"
#include "import/mg-reader.h"

typedef struct {
    MgResourceId resource;
    MgKindId kind;
    MgTime start;
    MgTime end;
    bool is_open;
    uint32_t earlier; /* the open slice with the same key, or MG_NONE */
} CookieSlice;

struct MgAtrace {
    MgTasks *tasks;
    MgIntMap depths;            /* by resource */
    MgStrings keys;             /* a process, a name and a cookie */
    MG_VECTOR(uint32_t) latest; /* by key: its open slice, or MG_NONE */
    MG_VECTOR(CookieSlice) slices;
};

MgAtrace *mg_atrace_new(MgTasks *tasks)
{
    MgAtrace *atrace = g_new0(MgAtrace, 1);
    atrace->tasks = tasks;
    return atrace;
}

void mg_atrace_free(MgAtrace *atrace)
{
    mg_int_map_clear(&atrace->depths);
    mg_strings_clear(&atrace->keys);
    g_free(atrace->latest.items);
    g_free(atrace->slices.items);
    g_free(atrace);
}

static MgResourceId find_resource(MgAtrace *atrace, int64_t tid, int64_t cpu)
{
    return tid > 0 ? mg_tasks_get_resource(atrace->tasks, mg_tasks_find(atrace->tasks, tid))
                   : mg_tasks_get_cpu(atrace->tasks, cpu);
}

static MgLaneId get_lane(MgAtrace *atrace, MgRecordType type, MgResourceId resource, MgSpan track)
{
    MgBuilder *builder = atrace->tasks->builder;
    return mg_builder_get_lane(builder, type, resource, mg_builder_intern(builder, track));
}

static uint32_t get_depth(const MgAtrace *atrace, MgResourceId resource)
{
    const uint32_t depth = mg_int_map_get(&atrace->depths, resource);
    return depth != MG_NONE ? depth : 0;
}

/* `name` is NULL at a slice's end. */
static const MgRepairSort *nest(MgAtrace *atrace, const MgTaskEvent *event, const MgSpan *name)
{
    MgBuilder *builder = atrace->tasks->builder;
    const MgResourceId resource = find_resource(atrace, event->tid, event->cpu);
    const uint32_t depth = get_depth(atrace, resource);
    if (name == NULL && depth == 0)
        return &mg_repair_stray_end;
    const MgLaneId lane = get_lane(atrace, MG_RECORD_STATE, resource, mg_span("Slices"));
    if (name != NULL)
        mg_builder_push_state(builder, lane, event->time, mg_builder_intern_kind(builder, *name),
                              MG_NO_FIELDS);
    else
        mg_builder_pop_state(builder, lane, event->time);
    mg_int_map_set(&atrace->depths, resource, name != NULL ? depth + 1 : depth - 1);
    return NULL;
}

/* A name may hold bars, so what follows it is taken from the end. */
static MgSpan cut_last_part(MgSpan *text)
{
    const char *bar = mg_span_find_last(*text, "|");
    const MgSpan part =
        mg_span_between(bar != NULL ? bar + 1 : mg_span_end(*text), mg_span_end(*text));
    *text = bar != NULL ? mg_span_between(text->data, bar) : *text;
    return part;
}

/* A counter is its process's, for which the first thread stands. Chrome adds a category. */
static const MgRepairSort *count(MgAtrace *atrace, const MgTaskEvent *event, int64_t pid,
                                 MgSpan text)
{
    double value = 0;
    if (!mg_text_parse_double(cut_last_part(&text), &value) &&
        !mg_text_parse_double(cut_last_part(&text), &value))
        return &mg_repair_bad_value;
    const MgResourceId resource = find_resource(atrace, pid > 0 ? pid : event->tid, event->cpu);
    mg_builder_set_variable(atrace->tasks->builder,
                            get_lane(atrace, MG_RECORD_VARIABLE, resource, text), event->time,
                            value);
    return NULL;
}

/* S and F are paired by their name, G and H by their track. */
static const MgRepairSort *pair(MgAtrace *atrace, const MgTaskEvent *event, char sort, int64_t pid,
                                MgSpan text)
{
    const MgSpan cookie = cut_last_part(&text);
    const MgSpan scope = sort == 'G' || sort == 'H' ? mg_span_cut(&text, '|') : text;
    g_autofree char *spelling =
        g_strdup_printf("%" G_GINT64_FORMAT "|%.*s|%.*s", pid, (int)scope.length, scope.data,
                        (int)cookie.length, cookie.data);
    const MgStringId key = mg_strings_intern(&atrace->keys, mg_span(spelling));
    mg_vector_cover(&atrace->latest, key, MG_NONE);
    uint32_t *latest = &atrace->latest.items[key];
    if (sort == 'S' || sort == 'G') {
        mg_vector_push(&atrace->slices,
                       (CookieSlice){find_resource(atrace, event->tid, event->cpu),
                                     mg_builder_intern_kind(atrace->tasks->builder, text),
                                     event->time, .is_open = true, .earlier = *latest});
        *latest = (uint32_t)atrace->slices.length - 1;
        return NULL;
    }
    if (*latest == MG_NONE)
        return &mg_repair_stray_end;
    CookieSlice *slice = &atrace->slices.items[*latest];
    slice->end = event->time;
    slice->is_open = false;
    *latest = slice->earlier;
    return NULL;
}

const MgRepairSort *mg_atrace_add(MgAtrace *atrace, const MgTaskEvent *event, MgSpan text)
{
    const MgSpan letter = mg_span_cut(&text, '|');
    int64_t pid = 0;
    if (mg_span_is(letter, "E"))
        return nest(atrace, event, NULL);
    if (letter.length != 1 || !mg_text_parse_integer(mg_span_cut(&text, '|'), &pid))
        return NULL;
    switch (letter.data[0]) {
    case 'B':
        return nest(atrace, event, &text);
    case 'C':
        return count(atrace, event, pid, text);
    case 'S':
    case 'F':
    case 'G':
    case 'H':
        return pair(atrace, event, letter.data[0], pid, text);
    default:
        return NULL;
    }
}

void mg_atrace_end_thread(MgAtrace *atrace, const MgTaskEvent *event)
{
    const uint32_t depth = get_depth(atrace, find_resource(atrace, event->tid, event->cpu));
    mg_builder_repair(atrace->tasks->builder, &mg_repair_unfinished, depth, MG_NOWHERE);
    for (uint32_t i = 0; i < depth; i++)
        nest(atrace, event, NULL);
}

void mg_atrace_finish(MgAtrace *atrace, MgTime time)
{
    MgBuilder *builder = atrace->tasks->builder;
    if (atrace->slices.length == 0)
        return;
    const MgStringId track = mg_builder_intern(builder, mg_span("Asynchronous"));
    mg_builder_set_track_role(builder, track, MG_TRACK_FALLBACK);
    for (size_t i = 0; i < atrace->slices.length; i++) {
        const CookieSlice *slice = &atrace->slices.items[i];
        mg_builder_repair(builder, &mg_repair_unfinished, slice->is_open, MG_NOWHERE);
        mg_builder_add_state(builder,
                             mg_builder_get_lane(builder, MG_RECORD_STATE, slice->resource, track),
                             slice->start, MAX(slice->is_open ? time : slice->end, slice->start),
                             slice->kind, MG_NO_FIELDS);
    }
}
