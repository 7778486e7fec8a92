/* What the reader and the writer of workspace files agree on. */
#pragma once

#include "workspace/mg-workspace.h"

#include <json-glib/json-glib.h>

#define MG_WORKSPACE_FORMAT "margay-workspace"
#define MG_WORKSPACE_VERSION 1
/* Paths that start so are inside the program, and stay as they are. */
#define MG_BUILT_IN_PREFIX "resource://"
