#include "draw/mg-key.h"

#include "base/mg-i18n.h"

const char *mg_key_get_text(MgKey key)
{
    static const char *const texts[MG_N_KEYS] = {
        [MG_KEY_SINGLE_HATCH] = N_("Too small to draw, cut at the same times"),
        [MG_KEY_CROSS_HATCH] = N_("Too small to draw, cut at different times"),
        [MG_KEY_GAPS] = N_("Under the picture: events were lost"),
        [MG_KEY_UNEVEN_ROOM] = N_("Busier resources get more room"),
        [MG_KEY_HITS] = N_("Found by the search"),
        [MG_KEY_MIXTURE] = N_("Many kinds, too short to tell apart"),
        [MG_KEY_NEEDLES] = N_("Short, but rare or long for its kind"),
        [MG_KEY_PATH] = N_("The critical path"),
        [MG_KEY_DELAY] = N_("The delay"),
        [MG_KEY_CAUSED_WAIT] = N_("Waiting that it causes"),
        [MG_KEY_NO_STATE] = N_("Paler: more time in no state"),
        [MG_KEY_FINDINGS] = N_("A finding, with its rank"),
    };
    return _(texts[key]);
}

MgColour mg_theme_get_mixture(const MgTheme *theme)
{
    return mg_colour_blend(theme->grid, theme->dim_text, 0.4);
}

void mg_draw_hit(MgDrawList *list, const MgTheme *theme, double x, double y)
{
    mg_draw_box(list, (MgRect){x - 3, y - 3, 6, 6}, theme->text, MG_HATCH_NONE);
    mg_draw_box(list, (MgRect){x - 2, y - 2, 4, 4}, theme->hit, MG_HATCH_NONE);
}

void mg_draw_needle(MgDrawList *list, const MgTheme *theme, MgColour colour, double x, double top,
                    double height)
{
    mg_draw_box(list, (MgRect){x - 1, top, 3, height}, colour, MG_HATCH_NONE);
    for (int row = 0; row < 3; row++)
        mg_draw_box(list, (MgRect){x - 2 + row, top + row, 5 - 2 * row, 1}, theme->text,
                    MG_HATCH_NONE);
}

void mg_key_draw_swatch(MgDrawList *list, const MgTheme *theme, MgKey key, MgRect rect)
{
    const MgColour grey = mg_theme_get_mixture(theme);
    const double middle = rect.x + rect.width / 2;
    if (key == MG_KEY_UNEVEN_ROOM) {
        mg_draw_box(list, (MgRect){rect.x, rect.y, rect.width, rect.height - 6}, grey,
                    MG_HATCH_NONE);
        mg_draw_box(list, (MgRect){rect.x, rect.y + rect.height - 5, rect.width, 3}, grey,
                    MG_HATCH_NONE);
        mg_draw_box(list, (MgRect){rect.x, rect.y + rect.height - 1, rect.width, 1}, grey,
                    MG_HATCH_NONE);
    } else if (key == MG_KEY_PATH) {
        mg_draw_box(
            list,
            (MgRect){rect.x, rect.y + (rect.height - MG_PATH_WIDTH) / 2, rect.width, MG_PATH_WIDTH},
            theme->text, MG_HATCH_NONE);
    } else if (key == MG_KEY_DELAY) {
        mg_draw_box(list, rect, theme->warning, MG_HATCH_NONE);
    } else if (key == MG_KEY_CAUSED_WAIT) {
        mg_draw_box(list, rect, theme->hit, MG_HATCH_SINGLE);
    } else if (key == MG_KEY_NO_STATE) {
        for (int step = 0; step < 3; step++)
            mg_draw_box(
                list, (MgRect){rect.x + rect.width * step / 3, rect.y, rect.width / 3, rect.height},
                mg_colour_blend(theme->dim_text, theme->panel, 0.45 * step), MG_HATCH_NONE);
    } else if (key == MG_KEY_FINDINGS) {
        mg_draw_box(list, rect, theme->warning, MG_HATCH_NONE);
        mg_draw_box(list, (MgRect){rect.x + 2, rect.y + 2, rect.width - 4, rect.height - 4},
                    theme->background, MG_HATCH_NONE);
    } else if (key == MG_KEY_HITS) {
        mg_draw_hit(list, theme, middle, rect.y + rect.height / 2);
    } else if (key == MG_KEY_NEEDLES) {
        mg_draw_needle(list, theme, grey, middle, rect.y, rect.height);
    } else {
        mg_draw_box(list, rect, key == MG_KEY_GAPS ? theme->warning : grey,
                    key == MG_KEY_SINGLE_HATCH  ? MG_HATCH_SINGLE
                    : key == MG_KEY_CROSS_HATCH ? MG_HATCH_CROSS
                                                : MG_HATCH_NONE);
    }
}
