/* Reads a JSON file of spans on all cores: one thread at a time cuts the text into items, any
 * thread parses a batch of them, and the caller logs the batches in order. */
#include "import/spans/mg-span-json.h"

#include "base/mg-pipeline.h"
#include "import/trace-event/mg-json-batch.h"

/* An item that runs past the text at hand is scanned again, so this is well above the usual one. */
#define LEAST_TEXT ((size_t)1 << 20)

typedef struct {
    size_t offset; /* in the batch's text */
    size_t length;
    const MgRepairSort *repair; /* what stands there instead of an item, or NULL */
} SpanItem;

typedef struct {
    MgTextBuffer text;
    uint64_t n_before; /* bytes of the file */
    MG_VECTOR(SpanItem) items;
    MgSpanTape *tape;
} SpanBatch;

typedef struct {
    const MgSpanJsonFormat *format;
    MgTextInput *input;
    SpanBatch batches[MG_PIPELINE_SLOTS];
    SpanBatch *batch; /* that is being taken */
    size_t offset;    /* of the last token, in that batch */
    uint64_t n_consumed;
    size_t depth;
    bool is_in_list; /* of items, rather than among the members of a wrapper */
    bool is_spoiled; /* up to the end of the line, where JSON lines start afresh */
    bool has_ended;
} SpanStream;

static bool is_wrapper(const MgSpanJsonFormat *format, MgJson key)
{
    bool is = false;
    for (size_t i = 0; i < G_N_ELEMENTS(format->wrappers) && format->wrappers[i] != NULL; i++)
        is |= mg_span_is(key.text, format->wrappers[i]);
    return is;
}

/* Takes an item, a bracket or a member's key. False where the text is malformed or ends. */
static bool take_token(SpanStream *stream, MgJsonCursor *cursor)
{
    const MgSpanJsonFormat *format = stream->format;
    const char first = mg_json_peek(cursor);
    MgJson value;
    MgJsonCursor inside = {cursor->at + 1, cursor->end};
    if (first == '{' && (stream->is_in_list || format->wrappers[0] == NULL ||
                         (format->item_key != NULL && mg_json_read_key(&inside, &value) &&
                          mg_span_is(value.text, format->item_key)))) {
        if (!mg_json_read_value(cursor, &value))
            return false;
        mg_vector_push(&stream->batch->items, (SpanItem){stream->offset, value.text.length});
        return true;
    }
    if (first == '"')
        return mg_json_read_key(cursor, &value) &&
               (is_wrapper(format, value) ? mg_json_peek(cursor) != '\0'
                                          : mg_json_read_value(cursor, &value));
    if (first == '[' || first == '{')
        stream->depth++;
    else if (first == ']' || first == '}')
        stream->depth -= stream->depth > 0;
    else if (first != ',')
        return mg_json_read_value(cursor, &value) && mg_span_is(value.text, "null");
    stream->is_in_list = first == ',' ? stream->is_in_list : first == '[';
    cursor->at++;
    return true;
}

/* Returns how much of `text` it has used. */
static size_t take_tokens(SpanStream *stream, MgSpan text, bool is_last)
{
    MgJsonCursor cursor = {text.data, mg_span_end(text)};
    for (;;) {
        if (stream->is_spoiled) {
            const char *ending = memchr(cursor.at, '\n', (size_t)(cursor.end - cursor.at));
            if (ending == NULL)
                return text.length;
            cursor.at = ending;
            stream->is_spoiled = stream->is_in_list = false;
            stream->depth = 0;
        }
        mg_json_peek(&cursor);
        const char *start = cursor.at;
        if (start >= cursor.end)
            return text.length;
        stream->offset = (size_t)(start - text.data);
        if (take_token(stream, &cursor))
            continue;
        const bool is_short = cursor.at >= cursor.end;
        if (is_short && !is_last)
            return (size_t)(start - text.data);
        mg_vector_push(&stream->batch->items,
                       (SpanItem){stream->offset, .repair = is_short ? &mg_repair_cut_record
                                                                     : &mg_repair_bad_span});
        stream->depth = 0;
        if (is_short && memmem(start, (size_t)(cursor.end - start), "\n{", 2) == NULL)
            return text.length;
        cursor.at = is_short ? memmem(start, (size_t)(cursor.end - start), "\n{", 2) : start;
        stream->is_spoiled = true;
    }
}

static bool take_batch(size_t slot, void *data)
{
    SpanStream *stream = data;
    if (stream->has_ended)
        return false;
    /* Doubling keeps the time linear, however large an item is. */
    const size_t wanted = MAX(2 * mg_text_input_get_head(stream->input).length, LEAST_TEXT);
    while (!stream->has_ended && mg_text_input_get_head(stream->input).length < wanted)
        stream->has_ended = !mg_text_input_fetch(stream->input);
    SpanBatch *batch = stream->batch = &stream->batches[slot];
    const MgSpan head = mg_text_input_get_head(stream->input);
    batch->text.length = batch->items.length = 0;
    batch->n_before = stream->n_consumed;
    const size_t n_used = take_tokens(stream, head, stream->has_ended);
    mg_json_text_append(&batch->text, (MgSpan){head.data, n_used});
    mg_text_input_consume(stream->input, n_used);
    stream->n_consumed += n_used;
    if (stream->has_ended && stream->depth > 0)
        mg_vector_push(&batch->items,
                       (SpanItem){n_used - MIN(n_used, 1), .repair = &mg_repair_cut_record});
    return true;
}

static void parse_batch(size_t slot, void *data)
{
    SpanStream *stream = data;
    SpanBatch *batch = &stream->batches[slot];
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) trace_id = g_string_new(NULL);
    batch->tape = batch->tape != NULL ? batch->tape : mg_span_tape_new();
    for (size_t i = 0; i < batch->items.length; i++) {
        const SpanItem *item = &batch->items.items[i];
        MgSpanJson json = {batch->tape, batch->n_before + item->offset + 1, key, value, name,
                           trace_id};
        const MgJson object = {MG_JSON_OBJECT, {batch->text.items + item->offset, item->length}};
        if (item->repair != NULL)
            mg_span_tape_repair(batch->tape, item->repair, json.byte);
        else if (!stream->format->read_item(&json, object))
            mg_span_tape_repair(batch->tape, &mg_repair_bad_span, json.byte);
    }
}

bool mg_span_json_read(const MgImportJob *job, MgInput *bytes, const MgSpanJsonFormat *format,
                       GError **error)
{
    g_return_val_if_fail(job != NULL && bytes != NULL && format != NULL, false);
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    SpanStream stream = {format, input};
    const size_t n_before = mg_span_log_count(job->spans);
    MgPipeline *pipeline = mg_pipeline_new((MgStages){take_batch, parse_batch}, &stream);
    for (size_t slot = 0; mg_pipeline_next(pipeline, &slot);)
        mg_span_tape_play(stream.batches[slot].tape, job->spans, job->builder,
                          (MgPlace){job->label, 0, true});
    mg_pipeline_free(pipeline);
    for (SpanBatch *batch = stream.batches; batch < stream.batches + MG_PIPELINE_SLOTS; batch++) {
        g_free(batch->text.items);
        g_free(batch->items.items);
        g_clear_pointer(&batch->tape, mg_span_tape_free);
    }
    return mg_text_input_finish(input, error) &&
           mg_span_log_check_any(job->spans, n_before, job->name, error);
}
