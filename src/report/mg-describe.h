/* The words for parts of a model. All results are plain text, newly allocated. */
#pragma once

#include "findings/mg-findings.h"

/* Whether its amounts are parts of each resource's time. */
static inline bool mg_model_is_of_time(const MgModel *model)
{
    return mg_measure_is_time_share(model->measure);
}

/* What an area's percentages are of: all its time, if the model is of time, or else its `total`.
 * Never 0. */
double mg_area_get_basis(const MgModel *model, MgArea area, double total);

/* "rank-12"; for a run of siblings "rank-12 … 19", or "main +7" if they are not numbered. */
char *mg_describe_siblings(const MgModel *model, MgNodeId first, MgNodeId last);
/* "/alpha/alpha-3", with the run of siblings at its end if there are several. */
char *mg_describe_resources(const MgModel *model, MgArea area);
/* "rank-12 … 19", "gamma", "main, worker and 12 more" or "all resources". */
char *mg_describe_leaves(const MgModel *model, const MgLeafRuns *runs);
/* The same, but never "all resources": for those that are set against others outside the model. */
char *mg_describe_leaves_by_name(const MgModel *model, const MgLeafRuns *runs);
/* "150 – 188 ms", or the slices of a table. */
char *mg_describe_range(const MgTrace *trace, MgTime from, MgTime to);
char *mg_describe_interval(const MgModel *model, MgArea area);
/* "/alpha/alpha-3 · 150 – 188 ms · computing 77 %". */
char *mg_describe_area(const MgModel *model, MgArea area);
/* "150 – 188 ms · rank-12 … 19". */
char *mg_describe_scope(const MgModel *model, const MgScope *scope);
/* "297 aggregates · keeps 95 % of the information". */
char *mg_describe_merit(const MgMerit *merit);
/* "and 12 more", after a list. */
char *mg_describe_more(size_t n_more);
