#include "import/paje/mg-paje-lines.h"

#include "base/mg-i18n.h"
#include "base/mg-pipeline.h"
#include "base/mg-text.h"
#include "import/mg-reader.h"

#include <math.h>

const MgRepairSort mg_repair_unread_fields = {
    "unread-fields",
    N_("A record that is no state, event or link has extra fields; they were left out.")};
static const MgRepairSort unknown_event = {
    "unknown-event", N_("A line is of no event that the header defines; it was skipped.")};
static const MgRepairSort missing_fields = {
    "missing-fields", N_("A line lacks fields that its event needs; it was skipped.")};
static const MgRepairSort surplus_fields = {
    "surplus-fields", N_("A line has more fields than its event defines; the rest were ignored.")};
static const MgRepairSort open_quote = {
    "open-quote", N_("A quoted name is never closed; it was taken to end with its line.")};
static const MgRepairSort redefined_event = {
    "redefined-event", N_("An event number is defined again, differently; the later definition "
                          "holds from there on.")};
static const MgRepairSort bad_time = {"bad-time",
                                      N_("A time is not a number; its line was skipped.")};

struct MgPajeLines {
    MgTextInput *input;
    MgBuilder *builder;
    MgTimeUnit unit;
    const char *label;
    MgPipeline *pipeline;
    MgPajeBatch batches[MG_PIPELINE_SLOTS];

    MgPajeHeader header;
    const MgPajeBatch *batch;
    uint64_t n_lines_before; /* that batch */
    uint64_t n_other_lines;  /* than records */
    MgPajeWord words[MG_PAJE_MAX_WORDS];
};

static void repair(const MgPajeLines *lines, MgPajeLine *line, const MgRepairSort *sort)
{
    line->stands_for_phrase = false;
    /* Whatever is wrong with a last line that has no ending, the cut is the cause. */
    mg_builder_repair(lines->builder, lines->batch->block.is_open ? &mg_repair_cut_record : sort, 1,
                      (MgPlace){lines->label, line->number});
}

/* Splits the line's own text, for when the words of its phrase (mg-paje-split.h) will not do. */
static uint32_t split_again(MgPajeLines *lines, const MgPajeEntry *entry, size_t n_skipped,
                            MgPajeLine *line)
{
    MgSpan rest = mg_span_skip(mg_text_block_get(&lines->batch->block), entry->offset + n_skipped);
    line->text = rest.data;
    line->stands_for_phrase = false;
    bool has_open_quote = false;
    return mg_paje_split_words(mg_text_block_cut_line(&rest), lines->words, &has_open_quote);
}

static void read_header_line(MgPajeLines *lines, const MgPajeEntry *entry, MgPajeLine *line,
                             GError **error)
{
    MgSpan spans[3];
    const uint32_t n_words = split_again(lines, entry, 1, line);
    const uint32_t count = MIN(n_words, G_N_ELEMENTS(spans));
    for (uint32_t i = 0; i < count; i++)
        spans[i] = mg_paje_get_word(line, (uint8_t)i);
    mg_paje_header_add_line(&lines->header, spans, count, lines->input, error);
}

static bool fit_fields(MgPajeLines *lines, MgPajeLine *line, uint32_t count)
{
    const uint32_t n_fields = line->layout->n_fields;
    if (count <= line->layout->n_needed) {
        repair(lines, line, &missing_fields);
        return false;
    }
    if (count > n_fields + 1 && line->text[line->words[n_fields + 1].offset] != '#')
        repair(lines, line, &surplus_fields);
    if (line->words != lines->words)
        line->words = memcpy(lines->words, line->words, count * sizeof *line->words);
    for (; count <= n_fields; count++)
        lines->words[count] = (MgPajeWord){0};
    return true;
}

static bool read_time(MgPajeLines *lines, MgPajeLine *line, GError **error)
{
    const MgSpan text = mg_paje_get(line, MG_PAJE_TIME);
    const MgTimeStatus status = mg_time_parse(text, lines->unit, &line->time);
    if (status == MG_TIME_MALFORMED)
        repair(lines, line, &bad_time);
    if (status == MG_TIME_OUT_OF_RANGE) {
        g_autofree char *excerpt = mg_text_dup_excerpt(text);
        mg_text_input_fail(
            lines->input, line->number, error,
            _("the time %s is beyond 146 years. If the trace does not count in seconds, "
              "give its unit with --time-unit."),
            excerpt);
    }
    return status == MG_TIME_OK;
}

static inline bool read_record(MgPajeLines *lines, const MgPajeEntry *entry, MgPajeLine *line,
                               GError **error)
{
    const MgPajePhrase *phrase = &lines->batch->phrases.items[entry->phrase];
    const MgPajeWord *words = lines->batch->words.items + phrase->first_word;
    if (G_UNLIKELY(phrase->has_open_quote))
        repair(lines, line, &open_quote);
    line->layout =
        mg_paje_header_find(&lines->header, (MgSpan){line->text + words->offset, words->length});
    if (G_UNLIKELY(line->layout == NULL)) {
        repair(lines, line, &unknown_event);
        return false;
    }
    const bool has_time = phrase->has_time && line->layout->positions[MG_PAJE_TIME] == 1;
    if (G_LIKELY(has_time))
        line->words = words;
    else
        split_again(lines, entry, 0, line);
    return (G_LIKELY(phrase->n_words == line->layout->n_fields + 1) ||
            fit_fields(lines, line, phrase->n_words)) &&
           (has_time || line->layout->event < MG_PAJE_CREATE_CONTAINER ||
            read_time(lines, line, error));
}

bool mg_paje_lines_read(MgPajeLines *lines, const MgPajeEntry *entry, MgPajeLine *line,
                        GError **error)
{
    const MgPajeBatch *batch = lines->batch;
    const MgPajePhrase *phrase = &batch->phrases.items[entry->phrase];
    *line = (MgPajeLine){NULL,
                         batch->block.text.items + phrase->offset,
                         lines->words,
                         entry->time,
                         lines->n_lines_before + (uint64_t)(entry - batch->entries.items) + 1,
                         true};
    const bool is_record = phrase->n_words > 0 && line->text[0] != '#' && line->text[0] != '%';
    if (G_LIKELY(is_record && lines->header.draft == NULL))
        return read_record(lines, entry, line, error);

    mg_text_input_set_line(lines->input, line->number, batch->block.is_open);
    lines->n_other_lines += !is_record;
    if (line->text[0] == '%')
        read_header_line(lines, entry, line, error);
    return is_record && mg_paje_header_end_definition(&lines->header, lines->input, error) &&
           read_record(lines, entry, line, error);
}

static bool take_block(size_t slot, void *data)
{
    MgPajeLines *lines = data;
    return mg_text_input_next_block(lines->input, &lines->batches[slot].block);
}

static void split_block(size_t slot, void *data)
{
    MgPajeLines *lines = data;
    mg_paje_batch_split(&lines->batches[slot], lines->unit);
}

MgPajeLines *mg_paje_lines_new(MgTextInput *input, MgBuilder *builder, MgTimeUnit unit,
                               const char *label)
{
    g_return_val_if_fail(input != NULL && builder != NULL, NULL);
    MgPajeLines *lines = g_new(MgPajeLines, 1);
    *lines = (MgPajeLines){input, builder, unit, label,
                           mg_pipeline_new((MgStages){take_block, split_block}, lines)};
    return lines;
}

void mg_paje_lines_free(MgPajeLines *lines)
{
    g_return_if_fail(lines != NULL);
    mg_pipeline_free(lines->pipeline);
    for (size_t slot = 0; slot < MG_PIPELINE_SLOTS; slot++)
        mg_paje_batch_clear(&lines->batches[slot]);
    mg_paje_header_clear(&lines->header);
    g_free(lines);
}

static bool finish(MgPajeLines *lines, GError **error)
{
    mg_text_input_set_line(lines->input, lines->n_lines_before, false);
    if (!mg_text_input_finish(lines->input, error))
        return false;
    mg_builder_count_records(lines->builder, lines->n_lines_before - lines->n_other_lines);
    mg_builder_repair(lines->builder, &redefined_event, lines->header.n_redefined,
                      (MgPlace){lines->label, 0});
    if (lines->header.draft != NULL)
        return mg_text_input_fail(
            lines->input, mg_text_input_get_line_number(lines->input), error,
            _("the file stops inside its header. Check that the tracer finished writing it."));
    return lines->header.all.length > 0 ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no %%EventDef header, which a Pajé trace begins with. Put the header "
                     "that its tracer uses in front of it."),
                   mg_input_get_name(mg_text_input_get_bytes(lines->input)));
}

const MgPajeBatch *mg_paje_lines_next(MgPajeLines *lines, GError **error)
{
    size_t slot = 0;
    lines->n_lines_before += lines->batch != NULL ? lines->batch->entries.length : 0;
    if (!mg_builder_check(lines->builder, error))
        return NULL;
    lines->batch = mg_pipeline_next(lines->pipeline, &slot) ? &lines->batches[slot] : NULL;
    if (lines->batch == NULL)
        finish(lines, error);
    return lines->batch;
}

MgColour mg_paje_parse_colour(MgSpan text)
{
    g_autofree char *copy = g_strndup(text.data, text.length);
    g_auto(GStrv) words =
        g_strsplit_set(copy, strchr(g_strstrip(copy), ' ') != NULL ? " " : ",", -1);
    double channels[3];
    size_t count = 0;
    for (char **word = words; *word != NULL && count < 3; word++) {
        MgSpan number = mg_span(*word);
        number.length -= g_str_has_suffix(*word, ",");
        count += mg_text_parse_double(number, &channels[count]);
    }
    if (count < 3)
        return MG_NONE;
    const double scale = MAX(channels[0], MAX(channels[1], channels[2])) > 2 ? 1 : 255;
    MgColour colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 | (MgColour)lround(CLAMP(channels[i] * scale, 0, 255));
    return colour;
}
