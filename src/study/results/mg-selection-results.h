/* The selection, which all pages share, and what it comes to in each run. */
#pragma once

#include "study/results/mg-zoom-results.h"
#include "trace/mg-item.h"

/* The user's pick. */
typedef struct {
    bool is_made;
    MgRunScope place;
    bool is_dragging;
    /* If this is not MG_NONE, the selection is the aggregate that holds that point, at any level.
     */
    MgResourceId anchor_resource;
    MgTime anchor_time;
    size_t finding; /* the rank of the one that is selected, or 0 */
    size_t
        cause; /* the rank of the one that the timeline shows, or 0. It outlasts a change of time */
    MgItem asked;   /* the wait from which the user has stepped back to `item`, or none */
    MgRunId leader; /* the run in which something was last selected */
    MgItem item;    /* a record of that run, or none */
} MgSelection;

MG_DECLARE_RESULT(selection, MgSelection)
MgSelection *mg_selection_dup(const MgSelection *selection);
/* Of `scope` in the run of `inputs`, or with NULL of nothing. */
MgSelection *mg_selection_new(const MgInputs *inputs, const MgScope *scope);

static inline size_t mg_get_shown_cause_of(const MgSelection *selection, MgRunId run)
{
    return selection->place.run == run ? selection->cause : 0;
}

/* The selection in one run; where there is none, all that the overview shows. */
MG_DECLARE_RESULT(scope, MgPortion)
/* The chosen record, if it is of this run. Never NULL. */
MG_DECLARE_RESULT(item, MgItem)

/* The selection's leader alone, for those who need no more of it. */
extern const MgResultType mg_leader_result;
static inline MgRunId mg_get_leader(const MgInputs *inputs)
{
    return GPOINTER_TO_UINT(mg_inputs_get(inputs, &mg_leader_result));
}

/* The time that a run's overview spans, so that those of all runs share a scale. It is zeroed for a
 * single run. */
MG_DECLARE_RESULT(zoom_frame, MgRange)
/* The same for the Gantt chart; for a single run it is the scope's time. */
MG_DECLARE_RESULT(scope_frame, MgRange)
