#include "draw/views/mg-message-views.h"

#include "base/mg-i18n.h"
#include "draw/mg-ramp.h"
#include "draw/mg-rows.h"
#include "report/mg-describe-messages.h"
#include "report/mg-describe.h"

#include <math.h>

#define AXIS_SHARE 0.3
#define GAP 4
/* So that the lightest part is not taken for none. */
#define FAINTEST 0.12
#define MAX_LABELS 160

static double get_left(const MgModel *model, MgNodeId node)
{
    return mg_model_get_edge(model, model->nodes[node].first_leaf);
}

static double get_right(const MgModel *model, MgNodeId node)
{
    return mg_model_get_edge(model, model->nodes[node].first_leaf + model->nodes[node].n_leaves);
}

MgRect mg_matrix_locate(const MgModel *model, const MgTrafficBlock *block, MgRect plot)
{
    g_return_val_if_fail(model != NULL && block != NULL, (MgRect){0});
    const MgNodeId from = block->nodes[MG_LINK_SOURCE];
    const MgNodeId to = block->nodes[MG_LINK_TARGET];
    return (MgRect){plot.x + plot.width * get_left(model, to),
                    plot.y + plot.height * get_left(model, from),
                    plot.width * (get_right(model, to) - get_left(model, to)),
                    plot.height * (get_right(model, from) - get_left(model, from))};
}

static bool has_room_for_children(const MgModel *model, MgNodeId node, const MgTheme *theme,
                                  double width)
{
    for (MgNodeId child = node + 1; child < model->nodes[node].end;
         child = model->nodes[child].end) {
        if (width * (get_right(model, child) - get_left(model, child)) <
            mg_theme_guess_width(theme, mg_model_get_node_label(model, child)) + 2 * GAP)
            return false;
    }
    return !mg_model_is_leaf(model, node);
}

/* One line of names, each as deep in the hierarchy as there is room for. */
static void name_receivers(MgDrawList *list, const MgModel *model, MgNodeId parent,
                           const MgTheme *theme, MgRect strip)
{
    const MgRows columns = {model, strip.x, strip.width};
    for (MgNodeId child = parent + 1; child < model->nodes[parent].end;) {
        const double wanted =
            mg_theme_guess_width(theme, mg_model_get_node_label(model, child)) + GAP;
        const MgRowGroup group = mg_rows_get_group(&columns, child, wanted, 2 * wanted);
        if (group.first == group.last &&
            (group.n_leaves == model->n_leaves
                 ? !mg_model_is_leaf(model, child)
                 : has_room_for_children(model, child, theme, strip.width))) {
            name_receivers(list, model, child, theme, strip);
        } else {
            const MgRect rect = {group.top, strip.y, group.height - 1, strip.height};
            g_autofree char *name = mg_describe_siblings(model, group.first, group.last);
            mg_draw_box(list, rect, theme->panel, MG_HATCH_NONE);
            mg_draw_label(list, rect, theme->text, MG_TEXT_CENTRE, name);
        }
        child = group.end;
    }
}

/* For each of its pairs. */
static double get_density(const MgMatrix *matrix, size_t part)
{
    const MgTrafficBlock *block = mg_matrix_get_part(matrix, part);
    return mg_volume_weigh(block->volume, matrix->weighing) /
           mg_traffic_count_pairs(matrix->traffic, block);
}

/* The lightest first, so that a heavy part thinner than a pixel is not painted over. */
static void draw_parts(MgDrawList *list, const MgMatrix *matrix, const MgTheme *theme, MgRect plot,
                       double top)
{
    const double line = mg_theme_get_line_height(theme);
    mg_draw_box(list, plot, theme->panel, MG_HATCH_NONE);
    for (size_t part = matrix->parts.length; part-- > 0;) {
        const double density = get_density(matrix, part);
        if (density == 0)
            continue;
        const MgRect rect =
            mg_matrix_locate(matrix->traffic->model, mg_matrix_get_part(matrix, part), plot);
        const MgColour colour =
            mg_ramp_get_colour(MG_RAMP_RISING, theme, MAX(density / top, FAINTEST));
        mg_draw_part(list, theme, rect, colour, MG_HATCH_NONE, true);
        if (part >= MAX_LABELS || rect.height < line)
            continue;
        g_autofree char *label = mg_describe_weight(density, matrix->weighing);
        if (mg_theme_guess_width(theme, label) + GAP <= rect.width)
            mg_draw_label(list, rect, mg_colour_get_ink(colour), MG_TEXT_CENTRE, label);
    }
}

static void lay_out(void *layout, MgDrawList *list, const MgInputs *inputs, const MgTheme *theme,
                    MgRect bounds)
{
    static const char *const titles[] = {[MG_WEIGH_COUNT] = N_("Messages a pair"),
                                         [MG_WEIGH_BYTES] = N_("Bytes a pair"),
                                         [MG_WEIGH_WAITING] = N_("Waiting a pair")};
    const MgMatrix *matrix = mg_get_matrix(inputs);
    const MgModel *model = matrix->traffic->model;
    const double line = mg_theme_get_line_height(theme);
    if (!mg_matrix_has_amounts(matrix)) {
        g_autofree char *reason = mg_describe_matrix(matrix);
        mg_draw_label(list, bounds, theme->dim_text, MG_TEXT_CENTRE, reason);
        return;
    }
    const double scale_height = mg_ramp_get_height(theme);
    MgRect plot = {0, bounds.y + line + GAP, 0, MAX(bounds.height - line - GAP - scale_height, 1)};
    MgHeadings headings = {0};
    const double axis = mg_rows_draw_axis(&(MgRows){model, plot.y, plot.height}, list, theme,
                                          bounds.x, AXIS_SHARE * bounds.width, 0, &headings);
    g_free(headings.items);
    plot.x = bounds.x + axis;
    plot.width = bounds.width - axis;
    mg_draw_label(list, (MgRect){bounds.x, bounds.y, axis - GAP, line}, theme->dim_text,
                  MG_TEXT_LEFT, _("From ↓ to →"));
    name_receivers(list, model, 0, theme, (MgRect){plot.x, bounds.y, plot.width, line + 2});

    double top = 0;
    for (size_t part = 0; part < matrix->parts.length; part++)
        top = MAX(top, get_density(matrix, part));
    draw_parts(list, matrix, theme, plot, top);
    g_autofree char *most = mg_describe_weight(top, matrix->weighing);
    mg_ramp_draw(list, MG_RAMP_RISING, theme, (MgRampWords){_(titles[matrix->weighing]), "0", most},
                 (MgRect){bounds.x, plot.y + plot.height, bounds.width, scale_height});
    *(MgRect *)layout = plot;
}

/* A part may be too small to hit, so the nearest within a few pixels will do. */
static uint32_t find_part(const void *layout, const MgInputs *inputs, MgPoint point)
{
    const MgMatrix *matrix = mg_get_matrix(inputs);
    uint32_t nearest = MG_NONE;
    double least = GAP;
    for (uint32_t part = 0; part < matrix->parts.length && get_density(matrix, part) > 0; part++) {
        const MgRect rect = mg_matrix_locate(
            matrix->traffic->model, mg_matrix_get_part(matrix, part), *(const MgRect *)layout);
        const double distance = hypot(point.x - CLAMP(point.x, rect.x, rect.x + rect.width),
                                      point.y - CLAMP(point.y, rect.y, rect.y + rect.height));
        nearest = distance < least ? part : nearest;
        least = MIN(least, distance);
    }
    return nearest;
}

static char *describe(const MgInputs *inputs)
{
    return mg_describe_matrix(mg_get_matrix(inputs));
}

static bool draw_messages(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgMatrix *matrix = mg_get_matrix(inputs);
    const MgTrace *trace = matrix->traffic->model->trace;
    const MgScope *scope = &matrix->traffic->scope;
    g_autofree char *range = mg_describe_range(trace, scope->from, mg_scope_get_end(scope, trace));
    g_autofree char *summary = mg_matrix_has_amounts(matrix) ? describe(inputs) : NULL;
    MgRect room =
        mg_figure_draw_heading(figure, (MgFigureHeading){trace->name, range, "", summary});
    lay_out(&(MgRect){0}, &figure->list, inputs, figure->theme, room);
    return true;
}

const MgViewType mg_messages_view = {
    "messages",
    .reads.results = {&mg_matrix_result},
    .runs = MG_OF_EACH_RUN,
    .draw_figure = draw_messages,
    .layout_size = sizeof(MgRect),
    .lay_out = lay_out,
    .find = find_part,
    .describe = describe,
};
