/* Runs three stages over a stream of batches: one at a time takes them from their source, all cores
 * prepare them, and the caller uses them in order. The caller helps whenever it would wait. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Batches lie in slots, whose numbers are below this. */
#define MG_PIPELINE_SLOTS 18

typedef struct MgPipeline MgPipeline;

typedef struct {
    /* False, with nothing taken, at the end. */
    bool (*take)(size_t slot, void *data);
    void (*prepare)(size_t slot, void *data);
} MgStages;

MgPipeline *mg_pipeline_new(MgStages stages, void *data);
/* Waits for the stages that are under way. */
void mg_pipeline_free(MgPipeline *pipeline);

/* Gives back the last batch and waits for the next. False once all were used; what the stages
 * wrote can then be read. */
bool mg_pipeline_next(MgPipeline *pipeline, size_t *slot);
