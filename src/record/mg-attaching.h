/* What a tracer needs in order to follow a process that is running already. */
#pragma once

#include "record/mg-presets.h"

/* The preset for following `pid`, among those of `tracer` and of `name`, which may be NULL. An
 * error names the missing permission, and how to get it. */
const MgPreset *mg_preset_choose_for_process(MgTracer tracer, const char *name, GPid pid,
                                             GError **error);
/* How to get the permission that strace or perf may lack; translated. */
const char *mg_tracer_get_remedy(MgTracer tracer);
