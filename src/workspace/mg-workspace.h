/* What a user keeps of a piece of work, and its file. docs/workspaces.md gives the format. */
#pragma once

#include "workspace/mg-choices.h"

#define MG_WORKSPACE_EXTENSION ".margay"

typedef struct {
    MgNamedScope place;
    char *note;
} MgMark;

typedef MG_VECTOR(MgMark) MgMarks;

typedef struct {
    MgChoices *choices; /* their scope is unused */
    MgNamedScope zoom;
    bool has_selection;
    MgNamedScope selection;
    MgMarks marks;
} MgWorkspace;

/* Copies `choices`. */
MgWorkspace *mg_workspace_new(const MgChoices *choices);
void mg_workspace_free(MgWorkspace *workspace);

/* By its first bytes. */
bool mg_workspace_is_file(const char *path);
MgWorkspace *mg_workspace_load(const char *path, GError **error);
bool mg_workspace_save(const MgWorkspace *workspace, const char *path, GError **error);

/* Appends copies. */
void mg_marks_extend(MgMarks *marks, const MgMarks *more);
void mg_mark_clear(MgMark *mark);
void mg_marks_clear(MgMarks *marks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgWorkspace, mg_workspace_free)
