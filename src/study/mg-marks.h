/* The user's marks: places in the first run, each with a note. */
#pragma once

#include "base/mg-vector.h"
#include "study/mg-session.h"
#include "trace/mg-scope.h"

typedef struct {
    const MgNamedScope *place; /* shared by the copies of a mark, since it may be long */
    char *note;
} MgMark;

/* The user's pick. They name their resources, and so outlive the trace. */
typedef struct {
    MG_VECTOR(MgMark) list;
    bool is_unsaved;
    char *workspace_path; /* where they were last read or saved, or NULL */
} MgMarks;

MG_DECLARE_RESULT(marks, MgMarks)

/* Takes `place`, and copies `note`. */
MgMark mg_mark_make(MgNamedScope place, const char *note);
MgMark mg_mark_copy(const MgMark *mark);
void mg_mark_clear(MgMark *mark);
MgMarks *mg_marks_dup(const MgMarks *marks);
void mg_marks_free(MgMarks *marks);

/* Marks the first run's chosen record, or else its scope. */
void mg_marks_add(MgSession *session, const char *note);
/* Copies `mark`. */
void mg_marks_insert(MgSession *session, size_t index, const MgMark *mark);
void mg_marks_remove(MgSession *session, size_t index);
void mg_marks_set_note(MgSession *session, size_t index, const char *note);
/* NULL for `path` keeps the one that they have. */
void mg_marks_set_saved(MgSession *session, bool is_saved, const char *path);
