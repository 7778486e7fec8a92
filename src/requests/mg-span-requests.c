/* A trace id is a request, and its spans are its parts. */
#include "requests/mg-part-maker.h"

#include "derive/mg-span-forest.h"
#include "requests/mg-templates.h"
#include "trace/mg-item.h"

#include <stdlib.h>

/* Times closer than this are equal, unless this share of the starts are rounded. */
#define LEAST_SLACK 20000
#define ROUNDED_SHARE 0.05
#define SERVER_ERROR 500

typedef struct {
    MgTime start;
    uint32_t span;
    uint32_t parent; /* a part, or MG_NONE */
} Waiting;

typedef struct {
    MgRequests *requests;
    const MgTrace *trace;
    MgSpanForest forest;
    MgPartMaker maker;
    MgStringId *names; /* by kind; 0 until known, and then one more */
    MG_VECTOR(Waiting) stack;
    GString *text;
} SpanReader;

/* The first of several fields, by the older and newer conventions. */
static const char *find_text(const SpanReader *reader, MgFieldsId fields, const char *const *names)
{
    const char *text = NULL;
    for (; *names != NULL && text == NULL; names++)
        text =
            mg_fields_find_text(reader->trace, fields, mg_trace_find_string(reader->trace, *names));
    return text;
}

static bool has_bad_status(const SpanReader *reader, MgFieldsId fields)
{
    static const char *const names[] = {"http.response.status_code", "http.status_code", NULL};
    const char *text = find_text(reader, fields, names);
    int64_t status = text != NULL ? strtol(text, NULL, 10) : 0;
    for (const char *const *name = names; *name != NULL; name++)
        mg_fields_find_integer(reader->trace, fields, mg_trace_find_string(reader->trace, *name),
                               &status);
    return status >= SERVER_ERROR;
}

static MgStringId intern_text(const SpanReader *reader)
{
    return mg_strings_intern(&reader->requests->texts,
                             (MgSpan){reader->text->str, reader->text->len});
}

/* A span that is named only by its method has its route, or else its path, among its attributes. */
static void name_request(const SpanReader *reader, const MgTracedSpan *root, MgRequest *request)
{
    const char *name = mg_strings_get(&reader->trace->kinds, root->kind);
    const char *method = find_text(reader, root->fields,
                                   (const char *[]){"http.request.method", "http.method", NULL});
    const char *route = find_text(reader, root->fields, (const char *[]){"http.route", NULL});
    const char *target = find_text(
        reader, root->fields,
        (const char *[]){"http.target", "url.path", "http.path", "url.full", "http.url", NULL});
    if (target != NULL && strstr(target, "://") != NULL && *target != '/')
        target = strchr(strstr(target, "://") + 3, '/');
    const bool has_path = strchr(name, '/') != NULL || (route == NULL && target == NULL);
    g_string_assign(reader->text, has_path ? "" : method != NULL ? method : name);
    g_string_append(reader->text, has_path ? "" : " ");
    if (!has_path && route != NULL)
        g_string_append(reader->text, route);
    else
        mg_template_append_route(reader->text, mg_span(has_path ? name : target));
    request->name = intern_text(reader);
    g_string_assign(reader->text, method != NULL && target != NULL ? method : name);
    if (method != NULL && target != NULL)
        g_string_append(g_string_append_c(reader->text, ' '), target);
    request->text = intern_text(reader);
    request->trace_id = mg_strings_intern(
        &reader->requests->texts, mg_strings_get_span(&reader->trace->strings, root->trace_id));
    request->has_failed = root->has_failed || has_bad_status(reader, root->fields);
}

static MgStringId get_name(const SpanReader *reader, MgKindId kind)
{
    if (reader->names[kind] == 0) {
        const MgSpan name = mg_strings_get_span(&reader->trace->kinds, kind);
        g_string_truncate(reader->text, 0);
        mg_template_append_route(reader->text, name);
        reader->names[kind] =
            mg_strings_intern(&reader->requests->calls->names, mg_span(reader->text->str)) + 1;
    }
    return reader->names[kind] - 1;
}

static int compare_latest_first(const void *first, const void *second)
{
    const Waiting *a = first;
    const Waiting *b = second;
    return a->start != b->start ? (a->start > b->start ? -1 : 1)
                                : (a->span < b->span) - (a->span > b->span);
}

static void add_parts(SpanReader *reader, uint32_t root, MgRequest *request)
{
    const MgTracedSpan *spans = reader->forest.list.items;
    const MgSystemCalls *calls = reader->requests->calls;
    mg_vector_push(&reader->stack, (Waiting){0, root, MG_NONE});
    while (reader->stack.length > 0) {
        const Waiting next = reader->stack.items[--reader->stack.length];
        const MgTracedSpan *span = &spans[next.span];
        const MgCallerId caller = calls->by_resource[span->resource];
        const bool is_message = span->parent != MG_NONE && span->role == MG_SPAN_CONSUMER &&
                                spans[span->parent].role == MG_SPAN_PRODUCER;
        const uint32_t part = mg_part_maker_add(
            &reader->maker, calls->callers.items[caller].program, get_name(reader, span->kind),
            (MgRequestPart){span->start, span->end, span->fields, next.parent, caller,
                            .is_call = span->role == MG_SPAN_CLIENT, span->has_failed,
                            .is_detached =
                                next.parent != MG_NONE && (span->follows || is_message)});
        request->n_backend_calls += span->role == MG_SPAN_CLIENT && next.parent != MG_NONE;
        const size_t first = reader->stack.length;
        for (uint32_t child = span->first_child; child != MG_NONE;
             child = spans[child].next_sibling)
            mg_vector_push(&reader->stack, (Waiting){spans[child].start, child, part});
        if (reader->stack.length > first + 1)
            qsort(reader->stack.items + first, reader->stack.length - first, sizeof(Waiting),
                  compare_latest_first);
    }
}

static bool is_better_root(const MgTracedSpan *span, const MgTracedSpan *best)
{
    if ((span->parent_id == 0) != (best->parent_id == 0))
        return span->parent_id == 0;
    return span->start != best->start ? span->start < best->start : span->end > best->end;
}

/* By trace id: one more than its root, which adopts the other spans that have no parent. */
static uint32_t *find_roots(const SpanReader *reader)
{
    MgTracedSpan *spans = reader->forest.list.items;
    uint32_t *roots = g_new0(uint32_t, mg_strings_count(&reader->trace->strings) + 1);
    for (int adopts = 0; adopts < 2; adopts++) {
        for (uint32_t at = 0; at < reader->forest.list.length; at++) {
            if (spans[at].parent != MG_NONE || spans[at].is_duplicate)
                continue;
            uint32_t *root = &roots[spans[at].trace_id];
            if (!adopts && (*root == 0 || is_better_root(&spans[at], &spans[*root - 1])))
                *root = at + 1;
            if (adopts && *root != at + 1) {
                spans[at].parent = *root - 1;
                spans[at].next_sibling = spans[*root - 1].first_child;
                spans[*root - 1].first_child = at;
            }
        }
    }
    return roots;
}

/* A request without its root is partial, unless most are so: then their callers are not traced. */
static void add_requests(SpanReader *reader, MgTime from, MgTime to, const MgProgress *progress)
{
    MgRequests *requests = reader->requests;
    g_autofree uint32_t *roots = find_roots(reader);
    size_t n_rootless = 0;
    for (MgStringId id = 0;
         id < mg_strings_count(&reader->trace->strings) && !mg_progress_is_cancelled(progress);
         id++) {
        const MgTracedSpan *root =
            roots[id] != 0 ? &reader->forest.list.items[roots[id] - 1] : NULL;
        if (root == NULL || root->start < from || (to != 0 && root->start >= to))
            continue;
        const uint32_t first = (uint32_t)requests->parts.length;
        mg_vector_push(&requests->list, (MgRequest){.is_partial = root->parent_id != 0});
        n_rootless += root->parent_id != 0;
        name_request(reader, root, &mg_vector_last(&requests->list));
        add_parts(reader, roots[id] - 1, &mg_vector_last(&requests->list));
        mg_part_maker_end_request(&reader->maker, first);
    }
    g_autofree MgStringId *routes = g_new0(MgStringId, requests->list.length + 1);
    for (size_t i = 0; i < requests->list.length; i++)
        routes[i] = requests->list.items[i].name;
    mg_templates_fold_routes(&requests->texts, routes, requests->list.length);
    for (size_t i = 0; i < requests->list.length; i++) {
        requests->list.items[i].name = routes[i];
        requests->list.items[i].is_partial &= 2 * n_rootless < requests->list.length;
    }
}

/* One for each resource, from its first span to its last. */
static void add_slices(MgRequests *requests)
{
    g_autofree MgSliceId *afters = g_new0(MgSliceId, requests->calls->callers.length + 1);
    for (MgRequest *request = requests->list.items;
         request < requests->list.items + requests->list.length; request++) {
        request->first_slice = (MgSliceId)requests->slices.length;
        for (uint32_t at = request->first_part; at < request->end_part; at++) {
            const MgRequestPart *part = &requests->parts.items[at];
            if (afters[part->caller] <= request->first_slice) {
                mg_vector_push(&requests->slices,
                               (MgSlice){0, part->caller, part->start, part->end});
                afters[part->caller] = (MgSliceId)requests->slices.length;
            }
            MgSlice *slice = &requests->slices.items[afters[part->caller] - 1];
            slice->start = MIN(slice->start, part->start);
            slice->end = MAX(slice->end, part->end);
        }
        request->end_slice = (MgSliceId)requests->slices.length;
    }
}

/* The program of an instance is its service. */
static void name_programs(MgSystemCalls *calls)
{
    const MgTrace *trace = calls->trace;
    for (size_t i = 0; i < calls->callers.length; i++) {
        MgCaller *caller = &calls->callers.items[i];
        const MgResource *resource = &trace->resources[caller->resource];
        const bool is_instance = resource->type == mg_trace_find_string(trace, "instance");
        const char *own = mg_trace_get_resource_name(trace, caller->resource);
        const char *service =
            is_instance ? mg_trace_get_resource_name(trace, resource->parent) : own;
        g_autofree char *label = is_instance ? g_strdup_printf("%s (%s)", service, own) : NULL;
        caller->tid = -1;
        caller->program = mg_strings_intern(&calls->names, mg_span(service));
        if (label != NULL)
            caller->label = mg_strings_intern(&calls->names, mg_span(label));
    }
}

void mg_requests_read_spans(MgRequests *requests, MgTime from, MgTime to, MgProgress *progress)
{
    const MgTrace *trace = requests->calls->trace;
    g_autofree MgStringId *names = g_new0(MgStringId, mg_strings_count(&trace->kinds) + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    SpanReader reader = {requests, trace, .maker = {requests}, names, .text = text};
    requests->origin = MG_REQUESTS_FROM_SPANS;
    name_programs(requests->calls);
    mg_span_forest_read(&reader.forest, trace);
    mg_span_forest_tie(&reader.forest);
    mg_progress_set(progress, 0.35);
    size_t n_rounded = 0;
    for (size_t i = 0; i < reader.forest.list.length; i++)
        n_rounded += (reader.forest.list.items[i].start + trace->origin) % MG_SPAN_ROUNDING == 0;
    const bool is_rounded = (double)n_rounded > ROUNDED_SHARE * (double)reader.forest.list.length;
    mg_vector_reserve(&requests->parts, reader.forest.list.length + 1);
    add_requests(&reader, from, to, progress);
    mg_span_forest_clear(&reader.forest);
    g_free(reader.stack.items);
    mg_progress_set(progress, 0.5);
    mg_part_maker_finish(&reader.maker, is_rounded ? MG_SPAN_ROUNDING : LEAST_SLACK);
    add_slices(requests);
    mg_requests_tie_parts(requests);
}
