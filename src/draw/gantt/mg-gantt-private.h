#pragma once

#include "draw/gantt/mg-gantt.h"

#define MG_PIN_WIDTH 16
#define MG_COLUMN_WIDTH 3

typedef struct {
    MgGantt *gantt;
    MgDrawList *list;
    const MgGanttScene *scene;
    size_t max_labels;
    double column_width; /* in which small records are gathered */
} MgGanttPen;

/* Each draws one stripe in `band`. With `is_overlaid`, deeper stripes will be drawn over it. */
void mg_gantt_draw_spans(const MgGanttPen *pen, const MgIndexedLane *lane, uint32_t depth,
                         MgRect band, bool is_overlaid);
void mg_gantt_draw_curve(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band);

void mg_gantt_draw_effects(const MgGanttPen *pen, const MgGanttLine *line, MgRect band);

/* A dot on each hit; or the hits themselves, in place of all else. */
void mg_gantt_draw_hits(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band);
void mg_gantt_draw_only_hits(const MgGanttPen *pen, const MgIndexedLane *lane, MgRect band);
/* These three need the slots. */
void mg_gantt_draw_path(const MgGanttPen *pen);
void mg_gantt_draw_names(const MgGanttPen *pen);
void mg_gantt_draw_links(const MgGanttPen *pen);
/* The room that the names of the lines in view would like. */
double mg_gantt_measure_names(const MgGanttPen *pen);
