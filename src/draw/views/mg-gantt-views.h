/* The Gantt chart of the selection. */
#pragma once

#include "draw/gantt/mg-gantt.h"
#include "draw/mg-view.h"

/* Which resources of a run are folded, and which pinned. */
MG_DECLARE_RESULT(row_choices, MgRowChoices)
MG_DECLARE_RESULT(gantt_rows, MgGanttRows)
/* None unless the user hides what a search does not find. */
MG_DECLARE_RESULT(rows_with_hits, MgGanttRows)

static inline const MgGanttRows *mg_get_shown_rows(const MgInputs *inputs)
{
    const MgGanttRows *with_hits = mg_get_rows_with_hits(inputs);
    return with_hits != NULL ? with_hits : mg_get_gantt_rows(inputs);
}

extern const MgViewType mg_gantt_view;

/* What the view shows, without a theme. */
MgGanttScene mg_get_gantt_scene(const MgInputs *inputs);
