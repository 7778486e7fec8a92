/* The words for what the pictures show. All results are plain text, newly allocated. */
#pragma once

#include "aggregate/mg-partition.h"
#include "draw/mg-draw-list.h"

/* "rank-12"; for a run of siblings "rank-12 … 19", or "main +7" if they are not numbered. */
char *mg_describe_siblings(const MgModel *model, MgNodeId first, MgNodeId last);
/* "/alpha/alpha-3", with the run of siblings at its end if there are several. */
char *mg_describe_resources(const MgModel *model, MgArea area);
/* "150 – 188 ms", or the slices of a table. */
char *mg_describe_interval(const MgModel *model, MgArea area);
/* "297 aggregates · keeps 95 % of the information". */
char *mg_describe_merit(const MgMerit *merit);
/* "and 12 more", after a list of kinds. */
char *mg_describe_more(size_t n_more);
/* What the marks under the picture stand for. */
const char *mg_describe_gaps(void);
/* What a hatched area stands for. */
const char *mg_describe_hatch(MgHatch hatch);
