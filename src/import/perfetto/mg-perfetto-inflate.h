/* The packets that a packet holds compressed, with deflate or zstd. */
#pragma once

#include "base/mg-span.h"
#include "base/mg-vector.h"

typedef MG_VECTOR(char) MgInflated;

/* False if the data is damaged, or expands past `most` bytes; `out` then has what came before. */
bool mg_perfetto_inflate(MgSpan data, size_t most, MgInflated *out);
