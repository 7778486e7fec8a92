#include "app/overview/mg-navigator.h"

#include "app/overview/mg-hover.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-text.h"
#include "draw/mg-strip.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"
#include "study/results/mg-record-results.h"

#define MARGIN 12

struct _MgNavigator {
    MgPane parent_instance;
    MgCanvas *strip;
    GtkEditable *from;
    GtkEditable *to;

    MgTimeScale scale;
    double pressed;
    MgScope dragged; /* a range, while one is being dragged */
};

G_DEFINE_FINAL_TYPE(MgNavigator, mg_navigator, MG_TYPE_PANE)

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgNavigator *self = data;
    if (mg_pane_is_live(self))
        self->scale =
            mg_strip_lay_out(list, theme, mg_get_whole(mg_pane_at(self)),
                             mg_get_whole_palette(mg_pane_at(self))->of_model_kind,
                             mg_get_whole_hits(mg_pane_at(self)),
                             mg_zoom_get_wanted(mg_pane_get_session(self), mg_pane_get_run(self)),
                             mg_get_names_width(mg_pane_at(self)),
                             (MgRect){MARGIN, 4, bounds.width - 2 * MARGIN, bounds.height - 8});
}

static void outline(MgNavigator *self, const MgScope *scope, MgHighlight style)
{
    const MgRect span = mg_time_scale_locate(
        self->scale, scope->from, mg_scope_get_end(scope, mg_get_trace(mg_pane_at(self))));
    if (span.width < self->scale.width - 1)
        mg_canvas_outline(
            self->strip,
            (MgRect){span.x, 4, span.width, gtk_widget_get_height(GTK_WIDGET(self->strip)) - 7},
            style);
}

static void draw_outlines(MgCanvas *canvas, void *data)
{
    MgNavigator *self = data;
    if (!mg_pane_is_live(self))
        return;
    outline(self,
            self->dragged.to > 0
                ? &self->dragged
                : mg_zoom_get_wanted(mg_pane_get_session(self), mg_pane_get_run(self)),
            MG_HIGHLIGHT_CHOSEN);
    if (mg_get_scope(mg_pane_at(self))->is_chosen)
        outline(self, &mg_get_scope(mg_pane_at(self))->scope, MG_HIGHLIGHT_POINTED);
}

static void begin_drag(MgNavigator *self, double x)
{
    self->pressed = x;
}

static void drag(MgNavigator *self, double across)
{
    if (self->dragged.to > 0 || mg_is_drag(across, 0))
        mg_time_scale_choose_range(self->scale, self->pressed, self->pressed + across,
                                   &self->dragged);
    gtk_widget_queue_draw(GTK_WIDGET(self->strip));
}

/* A drag gives the zoom its range, and a click moves its middle. */
static void end_drag(MgNavigator *self)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    MgScope scope = *mg_zoom_get_wanted(mg_pane_get_session(self), mg_pane_get_run(self));
    if (self->dragged.to > 0)
        scope = (MgScope){self->dragged.from, self->dragged.to, scope.resources};
    else
        mg_scope_move(&scope, trace,
                      mg_time_scale_get_time(self->scale, self->pressed) -
                          (scope.from + mg_scope_get_end(&scope, trace)) / 2,
                      1, 0);
    self->dragged = (MgScope){0};
    gtk_widget_queue_draw(GTK_WIDGET(self->strip));
    mg_zoom_to(mg_pane_get_session(self), mg_pane_get_run(self), &scope, false);
}

/* A table's bounds are its slices, and the last one is inside. */
static char *format_bound(MgNavigator *self, bool is_end)
{
    const MgScope *scope = &mg_get_scope(mg_pane_at(self))->scope;
    if (mg_trace_is_table(mg_get_trace(mg_pane_at(self))))
        return g_strdup_printf("%" G_GINT64_FORMAT, is_end ? scope->to - 1 : scope->from);
    return mg_time_format_in(is_end ? scope->to : scope->from, mg_time_choose_unit(scope->to),
                             (scope->to - scope->from) / 300);
}

static void show_bounds(MgNavigator *self)
{
    for (int is_end = 0; is_end < 2 && mg_pane_is_live(self); is_end++) {
        GtkEditable *entry = is_end ? self->to : self->from;
        g_autofree char *text = format_bound(self, is_end);
        if (strcmp(text, gtk_editable_get_text(entry)) != 0)
            gtk_editable_set_text(entry, text);
        gtk_widget_remove_css_class(GTK_WIDGET(entry), "error");
    }
}

/* Text that was not changed stands for the exact bound, which it shows rounded. */
static bool read_bound(MgNavigator *self, bool is_end, MgTime *time)
{
    const char *text = gtk_editable_get_text(is_end ? self->to : self->from);
    g_autofree char *shown = format_bound(self, is_end);
    *time = is_end ? mg_get_scope(mg_pane_at(self))->scope.to
                   : mg_get_scope(mg_pane_at(self))->scope.from;
    if (strcmp(text, shown) == 0)
        return true;
    const MgSpan number = mg_span_trim(mg_span(text));
    if (!mg_trace_is_table(mg_get_trace(mg_pane_at(self))))
        return mg_time_parse(number, mg_time_choose_unit(mg_get_scope(mg_pane_at(self))->scope.to),
                             time) == MG_TIME_OK ||
               mg_time_parse_with_unit(text, time);
    if (!mg_text_parse_integer(number, time) || *time > MG_TIME_MAX)
        return false;
    *time += is_end;
    return true;
}

static void take_bounds(MgNavigator *self, GtkWidget *entry)
{
    const MgTime duration = mg_get_trace(mg_pane_at(self))->duration;
    MgTime from = 0;
    MgTime to = 0;
    if (read_bound(self, false, &from) && read_bound(self, true, &to) && from >= 0 &&
        from < MIN(to, duration)) {
        mg_select_range(mg_pane_get_session(self), mg_pane_get_run(self), from, MIN(to, duration));
        gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-overview", NULL);
        return;
    }
    gtk_widget_add_css_class(entry, "error");
    gtk_widget_error_bell(entry);
}

static void repaint(MgNavigator *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    g_autofree char *zoom = mg_describe_scope(mg_get_whole(inputs), &mg_get_zoom(inputs)->scope);
    mg_canvas_describe(self->strip, zoom);
    mg_canvas_invalidate(self->strip);
}

static void follow_scope(MgNavigator *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self->strip));
    gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(self->from)),
                             !mg_trace_is_profile(mg_get_trace(mg_pane_at(self))));
    show_bounds(self);
}

static void mg_navigator_class_init(MgNavigatorClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(repaint, &mg_whole_palette_result, &mg_whole_hits_result, &mg_activity_result,
                  &mg_names_width_result),
        MG_FOLLOW(follow_scope, &mg_scope_result, &mg_trace_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "navigator.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgNavigator, strip);
    gtk_widget_class_bind_template_child(widget_class, MgNavigator, from);
    gtk_widget_class_bind_template_child(widget_class, MgNavigator, to);
    gtk_widget_class_bind_template_callback(widget_class, begin_drag);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, take_bounds);
    gtk_widget_class_bind_template_callback(widget_class, show_bounds);
}

static void mg_navigator_init(MgNavigator *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_canvas_set_layout(self->strip, lay_out, self);
    mg_canvas_set_overlay(self->strip, draw_outlines);
}
