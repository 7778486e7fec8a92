/* Lets all cores read one list of events.
 *
 * The text is cut where an event seems to begin, and each piece is read on the guess that one does.
 * Whoever takes the batches in order knows whether that was so, and else reads the text itself. So
 * a wrong guess costs time, and changes nothing. */
#pragma once

#include "import/text/mg-text-input.h"
#include "import/trace-event/mg-json-record.h"

/* A record without the members that it lacks. */
typedef struct {
    uint32_t offset; /* in the batch's text */
    uint32_t present;
    uint32_t timed;
    uint32_t n_arguments;
    size_t first_argument;
    size_t first_value;
    MgTime times[MG_KEY_TDUR - MG_KEY_TS + 1];
} MgPackedRecord;

/* A zeroed batch is empty. */
typedef struct {
    MgTextBuffer text;
    size_t n_read; /* the bytes at its start that the records stand for */
    MG_VECTOR(MgPackedRecord) records;
    MgJsonValues values;
    MgJsonValues arguments;
} MgJsonBatch;

/* Takes the next piece of text. False at the end. */
bool mg_json_batch_take(MgJsonBatch *batch, MgTextInput *input, const MgStrings *keys);
/* Reads the events with which it begins. */
void mg_json_batch_read(MgJsonBatch *batch, const MgStrings *keys);
void mg_json_batch_clear(MgJsonBatch *batch);

/* Appends `text`, and the NUL and room that mg-json-scan.h needs after it. */
void mg_json_text_append(MgTextBuffer *buffer, MgSpan text);

/* Sets all but the place. */
static inline void mg_json_batch_unpack(const MgJsonBatch *batch, const MgPackedRecord *packed,
                                        MgJsonRecord *record)
{
    const MgJson *value = batch->values.items + packed->first_value;
    for (uint32_t keys = packed->present; keys != 0; keys &= keys - 1)
        record->values[__builtin_ctz(keys)] = *value++;
    record->present = packed->present;
    record->timed = packed->timed;
    memcpy(record->times, packed->times, sizeof record->times);
    record->n_arguments = packed->n_arguments;
    record->arguments =
        packed->n_arguments > 0 ? batch->arguments.items + packed->first_argument : NULL;
}
