/* Folded stacks, as the FlameGraph scripts write them: "main;parse;read 120". They have no times.
 * Those of difffolded.pl have two counts, before and after. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define MAX_WEIGHT 1e200
#define LINES_LOOKED_AT 200

static const MgRepairSort two_counts = {
    "two-counts", N_("A stack has two counts, as in a difference of profiles; the second was read. "
                     "To compare, open the two profiles.")};

typedef struct {
    MgSpan frames;
    double weight;
} FoldedLine;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgResourceId resource;
    bool has_two_counts;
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

static bool is_comment(MgSpan line)
{
    return line.length == 0 || mg_span_starts_with(line, "# ") || mg_span_is(line, "#");
}

/* In prose, a space follows each semicolon. */
static bool has_callers(MgSpan stack)
{
    for (size_t i = 0; i + 1 < stack.length; i++) {
        if (stack.data[i] == ';' && !g_ascii_isspace(stack.data[i + 1]))
            return true;
    }
    return false;
}

/* "main", or "serve (shop.py:3)"; not words, and not a number. */
static bool is_lone_frame(MgSpan stack)
{
    double number = 0;
    return mg_span_ends_with(stack, ")") ||
           (!mg_span_contains(stack, " ") && !mg_span_contains(stack, "\t") &&
            !mg_span_ends_with(stack, ":") && !mg_text_parse_double(stack, &number));
}

/* Counts of the first lines of a file. */
typedef struct {
    int all;
    int weighed; /* they end in a number */
    int weighed_twice;
    int with_callers;
    int lone_frames;
} FoldedCensus;

static FoldedCensus take_census(MgSpan head)
{
    const char ending = mg_span_contains(head, "\n") ? '\n' : '\r';
    const bool is_whole = head.length < MG_INPUT_BLOCK_BYTES / 4;
    FoldedCensus lines = {0};
    while (head.length > 0 && lines.all < LINES_LOOKED_AT) {
        const MgSpan line = mg_span_trim(mg_span_cut(&head, ending));
        /* The head may stop inside its last line. */
        if (is_comment(line) || (head.length == 0 && !is_whole && lines.all > 0))
            continue;
        lines.all++;
        MgSpan stack;
        MgSpan shorter;
        double weight = 0;
        if (!split_line(line, &stack, &weight))
            continue;
        lines.weighed++;
        lines.weighed_twice += split_line(stack, &shorter, &weight);
        lines.with_callers += has_callers(stack);
        lines.lone_frames += is_lone_frame(stack);
    }
    return lines;
}

static bool recognise_folded(MgHead head)
{
    if (memchr(head.text.data, '\0', head.text.length) != NULL)
        return false;
    /* Many a list has a word and a number on each line, so without stacks it takes nearly all. */
    const FoldedCensus lines = take_census(head.text);
    if (lines.with_callers == 0)
        return 2 * lines.lone_frames > lines.all && lines.lone_frames >= lines.all - 1;
    return 2 * lines.with_callers >= lines.all || 2 * lines.weighed > lines.all ||
           lines.with_callers >= LINES_LOOKED_AT / 10;
}

static bool parse_line(const void *data, MgSpan line, void *record)
{
    const FoldedReader *reader = data;
    FoldedLine *sample = record;
    double before = 0;
    line = mg_span_trim(line);
    return !is_comment(line) && split_line(line, &sample->frames, &sample->weight) &&
           (!reader->has_two_counts || split_line(sample->frames, &sample->frames, &before));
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
    if (reader->has_two_counts)
        mg_lines_repair(reader->job, reader->input, &two_counts);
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
    /* A name may end in a number too, as "line 12" does, but hardly every name. */
    const FoldedCensus lines = take_census(mg_text_input_get_head(input));
    FoldedReader reader = {
        job, input,
        mg_builder_add_resource(job->builder, job->root, mg_span("profile"), mg_span("")),
        lines.weighed_twice > 0 && lines.weighed_twice >= lines.weighed - lines.weighed / 10};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(FoldedLine), parse_line, take_line}, &reader);
    mg_builder_take_table(job->builder,
                          (MgModelTable){1, NULL, reader.cells.length, reader.cells.items});
    return mg_lines_finish(job, input, reader.cells.length, error);
}

const MgReader mg_folded_reader = {"folded", recognise_folded, read_folded, .has_no_clock = true};
