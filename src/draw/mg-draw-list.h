/* A picture as data: layouts fill one, and the painter puts it on the screen or in a file. Boxes
 * lie under lines, and lines under text. A zeroed MgDrawList is empty. */
#pragma once

#include "draw/mg-theme.h"

typedef struct {
    double x;
    double y;
    double width;
    double height;
} MgRect;

typedef MG_VECTOR(MgRect) MgRects;

typedef struct {
    double x;
    double y;
} MgPoint;

typedef enum {
    MG_HATCH_NONE,
    MG_HATCH_SINGLE,
    MG_HATCH_CROSS,
} MgHatch;

/* On whole pixels, so that it can be written straight into an image. */
typedef struct {
    int32_t left;
    int32_t top;
    int32_t right;
    int32_t bottom;
    MgColour colour;
    MgHatch hatch;
} MgBox;

/* A line through points; through a single point, a dot as wide as the line. */
typedef struct {
    size_t first_point;
    size_t n_points;
    double width;
    MgColour colour;
} MgLine;

typedef enum {
    MG_TEXT_LEFT = 0,
    MG_TEXT_CENTRE = 1 << 0,
    MG_TEXT_RIGHT = 1 << 1,
    MG_TEXT_BOLD = 1 << 2,
    MG_TEXT_UPWARDS = 1 << 3,
    MG_TEXT_LOSES_END = 1 << 4, /* not its middle, if it is too long */
} MgTextStyle;

/* One line of plain text, centred in the height of its rectangle and shortened to its width. */
typedef struct {
    MgRect rect;
    size_t offset; /* in the list's text */
    MgColour colour;
    uint32_t style;
} MgLabel;

typedef struct {
    MG_VECTOR(MgBox) boxes;
    MG_VECTOR(MgLine) lines;
    MG_VECTOR(MgPoint) points;
    MG_VECTOR(MgLabel) labels;
    GString *text;
} MgDrawList;

/* Empties the list but keeps its memory. */
void mg_draw_list_reset(MgDrawList *list);
void mg_draw_list_clear(MgDrawList *list);

/* Adds all of `other`, moved to the right. */
void mg_draw_list_append(MgDrawList *list, const MgDrawList *other, int32_t across);

/* Rounded to pixels, and at least one across. */
void mg_draw_box(MgDrawList *list, MgRect rect, MgColour colour, MgHatch hatch);
/* Starts a line, which mg_draw_point() extends. */
void mg_draw_line(MgDrawList *list, MgColour colour, double width);
void mg_draw_point(MgDrawList *list, double x, double y);
void mg_draw_label(MgDrawList *list, MgRect rect, MgColour colour, uint32_t style,
                   const char *text);

static inline bool mg_rect_contains(MgRect rect, double x, double y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgDrawList, mg_draw_list_clear)
