/* Which files an import reads, for those who are about to write one. */
#pragma once

#include "base/mg-error.h"

/* False if writing `output` would replace a file that is read for `paths`: one of them, or a trace
 * in one of them, or a part of one. It does not follow includes: see `included` in MgTrace. */
bool mg_spares_check(const char *const *paths, const char *output, GError **error);
