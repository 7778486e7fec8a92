#include "import/spans/mg-span-log.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "import/spans/mg-span-skew.h"

const MgRepairSort mg_repair_bad_span = {
    "bad-span", N_("A span is malformed, or lacks its ids or its start; it was left out.")};
static const MgRepairSort endless_span = {
    "endless-span", N_("A span has no end, or ends before it starts; it was given no length.")};
static const MgRepairSort duplicate_span = {
    "duplicate-span", N_("A span was sent more than once; the longest copy was kept.")};
static const MgRepairSort orphan_span = {
    "orphan-span", N_("A span’s parent is missing; it was put under the first span of its trace.")};
static const MgRepairSort skewed_span = {
    "skewed-span", N_("A service’s clock disagrees with its caller’s; a span of it was moved to "
                      "lie within its parent.")};

/* Attributes with a meaning here. Those that name an instance come best first. */
static const char *const known_keys[] = {MG_TRACE_ID_FIELD,  MG_SPAN_ID_FIELD,
                                         MG_PARENT_ID_FIELD, MG_SHARED_FIELD,
                                         MG_FOLLOWS_FIELD,   MG_SPAN_KIND_FIELD,
                                         MG_ERROR_FIELD,     "otel.status_code",
                                         "service.name",     "service.instance.id",
                                         "k8s.pod.name",     "host.name",
                                         "hostname",         "ip"};

typedef enum {
    KEY_TRACE_ID,
    KEY_ID,
    KEY_PARENT_ID,
    KEY_SHARED,
    KEY_FOLLOWS,
    KEY_ROLE,
    KEY_ERROR,
    KEY_STATUS,
    KEY_SERVICE,
    KEY_INSTANCE,
    KEY_POD,
    KEY_HOST,
    N_KEYS = G_N_ELEMENTS(known_keys),
} KnownKey;

typedef struct {
    MgStringId key;
    MgStringId value;
} ProcessAttribute;

typedef struct {
    MgTime time;
    MgKindId kind;
} SpanEvent;

struct MgSpanLog {
    MgBuilder *builder;
    MgSpanForest forest;
    MgTime offset;
    bool has_keys;
    MgStringId keys[N_KEYS];
    MgIntMap known; /* KnownKey, by string */
    MgIntMap resources;

    MgStringId service; /* these are of the process; each id may be MG_NONE */
    MgStringId instance;
    KnownKey instance_key;
    MG_VECTOR(ProcessAttribute) attributes;

    MgSpanRole role; /* and these of the span under way */
    MgStringId failure;
    MG_VECTOR(SpanEvent) events;
};

MgSpanLog *mg_span_log_new(MgBuilder *builder)
{
    MgSpanLog *log = g_new(MgSpanLog, 1);
    *log = (MgSpanLog){builder, .failure = MG_NONE};
    return log;
}

void mg_span_log_free(MgSpanLog *log)
{
    mg_span_forest_clear(&log->forest);
    mg_int_map_clear(&log->known);
    mg_int_map_clear(&log->resources);
    g_free(log->attributes.items);
    g_free(log->events.items);
    g_free(log);
}

void mg_span_log_set_offset(MgSpanLog *log, MgTime offset)
{
    log->offset = offset;
}

MgSpanRole mg_span_role_parse(MgSpan text)
{
    mg_span_take(&text, "SPAN_KIND_");
    for (MgSpanRole role = 0; role < MG_N_SPAN_ROLES; role++) {
        if (mg_span_is_caseless(text, mg_span_role_names[role]) ||
            (text.length == 1 && *text.data == (char)('0' + role)))
            return role;
    }
    return MG_SPAN_UNSPECIFIED;
}

/* The keys are interned only now, so that a trace of another format is left without them. */
void mg_span_log_begin_process(MgSpanLog *log)
{
    for (KnownKey key = 0; key < N_KEYS && !log->has_keys; key++) {
        log->keys[key] = mg_builder_intern(log->builder, mg_span(known_keys[key]));
        mg_int_map_set(&log->known, log->keys[key], key);
    }
    log->has_keys = true;
    log->service = log->instance = MG_NONE;
    log->instance_key = N_KEYS;
    log->attributes.length = 0;
}

static void identify(MgSpanLog *log, uint32_t key, MgSpan value)
{
    if (key == KEY_SERVICE && value.length > 0) {
        log->service = mg_builder_intern(log->builder, value);
    } else if (key >= KEY_INSTANCE && key < log->instance_key && value.length > 0) {
        log->instance = mg_builder_intern(log->builder, value);
        log->instance_key = key;
    }
}

void mg_span_log_describe_process(MgSpanLog *log, MgSpan key, MgSpan value)
{
    const MgStringId name = mg_builder_intern(log->builder, key);
    const uint32_t known = mg_int_map_get(&log->known, name);
    identify(log, known, value);
    if (known > KEY_SERVICE)
        mg_vector_push(&log->attributes,
                       (ProcessAttribute){name, mg_builder_intern(log->builder, value)});
}

void mg_span_log_note_failure(MgSpanLog *log, MgSpan message)
{
    if (message.length > 0 || log->failure == MG_NONE)
        log->failure =
            mg_builder_intern(log->builder, message.length > 0 ? message : mg_span("true"));
}

void mg_span_log_add_attribute(MgSpanLog *log, MgSpan key, MgSpan value, bool is_bare)
{
    MgStringId name = mg_builder_intern(log->builder, key);
    const uint32_t known = mg_int_map_get(&log->known, name);
    if (known == KEY_ROLE)
        log->role = mg_span_role_parse(value);
    else if (known == KEY_ERROR && !mg_span_is(value, "false"))
        mg_span_log_note_failure(log, value);
    else if (known == KEY_STATUS && mg_span_is(value, "ERROR"))
        mg_span_log_note_failure(log, mg_span(""));
    if (known == KEY_ROLE || known == KEY_ERROR)
        return;
    if (known < KEY_ROLE) {
        g_autofree char *other = g_strconcat("attribute.", known_keys[known], NULL);
        name = mg_builder_intern(log->builder, mg_span(other));
    }
    /* Zipkin has no place but a span's tags for what describes its process. */
    if (known >= KEY_INSTANCE && known <= KEY_HOST && log->attributes.length <= 1)
        identify(log, known, value);
    if (is_bare)
        mg_builder_add_spelled(log->builder, name, value);
    else
        mg_builder_add_text(log->builder, name, value);
}

void mg_span_log_add_event(MgSpanLog *log, MgTime time, MgSpan name)
{
    if (time > 0)
        mg_vector_push(&log->events, (SpanEvent){time, mg_builder_intern_kind(log->builder, name)});
}

static MgResourceId ensure_resource(MgSpanLog *log)
{
    const uint64_t key = mg_pair_key(log->service, log->instance);
    MgResourceId resource = mg_int_map_get(&log->resources, key);
    if (resource != MG_NONE)
        return resource;
    g_autofree char *service = g_strdup(
        log->service != MG_NONE ? mg_builder_get_string(log->builder, log->service) : "unknown");
    resource =
        mg_builder_ensure_resource(log->builder, MG_ROOT, mg_span(service), mg_span("service"));
    if (log->instance != MG_NONE) {
        g_autofree char *name = g_strdup(mg_builder_get_string(log->builder, log->instance));
        mg_builder_sort_children(log->builder, resource);
        resource =
            mg_builder_ensure_resource(log->builder, resource, mg_span(name), mg_span("instance"));
    }
    mg_int_map_set(&log->resources, key, resource);
    return resource;
}

static void add_text(const MgSpanLog *log, MgStringId name, MgStringId text)
{
    mg_builder_add_field(log->builder, name, MG_FIELD_TEXT, (MgFieldValue){.text = text});
}

/* What describes the process is kept with the spans by which work enters it. */
static MgFieldsId take_fields(const MgSpanLog *log, const MgTracedSpan *span)
{
    MgBuilder *builder = log->builder;
    add_text(log, log->keys[KEY_TRACE_ID], span->trace_id);
    mg_builder_add_field(builder, log->keys[KEY_ID], MG_FIELD_ADDRESS,
                         (MgFieldValue){.bits = span->id});
    if (span->parent_id != 0)
        mg_builder_add_field(builder, log->keys[KEY_PARENT_ID], MG_FIELD_ADDRESS,
                             (MgFieldValue){.bits = span->parent_id});
    if (span->role > MG_SPAN_INTERNAL)
        mg_builder_add_text(builder, log->keys[KEY_ROLE], mg_span(mg_span_role_names[span->role]));
    if (span->is_shared)
        mg_builder_add_integer(builder, log->keys[KEY_SHARED], 1);
    if (span->follows)
        mg_builder_add_integer(builder, log->keys[KEY_FOLLOWS], 1);
    if (log->failure != MG_NONE)
        add_text(log, log->keys[KEY_ERROR], log->failure);
    const bool is_entry =
        span->parent_id == 0 || span->role == MG_SPAN_SERVER || span->role == MG_SPAN_CONSUMER;
    for (size_t i = 0; i < log->attributes.length && is_entry; i++)
        add_text(log, log->attributes.items[i].key, log->attributes.items[i].value);
    return mg_builder_take_fields(builder);
}

static void keep(MgSpanLog *log, const MgSpanDraft *draft)
{
    MgBuilder *builder = log->builder;
    MgTracedSpan span = {
        draft->start + log->offset,
        MAX(draft->end, draft->start) + log->offset,
        draft->id,
        draft->parent_id,
        .trace_id = mg_builder_intern(builder, draft->trace_id),
        ensure_resource(log),
        mg_builder_intern_kind(builder, draft->name.length > 0 ? draft->name : mg_span("unnamed")),
        .role = MAX(draft->role, log->role),
        draft->is_shared,
        draft->follows};
    span.fields = take_fields(log, &span);
    mg_vector_push(&log->forest.list, span);
    for (size_t i = 0; i < log->events.length; i++) {
        const MgStringId track = mg_builder_intern(builder, mg_span(MG_SPAN_TRACK));
        add_text(log, log->keys[KEY_TRACE_ID], span.trace_id);
        mg_builder_add_event(
            builder, mg_builder_get_lane(builder, MG_RECORD_EVENT, span.resource, track),
            log->events.items[i].time, log->events.items[i].kind, mg_builder_take_fields(builder));
    }
}

void mg_span_log_add(MgSpanLog *log, const MgSpanDraft *draft, MgPlace place)
{
    mg_builder_count_records(log->builder, 1);
    if (draft->trace_id.length == 0 || draft->id == 0 || draft->start < MAX(0, -log->offset) ||
        MAX(draft->start, draft->end) > MG_TIME_MAX - MAX(log->offset, 0)) {
        mg_builder_repair(log->builder, &mg_repair_bad_span, 1, place);
        mg_builder_take_fields(log->builder);
    } else {
        if (draft->end < draft->start)
            mg_builder_repair(log->builder, &endless_span, 1, place);
        keep(log, draft);
    }
    log->role = MG_SPAN_UNSPECIFIED;
    log->failure = MG_NONE;
    log->events.length = 0;
}

size_t mg_span_log_count(const MgSpanLog *log)
{
    return log->forest.list.length;
}

bool mg_span_log_check_any(const MgSpanLog *log, size_t n_before, const char *name, GError **error)
{
    return mg_builder_check(log->builder, error) &&
           (mg_span_log_count(log) > n_before ||
            mg_fail(error, MG_ERROR_INPUT,
                    _("%s holds no whole span with its ids and its start. Check that the export "
                      "has finished, and that it is of traces."),
                    name));
}

void mg_span_log_finish(MgSpanLog *log)
{
    MgBuilder *builder = log->builder;
    MgSpanForest *forest = &log->forest;
    if (forest->list.length == 0)
        return;
    mg_span_forest_tie(forest);
    mg_builder_repair(builder, &duplicate_span, forest->n_duplicates, MG_NOWHERE);
    mg_builder_repair(builder, &orphan_span, forest->n_orphans, MG_NOWHERE);
    mg_builder_repair(builder, &skewed_span, mg_span_forest_correct_skew(forest), MG_NOWHERE);
    mg_builder_begin_input(builder, 0, true);
    mg_builder_sort_children(builder, MG_ROOT);
    const MgStringId track = mg_builder_intern(builder, mg_span(MG_SPAN_TRACK));
    for (size_t i = 0; i < forest->list.length; i++) {
        const MgTracedSpan *span = &forest->list.items[i];
        if (!span->is_duplicate)
            mg_builder_add_state(
                builder, mg_builder_get_lane(builder, MG_RECORD_STATE, span->resource, track),
                span->start, span->end, span->kind, span->fields);
    }
    mg_span_forest_clear(forest);
    *forest = (MgSpanForest){0};
}
