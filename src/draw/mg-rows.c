#include "draw/mg-rows.h"

#include "report/mg-describe.h"

#include <math.h>

#define MAX_COLUMNS 8
#define PADDING 6
#define GAP 2

/* Of the leaves from the first of `first` to the last of `last`. */
static double measure(const MgRows *rows, MgNodeId first, MgNodeId last)
{
    const MgNode *nodes = rows->model->nodes;
    return rows->height *
           (mg_model_get_edge(rows->model, nodes[last].first_leaf + nodes[last].n_leaves) -
            mg_model_get_edge(rows->model, nodes[first].first_leaf));
}

MgRowGroup mg_rows_get_group(const MgRows *rows, MgNodeId first, double thin, double wanted)
{
    const MgNode *nodes = rows->model->nodes;
    const MgNodeId parent = first > 0 ? nodes[first].parent : 0;
    MgRowGroup group = {first,
                        first,
                        nodes[first].end,
                        nodes[first].n_leaves,
                        rows->top +
                            rows->height * mg_model_get_edge(rows->model, nodes[first].first_leaf),
                        measure(rows, first, first)};
    const bool is_thin = group.height < thin;
    while (is_thin && group.end < nodes[parent].end && measure(rows, group.end, group.end) < thin) {
        /* A remainder too short to stand alone joins this group. */
        if (MIN(group.height, measure(rows, group.end, parent)) >= wanted)
            break;
        group.last = group.end;
        group.n_leaves += nodes[group.last].n_leaves;
        group.end = nodes[group.last].end;
        group.height = measure(rows, first, group.last);
    }
    return group;
}

typedef struct {
    MgRowGroup group;
    uint32_t column;
    bool reaches_plot; /* nothing is drawn to its right */
    char *label;
} Cell;

typedef struct {
    const MgRows *rows;
    const MgTheme *theme;
    uint32_t max_columns;
    MG_VECTOR(Cell) cells;
    uint32_t n_columns;
} Axis;

static void list_children(Axis *axis, MgNodeId parent, uint32_t column)
{
    const MgModel *model = axis->rows->model;
    const double line = axis->theme->font_size + 1;
    axis->n_columns = MAX(axis->n_columns, column + 1);
    for (MgNodeId child = parent + 1; child < model->nodes[parent].end;) {
        const MgRowGroup group = mg_rows_get_group(axis->rows, child, line, 2 * line);
        /* A chain of only children is one cell, named after its two ends. */
        MgNodeId lowest = group.last;
        while (group.first == group.last && mg_model_has_one_child(model, lowest))
            lowest++;
        const bool is_last = group.first != group.last || mg_model_is_leaf(model, lowest) ||
                             group.height < line || column + 1 == axis->max_columns;
        const bool is_one_name = strcmp(mg_model_get_node_label(model, group.last),
                                        mg_model_get_node_label(model, lowest)) == 0;
        char *label = is_one_name ? mg_describe_siblings(model, group.first, group.last)
                                  : g_strconcat(mg_model_get_node_label(model, group.first), " › ",
                                                mg_model_get_node_label(model, lowest), NULL);
        mg_vector_push(&axis->cells, (Cell){group, column, is_last, label});
        if (!is_last)
            list_children(axis, lowest, column + 1);
        child = group.end;
    }
}

static void list_cells(Axis *axis)
{
    const MgModel *model = axis->rows->model;
    /* What all rows have in common says nothing about any of them. */
    MgNodeId top = 0;
    while (mg_model_has_one_child(model, top))
        top++;
    if (!mg_model_is_leaf(model, top)) {
        list_children(axis, top, 0);
        return;
    }
    axis->n_columns = 1;
    mg_vector_push(&axis->cells, (Cell){mg_rows_get_group(axis->rows, 0, 0, 0), 0, true,
                                        mg_describe_siblings(model, top, top)});
}

/* A column whose labels all fit upwards is one line wide. A cell that reaches the plot may use the
 * columns to its right, so widths are settled from the right. Returns whether all labels fit. */
static bool size_columns(const Axis *axis, double max_width, double *widths, bool *is_upwards)
{
    const double narrow = mg_theme_get_line_height(axis->theme) + PADDING;
    double total = 0;

    for (uint32_t column = axis->n_columns; column-- > 0;) {
        widths[column] = narrow;
        is_upwards[column] = column + 1 < axis->n_columns;
        for (size_t i = 0; i < axis->cells.length; i++) {
            const Cell *cell = &axis->cells.items[i];
            const double wanted = mg_theme_guess_width(axis->theme, cell->label) + 2 * PADDING;
            const double borrowed = cell->reaches_plot ? total : 0;
            if (cell->column != column || cell->group.height < axis->theme->font_size)
                continue;
            widths[column] = MAX(widths[column], wanted - borrowed);
            is_upwards[column] &=
                cell->reaches_plot ? wanted <= borrowed + narrow : wanted <= cell->group.height;
        }
        widths[column] = is_upwards[column] ? narrow : widths[column];
        total += widths[column];
    }
    const bool fits = total <= max_width;
    /* The widest columns give way first, so that short names stay whole. */
    for (int cap = (int)max_width; total > max_width && cap >= narrow; cap--) {
        total = 0;
        for (uint32_t column = 0; column < axis->n_columns; column++) {
            widths[column] = MIN(widths[column], cap);
            total += widths[column];
        }
    }
    return fits;
}

/* Ranges of leaves say little that their parents do not, and nothing once they are shortened. */
static bool drop_last_column(Axis *axis)
{
    for (size_t i = 0; i < axis->cells.length; i++) {
        const Cell *cell = &axis->cells.items[i];
        if (axis->n_columns == 1 ||
            (cell->column + 1 == axis->n_columns && cell->group.first == cell->group.last))
            return false;
    }
    while (axis->cells.length > 0)
        g_free(axis->cells.items[--axis->cells.length].label);
    axis->max_columns = axis->n_columns - 1;
    axis->n_columns = 0;
    list_cells(axis);
    return true;
}

double mg_rows_draw_axis(const MgRows *rows, MgDrawList *list, const MgTheme *theme, double left,
                         double max_width, double least_width, MgHeadings *headings)
{
    Axis axis = {rows, theme, MAX_COLUMNS};
    list_cells(&axis);
    double widths[MAX_COLUMNS];
    bool is_upwards[MAX_COLUMNS];
    if (!size_columns(&axis, max_width, widths, is_upwards) && drop_last_column(&axis))
        size_columns(&axis, max_width, widths, is_upwards);
    double edges[MAX_COLUMNS + 1] = {left};
    for (uint32_t column = 0; column < axis.n_columns; column++)
        edges[column + 1] = edges[column] + widths[column];
    edges[axis.n_columns] = MAX(edges[axis.n_columns], left + least_width);

    for (size_t i = 0; i < axis.cells.length; i++) {
        const Cell *cell = &axis.cells.items[i];
        const double right = edges[cell->reaches_plot ? axis.n_columns : cell->column + 1];
        const MgRect rect = {edges[cell->column], cell->group.top,
                             right - edges[cell->column] - GAP, cell->group.height - 1};
        const bool upwards = is_upwards[cell->column] && !cell->reaches_plot;
        mg_draw_box(list, rect, theme->panel, MG_HATCH_NONE);
        mg_vector_push(headings, (MgHeading){rect, cell->group.first, cell->group.end});
        if (cell->group.height >= theme->font_size)
            mg_draw_label(list,
                          upwards ? rect
                                  : (MgRect){rect.x + PADDING, rect.y, rect.width - PADDING - GAP,
                                             rect.height},
                          theme->text, upwards ? MG_TEXT_CENTRE | MG_TEXT_UPWARDS : MG_TEXT_LEFT,
                          cell->label);
        g_free(cell->label);
    }
    g_free(axis.cells.items);
    return edges[axis.n_columns] - left;
}
