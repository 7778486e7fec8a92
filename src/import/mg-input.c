#include "import/mg-input.h"

#include "base/mg-i18n.h"
#include "import/mg-source.h"

/* Small enough that a block is still in the cache when it is parsed. */
#define BLOCK_BYTES ((size_t)256 << 10)
/* Past the text: room for a final line feed, and for scans that start there. */
#define SLACK_BYTES (1 + 2 * MG_SCAN_BYTES)
#define HEAD_BYTES ((size_t)256 << 10)

const MgRepairSort mg_repair_cut_record = {
    "cut-record", N_("The file stops in the middle of a record; that record was left out.")};
static const MgRepairSort cut_compression = {
    "cut-compression", N_("The compressed file is cut short; all that precedes the cut was read.")};

typedef enum {
    BYTES,
    UTF16_LITTLE,
    UTF16_BIG,
} Encoding;

struct MgInput {
    char *path;
    char *name;
    MgBuilder *builder;
    MgSource *source;
    GError *failure;
    bool ended;

    Encoding encoding;
    MgTextBuffer wide; /* UTF-16 that is not yet converted */
    MgTextBuffer text;
    size_t taken; /* the bytes of `text` before the next line */
    char line_ending;
    bool has_long_line;

    MgTextBlock block; /* these two are for mg_input_next_line() */
    MgSpan rest;
    uint64_t line_number;
    bool line_is_open;
};

static gunichar get_unit(const MgInput *input, size_t at)
{
    const uint8_t *bytes = (const uint8_t *)input->wide.items + at;
    return input->encoding == UTF16_LITTLE ? bytes[0] | bytes[1] << 8 : bytes[0] << 8 | bytes[1];
}

/* Unlike iconv, this carries on past an unpaired surrogate. */
static void convert_wide(MgInput *input)
{
    MgTextBuffer *wide = &input->wide;
    mg_vector_reserve(&input->text, input->text.length + 2 * wide->length + SLACK_BYTES);
    size_t at = 0;
    for (; at + 2 <= wide->length; at += 2) {
        gunichar c = get_unit(input, at);
        const bool opens_pair = (c & 0xFC00) == 0xD800;
        if (opens_pair && at + 4 > wide->length)
            break;
        if (opens_pair && (get_unit(input, at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            c = 0x10000 + ((c & 0x3FF) << 10) + (get_unit(input, at) & 0x3FF);
        }
        char *out = input->text.items + input->text.length;
        input->text.length += (size_t)g_unichar_to_utf8(g_unichar_validate(c) ? c : 0xFFFD, out);
    }
    wide->length -= at;
    memmove(wide->items, wide->items + at, wide->length);
    input->text.items[input->text.length] = '\0';
}

static void read_block(MgInput *input)
{
    MgTextBuffer *buffer = input->encoding == BYTES ? &input->text : &input->wide;
    mg_vector_reserve(buffer, buffer->length + BLOCK_BYTES + SLACK_BYTES);
    size_t size = BLOCK_BYTES;
    if (!mg_source_read(input->source, buffer->items + buffer->length, &size, &input->failure))
        size = 0;
    buffer->length += size;
    input->ended = size == 0;
    if (input->encoding != BYTES)
        convert_wide(input);
    input->text.items[input->text.length] = '\0';
}

/* Without a mark, UTF-16 shows by the zero beside each ASCII character. */
static Encoding detect_encoding(MgSpan head)
{
    if (mg_span_starts_with(head, "\xFF\xFE"))
        return UTF16_LITTLE;
    if (mg_span_starts_with(head, "\xFE\xFF"))
        return UTF16_BIG;
    const size_t pairs = MIN(head.length / 2, 16);
    size_t little = 0;
    size_t big = 0;
    for (const char *pair = head.data; pair < head.data + 2 * pairs; pair += 2) {
        little += pair[1] == '\0' && (g_ascii_isprint(pair[0]) || g_ascii_isspace(pair[0]));
        big += pair[0] == '\0' && (g_ascii_isprint(pair[1]) || g_ascii_isspace(pair[1]));
    }
    return pairs < 2 ? BYTES : little == pairs ? UTF16_LITTLE : big == pairs ? UTF16_BIG : BYTES;
}

MgInput *mg_input_open(const char *path, const char *name, MgBuilder *builder, MgProgress *progress,
                       GError **error)
{
    g_autoptr(MgInput) input = g_new0(MgInput, 1);
    input->path = g_strdup(path);
    input->name = g_strdup(name);
    input->builder = builder;
    input->source = mg_source_open(path, name, progress, error);
    if (input->source == NULL)
        return NULL;
    do
        read_block(input);
    while (!input->ended && input->text.length < HEAD_BYTES);
    if (input->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&input->failure));
        return NULL;
    }

    input->encoding = detect_encoding(mg_input_get_head(input));
    if (input->encoding != BYTES) {
        input->wide = input->text;
        input->text = (MgTextBuffer){0};
        convert_wide(input);
    }
    while (mg_span_starts_with(mg_input_get_head(input), "\uFEFF"))
        input->taken += strlen("\uFEFF");
    const MgSpan head = mg_input_get_head(input);
    input->line_ending =
        mg_span_contains(head, "\r") && !mg_span_contains(head, "\n") ? '\r' : '\n';
    return g_steal_pointer(&input);
}

void mg_input_free(MgInput *input)
{
    g_clear_pointer(&input->source, mg_source_free);
    g_clear_error(&input->failure);
    g_free(input->wide.items);
    g_free(input->text.items);
    g_free(input->block.text.items);
    g_free(input->name);
    g_free(input->path);
    g_free(input);
}

const char *mg_input_get_path(const MgInput *input)
{
    return input->path;
}

const char *mg_input_get_name(const MgInput *input)
{
    return input->name;
}

MgSpan mg_input_get_head(const MgInput *input)
{
    return (MgSpan){input->text.items + input->taken, input->text.length - input->taken};
}

bool mg_input_is_plain_file(const MgInput *input)
{
    return mg_source_is_plain_file(input->source);
}

void mg_input_consume(MgInput *input, size_t length)
{
    input->taken += length;
}

static void drop_taken(MgInput *input)
{
    input->text.length -= input->taken;
    if (input->taken > 0)
        memmove(input->text.items, input->text.items + input->taken, input->text.length);
    input->taken = 0;
}

bool mg_input_fetch(MgInput *input)
{
    if (input->ended)
        return false;
    drop_taken(input);
    read_block(input);
    return !input->ended;
}

/* Reads until the text holds a line ending, and returns the length up to the last; or else 0. */
static size_t read_whole_lines(MgInput *input)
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

bool mg_input_next_block(MgInput *input, MgTextBlock *block)
{
    const size_t length = read_whole_lines(input);
    /* Half a line from a cut archive could parse, and be wrong. */
    if (length == 0 && (input->text.length == 0 || input->failure != NULL || input->has_long_line ||
                        mg_source_was_cut(input->source)))
        return false;

    /* The buffers change places, so that only the unfinished line is copied. */
    MgTextBuffer spare = block->text;
    *block = (MgTextBlock){input->text, length == 0};
    spare.length = block->is_open ? 0 : block->text.length - length;
    mg_vector_reserve(&spare, spare.length + BLOCK_BYTES * 9 / 8);
    memcpy(spare.items, block->text.items + length, spare.length);
    input->text = spare;
    block->text.length = block->is_open ? block->text.length + 1 : length;
    mg_vector_last(&block->text) = '\n';
    for (size_t i = 0; input->line_ending == '\r' && i < block->text.length; i++)
        block->text.items[i] = block->text.items[i] == '\r' ? '\n' : block->text.items[i];
    return true;
}

void mg_input_set_line(MgInput *input, uint64_t number, bool is_open)
{
    input->line_number = number;
    input->line_is_open = is_open;
}

bool mg_input_next_line(MgInput *input, MgSpan *line)
{
    if (input->rest.length == 0 && mg_input_next_block(input, &input->block))
        input->rest = mg_text_block_get(&input->block);
    if (input->rest.length == 0)
        return false;
    *line = mg_text_block_cut_line(&input->rest);
    mg_input_set_line(input, input->line_number + 1, input->block.is_open);
    return true;
}

uint64_t mg_input_get_line_number(const MgInput *input)
{
    return input->line_number;
}

bool mg_input_line_is_open(const MgInput *input)
{
    return input->line_is_open;
}

bool mg_input_finish(MgInput *input, GError **error)
{
    if (input->failure != NULL) {
        g_propagate_error(error, g_error_copy(input->failure));
        return false;
    }
    if (input->has_long_line)
        return mg_input_fail(input, input->line_number + 1, error,
                             _("the line is longer than %d MB, which is Margay’s limit. Check that "
                               "the file is intact."),
                             MG_MAX_LINE_BYTES / 1000 / 1000);
    if (mg_source_was_cut(input->source))
        mg_builder_repair(input->builder, &cut_compression, 1,
                          (MgPlace){NULL, input->line_number + 1});
    return true;
}

bool mg_input_fail(const MgInput *input, uint64_t line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, line);
    return mg_fail(error, MG_ERROR_INPUT, _("%s, line %s: %s"), input->name, number, problem);
}
