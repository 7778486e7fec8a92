#pragma once

#include "draw/mg-colour.h"

#include <pango/pangocairo.h>

/* The colours and type of everything but the data. */
typedef struct {
    MgColour background;
    MgColour text;
    MgColour dim_text;
    MgColour panel; /* behind labels, and for areas that hold nothing */
    MgColour grid;
    MgColour information;
    MgColour complexity;
    MgColour warning;
    MgColour hit; /* of a search */
    const char *font_family;
    double font_size; /* pixels */
} MgTheme;

extern const MgTheme mg_light_theme;
extern const MgTheme mg_dark_theme;

void mg_theme_raise_contrast(MgTheme *theme);

/* A layout in the theme's font, as the painter uses it. */
PangoLayout *mg_theme_layout_new(const MgTheme *theme, cairo_t *cr);
/* From the widths of single characters, so it is cheap, and at most a little too large. */
double mg_theme_guess_width(const MgTheme *theme, const char *text);

static inline double mg_theme_get_line_height(const MgTheme *theme)
{
    return theme->font_size + 4;
}
