#include "app/mg-ribbon-view.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-phases.h"

struct _MgRibbonView {
    MgPane parent_instance;
    MgCanvas *canvas;
    MgRibbon ribbon; /* as last painted */
    double pressed;
    bool is_dragging;
};

G_DEFINE_FINAL_TYPE(MgRibbonView, mg_ribbon_view, MG_TYPE_PANE)

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgRibbonView *self = data;
    if (mg_pane_get_phases(self) == NULL)
        return;
    const MgRibbonScene scene = mg_document_get_ribbon(mg_pane_get_document(self));
    self->ribbon = mg_ribbon_lay_out(list, theme, &scene,
                                     (MgRect){8, 8, bounds.width - 20, bounds.height - 10});
}

static bool is_drawn(MgRibbonView *self)
{
    return mg_pane_get_phases(self) != NULL && self->ribbon.plot.width > 0;
}

static void outline(MgCanvas *canvas, void *data)
{
    MgRibbonView *self = data;
    const MgDocument *document = mg_pane_get_document(self);
    if (!is_drawn(self) || !document->has_selection)
        return;
    const MgRect plot = self->ribbon.plot;
    const MgRect range =
        mg_time_scale_locate(self->ribbon.scale, document->scope.from,
                             mg_scope_get_end(&document->scope, document->analysis->trace));
    if (range.width > 0)
        mg_canvas_outline(canvas,
                          (MgRect){range.x - 2, plot.y - 2, range.width + 4, plot.height + 4},
                          MG_HIGHLIGHT_CHOSEN);
}

static void begin_drag(MgRibbonView *self, double x)
{
    self->pressed = x;
    self->is_dragging = false;
}

static void drag(MgRibbonView *self, double across)
{
    self->is_dragging |= mg_is_drag(across, 0);
    if (!self->is_dragging || !is_drawn(self))
        return;
    MgScope range = {0};
    mg_time_scale_choose_range(self->ribbon.scale, self->pressed, self->pressed + across, &range);
    if (range.to > range.from)
        mg_document_select_range(mg_pane_get_document(self), range.from, range.to);
}

static void end_drag(MgRibbonView *self)
{
    const uint32_t window =
        !self->is_dragging && is_drawn(self)
            ? mg_ribbon_find(&self->ribbon, mg_pane_get_phases(self), self->pressed)
            : MG_NONE;
    if (window != MG_NONE)
        mg_document_select_stretch(mg_pane_get_document(self), window);
}

static gboolean show_tooltip(MgRibbonView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgPhases *phases = mg_pane_get_phases(self);
    const uint32_t window =
        !by_keyboard && is_drawn(self) ? mg_ribbon_find(&self->ribbon, phases, x) : MG_NONE;
    if (window == MG_NONE)
        return FALSE;
    const MgVerdict verdict = phases->verdicts[window];
    MgRange range;
    mg_phases_find_stretch(phases, window, &range.from, &range.to);
    g_autofree char *times = mg_time_format_range(range.from, range.to, phases->windowing.length);
    g_autofree char *text = verdict.oddity == MG_ORDINARY ? mg_describe_phase(phases, verdict.phase)
                                                          : mg_describe_outlier(phases, window);
    g_autofree char *escaped = mg_markup_dup(text);
    g_autoptr(GString) markup = g_string_new(NULL);
    g_string_printf(markup, "<b>%s</b> · %s", mg_describe_oddity(verdict.oddity), times);
    mg_markup_append_swatch(markup, verdict.oddity == MG_ORDINARY
                                        ? mg_phase_get_colour(verdict.phase)
                                        : mg_canvas_get_theme(self->canvas)->dim_text);
    mg_tooltip_show(tooltip, g_string_append(markup, escaped)->str, (MgPoint){x, y});
    return TRUE;
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgCanvas *canvas = MG_RIBBON_VIEW(pane)->canvas;
    if ((changes & MG_CHANGE_PHASES) != 0 && document->phasing.phases != NULL) {
        g_autofree char *summary = mg_describe_phases(document->phasing.phases);
        mg_canvas_describe(canvas, summary);
    }
    if ((changes & (MG_CHANGE_CHOSEN_PHASE | MG_CHANGE_PREDICTION | MG_CHANGE_MODEL)) != 0)
        mg_canvas_invalidate(canvas);
    else if ((changes & MG_CHANGE_SCOPE) != 0)
        gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

static void mg_ribbon_view_class_init(MgRibbonViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "ribbon-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgRibbonView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, begin_drag);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
}

static void mg_ribbon_view_init(MgRibbonView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, outline);
}
