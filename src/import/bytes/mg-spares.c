#include "import/bytes/mg-spares.h"

#include "base/mg-output.h"
#include "import/bytes/mg-folder.h"
#include "import/mg-survey.h"
#include "import/paraver/mg-prv-files.h"

static bool holds(const char *folder, const char *output)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (mg_output_would_replace(output, path))
            return true;
    }
    return false;
}

/* Nothing in a stream need say what it is, so only its name tells an earlier result from one. */
static bool is_part_of_ctf(const char *folder, const char *output)
{
    g_autofree char *index = g_build_filename(folder, "index", NULL);
    const bool is_result = g_regex_match_simple(
        "\\.(csv|folded|json|margay|pdf|png|svg|txt)(\\.(gz|xz|zst))?$", output, G_REGEX_RAW, 0);
    return (!is_result || g_file_test(output, G_FILE_TEST_IS_SYMLINK)) &&
           (holds(folder, output) || holds(index, output));
}

static bool is_part_of_otf2(const char *anchor, const char *output)
{
    if (!g_str_has_suffix(anchor, ".otf2"))
        return false;
    g_autofree char *stem = g_strndup(anchor, strlen(anchor) - strlen(".otf2"));
    g_autofree char *definitions = g_strconcat(stem, ".def", NULL);
    return mg_output_would_replace(output, definitions) || holds(stem, output);
}

static bool is_part_of_paraver(const char *path, const char *output)
{
    g_auto(GStrv) family = mg_prv_dup_family(path);
    bool is_part = false;
    for (char **file = family; *file != NULL; file++)
        is_part |= mg_output_would_replace(output, *file);
    return is_part;
}

/* Results may be kept beside the traces, and be written again. */
static bool is_part_of_folder(const char *path, const char *output)
{
    g_auto(MgFolder) folder = mg_folder_list(path, path);
    for (guint i = 0; i < folder.ctf_folders->len; i++) {
        if (is_part_of_ctf(folder.ctf_folders->pdata[i], output))
            return true;
    }
    const bool is_alone = folder.files->len == 1 && folder.ctf_folders->len == 0;
    for (guint i = 0; i < folder.files->len; i++) {
        const char *file = folder.files->pdata[i];
        if (is_part_of_otf2(file, output) ||
            (mg_output_would_replace(output, file) && mg_survey_takes_member(file, is_alone)))
            return true;
    }
    return false;
}

static bool is_read_for(const char *path, const char *output)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return is_part_of_folder(path, output);
    g_autofree char *parent = g_path_get_dirname(path);
    return mg_output_would_replace(output, path) || is_part_of_otf2(path, output) ||
           is_part_of_paraver(path, output) ||
           (mg_folder_is_ctf(parent) && is_part_of_folder(parent, output));
}

bool mg_spares_check(const char *const *paths, const char *output, GError **error)
{
    g_return_val_if_fail(paths != NULL && output != NULL, false);
    for (; *paths != NULL; paths++) {
        if (is_read_for(*paths, output))
            return mg_output_refuse(output, error);
    }
    return true;
}
