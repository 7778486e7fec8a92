#include "app/widgets/mg-flame-view.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "draw/mg-flame.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"

#include <math.h>

#define MARGIN 12
#define MAX_CRUMBS 4
#define CRUMB_CHARACTERS 24
#define ROWS_PER_NOTCH 2

struct _MgFlameView {
    MgPane parent_instance;
    MgCanvas *canvas;
    GtkAdjustment *scroll; /* in rows */
    GtkWidget *scrollbar;
    GtkBox *bar;
    GtkBox *crumbs;
    GtkLabel *note;
    GtkLabel *hits_text;
    GtkLabel *message;
    GMenu *export_menu;

    const MgViewType *view;
    MgFlame flame; /* as last painted; it has no frames once the difference has changed */
    bool *hits;

    MgPathId pointed; /* or MG_NONE */
    char *trail;      /* what the breadcrumbs say */
    MgPathId chosen;  /* as last followed */
    bool should_show_chosen;
};

G_DEFINE_FINAL_TYPE(MgFlameView, mg_flame_view, MG_TYPE_PANE)

static const MgFlameFocus *get_state(MgFlameView *self)
{
    return mg_flame_get_focus(self->view, mg_pane_at(self));
}

static void set_state(MgFlameView *self, MgFlameFocus *focus)
{
    mg_pane_provide(self, self->view->reads.results[0], focus);
}

static bool has_graph(MgFlameView *self)
{
    return mg_pane_is_live(self) && get_state(self) != NULL &&
           get_state(self)->difference->means[MG_GROUP_A]->is_present +
                   get_state(self)->difference->means[MG_GROUP_B]->is_present >
               0;
}

static MgFlameScene get_scene(MgFlameView *self, const MgTheme *theme)
{
    MgFlameScene scene = mg_flame_get_scene(self->view, mg_pane_at(self));
    scene.theme = theme;
    scene.hits = self->hits;
    scene.first_row = (uint32_t)gtk_adjustment_get_value(self->scroll);
    return scene;
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgFlameView *self = data;
    if (!has_graph(self))
        return;
    const MgFlameScene scene = get_scene(self, theme);
    mg_flame_lay_out(&self->flame, list, &scene,
                     (MgRect){MARGIN, 4, bounds.width - 2 * MARGIN, bounds.height - 10});
}

static void outline(MgFlameView *self, MgPathId path, MgHighlight style)
{
    const MgFlameFrame *frame = mg_flame_locate(&self->flame, path);
    if (frame != NULL && frame->rect.height > 0)
        mg_canvas_outline(self->canvas, frame->rect, style);
}

static void draw_outlines(MgCanvas *canvas, void *data)
{
    MgFlameView *self = data;
    outline(self, self->pointed, MG_HIGHLIGHT_POINTED);
    if (has_graph(self) && get_state(self)->chosen != MG_ROOT_PATH)
        outline(self, get_state(self)->chosen, MG_HIGHLIGHT_CHOSEN);
}

static void repaint(MgFlameView *self)
{
    mg_canvas_invalidate(self->canvas);
}

static void follow_painting(MgFlameView *self)
{
    const double page = self->flame.n_rows_shown;
    double first = gtk_adjustment_get_value(self->scroll);
    if (self->should_show_chosen && has_graph(self)) {
        const double row =
            get_state(self)->difference->executions->paths.items[get_state(self)->chosen].depth;
        first = CLAMP(floor(first), row + MIN(page, 3) - page, row);
    }
    self->should_show_chosen = false;
    gtk_widget_set_visible(self->scrollbar, self->flame.n_rows > page);
    gtk_adjustment_configure(self->scroll, first, 0, MAX(self->flame.n_rows, page), 1, page, page);
}

static gboolean scroll_graph(MgFlameView *self, double across, double down)
{
    gtk_adjustment_set_value(self->scroll,
                             gtk_adjustment_get_value(self->scroll) + down * ROWS_PER_NOTCH);
    return GDK_EVENT_STOP;
}

static void point_at(MgFlameView *self, double x, double y)
{

    const MgFlameFrame *frame = mg_flame_find(&self->flame, (MgPoint){x, y});
    const MgPathId path = frame != NULL ? frame->path : MG_NONE;
    if (path != self->pointed)
        gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
    self->pointed = path;
}

static void point_away(MgFlameView *self)
{
    point_at(self, -1, -1);
}

static void append_group(GString *markup, const MgDifference *difference, MgPathId path,
                         MgGroup group)
{
    const MgPathMean *mean = &difference->means[group][path];
    const MgWeightUnit unit = mg_executions_get_unit(difference->executions);
    if (difference->counts[group] == 0)
        return;
    g_autofree char *total = mg_describe_amount(mean->means[MG_COST_TOTAL], unit);
    g_autofree char *self = mg_describe_amount(mean->means[MG_COST_SELF], unit);
    g_autofree char *calls = mg_describe_amount(mean->n_calls, MG_WEIGHT_COUNT);
    g_autofree char *text =
        !mean->is_present ? g_strdup(_("never called"))
        : mean->n_calls > 0
            ? g_strdup_printf(_("total %s · self %s · calls %s"), total, self, calls)
            : g_strdup_printf(_("total %s · self %s"), total, self);
    g_string_append(markup, !mg_difference_has_both(difference) ? "\n"
                            : group == MG_GROUP_A               ? "\n<b>A</b>  "
                                                                : "\n<b>B</b>  ");
    mg_markup_append(markup, text);
}

static gboolean show_tooltip(MgFlameView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgFlameFrame *frame = !has_graph(self) ? NULL
                                : by_keyboard
                                    ? mg_flame_locate(&self->flame, get_state(self)->chosen)
                                    : mg_flame_find(&self->flame, (MgPoint){x, y});
    if (frame == NULL)
        return FALSE;
    const MgFlameScene scene = get_scene(self, mg_canvas_get_theme(self->canvas));
    const MgDifference *difference = scene.difference;
    g_autoptr(GString) markup = g_string_new(NULL);
    mg_markup_append_swatch(markup, mg_flame_get_colour(&scene, frame->path));
    mg_markup_append(g_string_append(markup, "<b>"),
                     frame->path != MG_ROOT_PATH
                         ? mg_executions_get_name(difference->executions, frame->path)
                         : _("All"));
    g_string_append(markup, "</b>");
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        append_group(markup, difference, frame->path, group);
    for (MgCost cost = 0; cost < MG_N_COSTS && mg_difference_has_both(difference); cost++) {
        g_autofree char *amount =
            mg_describe_margin(&difference->noise, mg_difference_get_pair(difference, frame->path),
                               cost, mg_executions_get_unit(difference->executions));
        g_autofree char *change = mg_describe_change(difference, frame->path, cost);
        g_autofree char *text = g_strdup_printf(
            cost == MG_COST_SELF ? _("Self: %s (%s), %s") : _("Total: %s (%s), %s"), amount, change,
            mg_describe_certainty(mg_difference_judge(difference, frame->path, cost)));
        mg_markup_append(g_string_append_c(markup, '\n'), text);
    }
    mg_tooltip_show(tooltip, markup->str,
                    by_keyboard ? (MgPoint){frame->rect.x, frame->rect.y} : (MgPoint){x, y});
    return TRUE;
}

static void zoom_to(MgFlameView *self, MgPathId path)
{
    set_state(self, mg_flame_focus_new(get_state(self)->difference, path, get_state(self)->chosen));
}

static void click(MgFlameView *self, int n_presses, double x, double y)
{
    const MgFlameFrame *frame = mg_flame_find(&self->flame, (MgPoint){x, y});
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    if (frame != NULL && has_graph(self))
        zoom_to(self, frame->path);
}

static gboolean take_key(MgFlameView *self, guint key, guint code, GdkModifierType modifiers)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!has_graph(self) || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const MgFlameFocus *state = get_state(self);
    if (across != 0 || down != 0) {
        const MgPathId next =
            mg_flame_step(state->difference, state->zoom, state->chosen, across, down);
        if (next != MG_NONE)
            set_state(self, mg_flame_focus_choose(state, next));
    } else if (key == GDK_KEY_Return || key == GDK_KEY_space) {
        zoom_to(self, state->chosen);
    } else if ((key == GDK_KEY_BackSpace || key == GDK_KEY_Escape) && state->zoom != MG_ROOT_PATH) {
        zoom_to(self, key == GDK_KEY_Escape
                          ? MG_ROOT_PATH
                          : state->difference->executions->paths.items[state->zoom].parent);
    } else {
        return GDK_EVENT_PROPAGATE;
    }
    return GDK_EVENT_STOP;
}

/* A crumb knows its depth, which stays right when the same path gets another id. */
static void follow_crumb(MgFlameView *self, GObject *button)
{
    const MgCallPath *paths = get_state(self)->difference->executions->paths.items;
    MgPathId path = get_state(self)->zoom;
    while (paths[path].depth > GPOINTER_TO_UINT(g_object_get_data(button, "depth")))
        path = paths[path].parent;
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    zoom_to(self, path);
}

static void add_crumb(MgFlameView *self, const char *name, uint32_t depth)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "ellipsize",
                                    depth > 0 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE,
                                    "max-width-chars", CRUMB_CHARACTERS, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, NULL);
    mg_label_set_from_trace(label, name);
    g_autofree char *title = g_strdup_printf(_("Zoom to %s"), gtk_label_get_text(GTK_LABEL(label)));
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    g_object_set_data(G_OBJECT(button), "depth", GUINT_TO_POINTER(depth));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(follow_crumb), self);
    gtk_box_append(self->crumbs, button);
}

static void show_crumbs(MgFlameView *self)
{
    const MgFlameFocus *state = get_state(self);
    g_autofree char *earlier = self->trail;
    self->trail =
        has_graph(self) ? mg_describe_path(state->difference->executions, state->zoom, 0) : NULL;
    if (g_strcmp0(earlier, self->trail) == 0)
        return;
    mg_remove_children(GTK_WIDGET(self->crumbs));
    const bool is_zoomed = self->trail != NULL && state->zoom != MG_ROOT_PATH;
    gtk_widget_set_visible(GTK_WIDGET(self->note), !is_zoomed);
    gtk_widget_set_visible(GTK_WIDGET(self->crumbs), is_zoomed);
    if (self->trail == NULL)
        return;
    g_autofree const char **names =
        mg_executions_dup_names(state->difference->executions, state->zoom);
    const uint32_t count = g_strv_length((char **)names);
    add_crumb(self, _("All"), 0);
    for (uint32_t i = count > MAX_CRUMBS ? count - MAX_CRUMBS : 0; i < count; i++) {
        gtk_box_append(self->crumbs,
                       gtk_label_new(i > 0 && i + MAX_CRUMBS == count ? "› … ›" : "›"));
        add_crumb(self, names[i], i + 1);
    }
    /* With a little of what calls it. */
    gtk_adjustment_set_upper(self->scroll, MAX(gtk_adjustment_get_upper(self->scroll),
                                               count + gtk_adjustment_get_page_size(self->scroll)));
    gtk_adjustment_set_value(self->scroll, (double)count - 2);
}

static void search(MgFlameView *self, const char *expression)
{
    g_autoptr(GRegex) regex =
        expression != NULL ? mg_regex_new(expression, G_REGEX_CASELESS, NULL) : NULL;
    const MgDifference *difference = has_graph(self) ? get_state(self)->difference : NULL;
    g_free(self->hits);
    self->hits = regex != NULL && difference != NULL
                     ? mg_flame_dup_hits(difference->executions, regex)
                     : NULL;
    size_t n_hits = 0;
    for (size_t i = 0; self->hits != NULL && i < difference->ranking.length; i++)
        n_hits +=
            self->hits[difference->executions->paths.items[difference->ranking.items[i]].name];
    g_autofree char *count = mg_text_format_count(n_hits);
    g_autofree char *text =
        g_strdup_printf(ngettext("%s path found", "%s paths found", n_hits), count);
    mg_label_set_from_trace(self->hits_text, self->hits != NULL ? text
                                             : expression != NULL && regex == NULL
                                                 ? _("Not a regular expression")
                                                 : "");
}

/* An area's errors speak of options and executions, which mean nothing in its pane. */
static const char *explain_absence(MgFlameView *self)
{
    const GError *failure =
        mg_study_get_failure(mg_pane_at(self)->study, self->view->reads.results[0], 0);
    if (failure != NULL)
        return self->view == &mg_selection_flame_view && failure->code == MG_ERROR_INPUT
                   ? _("The selection has no calls, states or stacks.")
                   : failure->message;
    return get_state(self) != NULL && !has_graph(self)
               ? _("Both groups are empty. Widen a range, or clear its filter.")
               : "";
}

static void follow_view(MgFlameView *self)
{
    const MgFlameFocus *state = get_state(self);
    const MgPathId chosen = state != NULL ? state->chosen : MG_ROOT_PATH;
    self->flame.frames.length = 0;
    self->pointed = MG_NONE;
    self->should_show_chosen = chosen != MG_ROOT_PATH && chosen != self->chosen;
    self->chosen = chosen;
    search(self, mg_flame_get_expression(self->view, mg_pane_at(self)));
    show_crumbs(self);
    mg_label_set_from_trace(self->message, explain_absence(self));
    g_autofree char *summary =
        state != NULL && has_graph(self)
            ? mg_describe_frame(state->difference, chosen != MG_ROOT_PATH ? chosen : state->zoom,
                                get_scene(self, NULL).cost)
            : g_strdup("");
    mg_canvas_describe(self->canvas, summary);
    repaint(self);
}

void mg_flame_view_add_controls(MgFlameView *self, GtkWidget *controls)
{
    gtk_box_prepend(self->bar, controls);
}

void mg_flame_view_set_note(MgFlameView *self, const char *text)
{
    mg_label_set_from_trace(self->note, text);
}

void mg_flame_view_set_up(MgFlameView *self, const MgViewType *view)
{
    g_return_if_fail(MG_IS_FLAME_VIEW(self) && self->view == NULL && view != NULL);
    g_autofree char *action = g_strconcat("win.export-as::", view->name, NULL);
    self->view = view;
    g_menu_append(self->export_menu, _("_Export…"), action);
    mg_pane_follow(self, &view->reads, (MgFollowFunc)follow_view, self);
}

static void mg_flame_view_finalize(GObject *object)
{
    MgFlameView *self = MG_FLAME_VIEW(object);
    mg_flame_clear(&self->flame);
    g_free(self->hits);
    g_free(self->trail);
    G_OBJECT_CLASS(mg_flame_view_parent_class)->finalize(object);
}

static void mg_flame_view_class_init(MgFlameViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_flame_view_finalize;
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "flame-view.ui", NULL);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, canvas);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, scroll);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, bar);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, crumbs);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, note);

    gtk_widget_class_bind_template_child(widget_class, MgFlameView, hits_text);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, message);
    gtk_widget_class_bind_template_child(widget_class, MgFlameView, export_menu);
    gtk_widget_class_bind_template_callback(widget_class, follow_painting);
    gtk_widget_class_bind_template_callback(widget_class, repaint);
    gtk_widget_class_bind_template_callback(widget_class, point_at);
    gtk_widget_class_bind_template_callback(widget_class, point_away);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, click);
    gtk_widget_class_bind_template_callback(widget_class, scroll_graph);
    gtk_widget_class_bind_template_callback(widget_class, take_key);
}

static void mg_flame_view_init(MgFlameView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->pointed = MG_NONE;
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, draw_outlines);
}
