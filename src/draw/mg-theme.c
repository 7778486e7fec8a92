#include "draw/mg-theme.h"

#include <math.h>

#define ASCII_END 0x7F
/* Text wider than this fits nowhere, and a name can be megabytes long. */
#define MAX_WIDTH 10000

const MgTheme mg_light_theme = {0xFFFFFF, 0x2E2E32, 0x68686E, 0xF1F1F3,          0xDEDEE2, 0x1C71D8,
                                0xC64600, 0xE01B24, 0xFFE14D, "Cantarell, Sans", 12};
const MgTheme mg_dark_theme = {0x1E1E1E, 0xF2F2F2, 0xA8A8AC, 0x2F2F31,          0x3E3E42, 0x78AEED,
                               0xFFA348, 0xFF6B63, 0xC89600, "Cantarell, Sans", 12};

void mg_theme_raise_contrast(MgTheme *theme)
{
    theme->text = theme->dim_text =
        mg_colour_get_channel(theme->background, 0) > 0.5 ? 0 : 0xFFFFFF;
    theme->grid = mg_colour_blend(theme->grid, theme->text, 0.25);
}

PangoLayout *mg_theme_layout_new(const MgTheme *theme, cairo_t *cr)
{
    PangoLayout *layout = pango_cairo_create_layout(cr);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(pango_layout_get_context(layout), options);
    cairo_font_options_destroy(options);

    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, theme->font_family);
    pango_font_description_set_absolute_size(font, theme->font_size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_auto_dir(layout, FALSE);
    return layout;
}

/* The widths of the ASCII characters in the font that was asked about last. */
typedef struct {
    char family[128];
    double size;
    int widths[ASCII_END];
} Metrics;

static void measure_font(Metrics *metrics, const MgTheme *theme)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    g_autoptr(PangoLayout) layout = mg_theme_layout_new(theme, cr);
    for (int c = ' '; c < ASCII_END; c++) {
        pango_layout_set_text(layout, &(char){(char)c}, 1);
        pango_layout_get_pixel_size(layout, &metrics->widths[c], NULL);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    g_strlcpy(metrics->family, theme->font_family, sizeof metrics->family);
    metrics->size = theme->font_size;
}

double mg_theme_guess_width(const MgTheme *theme, const char *text)
{
    static _Thread_local Metrics metrics;
    if (metrics.size != theme->font_size ||
        strncmp(metrics.family, theme->font_family, sizeof metrics.family - 1) != 0)
        measure_font(&metrics, theme);
    double width = 2;
    for (; *text != '\0' && width < MAX_WIDTH; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += c >= ' ' && c < ASCII_END ? metrics.widths[c] : theme->font_size;
    }
    return ceil(width);
}
