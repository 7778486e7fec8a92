/* Puts the slices of a model table in order. They may be numbers, dates or labels. */
#pragma once

#include "import/text/mg-text-input.h"

typedef struct {
    uint32_t n_slices;
    uint32_t *slices; /* for each name */
    GStrv labels;     /* for each slice, or NULL where the names are the slices' numbers */
} MgSliceOrder;

/* `names` are the column's distinct cells as they first appear, on `lines`. The caller frees what
 * `order` holds, after a failure too. */
bool mg_order_slices(const MgStrings *names, const uint64_t *lines, const MgTextInput *input,
                     MgSliceOrder *order, GError **error);
