/* The user's marks: places in the first run, each with a note. */
#pragma once

#include "base/mg-vector.h"
#include "study/mg-session.h"
#include "trace/mg-scope.h"

typedef struct {
    const MgNamedScope *place; /* shared by the copies of a mark, since it may be long */
    char *note;
} MgMark;

typedef MG_VECTOR(MgMark) MgMarkList;

/* The user's pick. They name their resources, and so outlive the trace. */
typedef struct {
    MgMarkList list;
    bool is_unsaved;
    char *workspace_path; /* where they were last read or saved, or NULL */
    MgMarkList stored;    /* as they were then */
} MgMarks;

MG_DECLARE_RESULT(marks, MgMarks)

/* Takes `place`, and copies `note`. */
MgMark mg_mark_make(MgNamedScope place, const char *note);
MgMark mg_mark_copy(const MgMark *mark);
void mg_mark_clear(MgMark *mark);
MgMarks *mg_marks_dup(const MgMarks *marks);
void mg_marks_free(MgMarks *marks);
/* Replaces `list` by copies of `source`. */
void mg_mark_list_assign(MgMarkList *list, const MgMarkList *source);
/* `own`, with what was added and removed from `before` to `after`. Its stored marks are `after`. */
MgMarks *mg_marks_merge(const MgMarks *own, const MgMarkList *before, const MgMarkList *after);

/* Marks the first run's chosen record, or else its scope. */
void mg_marks_add(MgSession *session, const char *note);
/* Copies `mark`. */
void mg_marks_insert(MgSession *session, size_t index, const MgMark *mark);
void mg_marks_remove(MgSession *session, size_t index);
void mg_marks_set_note(MgSession *session, size_t index, const char *note);
void mg_marks_set_saved(MgSession *session, bool is_saved);
