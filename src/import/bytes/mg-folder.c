#include "import/bytes/mg-folder.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "import/bytes/mg-source.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MAX_FOLDER_DEPTH 16
/* A hidden folder may be a whole repository's history. */
#define MAX_HIDDEN_FILES 1000

const MgRepairSort mg_repair_unreadable_member = {
    "unreadable-file",
    N_("A file or subfolder cannot be read; it was left out. Check its permissions.")};
const MgRepairSort mg_repair_special_member = {
    "special-file", N_("A member is a pipe, a socket or a device; it was left out.")};
const MgRepairSort mg_repair_deep_member = {
    "deep-folder", N_("A folder lies too many levels down; it was left out. Open it by itself.")};
static const MgRepairSort broken_link = {"broken-link",
                                         N_("A symbolic link leads nowhere; it was left out.")};
static const MgRepairSort folder_link = {
    "folder-link",
    N_("A symbolic link to a folder could make files count twice; it was not followed.")};

typedef struct {
    const char *root;
    const char *name;
    MgFolder found;
} FolderWalk;

bool mg_folder_is_ctf(const char *path)
{
    g_autofree char *metadata = g_build_filename(path, "metadata", NULL);
    return g_file_test(metadata, G_FILE_TEST_IS_REGULAR);
}

char *mg_folder_dup_member_name(const char *path, const char *name, const char *member)
{
    g_autofree char *rest = mg_source_dup_name(member + strlen(path));
    return g_build_filename(name, rest, NULL);
}

/* An OTF2 archive keeps its records in a folder named like its anchor file. */
static bool belongs_to_otf2(const char *path)
{
    g_autofree char *stem =
        g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".def") ? 4 : 0));
    g_autofree char *anchor = g_strconcat(stem, ".otf2", NULL);
    return g_file_test(anchor, G_FILE_TEST_IS_REGULAR);
}

static void skip(FolderWalk *walk, const char *path, const MgRepairSort *sort)
{
    g_autofree char *name = mg_folder_dup_member_name(walk->root, walk->name, path);
    mg_repairs_add(&walk->found.skipped, sort, 1, (MgPlace){name, 0});
}

static void skip_unreadable(FolderWalk *walk, const char *path, int number)
{
    skip(walk, path, &mg_repair_unreadable_member);
    if (walk->found.failure != 0)
        return;
    walk->found.failure = number;
    walk->found.failed_name = mg_folder_dup_member_name(walk->root, walk->name, path);
}

static char *dup_real_prefix(const char *path)
{
    char *real = realpath(path, NULL);
    char *prefix = g_build_filename(real != NULL ? real : path, "/", NULL);
    free(real);
    return prefix;
}

/* Only links at the top are followed, and only away from the folder, so there can be no loop. */
static bool may_follow(const FolderWalk *walk, const char *link, int depth)
{
    g_autofree char *root = dup_real_prefix(walk->root);
    g_autofree char *target = dup_real_prefix(link);
    return depth == 0 && !g_str_has_prefix(root, target) && !g_str_has_prefix(target, root);
}

static void list_hidden(FolderWalk *walk, const char *path, int depth)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && walk->found.hidden->len < MAX_HIDDEN_FILES)
        g_ptr_array_add(walk->found.hidden, g_strdup(path));
    g_autoptr(GDir) listing = depth < MAX_FOLDER_DEPTH && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                  ? g_dir_open(path, 0, NULL)
                                  : NULL;
    for (const char *name; listing != NULL && walk->found.hidden->len < MAX_HIDDEN_FILES &&
                           (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *member = g_build_filename(path, name, NULL);
        list_hidden(walk, member, depth + 1);
    }
}

static void list_folder(FolderWalk *walk, const char *folder, int depth);

static void list_member(FolderWalk *walk, const char *path, int depth, bool is_in_ctf)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno == EACCES || errno == EIO)
            skip_unreadable(walk, path, errno);
        else
            skip(walk, path, &broken_link);
    } else if (S_ISREG(status.st_mode)) {
        if (!is_in_ctf) /* whose reader accounts for its files */
            g_ptr_array_add(walk->found.files, g_strdup(path));
    } else if (!S_ISDIR(status.st_mode)) {
        skip(walk, path, &mg_repair_special_member);
    } else if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !may_follow(walk, path, depth)) {
        skip(walk, path, &folder_link);
    } else {
        list_folder(walk, path, depth + 1);
    }
}

static void list_folder(FolderWalk *walk, const char *folder, int depth)
{
    const bool is_ctf = mg_folder_is_ctf(folder);
    if (depth > MAX_FOLDER_DEPTH) {
        skip(walk, folder, &mg_repair_deep_member);
        return;
    }
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        skip_unreadable(walk, folder, errno);
        return;
    }
    if (is_ctf)
        g_ptr_array_add(walk->found.ctf_folders, g_strdup(folder));
    for (const struct dirent *entry;
         walk->found.files->len <= MG_MAX_FOLDER_FILES && (entry = readdir(listing)) != NULL;) {
        const char *name = entry->d_name;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_strv_contains((const char *[]){".", "..", "__MACOSX", is_ctf ? "index" : NULL, NULL},
                            name))
            continue;
        if (name[0] == '.')
            list_hidden(walk, path, depth);
        else if (!belongs_to_otf2(path))
            list_member(walk, path, depth, is_ctf);
    }
    closedir(listing);
}

static int compare_names(const void *a, const void *b)
{
    return mg_text_compare_naturally(*(char *const *)a, *(char *const *)b);
}

MgFolder mg_folder_list(const char *path, const char *name)
{
    FolderWalk walk = {path,
                       name,
                       {g_ptr_array_new_null_terminated(1, g_free, TRUE),
                        g_ptr_array_new_null_terminated(1, g_free, TRUE),
                        g_ptr_array_new_null_terminated(1, g_free, TRUE)}};
    list_folder(&walk, path, 0);
    g_ptr_array_sort(walk.found.files, compare_names);
    g_ptr_array_sort(walk.found.ctf_folders, compare_names);
    g_ptr_array_sort(walk.found.hidden, compare_names);
    return walk.found;
}

void mg_folder_clear(MgFolder *folder)
{
    g_ptr_array_unref(folder->files);
    g_ptr_array_unref(folder->ctf_folders);
    g_ptr_array_unref(folder->hidden);
    mg_repairs_clear(&folder->skipped);
    g_free(folder->failed_name);
}
