#include "draw/mg-figure.h"

#include "base/mg-i18n.h"
#include "base/mg-output.h"
#include "draw/mg-paint.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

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

bool mg_figure_write(const MgFigure *figure, const char *extension, MgOutput *output,
                     GError **error)
{
    g_return_val_if_fail(figure != NULL && extension != NULL && output != NULL, false);
    const bool is_png = g_ascii_strcasecmp(extension, "png") == 0;
    const MgPoint size =
        figure->paper.x > 0 ? figure->paper : (MgPoint){figure->width, figure->height};
    const double scale = is_png ? MAX(figure->scale, 1) : size.x / figure->width;
    cairo_surface_t *surface =
        is_png ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)scale * figure->width,
                                            (int)scale * figure->height)
        : g_ascii_strcasecmp(extension, "svg") == 0
            ? cairo_svg_surface_create_for_stream(write_bytes, output, size.x, size.y)
            : cairo_pdf_surface_create_for_stream(write_bytes, output, size.x, size.y);
    cairo_surface_set_device_scale(surface, scale, scale);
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
    return true;
}

bool mg_figure_save(const MgFigure *figure, const char *path, GError **error)
{
    g_autoptr(MgOutput) output =
        mg_figure_check_path(path, error) ? mg_output_new(path, error) : NULL;
    return output != NULL && mg_figure_write(figure, strrchr(path, '.') + 1, output, error) &&
           mg_output_commit(output, error);
}
