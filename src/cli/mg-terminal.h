/* Standard error: messages, and a line of progress when it is a terminal. */
#pragma once

#include "base/mg-progress.h"

/* Prints a line. Control characters are spelled out, since the text may come from a trace. */
void mg_terminal_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Shows `progress` once the work has taken a moment, until the next call. NULL shows nothing. */
void mg_terminal_watch(MgProgress *progress);
/* From now on nothing is said, and standard output goes nowhere. */
void mg_terminal_mute(void);
