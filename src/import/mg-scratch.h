/* Private folders for what must be on disk to be read: an archive's members, a mended copy. */
#pragma once

#include "import/mg-input.h"

typedef struct {
    char *path;
} MgScratch;

MgScratch *mg_scratch_new(GError **error);
/* Removes the folder and all in it. */
void mg_scratch_free(MgScratch *scratch);

/* Copies the rest of `input` to a file in `scratch`, and returns its path. */
char *mg_scratch_spool(const MgScratch *scratch, MgInput *input, GError **error);

bool mg_archive_recognise(MgSpan head);
/* Unpacks the plain files of a tar or zip archive, none of them outside `scratch`. */
bool mg_archive_unpack(MgInput *input, const MgScratch *scratch, MgBuilder *builder,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgScratch, mg_scratch_free)
