#include "draw/mg-figure-parts.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-phases.h"

#define SWATCH 12
#define RIBBON_SHARE 0.55

/* Two lines for each phase, and then the outliers, as far as there is room. */
static void list_phases(MgFigure *figure, const MgPhases *phases, MgRect room)
{
    const MgTheme *theme = figure->theme;
    const double line = mg_theme_get_line_height(theme);
    const uint32_t n_phases = phases->maps->n_phases;
    const double step = CLAMP(room.height / (n_phases + 1), line, 2.6 * line);
    for (uint32_t phase = 0; phase <= n_phases && (phase + 1) * step <= room.height + 1; phase++) {
        const bool is_phase = phase < n_phases;
        g_autofree char *name =
            is_phase ? mg_describe_phase(phases, phase) : g_strdup(_("Outliers"));
        g_autofree char *traits =
            is_phase ? mg_describe_traits(&phases->list[phase].traits, phases->windowing.basis, 3)
                     : g_strdup(_("windows that fit no phase"));
        const MgRect text = {room.x + SWATCH + 8, room.y + phase * step, room.width - SWATCH - 8,
                             line};
        mg_draw_box(&figure->list, (MgRect){room.x, text.y + (line - SWATCH) / 2, SWATCH, SWATCH},
                    is_phase ? mg_phase_get_colour(phase) : theme->text, MG_HATCH_NONE);
        mg_draw_label(&figure->list, text, theme->text, MG_TEXT_BOLD, name);
        if (step >= 2 * line)
            mg_draw_label(&figure->list, (MgRect){text.x, text.y + line, text.width, line},
                          theme->dim_text, MG_TEXT_LOSES_END, traits);
    }
}

void mg_figure_draw_phases(MgFigure *figure, const MgRibbonScene *scene)
{
    const MgTheme *theme = figure->theme;
    const double line = mg_theme_get_line_height(theme);
    g_autofree char *summary = mg_describe_phases(scene->phases);
    const MgRect room = mg_figure_draw_heading(figure, scene->phases->trace->name, NULL, summary);
    const MgRibbon ribbon =
        mg_ribbon_lay_out(&figure->list, theme, scene,
                          (MgRect){room.x, room.y, room.width, room.height * RIBBON_SHARE});
    const double top = room.y + room.height * RIBBON_SHARE + line;
    const double height = room.y + room.height - top;
    const double size = MIN(height - line, room.width / 3);
    const MgRect grid = mg_phase_map_lay_out(&figure->list, theme, scene,
                                             (MgRect){room.x + room.width - size, top, size, size});
    mg_draw_label(&figure->list, (MgRect){grid.x, grid.y + grid.height + 2, grid.width, line},
                  theme->dim_text, MG_TEXT_CENTRE, _("Map of behaviour"));
    list_phases(figure, scene->phases,
                (MgRect){ribbon.plot.x, top, grid.x - ribbon.plot.x - line, height});
}
