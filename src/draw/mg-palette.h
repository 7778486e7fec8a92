#pragma once

#include "aggregate/mg-model.h"

/* A colour for each of the model's kinds. A kind takes the trace's colour, if it has one and
 * `honours_trace`; else one picked by its name, so that it is the same from run to run. */
MgColour *mg_palette_new(const MgModel *model, bool honours_trace);
