#include "draw/mg-figure.h"

#include "report/mg-describe.h"
#include "trace/mg-labels.h"

#define SWATCH 12
#define LEGEND_ROWS 2
#define MAX_ENTRY_WIDTH 280

MgRect mg_figure_draw_heading(MgFigure *figure, MgFigureHeading heading)
{
    const MgTheme *theme = figure->theme;
    const double line = mg_theme_get_line_height(theme);
    const double width = figure->width - 2 * MG_FIGURE_MARGIN;
    if (figure->title != NULL) {
        const double top =
            MG_FIGURE_MARGIN + (*figure->title != '\0' ? line + 4 : -MG_FIGURE_MARGIN / 2.0);
        if (*figure->title != '\0')
            mg_draw_label(&figure->list,
                          (MgRect){MG_FIGURE_MARGIN, MG_FIGURE_MARGIN - 4, width, line},
                          theme->text, MG_TEXT_BOLD, figure->title);
        return (MgRect){MG_FIGURE_MARGIN, top, width, figure->height - MG_FIGURE_MARGIN - top};
    }
    g_autofree char *name = mg_path_dup_title(heading.source);
    g_autofree char *title =
        g_strconcat(name, heading.subject != NULL ? " · " : NULL, heading.subject, NULL);
    const double remark_width = MIN(mg_theme_guess_width(theme, heading.remark), 0.6 * width);
    mg_draw_label(&figure->list,
                  (MgRect){MG_FIGURE_MARGIN, MG_FIGURE_MARGIN - 4, width - remark_width, line},
                  theme->text, MG_TEXT_BOLD, title);
    mg_draw_label(
        &figure->list,
        (MgRect){MG_FIGURE_MARGIN + width - remark_width, MG_FIGURE_MARGIN - 4, remark_width, line},
        theme->dim_text, MG_TEXT_RIGHT, heading.remark);
    double top = MG_FIGURE_MARGIN + line + 4;
    if (heading.caption != NULL) {
        mg_draw_label(&figure->list, (MgRect){MG_FIGURE_MARGIN, top - 6, width, line}, theme->text,
                      MG_TEXT_LEFT, heading.caption);
        top += line + 2;
    }
    return (MgRect){MG_FIGURE_MARGIN, top, width, figure->height - MG_FIGURE_MARGIN - top};
}

/* Entries flow in rows, like words. */
typedef struct {
    MgFigure *figure;
    MgRect bounds;
    double x;
    int row;
} LegendFlow;

static double measure_entry(const MgTheme *theme, const char *text)
{
    return SWATCH + 6 + MIN(mg_theme_guess_width(theme, text), MAX_ENTRY_WIDTH) + 12;
}

/* Returns the place of the swatch, which is empty if the entry does not fit. `reserve` is room to
 * keep free on the last row. */
static MgRect add_entry(LegendFlow *legend, const char *text, double reserve)
{
    const MgTheme *theme = legend->figure->theme;
    const double line = legend->bounds.height / LEGEND_ROWS;
    const double width = measure_entry(theme, text);
    const bool is_last_row = legend->row + 1 == LEGEND_ROWS;
    if (legend->x + width + (is_last_row ? reserve : 0) > legend->bounds.width) {
        if (is_last_row)
            return (MgRect){0};
        legend->row++;
        legend->x = 0;
    }
    const double x = legend->bounds.x + legend->x;
    const double y = legend->bounds.y + legend->row * line;
    mg_draw_label(&legend->figure->list, (MgRect){x + SWATCH + 6, y, width - SWATCH - 14, line},
                  theme->text, MG_TEXT_LEFT, text);
    legend->x += width;
    return (MgRect){x, y + (line - SWATCH) / 2, SWATCH, SWATCH};
}

double mg_figure_get_legend_height(const MgFigure *figure)
{
    return figure->hides_legend ? 0 : LEGEND_ROWS * (mg_theme_get_line_height(figure->theme) + 2);
}

void mg_figure_draw_legend(MgFigure *figure, const MgLegendEntry *entries, size_t count,
                           MgKeys keys, double top)
{
    if (figure->hides_legend)
        return;
    LegendFlow legend = {figure,
                         {MG_FIGURE_MARGIN, top + 6, figure->width - 2 * MG_FIGURE_MARGIN,
                          mg_figure_get_legend_height(figure)}};
    double reserve = 12 * figure->theme->font_size;
    for (MgKey key = 0; key < MG_N_KEYS; key++)
        reserve += (keys >> key & 1) != 0 ? measure_entry(figure->theme, mg_key_get_text(key)) : 0;
    for (size_t i = 0; i < count; i++) {
        const MgRect swatch = add_entry(&legend, entries[i].name, reserve);
        if (swatch.width == 0) {
            g_autofree char *text = mg_describe_more(count - i);
            add_entry(&legend, text, 0);
            break;
        }
        mg_draw_box(&figure->list, swatch, entries[i].colour, MG_HATCH_NONE);
    }
    for (MgKey key = 0; key < MG_N_KEYS; key++) {
        const MgRect swatch =
            (keys >> key & 1) != 0 ? add_entry(&legend, mg_key_get_text(key), 0) : (MgRect){0};
        if (swatch.width > 0)
            mg_key_draw_swatch(&figure->list, figure->theme, key, swatch);
    }
}

void mg_figure_append(MgFigure *figure, const MgFigure *right)
{
    mg_draw_list_append(&figure->list, &right->list, figure->width);
    figure->width += right->width;
}

void mg_figure_clear(MgFigure *figure)
{
    mg_draw_list_clear(&figure->list);
}
