#include "trace/mg-cache.h"

#include "base/mg-i18n.h"
#include "base/mg-litter.h"
#include "base/mg-store.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define EXTENSION ".trace"
#define DRAFT_MARK ".draft-"
#define USUAL_LIMIT_MB 10000
#define MAX_FILES 100000
#define MAX_DEPTH 20
/* A file's times have a grain. One that changed within it could change again and keep them. */
#define FINE_GRAIN_US 20000
#define COARSE_GRAIN_US 2000000
/* A draft that is not written to for this long was left by a process that was killed. */
#define DRAFT_LIFE_US (600 * G_TIME_SPAN_SECOND)

typedef struct {
    GChecksum *checksum;
    size_t n_files;
} Identity;

static int64_t to_microseconds(struct timespec time)
{
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static void add_text(const Identity *identity, const char *text)
{
    g_checksum_update(identity->checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static bool add_path(Identity *identity, const char *path, int depth)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) ||
        ++identity->n_files > MAX_FILES || depth > MAX_DEPTH)
        return false;
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    add_text(identity, path);
    g_checksum_update(identity->checksum, (const guchar *)facts, sizeof facts);
    bool is_known = llabs(g_get_real_time() - to_microseconds(status.st_ctim)) >
                    (status.st_ctim.tv_nsec != 0 ? FINE_GRAIN_US : COARSE_GRAIN_US);
    g_autoptr(GDir) folder = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name;
         is_known && folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *member = g_build_filename(path, name, NULL);
        is_known = add_path(identity, member, depth + 1);
    }
    return is_known;
}

char *mg_cache_dup_key(const char *const *paths, const char *options)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    Identity identity = {checksum};
    add_text(&identity, options);
    /* The places of repairs are kept in the user's language. */
    add_text(&identity, g_get_language_names()[0]);
    bool is_known = add_path(&identity, "/proc/self/exe", 0);
    for (; *paths != NULL && is_known; paths++)
        is_known = strcmp(*paths, "-") != 0 && add_path(&identity, *paths, 0);
    return is_known ? g_strdup(g_checksum_get_string(checksum)) : NULL;
}

static char *dup_path(const char *key)
{
    g_autofree char *folder = mg_store_dup_folder();
    return g_strconcat(folder, "/", key, EXTENSION, NULL);
}

GMappedFile *mg_cache_find(const char *key, MgBundle bundle, MgProgress *progress)
{
    g_autofree char *path = dup_path(key);
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    mg_progress_begin(progress, _("Checking the cached copy"));
    GMappedFile *file = mg_bundle_map(bundle, fd, progress);
    futimens(fd, NULL);
    close(fd);
    return file;
}

typedef struct {
    char *path;
    uint64_t size;
    int64_t used;
} Entry;

static void entry_clear(void *entry)
{
    g_free(((Entry *)entry)->path);
}

static int compare_entries(const void *a, const void *b)
{
    return (((const Entry *)a)->used > ((const Entry *)b)->used) -
           (((const Entry *)a)->used < ((const Entry *)b)->used);
}

/* The least lately used first. Removes abandoned drafts on the way. */
static GArray *list_entries(MgCacheUse *use)
{
    g_autofree char *name_of_folder = mg_store_dup_folder();
    g_autoptr(GDir) folder = g_dir_open(name_of_folder, 0, NULL);
    const char *setting = g_getenv("MARGAY_CACHE_MB");
    guint64 megabytes = USUAL_LIMIT_MB;
    if (setting != NULL &&
        !g_ascii_string_to_unsigned(setting, 10, 0, G_MAXUINT32, &megabytes, NULL))
        megabytes = USUAL_LIMIT_MB;
    *use = (MgCacheUse){.limit = megabytes * 1000 * 1000};
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(name_of_folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        const int64_t used = to_microseconds(status.st_mtim);
        if (strstr(name, DRAFT_MARK) != NULL && g_get_real_time() - used > DRAFT_LIFE_US)
            g_unlink(path);
        if (!g_str_has_suffix(name, EXTENSION))
            continue;
        const Entry entry = {g_steal_pointer(&path), (uint64_t)status.st_size, used};
        g_array_append_val(entries, entry);
        use->n_entries += !g_str_has_suffix(name, MG_INDEX_SUFFIX EXTENSION);
        use->bytes += entry.size;
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

/* `n_spared` of the entries that were used last stay, whatever happens. */
static bool make_room(const char *folder, uint64_t size, guint n_spared)
{
    MgCacheUse use;
    g_autoptr(GArray) entries = list_entries(&use);
    for (guint i = 0;
         i + n_spared < entries->len && size <= use.limit && use.bytes + size > use.limit; i++) {
        g_unlink(g_array_index(entries, Entry, i).path);
        use.bytes -= g_array_index(entries, Entry, i).size;
    }
    /* A cache must not be what fills the disk. */
    struct statvfs disk;
    return use.bytes + size <= use.limit && statvfs(folder, &disk) == 0 &&
           size <= (uint64_t)disk.f_bavail * disk.f_frsize / 2;
}

static bool write_in_place(MgBundle bundle, int fd, const char *path, MgProgress *progress)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fd);
    if (!mg_bundle_write(bundle, fd, progress))
        return false;
    g_unlink(path); /* a damaged one */
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool write_copy(MgBundle bundle, const char *path, MgProgress *progress)
{
    g_autofree char *draft = g_strconcat(path, DRAFT_MARK "XXXXXX", NULL);
    mg_litter_add(draft);
    const int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    const bool is_written = fd >= 0 && mg_bundle_write(bundle, fd, progress);
    const bool is_kept = fd >= 0 && close(fd) == 0 && is_written && g_rename(draft, path) == 0;
    if (fd >= 0 && !is_kept)
        g_unlink(draft);
    mg_litter_forget(draft);
    return is_kept;
}

/* There is no fsync: a file that a power cut has spoiled fails its checksum. */
bool mg_cache_store(const char *key, MgBundle bundle, MgProgress *progress)
{
    g_autofree char *folder = mg_store_dup_folder();
    g_autofree char *path = dup_path(key);
    /* An index must not push out its own trace. */
    const bool is_index = g_str_has_suffix(key, MG_INDEX_SUFFIX);
    if (g_mkdir_with_parents(folder, 0700) != 0 ||
        !make_room(folder, mg_bundle_measure(bundle), is_index))
        return false;
    mg_progress_begin(progress, _("Keeping a copy for next time"));
    const int fd = mg_bundle_find_file(bundle);
    return fd >= 0 ? write_in_place(bundle, fd, path, progress)
                   : write_copy(bundle, path, progress);
}

MgCacheUse mg_cache_measure(void)
{
    MgCacheUse use;
    g_array_unref(list_entries(&use));
    return use;
}

void mg_cache_clear(void)
{
    g_autoptr(GArray) entries = list_entries(&(MgCacheUse){0});
    for (guint i = 0; i < entries->len; i++)
        g_unlink(g_array_index(entries, Entry, i).path);
}
