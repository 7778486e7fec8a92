/* Tar and zip archives, through libarchive. */
#pragma once

#include "import/bytes/mg-input.h"

bool mg_archive_recognise(MgSpan head);
/* Unpacks the archive's plain files into `folder`. No member's name can lead outside it. */
bool mg_archive_unpack(MgInput *input, const char *folder, MgBuilder *builder, GError **error);
