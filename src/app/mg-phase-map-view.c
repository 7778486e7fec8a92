#include "app/mg-phase-map-view.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-phases.h"

struct _MgPhaseMapView {
    MgPane parent_instance;
    MgCanvas *canvas;
    MgRect grid; /* as last painted */
};

G_DEFINE_FINAL_TYPE(MgPhaseMapView, mg_phase_map_view, MG_TYPE_PANE)

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgPhaseMapView *self = data;
    if (mg_pane_get_phases(self) == NULL)
        return;
    const MgRibbonScene scene = mg_document_get_ribbon(mg_pane_get_document(self));
    self->grid = mg_phase_map_lay_out(list, theme, &scene,
                                      (MgRect){8, 8, bounds.width - 16, bounds.height - 16});
}

static uint32_t find_unit(MgPhaseMapView *self, double x, double y)
{
    const MgPhases *phases = mg_pane_get_phases(self);
    return phases != NULL ? mg_phase_map_find(self->grid, phases, (MgPoint){x, y}) : MG_NONE;
}

/* Each click goes on to the unit's next window. */
static void select_next(MgPhaseMapView *self, int n_presses, double x, double y)
{
    const uint32_t unit = find_unit(self, x, y);
    if (unit == MG_NONE)
        return;
    MgDocument *document = mg_pane_get_document(self);
    const MgPhases *phases = document->phasing.phases;
    const uint32_t count = phases->windows->len;
    const uint32_t after =
        document->has_selection ? mg_phases_find_window(phases, document->scope.to) : MG_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t window = ((after != MG_NONE ? after : 0) + i) % count;
        if (phases->verdicts[window].unit == unit) {
            mg_document_select_stretch(document, window);
            return;
        }
    }
}

static gboolean show_tooltip(MgPhaseMapView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const uint32_t unit = by_keyboard ? MG_NONE : find_unit(self, x, y);
    if (unit == MG_NONE)
        return FALSE;
    const MgPhases *phases = mg_pane_get_phases(self);
    g_autofree MgUnitUse *uses = mg_phases_dup_unit_uses(phases);
    g_autoptr(GString) markup = g_string_new(NULL);
    g_string_printf(markup, _("<b>Windows: %u</b> · outliers: %u"), uses[unit].n_windows,
                    uses[unit].n_outliers);
    if (uses[unit].phase != MG_NONE) {
        g_autofree char *name = mg_describe_phase(phases, uses[unit].phase);
        mg_markup_append_swatch(markup, mg_phase_get_colour(uses[unit].phase));
        mg_markup_append(markup, name);
    }
    mg_tooltip_show(tooltip, markup->str, (MgPoint){x, y});
    return TRUE;
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    if ((changes & MG_CHANGE_CHOSEN_PHASE) != 0)
        mg_canvas_invalidate(MG_PHASE_MAP_VIEW(pane)->canvas);
    if ((changes & MG_CHANGE_PHASES) != 0 && document->phasing.phases != NULL) {
        g_autofree char *summary = mg_describe_phases(document->phasing.phases);
        mg_canvas_describe(MG_PHASE_MAP_VIEW(pane)->canvas, summary);
    }
}

static void mg_phase_map_view_class_init(MgPhaseMapViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "phase-map-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgPhaseMapView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, select_next);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
}

static void mg_phase_map_view_init(MgPhaseMapView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_canvas_set_layout(self->canvas, lay_out, self);
}
