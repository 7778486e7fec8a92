#pragma once

#include "import/mg-reader.h"

/* Only in a build with libotf2. */
bool mg_otf2_read(const MgImportJob *job, GError **error);
