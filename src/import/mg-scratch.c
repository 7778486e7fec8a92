#include "import/mg-scratch.h"

#include "base/mg-i18n.h"
#include "base/mg-litter.h"
#include "base/mg-output.h"

#include <errno.h>

MgScratch *mg_scratch_new(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "margay-XXXXXX", NULL);
    mg_litter_add(path);
    if (g_mkdtemp(path) != NULL)
        return g_memdup2(&(MgScratch){g_steal_pointer(&path)}, sizeof(MgScratch));
    const char *reason = g_strerror(errno);
    mg_litter_forget(path);
    g_autofree char *name = g_filename_display_name(g_get_tmp_dir());
    g_set_error(error, MG_ERROR, MG_ERROR_OUTPUT,
                _("No temporary folder can be made in %s: %s. Set TMPDIR to a folder with room."),
                name, reason);
    return NULL;
}

void mg_scratch_free(MgScratch *scratch)
{
    g_return_if_fail(scratch != NULL);
    mg_litter_remove(scratch->path);
    mg_litter_forget(scratch->path);
    g_free(scratch->path);
    g_free(scratch);
}

char *mg_scratch_spool(const MgScratch *scratch, MgInput *input, GError **error)
{
    g_return_val_if_fail(scratch != NULL && input != NULL, NULL);
    g_autofree char *path = g_build_filename(scratch->path, "spooled", NULL);
    g_autoptr(MgOutput) output = mg_output_new(path, error);
    if (output == NULL)
        return NULL;
    while (mg_output_write(output, mg_input_get_head(input))) {
        mg_input_consume(input, mg_input_get_head(input).length);
        if (!mg_input_fetch(input))
            break;
    }
    return mg_input_finish(input, MG_NOWHERE, error) && mg_output_commit(output, error)
               ? g_steal_pointer(&path)
               : NULL;
}
