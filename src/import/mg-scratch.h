/* Private folders for what must be on disk to be read: an archive's members, a mended copy. */
#pragma once

#include "import/bytes/mg-input.h"

typedef struct {
    char *path;
} MgScratch;

MgScratch *mg_scratch_new(GError **error);
/* Removes the folder and all in it. */
void mg_scratch_free(MgScratch *scratch);

/* Copies the rest of `input` to a file in `scratch`, and returns its path. */
char *mg_scratch_spool(const MgScratch *scratch, MgInput *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgScratch, mg_scratch_free)
