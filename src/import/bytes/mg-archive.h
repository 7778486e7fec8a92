/* Tar and zip archives, through libarchive. */
#pragma once

#include "import/bytes/mg-input.h"

bool mg_archive_recognise(MgSpan head);
/* Unpacks the archive's files into `folder`, and counts as repairs those that it cannot. No name
 * or link can lead outside it. */
bool mg_archive_unpack(MgInput *input, const char *folder, MgBuilder *builder, GError **error);
