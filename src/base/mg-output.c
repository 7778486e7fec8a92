#include "base/mg-output.h"

#include "base/mg-i18n.h"
#include "base/mg-litter.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

struct MgOutput {
    char *name;      /* for messages */
    char *target;    /* with links resolved, so that a link stays a link */
    char *temporary; /* NULL when writing in place */
    int fd;
    struct archive *compressor; /* or NULL */
    GString *text;              /* in place of a file, or NULL */
    int failure;                /* the first errno */
};

static bool report_failure(const MgOutput *output, GError **error)
{
    if (output->failure == EFBIG)
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("%s: cannot write: %s. Raise the limit of “ulimit -f”, or write less."),
                       output->name, g_strerror(output->failure));
    return mg_fail(error, MG_ERROR_OUTPUT,
                   _("%s: cannot write: %s. Choose a folder that exists, is yours and has room."),
                   output->name, g_strerror(output->failure));
}

static void forget_temporary(MgOutput *output)
{
    mg_litter_forget(output->temporary);
    g_clear_pointer(&output->temporary, g_free);
}

static int open_file(MgOutput *output, const char *path)
{
    GStatBuf status;
    const bool exists = g_stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) /* a pipe or a device cannot be replaced */
        return g_open(path, O_WRONLY | O_CLOEXEC, 0);

    char *resolved = realpath(path, NULL);
    output->target = g_strdup(resolved != NULL ? resolved : path);
    free(resolved);
    output->temporary = g_strconcat(output->target, ".XXXXXX", NULL);
    mg_litter_add(output->temporary);
    return g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC,
                          exists ? (int)(status.st_mode & 0777) : 0666);
}

static void note_failure(MgOutput *output, bool has_succeeded)
{
    if (!has_succeeded && output->failure == 0)
        output->failure =
            archive_errno(output->compressor) > 0 ? archive_errno(output->compressor) : EIO;
}

static void begin_compressing(MgOutput *output, const char *path)
{
    const char *filter = g_str_has_suffix(path, ".zst")  ? "zstd"
                         : g_str_has_suffix(path, ".gz") ? "gzip"
                         : g_str_has_suffix(path, ".xz") ? "xz"
                                                         : NULL;
    if (filter == NULL)
        return;
    struct archive *compressor = output->compressor = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    note_failure(output, archive_write_set_format_raw(compressor) == ARCHIVE_OK &&
                             archive_write_add_filter_by_name(compressor, filter) == ARCHIVE_OK &&
                             archive_write_set_bytes_in_last_block(compressor, 1) == ARCHIVE_OK &&
                             archive_write_open_fd(compressor, output->fd) == ARCHIVE_OK &&
                             archive_write_header(compressor, entry) == ARCHIVE_OK);
    archive_entry_free(entry);
}

MgOutput *mg_output_new(const char *path, GError **error)
{
    g_autoptr(MgOutput) output = g_new0(MgOutput, 1);
    const bool standard = path == NULL || strcmp(path, "-") == 0;
    output->name = standard ? g_strdup(_("standard output")) : g_filename_display_name(path);
    output->fd = standard ? dup(STDOUT_FILENO) : open_file(output, path);
    if (output->fd < 0) {
        output->failure = errno;
        forget_temporary(output);
        report_failure(output, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}

MgOutput *mg_output_new_for_table(const char *path, GError **error)
{
    MgOutput *output = mg_output_new(path, error);
    if (output != NULL && path != NULL)
        begin_compressing(output, path);
    return output;
}

MgOutput *mg_output_new_for_text(GString *text)
{
    return g_memdup2(&(MgOutput){.fd = -1, .text = text}, sizeof(MgOutput));
}

void mg_output_free(MgOutput *output)
{
    g_clear_pointer(&output->compressor, archive_write_free);
    if (output->fd >= 0)
        close(output->fd);
    if (output->temporary != NULL)
        g_unlink(output->temporary);
    forget_temporary(output);
    g_free(output->target);
    g_free(output->name);
    g_free(output);
}

bool mg_output_write(MgOutput *output, MgSpan bytes)
{
    if (output->text != NULL)
        g_string_append_len(output->text, bytes.data, (gssize)bytes.length);
    else if (output->compressor != NULL)
        note_failure(output, archive_write_data(output->compressor, bytes.data, bytes.length) ==
                                 (la_ssize_t)bytes.length);
    while (output->text == NULL && output->compressor == NULL && bytes.length > 0 &&
           output->failure == 0) {
        const ssize_t written = write(output->fd, bytes.data, bytes.length);
        if (written >= 0)
            bytes = mg_span_skip(bytes, (size_t)written);
        else if (errno != EINTR)
            output->failure = errno;
    }
    return output->failure == 0;
}

bool mg_output_commit(MgOutput *output, GError **error)
{
    if (output->compressor != NULL)
        note_failure(output, archive_write_close(output->compressor) == ARCHIVE_OK);
    if (output->failure == 0 && output->temporary != NULL &&
        (fsync(output->fd) != 0 || g_rename(output->temporary, output->target) != 0))
        output->failure = errno;
    if (output->failure != 0)
        return report_failure(output, error);
    forget_temporary(output);
    return true;
}

bool mg_output_would_replace(const char *path, const char *input)
{
    struct stat written;
    struct stat read;
    return path != NULL && strcmp(path, "-") != 0 && stat(path, &written) == 0 &&
           S_ISREG(written.st_mode) &&
           (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

bool mg_output_refuse(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    return mg_fail(error, MG_ERROR_USAGE,
                   _("%s is itself an input, and would be lost. Choose another file."), name);
}

bool mg_output_check_spares(const char *path, const char *const *inputs, GError **error)
{
    for (; inputs != NULL && *inputs != NULL; inputs++) {
        if (mg_output_would_replace(path, *inputs))
            return mg_output_refuse(path, error);
    }
    return true;
}
