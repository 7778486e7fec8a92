#include "import/text/mg-text-input.h"

#include "base/mg-encoding.h"
#include "base/mg-i18n.h"

/* Past the text: room for a final line feed, and for scans that start there. */
#define SLACK_BYTES (1 + 2 * MG_SCAN_BYTES)
/* Enough for ICU to tell UTF-16 and UTF-32 by. */
#define ENCODING_SAMPLE_BYTES 64

struct MgTextInput {
    MgInput *bytes;
    size_t n_copied;          /* the bytes of their head that are in `text` already */
    MgTranscoder *transcoder; /* NULL where the bytes pass unchanged */
    bool ended;

    MgTextBuffer text;
    size_t taken; /* the bytes of `text` before the next line */
    char line_ending;
    bool has_long_line;

    MgTextBlock block; /* these two are for mg_text_input_next_line() */
    MgSpan rest;
    uint64_t line_number;
    bool line_is_open;
};

static void copy_head(MgTextInput *input)
{
    const MgSpan head = mg_input_get_head(input->bytes);
    MgTextBuffer *text = &input->text;
    const size_t room = input->transcoder != NULL ? MG_TRANSCODED_BYTES(head.length) : head.length;
    mg_vector_reserve(text, text->length + room + SLACK_BYTES);
    char *end = text->items + text->length;
    if (input->transcoder != NULL) {
        text->length += mg_transcoder_convert(input->transcoder, head, false, end);
    } else {
        memcpy(end, head.data, head.length);
        text->length += head.length;
    }
    text->items[text->length] = '\0';
    input->n_copied = head.length;
}

static void read_block(MgTextInput *input)
{
    mg_input_consume(input->bytes, input->n_copied);
    input->n_copied = 0;
    if (input->transcoder != NULL) {
        input->ended = !mg_input_fetch(input->bytes);
        copy_head(input);
        return;
    }
    MgTextBuffer *text = &input->text;
    mg_vector_reserve(text, text->length + MG_INPUT_BLOCK_BYTES + SLACK_BYTES);
    const size_t size = mg_input_read_block(input->bytes, text->items + text->length);
    input->ended = size == 0;
    text->length += size;
    text->items[text->length] = '\0';
}

MgTextInput *mg_text_input_new(MgInput *bytes)
{
    g_return_val_if_fail(bytes != NULL, NULL);
    MgTextInput *input = g_new0(MgTextInput, 1);
    input->bytes = bytes;
    input->text = (MgTextBuffer){g_malloc(SLACK_BYTES), 0, SLACK_BYTES};
    MgSpan head = mg_input_get_head(bytes);
    const char *encoding =
        mg_encoding_detect((MgSpan){head.data, MIN(head.length, ENCODING_SAMPLE_BYTES)});
    if (encoding != NULL && strcmp(encoding, "UTF-8") != 0)
        input->transcoder = mg_transcoder_new(encoding);
    copy_head(input);
    for (head = mg_text_input_get_head(input); mg_span_take(&head, "\uFEFF");)
        input->taken = input->text.length - head.length;
    input->line_ending =
        mg_span_contains(head, "\n") || !mg_span_contains(head, "\r") ? '\n' : '\r';
    return input;
}

void mg_text_input_free(MgTextInput *input)
{
    g_return_if_fail(input != NULL);
    g_clear_pointer(&input->transcoder, mg_transcoder_free);
    g_free(input->text.items);
    g_free(input->block.text.items);
    g_free(input);
}

const MgInput *mg_text_input_get_bytes(const MgTextInput *input)
{
    return input->bytes;
}

MgSpan mg_text_input_get_head(const MgTextInput *input)
{
    return (MgSpan){input->text.items + input->taken, input->text.length - input->taken};
}

void mg_text_input_consume(MgTextInput *input, size_t length)
{
    g_return_if_fail(length <= mg_text_input_get_head(input).length);
    input->taken += length;
}

static void drop_taken(MgTextInput *input)
{
    mg_vector_drop_first(&input->text, input->taken);
    input->taken = 0;
}

bool mg_text_input_fetch(MgTextInput *input)
{
    g_return_val_if_fail(input != NULL, false);
    if (input->ended)
        return false;
    drop_taken(input);
    read_block(input);
    return !input->ended;
}

/* Reads until the text holds a line ending, and returns the length of its whole lines, or 0. */
static size_t read_whole_lines(MgTextInput *input)
{
    MgTextBuffer *text = &input->text;
    drop_taken(input);
    for (size_t searched = 0; !input->has_long_line; read_block(input)) {
        const char *start = text->items + searched;
        const char *first = memchr(start, input->line_ending, text->length - searched);
        input->has_long_line =
            (first != NULL ? (size_t)(first - text->items) : text->length) > MG_MAX_LINE_BYTES;
        if (first != NULL && !input->has_long_line)
            return (size_t)((char *)memrchr(start, input->line_ending, text->length - searched) -
                            text->items + 1);
        if (input->ended)
            break;
        searched = text->length;
    }
    return 0;
}

bool mg_text_input_next_block(MgTextInput *input, MgTextBlock *block)
{
    g_return_val_if_fail(input != NULL && block != NULL, false);
    const size_t length = read_whole_lines(input);
    /* Half a line from a cut archive could parse, and be wrong. */
    if (length == 0 &&
        (input->text.length == 0 || input->has_long_line || mg_input_is_broken(input->bytes)))
        return false;

    /* The buffers change places, so that only the unfinished line is copied. */
    MgTextBuffer spare = block->text;
    *block = (MgTextBlock){input->text, length == 0};
    spare.length = block->is_open ? 0 : block->text.length - length;
    mg_vector_reserve(&spare, spare.length + MG_INPUT_BLOCK_BYTES * 9 / 8);
    memcpy(spare.items, block->text.items + length, spare.length);
    input->text = spare;
    block->text.length = block->is_open ? block->text.length + 1 : length;
    mg_vector_last(&block->text) = '\n';
    for (size_t i = 0; input->line_ending == '\r' && i < block->text.length; i++)
        block->text.items[i] = block->text.items[i] == '\r' ? '\n' : block->text.items[i];
    return true;
}

void mg_text_input_set_line(MgTextInput *input, uint64_t number, bool is_open)
{
    input->line_number = number;
    input->line_is_open = is_open;
}

bool mg_text_input_next_line(MgTextInput *input, MgSpan *line)
{
    if (input->rest.length == 0 && mg_text_input_next_block(input, &input->block))
        input->rest = mg_text_block_get(&input->block);
    if (input->rest.length == 0)
        return false;
    *line = mg_text_block_cut_line(&input->rest);
    mg_text_input_set_line(input, input->line_number + 1, input->block.is_open);
    return true;
}

uint64_t mg_text_input_get_line_number(const MgTextInput *input)
{
    return input->line_number;
}

bool mg_text_input_line_is_open(const MgTextInput *input)
{
    return input->line_is_open;
}

bool mg_text_input_finish(MgTextInput *input, GError **error)
{
    g_return_val_if_fail(input != NULL, false);
    if (input->has_long_line)
        return mg_text_input_fail(
            input, input->line_number + 1, error,
            _("the line is longer than %d MB, which is Margay’s limit. Check that "
              "the file is intact."),
            MG_MAX_LINE_BYTES / 1000 / 1000);
    return mg_input_finish(input->bytes, (MgPlace){NULL, input->line_number + 1}, error);
}

bool mg_text_input_fail(const MgTextInput *input, uint64_t line, GError **error, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, line);
    return mg_fail(error, MG_ERROR_INPUT, _("%s, line %s: %s"), mg_input_get_name(input->bytes),
                   number, problem);
}
