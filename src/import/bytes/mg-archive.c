#include "import/bytes/mg-archive.h"

#include "base/mg-i18n.h"
#include "import/bytes/mg-source.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gstdio.h>

#define TAR_MAGIC_AT 257
#define MAX_MEMBERS 1000000
#define CHUNK_BYTES 65536

static const MgRepairSort cut_archive = {
    "cut-archive",
    N_("The archive is cut short or damaged; all that precedes the damage was read.")};

typedef struct {
    MgInput *input;
    struct archive *archive;
    size_t lent; /* the bytes of the input that libarchive holds */
    uint64_t unpacked;
    bool is_damaged;
} Unpacking;

bool mg_archive_recognise(MgSpan head)
{
    return mg_span_starts_with(head, "PK\3\4") ||
           (head.length > TAR_MAGIC_AT &&
            mg_span_starts_with(mg_span_skip(head, TAR_MAGIC_AT), "ustar"));
}

static la_ssize_t lend_bytes(struct archive *archive, void *data, const void **bytes)
{
    Unpacking *unpacking = data;
    mg_input_consume(unpacking->input, unpacking->lent);
    if (mg_input_get_head(unpacking->input).length == 0)
        mg_input_fetch(unpacking->input);
    const MgSpan head = mg_input_get_head(unpacking->input);
    *bytes = head.data;
    unpacking->lent = head.length;
    return (la_ssize_t)head.length;
}

/* The member's path without the steps that would lead out of `folder`. */
static char *place_member(const char *folder, const char *member)
{
    GString *path = g_string_new(folder);
    g_auto(GStrv) steps = g_strsplit_set(member, "/\\", -1);
    for (char **step = steps; *step != NULL; step++) {
        if (**step != '\0' && strcmp(*step, ".") != 0 && strcmp(*step, "..") != 0)
            g_string_append(g_string_append_c(path, '/'), *step);
    }
    return g_string_free(path, FALSE);
}

static bool check_expansion(const Unpacking *unpacking, GError **error)
{
    return unpacking->unpacked <= MG_EXPANSION_GRACE ||
           unpacking->unpacked / MG_MAX_EXPANSION <=
               (uint64_t)archive_filter_bytes(unpacking->archive, -1) ||
           mg_fail(error, MG_ERROR_LIMIT,
                   _("%s expands more than %d times, which no real trace does. If you trust it, "
                     "decompress it first."),
                   mg_input_get_name(unpacking->input), MG_MAX_EXPANSION);
}

static bool unpack_member(Unpacking *unpacking, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    FILE *file = g_mkdir_with_parents(folder, 0700) == 0 ? g_fopen(path, "wbe") : NULL;
    bool is_written = file != NULL;
    la_ssize_t size = 0;
    while (is_written && check_expansion(unpacking, NULL) &&
           (size = archive_read_data(unpacking->archive, chunk, CHUNK_BYTES)) > 0) {
        is_written = fwrite(chunk, 1, (size_t)size, file) == (size_t)size;
        unpacking->unpacked += (uint64_t)size;
    }
    unpacking->is_damaged = size < 0;
    if ((file != NULL && fclose(file) != 0) || !is_written)
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("%s cannot be unpacked under %s: %s. Unpack it yourself, or set TMPDIR to "
                         "a folder with room."),
                       mg_input_get_name(unpacking->input), g_get_tmp_dir(), g_strerror(errno));
    return check_expansion(unpacking, error);
}

static bool unpack_members(Unpacking *unpacking, const char *folder, GError **error)
{
    struct archive_entry *entry = NULL;
    for (int count = 0; !unpacking->is_damaged; count++) {
        const int status = archive_read_next_header(unpacking->archive, &entry);
        unpacking->is_damaged = status < ARCHIVE_WARN;
        if (status == ARCHIVE_EOF || unpacking->is_damaged)
            break;
        if (count == MAX_MEMBERS)
            return mg_fail(
                error, MG_ERROR_LIMIT,
                _("%s holds more than %d files, which is Margay’s limit. Pack only the trace."),
                mg_input_get_name(unpacking->input), MAX_MEMBERS);
        if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_pathname(entry) == NULL)
            continue;
        g_autofree char *path = place_member(folder, archive_entry_pathname(entry));
        if (!unpack_member(unpacking, path, error))
            return false;
    }
    return true;
}

bool mg_archive_unpack(MgInput *input, const char *folder, MgBuilder *builder, GError **error)
{
    g_return_val_if_fail(input != NULL && folder != NULL && builder != NULL, false);
    Unpacking unpacking = {input, archive_read_new()};
    archive_read_support_format_tar(unpacking.archive);
    archive_read_support_format_zip_streamable(unpacking.archive);
    unpacking.is_damaged =
        archive_read_open(unpacking.archive, &unpacking, NULL, lend_bytes, NULL) != ARCHIVE_OK;
    const bool is_done = unpack_members(&unpacking, folder, error);
    archive_read_free(unpacking.archive);
    mg_builder_repair(builder, &cut_archive, unpacking.is_damaged,
                      (MgPlace){mg_input_get_name(input), 0});
    return is_done && mg_input_finish(input, MG_NOWHERE, error);
}
