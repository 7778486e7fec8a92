/* The two flame graphs: of the groups of executions, and of the selection. */
#pragma once

#include "draw/mg-flame.h"
#include "draw/mg-view.h"

/* What is searched for in the groups' graph. The selection's follows the search for records. */
extern const MgSetting mg_flame_match_setting;

/* The user's pick, which is the first result of each view. It carries over to a new difference, by
 * the names of its paths. */
typedef struct {
    MgDifference *difference;
    MgPathId zoom;
    MgPathId chosen; /* the root for none */
} MgFlameFocus;

/* Adds a reference to `difference`. */
MgFlameFocus *mg_flame_focus_new(MgDifference *difference, MgPathId zoom, MgPathId chosen);
/* With `path` chosen, and zoomed out as far as it takes to show it. */
MgFlameFocus *mg_flame_focus_choose(const MgFlameFocus *focus, MgPathId path);

extern const MgViewType mg_flame_view;
extern const MgViewType mg_selection_flame_view;

/* These take one of the two views. The focus is NULL while there is no graph. */
const MgFlameFocus *mg_flame_get_focus(const MgViewType *view, const MgInputs *inputs);
/* NULL if there is no search. */
const char *mg_flame_get_expression(const MgViewType *view, const MgInputs *inputs);
/* What it shows, without a theme or hits. */
MgFlameScene mg_flame_get_scene(const MgViewType *view, const MgInputs *inputs);
