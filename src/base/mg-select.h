/* Order statistics in linear time. Both reorder `values`, and give 0 if there are none. */
#pragma once

#include "base/mg-time.h"

/* The value that sorting would put at `place`, from 0. */
MgTime mg_select_rank(MgTime *values, size_t count, size_t place);
/* The value that a share of `values` does not exceed, by nearest rank. */
MgTime mg_select_quantile(MgTime *values, size_t count, uint32_t percent);
