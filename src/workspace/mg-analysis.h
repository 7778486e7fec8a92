/* All that is computed from the user's choices before there is a picture. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "trace/mg-index.h"
#include "workspace/mg-choices.h"

typedef struct {
    MgChoices *choices;
    /* Wishes that wait for the trace: to tidy the choices, and the scope to give them. */
    bool should_tidy;
    MgNamedScope named_scope;

    MgTrace *trace;
    MgIndex *index;
    MgModel *whole; /* the model without its scope */
    MgModel *model;
    MgQuality *quality;
    MgExplorer *explorer;
} MgAnalysis;

/* Quick. Takes from `earlier`, which may be NULL, whatever the change of choices leaves valid. */
MgAnalysis *mg_analysis_new(const MgChoices *choices, const MgAnalysis *earlier);
/* Slow, and safe on any thread: computes what is missing. */
bool mg_analysis_complete(MgAnalysis *analysis, MgProgress *progress, GError **error);
void mg_analysis_free(MgAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgAnalysis, mg_analysis_free)
