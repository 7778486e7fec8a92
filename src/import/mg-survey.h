/* Finds out what a path holds: a file of some format, or a folder or archive of several inputs. */
#pragma once

#include "import/mg-formats.h"

typedef struct {
    char *path;
    char *name;
    const MgReader *reader;
    bool needs_converter;
    GStrv folders;  /* of CTF */
    MgInput *input; /* kept open if it cannot be opened twice */
    MgTime offset;
    const char *fence; /* see MgReach */
    bool is_implied;   /* only a file that goes with it was named */
    bool is_read;
    bool is_left_to_others; /* of a team */
} MgSurveyItem;

typedef struct {
    MgBuilder *builder;
    MgProgress *progress;
    const MgReader *forced; /* or NULL */
    MgTime offset;          /* for the items found next */
    const char *fence;      /* likewise */
    MG_VECTOR(MgSurveyItem) items;
    GSList *scratches;
    bool reaches_out; /* a file that was named stands for others beside it */
} MgSurvey;

bool mg_survey_add(MgSurvey *survey, const char *path, GError **error);
/* Whether a file that is found in a folder counts as a trace, be it one that cannot be read. */
bool mg_survey_takes_member(const char *path, bool is_alone);
/* Frees the items, and removes the files that were unpacked from archives. */
void mg_survey_clear(MgSurvey *survey);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgSurvey, mg_survey_clear)
