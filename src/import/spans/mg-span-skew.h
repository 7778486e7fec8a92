/* Brings the clocks of services into line, by how their spans lie within their parents. */
#pragma once

#include "derive/mg-span-forest.h"

/* Moves spans of a forest that is tied, and returns how many. */
size_t mg_span_forest_correct_skew(MgSpanForest *forest);
