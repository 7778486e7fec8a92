/* What the marks in a picture stand for. */
#pragma once

#include "draw/mg-draw-list.h"

typedef enum {
    MG_KEY_SINGLE_HATCH,
    MG_KEY_CROSS_HATCH,
    MG_KEY_GAPS,
    MG_KEY_UNEVEN_ROOM,
    MG_KEY_HITS,
    MG_KEY_MIXTURE,
    MG_KEY_NEEDLES,
    MG_KEY_PATH,
    MG_KEY_DELAY,
    MG_KEY_CAUSED_WAIT,
    MG_KEY_NO_STATE,
    MG_KEY_FINDINGS,
    MG_N_KEYS,
} MgKey;

#define MG_PATH_WIDTH 2

/* A bit for each key that a picture uses. */
typedef uint32_t MgKeys;

const char *mg_key_get_text(MgKey key);
void mg_key_draw_swatch(MgDrawList *list, const MgTheme *theme, MgKey key, MgRect rect);

/* The marks themselves, centred on a point. */
void mg_draw_hit(MgDrawList *list, const MgTheme *theme, double x, double y);
void mg_draw_needle(MgDrawList *list, const MgTheme *theme, MgColour colour, double x, double top,
                    double height);
MgColour mg_theme_get_mixture(const MgTheme *theme);
