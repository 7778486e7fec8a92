/* Folded stacks, as the FlameGraph scripts write them: "main;parse;read 120". They have no times.
 */
#include "import/text/mg-lines.h"

#include "base/mg-text.h"

#define MAX_WEIGHT 1e200

typedef struct {
    MgSpan frames;
    double weight;
} FoldedLine;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgResourceId resource;
    MG_VECTOR(MgTableCell) cells;
} FoldedReader;

static bool split_line(MgSpan line, MgSpan *stack, double *weight)
{
    const char *space = mg_span_end(line);
    while (space > line.data && !g_ascii_isspace(space[-1]))
        space--;
    *stack = mg_span_trim(mg_span_between(line.data, space));
    return stack->length > 0 &&
           mg_text_parse_double(mg_span_between(space, mg_span_end(line)), weight) &&
           *weight >= 0 && *weight <= MAX_WEIGHT;
}

static bool is_folded_line(MgSpan line)
{
    MgSpan stack;
    double weight = 0;
    return split_line(line, &stack, &weight) &&
           (mg_span_contains(stack, ";") || !mg_span_contains(stack, " "));
}

static bool recognise_folded(MgHead head)
{
    return memchr(head.text.data, '\0', head.text.length) == NULL &&
           mg_lines_match(head.text, is_folded_line, 100);
}

static bool is_comment(MgSpan line)
{
    return line.length == 0 || mg_span_starts_with(line, "# ");
}

static bool parse_line(const void *unused, MgSpan line, void *record)
{
    FoldedLine *sample = record;
    line = mg_span_trim(line);
    return !is_comment(line) && split_line(line, &sample->frames, &sample->weight);
}

static void take_line(void *data, MgSpan line, void *record)
{
    FoldedReader *reader = data;
    MgBuilder *builder = reader->job->builder;
    FoldedLine *sample = record;
    if (sample == NULL) {
        if (!is_comment(mg_span_trim(line)))
            mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
        return;
    }
    MgStackId stack = MG_NONE;
    MgKindId function = 0;
    while (sample->frames.length > 0) {
        function = mg_builder_intern_kind(builder, mg_span_cut(&sample->frames, ';'));
        stack = mg_builder_intern_stack(builder, stack, function);
    }
    mg_builder_add_sample(builder, reader->resource, 0, function, stack, sample->weight);
    mg_vector_push(&reader->cells, (MgTableCell){reader->resource, function, 0, sample->weight});
}

static bool read_folded(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    FoldedReader reader = {
        job, input,
        mg_builder_add_resource(job->builder, job->root, mg_span("profile"), mg_span(""))};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(FoldedLine), parse_line, take_line}, &reader);
    mg_builder_take_table(job->builder,
                          (MgModelTable){1, NULL, reader.cells.length, reader.cells.items});
    return mg_lines_finish(job, input, reader.cells.length, error);
}

const MgReader mg_folded_reader = {"folded", recognise_folded, read_folded, .has_no_clock = true};
