/* The points at which a model's behaviour changes for good. Private to the findings. */
#pragma once

#include "base/mg-vector.h"

#include <stdint.h>

/* Between `first_slice` and `last_slice`. */
typedef struct {
    uint32_t first_slice;
    uint32_t last_slice;
    double loss;
} MgChange;

typedef struct {
    uint32_t n_slices;
    MG_VECTOR(MgChange) list;
} MgChanges;

/* Keeps them in order of time. */
void mg_changes_add(MgChanges *changes, MgChange change);
/* Makes one transition of changes that follow each other closely. */
void mg_changes_join_transitions(MgChanges *changes);

/* The first slice, and one past the last, of the phase that precedes change `at`, which may be one
 * past the last. Changes that are minor beside `loss` do not count. */
uint32_t mg_changes_find_phase_start(const MgChanges *changes, size_t at, double loss);
uint32_t mg_changes_find_phase_end(const MgChanges *changes, size_t at, double loss);
