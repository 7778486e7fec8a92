#include "app/phases/mg-phase-pictures.h"

#include "app/widgets/mg-parts.h"
#include "draw/views/mg-phase-views.h"
#include "report/mg-describe-phases.h"
#include "study/mg-selecting.h"
#include "study/results/mg-selection-results.h"

/* MG_NONE wraps to 0, which is none. */
static void provide_phase(void *pane, uint32_t phase)
{
    mg_pane_provide(pane, &mg_chosen_phase_result, GUINT_TO_POINTER(phase + 1));
}

void mg_pane_select_stretch(void *pane, uint32_t window)
{
    const MgPhases *phases = mg_get_phases(mg_pane_at(pane));
    g_return_if_fail(phases != NULL && window < phases->windows->len);
    const MgVerdict verdict = phases->verdicts[window];
    MgScope scope = {0};
    mg_phases_find_stretch(phases, window, &scope.from, &scope.to);
    provide_phase(pane, verdict.oddity == MG_ORDINARY ? verdict.phase : MG_NONE);
    mg_select_and_show(mg_pane_get_session(pane), mg_pane_get_run(pane), &scope);
}

/* The first window after the selection, going round at the end, that has `label` or lies on `unit`.
 */
static void select_next(void *pane, uint32_t label, uint32_t unit)
{
    const MgPhases *phases = mg_get_phases(mg_pane_at(pane));
    const MgPortion *selected = mg_get_scope(mg_pane_at(pane));
    const uint32_t count = phases->windows->len;
    const uint32_t after =
        selected->is_chosen ? mg_phases_find_window(phases, selected->scope.to) : MG_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t window = ((after != MG_NONE ? after : 0) + i) % count;
        if (phases->verdicts[window].label == label || phases->verdicts[window].unit == unit) {
            mg_pane_select_stretch(pane, window);
            return;
        }
    }
}

void mg_pane_choose_phase(void *pane, uint32_t phase)
{
    const MgPhases *phases = mg_get_phases(mg_pane_at(pane));
    g_return_if_fail(phases != NULL);
    provide_phase(pane, phase < phases->maps->n_phases ? phase : MG_NONE);
    if (phase < phases->maps->n_phases)
        select_next(pane, phase, MG_NONE);
}

static void outline_selection(MgViewPane *pane, MgCanvas *canvas)
{
    const MgRibbon *ribbon = mg_view_pane_get_layout(pane);
    const MgPortion *selected = mg_get_scope(mg_pane_at(pane));
    const MgRect range =
        mg_time_scale_locate(ribbon->scale, selected->scope.from, selected->scope.to);
    if (selected->is_chosen && range.width > 0)
        mg_canvas_outline(
            canvas,
            (MgRect){range.x - 2, ribbon->plot.y - 2, range.width + 4, ribbon->plot.height + 4},
            MG_HIGHLIGHT_CHOSEN);
}

static void drag_range(MgViewPane *pane, MgPoint from, MgPoint to)
{
    const MgRibbon *ribbon = mg_view_pane_get_layout(pane);
    MgScope range = {0};
    mg_time_scale_choose_range(ribbon->scale, from.x, to.x, &range);
    if (range.to > range.from)
        mg_select_range(mg_pane_get_session(pane), mg_pane_get_run(pane), range.from, range.to);
}

static void click_window(MgViewPane *pane, uint32_t window)
{
    if (window != MG_NONE)
        mg_pane_select_stretch(pane, window);
}

static void explain_window(MgViewPane *pane, uint32_t window, MgPoint point, GString *markup)
{
    if (window == MG_NONE)
        return;
    const MgPhases *phases = mg_get_phases(mg_pane_at(pane));
    const MgVerdict verdict = phases->verdicts[window];
    const bool is_ordinary = verdict.oddity == MG_ORDINARY;
    MgRange range;
    mg_phases_find_stretch(phases, window, &range.from, &range.to);
    g_autofree char *times = mg_time_format_range(range.from, range.to, phases->windowing.length);
    g_autofree char *text = is_ordinary ? mg_describe_phase(phases, verdict.phase)
                                        : mg_describe_outlier(phases, window);
    g_autofree char *escaped = mg_markup_dup(text);
    g_string_printf(markup, "<b>%s</b> · %s", mg_describe_oddity(verdict.oddity), times);
    mg_markup_append_swatch(markup, is_ordinary ? mg_phase_get_colour(verdict.phase)
                                                : mg_view_pane_get_theme(pane)->dim_text);
    g_string_append(markup, escaped);
}

const MgViewBehaviour mg_ribbon_behaviour = {
    &mg_phases_view,
    N_("Phases over time"),
    {.left = 8, .right = 12, .top = 8, .bottom = 2},
    .click = click_window,
    .drag = drag_range,
    .explain = explain_window,
    .outline = outline_selection,
    .outline_reads.results = {&mg_scope_result},
};

/* Each click goes on to the unit's next window. */
static void click_unit(MgViewPane *pane, uint32_t unit)
{
    if (unit != MG_NONE)
        select_next(pane, MG_NONE, unit);
}

static void explain_unit(MgViewPane *pane, uint32_t unit, MgPoint point, GString *markup)
{
    if (unit == MG_NONE)
        return;
    const MgPhases *phases = mg_get_phases(mg_pane_at(pane));
    g_autofree MgUnitUse *uses = mg_phases_dup_unit_uses(phases);
    g_string_printf(markup, _("<b>Windows: %u</b> · outliers: %u"), uses[unit].n_windows,
                    uses[unit].n_outliers);
    if (uses[unit].phase == MG_NONE)
        return;
    g_autofree char *name = mg_describe_phase(phases, uses[unit].phase);
    mg_markup_append_swatch(markup, mg_phase_get_colour(uses[unit].phase));
    mg_markup_append(markup, name);
}

const MgViewBehaviour mg_phase_map_behaviour = {
    &mg_phase_map_view,  N_("Map of behaviour"),  {8, 8, 8, 8},
    .click = click_unit, .explain = explain_unit,
};
