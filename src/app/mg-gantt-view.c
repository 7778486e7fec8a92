#include "app/mg-gantt-view.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"
#include "report/mg-item-report.h"

#include <math.h>

#define MARGIN 12
#define ZOOM_PER_NOTCH 1.3
#define PAN_PER_NOTCH 0.1
#define LINES_PER_NOTCH 3

struct _MgGanttView {
    MgPane parent_instance;
    MgCanvas *canvas;
    GtkAdjustment *scroll; /* in lines */
    GtkWidget *controls;
    GtkLabel *note;

    MgGanttRows rows;
    MgGantt gantt; /* as last painted; it has no slots once the rows have changed */
    MgPoint pointer;
    MgItem pointed;
    MgPoint pressed;
    double dragged_to; /* NAN unless a range is being dragged */
    bool is_double_click;
    bool should_show_item;
};

G_DEFINE_FINAL_TYPE(MgGanttView, mg_gantt_view, MG_TYPE_PANE)

MgGanttScene mg_document_get_gantt_scene(const MgDocument *document, const MgGanttRows *rows)
{
    const MgAnalysis *analysis = document->analysis;
    const MgRange frame = mg_document_get_scope_frame(document);
    return (MgGanttScene){analysis->index,
                          analysis->model,
                          rows,
                          document->palette.of_trace_kind,
                          NULL,
                          frame.from,
                          frame.to,
                          document->exploration.partition,
                          document->search,
                          document->item};
}

static MgGanttScene get_scene(MgGanttView *self)
{
    return mg_document_get_gantt_scene(mg_pane_get_document(self), &self->rows);
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgGanttView *self = data;
    if (!mg_pane_is_live(self))
        return;
    if (mg_document_is_beyond(mg_pane_get_document(self))) {
        mg_draw_label(list, bounds, theme->dim_text, MG_TEXT_CENTRE,
                      _("This run has none of that time."));
        return;
    }
    MgGanttScene scene = get_scene(self);
    scene.theme = theme;
    scene.first_line = (size_t)gtk_adjustment_get_value(self->scroll);
    mg_gantt_lay_out(&self->gantt, list, &scene,
                     (MgRect){MARGIN, 2, bounds.width - 2 * MARGIN, bounds.height - 2});
}

static void draw_outlines(MgCanvas *canvas, void *data)
{
    MgGanttView *self = data;
    if (!mg_pane_is_live(self))
        return;
    const MgGanttScene scene = get_scene(self);
    const MgRect plot = self->gantt.plot;
    if (!isnan(self->dragged_to))
        mg_canvas_outline(canvas,
                          (MgRect){MIN(self->pressed.x, self->dragged_to), plot.y,
                                   fabs(self->dragged_to - self->pressed.x), plot.height},
                          MG_HIGHLIGHT_CHOSEN);
    else
        mg_canvas_outline(canvas, mg_gantt_locate(&self->gantt, &scene, self->pointed),
                          MG_HIGHLIGHT_POINTED);
    mg_canvas_outline(canvas, mg_gantt_locate(&self->gantt, &scene, scene.item),
                      MG_HIGHLIGHT_CHOSEN);
}

static void follow_painting(MgGanttView *self)
{
    MgDocument *document = mg_pane_get_document(self);
    const MgGantt *gantt = &self->gantt;
    const double page = (double)gantt->n_scrolling;
    double first = gtk_adjustment_get_value(self->scroll);
    const size_t line =
        self->should_show_item && document->item.type != MG_ITEM_NONE
            ? mg_gantt_rows_find(&self->rows, document->analysis->index, document->item)
            : SIZE_MAX;
    if (line != SIZE_MAX && line >= gantt->n_fixed)
        first = CLAMP(floor(first), (double)(line - gantt->n_fixed) + 1 - page,
                      (double)(line - gantt->n_fixed));
    self->should_show_item = false;
    gtk_adjustment_configure(self->scroll, first, 0,
                             MAX((double)self->rows.lines.length - (double)gantt->n_fixed, page), 1,
                             page, page);

    g_autofree char *count = mg_text_format_count(gantt->n_undrawn_links);
    g_autofree char *note = g_strdup_printf(_("Zoom in to see the %s arrows"), count);
    mg_label_set_from_trace(self->note, gantt->n_undrawn_links > 0 ? note : "");
    mg_document_set_keys(document, MG_KEYS_OF_DETAILS, gantt->keys);
}

static void repaint(MgGanttView *self)
{
    mg_canvas_invalidate(self->canvas);
}

static void point_at(MgGanttView *self, double x, double y)
{
    self->pointer = (MgPoint){x, y};
    if (!mg_pane_is_live(self))
        return;
    MgDocument *document = mg_pane_get_document(self);
    const MgGanttScene scene = get_scene(self);
    const MgItem item = mg_gantt_pick(&self->gantt, &scene, self->pointer);
    if (mg_item_equal(item, self->pointed))
        return;
    self->pointed = item;
    g_autofree char *summary =
        item.type != MG_ITEM_NONE ? mg_item_dup_summary(document->analysis->trace, item) : NULL;
    mg_document_set_pointed(document, summary);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void point_away(MgGanttView *self)
{
    point_at(self, -1, -1);
}

static const MgGanttLine *find_line(MgGanttView *self, double y)
{
    const MgGanttSlot *slot = mg_gantt_find_slot(&self->gantt, y);
    return slot != NULL && mg_pane_is_live(self) ? &self->rows.lines.items[slot->line] : NULL;
}

static gboolean show_tooltip(MgGanttView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgGanttLine *line = find_line(self, y);
    if (line == NULL || by_keyboard || !isnan(self->dragged_to))
        return FALSE;
    const MgDocument *document = mg_pane_get_document(self);
    const MgTrace *trace = document->analysis->trace;
    g_autoptr(GString) markup = g_string_new(NULL);
    if (x < self->gantt.plot.x) {
        g_autofree char *path = mg_trace_dup_path(trace, line->resource);
        mg_markup_append(markup, mg_gantt_is_on_pin(&self->gantt, x) ? _("Pin to the top, or unpin")
                                                                     : path);
    } else if (self->pointed.type != MG_ITEM_NONE) {
        const MgItemFacts facts = mg_item_get_facts(trace, self->pointed);
        g_autofree char *extent = mg_item_dup_extent(trace, self->pointed);
        mg_markup_append_swatch(markup, document->palette.of_trace_kind[facts.kind]);
        mg_markup_append(g_string_append(markup, "<b>"), mg_strings_get(&trace->kinds, facts.kind));
        mg_markup_append(g_string_append(markup, "</b>\n"), extent);
    }
    mg_tooltip_show(tooltip, markup->str, (MgPoint){x, y});
    return markup->len > 0;
}

static void change_row(MgGanttView *self, const MgGanttLine *line, bool is_pin)
{
    MgDocument *document = mg_pane_get_document(self);
    if (is_pin)
        mg_row_choices_toggle_pin(&document->rows, line->resource);
    else
        mg_int_map_set(&document->rows.is_folded, line->resource, line->depth != MG_FOLDED);
    mg_document_tell(document, MG_CHANGE_ROWS);
}

static void count_clicks(MgGanttView *self, int n_presses, double x, double y)
{
    self->is_double_click = n_presses == 2;
    self->pressed = (MgPoint){x, y};
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void drag(MgGanttView *self, double across)
{
    const MgRect plot = self->gantt.plot;
    if (self->pressed.x >= plot.x && (!isnan(self->dragged_to) || mg_is_drag(across, 0)))
        self->dragged_to = CLAMP(self->pressed.x + across, plot.x, plot.x + plot.width);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void end_drag(MgGanttView *self)
{
    MgDocument *document = mg_pane_get_document(self);
    const MgGanttLine *line = find_line(self, self->pressed.y);
    const MgGanttScene scene = get_scene(self);
    if (!isnan(self->dragged_to)) {
        MgScope range = {0};
        mg_time_scale_choose_range(self->gantt.scale, self->pressed.x, self->dragged_to, &range);
        self->dragged_to = NAN;
        /* Beside another run, the chart may reach past this one's ends. */
        if (range.to > 0 && range.from < document->analysis->trace->duration)
            mg_document_select_range(document, MAX(range.from, 0), range.to);
    } else if (self->pressed.x < self->gantt.plot.x) {
        if (line != NULL)
            change_row(self, line, mg_gantt_is_on_pin(&self->gantt, self->pressed.x));
    } else if (self->is_double_click && document->item.type == MG_ITEM_LINK) {
        mg_document_follow_link(document, document->item.row, MG_LINK_TARGET);
    } else if (self->is_double_click && document->item.type != MG_ITEM_NONE) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.fit", NULL);
    } else {
        mg_document_pick(document, mg_gantt_pick(&self->gantt, &scene, self->pressed));
    }
}

bool mg_gantt_view_has_pointer(const MgGanttView *self)
{
    return (gtk_widget_get_state_flags(GTK_WIDGET(self->canvas)) & GTK_STATE_FLAG_PRELIGHT) != 0;
}

void mg_gantt_view_nudge(MgGanttView *self, double factor, double shift)
{
    MgDocument *document = mg_pane_get_document(self);
    const MgTrace *trace = document->analysis->trace;
    MgScope range = {document->scope.from, document->scope.to};
    const MgRange frame = mg_document_get_scope_frame(document);
    const MgTimeScale scale = {self->gantt.plot.x, self->gantt.plot.width, frame.from, frame.to};
    MgTime pivot = range.from + (range.to - range.from) / 2;
    if (self->pointer.x >= scale.x)
        pivot = CLAMP(mg_time_scale_get_time(scale, self->pointer.x), range.from, range.to);
    else if (document->item.type != MG_ITEM_NONE)
        pivot = CLAMP(mg_item_get_facts(trace, document->item).start, range.from, range.to);
    mg_scope_move(&range, trace,
                  llround(copysign(ceil(fabs(shift) * (double)(range.to - range.from)), shift)),
                  factor, pivot);
    mg_document_select_range(document, range.from, range.to);
}

static gboolean scroll_chart(MgGanttView *self, double across, double down,
                             GtkEventController *controller)
{
    const GdkModifierType modifiers = gtk_event_controller_get_current_event_state(controller);
    if ((modifiers & GDK_CONTROL_MASK) != 0)
        mg_gantt_view_nudge(self, pow(ZOOM_PER_NOTCH, CLAMP(down, -3, 3)), 0);
    else if ((modifiers & GDK_SHIFT_MASK) != 0 || fabs(across) > fabs(down))
        mg_gantt_view_nudge(self, 1, PAN_PER_NOTCH * CLAMP(across + down, -3, 3));
    else
        gtk_adjustment_set_value(self->scroll,
                                 gtk_adjustment_get_value(self->scroll) + down * LINES_PER_NOTCH);
    return GDK_EVENT_STOP;
}

/* The arrow keys walk from record to record; Space folds, and P pins, the chosen one's resource. */
static gboolean take_key(MgGanttView *self, guint key, guint code, GdkModifierType modifiers)
{
    MgDocument *document = mg_pane_get_document(self);
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (self->rows.lines.length == 0 || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const MgGanttScene scene = get_scene(self);
    if (across != 0 || down != 0) {
        const MgItem next = mg_gantt_step(&scene, across, down);
        if (next.type != MG_ITEM_NONE)
            mg_document_reveal(document, next, false);
        return GDK_EVENT_STOP;
    }
    if (key != GDK_KEY_space && key != GDK_KEY_p)
        return GDK_EVENT_PROPAGATE;
    const size_t line = scene.item.type != MG_ITEM_NONE
                            ? mg_gantt_rows_find(&self->rows, scene.index, scene.item)
                            : SIZE_MAX;
    change_row(self, &self->rows.lines.items[line != SIZE_MAX ? line : 0], key == GDK_KEY_p);
    return GDK_EVENT_STOP;
}

static void list_rows(MgGanttView *self, const MgDocument *document)
{
    mg_gantt_rows_list(&self->rows, document->analysis->index, document->analysis->model,
                       &document->scope, &document->rows);
    self->gantt.slots.length = 0;
    self->gantt.targets.length = 0;
}

/* A record on a track that folding hides opens its resource. */
static void show_item(MgGanttView *self, MgDocument *document)
{
    const MgIndex *index = document->analysis->index;
    const size_t at = mg_gantt_rows_find(&self->rows, index, document->item);
    if (at != SIZE_MAX && document->item.type != MG_ITEM_LINK &&
        self->rows.lines.items[at].lane != mg_index_get_lane(index, document->item)) {
        mg_int_map_set(&document->rows.is_folded, self->rows.lines.items[at].resource, false);
        list_rows(self, document);
    }
    g_autofree char *summary = mg_item_dup_summary(index->trace, document->item);
    mg_canvas_describe(self->canvas, summary);
    self->should_show_item = true;
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgGanttView *self = MG_GANTT_VIEW(pane);
    if ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_ROWS | MG_CHANGE_PARTNER)) != 0) {
        self->pointed = (MgItem){0};
        list_rows(self, document);
        g_autofree char *scope = mg_describe_scope(document->analysis->whole, &document->scope);
        mg_canvas_describe(self->canvas, scope);
    }
    if ((changes & MG_CHANGE_ITEM) != 0 && document->item.type != MG_ITEM_NONE)
        show_item(self, document);
    if ((changes &
         (MG_CHANGE_SCOPE | MG_CHANGE_ROWS | MG_CHANGE_ITEM | MG_CHANGE_PARTITION |
          MG_CHANGE_COLOURS | MG_CHANGE_SEARCH | MG_CHANGE_PARTNER | MG_CHANGE_PARTNER_SCOPE)) != 0)
        repaint(self);
}

static void mg_gantt_view_finalize(GObject *object)
{
    MgGanttView *self = MG_GANTT_VIEW(object);
    mg_gantt_rows_clear(&self->rows);
    mg_gantt_clear(&self->gantt);
    G_OBJECT_CLASS(mg_gantt_view_parent_class)->finalize(object);
}

static void mg_gantt_view_class_init(MgGanttViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_gantt_view_finalize;
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "gantt-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, canvas);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, scroll);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, note);
    gtk_widget_class_bind_template_callback(widget_class, follow_painting);
    gtk_widget_class_bind_template_callback(widget_class, repaint);
    gtk_widget_class_bind_template_callback(widget_class, point_at);
    gtk_widget_class_bind_template_callback(widget_class, point_away);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, count_clicks);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, scroll_chart);
    gtk_widget_class_bind_template_callback(widget_class, take_key);
}

static void mg_gantt_view_init(MgGanttView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->pointer = (MgPoint){-1, -1};
    self->dragged_to = NAN;
    mg_pane_set_controls(MG_PANE(self), self->controls);
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, draw_outlines);
}
