#include "draw/mg-figure.h"

#include "base/mg-i18n.h"
#include "base/mg-output.h"

#include "draw/mg-curves.h"
#include "draw/mg-describe.h"
#include "draw/mg-paint.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define MARGIN 16
#define SWATCH 12
#define LEGEND_ROWS 2
#define MAX_ENTRY_WIDTH 280

void mg_figure_clear(MgFigure *figure)
{
    mg_draw_list_clear(&figure->list);
}

/* Returns the room below the heading. */
static MgRect draw_heading(MgFigure *figure, const MgModel *model, const MgMerit *merit, double p)
{
    const MgTheme *theme = figure->theme;
    const double line = mg_theme_get_line_height(theme);
    const double width = figure->width - 2 * MARGIN;
    g_autofree char *name = g_path_get_basename(model->trace->name);
    g_autofree char *summary = mg_describe_merit(merit);
    g_autofree char *level = g_strdup_printf(_("p = %g · %s"), p, summary);
    const double level_width = MIN(mg_theme_guess_width(theme, level), 0.7 * width);
    mg_draw_label(&figure->list, (MgRect){MARGIN, MARGIN - 4, width - level_width, line},
                  theme->text, MG_TEXT_BOLD, name);
    mg_draw_label(&figure->list,
                  (MgRect){MARGIN + width - level_width, MARGIN - 4, level_width, line},
                  theme->dim_text, MG_TEXT_RIGHT, level);
    return (MgRect){MARGIN, MARGIN + line + 4, width, figure->height - 2 * MARGIN - line - 4};
}

/* Entries flow in rows, like words. */
typedef struct {
    MgFigure *figure;
    MgRect bounds;
    double x;
    int row;
} Legend;

/* `reserve` is room to keep free on the last row. False if the entry does not fit. */
static bool add_entry(Legend *legend, MgColour colour, MgHatch hatch, const char *text,
                      double reserve)
{
    const MgTheme *theme = legend->figure->theme;
    const double line = legend->bounds.height / LEGEND_ROWS;
    const double text_width = MIN(mg_theme_guess_width(theme, text), MAX_ENTRY_WIDTH);
    const double width = SWATCH + 6 + text_width + 12;
    const bool is_last_row = legend->row + 1 == LEGEND_ROWS;
    if (legend->x + width + (is_last_row ? reserve : 0) > legend->bounds.width) {
        if (is_last_row)
            return false;
        legend->row++;
        legend->x = 0;
    }
    const double x = legend->bounds.x + legend->x;
    const double y = legend->bounds.y + legend->row * line;
    if (colour != MG_NONE)
        mg_draw_box(&legend->figure->list, (MgRect){x, y + (line - SWATCH) / 2, SWATCH, SWATCH},
                    colour, hatch);
    mg_draw_label(&legend->figure->list, (MgRect){x + SWATCH + 6, y, text_width + 4, line},
                  theme->text, MG_TEXT_LEFT, text);
    legend->x += width;
    return true;
}

static void draw_legend(MgFigure *figure, const MgScene *scene, const MgOverview *overview,
                        MgRect bounds)
{
    const MgModel *model = scene->quality->model;
    Legend legend = {figure, bounds};
    const double rest_width = 12 * figure->theme->font_size;
    double reserve = rest_width;
    if (overview->shows_gaps)
        add_entry(&legend, figure->theme->warning, MG_HATCH_NONE, mg_describe_gaps(), 0);
    for (MgHatch hatch = MG_HATCH_SINGLE; hatch <= MG_HATCH_CROSS; hatch++)
        reserve += overview->uses_hatch[hatch] ? MAX_ENTRY_WIDTH + SWATCH + 18 : 0;

    uint32_t kind = 0;
    while (kind < model->n_kinds && add_entry(&legend, scene->colours[kind], MG_HATCH_NONE,
                                              model->kinds[kind].name, reserve))
        kind++;
    if (kind < model->n_kinds) {
        g_autofree char *text = mg_describe_more(model->n_kinds - kind);
        add_entry(&legend, MG_NONE, MG_HATCH_NONE, text, 0);
    }
    for (MgHatch hatch = MG_HATCH_SINGLE; hatch <= MG_HATCH_CROSS; hatch++) {
        if (overview->uses_hatch[hatch])
            add_entry(&legend, figure->theme->grid, hatch, mg_describe_hatch(hatch), 0);
    }
}

void mg_figure_draw_overview(MgFigure *figure, const MgScene *scene, double p)
{
    MgRect room = draw_heading(figure, scene->quality->model, &scene->partition->merit, p);
    const double legend_height = LEGEND_ROWS * (mg_theme_get_line_height(figure->theme) + 2);
    room.height -= legend_height;
    g_auto(MgOverview) overview = {0};
    mg_overview_lay_out(&overview, &figure->list, scene, room);
    draw_legend(figure, scene, &overview,
                (MgRect){room.x, room.y + room.height + 6, room.width, legend_height});
}

void mg_figure_draw_curves(MgFigure *figure, const MgModel *model, const MgExploration *exploration)
{
    const MgRect room = draw_heading(figure, model, &exploration->partition->merit, exploration->p);
    const double key_width = mg_curves_get_key_width(figure->theme);
    const double line = mg_theme_get_line_height(figure->theme);
    mg_curves_lay_out(&figure->list, figure->theme, exploration,
                      (MgRect){room.x + key_width, room.y + 8, room.width - key_width - 8,
                               room.height - line - 12},
                      room.x);
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

bool mg_figure_check_path(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    return has_extension(path, "png") || has_extension(path, "svg") || has_extension(path, "pdf") ||
           mg_fail(error, MG_ERROR_USAGE,
                   _("%s: end the name with .png, .svg or .pdf, to choose the format."), name);
}

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned int length)
{
    /* The output remembers a failure, and the commit explains it better than cairo would. */
    mg_output_write(output, (MgSpan){(const char *)bytes, length});
    return CAIRO_STATUS_SUCCESS;
}

bool mg_figure_save(const MgFigure *figure, const char *path, GError **error)
{
    g_autoptr(MgOutput) output =
        mg_figure_check_path(path, error) ? mg_output_new(path, error) : NULL;
    if (output == NULL)
        return false;
    const bool is_png = has_extension(path, "png");
    cairo_surface_t *surface =
        is_png ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, figure->width, figure->height)
        : has_extension(path, "svg")
            ? cairo_svg_surface_create_for_stream(write_bytes, output, figure->width,
                                                  figure->height)
            : cairo_pdf_surface_create_for_stream(write_bytes, output, figure->width,
                                                  figure->height);
    mg_paint(surface, &figure->list, figure->theme);
    cairo_status_t status = is_png ? cairo_surface_write_to_png_stream(surface, write_bytes, output)
                                   : CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS)
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("The figure cannot be drawn: %s. Choose a smaller size."),
                       cairo_status_to_string(status));
    return mg_output_commit(output, error);
}
