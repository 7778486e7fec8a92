#include "draw/mg-strip.h"

#include "aggregate/mg-area.h"
#include "base/mg-i18n.h"
#include "draw/mg-key.h"

#define FADE 0.65

static void draw_column(MgDrawList *list, const MgTheme *theme, const MgColour *colours,
                        const MgMix *mix, MgRect column, double pixels_per_amount, double fade)
{
    const double height = mix->total * pixels_per_amount;
    double bottom = column.y + column.height;
    if (height > 0)
        mg_draw_box(list, (MgRect){column.x, bottom - MAX(height, 1), column.width, MAX(height, 1)},
                    mg_colour_blend(mg_theme_get_mixture(theme), theme->background, fade),
                    MG_HATCH_NONE);
    for (size_t i = 0; i < mix->amounts.length; i++) {
        const double part = mix->amounts.items[i].amount * pixels_per_amount;
        if (part < 0.7)
            continue;
        bottom -= part;
        mg_draw_box(list, (MgRect){column.x, bottom, column.width, part},
                    mg_colour_blend(colours[mix->amounts.items[i].kind], theme->background, fade),
                    MG_HATCH_NONE);
    }
}

MgTimeScale mg_strip_lay_out(MgDrawList *list, const MgTheme *theme, const MgModel *whole,
                             const MgColour *colours, const MgHitMap *hits, const MgScope *shown,
                             double least_title_width, MgRect bounds)
{
    const char *title = _("Whole trace");
    const double title_width = MAX(mg_theme_guess_width(theme, title) + 10, least_title_width);
    mg_draw_label(list, (MgRect){bounds.x, bounds.y, title_width, bounds.height}, theme->dim_text,
                  MG_TEXT_LEFT, title);
    const MgTimeScale scale = {bounds.x + title_width, MAX(bounds.width - title_width, 1), 0,
                               whole->bounds[whole->n_slices]};
    mg_draw_box(list, (MgRect){scale.x, bounds.y, scale.width, bounds.height}, theme->panel,
                MG_HATCH_NONE);

    g_auto(MgMix) mix = {0};
    const double fullest = mg_model_find_fullest_slice(whole, &mix);
    const double width = scale.width / whole->n_slices;
    for (uint32_t slice = 0; slice < whole->n_slices; slice++) {
        const MgRect column = {scale.x + slice * width, bounds.y, width, bounds.height};
        const bool is_shown =
            mg_scope_touches(shown, whole->trace, whole->bounds[slice], whole->bounds[slice + 1]);
        mg_mix_fill(&mix, whole, (MgArea){0, whole->n_nodes, slice, slice});
        draw_column(list, theme, colours, &mix, column, bounds.height / fullest,
                    is_shown ? 0 : FADE);
    }
    for (uint32_t slice = 0; hits != NULL && slice < whole->n_slices; slice++) {
        size_t band = 0;
        while (band < MG_HIT_BANDS && !hits->cells[band * whole->n_slices + slice])
            band++;
        if (band < MG_HIT_BANDS)
            mg_draw_hit(list, theme, scale.x + (slice + 0.5) * width, bounds.y + bounds.height / 2);
    }
    return scale;
}
