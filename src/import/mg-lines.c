#include "import/mg-lines.h"

#include "base/mg-pipeline.h"

typedef struct {
    MgSpan text;
    bool is_parsed;
} BatchLine;

typedef struct {
    MgTextBlock block;
    MG_VECTOR(BatchLine) lines;
    MG_VECTOR(char) records; /* of the lines that parsed */
} Batch;

typedef struct {
    MgInput *input;
    const MgLineFormat *format;
    void *reader;
    Batch batches[MG_PIPELINE_SLOTS];
} LineReading;

static bool take_block(size_t slot, void *data)
{
    LineReading *reading = data;
    return mg_input_next_block(reading->input, &reading->batches[slot].block);
}

static void parse_block(size_t slot, void *data)
{
    LineReading *reading = data;
    const MgLineFormat *format = reading->format;
    Batch batch = reading->batches[slot]; /* a copy: its neighbours belong to other threads */
    batch.lines.length = batch.records.length = 0;
    for (MgSpan rest = mg_text_block_get(&batch.block); rest.length > 0;) {
        const MgSpan text = mg_text_block_cut_line(&rest);
        mg_vector_reserve(&batch.records, batch.records.length + format->record_size);
        const bool is_parsed =
            format->parse(reading->reader, text, batch.records.items + batch.records.length);
        batch.records.length += is_parsed ? format->record_size : 0;
        mg_vector_push(&batch.lines, (BatchLine){text, is_parsed});
    }
    reading->batches[slot] = batch;
}

void mg_lines_read(const MgImportJob *job, MgInput *input, const MgLineFormat *format, void *reader)
{
    LineReading reading = {input, format, reader};
    MgPipeline *pipeline = mg_pipeline_new((MgStages){take_block, parse_block}, &reading);
    uint64_t number = mg_input_get_line_number(input);
    for (size_t slot = 0;
         mg_builder_check(job->builder, NULL) && mg_pipeline_next(pipeline, &slot);) {
        const Batch *batch = &reading.batches[slot];
        char *record = batch->records.items;
        for (size_t i = 0; i < batch->lines.length; i++) {
            const BatchLine *line = &batch->lines.items[i];
            mg_input_set_line(input, ++number, batch->block.is_open);
            format->take(reader, line->text, line->is_parsed ? record : NULL);
            record += line->is_parsed ? format->record_size : 0;
        }
    }
    mg_pipeline_free(pipeline);
    for (size_t slot = 0; slot < MG_PIPELINE_SLOTS; slot++) {
        g_free(reading.batches[slot].block.text.items);
        g_free(reading.batches[slot].lines.items);
        g_free(reading.batches[slot].records.items);
    }
}
