/* Overlaps two stages of work: a thread fills batches while the caller uses those before. With one
 * thread allowed, the caller fills each batch itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MG_PIPELINE_DEPTH 4

typedef struct MgPipeline MgPipeline;

/* Fills batch number `slot`, below MG_PIPELINE_DEPTH, and returns whether another will follow. */
typedef bool (*MgFillFunc)(size_t slot, void *data);

MgPipeline *mg_pipeline_new(MgFillFunc fill, void *data);
/* Waits for a fill that is under way. */
void mg_pipeline_free(MgPipeline *pipeline);

/* Gives back the last batch and waits for the next. False once all were taken; the filling stage
 * has then ended, and what it wrote can be read. */
bool mg_pipeline_next(MgPipeline *pipeline, size_t *slot);
