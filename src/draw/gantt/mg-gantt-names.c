/* The names beside a Gantt chart, with the marks that fold and pin a resource. */
#include "draw/gantt/mg-gantt-private.h"

#include "base/mg-i18n.h"
#include "trace/mg-labels.h"

#include <math.h>

#define ARROW_WIDTH 16
#define PADDING 6

/* The resource's name on its first line, and after that the track's on the first of each. */
static char *dup_name(const MgGanttScene *scene, const MgGanttLine *line, bool is_top)
{
    const MgTrace *trace = scene->index->trace;
    const char *track = mg_strings_get(&trace->strings, line->lane->lane->track);
    const char *name = line->resource != MG_ROOT ? mg_trace_get_label(trace, line->resource) : "/";
    if (!line->begins_resource && !is_top)
        return !line->begins_lane ? NULL : g_strdup(*track != '\0' ? track : _("Events"));
    return line->lane->type == MG_RECORD_VARIABLE ? g_strconcat(name, " · ", track, NULL)
                                                  : g_strdup(name);
}

static double get_indent(const MgGanttScene *scene)
{
    return scene->is_figure ? PADDING : ARROW_WIDTH;
}

/* Over more lines than are in view, so that the chart does not shift while it scrolls a little. */
double mg_gantt_measure_names(const MgGanttPen *pen)
{
    const MgGanttScene *scene = pen->scene;
    double widest = 4 * scene->theme->font_size;
    for (size_t i = 0; i < MIN(scene->rows->lines.length, 400); i++) {
        g_autofree char *name = dup_name(scene, &scene->rows->lines.items[i], false);
        widest = MAX(widest, name != NULL ? mg_theme_guess_width(scene->theme, name) : 0);
    }
    return get_indent(scene) + widest + PADDING + (scene->is_figure ? PADDING : MG_PIN_WIDTH);
}

static void draw_controls(const MgGanttPen *pen, const MgGanttSlot *slot)
{
    const MgGanttLine *line = &pen->scene->rows->lines.items[slot->line];
    const MgTheme *theme = pen->scene->theme;
    const double x = pen->gantt->left + ARROW_WIDTH / 2.0;
    const double y = round(slot->top + pen->gantt->line_height / 2) + 1;
    for (int i = 0; i < 4 && line->can_unfold; i++)
        mg_draw_box(pen->list,
                    line->depth == MG_FOLDED ? (MgRect){x - 2 + i, y - 4 + i, 1, 7 - 2 * i}
                                             : (MgRect){x - 4 + i, y - 2 + i, 7 - 2 * i, 1},
                    theme->dim_text, MG_HATCH_NONE);
    const MgColour colour =
        slot->line < pen->scene->rows->n_pinned ? theme->information : mg_theme_get_mixture(theme);
    const double pin = pen->gantt->plot.x - MG_PIN_WIDTH / 2.0 - 3;
    mg_draw_box(pen->list, (MgRect){pin - 1, y - 5, 3, 4}, colour, MG_HATCH_NONE);
    mg_draw_box(pen->list, (MgRect){pin - 3, y - 1, 7, 1}, colour, MG_HATCH_NONE);
    mg_draw_box(pen->list, (MgRect){pin, y, 1, 4}, colour, MG_HATCH_NONE);
}

void mg_gantt_draw_names(const MgGanttPen *pen)
{
    const MgGantt *gantt = pen->gantt;
    const MgGanttScene *scene = pen->scene;
    const double width = gantt->plot.x - gantt->left - 2;
    const double text_height = MAX(gantt->line_height, scene->theme->font_size + 1);
    double free_from = 0;
    for (size_t i = 0; i < gantt->slots.length; i++) {
        const MgGanttSlot *slot = &gantt->slots.items[i];
        const MgGanttLine *line = &scene->rows->lines.items[slot->line];
        const double gap = line->begins_resource && gantt->line_height > 12 ? 2 : 0;
        mg_draw_box(pen->list,
                    (MgRect){gantt->left, slot->top + gap, width, gantt->line_height - gap},
                    scene->theme->panel, MG_HATCH_NONE);
        if (line->begins_resource && !scene->is_figure)
            draw_controls(pen, slot);
        g_autofree char *name = dup_name(scene, line, i == gantt->n_fixed);
        if (name == NULL || slot->top < free_from)
            continue;
        free_from = slot->top + text_height - 0.5;
        mg_draw_label(pen->list,
                      (MgRect){gantt->left + get_indent(scene), slot->top + gap / 2,
                               width - get_indent(scene) - (scene->is_figure ? 0 : MG_PIN_WIDTH),
                               text_height},
                      line->begins_resource ? scene->theme->text : scene->theme->dim_text,
                      MG_TEXT_LEFT, name);
    }
}

bool mg_gantt_is_on_pin(const MgGantt *gantt, double x)
{
    return x < gantt->plot.x && x >= gantt->plot.x - MG_PIN_WIDTH - 4;
}
