#include "app/overview/mg-gantt-view-private.h"

#include "app/overview/mg-hover.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/views/mg-gantt-views.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe-items.h"
#include "report/mg-describe.h"
#include "study/mg-selecting.h"
#include "study/results/mg-look-settings.h"

#include <math.h>

#define MARGIN 12
#define SNAP_REACH 4
#define ZOOM_PER_NOTCH 1.3
#define PAN_PER_NOTCH 0.1
#define LINES_PER_NOTCH 3

G_DEFINE_FINAL_TYPE(MgGanttView, mg_gantt_view, MG_TYPE_PANE)

static MgGanttScene get_scene(MgGanttView *self)
{
    return mg_get_gantt_scene(mg_pane_at(self));
}

static const MgGanttRows *get_rows(MgGanttView *self)
{
    return mg_get_shown_rows(mg_pane_at(self));
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgGanttView *self = data;
    if (!mg_pane_is_live(self))
        return;
    if (mg_get_scope(mg_pane_at(self))->is_beyond) {
        mg_draw_label(list, bounds, theme->dim_text, MG_TEXT_CENTRE,
                      _("This run has none of that time."));
        return;
    }
    MgGanttScene scene = get_scene(self);
    scene.theme = theme;
    scene.partition = self->is_alone ? NULL : scene.partition;
    scene.names_width = MIN(mg_get_names_width(mg_pane_at(self)), bounds.width / 2);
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
    if (self->n_ruler_ends > 0) {
        const MgRect span =
            mg_time_scale_locate(self->gantt.scale, MIN(self->ruler[0], self->ruler[1]),
                                 MAX(self->ruler[0], self->ruler[1]));
        mg_canvas_outline(canvas, (MgRect){span.x, plot.y + 2, span.width, plot.height - 3},
                          MG_HIGHLIGHT_POINTED);
    }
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

static void show_note(MgGanttView *self)
{
    const char *const *hidden = mg_get_texts(mg_pane_at(self), &mg_hide_row_setting);
    const guint n_hidden = hidden != NULL ? g_strv_length((char **)hidden) : 0;
    g_autofree char *count = mg_text_format_count(self->gantt.n_undrawn_links);
    g_autofree char *length = mg_item_format_time(ABS(self->ruler[1] - self->ruler[0]));
    g_autofree char *note =
        self->n_ruler_ends == 2   ? g_strdup_printf(_("Measured: %s"), length)
        : self->n_ruler_ends == 1 ? g_strdup(_("Press R on the other record"))
        : n_hidden > 0
            ? g_strdup_printf(ngettext("%u hidden row", "%u hidden rows", n_hidden), n_hidden)
        : self->gantt.n_undrawn_links > 0
            ? g_strdup_printf(_("Zoom in to see the %s arrows"), count)
            : g_strdup("");
    mg_label_set_from_trace(self->note, note);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void follow_painting(MgGanttView *self)
{
    if (!mg_pane_is_live(self))
        return;
    const MgGantt *gantt = &self->gantt;
    const double page = (double)gantt->n_scrolling;
    double first = gtk_adjustment_get_value(self->scroll);
    const size_t line =
        self->should_show_item && mg_get_item(mg_pane_at(self))->type != MG_ITEM_NONE
            ? mg_gantt_rows_find(get_rows(self), mg_get_index(mg_pane_at(self)),
                                 *mg_get_item(mg_pane_at(self)))
            : SIZE_MAX;
    if (line != SIZE_MAX && line >= gantt->n_fixed)
        first = CLAMP(floor(first), (double)(line - gantt->n_fixed) + 1 - page,
                      (double)(line - gantt->n_fixed));
    self->should_show_item = false;
    gtk_adjustment_configure(
        self->scroll, first, 0,
        MAX((double)get_rows(self)->lines.length - (double)gantt->n_fixed, page), 1, page, page);

    show_note(self);
    mg_pane_provide(self, &mg_detail_keys_result, GUINT_TO_POINTER(gantt->keys));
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
    const MgGanttScene scene = get_scene(self);
    const MgItem item = mg_gantt_pick(&self->gantt, &scene, self->pointer);
    if (mg_item_equal(item, self->pointed))
        return;
    self->pointed = item;
    g_autofree char *summary = item.type != MG_ITEM_NONE
                                   ? mg_item_dup_summary(mg_get_trace(mg_pane_at(self)), item)
                                   : NULL;
    mg_pane_set_pointed(self, summary);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void point_away(MgGanttView *self)
{
    point_at(self, -1, -1);
}

const MgGanttLine *mg_gantt_view_find_line(MgGanttView *self, double y)
{
    const MgGanttSlot *slot = mg_gantt_find_slot(&self->gantt, y);
    return slot != NULL && mg_pane_is_live(self) ? &get_rows(self)->lines.items[slot->line] : NULL;
}

static gboolean show_tooltip(MgGanttView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgGanttLine *line = mg_gantt_view_find_line(self, y);
    if (line == NULL || by_keyboard || !isnan(self->dragged_to))
        return FALSE;
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    g_autoptr(GString) markup = g_string_new(NULL);
    if (x < self->gantt.plot.x) {
        g_autofree char *path = mg_trace_dup_path(trace, line->resource);
        mg_markup_append(markup, mg_gantt_is_on_pin(&self->gantt, x) ? _("Pin to the top, or unpin")
                                                                     : path);
    } else if (self->pointed.type != MG_ITEM_NONE) {
        const MgItemFacts facts = mg_item_get_facts(trace, self->pointed);
        g_autofree char *extent = mg_item_dup_extent(trace, self->pointed);
        mg_markup_append_swatch(markup,
                                mg_get_palette(mg_pane_at(self))->of_trace_kind[facts.kind]);
        mg_markup_append(g_string_append(markup, "<b>"), mg_strings_get(&trace->kinds, facts.kind));
        mg_markup_append(g_string_append(markup, "</b>\n"), extent);
    }
    mg_tooltip_show(tooltip, markup->str, (MgPoint){x, y});
    return markup->len > 0;
}

/* The time at a point, or the edge of a record that is close to it. */
static MgTime snap(MgGanttView *self, MgPoint point)
{
    const MgGanttScene scene = get_scene(self);
    const MgItem item = mg_gantt_pick(&self->gantt, &scene, point);
    const MgItemFacts facts =
        item.type != MG_ITEM_NONE ? mg_item_get_facts(scene.index->trace, item) : (MgItemFacts){0};
    const MgTime edges[] = {facts.start, facts.end};
    for (size_t i = 0; i < G_N_ELEMENTS(edges) && item.type != MG_ITEM_NONE; i++) {
        if (fabs(mg_time_scale_get_x(self->gantt.scale, edges[i]) - point.x) <= SNAP_REACH)
            return edges[i];
    }
    return CLAMP(mg_time_scale_get_time(self->gantt.scale, point.x), scene.from, scene.to);
}

/* From the start of one chosen record to that of the next. A third press takes the ruler away. */
static void measure_by_key(MgGanttView *self)
{
    const MgItem item = *mg_get_item(mg_pane_at(self));
    self->n_ruler_ends = item.type != MG_ITEM_NONE ? (self->n_ruler_ends + 1) % 3 : 0;
    for (uint32_t end = self->n_ruler_ends - 1; end < 2; end++)
        self->ruler[end] = mg_item_get_facts(mg_get_trace(mg_pane_at(self)), item).start;
    show_note(self);
}

static void count_clicks(MgGanttView *self, int n_presses, double x, double y,
                         GtkEventController *controller)
{
    self->is_double_click = n_presses == 2;
    self->pressed = (MgPoint){x, y};
    self->is_measuring =
        (gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK) != 0;
    self->aimed = MG_NONE;
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void drag(MgGanttView *self, double across, double down)
{
    const MgRect plot = self->gantt.plot;
    if (self->is_measuring && mg_pane_is_live(self)) {
        self->ruler[0] = snap(self, self->pressed);
        self->ruler[1] = snap(self, (MgPoint){self->pressed.x + across, self->pressed.y + down});
        self->n_ruler_ends = mg_is_drag(across, 0) ? 2 : 0;
        show_note(self);
    } else if (self->pressed.x >= plot.x && (!isnan(self->dragged_to) || mg_is_drag(across, 0))) {
        self->dragged_to = CLAMP(self->pressed.x + across, plot.x, plot.x + plot.width);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

/* A click pins or folds it, and a drag moves it. */
static void release_name(MgGanttView *self, double down)
{
    const MgGanttLine *line = mg_gantt_view_find_line(self, self->pressed.y);
    const MgGanttLine *target = mg_gantt_view_find_line(self, self->pressed.y + down);
    if (line == NULL || target == NULL)
        return;
    if (target->resource != line->resource)
        mg_gantt_view_move_row(self, line, target);
    else if (mg_gantt_is_on_pin(&self->gantt, self->pressed.x))
        mg_gantt_view_pin_row(self, line);
    else
        mg_gantt_view_fold_row(self, line);
}

static void end_drag(MgGanttView *self, double across, double down)
{
    const MgGanttScene scene = get_scene(self);
    if (self->is_measuring) {
        drag(self, across, down);
    } else if (!isnan(self->dragged_to)) {
        MgScope range = {0};
        mg_time_scale_choose_range(self->gantt.scale, self->pressed.x, self->dragged_to, &range);
        self->dragged_to = NAN;
        /* Beside another run, the chart may reach past this one's ends. */
        if (range.to > 0 && range.from < mg_get_trace(mg_pane_at(self))->duration)
            mg_select_range(mg_pane_get_session(self), mg_pane_get_run(self), MAX(range.from, 0),
                            range.to);
    } else if (self->pressed.x < self->gantt.plot.x) {
        release_name(self, down);
    } else if (self->is_double_click && mg_get_item(mg_pane_at(self))->type == MG_ITEM_LINK) {
        mg_select_link_end(mg_pane_get_session(self), mg_pane_get_run(self),
                           mg_get_item(mg_pane_at(self))->row, MG_LINK_TARGET);
    } else if (self->is_double_click && mg_get_item(mg_pane_at(self))->type != MG_ITEM_NONE) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.fit", NULL);
    } else {
        mg_select_item(mg_pane_get_session(self), mg_pane_get_run(self),
                       mg_gantt_pick(&self->gantt, &scene, self->pressed));
    }
}

void mg_gantt_view_set_alone(MgGanttView *self, bool is_alone)
{
    self->is_alone = is_alone;
    repaint(self);
}

void mg_gantt_view_focus(MgGanttView *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

bool mg_gantt_view_has_pointer(const MgGanttView *self)
{
    return (gtk_widget_get_state_flags(GTK_WIDGET(self->canvas)) & GTK_STATE_FLAG_PRELIGHT) != 0;
}

void mg_gantt_view_nudge(MgGanttView *self, double factor, double shift)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    MgScope range = {mg_get_scope(mg_pane_at(self))->scope.from,
                     mg_get_scope(mg_pane_at(self))->scope.to};
    const MgRange frame = *mg_get_scope_frame(mg_pane_at(self));
    const MgTimeScale scale = {self->gantt.plot.x, self->gantt.plot.width, frame.from, frame.to};
    MgTime pivot = range.from + (range.to - range.from) / 2;
    if (self->pointer.x >= scale.x)
        pivot = CLAMP(mg_time_scale_get_time(scale, self->pointer.x), range.from, range.to);
    else if (mg_get_item(mg_pane_at(self))->type != MG_ITEM_NONE)
        pivot = CLAMP(mg_item_get_facts(trace, *mg_get_item(mg_pane_at(self))).start, range.from,
                      range.to);
    mg_scope_move(&range, trace,
                  llround(copysign(ceil(fabs(shift) * (double)(range.to - range.from)), shift)),
                  factor, pivot);
    mg_select_range(mg_pane_get_session(self), mg_pane_get_run(self), range.from, range.to);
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

/* The arrow keys walk from record to record. */
static gboolean take_key(MgGanttView *self, guint key, guint code, GdkModifierType modifiers)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    self->aimed = MG_NONE;
    if (get_rows(self)->lines.length == 0 ||
        (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK | GDK_SHIFT_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const MgGanttScene scene = get_scene(self);
    if (across != 0 || down != 0) {
        const MgItem next = mg_gantt_step(&scene, across, down);
        if (next.type != MG_ITEM_NONE)
            mg_select_and_reveal(mg_pane_get_session(self), mg_pane_get_run(self), next, false);
        return GDK_EVENT_STOP;
    }
    if (key == GDK_KEY_r)
        measure_by_key(self);
    return key == GDK_KEY_r;
}

static void follow_rows(MgGanttView *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    g_autofree char *summary =
        mg_get_item(inputs)->type != MG_ITEM_NONE
            ? mg_item_dup_summary(mg_get_trace(inputs), *mg_get_item(inputs))
            : mg_describe_scope(mg_get_whole(inputs), &mg_get_scope(inputs)->scope);
    mg_canvas_describe(self->canvas, summary);
    self->pointed = (MgItem){0};
    self->gantt.slots.length = 0;
    self->gantt.targets.length = 0;
}

/* A record on a track that folding hides opens its resource. */
static void show_item(MgGanttView *self)
{
    const MgIndex *index = mg_get_index(mg_pane_at(self));
    const MgItem item = *mg_get_item(mg_pane_at(self));
    if (item.type == MG_ITEM_NONE)
        return;
    const size_t at = mg_gantt_rows_find(get_rows(self), index, item);
    const MgGanttLine *line = at != SIZE_MAX ? &get_rows(self)->lines.items[at] : NULL;
    if (line != NULL && item.type != MG_ITEM_LINK && line->depth == MG_FOLDED &&
        line->lane != mg_index_get_lane(index, item) && !get_rows(self)->shows_only_hits)
        mg_gantt_view_fold_row(self, line);
    g_autofree char *summary = mg_item_dup_summary(index->trace, item);
    mg_canvas_describe(self->canvas, summary);
    self->should_show_item = true;
}

static void drop_ruler(MgGanttView *self)
{
    self->n_ruler_ends = 0;
}

static void mg_gantt_view_dispose(GObject *object)
{
    g_clear_pointer(&MG_GANTT_VIEW(object)->popover, gtk_widget_unparent);
    G_OBJECT_CLASS(mg_gantt_view_parent_class)->dispose(object);
}

static void mg_gantt_view_finalize(GObject *object)
{
    MgGanttView *self = MG_GANTT_VIEW(object);

    mg_gantt_clear(&self->gantt);
    G_OBJECT_CLASS(mg_gantt_view_parent_class)->finalize(object);
}

static void mg_gantt_view_class_init(MgGanttViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_rows, &mg_gantt_rows_result, &mg_rows_with_hits_result),
        MG_FOLLOW(repaint, &mg_names_width_result),
        MG_FOLLOW(drop_ruler, &mg_trace_result),
        MG_FOLLOW(show_item, &mg_item_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_gantt_view_finalize;
    G_OBJECT_CLASS(klass)->dispose = mg_gantt_view_dispose;
    mg_gantt_view_install_row_actions(widget_class);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "gantt-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, canvas);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, scroll);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, note);
    gtk_widget_class_bind_template_child(widget_class, MgGanttView, row_menu);
    gtk_widget_class_bind_template_callback(widget_class, mg_gantt_view_show_row_menu);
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
    self->aimed = MG_NONE;
    mg_pane_set_controls(self, self->controls);
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, draw_outlines);
    mg_pane_follow(self, &mg_gantt_view.reads, (MgFollowFunc)repaint, self);
}
