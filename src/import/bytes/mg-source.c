#include "import/bytes/mg-source.h"

#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-text.h"
#include "import/bytes/mg-decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define RESOURCE_SCHEME "resource://"
#define BUFFER_BYTES ((size_t)128 << 10)
#define POLL_MS 100
#define BYTES_BETWEEN_MEMORY_CHECKS ((uint64_t)4 << 20)

struct MgSource {
    char *name;
    MgProgress *progress;
    int fd; /* -1 for a resource */
    GBytes *resource;
    MgDecoder *decoder;
    uint64_t size; /* 0 when unknown */
    uint64_t consumed;
    uint64_t produced;
    uint64_t unchecked; /* handed on since memory was last looked at */
    bool ended;
    bool is_regular;
    MgSpan pending; /* read, and not yet handed on or decoded */
    char buffer[BUFFER_BYTES];
};

char *mg_source_dup_name(const char *path)
{
    g_return_val_if_fail(path != NULL, NULL);
    if (strcmp(path, "-") == 0)
        return g_strdup(_("standard input"));
    g_autofree char *name = g_str_has_prefix(path, RESOURCE_SCHEME) ? g_path_get_basename(path)
                                                                    : g_filename_display_name(path);
    return mg_text_dup_printable(name);
}

bool mg_source_fail_for_memory(const char *name, GError **error)
{
    return mg_fail(error, MG_ERROR_LIMIT,
                   _("%s needs more memory than Margay may have. Raise the limit of the job or of "
                     "“ulimit -v”, or record a shorter trace."),
                   name);
}

static bool fail_to_read(const MgSource *source, int number, GError **error)
{
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s cannot be read: %s. Check its name and its permissions."), source->name,
                   g_strerror(number));
}

static bool read_file(MgSource *source, char *out, size_t *size, GError **error)
{
    if (source->resource != NULL) {
        *size = MIN(*size, source->size - source->consumed);
        memcpy(out, (const char *)g_bytes_get_data(source->resource, NULL) + source->consumed,
               *size);
        return mg_progress_check(source->progress, error);
    }
    while (mg_progress_check(source->progress, error)) {
        /* A silent pipe must not keep a cancelled job alive. */
        struct pollfd ready = {source->fd, POLLIN, 0};
        if (source->size == 0 && poll(&ready, 1, POLL_MS) <= 0)
            continue;
        const ssize_t count = read(source->fd, out, *size);
        if (count >= 0) {
            *size = (size_t)count;
            return true;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail_to_read(source, errno, error);
    }
    return false;
}

static bool read_raw(MgSource *source, char *out, size_t *size, GError **error)
{
    if (source->ended)
        *size = 0;
    else if (!read_file(source, out, size, error))
        return false;
    source->ended = *size == 0;
    source->consumed += *size;
    if (source->size > 0)
        mg_progress_set(source->progress, (double)source->consumed / (double)source->size);
    return true;
}

/* Reads until `wanted` bytes are pending or the file ends. Pending bytes start the buffer. */
static bool fill_buffer(MgSource *source, size_t wanted, GError **error)
{
    source->pending = (MgSpan){source->buffer, 0};
    while (source->pending.length < wanted && !source->ended) {
        size_t size = BUFFER_BYTES - source->pending.length;
        if (!read_raw(source, source->buffer + source->pending.length, &size, error))
            return false;
        source->pending.length += size;
    }
    return true;
}

static bool open_path(MgSource *source, const char *path, GError **error)
{
    if (g_str_has_prefix(path, RESOURCE_SCHEME)) {
        source->resource = g_resources_lookup_data(path + strlen(RESOURCE_SCHEME), 0, NULL);
        source->size = source->resource != NULL ? g_bytes_get_size(source->resource) : 0;
        return source->resource != NULL || fail_to_read(source, ENOENT, error);
    }
    source->fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO)
                                        : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        return fail_to_read(source, errno, error);
    source->is_regular = S_ISREG(status.st_mode) && strcmp(path, "-") != 0;
    source->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return true;
}

MgSource *mg_source_open(const char *path, const char *name, MgProgress *progress, GError **error)
{
    g_return_val_if_fail(path != NULL && name != NULL, NULL);
    g_autoptr(MgSource) source = g_new0(MgSource, 1);
    source->name = g_strdup(name);
    source->progress = progress;
    source->fd = -1;
    if (!open_path(source, path, error) || !fill_buffer(source, MG_DECODER_MAGIC_BYTES, error))
        return NULL;
    source->decoder = mg_decoder_new(source->pending);
    return g_steal_pointer(&source);
}

void mg_source_free(MgSource *source)
{
    g_return_if_fail(source != NULL);
    if (source->fd >= 0)
        close(source->fd);
    g_clear_pointer(&source->resource, g_bytes_unref);
    g_clear_pointer(&source->decoder, mg_decoder_free);
    g_free(source->name);
    g_free(source);
}

static bool read_decoded(MgSource *source, char *out, size_t *size, GError **error)
{
    const size_t room = *size;
    do {
        if (source->pending.length == 0 && !fill_buffer(source, 1, error))
            return false;
        *size = room;
        if (!mg_decoder_run(source->decoder, &source->pending, out, size)) {
            if (mg_decoder_lacks_memory(source->decoder))
                return mg_source_fail_for_memory(source->name, error);
            g_autofree char *place = g_format_size(source->consumed - source->pending.length);
            return mg_fail(error, MG_ERROR_INPUT,
                           _("%s: the %s data is damaged within its first %s. Copy or compress "
                             "the file again."),
                           source->name, mg_decoder_get_name(source->decoder), place);
        }
    } while (*size == 0 && !(source->ended && source->pending.length == 0));

    source->produced += *size;
    if (source->produced > MG_EXPANSION_GRACE &&
        source->produced / MG_MAX_EXPANSION > source->consumed - source->pending.length)
        return mg_fail(error, MG_ERROR_LIMIT,
                       _("%s expands more than %d times, which no real trace does. If you trust "
                         "it, decompress it first."),
                       source->name, MG_MAX_EXPANSION);
    return mg_progress_check(source->progress, error);
}

static bool check_memory(MgSource *source, size_t size, GError **error)
{
    source->unchecked += size;
    if (source->unchecked < BYTES_BETWEEN_MEMORY_CHECKS)
        return true;
    source->unchecked = 0;
    return !mg_memory_is_nearly_full() || mg_source_fail_for_memory(source->name, error);
}

bool mg_source_read(MgSource *source, char *out, size_t *size, GError **error)
{
    g_return_val_if_fail(source != NULL && out != NULL && size != NULL, false);
    if (!check_memory(source, *size, error))
        return false;
    if (source->decoder != NULL)
        return read_decoded(source, out, size, error);
    if (source->pending.length == 0)
        return read_raw(source, out, size, error);
    *size = MIN(*size, source->pending.length);
    memcpy(out, source->pending.data, *size);
    source->pending = mg_span_skip(source->pending, *size);
    return true;
}

bool mg_source_is_plain_file(const MgSource *source)
{
    return source->is_regular && source->decoder == NULL;
}

bool mg_source_was_cut(const MgSource *source)
{
    return source->decoder != NULL && source->ended && !mg_decoder_is_complete(source->decoder);
}
