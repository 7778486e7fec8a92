/* Precompiled for the core library, nearly all of whose files include these.
 * clang-tidy goes without, and so notices a file that lacks an include of its own. */
#ifndef __clang_analyzer__
#include <glib.h>
#include <math.h>
#endif
