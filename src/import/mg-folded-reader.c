/* Folded stacks, as the FlameGraph scripts write them: "main;parse;read 120". They have no times.
 */
#include "import/mg-reader.h"

#include "base/mg-text.h"

#define MAX_WEIGHT 1e200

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

static bool recognise_folded(MgSpan head)
{
    return memchr(head.data, '\0', head.length) == NULL &&
           mg_head_has_lines(head, is_folded_line, 100);
}

static bool read_folded(const MgImportJob *job, MgInput *input, GError **error)
{
    MgBuilder *builder = job->builder;
    const MgResourceId resource =
        mg_builder_add_resource(builder, job->root, mg_span("profile"), mg_span(""));
    MG_VECTOR(MgTableCell) cells = {0};
    MgSpan line;
    while (mg_job_next_line(job, input, &line)) {
        MgSpan frames;
        double weight = 0;
        line = mg_span_trim(line);
        if (line.length == 0 || mg_span_starts_with(line, "# "))
            continue;
        if (!split_line(line, &frames, &weight)) {
            mg_job_repair(job, input, &mg_repair_unknown_line);
            continue;
        }
        MgStackId stack = MG_NONE;
        MgKindId function = 0;
        while (frames.length > 0) {
            function = mg_builder_intern_kind(builder, mg_span_cut(&frames, ';'));
            stack = mg_builder_intern_stack(builder, stack, function);
        }
        mg_builder_add_sample(builder, resource, 0, function, stack, weight);
        mg_vector_push(&cells, (MgTableCell){resource, function, 0, weight});
    }
    mg_builder_take_table(builder, (MgTable){1, NULL, cells.length, cells.items});
    return mg_job_finish(job, input, cells.length, error);
}

const MgReader mg_folded_reader = {"folded", recognise_folded, read_folded, .has_no_clock = true};
