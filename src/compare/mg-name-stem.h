#pragma once

/* A function's name without what changes from build to build or from run to run: a compiler's
 * suffix, an address, a hash or a pid. */
char *mg_name_dup_stem(const char *name);
