#include "draw/gantt/mg-gantt-private.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <math.h>

#define LEAST_CUT_WIDTH 40
#define TALLEST_LINE 30
#define TALLEST_LINE_OF_FIGURE 80
#define THINNEST_LINE 2
#define MAX_NAMES_SHARE 0.3
/* A frame has time for this many stripes full of small records. A folded line with more than its
 * share of them gets wider columns, and past the widest leaves out its deepest states. */
#define FULL_STRIPES 48
#define WIDEST_COLUMN 3
#define MAX_OVERLAID 64
#define MAX_STATE_LABELS 110
#define EVENT_TICK 3

static void place_lines(MgGantt *gantt, const MgGanttScene *scene)
{
    const MgGanttRows *rows = scene->rows;
    const double least =
        scene->is_figure ? THINNEST_LINE : mg_theme_get_line_height(scene->theme) + 1;
    const double fitting = gantt->plot.height / (double)MAX(rows->lines.length, 1);
    gantt->line_height = CLAMP(fitting < 6 ? fitting : floor(fitting), least,
                               scene->is_figure ? TALLEST_LINE_OF_FIGURE : TALLEST_LINE);
    if (scene->line_height > 0)
        gantt->line_height = MIN(scene->line_height, gantt->plot.height);
    const size_t n_fitting = (size_t)(gantt->plot.height / gantt->line_height + 1e-6);
    /* Pinned lines stay put while they leave room for others. */
    const size_t n_fixed = MIN(rows->n_pinned, n_fitting / 2);
    gantt->n_scrolling = n_fitting - n_fixed;
    gantt->n_fixed = n_fixed;
    const size_t skipped =
        MIN(scene->first_line, rows->lines.length - MIN(rows->lines.length, n_fitting));
    for (size_t i = 0; i < MIN(n_fitting, rows->lines.length); i++)
        mg_vector_push(&gantt->slots,
                       (MgGanttSlot){i < n_fixed ? i : i + skipped,
                                     gantt->plot.y + (double)i * gantt->line_height});
    MgGanttSlot *head = gantt->slots.items;
    for (MgGanttSlot *slot = head; slot < gantt->slots.items + gantt->slots.length; slot++) {
        if (slot != head &&
            !(rows->lines.items[slot->line].continues && slot[-1].line + 1 == slot->line))
            head = slot;
        head->height += gantt->line_height;
    }
}

/* From 0, for no record in view, to 1 for as many as there are columns. */
static double measure_fullness(const MgGanttPen *pen, const MgStripe *stripe)
{
    const double count =
        mg_stripe_find(stripe, pen->scene->to) - mg_stripe_find(stripe, pen->scene->from);
    return MIN(count * MG_COLUMN_WIDTH / pen->gantt->plot.width, 1);
}

/* The main lane, innermost on top. Events lie over other events, or as ticks under states. */
static void draw_folded(MgGanttPen pen, const MgGanttLine *line, MgRect band)
{
    const MgIndex *index = pen.scene->index;
    const double share = MAX((double)FULL_STRIPES / (double)pen.gantt->slots.length, 1);
    const bool is_of_states = line->lane->type == MG_RECORD_STATE;
    double fullness = 0;
    uint32_t n_depths = 0;
    while (is_of_states && n_depths < MIN(line->lane->n_stripes, MAX_OVERLAID) &&
           fullness < WIDEST_COLUMN * share)
        fullness += measure_fullness(&pen, &line->lane->stripes[n_depths++]);
    pen.column_width *= CLAMP(round(fullness / share), 1, WIDEST_COLUMN);
    for (uint32_t depth = 0; depth < n_depths; depth++)
        mg_gantt_draw_spans(&pen, line->lane, depth, band, depth + 1 < n_depths);
    if (is_of_states && band.height <= 4 * EVENT_TICK)
        return;

    pen.column_width *= is_of_states ? 2 : 1;
    const MgRect ticks =
        is_of_states ? (MgRect){band.x, band.y + band.height - EVENT_TICK, band.width, EVENT_TICK}
                     : band;
    fullness = 0;
    for (size_t i = index->lane_starts[line->resource];
         i < index->lane_starts[line->resource + 1] &&
         fullness < share * (is_of_states ? 1 : WIDEST_COLUMN);
         i++) {
        if (index->lanes[i].type == MG_RECORD_EVENT) {
            mg_gantt_draw_spans(&pen, &index->lanes[i], 0, ticks, true);
            fullness += measure_fullness(&pen, index->lanes[i].stripes);
        }
    }
}

static void draw_line(const MgGanttPen *pen, const MgGanttSlot *slot)
{
    const MgGantt *gantt = pen->gantt;
    const MgGanttLine *line = &pen->scene->rows->lines.items[slot->line];
    const double gap = gantt->line_height < 5                             ? 0
                       : line->begins_resource && gantt->line_height > 12 ? 2
                                                                          : 1;
    const MgRect band = {gantt->plot.x, slot->top + gap, gantt->plot.width, slot->height - gap};
    if (pen->scene->rows->shows_only_hits && pen->scene->search != NULL) {
        mg_gantt_draw_only_hits(pen, line->lane, band);
        return;
    }
    if (line->lane->type == MG_RECORD_VARIABLE)
        mg_gantt_draw_curve(pen, line->lane, band);
    else if (line->depth == MG_FOLDED)
        draw_folded(*pen, line, band);
    else
        mg_gantt_draw_spans(pen, line->lane, line->depth, band, false);
    mg_gantt_draw_effects(pen, line, band);

    const MgIndex *index = pen->scene->index;
    for (size_t i = index->lane_starts[line->resource];
         pen->scene->search != NULL && i < index->lane_starts[line->resource + 1]; i++) {
        if (line->depth == MG_FOLDED || (line->begins_lane && line->lane == &index->lanes[i]))
            mg_gantt_draw_hits(pen, &index->lanes[i], band);
    }
}

/* The bounds of the parts that hold this line's resource. Those of narrow parts would look like
 * records. */
static void draw_cuts(const MgGanttPen *pen, const MgGanttSlot *slot)
{
    const MgGanttScene *scene = pen->scene;
    const MgModel *model = scene->model;
    const MgGanttLine *line = &scene->rows->lines.items[slot->line];
    const MgNodeId leaf = model->leaf_of_resource[line->resource];
    const MgPart *end = scene->partition->parts + scene->partition->merit.n_parts;
    const double thickness = pen->gantt->line_height > 12 ? 2 : 1;
    const bool has_top = line->begins_resource && scene->rows->follows_hierarchy &&
                         slot->line > scene->rows->n_pinned && slot > pen->gantt->slots.items;
    for (MgNodeId node = leaf; node != MG_NONE; node = model->nodes[node].parent) {
        for (const MgPart *part =
                 mg_partition_seek(scene->partition, node, mg_model_find_slice(model, scene->from));
             part < end && part->node == node && model->bounds[part->first_slice] < scene->to;
             part++) {
            const MgRect span =
                mg_time_scale_locate(pen->gantt->scale, model->bounds[part->first_slice],
                                     model->bounds[part->last_slice + 1]);
            if (span.width < LEAST_CUT_WIDTH)
                continue;
            if (model->bounds[part->first_slice] > scene->from)
                mg_draw_box(pen->list,
                            (MgRect){span.x - (thickness - 1), slot->top, thickness,
                                     pen->gantt->line_height},
                            scene->theme->text, MG_HATCH_NONE);
            if (has_top && span.width > 0 &&
                model->nodes[node].first_leaf == model->nodes[leaf].first_leaf)
                mg_draw_box(pen->list, (MgRect){span.x, slot->top, span.width, thickness},
                            scene->theme->text, MG_HATCH_NONE);
        }
    }
}

void mg_gantt_lay_out(MgGantt *gantt, MgDrawList *list, const MgGanttScene *scene, MgRect bounds)
{
    const MgTheme *theme = scene->theme;
    const double axis_height = mg_time_axis_get_height(theme);
    gantt->slots.length = 0;
    gantt->targets.length = 0;
    gantt->kind_widths.length = 0;
    gantt->keys = 0;
    gantt->left = bounds.x;
    gantt->plot = (MgRect){bounds.x, bounds.y, bounds.width, MAX(bounds.height - axis_height, 1)};
    if (scene->is_figure)
        mg_vector_cover(&gantt->kind_widths, mg_strings_count(&scene->index->trace->kinds), 0);
    place_lines(gantt, scene);

    MgGanttPen pen = {gantt, list, scene, .column_width = MG_COLUMN_WIDTH};
    const double names_width =
        scene->names_width > 0
            ? scene->names_width
            : round(MIN(mg_gantt_measure_names(&pen), bounds.width * MAX_NAMES_SHARE));
    gantt->plot.x += names_width;
    gantt->plot.width = MAX(gantt->plot.width - names_width, 1);
    gantt->scale = (MgTimeScale){gantt->plot.x, gantt->plot.width, scene->from, scene->to};
    const MgRect plot = gantt->plot;
    const double bottom = gantt->bottom =
        scene->is_figure && gantt->slots.length > 0
            ? mg_vector_last(&gantt->slots).top + gantt->line_height
            : plot.y + plot.height;
    mg_gantt_draw_names(&pen);
    mg_time_axis_draw(list, theme, (MgRect){plot.x, bottom, plot.width, axis_height}, scene->from,
                      scene->to);
    if (mg_time_scale_mark_gaps(gantt->scale, list, theme, scene->index->trace, bottom))
        gantt->keys |= 1U << MG_KEY_GAPS;
    if (gantt->slots.length == 0)
        mg_draw_label(list, plot, theme->dim_text, MG_TEXT_CENTRE,
                      mg_trace_is_table(scene->index->trace)
                          ? _("This input has amounts, but no records to draw.")
                      : scene->rows->shows_only_hits ? _("Nothing here matches the search.")
                                                     : _("Nothing was recorded here."));

    /* Each line gets its share of the labels, and what those above it left over. */
    const size_t n_labels = list->labels.length;
    for (size_t i = 0; i < gantt->slots.length; i++) {
        pen.max_labels = n_labels + (scene->is_figure ? 8 : 1) * (size_t)MAX_STATE_LABELS *
                                        (i + 1) / gantt->slots.length;
        if (gantt->slots.items[i].height > 0)
            draw_line(&pen, &gantt->slots.items[i]);
        if (scene->partition != NULL && scene->path == NULL && !scene->rows->shows_only_hits)
            draw_cuts(&pen, &gantt->slots.items[i]);
    }
    gantt->n_undrawn_links = 0;
    if (!scene->rows->shows_only_hits)
        mg_gantt_draw_links(&pen);
    mg_gantt_draw_path(&pen);
}

void mg_gantt_clear(MgGantt *gantt)
{
    g_free(gantt->slots.items);
    g_free(gantt->targets.items);
    g_free(gantt->kind_widths.items);
    *gantt = (MgGantt){0};
}
