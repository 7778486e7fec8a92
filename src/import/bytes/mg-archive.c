#include "import/bytes/mg-archive.h"

#include "base/mg-i18n.h"
#include "import/bytes/mg-folder.h"
#include "import/bytes/mg-reach.h"
#include "import/bytes/mg-source.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define TAR_MAGIC_AT 257
#define MAX_MEMBERS 1000000
#define CHUNK_BYTES 65536
#define MAX_MEMBER_DEPTH 64
#define MAX_LINK_CHAIN 8

static const MgRepairSort cut_archive = {
    "cut-archive",
    N_("The archive is cut short or damaged; all that precedes the damage was read.")};
static const MgRepairSort repeated_member = {
    "repeated-member", N_("A name occurs twice in the archive; only the later member was read.")};
static const MgRepairSort misnamed_member = {
    "misnamed-member",
    N_("A member of the archive has a name that cannot be used; it was left out.")};
static const MgRepairSort stray_link = {
    "archive-link", N_("A link in the archive leads to none of its files; it was left out.")};

typedef struct {
    char *path;
    char *target; /* NULL once it is made */
} PendingLink;

typedef struct {
    MgInput *input;
    const char *folder;
    MgBuilder *builder;
    struct archive *archive;
    size_t lent; /* the bytes of the input that libarchive holds */
    uint64_t unpacked;
    bool is_damaged;
    MG_VECTOR(PendingLink) links; /* symbolic ones, whose targets may come later */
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

static void repair(const Unpacking *unpacking, const MgRepairSort *sort, const char *path)
{
    g_autofree char *name =
        mg_folder_dup_member_name(unpacking->folder, mg_input_get_name(unpacking->input), path);
    mg_builder_repair(unpacking->builder, sort, 1, (MgPlace){name, 0});
}

/* Makes the folders above `path` and frees its name. False, with a repair, if the name is unfit.
 * Other failures show when the file is written. */
static bool make_way(const Unpacking *unpacking, char *path)
{
    int depth = 0;
    for (const char *at = path + strlen(unpacking->folder); *at != '\0'; at++)
        depth += *at == '/';
    if (depth > MAX_MEMBER_DEPTH) {
        repair(unpacking, &mg_repair_deep_member, path);
        return false;
    }
    /* Never the archive's own folder, which a signal may just have had removed. */
    for (char *slash = strchr(path + strlen(unpacking->folder), '/');
         slash != NULL && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        g_mkdir(path, 0700);
        *slash = '/';
    }
    const bool is_repeated = unlink(path) == 0;
    const bool is_unfit =
        !is_repeated && (errno == EISDIR || errno == ENOTDIR || errno == ENAMETOOLONG);
    if (is_repeated || is_unfit)
        repair(unpacking, is_repeated ? &repeated_member : &misnamed_member, path);
    return !is_unfit;
}

/* Every link becomes a hard one to a member, so that no path leads out of the folder. */
static bool make_link(Unpacking *unpacking, const char *target, const char *path)
{
    GStatBuf status;
    if (g_stat(target, &status) != 0 || !S_ISREG(status.st_mode) || link(target, path) != 0)
        return false;
    unpacking->unpacked += (uint64_t)status.st_size;
    return true;
}

static void defer_link(Unpacking *unpacking, const char *path, const char *target)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *resolved = g_canonicalize_filename(target, folder);
    if (mg_reach_admit(&(MgReach){unpacking->folder}, resolved))
        mg_vector_push(&unpacking->links,
                       (PendingLink){g_strdup(path), g_steal_pointer(&resolved)});
    else
        repair(unpacking, &stray_link, path);
}

static void make_pending_links(Unpacking *unpacking)
{
    for (int pass = 0; pass < MAX_LINK_CHAIN; pass++) {
        for (size_t i = 0; i < unpacking->links.length; i++) {
            PendingLink *pending = &unpacking->links.items[i];
            if (pending->target != NULL && make_link(unpacking, pending->target, pending->path))
                g_clear_pointer(&pending->target, g_free);
        }
    }
    for (size_t i = 0; i < unpacking->links.length; i++) {
        const PendingLink *pending = &unpacking->links.items[i];
        if (pending->target != NULL)
            repair(unpacking,
                   g_file_test(pending->path, G_FILE_TEST_EXISTS) ? &repeated_member : &stray_link,
                   pending->path);
        g_free(pending->path);
        g_free(pending->target);
    }
    g_free(unpacking->links.items);
}

static bool unpack_file(Unpacking *unpacking, const char *path, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    FILE *file = g_fopen(path, "wbe");
    bool is_written = file != NULL;
    la_ssize_t size = 0;
    while (is_written && check_expansion(unpacking, NULL) &&
           (size = archive_read_data(unpacking->archive, chunk, CHUNK_BYTES)) > 0) {
        is_written = fwrite(chunk, 1, (size_t)size, file) == (size_t)size;
        unpacking->unpacked += (uint64_t)size;
    }
    unpacking->is_damaged = size < 0;
    is_written = (file == NULL || fclose(file) == 0) && is_written;
    if (!is_written && errno == EFBIG)
        return mg_fail(
            error, MG_ERROR_OUTPUT,
            _("%s holds a file that is too large to unpack. Raise the limit of “ulimit -f”."),
            mg_input_get_name(unpacking->input));
    if (!is_written)
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("%s cannot be unpacked under %s: %s. Unpack it yourself, or set TMPDIR to "
                         "a folder with room."),
                       mg_input_get_name(unpacking->input), g_get_tmp_dir(), g_strerror(errno));
    return check_expansion(unpacking, error);
}

static bool unpack_member(Unpacking *unpacking, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry);
    const char *original = archive_entry_hardlink(entry);
    g_autofree char *path = place_member(unpacking->folder, name != NULL ? name : "");
    g_autofree char *target = original != NULL ? place_member(unpacking->folder, original) : NULL;
    /* tar stores a file that it is given twice as a link to itself. */
    if (archive_entry_filetype(entry) == AE_IFDIR || g_strcmp0(target, path) == 0 ||
        !make_way(unpacking, path))
        return true;
    if (target != NULL) {
        if (!make_link(unpacking, target, path))
            defer_link(unpacking, path, target);
    } else if (archive_entry_symlink(entry) != NULL) {
        defer_link(unpacking, path, archive_entry_symlink(entry));
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
        return unpack_file(unpacking, path, error);
    } else {
        repair(unpacking, &mg_repair_special_member, path);
    }
    return true;
}

static bool unpack_members(Unpacking *unpacking, GError **error)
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
        if (!unpack_member(unpacking, entry, error))
            return false;
    }
    return true;
}

bool mg_archive_unpack(MgInput *input, const char *folder, MgBuilder *builder, GError **error)
{
    g_return_val_if_fail(input != NULL && folder != NULL && builder != NULL, false);
    Unpacking unpacking = {input, folder, builder, archive_read_new()};
    archive_read_support_format_tar(unpacking.archive);
    archive_read_support_format_zip_streamable(unpacking.archive);
    unpacking.is_damaged =
        archive_read_open(unpacking.archive, &unpacking, NULL, lend_bytes, NULL) != ARCHIVE_OK;
    bool is_done = unpack_members(&unpacking, error);
    make_pending_links(&unpacking);
    is_done = is_done && check_expansion(&unpacking, error);
    archive_read_free(unpacking.archive);
    mg_builder_repair(builder, &cut_archive, unpacking.is_damaged,
                      (MgPlace){mg_input_get_name(input), 0});
    return is_done && mg_input_finish(input, MG_NOWHERE, error);
}
