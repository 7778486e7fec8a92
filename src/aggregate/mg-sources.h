/* Which of a trace's lanes, or of a table's cells, each resource brings to a model. */
#pragma once

#include "aggregate/mg-model-options.h"

typedef struct {
    size_t *starts; /* per resource, and one more: where its items begin */
    size_t *items;  /* indices of lanes or cells */
} MgSources;

/* A resource brings all its lanes of events or variables, but one lane of states, so that no time
 * counts twice. The options choose the track and the resources. */
void mg_sources_init(MgSources *sources, const MgTrace *trace, MgMeasure measure,
                     const MgModelOptions *options);
/* From the resource of each item, or MG_NONE for one that is left out. */
void mg_sources_sort(MgSources *sources, const MgResourceId *owners, size_t count,
                     uint32_t n_resources);
void mg_sources_clear(MgSources *sources);

/* The names of the tracks that `measure` can use; for states, the preferred one first. */
GStrv mg_sources_dup_tracks(const MgTrace *trace, MgMeasure measure);

static inline bool mg_sources_has(const MgSources *sources, MgResourceId resource)
{
    return sources->starts[resource + 1] > sources->starts[resource];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSources, mg_sources_clear)
