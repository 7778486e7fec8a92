/* Lays out the mean call trees of two groups as one flame graph, with the root on top, and its
 * legend below. */
#pragma once

#include "compare/mg-difference.h"
#include "draw/mg-draw-list.h"
#include "study/results/mg-look-settings.h"

typedef struct {
    const MgDifference *difference;
    MgCost cost;
    MgColouring colouring;
    const MgTheme *theme;
    const bool *hits; /* by name, during a search; or NULL */
    MgPathId zoom;
    uint32_t first_row;
    bool is_figure; /* rows shrink until all fit */
} MgFlameScene;

typedef struct {
    MgRect rect;
    MgPathId path;
} MgFlameFrame;

/* A zeroed MgFlame is ready, and can be laid out again and again. */
typedef struct {
    MG_VECTOR(MgFlameFrame) frames;
    uint32_t n_rows;       /* of the whole graph at this zoom */
    uint32_t n_rows_shown; /* that fit */
    double bottom;         /* of the legend */
} MgFlame;

void mg_flame_lay_out(MgFlame *flame, MgDrawList *list, const MgFlameScene *scene, MgRect bounds);
void mg_flame_clear(MgFlame *flame);

/* These give NULL, or MG_NONE, for what is not drawn. */
const MgFlameFrame *mg_flame_find(const MgFlame *flame, MgPoint point);
const MgFlameFrame *mg_flame_locate(const MgFlame *flame, MgPathId path);
/* The frame beside `path` in its row, or its caller, or its widest callee. */
MgPathId mg_flame_step(const MgDifference *difference, MgPathId zoom, MgPathId path, int across,
                       int down);

MgColour mg_flame_get_colour(const MgFlameScene *scene, MgPathId path);
/* For each name of `executions`, whether `regex` matches it. */
bool *mg_flame_dup_hits(const MgExecutions *executions, const GRegex *regex);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgFlame, mg_flame_clear)
