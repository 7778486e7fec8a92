#include "import/mg-scratch.h"

#include "base/mg-output.h"

#include <ftw.h>
#include <stdio.h>

MgScratch *mg_scratch_new(GError **error)
{
    char *path = g_dir_make_tmp("margay-XXXXXX", error);
    return path != NULL ? g_memdup2(&(MgScratch){path}, sizeof(MgScratch)) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    remove(path);
    return 0;
}

void mg_scratch_free(MgScratch *scratch)
{
    g_return_if_fail(scratch != NULL);
    /* FTW_PHYS: links point at the user's own files, and are removed, never followed. */
    nftw(scratch->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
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
