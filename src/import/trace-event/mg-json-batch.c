#include "import/trace-event/mg-json-batch.h"

/* Small, so that a batch stays in the cache, and a short file too is shared out. */
#define BATCH_BYTES ((size_t)64 << 10)

void mg_json_text_append(MgTextBuffer *buffer, MgSpan text)
{
    g_return_if_fail(buffer != NULL);
    mg_vector_reserve(buffer, buffer->length + text.length + 2 + (size_t)2 * MG_SCAN_BYTES);
    memcpy(buffer->items + buffer->length, text.data, text.length);
    buffer->length += text.length;
    buffer->items[buffer->length] = '\0';
}

/* An object that follows another, and whose first key is one that events have. */
static bool seems_to_begin_event(MgSpan text, const char *brace, const MgStrings *keys)
{
    const char *before = brace;
    while (before > text.data && (mg_is_blank(before[-1]) || before[-1] == ','))
        before--;
    MgJsonCursor cursor = {brace + 1, mg_span_end(text)};
    MgJson key;
    return before > text.data && before[-1] == '}' && mg_json_read_key(&cursor, &key) &&
           mg_strings_find(keys, key.text) != MG_NONE;
}

static size_t find_cut(MgSpan text, const MgStrings *keys)
{
    if (text.length <= BATCH_BYTES)
        return text.length;
    for (const char *brace = text.data + BATCH_BYTES;
         (brace = memrchr(text.data, '{', (size_t)(brace - text.data))) != NULL;) {
        if (seems_to_begin_event(text, brace, keys))
            return (size_t)(brace - text.data);
    }
    return BATCH_BYTES;
}

bool mg_json_batch_take(MgJsonBatch *batch, MgTextInput *input, const MgStrings *keys)
{
    g_return_val_if_fail(batch != NULL && input != NULL && keys != NULL, false);
    while (mg_text_input_get_head(input).length <= BATCH_BYTES && mg_text_input_fetch(input))
        continue;
    const MgSpan head = mg_text_input_get_head(input);
    batch->text.length = 0;
    mg_json_text_append(&batch->text, (MgSpan){head.data, find_cut(head, keys)});
    mg_text_input_consume(input, batch->text.length);
    return batch->text.length > 0;
}

void mg_json_batch_read(MgJsonBatch *shared, const MgStrings *keys)
{
    g_return_if_fail(shared != NULL && keys != NULL);
    MgJsonBatch batch = *shared; /* a copy: its neighbours belong to other threads */
    batch.n_read = batch.records.length = batch.values.length = batch.arguments.length = 0;
    MgJsonCursor cursor = {batch.text.items, batch.text.items + batch.text.length};
    MgJsonRecord record = {0};
    for (;;) {
        mg_json_take(&cursor, ',');
        mg_json_peek(&cursor);
        const size_t offset = (size_t)(cursor.at - batch.text.items);
        if (!mg_json_read_record(&cursor, keys, &record, &batch.arguments))
            break;
        batch.n_read = (size_t)(cursor.at - batch.text.items);
        MgPackedRecord packed = {(uint32_t)offset,
                                 record.present,
                                 record.timed,
                                 (uint32_t)record.n_arguments,
                                 batch.arguments.length - 2 * record.n_arguments,
                                 batch.values.length};
        memcpy(packed.times, record.times, sizeof packed.times);
        mg_vector_push(&batch.records, packed);
        mg_vector_reserve(&batch.values, batch.values.length + MG_N_KEYS);
        for (uint32_t present = record.present; present != 0; present &= present - 1)
            batch.values.items[batch.values.length++] = record.values[__builtin_ctz(present)];
    }
    *shared = batch;
}

void mg_json_batch_clear(MgJsonBatch *batch)
{
    g_return_if_fail(batch != NULL);
    g_free(batch->text.items);
    g_free(batch->records.items);
    g_free(batch->values.items);
    g_free(batch->arguments.items);
}
