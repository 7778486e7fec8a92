/* Ninja's .ninja_log: for each output, when its command began and ended, in milliseconds. Builds
 * follow each other in it, and the last is read. It does not say which job ran a command, so each
 * goes to the first that is free. */
#include "import/text/mg-lines.h"

#include "base/mg-i18n.h"

#define MAX_JOBS 4096

static const MgRepairSort earlier_build = {
    "earlier-build", N_("A command is of an earlier build than the last; it was left out.")};

typedef struct {
    MgTime start;
    MgTime end;
    MgSpan output;
    uint64_t hash; /* of the command */
} NinjaLine;

typedef struct {
    MgTime start;
    MgTime end;
    uint64_t hash;
    MgStringId output;
    uint32_t n_outputs;
} NinjaCommand;

typedef struct {
    MgTime end;
    MgLaneId lane;
} NinjaJob;

typedef struct {
    const MgImportJob *job;
    MgTextInput *input;
    MgStrings outputs;
    MG_VECTOR(NinjaCommand) commands;
    uint64_t n_records;
} NinjaReader;

static bool parse_line(const void *unused, MgSpan text, void *record)
{
    NinjaLine *line = record;
    if (mg_time_parse(mg_span_cut(&text, '\t'), MG_UNIT_MS, &line->start) != MG_TIME_OK ||
        mg_time_parse(mg_span_cut(&text, '\t'), MG_UNIT_MS, &line->end) != MG_TIME_OK)
        return false;
    mg_span_cut(&text, '\t');
    line->output = mg_span_cut(&text, '\t');
    line->hash = mg_hash_bytes(text);
    return line->end >= line->start && line->output.length > 0 && text.length > 0;
}

/* Lines are written as commands end, so an earlier end begins another build. */
static void take_line(void *data, MgSpan text, void *record)
{
    NinjaReader *reader = data;
    const NinjaLine *line = record;
    if (line == NULL) {
        if (text.length > 0 && text.data[0] != '#')
            mg_lines_repair(reader->job, reader->input, &mg_repair_unknown_line);
        return;
    }
    reader->n_records++;
    if (reader->commands.length > 0) {
        NinjaCommand *last = &mg_vector_last(&reader->commands);
        if (last->hash == line->hash && last->start == line->start && last->end == line->end) {
            last->n_outputs++;
            return;
        }
        if (line->end < last->end) {
            mg_builder_repair(reader->job->builder, &earlier_build, reader->commands.length,
                              (MgPlace){reader->job->label});
            reader->commands.length = 0;
        }
    }
    mg_vector_push(&reader->commands,
                   (NinjaCommand){line->start, line->end, line->hash,
                                  mg_strings_intern(&reader->outputs, line->output), 1});
}

static int compare_commands(const void *first, const void *second, void *unused)
{
    const NinjaCommand *a = first;
    const NinjaCommand *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static void add_commands(NinjaReader *reader)
{
    MgBuilder *builder = reader->job->builder;
    MG_VECTOR(NinjaJob) jobs = {0};
    g_qsort_with_data(reader->commands.items, (int)reader->commands.length, sizeof(NinjaCommand),
                      compare_commands, NULL);
    for (size_t i = 0; i < reader->commands.length; i++) {
        const NinjaCommand *command = &reader->commands.items[i];
        size_t job = 0;
        while (job < jobs.length && job + 1 < MAX_JOBS && jobs.items[job].end > command->start)
            job++;
        if (job == jobs.length) {
            g_autofree char *name = g_strdup_printf("job %zu", job + 1);
            const MgResourceId resource =
                mg_builder_add_resource(builder, reader->job->root, mg_span(name), mg_span("job"));
            mg_vector_push(&jobs,
                           (NinjaJob){0, mg_builder_get_lane(
                                             builder, MG_RECORD_STATE, resource,
                                             mg_builder_intern(builder, mg_span("Commands")))});
        }
        jobs.items[job].end = command->end;
        if (command->n_outputs > 1)
            mg_builder_add_integer(builder, mg_builder_intern(builder, mg_span("outputs")),
                                   command->n_outputs);
        const MgKindId kind =
            mg_builder_intern_kind(builder, mg_strings_get_span(&reader->outputs, command->output));
        mg_builder_add_state(builder, jobs.items[job].lane, command->start, command->end, kind,
                             mg_builder_take_fields(builder));
    }
    g_free(jobs.items);
}

static bool read_ninja(const MgImportJob *job, MgInput *bytes, GError **error)
{
    g_autoptr(MgTextInput) input = mg_text_input_new(bytes);
    NinjaReader reader = {job, input};
    mg_lines_read(job, input, &(MgLineFormat){sizeof(NinjaLine), parse_line, take_line}, &reader);
    add_commands(&reader);
    mg_strings_clear(&reader.outputs);
    g_free(reader.commands.items);
    return mg_lines_finish(job, input, reader.n_records, error);
}

static bool recognise_ninja(MgHead head)
{
    return mg_span_starts_with(head.text, "# ninja log v");
}

const MgReader mg_ninja_reader = {"ninja", recognise_ninja, read_ninja};
