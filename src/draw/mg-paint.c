#include "draw/mg-paint.h"

#include <math.h>

/* Pixels from one hatch line to the next, along a row. */
#define HATCH_PERIOD 6
#define HATCH_STRENGTH 0.22
#define OPAQUE 0xFF000000U

static MgColour get_hatch_colour(const MgBox *box)
{
    return mg_colour_blend(box->colour, mg_colour_get_ink(box->colour), HATCH_STRENGTH);
}

static void set_colour(cairo_t *cr, MgColour colour)
{
    cairo_set_source_rgb(cr, mg_colour_get_channel(colour, 0), mg_colour_get_channel(colour, 1),
                         mg_colour_get_channel(colour, 2));
}

typedef struct {
    uint32_t *pixels;
    size_t stride; /* in pixels */
    int width;
    int height;
    int scale;
} Image;

/* Sets the pixels from `left` to `right` whose x is `phase` past a multiple of the period. */
static void write_stripes(const Image *image, uint32_t *row, int left, int right, int phase,
                          uint32_t pixel)
{
    const int period = HATCH_PERIOD * image->scale;
    for (int x = left - ((left - phase) % period + period) % period; x < right; x += period) {
        for (int i = MAX(x, left); i < MIN(x + image->scale, right); i++)
            row[i] = pixel;
    }
}

static void write_box(const Image *image, const MgBox *box)
{
    const int left = MAX(box->left * image->scale, 0);
    const int right = MIN(box->right * image->scale, image->width);
    const int bottom = MIN(box->bottom * image->scale, image->height);
    const uint32_t pixel = OPAQUE | box->colour;
    const uint32_t stripe = box->hatch != MG_HATCH_NONE ? OPAQUE | get_hatch_colour(box) : 0;
    /* A Gantt chart has a hundred thousand boxes this narrow, for which a loop is most of the cost.
     */
    if (right - left <= 4 && right > left && box->hatch == MG_HATCH_NONE) {
        const int second = MIN(left + 1, right - 1);
        const int third = MAX(right - 2, left);
        for (int y = MAX(box->top * image->scale, 0); y < bottom; y++) {
            uint32_t *row = image->pixels + (size_t)y * image->stride;
            row[left] = row[second] = row[third] = row[right - 1] = pixel;
        }
        return;
    }
    for (int y = MAX(box->top * image->scale, 0); y < bottom; y++) {
        uint32_t *row = image->pixels + (size_t)y * image->stride;
        for (int x = left; x < right; x++)
            row[x] = pixel;
        if (box->hatch != MG_HATCH_NONE)
            write_stripes(image, row, left, right, -y, stripe);
        if (box->hatch == MG_HATCH_CROSS)
            write_stripes(image, row, left, right, y, stripe);
    }
}

static void write_boxes(cairo_surface_t *surface, const MgDrawList *list, MgColour background)
{
    double scale = 1;
    cairo_surface_get_device_scale(surface, &scale, &scale);
    cairo_surface_flush(surface);
    const Image image = {(uint32_t *)(void *)cairo_image_surface_get_data(surface),
                         (size_t)cairo_image_surface_get_stride(surface) / sizeof(uint32_t),
                         cairo_image_surface_get_width(surface),
                         cairo_image_surface_get_height(surface), (int)scale};
    write_box(&image, &(MgBox){0, 0, image.width, image.height, background, MG_HATCH_NONE});
    for (size_t i = 0; i < list->boxes.length; i++)
        write_box(&image, &list->boxes.items[i]);
    cairo_surface_mark_dirty(surface);
}

/* The diagonals x + slope y = a multiple of the period, cut to the box. */
static void trace_stripes(cairo_t *cr, const MgBox *box, int slope)
{
    const int lowest = box->left + MIN(slope * box->top, slope * box->bottom);
    const int highest = box->right + MAX(slope * box->top, slope * box->bottom);
    for (int sum = lowest / HATCH_PERIOD * HATCH_PERIOD; sum < highest; sum += HATCH_PERIOD) {
        const int at_top = sum - slope * box->top;
        const int at_bottom = sum - slope * box->bottom;
        const int from = MAX(MIN(at_top, at_bottom), box->left);
        const int to = MIN(MAX(at_top, at_bottom), box->right);
        if (from < to) {
            cairo_move_to(cr, from, slope * (sum - from));
            cairo_line_to(cr, to, slope * (sum - to));
        }
    }
}

static void fill_boxes(cairo_t *cr, const MgDrawList *list, MgColour background)
{
    set_colour(cr, background);
    cairo_paint(cr);
    cairo_set_line_width(cr, M_SQRT1_2);
    for (size_t i = 0; i < list->boxes.length; i++) {
        const MgBox *box = &list->boxes.items[i];
        set_colour(cr, box->colour);
        cairo_rectangle(cr, box->left, box->top, box->right - box->left, box->bottom - box->top);
        cairo_fill(cr);
        if (box->hatch == MG_HATCH_NONE)
            continue;
        set_colour(cr, get_hatch_colour(box));
        trace_stripes(cr, box, 1);
        if (box->hatch == MG_HATCH_CROSS)
            trace_stripes(cr, box, -1);
        cairo_stroke(cr);
    }
}

static void stroke_lines(cairo_t *cr, const MgDrawList *list)
{
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    for (size_t i = 0; i < list->lines.length; i++) {
        const MgLine *line = &list->lines.items[i];
        const MgPoint *points = list->points.items + line->first_point;
        for (size_t j = 0; j < line->n_points; j++)
            cairo_line_to(cr, points[j].x, points[j].y);
        if (line->n_points == 1)
            cairo_close_path(cr);
        set_colour(cr, line->colour);
        cairo_set_line_width(cr, line->width);
        cairo_stroke(cr);
    }
}

static void show_label(cairo_t *cr, PangoLayout *layout, const MgLabel *label, const char *text)
{
    const bool is_upwards = (label->style & MG_TEXT_UPWARDS) != 0;
    const double length = is_upwards ? label->rect.height : label->rect.width;
    const double thickness = is_upwards ? label->rect.width : label->rect.height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_width(layout, pango_units_from_double(MAX(length, 1)));
    pango_layout_set_alignment(layout, (label->style & MG_TEXT_CENTRE) != 0  ? PANGO_ALIGN_CENTER
                                       : (label->style & MG_TEXT_RIGHT) != 0 ? PANGO_ALIGN_RIGHT
                                                                             : PANGO_ALIGN_LEFT);
    int height = 0;
    pango_layout_get_pixel_size(layout, NULL, &height);

    cairo_save(cr);
    cairo_translate(cr, round(label->rect.x), round(label->rect.y + (is_upwards ? length : 0)));
    if (is_upwards)
        cairo_rotate(cr, -G_PI_2);
    cairo_move_to(cr, 0, round((thickness - height) / 2));
    set_colour(cr, label->colour);
    pango_cairo_show_layout(cr, layout);
    cairo_restore(cr);
}

static void show_labels(cairo_t *cr, const MgDrawList *list, const MgTheme *theme)
{
    g_autoptr(PangoLayout) layout = mg_theme_layout_new(theme, cr);

    PangoFontDescription *font =
        pango_font_description_copy(pango_layout_get_font_description(layout));
    for (size_t i = 0; i < list->labels.length; i++) {
        pango_layout_set_ellipsize(layout, (list->labels.items[i].style & MG_TEXT_LOSES_END) != 0
                                               ? PANGO_ELLIPSIZE_END
                                               : PANGO_ELLIPSIZE_MIDDLE);
        const MgLabel *label = &list->labels.items[i];
        pango_font_description_set_weight(
            font, (label->style & MG_TEXT_BOLD) != 0 ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
        pango_layout_set_font_description(layout, font);
        show_label(cr, layout, label, list->text->str + label->offset);
    }
    pango_font_description_free(font);
}

void mg_paint(cairo_surface_t *surface, const MgDrawList *list, const MgTheme *theme)
{
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        return;
    cairo_t *cr = cairo_create(surface);
    if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
        write_boxes(surface, list, theme->background);
    else
        fill_boxes(cr, list, theme->background);
    stroke_lines(cr, list);
    if (list->labels.length > 0)
        show_labels(cr, list, theme);
    cairo_destroy(cr);
}
