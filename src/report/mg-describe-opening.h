#pragma once

#include "aggregate/mg-quality.h"

/* "30 slices of 3 steps each · time in states · complexity by count · automatic level". */
char *mg_describe_choices(const MgQuality *quality, bool is_level_automatic);
/* "Time in states", translated. */
const char *mg_measure_get_label(MgMeasure measure);
