#include "app/mg-scatter-view.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "draw/mg-scatter.h"
#include "report/mg-describe-requests.h"

struct _MgScatterView {
    MgPane parent_instance;
    MgCanvas *canvas;
    MgScatter scatter; /* as last painted */
    MgPoint pressed;
    bool is_dragging;
};

G_DEFINE_FINAL_TYPE(MgScatterView, mg_scatter_view, MG_TYPE_PANE)

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgScatterView *self = data;
    const MgRequestList *requests = mg_pane_get_requests(self);
    if (requests != NULL)
        self->scatter =
            mg_scatter_lay_out(list, theme, requests, &mg_pane_get_document(self)->requesting.pick,
                               (MgRect){6, 6, bounds.width - 14, bounds.height - 8});
}

static void outline(MgCanvas *canvas, void *data)
{
    const MgScatterView *self = data;
    const MgRequestList *list = mg_pane_get_requests(data);
    if (list == NULL)
        return;
    const MgRequesting *requesting = &mg_pane_get_document(data)->requesting;
    const MgRequestPick *pick = &requesting->pick;
    const MgDocument *document = mg_pane_get_document(data);
    if (document->has_selection && requesting->run == 0) {
        const MgRect range =
            mg_time_scale_locate(self->scatter.scale, document->scope.from, document->scope.to);
        mg_canvas_outline(
            canvas, (MgRect){range.x, self->scatter.plot.y, range.width, self->scatter.plot.height},
            MG_HIGHLIGHT_POINTED);
    }
    if (pick->has_ranges) {
        const MgPoint low = mg_scatter_locate(&self->scatter, pick->starts[0], pick->latencies[0]);
        const MgPoint high = mg_scatter_locate(&self->scatter, pick->starts[1], pick->latencies[1]);
        mg_canvas_outline(canvas, (MgRect){low.x, high.y, high.x - low.x, low.y - high.y},
                          MG_HIGHLIGHT_POINTED);
    }
    if (requesting->chosen == MG_NONE)
        return;
    const MgRequest *request = &list->requests->list.items[requesting->chosen];
    const MgPoint dot = mg_scatter_locate(&self->scatter, request->start, request->latency);
    mg_canvas_outline(canvas, (MgRect){dot.x - 5, dot.y - 5, 11, 11}, MG_HIGHLIGHT_CHOSEN);
}

static bool is_drawn(MgScatterView *self)
{
    return mg_pane_get_requests(self) != NULL && self->scatter.plot.width > 0;
}

static void begin_drag(MgScatterView *self, double x, double y)
{
    self->pressed = (MgPoint){x, y};
    self->is_dragging = false;
}

static void drag(MgScatterView *self, double across, double down)
{
    self->is_dragging |= mg_is_drag(across, down);
    if (!self->is_dragging || !is_drawn(self))
        return;
    MgDocument *document = mg_pane_get_document(self);
    MgRequestPick pick = document->requesting.pick;
    mg_scatter_choose(&self->scatter, self->pressed,
                      (MgPoint){self->pressed.x + across, self->pressed.y + down}, &pick);
    mg_document_pick_requests(document, document->requesting.run, pick);
}

/* A click beside the dots takes the box away. */
static void end_drag(MgScatterView *self)
{
    if (self->is_dragging || !is_drawn(self))
        return;
    MgDocument *document = mg_pane_get_document(self);
    const MgRequestId id =
        mg_scatter_find(&self->scatter, mg_pane_get_requests(self)->requests, self->pressed);
    MgRequestPick pick = document->requesting.pick;
    pick.has_ranges = false;
    if (id != MG_NONE)
        mg_document_choose_request(document, id);
    else if (document->requesting.pick.has_ranges)
        mg_document_pick_requests(document, document->requesting.run, pick);
}

static gboolean show_tooltip(MgScatterView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    if (by_keyboard || !is_drawn(self))
        return FALSE;
    const MgRequests *requests = mg_pane_get_requests(self)->requests;
    const MgRequestId id = mg_scatter_find(&self->scatter, requests, (MgPoint){x, y});
    if (id == MG_NONE)
        return FALSE;
    const MgRequest *request = &requests->list.items[id];
    g_autofree char *latency = mg_time_format(request->latency);
    g_autofree char *reason = mg_describe_reason(requests, id);
    g_autoptr(GString) markup = g_string_new(NULL);
    g_string_printf(markup, _("<b>Request %u</b> · %s · score %.1f"), id + 1, latency,
                    request->score);
    mg_markup_append_swatch(markup, mg_cluster_get_colour(request->cluster));
    mg_markup_append(markup, requests->clusters[request->cluster].name);
    if (*reason != '\0')
        mg_markup_append(g_string_append_c(markup, '\n'), reason);
    mg_tooltip_show(tooltip, markup->str, (MgPoint){x, y});
    return TRUE;
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgScatterView *self = MG_SCATTER_VIEW(pane);
    const MgRequestList *list = mg_pane_get_requests(self);
    if ((changes & MG_CHANGE_REQUESTS) != 0 && list != NULL) {
        g_autofree char *summary = mg_describe_requests(list->requests);
        mg_canvas_describe(self->canvas, summary);
    }
    if ((changes & MG_CHANGE_LISTED_REQUESTS) != 0)
        mg_canvas_invalidate(self->canvas);
    else if ((changes & (MG_CHANGE_CHOSEN_REQUEST | MG_CHANGE_SCOPE)) != 0)
        gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void mg_scatter_view_class_init(MgScatterViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "scatter-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgScatterView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, begin_drag);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
}

static void mg_scatter_view_init(MgScatterView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->canvas), "crosshair");
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, outline);
}
