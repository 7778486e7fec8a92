/* What the reader and the writer of workspace files agree on. */
#pragma once

#include "study/mg-workspace.h"

#define MG_WORKSPACE_FORMAT "margay-workspace"
/* Version 2 adds the runs after the second. A file that has none is written as version 1, which
 * every Margay opens. */
#define MG_WORKSPACE_VERSION 2

/* Paths that start so are inside the program, and stay as they are. */
#define MG_BUILT_IN_PREFIX "resource://"

MgKeptPlaces *mg_kept_places_new(MgStudy *study);
void mg_kept_places_free(MgKeptPlaces *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgKeptPlaces, mg_kept_places_free)
