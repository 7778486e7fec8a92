#include "import/bytes/mg-input.h"

#include "base/mg-i18n.h"
#include "import/bytes/mg-source.h"

static const MgRepairSort cut_compression = {
    "cut-compression", N_("The compressed file is cut short; all that precedes the cut was read.")};

struct MgInput {
    char *path;
    char *name;
    MgBuilder *builder;
    MgSource *source;
    GError *failure;
    bool ended;
    MG_VECTOR(char) buffer;
    size_t n_consumed; /* the bytes of `buffer` before the head */
};

MgInput *mg_input_open(const char *path, const char *name, MgBuilder *builder, MgProgress *progress,
                       GError **error)
{
    g_return_val_if_fail(path != NULL && name != NULL && builder != NULL, NULL);
    g_autoptr(MgInput) input = g_new(MgInput, 1);
    *input = (MgInput){g_strdup(path), g_strdup(name), builder,
                       mg_source_open(path, name, progress, error)};
    if (input->source == NULL)
        return NULL;
    while (input->buffer.length < MG_INPUT_BLOCK_BYTES && mg_input_fetch(input))
        continue;
    if (input->failure == NULL)
        return g_steal_pointer(&input);
    g_propagate_error(error, g_steal_pointer(&input->failure));
    return NULL;
}

void mg_input_free(MgInput *input)
{
    g_return_if_fail(input != NULL);
    g_clear_pointer(&input->source, mg_source_free);
    g_clear_error(&input->failure);
    g_free(input->buffer.items);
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

bool mg_input_is_plain_file(const MgInput *input)
{
    return mg_source_is_plain_file(input->source);
}

MgSpan mg_input_get_head(const MgInput *input)
{
    return mg_span_skip((MgSpan){input->buffer.items, input->buffer.length}, input->n_consumed);
}

void mg_input_consume(MgInput *input, size_t length)
{
    g_return_if_fail(length <= mg_input_get_head(input).length);
    input->n_consumed += length;
}

size_t mg_input_read_block(MgInput *input, char *out)
{
    size_t size = MG_INPUT_BLOCK_BYTES;
    input->ended =
        input->ended || !mg_source_read(input->source, out, &size, &input->failure) || size == 0;
    return input->ended ? 0 : size;
}

bool mg_input_fetch(MgInput *input)
{
    g_return_val_if_fail(input != NULL, false);
    mg_vector_drop_first(&input->buffer, input->n_consumed);
    input->n_consumed = 0;
    mg_vector_reserve(&input->buffer, input->buffer.length + MG_INPUT_BLOCK_BYTES);
    input->buffer.length += mg_input_read_block(input, input->buffer.items + input->buffer.length);
    return !input->ended;
}

bool mg_input_is_broken(const MgInput *input)
{
    return input->failure != NULL || mg_source_was_cut(input->source);
}

bool mg_input_finish(MgInput *input, MgPlace place, GError **error)
{
    g_return_val_if_fail(input != NULL, false);
    if (input->failure != NULL)
        g_propagate_error(error, g_error_copy(input->failure));
    else if (mg_source_was_cut(input->source))
        mg_builder_repair(input->builder, &cut_compression, 1, place);
    return input->failure == NULL;
}
