/* The spans of distributed traces, each tied to its parent. Their readers keep them as states on
 * one track, with the fields below. */
#pragma once

#include "trace/mg-trace.h"

#define MG_SPAN_TRACK "Spans"
#define MG_TRACE_ID_FIELD "trace_id"
#define MG_SPAN_ID_FIELD "span_id"
#define MG_PARENT_ID_FIELD "parent_id"
#define MG_SPAN_KIND_FIELD "span.kind"
/* These three are there or not. */
#define MG_SHARED_FIELD "shared"
#define MG_FOLLOWS_FIELD "follows_from"
#define MG_ERROR_FIELD "error"
/* Some tracers round the start of a span down to this. */
#define MG_SPAN_ROUNDING 1000000

/* Numbered as OTLP does. */
typedef enum {
    MG_SPAN_UNSPECIFIED,
    MG_SPAN_INTERNAL,
    MG_SPAN_SERVER,
    MG_SPAN_CLIENT,
    MG_SPAN_PRODUCER,
    MG_SPAN_CONSUMER,
    MG_N_SPAN_ROLES,
} MgSpanRole;

extern const char *const mg_span_role_names[MG_N_SPAN_ROLES];

typedef struct {
    MgTime start;
    MgTime end;
    uint64_t id;
    uint64_t parent_id; /* 0 for none */
    MgFieldsId fields;
    MgStringId trace_id;
    MgResourceId resource;
    MgKindId kind;
    uint32_t parent; /* these three are indexes, or MG_NONE */
    uint32_t first_child;
    uint32_t next_sibling;
    uint8_t role;
    bool is_shared; /* the server's half of a span that has its client's id */
    bool follows;   /* its parent caused it, and does not wait for it */
    bool has_failed;
    bool is_duplicate; /* then it is in no tree */
} MgTracedSpan;

typedef struct {
    MG_VECTOR(MgTracedSpan) list;
    MG_VECTOR(uint32_t) order; /* all but the duplicates, each after its parent */
    size_t n_duplicates;
    size_t n_orphans; /* their parents are missing, or descend from them; they are roots */
} MgSpanForest;

bool mg_trace_has_spans(const MgTrace *trace);
/* Fills the list from a trace. */
void mg_span_forest_read(MgSpanForest *forest, const MgTrace *trace);
/* Fills in the rest, from the ids in the list. */
void mg_span_forest_tie(MgSpanForest *forest);
void mg_span_forest_clear(MgSpanForest *forest);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSpanForest, mg_span_forest_clear)
