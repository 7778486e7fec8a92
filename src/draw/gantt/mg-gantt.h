/* Lays out a trace's real records over time. What is too small to see folds into columns that show
 * its mix of kinds, so that a frame's cost follows its pixels. */
#pragma once

#include "aggregate/mg-partition.h"
#include "causes/mg-effects.h"
#include "causes/mg-run-path.h"
#include "draw/gantt/mg-gantt-rows.h"
#include "draw/mg-axis.h"
#include "draw/mg-key.h"
#include "trace/mg-search.h"

typedef struct {
    const MgIndex *index;
    const MgModel *model;
    const MgGanttRows *rows;
    const MgColour *colours; /* per kind of the trace */
    const MgTheme *theme;
    MgTime from;
    MgTime to;
    const MgPartition *partition; /* whose cuts are drawn; these two may be NULL */
    const MgSearch *search;
    MgItem item;           /* a link among them is always drawn */
    const MgRunPath *path; /* these two may be NULL */
    const MgEffects *effects;
    size_t first_line;  /* of those that scroll */
    bool is_figure;     /* lines shrink until all fit, and nothing is drawn to click on */
    double line_height; /* these two in pixels; 0 fits them */
    double names_width;
} MgGanttScene;

/* A line that is in view. */
typedef struct {
    size_t line;
    double top;
    double height; /* with the slots that continue it; 0 for those */
} MgGanttSlot;

/* Something to point at that stands out of its line: an arrow, or a needle. */
typedef struct {
    MgItem item;
    MgPoint from;
    MgPoint to;
} MgGanttTarget;

/* A zeroed MgGantt is ready, and can be laid out again and again. */
typedef struct {
    MgRect plot;
    double left; /* of the names */
    MgTimeScale scale;
    double line_height;
    double bottom;      /* where the time axis is */
    size_t n_fixed;     /* pinned lines that do not scroll */
    size_t n_scrolling; /* how many of the lines that scroll fit whole */
    MG_VECTOR(MgGanttSlot) slots;
    MG_VECTOR(MgGanttTarget) targets;
    uint64_t n_undrawn_links;
    MgKeys keys;
    MG_VECTOR(double) kind_widths; /* in a figure: the pixels that each kind covers */
} MgGantt;

void mg_gantt_lay_out(MgGantt *gantt, MgDrawList *list, const MgGanttScene *scene, MgRect bounds);
void mg_gantt_clear(MgGantt *gantt);

/* Kinds that the model hides are faded, and all are behind the marks of a cause. */
static inline MgColour mg_gantt_get_colour(const MgGanttScene *scene, MgKindId kind)
{
    return scene->model->kind_map.fates[kind].is_hidden || scene->effects != NULL
               ? mg_colour_blend(scene->colours[kind], scene->theme->background, 0.7)
               : scene->colours[kind];
}

/* These take the scene that was laid out. */
const MgGanttSlot *mg_gantt_find_slot(const MgGantt *gantt, double y);
MgItem mg_gantt_pick(const MgGantt *gantt, const MgGanttScene *scene, MgPoint point);

/* Empty for a link, or a record out of view. */
MgRect mg_gantt_locate(const MgGantt *gantt, const MgGanttScene *scene, MgItem item);
/* The neighbour of the scene's item along its line or in another, or its first record if it has no
 * item. None at the edges. */
MgItem mg_gantt_step(const MgGanttScene *scene, int across, int down);
/* Whether `x` is on the pin beside a resource's name. */
bool mg_gantt_is_on_pin(const MgGantt *gantt, double x);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgGantt, mg_gantt_clear)
