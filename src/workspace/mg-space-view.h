/* The space mode over one range of time: what a treemap shows. */
#pragma once

#include "workspace/mg-analysis.h"

typedef struct {
    MgTrace *trace;
    MgChoices *choices; /* with the range, the zoom's resources and p */
    MgQuality *quality;
    MgPartition *partition;
} MgSpaceView;

/* Quick. Takes the tables of `earlier`, which may be NULL, if only p differs. */
MgSpaceView *mg_space_view_new(const MgAnalysis *analysis, const MgScope *range, double p,
                               const MgSpaceView *earlier);
/* Slow, and safe on any thread. */
bool mg_space_view_complete(MgSpaceView *view, MgProgress *progress, GError **error);
void mg_space_view_free(MgSpaceView *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSpaceView, mg_space_view_free)
