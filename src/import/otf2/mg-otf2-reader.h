#pragma once

#include "import/mg-reader.h"

/* Reads the archive whose ".otf2" file is at `job->path`. Defined only in a build with libotf2. */
bool mg_otf2_read(const MgImportJob *job, GError **error);
