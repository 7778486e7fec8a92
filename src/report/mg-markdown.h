/* A comparison in a few lines of Markdown, for a pull request. */
#pragma once

#include "compare/mg-functions.h"

typedef struct {
    const MgFunctions *functions;
    double share;      /* what a function may add to an execution, or NAN if nothing was checked */
    bool has_failed;   /* that check */
    const char *image; /* the flame graph, as a path from the summary's folder; or NULL */
} MgMarkdownSummary;

bool mg_markdown_write(const MgMarkdownSummary *summary, const char *path, GError **error);
