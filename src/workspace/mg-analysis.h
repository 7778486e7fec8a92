/* What the user has chosen to look at, and all that was computed from it. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "import/mg-import.h"

/* The options borrow `offsets`, `symbols` and `track`. */
typedef struct {
    GStrv paths; /* of one timeline */
    MgTime *offsets;
    char *symbols;
    MgImportOptions import;
    MgModelOptions model;
    char *track;
    MgMode mode;
    double p;
} MgChoices;

/* Starts with the defaults. */
MgChoices *mg_choices_new(const char *const *paths);
MgChoices *mg_choices_dup(const MgChoices *choices);
void mg_choices_free(MgChoices *choices);
/* NULL looks for binaries only in the usual places. */
void mg_choices_set_symbols(MgChoices *choices, const char *folder);
/* NULL lets each resource take its busiest track. */
void mg_choices_set_track(MgChoices *choices, const char *track);

typedef struct {
    MgChoices *choices;
    MgTrace *trace;
    MgModel *model;
    MgQuality *quality;
    MgExplorer *explorer;
} MgAnalysis;

/* Quick. Takes from `earlier`, which may be NULL, whatever the change of choices leaves valid. */
MgAnalysis *mg_analysis_new(const MgChoices *choices, const MgAnalysis *earlier);
/* Slow, and safe on any thread: computes what is missing. */
bool mg_analysis_complete(MgAnalysis *analysis, MgProgress *progress, GError **error);
void mg_analysis_free(MgAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgChoices, mg_choices_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgAnalysis, mg_analysis_free)
