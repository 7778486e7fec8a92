/* What a user keeps of a study, and its file. docs/workspaces.md gives the format. */
#pragma once

#include "study/mg-marks.h"

#define MG_WORKSPACE_EXTENSION ".margay"

/* The zoom and the selection of the first run, by name, while its trace is still to be read. */
typedef struct {
    MgNamedScope zoom;
    bool has_selection;
    MgNamedScope selection;
    /* Of the trace as it was, if it is being read again; else 0 and NULL. */
    MgTime duration;
    char *time_unit;
} MgKeptPlaces;

/* Provided for a study that is read from a workspace, or is to be read again; else none. */
MG_DECLARE_RESULT(kept_places, MgKeptPlaces)

/* By its first bytes. */
bool mg_workspace_is_file(const char *path);
/* Replaces the runs, the stored settings and the marks of `study`, and gives it the kept places.
 * After an error the study is of no use. */
bool mg_workspace_load(MgStudy *study, const char *path, GError **error);
/* Once the traces are read, makes the kept places the zoom and the selection. They and the marks
 * follow a change of the time unit. */
void mg_workspace_restore(MgStudy *study);

/* Takes up the changes that someone else has saved to the marks in the study's own workspace. */
void mg_workspace_merge_marks(MgStudy *study, const char *path);

/* These two take a study whose zoom and selection are ready. */
bool mg_workspace_save(MgStudy *study, const char *path, GError **error);
/* A study that will read the same files afresh, and keeps all that a workspace would. */
MgStudy *mg_workspace_dup_unread(MgStudy *study);
