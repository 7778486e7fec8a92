#include "draw/mg-ramp.h"

#include <math.h>

#define N_STOPS 5
#define N_STEPS 40
#define BAR_WIDTH 160
#define BAR_HEIGHT 10
#define GAP 6

/* An edge begins to show on a box of the first size, and has its full strength at the second. */
#define EDGELESS_SIZE 5.0
#define EDGED_SIZE 24.0
#define EDGE_STRENGTH 0.5

MgColour mg_ramp_get_colour(MgRamp ramp, const MgTheme *theme, double value)
{
    /* By ramp, then for a light and a dark background. */
    static const MgColour stops[2][2][N_STOPS] = {
        {{0xFDF0D0, 0xF9C46B, 0xEC8438, 0xC23F38, 0x701547},
         {0x353057, 0x753581, 0xC0476F, 0xF2824F, 0xFCD98A}},
        {{0x1F5FA8, 0x86B6DC, 0xE6E4E0, 0xF2AE66, 0xB84A08},
         {0x7CC0F5, 0x3F74A6, 0x454548, 0xAD6A2C, 0xFFB55E}}};
    const MgColour *colours = stops[ramp][mg_colour_get_channel(theme->background, 0) < 0.5];
    const double share = ramp == MG_RAMP_SIGNED ? (value + 1) / 2 : value;
    const double place = CLAMP(share, 0, 1) * (N_STOPS - 1);
    const int stop = MIN((int)place, N_STOPS - 2);
    return mg_colour_blend(colours[stop], colours[stop + 1], place - stop);
}

double mg_ramp_get_height(const MgTheme *theme)
{
    return mg_theme_get_line_height(theme) + GAP;
}

/* Takes its width from the left of `room`. */
static void write_word(MgDrawList *list, MgRect *room, double width, MgColour ink, const char *text)
{
    mg_draw_label(list, (MgRect){room->x, room->y, width, room->height}, ink, MG_TEXT_LEFT, text);
    room->x += width + GAP;
}

void mg_ramp_draw(MgDrawList *list, MgRamp ramp, const MgTheme *theme, MgRampWords words,
                  MgRect room)
{
    g_return_if_fail(list != NULL && theme != NULL);
    const double least = mg_theme_guess_width(theme, words.least);
    const double most = mg_theme_guess_width(theme, words.most);
    const double bar = floor(MIN(BAR_WIDTH, room.width / 5));
    const double title = MIN(mg_theme_guess_width(theme, words.title) + GAP,
                             room.width - least - most - bar - 3 * GAP);
    if (title > 0)
        write_word(list, &room, title, theme->text, words.title);
    write_word(list, &room, least, theme->dim_text, words.least);
    for (int step = 0; step < N_STEPS; step++) {
        const double share = (double)step / (N_STEPS - 1);
        mg_draw_box(list,
                    (MgRect){room.x + bar * step / N_STEPS, room.y + (room.height - BAR_HEIGHT) / 2,
                             bar / N_STEPS, BAR_HEIGHT},
                    mg_ramp_get_colour(ramp, theme, ramp == MG_RAMP_SIGNED ? 2 * share - 1 : share),
                    MG_HATCH_NONE);
    }
    room.x += bar + GAP;
    write_word(list, &room, most, theme->dim_text, words.most);
}

static MgColour tint_edge(const MgTheme *theme, MgColour colour, double size)
{
    return mg_colour_blend(colour, theme->background,
                           EDGE_STRENGTH * MIN(size, EDGED_SIZE) / EDGED_SIZE);
}

void mg_draw_part(MgDrawList *list, const MgTheme *theme, MgRect rect, MgColour colour,
                  MgHatch hatch, bool has_right_edge)
{
    mg_draw_box(list, rect, colour, hatch);
    if (has_right_edge && rect.width > EDGELESS_SIZE)
        mg_draw_box(list, (MgRect){rect.x + rect.width - 1, rect.y, 1, rect.height},
                    tint_edge(theme, colour, rect.width), MG_HATCH_NONE);
    if (rect.height > EDGELESS_SIZE)
        mg_draw_box(list, (MgRect){rect.x, rect.y + rect.height - 1, rect.width, 1},
                    tint_edge(theme, colour, rect.height), MG_HATCH_NONE);
}
