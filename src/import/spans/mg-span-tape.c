#include "import/spans/mg-span-tape.h"

typedef enum {
    TAPED_PROCESS,
    TAPED_DESCRIPTION,
    TAPED_TEXT,
    TAPED_BARE_VALUE,
    TAPED_EVENT,
    TAPED_FAILURE,
    TAPED_SPAN,
    TAPED_REPAIR,
} TapedSort;

typedef struct {
    TapedSort sort;
    size_t key_length; /* its two texts follow those of the call before */
    size_t value_length;
    int64_t number; /* a time, or a byte */
} TapedCall;

struct MgSpanTape {
    MG_VECTOR(TapedCall) calls;
    MG_VECTOR(char) texts;
    MG_VECTOR(MgSpanDraft) drafts; /* these two in the order of their calls */
    GPtrArray *repairs;
};

#define NO_TEXT ((MgSpan){""})

MgSpanTape *mg_span_tape_new(void)
{
    MgSpanTape *tape = g_new0(MgSpanTape, 1);
    mg_vector_reserve(&tape->texts, 1);
    tape->repairs = g_ptr_array_new();
    return tape;
}

void mg_span_tape_free(MgSpanTape *tape)
{
    g_return_if_fail(tape != NULL);
    g_free(tape->calls.items);
    g_free(tape->texts.items);
    g_free(tape->drafts.items);
    g_ptr_array_unref(tape->repairs);
    g_free(tape);
}

static void record(MgSpanTape *tape, TapedSort sort, MgSpan key, MgSpan value, int64_t number)
{
    mg_vector_push(&tape->calls, (TapedCall){sort, key.length, value.length, number});
    mg_vector_reserve(&tape->texts, tape->texts.length + key.length + value.length);
    char *end = tape->texts.items + tape->texts.length;
    memcpy(end, key.data, key.length);
    memcpy(end + key.length, value.data, value.length);
    tape->texts.length += key.length + value.length;
}

void mg_span_tape_begin_process(MgSpanTape *tape)
{
    record(tape, TAPED_PROCESS, NO_TEXT, NO_TEXT, 0);
}

void mg_span_tape_describe_process(MgSpanTape *tape, MgSpan key, MgSpan value)
{
    record(tape, TAPED_DESCRIPTION, key, value, 0);
}

void mg_span_tape_add_attribute(MgSpanTape *tape, MgSpan key, MgSpan value, bool is_bare)
{
    record(tape, is_bare ? TAPED_BARE_VALUE : TAPED_TEXT, key, value, 0);
}

void mg_span_tape_add_event(MgSpanTape *tape, MgTime time, MgSpan name)
{
    record(tape, TAPED_EVENT, NO_TEXT, name, time);
}

void mg_span_tape_note_failure(MgSpanTape *tape, MgSpan message)
{
    record(tape, TAPED_FAILURE, NO_TEXT, message, 0);
}

void mg_span_tape_add(MgSpanTape *tape, const MgSpanDraft *draft, uint64_t byte)
{
    record(tape, TAPED_SPAN, draft->trace_id, draft->name, (int64_t)byte);
    mg_vector_push(&tape->drafts, *draft);
}

void mg_span_tape_repair(MgSpanTape *tape, const MgRepairSort *sort, uint64_t byte)
{
    record(tape, TAPED_REPAIR, NO_TEXT, NO_TEXT, (int64_t)byte);
    g_ptr_array_add(tape->repairs, (void *)sort);
}

void mg_span_tape_play(MgSpanTape *tape, MgSpanLog *log, MgBuilder *builder, MgPlace file)
{
    g_return_if_fail(tape != NULL && log != NULL && builder != NULL);
    const char *text = tape->texts.items;
    MgSpanDraft *draft = tape->drafts.items;
    for (size_t i = 0, n_repairs = 0; i < tape->calls.length; i++) {
        const TapedCall *call = &tape->calls.items[i];
        const MgSpan key = {text, call->key_length};
        const MgSpan value = {mg_span_end(key), call->value_length};
        text = mg_span_end(value);
        file.line = (uint64_t)call->number;
        switch (call->sort) {
        case TAPED_PROCESS:
            mg_span_log_begin_process(log);
            break;
        case TAPED_DESCRIPTION:
            mg_span_log_describe_process(log, key, value);
            break;
        case TAPED_TEXT:
        case TAPED_BARE_VALUE:
            mg_span_log_add_attribute(log, key, value, call->sort == TAPED_BARE_VALUE);
            break;
        case TAPED_EVENT:
            mg_span_log_add_event(log, call->number, value);
            break;
        case TAPED_FAILURE:
            mg_span_log_note_failure(log, value);
            break;
        case TAPED_SPAN:
            draft->trace_id = key;
            draft->name = value;
            mg_span_log_add(log, draft++, file);
            break;
        case TAPED_REPAIR:
            mg_builder_repair(builder, tape->repairs->pdata[n_repairs++], 1, file);
            break;
        }
    }
    tape->calls.length = tape->texts.length = tape->drafts.length = 0;
    g_ptr_array_set_size(tape->repairs, 0);
}
