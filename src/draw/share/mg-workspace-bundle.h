/* A workspace and the part of its first run that it shows, in one zip file for a colleague. */
#pragma once

#include "study/mg-result.h"

bool mg_workspace_bundle_write(const MgInputs *first, const char *path, GError **error);
