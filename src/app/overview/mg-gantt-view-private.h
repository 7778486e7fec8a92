#pragma once

#include "app/overview/mg-gantt-view.h"
#include "app/widgets/mg-canvas.h"
#include "draw/views/mg-gantt-views.h"

struct _MgGanttView {
    MgPane parent_instance;
    MgCanvas *canvas;
    GtkAdjustment *scroll; /* in lines */
    GtkWidget *controls;
    GtkLabel *note;

    MgGantt gantt; /* as last painted; it has no slots once the rows have changed */
    MgPoint pointer;
    MgItem pointed;
    MgPoint pressed;
    double dragged_to; /* NAN unless a range is being dragged */
    bool is_double_click;
    bool should_show_item;
    GMenuModel *row_menu;
    GtkWidget *popover; /* or NULL until it is first shown */
    MgResourceId aimed; /* the row that its menu is open for, or MG_NONE */
    bool is_alone;      /* the overview is out of sight */
    bool is_measuring;  /* the drag lays the ruler */
    MgTime ruler[2];
    uint32_t n_ruler_ends; /* that are set */
};

/* NULL outside the lines. */
const MgGanttLine *mg_gantt_view_find_line(MgGanttView *self, double y);

/* The changes to rows: the actions "row.*", and their menu. */
void mg_gantt_view_install_row_actions(GtkWidgetClass *klass);
void mg_gantt_view_fold_row(MgGanttView *self, const MgGanttLine *line);
void mg_gantt_view_pin_row(MgGanttView *self, const MgGanttLine *line);
void mg_gantt_view_move_row(MgGanttView *self, const MgGanttLine *moved, const MgGanttLine *target);
void mg_gantt_view_show_row_menu(MgGanttView *self, int n_presses, double x, double y);
