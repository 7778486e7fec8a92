#include "app/mg-waterfall-view.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-waterfall.h"
#include "report/mg-describe-requests.h"

struct _MgWaterfallView {
    MgPane parent_instance;
    GtkLabel *reason;
    GtkWidget *gantt_button;
    MgCanvas *canvas;
    MgWaterfall waterfall; /* as last painted */
};

G_DEFINE_FINAL_TYPE(MgWaterfallView, mg_waterfall_view, MG_TYPE_PANE)

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgWaterfallView *self = data;
    const MgRequestList *requests = mg_pane_get_requests(self);
    const MgRequestId chosen =
        requests != NULL ? mg_pane_get_document(self)->requesting.chosen : MG_NONE;
    if (chosen != MG_NONE)
        self->waterfall =
            mg_waterfall_lay_out(list, theme, requests->requests, chosen,
                                 (MgRect){12, 4, bounds.width - 24, bounds.height - 6});
}

static gboolean show_tooltip(MgWaterfallView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgRequestList *list = mg_pane_get_requests(self);
    MgStretch stretch;
    bool is_on_path = false;
    if (by_keyboard || list == NULL ||
        !mg_waterfall_find(&self->waterfall, list->requests, (MgPoint){x, y}, &stretch,
                           &is_on_path))
        return FALSE;
    g_autofree char *doing = mg_describe_stretch(list->requests, &stretch);
    g_autofree char *time = mg_time_format(stretch.end - stretch.start);
    g_autoptr(GString) markup = g_string_new("<b>");
    mg_markup_append(markup, doing);
    g_string_append_printf(markup, "</b>\n%s · ", time);
    mg_markup_append(markup, is_on_path ? _("on the critical path") : _("off the critical path"));
    mg_tooltip_show(tooltip, markup->str, (MgPoint){x, y});
    return TRUE;
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgWaterfallView *self = MG_WATERFALL_VIEW(pane);
    const MgRequestList *list = mg_pane_get_requests(self);
    if ((changes & MG_CHANGE_CHOSEN_REQUEST) == 0)
        return;
    const MgRequestId chosen = list != NULL ? document->requesting.chosen : MG_NONE;
    g_autofree char *reason = chosen != MG_NONE ? mg_describe_reason(list->requests, chosen) : NULL;
    g_autofree char *text =
        reason == NULL ? g_strdup(_("No request is listed."))
        : *reason == '\0'
            ? g_strdup_printf(_("Request %u is as usual for its cluster."), chosen + 1)
            : g_strdup_printf(_("Request %u: %s"), chosen + 1, reason);
    mg_label_set_from_trace(self->reason, text);
    mg_canvas_describe(self->canvas, gtk_label_get_text(self->reason));
    gtk_widget_set_visible(self->gantt_button, chosen != MG_NONE);
    self->waterfall.n_cascades = 0;
    mg_canvas_invalidate(self->canvas);
}

static void mg_waterfall_view_class_init(MgWaterfallViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "waterfall-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, reason);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, gantt_button);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
}

static void mg_waterfall_view_init(MgWaterfallView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_canvas_set_layout(self->canvas, lay_out, self);
}
