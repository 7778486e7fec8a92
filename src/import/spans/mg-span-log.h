/* Gathers the spans of every input of an import, since a parent may be in another file than its
 * children. A reader gives a span's attributes and events, and then the span. */
#pragma once

#include "derive/mg-span-forest.h"
#include "trace/mg-builder.h"

typedef struct MgSpanLog MgSpanLog;

/* A span as it is written. */
typedef struct {
    MgSpan trace_id; /* as text */
    uint64_t id;     /* these two are 0 where missing */
    uint64_t parent_id;
    MgSpan name;
    MgTime start; /* these two are negative where missing */
    MgTime end;
    MgSpanRole role;
    bool is_shared;
    bool follows;
} MgSpanDraft;

#define MG_EMPTY_DRAFT ((MgSpanDraft){{""}, .name = {""}, -1, -1})

MgSpanLog *mg_span_log_new(MgBuilder *builder);
void mg_span_log_free(MgSpanLog *log);
/* What to add to the times of the input that follows. */
void mg_span_log_set_offset(MgSpanLog *log, MgTime offset);

/* The spans that follow are of another process, which its attributes describe. */
void mg_span_log_begin_process(MgSpanLog *log);
void mg_span_log_describe_process(MgSpanLog *log, MgSpan key, MgSpan value);

/* `is_bare`: it was written as a number or a truth, and not as text. */
void mg_span_log_add_attribute(MgSpanLog *log, MgSpan key, MgSpan value, bool is_bare);
void mg_span_log_add_event(MgSpanLog *log, MgTime time, MgSpan name);
/* `message` may be empty. */
void mg_span_log_note_failure(MgSpanLog *log, MgSpan message);
void mg_span_log_add(MgSpanLog *log, const MgSpanDraft *draft, MgPlace place);
size_t mg_span_log_count(const MgSpanLog *log);
/* Fails unless there are more spans than `n_before`. */
bool mg_span_log_check_any(const MgSpanLog *log, size_t n_before, const char *name, GError **error);

/* Repairs the spans, and gives them to the builder. */
void mg_span_log_finish(MgSpanLog *log);

/* From "SERVER", "server" or "SPAN_KIND_SERVER". */
MgSpanRole mg_span_role_parse(MgSpan text);

extern const MgRepairSort mg_repair_bad_span;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSpanLog, mg_span_log_free)
