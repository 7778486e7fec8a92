#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-pipeline.h"

#define LINES_LOOKED_AT 200

const MgRepairSort mg_repair_unknown_line = {
    "unknown-line", N_("A line is no record of this format; it was skipped.")};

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
    MgTextInput *input;
    const MgLineFormat *format;
    void *reader;
    Batch batches[MG_PIPELINE_SLOTS];
} LineReading;

static bool take_block(size_t slot, void *data)
{
    LineReading *reading = data;
    return mg_text_input_next_block(reading->input, &reading->batches[slot].block);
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

void mg_lines_read(const MgImportJob *job, MgTextInput *input, const MgLineFormat *format,
                   void *reader)
{
    g_return_if_fail(job != NULL && input != NULL && format != NULL);
    LineReading reading = {input, format, reader};
    MgPipeline *pipeline = mg_pipeline_new((MgStages){take_block, parse_block}, &reading);
    uint64_t number = mg_text_input_get_line_number(input);
    for (size_t slot = 0;
         mg_builder_check(job->builder, NULL) && mg_pipeline_next(pipeline, &slot);) {
        const Batch *batch = &reading.batches[slot];
        char *record = batch->records.items;
        for (size_t i = 0; i < batch->lines.length; i++) {
            const BatchLine *line = &batch->lines.items[i];
            mg_text_input_set_line(input, ++number, batch->block.is_open);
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

void mg_lines_repair(const MgImportJob *job, const MgTextInput *input, const MgRepairSort *sort)
{
    const bool is_cut = sort == &mg_repair_unknown_line && mg_text_input_line_is_open(input);
    mg_builder_repair(job->builder, is_cut ? &mg_repair_cut_record : sort, 1,
                      (MgPlace){job->label, mg_text_input_get_line_number(input)});
}

bool mg_lines_finish(const MgImportJob *job, MgTextInput *input, uint64_t n_records, GError **error)
{
    g_return_val_if_fail(job != NULL && input != NULL, false);
    mg_builder_count_records(job->builder, n_records);
    return mg_builder_check(job->builder, error) && mg_text_input_finish(input, error) &&
           (n_records > 0 || mg_job_fail_empty(job, error));
}

bool mg_lines_match(MgSpan head, bool (*test)(MgSpan line), int enough)
{
    g_return_val_if_fail(test != NULL, false);
    const char ending = mg_span_contains(head, "\n") ? '\n' : '\r';
    int n_lines = 0;
    int n_passed = 0;
    while (head.length > 0 && n_lines < LINES_LOOKED_AT && n_passed < enough) {
        const MgSpan line = mg_span_trim(mg_span_cut(&head, ending));
        if (line.length > 0 && line.data[0] != '#') {
            n_lines++;
            n_passed += test(line);
        }
    }
    return n_passed >= enough || (n_passed > 0 && 2 * n_passed >= n_lines);
}
