#include "draw/mg-ribbon.h"

#include <math.h>

#define FADING 0.75
#define LEAST_SHARE 0.2

MgRect mg_phase_map_locate(MgRect grid, const MgPhases *phases, uint32_t unit)
{
    const uint32_t side = phases->maps->first.side;
    const uint32_t row = unit / side;
    const double cell = grid.width / side;
    return (MgRect){grid.x + cell * (unit % side), grid.y + cell * row, cell - 1, cell - 1};
}

uint32_t mg_phase_map_find(MgRect grid, const MgPhases *phases, MgPoint point)
{
    const uint32_t side = phases->maps->first.side;
    return mg_rect_contains(grid, point.x, point.y)
               ? (uint32_t)((point.y - grid.y) / grid.height * side) * side +
                     (uint32_t)((point.x - grid.x) / grid.width * side)
               : MG_NONE;
}

MgRect mg_phase_map_lay_out(MgDrawList *list, const MgTheme *theme, const MgRibbonScene *scene,
                            MgRect bounds)
{
    const MgSom *map = &scene->phases->maps->first;
    const double size = MAX(floor(MIN(bounds.width, bounds.height) / map->side), 2) * map->side;
    const MgRect grid = {floor(bounds.x + (bounds.width - size) / 2), floor(bounds.y), size, size};
    g_autofree MgUnitUse *uses = mg_phases_dup_unit_uses(scene->phases);
    double most = 1;
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++)
        most = MAX(most, uses[unit].n_windows);
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++) {
        const MgUnitUse *use = &uses[unit];
        const MgRect cell = mg_phase_map_locate(grid, scene->phases, unit);
        mg_draw_box(list, cell, theme->panel, MG_HATCH_NONE);
        if (use->n_windows == 0)
            continue;
        const bool is_odd = 2 * use->n_outliers > use->n_windows;
        const bool is_faded = scene->phase != MG_NONE && (is_odd || use->phase != scene->phase);
        const double inset =
            round(cell.width * (1 - MAX(sqrt(use->n_windows / most), LEAST_SHARE)) / 2);
        mg_draw_box(list,
                    (MgRect){cell.x + inset, cell.y + inset, cell.width - 2 * inset,
                             cell.height - 2 * inset},
                    mg_colour_blend(is_odd ? theme->text : mg_phase_get_colour(use->phase),
                                    theme->panel, is_faded ? FADING : 0),
                    MG_HATCH_NONE);
    }
    return grid;
}
