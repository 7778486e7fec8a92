#include "derive/mg-span-forest.h"

#include "trace/mg-item.h"

#define SPANS_AHEAD 16

const char *const mg_span_role_names[MG_N_SPAN_ROLES] = {"unspecified", "internal", "server",
                                                         "client",      "producer", "consumer"};

bool mg_trace_has_spans(const MgTrace *trace)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const MgStringId track = mg_trace_find_string(trace, MG_SPAN_TRACK);
    bool has_any = false;
    for (uint32_t i = 0; i < states->n_lanes && track != MG_NONE; i++)
        has_any |= states->lanes[i].track == track;
    return has_any && mg_trace_find_string(trace, MG_TRACE_ID_FIELD) != MG_NONE;
}

typedef struct {
    MgStringId trace_id, id, parent_id, role, shared, follows, error;
    MgStringId roles[MG_N_SPAN_ROLES];
} SpanFields;

static void read_fields(const MgTrace *trace, const SpanFields *names, MgTracedSpan *span)
{
    for (MgFieldsId at = span->fields; at != MG_NO_FIELDS; at = mg_fields_next(trace, at)) {
        const MgFieldKey key = trace->field_keys[at];
        const MgFieldValue value = trace->field_values[at];
        if (key.name == names->trace_id && key.type == MG_FIELD_TEXT)
            span->trace_id = value.text;
        else if (key.name == names->id)
            span->id = value.bits;
        else if (key.name == names->parent_id)
            span->parent_id = value.bits;
        for (uint8_t role = 0; key.name == names->role && role < MG_N_SPAN_ROLES; role++)
            span->role = value.text == names->roles[role] ? role : span->role;
        span->is_shared |= key.name == names->shared;
        span->follows |= key.name == names->follows;
        span->has_failed |= key.name == names->error;
    }
}

void mg_span_forest_read(MgSpanForest *forest, const MgTrace *trace)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    SpanFields names = {mg_trace_find_string(trace, MG_TRACE_ID_FIELD),
                        mg_trace_find_string(trace, MG_SPAN_ID_FIELD),
                        mg_trace_find_string(trace, MG_PARENT_ID_FIELD),
                        mg_trace_find_string(trace, MG_SPAN_KIND_FIELD),
                        mg_trace_find_string(trace, MG_SHARED_FIELD),
                        mg_trace_find_string(trace, MG_FOLLOWS_FIELD),
                        mg_trace_find_string(trace, MG_ERROR_FIELD)};
    for (MgSpanRole role = 0; role < MG_N_SPAN_ROLES; role++)
        names.roles[role] = mg_trace_find_string(trace, mg_span_role_names[role]);
    mg_vector_reserve(&forest->list, states->n_rows + 1);
    for (const MgLane *lane = states->lanes; lane < states->lanes + states->n_lanes; lane++) {
        if (lane->track != mg_trace_find_string(trace, MG_SPAN_TRACK))
            continue;
        for (MgRow row = lane->first_row; row < lane->end_row; row++) {
            MgTracedSpan span = {states->start[row],
                                 states->end[row],
                                 .fields = mg_records_get_fields(states, row),
                                 MG_NONE,
                                 lane->resource,
                                 states->kind[row]};
            read_fields(trace, &names, &span);
            if (span.trace_id != MG_NONE)
                mg_vector_push(&forest->list, span);
        }
    }
}

/* A shared half is known by its resource too, since several servers may take one message. */
static uint64_t make_key(MgStringId trace_id, uint64_t id, MgResourceId sharer)
{
    const uint64_t salt = mg_pair_key(sharer + 1, trace_id) * UINT64_C(0x9E3779B97F4A7C15);
    return id + (salt ^ salt >> 31) * UINT64_C(0xBF58476D1CE4E5B9);
}

static const MgTracedSpan *look_ahead(const MgSpanForest *forest, size_t at)
{
    return &forest->list.items[MIN(at + SPANS_AHEAD, forest->list.length - 1)];
}

/* Of two with one id, the longer stays. */
static bool index_spans(MgSpanForest *forest, MgIntMap *by_id)
{
    bool has_shared = false;
    mg_int_map_reserve(by_id, forest->list.length);
    for (uint32_t at = 0; at < forest->list.length; at++) {
        const MgTracedSpan *later = look_ahead(forest, at);
        mg_int_map_prefetch(by_id, make_key(later->trace_id, later->id, MG_NONE));
        MgTracedSpan *span = &forest->list.items[at];
        const uint64_t key =
            make_key(span->trace_id, span->id, span->is_shared ? span->resource : MG_NONE);
        const uint32_t twin = mg_int_map_get(by_id, key);
        span->parent = span->first_child = span->next_sibling = MG_NONE;
        has_shared |= span->is_shared;
        if (twin != MG_NONE) {
            MgTracedSpan *other = &forest->list.items[twin];
            other->is_duplicate = span->end - span->start > other->end - other->start;
            span->is_duplicate = !other->is_duplicate;
            forest->n_duplicates++;
        }
        if (!span->is_duplicate)
            mg_int_map_set(by_id, key, at);
    }
    return has_shared;
}

static uint32_t find_parent(const MgIntMap *by_id, const MgTracedSpan *span, bool has_shared)
{
    uint32_t parent = MG_NONE;
    if (span->is_shared)
        parent = mg_int_map_get(by_id, make_key(span->trace_id, span->id, MG_NONE));
    if (parent == MG_NONE && span->parent_id != 0 && has_shared)
        parent = mg_int_map_get(by_id, make_key(span->trace_id, span->parent_id, span->resource));
    if (parent == MG_NONE && span->parent_id != 0)
        parent = mg_int_map_get(by_id, make_key(span->trace_id, span->parent_id, MG_NONE));
    return parent;
}

/* Puts a span in order after its ancestors, and cuts any circle among them. */
static void place(MgSpanForest *forest, uint32_t *visits, uint32_t first)
{
    MgTracedSpan *spans = forest->list.items;
    size_t low = forest->order.length;
    for (uint32_t at = first; at != MG_NONE && visits[at] == 0; at = spans[at].parent) {
        visits[at] = first + 1;
        mg_vector_push(&forest->order, at);
        if (spans[at].parent != MG_NONE && visits[spans[at].parent] == first + 1)
            spans[at].parent = MG_NONE;
        if (spans[at].parent == MG_NONE) {
            forest->n_orphans += spans[at].parent_id != 0;
            continue;
        }
        spans[at].next_sibling = spans[spans[at].parent].first_child;
        spans[spans[at].parent].first_child = at;
    }
    for (size_t high = forest->order.length; low + 1 < high; low++, high--) {
        const uint32_t kept = forest->order.items[low];
        forest->order.items[low] = forest->order.items[high - 1];
        forest->order.items[high - 1] = kept;
    }
}

void mg_span_forest_tie(MgSpanForest *forest)
{
    g_auto(MgIntMap) by_id = {0};
    const bool has_shared = index_spans(forest, &by_id);
    for (size_t at = 0; at < forest->list.length; at++) {
        const MgTracedSpan *later = look_ahead(forest, at);
        mg_int_map_prefetch(&by_id, make_key(later->trace_id, later->parent_id, MG_NONE));
        forest->list.items[at].parent = find_parent(&by_id, &forest->list.items[at], has_shared);
    }
    g_autofree uint32_t *visits = g_new0(uint32_t, forest->list.length + 1);
    mg_vector_reserve(&forest->order, forest->list.length + 1);
    for (uint32_t at = 0; at < forest->list.length; at++) {
        if (!forest->list.items[at].is_duplicate)
            place(forest, visits, at);
    }
}

void mg_span_forest_clear(MgSpanForest *forest)
{
    g_free(forest->list.items);
    g_free(forest->order.items);
}
