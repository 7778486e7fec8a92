/* From the paths that a user names to the first picture. */
#pragma once

#include "study/mg-session.h"
#include "trace/mg-index.h"

/* The session of a window. It opens a lone workspace as such, and tidies anything else. */
extern const MgSessionType mg_window_session_type;

typedef enum {
    MG_OPENS_ON_OVERVIEW,
    MG_OPENS_ON_TIMELINE, /* a few threads with deep stacks */
    MG_OPENS_ON_FLAME,    /* samples */
    MG_OPENS_ON_REQUESTS, /* spans */
} MgFirstView;

MgFirstView mg_trace_choose_first_view(const MgIndex *index);
/* Whether the study is one run of one file, which is a workspace. */
bool mg_study_names_workspace(MgStudy *study);

/* For a first picture, unless the user has shaped the model: hides the kinds that mean idleness,
 * and groups a crowd of threads by name. If the trace chooses its picture, a build shows who waits.
 * The first trace must be read. Returns what to tell the user of it, or NULL if nothing changed. */
const char *mg_study_tidy(MgStudy *study);
