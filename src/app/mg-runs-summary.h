/* The job that finds what changed between a document's two runs, in their selections. */
#pragma once

#include "app/mg-document.h"
#include "compare/mg-run-changes.h"

typedef struct {
    MgModel *wholes[2];
    MgChoices *choices[2]; /* with the scope to count; NULL for a run that has none of it */
    MgAlignment alignment;
    MgRunChanges *changes;
} MgRunsSummary;

/* Quick. `document` is the first of two. */
MgRunsSummary *mg_runs_summary_new(const MgDocument *document);
/* Slow, and safe on any thread. */
bool mg_runs_summary_complete(void *summary, MgProgress *progress, GError **error);
void mg_runs_summary_free(void *summary);
