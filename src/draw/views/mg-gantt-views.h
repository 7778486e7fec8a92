/* The Gantt chart of the selection. */
#pragma once

#include "draw/gantt/mg-gantt.h"
#include "draw/mg-view.h"

/* Which resources of a run are folded, and which pinned. */
MG_DECLARE_RESULT(row_choices, MgRowChoices)
MG_DECLARE_RESULT(gantt_rows, MgGanttRows)

extern const MgViewType mg_gantt_view;

/* What the view shows, without a theme. */
MgGanttScene mg_get_gantt_scene(const MgInputs *inputs);
