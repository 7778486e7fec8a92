/* Cuts the records of one resource into series. Private to the model. */
#pragma once

#include "aggregate/mg-model-data.h"

/* Series in the order of their first value. A key is one of the kind map; the negative values of a
 * variable have its key plus the number of kinds. */
typedef struct {
    MG_VECTOR(uint32_t) keys;
    MG_VECTOR(double) values;
} MgSeriesSet;

typedef struct MgSlicer MgSlicer;

/* For one thread. It gives up on series past `max_series`, and `mg_slicer_is_full` then says so. */
MgSlicer *mg_slicer_new(const MgModel *model, size_t max_series);
void mg_slicer_free(MgSlicer *slicer);

void mg_slicer_add_lane(MgSlicer *slicer, const MgLane *lane);
void mg_slicer_add_cell(MgSlicer *slicer, const MgTableCell *cell);
void mg_slicer_add_amounts(MgSlicer *slicer, const MgAmountSource *source, MgResourceId resource);
bool mg_slicer_is_full(const MgSlicer *slicer);
/* What was added since the last call. */
MgSeriesSet mg_slicer_steal(MgSlicer *slicer);
