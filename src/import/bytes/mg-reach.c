#include "import/bytes/mg-reach.h"

/* Names are enough to tell, since unpacking makes no symbolic links. */
static bool is_inside(const char *fence, const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(fence, NULL);
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    return g_str_has_prefix(plain, prefix);
}

bool mg_reach_admit(const MgReach *reach, const char *path)
{
    g_return_val_if_fail(reach != NULL && path != NULL, false);
    if (reach->fence != NULL && !is_inside(reach->fence, path))
        return false;
    g_autofree char *here = g_path_is_absolute(path) ? NULL : g_get_current_dir();
    if (reach->paths != NULL)
        g_ptr_array_add(reach->paths,
                        here != NULL ? g_build_filename(here, path, NULL) : g_strdup(path));
    return true;
}
