#include "draw/views/mg-phase-views.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-phases.h"
#include "study/results/mg-zoom-results.h"

#define SWATCH 12
#define RIBBON_SHARE 0.55

static MgRibbonScene get_scene(const MgInputs *inputs)
{
    const MgPrediction *prediction = mg_get_prediction(inputs);
    const MgPortion *zoom = mg_get_zoom(inputs);
    const MgPhases *phases = mg_get_phases(inputs);
    return (MgRibbonScene){phases,
                           prediction != NULL ? &prediction->decisions : NULL,
                           prediction != NULL ? prediction->model->windowing.length : 0,
                           zoom->is_chosen ? zoom->scope.from : 0,
                           zoom->is_chosen ? mg_scope_get_end(&zoom->scope, phases->trace) : 0,
                           mg_get_chosen_phase(inputs)};
}

static char *describe(const MgInputs *inputs)
{
    return mg_describe_phases(mg_get_phases(inputs));
}

static void lay_out_ribbon(void *layout, MgDrawList *list, const MgInputs *inputs,
                           const MgTheme *theme, MgRect bounds)
{
    const MgRibbonScene scene = get_scene(inputs);
    *(MgRibbon *)layout = mg_ribbon_lay_out(list, theme, &scene, bounds);
}

static uint32_t find_window(const void *layout, const MgInputs *inputs, MgPoint point)
{
    return mg_ribbon_find(layout, mg_get_phases(inputs), point.x);
}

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

static bool draw_phases(MgFigure *figure, const MgInputs *inputs, GError **error)
{
    const MgRibbonScene scene = get_scene(inputs);
    const MgTheme *theme = figure->theme;
    const double line = mg_theme_get_line_height(theme);
    g_autofree char *summary = mg_describe_phases(scene.phases);
    const MgRect room =
        mg_figure_draw_heading(figure, (MgFigureHeading){scene.phases->trace->name, NULL, summary});
    const MgRibbon ribbon =
        mg_ribbon_lay_out(&figure->list, theme, &scene,
                          (MgRect){room.x, room.y, room.width, room.height * RIBBON_SHARE});
    const double top = room.y + room.height * RIBBON_SHARE + line;
    const double height = room.y + room.height - top;
    const double size = MIN(height - line, room.width / 3);
    const MgRect grid = mg_phase_map_lay_out(&figure->list, theme, &scene,
                                             (MgRect){room.x + room.width - size, top, size, size});
    mg_draw_label(&figure->list, (MgRect){grid.x, grid.y + grid.height + 2, grid.width, line},
                  theme->dim_text, MG_TEXT_CENTRE, _("Map of behaviour"));
    list_phases(figure, scene.phases,
                (MgRect){ribbon.plot.x, top, grid.x - ribbon.plot.x - line, height});
    return true;
}

const MgViewType mg_phases_view = {
    "phases",
    .reads = {{&mg_phases_result, &mg_chosen_phase_result, &mg_prediction_result, &mg_zoom_result}},
    .draw_figure = draw_phases,
    .layout_size = sizeof(MgRibbon),
    .lay_out = lay_out_ribbon,
    .find = find_window,
    .describe = describe,
};

static void lay_out_map(void *layout, MgDrawList *list, const MgInputs *inputs,
                        const MgTheme *theme, MgRect bounds)
{
    const MgRibbonScene scene = {mg_get_phases(inputs), .phase = mg_get_chosen_phase(inputs)};
    *(MgRect *)layout = mg_phase_map_lay_out(list, theme, &scene, bounds);
}

static uint32_t find_unit(const void *layout, const MgInputs *inputs, MgPoint point)
{
    return mg_phase_map_find(*(const MgRect *)layout, mg_get_phases(inputs), point);
}

const MgViewType mg_phase_map_view = {
    .reads = {{&mg_phases_result, &mg_chosen_phase_result}},
    .layout_size = sizeof(MgRect),
    .lay_out = lay_out_map,
    .find = find_unit,
    .describe = describe,
};
