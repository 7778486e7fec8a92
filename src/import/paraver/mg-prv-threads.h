/* The threads that a trace's header declares, as resources, each with the records that wait for the
 * end of the file: only then is it known which states lie inside MPI calls. */
#pragma once

#include "import/paraver/mg-prv-labels.h"

#define MG_PRV_OPEN_END INT64_MAX

typedef struct {
    MgTime start;
    MgTime end; /* or MG_PRV_OPEN_END, until the next state */
    MgKindId kind;
} MgPrvState;

typedef enum {
    MG_PRV_EDGE, /* its value is the call's kind, or MG_NONE at its end */
    /* These describe the call that begins at the same time. */
    MG_PRV_SENT_BYTES,
    MG_PRV_RECEIVED_BYTES,
    MG_PRV_ROOT,
    MG_PRV_COMMUNICATOR,
    MG_PRV_CALLERS,     /* a stack */
    MG_PRV_CALLER_LINE, /* a string */
    MG_PRV_N_MARKS,
} MgPrvMarkSort;

typedef struct {
    MgTime time;
    uint64_t value;
    MgPrvMarkSort sort;
    uint32_t type; /* of its event */
} MgPrvMark;

typedef struct {
    MgTime start;
    MgTime end;
    MgKindId kind;
    MgStateHint hint;
    MgFieldsId fields;
} MgPrvCall;

typedef struct {
    uint64_t type;
    uint64_t sum;
} MgPrvCounter;

typedef struct {
    MgResourceId resource;
    MgResourceId task;
    uint32_t application;
    MgTime last_time;
    MG_VECTOR(MgPrvState) states;
    MG_VECTOR(MgPrvMark) marks;
    MG_VECTOR(MgPrvCall) calls; /* made from the marks, in order of start */
    MG_VECTOR(MgPrvCounter) counters;
} MgPrvThread;

typedef struct {
    uint32_t application;
    uint32_t number; /* in its application, from 1 */
    uint64_t first_thread;
    uint64_t n_threads;
    uint64_t node; /* from 1, or 0 for none */
    MgResourceId resource;
} MgPrvTask;

typedef struct {
    MgBuilder *builder;
    const MgPrvLabels *labels;
    MG_VECTOR(uint32_t) first_tasks; /* by application, and one past the last */
    MG_VECTOR(MgPrvTask) tasks;
    bool has_several_threads; /* in some task; otherwise a task is its thread */
    MG_VECTOR(MgPrvThread) items;
    MgIntMap item_by_number;
} MgPrvThreads;

/* Reads the header from its nodes on, "2(4,4):1:2(1:1,1:2),0", and adds the resources under `root`.
 */
bool mg_prv_threads_declare(MgPrvThreads *threads, MgSpan text, MgResourceId root);
/* An index into `items`, by application, task and thread; MG_NONE if the header has no such thread.
 */
uint32_t mg_prv_threads_find(MgPrvThreads *threads, const uint64_t ids[3]);
void mg_prv_threads_clear(MgPrvThreads *threads);

/* Takes digits, perhaps after a minus sign, off the front of `text`. Negative numbers wrap. */
static inline bool mg_prv_cut_number(MgSpan *text, uint64_t *number)
{
    const bool is_negative = text->length > 0 && text->data[0] == '-';
    size_t length = is_negative;
    uint64_t value = 0;
    for (; length < text->length && (unsigned)(text->data[length] - '0') < 10; length++) {
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text->data[length] - '0', &value))
            return false;
    }
    *text = mg_span_skip(*text, length);
    *number = is_negative ? 0 - value : value;
    return length > is_negative;
}

/* The same, after a colon. */
static inline bool mg_prv_cut_field(MgSpan *text, uint64_t *number)
{
    return mg_span_take(text, ":") && mg_prv_cut_number(text, number);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgPrvThreads, mg_prv_threads_clear)
