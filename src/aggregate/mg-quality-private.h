/* The sums behind a unit's runs of slices, in time and spacetime mode. See mg-quality.h. */
#pragma once

#include "aggregate/mg-quality.h"

/* The slots from `first` up to `end`. */
typedef struct {
    uint32_t first;
    uint32_t end;
} MgSlotRange;

/* Scratch memory for the two that take it, in numbers for each slot and one more. */
#define MG_ENTROPY_SCRATCH (MG_PANEL_WIDTH + 1)

/* The amount before each slot, and after the last. */
void mg_unit_sum_mass(const MgQuality *quality, uint32_t unit, double *mass, double *scratch);
/* Some rows of one panel of the unit's table, written from `entropy` on. A row does not depend on
 * which others are asked for, to the last bit. */
void mg_unit_sum_entropy(const MgQuality *quality, uint32_t unit, uint32_t panel, MgSlotRange rows,
                         double *entropy, double *scratch);
