/* Precompiled for the window: gcc takes longer to read GTK's headers than most files of ours.
 * clang-tidy goes without, and so notices a file that lacks an include of its own. */
#ifndef __clang_analyzer__
#include <adwaita.h>
#endif
