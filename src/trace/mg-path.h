/* Resource paths. A slash inside a name is written %2F, so that a path splits on its slashes. */
#pragma once

#include "base/mg-span.h"

/* Appends a slash and `name`. */
void mg_path_append(GString *path, const char *name);

/* Puts the first name of `rest` in `name` and moves past it. False when none is left. */
bool mg_path_next(MgSpan *rest, GString *name);
