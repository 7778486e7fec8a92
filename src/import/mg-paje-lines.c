#include "import/mg-paje-lines.h"

#include "base/mg-i18n.h"

#include "base/mg-pipeline.h"
#include "base/mg-scan.h"
#include "base/mg-text.h"

/* The event's id, its fields, and one more to notice a surplus. */
#define MAX_WORDS (MG_PAJE_MAX_FIELDS + 2)
#define BATCH_LINES 16384
#define BATCH_WORDS ((size_t)8 * BATCH_LINES)
#define BATCH_BYTES ((size_t)40 * BATCH_LINES)
#define SHORT_LINE 64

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

typedef struct {
    size_t n_lines;
    char *long_line; /* the text of a last line that does not fit */
    MgPajeLine lines[BATCH_LINES];
    MgPajeWord words[BATCH_WORDS + MAX_WORDS];
    char text[BATCH_BYTES + SHORT_LINE];
} Batch;

struct MgPajeLines {
    MgBuilder *builder;
    MgPipeline *pipeline;
    Batch *batches;

    /* These belong to the splitting thread until it ends. */
    MgInput *input;
    MgTimeUnit unit;
    const char *label;
    MgPajeHeader header;
    MgRepairs repairs;
    uint64_t n_records;
    GError *failure;
};

static void repair(MgPajeLines *lines, const MgRepairSort *sort)
{
    /* Whatever is wrong with a last line that has no ending, the cut is the cause. */
    mg_repairs_add(&lines->repairs,
                   mg_input_line_is_open(lines->input) ? &mg_repair_cut_record : sort, 1,
                   (MgPlace){lines->label, mg_input_get_line_number(lines->input)});
}

/* A closing quote is one that a blank follows, so a name may hold quotes of its own. */
static const char *find_closing_quote(const char *at, const char *end)
{
    while (at < end && !(at[0] == '"' && mg_is_blank(at[1])))
        at++;
    return at;
}

/* Returns the number of words. The line feed that follows `text` stops the inner loop. */
static uint32_t split_words(MgPajeLines *lines, MgSpan text, MgPajeWord *words)
{
    const char *end = text.data + text.length;
    uint32_t count = 0;
    for (const char *at = text.data; at < end && count < MAX_WORDS; at++) {
        if (mg_is_blank(*at))
            continue;
        const char *start = at;
        if (*at == '"') {
            at = find_closing_quote(++start, end);
            if (at == end)
                repair(lines, &open_quote);
        } else {
            while (!mg_is_blank(*at))
                at++;
        }
        words[count++] = (MgPajeWord){(uint32_t)(start - text.data), (uint32_t)(at - start)};
    }
    return count;
}

/* As split_words(), for the short lines without quotes that make up nearly all of a trace. The
 * words' edges are read off a mask of the blanks, with no branch per byte. */
static inline uint32_t split_record(MgPajeLines *lines, MgSpan text, MgPajeWord *words)
{
    if (G_UNLIKELY(text.length >= SHORT_LINE))
        return split_words(lines, text, words);
    uint64_t blanks = 0;
    uint64_t quotes = 0;
    for (size_t at = 0; at < text.length; at += MG_SCAN_BYTES) {
        blanks |= mg_scan_blanks(text.data + at) << at;
        quotes |= mg_scan_for(text.data + at, '"') << at;
    }
    const uint64_t inside = (UINT64_C(1) << text.length) - 1;
    if (G_UNLIKELY((quotes & inside) != 0))
        return split_words(lines, text, words);

    const uint64_t letters = ~blanks & inside;
    uint64_t starts = letters & ~(letters << 1);
    uint64_t ends = ~letters & letters << 1;
    uint32_t count = 0;
    for (; starts != 0; starts &= starts - 1, ends &= ends - 1)
        words[count++] =
            (MgPajeWord){__builtin_ctzll(starts), __builtin_ctzll(ends) - __builtin_ctzll(starts)};
    return count;
}

static void read_header_line(MgPajeLines *lines, MgSpan text)
{
    MgPajeWord words[MAX_WORDS];
    MgSpan spans[3];
    const uint32_t n_words = split_words(lines, text, words);
    const uint32_t count = MIN(n_words, G_N_ELEMENTS(spans));
    for (uint32_t i = 0; i < count; i++)
        spans[i] = (MgSpan){text.data + words[i].offset, words[i].length};
    mg_paje_header_add_line(&lines->header, spans, count, lines->input, &lines->failure);
}

static bool fit_fields(MgPajeLines *lines, const MgPajeLine *line, MgPajeWord *words,
                       uint32_t count)
{
    const uint32_t n_fields = line->layout->n_fields;
    if (count <= line->layout->n_needed) {
        repair(lines, &missing_fields);
        return false;
    }
    if (count > n_fields + 1 && line->text[words[n_fields + 1].offset] != '#')
        repair(lines, &surplus_fields);
    for (; count <= n_fields; count++)
        words[count] = (MgPajeWord){0};
    return true;
}

static inline bool read_time(MgPajeLines *lines, MgPajeLine *line)
{
    const MgSpan text = mg_paje_get(line, MG_PAJE_TIME);
    const MgTimeStatus status = mg_time_parse(text, lines->unit, &line->time);
    if (G_UNLIKELY(status == MG_TIME_MALFORMED))
        repair(lines, &bad_time);
    if (G_UNLIKELY(status == MG_TIME_OUT_OF_RANGE)) {
        g_autofree char *excerpt = mg_text_dup_excerpt(text);
        mg_input_fail(lines->input, line->number, &lines->failure,
                      _("the time %s is beyond 146 years. If the trace does not count in seconds, "
                        "give its unit with --time-unit."),
                      excerpt);
    }
    return status == MG_TIME_OK;
}

/* False for a line that cannot be used. */
static inline bool read_record(MgPajeLines *lines, MgSpan text, MgPajeLine *line, MgPajeWord *words)
{
    const uint32_t count = split_record(lines, text, words);
    const MgSpan id = {text.data + words[0].offset, words[0].length};
    *line = (MgPajeLine){mg_paje_header_find(&lines->header, id), text.data, words, 0,
                         mg_input_get_line_number(lines->input)};
    lines->n_records++;
    if (G_UNLIKELY(line->layout == NULL)) {
        repair(lines, &unknown_event);
        return false;
    }
    words[0].length = 0;
    return (G_LIKELY(count == line->layout->n_fields + 1) ||
            fit_fields(lines, line, words, count)) &&
           (line->layout->event < MG_PAJE_CREATE_CONTAINER || read_time(lines, line));
}

/* Handles what is no record, and returns whether `text` is one. */
static inline bool is_record(MgPajeLines *lines, MgSpan *text)
{
    while (text->length > 0 && mg_is_blank(text->data[0]))
        *text = mg_span_skip(*text, 1);
    if (text->length == 0 || text->data[0] == '#')
        return false;
    if (G_UNLIKELY(text->data[0] == '%')) {
        read_header_line(lines, mg_span_skip(*text, 1));
        return false;
    }
    return G_LIKELY(lines->header.draft == NULL) ||
           mg_paje_header_end_definition(&lines->header, lines->input, &lines->failure);
}

static bool fill_batch(size_t slot, void *data)
{
    MgPajeLines *lines = data;
    Batch *batch = &lines->batches[slot];
    g_clear_pointer(&batch->long_line, g_free);
    MgPajeLine *line = batch->lines;
    MgPajeWord *words = batch->words;
    size_t n_bytes = 0;
    bool has_more = true;
    while (line < batch->lines + BATCH_LINES && words < batch->words + BATCH_WORDS &&
           n_bytes < BATCH_BYTES) {
        MgSpan text;
        has_more = lines->failure == NULL && mg_input_next_line(lines->input, &text);
        if (!has_more)
            break;
        if (!is_record(lines, &text) || !read_record(lines, text, line, words))
            continue;
        /* A copy of fixed size is quicker, and a scan's worth of any line is readable. */
        if (text.length <= MG_SCAN_BYTES)
            line->text = memcpy(batch->text + n_bytes, text.data, MG_SCAN_BYTES);
        else if (n_bytes + text.length <= sizeof batch->text)
            line->text = memcpy(batch->text + n_bytes, text.data, text.length);
        else
            line->text = batch->long_line = g_memdup2(text.data, text.length);
        n_bytes += text.length;
        words += line->layout->n_fields + 1;
        line++;
    }
    batch->n_lines = (size_t)(line - batch->lines);
    return has_more;
}

MgPajeLines *mg_paje_lines_new(MgInput *input, MgBuilder *builder, MgTimeUnit unit,
                               const char *label)
{
    MgPajeLines *lines = g_new(MgPajeLines, 1);
    *lines = (MgPajeLines){builder, NULL, g_new0(Batch, MG_PIPELINE_DEPTH), input, unit, label};
    lines->pipeline = mg_pipeline_new(fill_batch, lines);
    return lines;
}

void mg_paje_lines_free(MgPajeLines *lines)
{
    mg_pipeline_free(lines->pipeline);
    for (size_t i = 0; i < MG_PIPELINE_DEPTH; i++)
        g_free(lines->batches[i].long_line);
    g_free(lines->batches);
    mg_paje_header_clear(&lines->header);
    mg_repairs_clear(&lines->repairs);
    g_clear_error(&lines->failure);
    g_free(lines);
}

static bool finish(MgPajeLines *lines, GError **error)
{
    if (lines->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&lines->failure));
        return false;
    }
    if (!mg_input_finish(lines->input, error))
        return false;
    mg_builder_count_records(lines->builder, lines->n_records);
    mg_builder_take_repairs(lines->builder, &lines->repairs);
    mg_builder_repair(lines->builder, &redefined_event, lines->header.n_redefined,
                      (MgPlace){lines->label, 0});
    if (lines->header.draft != NULL)
        return mg_input_fail(
            lines->input, mg_input_get_line_number(lines->input), error,
            _("the file stops inside its header. Check that the tracer finished writing it."));
    return lines->header.all.length > 0 ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no %%EventDef header, which a Pajé trace begins with. Put the header "
                     "that its tracer uses in front of it."),
                   mg_input_get_name(lines->input));
}

bool mg_paje_lines_next(MgPajeLines *lines, const MgPajeLine **first, size_t *count, GError **error)
{
    size_t slot = 0;
    if (!mg_builder_check(lines->builder, error))
        return false;
    if (!mg_pipeline_next(lines->pipeline, &slot)) {
        finish(lines, error);
        return false;
    }
    *first = lines->batches[slot].lines;
    *count = lines->batches[slot].n_lines;
    return true;
}
