/* Names addresses in a traced program, from the symbols of its binaries. */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

typedef struct MgBinary MgBinary;

/* Looks for the binary that was at `path`: under `folders`, in order, and at `path` itself. If
 * `build_id` is not empty, any file there with that id will do, and none without it. NULL if there
 * is none; `found_other` then tells whether a file of that name had another id. */
MgBinary *mg_binary_find(const char *path, MgSpan build_id, const char *const *folders,
                         bool *found_other);
void mg_binary_free(MgBinary *binary);

/* Its lowest address in every process, or 0 if it is position-independent. */
uint64_t mg_binary_get_fixed_base(const MgBinary *binary);
/* `offset` counts from the binary's lowest address. NULL if no function is there. */
char *mg_binary_dup_function(const MgBinary *binary, uint64_t offset);

/* A C++ symbol as its source spells it; any other unchanged. */
char *mg_demangle(MgSpan symbol);
