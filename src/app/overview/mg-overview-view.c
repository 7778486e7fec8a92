#include "app/overview/mg-overview-view.h"

#include "app/overview/mg-hover.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/overview/mg-overview.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe-findings.h"
#include "report/mg-describe.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-treemap-results.h"

#include <math.h>

#define N_TOLD 3
#define MARGIN 12
#define LEAST_AXIS_EMS 10
#define TOOLTIP_KINDS 8
#define LEAST_TOLD 0.001
#define ZOOM_PER_NOTCH 1.3

struct _MgOverviewView {
    MgPane parent_instance;
    MgCanvas *canvas;
    bool shows_space; /* the treemap of the selection */

    MgScene scene;       /* its quality is NULL while there is nothing to show */
    MgOverview overview; /* as last painted */
    MgRects selected;
    MgPoint pointer;
    MgPoint pressed;
    bool is_double_click;
};

G_DEFINE_FINAL_TYPE(MgOverviewView, mg_overview_view, MG_TYPE_PANE)

static const MgOverviewCell *get_pointed_cell(const MgOverviewView *self)
{
    return mg_overview_find(&self->overview, self->pointer.x, self->pointer.y);
}

static const MgHeading *get_pointed_heading(const MgOverviewView *self)
{
    return mg_overview_find_heading(&self->overview, self->pointer.x, self->pointer.y);
}

static bool is_laid_out(MgOverviewView *self)
{
    return mg_pane_is_live(self) && self->overview.cells.length > 0;
}

/* With nothing pointed at: the level, and the largest aggregates. */
static void describe_picture(const MgOverviewView *self)
{
    const MgOverviewCell *cells = self->overview.cells.items;
    g_autofree char *merit = mg_describe_merit(&self->scene.partition->merit);
    g_autoptr(GString) text = g_string_new(merit);
    const MgOverviewCell *told[N_TOLD] = {NULL};
    for (const MgOverviewCell *cell = cells; cell < cells + self->overview.cells.length; cell++) {
        const MgOverviewCell *next = cell;
        for (size_t i = 0; i < N_TOLD && next != NULL; i++) {
            if (told[i] != NULL && told[i]->total >= next->total)
                continue;
            const MgOverviewCell *smaller = told[i];
            told[i] = next;
            next = smaller;
        }
    }
    g_autofree char *colours =
        self->scene.tint != NULL ? mg_tint_dup_title(self->scene.tint) : NULL;
    if (colours != NULL)
        g_string_append_printf(text, ". %s", colours);
    for (size_t i = 0; i < N_TOLD && told[i] != NULL; i++) {
        g_autofree char *area = mg_describe_area(self->scene.quality->model, told[i]->area);
        g_string_append_printf(text, ". %s", area);
    }
    mg_canvas_describe(self->canvas, text->str);
}

static void announce(MgOverviewView *self)
{
    if (!is_laid_out(self))
        return;
    const MgOverviewCell *cell = get_pointed_cell(self);
    g_autofree char *summary =
        cell != NULL ? mg_describe_area(self->scene.quality->model, cell->area) : NULL;
    if (summary != NULL)
        mg_canvas_describe(self->canvas, summary);
    else
        describe_picture(self);
    if (cell != NULL || self->pointer.x < 0)
        mg_pane_set_pointed(self, summary);
}

static void follow_painting(MgOverviewView *self)
{
    if (!mg_pane_is_live(self))
        return;
    mg_pane_provide(self, self->shows_space ? &mg_detail_keys_result : &mg_overview_keys_result,
                    GUINT_TO_POINTER(self->overview.keys));
    if (!self->shows_space)
        mg_pane_set_names_width(
            self, self->overview.mode != MG_MODE_SPACE ? self->overview.frame.x - MARGIN : 0);
    if (self->pointer.x >= 0)
        announce(self);
    else if (is_laid_out(self))
        describe_picture(self);
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgOverviewView *self = data;
    const double margin = self->shows_space ? MARGIN / 2.0 : MARGIN;
    self->scene.theme = theme;
    self->scene.least_axis_width = LEAST_AXIS_EMS * theme->font_size;
    if (!mg_pane_is_live(self))
        return;
    if (!self->shows_space && mg_get_zoom(mg_pane_at(self))->is_beyond)
        mg_draw_label(list, bounds, theme->dim_text, MG_TEXT_CENTRE,
                      _("This run has none of that time."));
    else if (self->scene.quality != NULL)
        mg_overview_lay_out(&self->overview, list, &self->scene,
                            (MgRect){margin, 4, bounds.width - 2 * margin, bounds.height - 8});
}

static void draw_outlines(MgCanvas *canvas, void *data)
{
    MgOverviewView *self = data;
    if (!is_laid_out(self))
        return;
    const MgOverviewCell *cell = get_pointed_cell(self);
    const MgHeading *heading = get_pointed_heading(self);
    if (!mg_get_selection(mg_pane_at(self))->is_dragging)
        mg_canvas_outline(canvas,
                          cell != NULL      ? cell->rect
                          : heading != NULL ? heading->rect
                                            : (MgRect){0},
                          MG_HIGHLIGHT_POINTED);
    self->selected.length = 0;
    if (mg_get_scope(mg_pane_at(self))->is_chosen)
        mg_overview_locate(&self->overview, self->scene.quality->model,
                           &mg_get_scope(mg_pane_at(self))->scope, &self->selected);
    for (size_t i = 0; i < self->selected.length; i++)
        mg_canvas_outline(canvas, self->selected.items[i], MG_HIGHLIGHT_CHOSEN);
}

static void point_at(MgOverviewView *self, double x, double y)
{
    const void *cell = get_pointed_cell(self);
    const void *heading = get_pointed_heading(self);
    self->pointer = (MgPoint){x, y};
    if (get_pointed_cell(self) == cell && get_pointed_heading(self) == heading)
        return;
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
    announce(self);
}

static void point_away(MgOverviewView *self)
{
    point_at(self, -1, -1);
}

/* A treemap of the selection picks resources, and leaves the time alone. Clears `scope`. */
static void select_scope(MgOverviewView *self, MgScope scope, bool is_drag)
{
    const MgScope *selected = &mg_get_scope(mg_pane_at(self))->scope;
    (is_drag ? mg_select_by_drag : mg_select)(
        mg_pane_get_session(self), mg_pane_get_run(self),
        self->shows_space ? &(MgScope){selected->from, selected->to, scope.resources} : &scope);
    mg_scope_clear(&scope);
}

static void select_pointed(MgOverviewView *self)
{
    const MgModel *model = self->scene.quality->model;
    const MgOverviewCell *cell = get_pointed_cell(self);
    const MgHeading *heading = get_pointed_heading(self);
    if (heading != NULL)
        select_scope(self,
                     mg_area_make_scope(
                         model, (MgArea){heading->first, heading->end, 0, model->n_slices - 1}),
                     false);
    else if (cell != NULL && self->shows_space)
        select_scope(self, mg_area_make_scope(model, cell->area), false);
    else if (cell != NULL)
        mg_select_aggregate(
            mg_pane_get_session(self), mg_pane_get_run(self),
            model->nodes[model->leaves[mg_overview_get_leaf(&self->overview, model, self->pointer)]]
                .resource,
            mg_overview_get_time(&self->overview, model, self->pointer.x));
    else
        mg_select(mg_pane_get_session(self), mg_pane_get_run(self), NULL);
}

static void count_clicks(MgOverviewView *self, int n_presses, double x, double y)
{
    self->is_double_click = n_presses == 2;
    self->pressed = (MgPoint){x, y};
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void drag(MgOverviewView *self, double across, double down)
{
    if (!is_laid_out(self) ||
        !(mg_get_selection(mg_pane_at(self))->is_dragging || mg_is_drag(across, down)))
        return;

    select_scope(
        self,
        mg_overview_make_scope(&self->overview, self->scene.quality->model, self->pressed,
                               (MgPoint){self->pressed.x + across, self->pressed.y + down}),
        true);
}

static void end_drag(MgOverviewView *self)
{
    if (mg_get_selection(mg_pane_at(self))->is_dragging) {
        mg_select_end_drag(mg_pane_get_session(self));
    } else if (self->is_double_click && mg_get_scope(mg_pane_at(self))->is_chosen) {
        gtk_widget_activate_action(GTK_WIDGET(self), "win.zoom", NULL);
    } else if (is_laid_out(self)) {
        const size_t rank = mg_overview_find_finding(&self->overview, self->pressed);
        point_at(self, self->pressed.x, self->pressed.y);
        if (rank > 0)
            mg_select_finding(mg_pane_get_session(self), mg_pane_get_run(self), rank);
        else
            select_pointed(self);
    }
}

bool mg_overview_view_has_pointer(const MgOverviewView *self)
{
    return (gtk_widget_get_state_flags(GTK_WIDGET(self->canvas)) & GTK_STATE_FLAG_PRELIGHT) != 0;
}

void mg_overview_view_nudge(MgOverviewView *self, double factor, double shift)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    const MgRect plot = self->overview.plot;
    const bool is_pointed = self->overview.mode != MG_MODE_SPACE &&
                            mg_rect_contains(plot, self->pointer.x, self->pointer.y);
    g_auto(MgScope) scope = {0};
    /* From the zoom that is wanted, so that nudges add up while the picture catches up. */
    mg_scope_assign(&scope, mg_zoom_get_wanted(mg_pane_get_session(self), mg_pane_get_run(self)));
    const double length = (double)(mg_scope_get_end(&scope, trace) - scope.from);
    mg_scope_move(
        &scope, trace, llround(copysign(ceil(fabs(shift) * length), shift)), factor,
        scope.from +
            llround(length * (is_pointed ? (self->pointer.x - plot.x) / plot.width : 0.5)));
    mg_zoom_to(mg_pane_get_session(self), mg_pane_get_run(self), &scope, true);
}

static gboolean scroll(MgOverviewView *self, double across, double down,
                       GtkEventController *controller)
{
    if (self->shows_space || !mg_pane_is_live(self) ||
        (gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK) == 0)
        return GDK_EVENT_PROPAGATE;
    mg_overview_view_nudge(self, pow(ZOOM_PER_NOTCH, CLAMP(down, -3, 3)), 0);
    return GDK_EVENT_STOP;
}

static gboolean take_key(MgOverviewView *self, guint key, guint code, GdkModifierType modifiers)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!is_laid_out(self) || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK)) != 0)
        return GDK_EVENT_PROPAGATE;
    const MgOverviewCell *cell = get_pointed_cell(self);
    /* Enter goes on to zoom into what it has selected. */
    if (cell != NULL && (key == GDK_KEY_space ||
                         (key == GDK_KEY_Return && !mg_get_scope(mg_pane_at(self))->is_chosen)))
        select_pointed(self);
    if (across == 0 && down == 0)
        return key == GDK_KEY_space;
    MgRect rect = self->overview.cells.items[0].rect;
    MgPoint next = {rect.x + 0.01, rect.y + 0.01};
    if (cell != NULL) {
        rect = cell->rect;
        next.x = across == 0  ? self->pointer.x
                 : across > 0 ? rect.x + rect.width + 0.01
                              : rect.x - 0.01;
        next.y = down == 0  ? self->pointer.y
                 : down > 0 ? rect.y + rect.height + 0.01
                            : rect.y - 0.01;
    }
    /* A treemap has frames between its tiles. */
    while (mg_rect_contains(self->overview.plot, next.x, next.y) &&
           mg_overview_find(&self->overview, next.x, next.y) == NULL)
        next = (MgPoint){next.x + across, next.y + down};
    if (mg_rect_contains(self->overview.plot, next.x, next.y))
        point_at(self, next.x, next.y);
    return GDK_EVENT_STOP;
}

static void append_share(GString *markup, const char *name, const char *share)
{
    mg_markup_append(markup, name);
    mg_markup_append(g_string_append(markup, "  <b>"), share);
    g_string_append(markup, "</b>");
}

static void append_shares(GString *markup, const MgOverviewView *self, const MgOverviewCell *cell,
                          const MgMix *mix)
{
    if (self->scene.tint != NULL) {
        g_autofree char *title = mg_tint_dup_title(self->scene.tint);
        g_autofree char *value =
            mg_tint_format(self->scene.tint, mg_tint_measure(self->scene.tint, cell->area, mix));
        append_share(g_string_append_c(markup, '\n'), title, value);
    }
    if (mix->amounts.length > 0)
        mg_markup_append(g_string_append_c(markup, '\n'),
                         mg_model_is_of_time(self->scene.quality->model)
                             ? _("Of its resources’ time:")
                             : _("Of its total:"));
    for (size_t i = 0; i < MIN(mix->amounts.length, TOOLTIP_KINDS); i++) {
        const MgAmount amount = mix->amounts.items[i];
        g_autofree char *share = mg_text_format_percent(amount.amount / cell->basis);
        mg_markup_append_swatch(markup, self->scene.colours[amount.kind]);
        append_share(markup, self->scene.quality->model->kinds[amount.kind].name, share);
    }
    if (mix->amounts.length > TOOLTIP_KINDS) {
        g_autofree char *more = mg_describe_more(mix->amounts.length - TOOLTIP_KINDS);
        mg_markup_append(g_string_append_c(markup, '\n'), more);
    }
    if (mix->amounts.length == 0) {
        mg_markup_append(g_string_append_c(markup, '\n'), _("Nothing recorded"));
    } else if (mix->total < (1 - LEAST_TOLD) * cell->basis) {
        g_autofree char *share = mg_text_format_percent(1 - mix->total / cell->basis);
        append_share(g_string_append_c(markup, '\n'),
                     self->scene.quality->model->n_hidden_kinds > 0
                         ? _("In no state, or a hidden one")
                         : _("In no state"),
                     share);
    }
}

static bool explain_finding(const MgOverviewView *self, MgPoint point, GtkTooltip *tooltip)
{
    const MgFindings *findings = self->scene.findings;
    const size_t rank = mg_overview_find_finding(&self->overview, point);
    if (findings == NULL || rank == 0 || rank > findings->list.length)
        return false;
    g_autofree char *summary =
        mg_finding_dup_summary(&findings->list.items[rank - 1], findings->model);
    g_autofree char *markup = mg_markup_dup(summary);
    mg_tooltip_show(tooltip, markup, point);
    return true;
}

static gboolean show_tooltip(MgOverviewView *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgOverviewCell *cell =
        by_keyboard ? get_pointed_cell(self) : mg_overview_find(&self->overview, x, y);
    if (cell == NULL || !is_laid_out(self) || mg_get_selection(mg_pane_at(self))->is_dragging)
        return FALSE;
    if (!by_keyboard && explain_finding(self, (MgPoint){x, y}, tooltip))
        return TRUE;
    const MgModel *model = self->scene.quality->model;
    g_auto(MgMix) mix = {0};
    mg_mix_fill(&mix, model, cell->area);
    mg_mix_sort(&mix);
    g_autofree char *resources = mg_describe_resources(model, cell->area);
    g_autofree char *interval = mg_describe_interval(model, cell->area);
    g_autofree char *count = mg_text_format_count(mix.n_leaves);
    g_autofree char *extent = g_strdup_printf(
        ngettext("%s resource · %s", "%s resources · %s", mix.n_leaves), count, interval);

    g_autoptr(GString) markup = g_string_new("<b>");
    mg_markup_append(markup, resources);
    mg_markup_append(g_string_append(markup, "</b>\n"), extent);
    if (cell->hatch != MG_HATCH_NONE)
        mg_markup_append(g_string_append_c(markup, '\n'),
                         mg_key_get_text(cell->hatch == MG_HATCH_SINGLE ? MG_KEY_SINGLE_HATCH
                                                                        : MG_KEY_CROSS_HATCH));
    append_shares(markup, self, cell, &mix);
    mg_tooltip_show(tooltip, markup->str, by_keyboard ? self->pointer : (MgPoint){x, y});
    return TRUE;
}

static void repaint(MgOverviewView *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const GError *failure =
        self->shows_space ? mg_study_get_failure(inputs->study, &mg_treemap_result, inputs->run)
                          : NULL;
    const MgScene scene =
        !self->shows_space && mg_get_zoom(inputs)->is_beyond
            ? (MgScene){0}
            : mg_view_get_scene(self->shows_space ? &mg_treemap_view : &mg_overview_view, inputs);
    /* The cells are of the last painting, which may have been of another model. */
    if (scene.quality == NULL || scene.quality != self->scene.quality) {
        self->overview.cells.length = 0;
        self->overview.headings.length = 0;
    }
    self->scene = scene;
    mg_canvas_invalidate(self->canvas);
    if (failure != NULL)
        mg_session_set_notice(mg_pane_get_session(self), failure->message);
}

/* A new model may lie where the last one did, so its address does not tell. */
static void forget_cells(MgOverviewView *self)
{
    self->scene.quality = NULL;
    repaint(self);
}

static void follow_view(MgOverviewView *self)
{
    static const MgReads model = {{&mg_quality_result, &mg_zoom_result}};
    static const MgReads selection = {{&mg_selection_result, &mg_scope_result}};
    static const MgReads findings = {{&mg_findings_result}, {&mg_hide_findings_setting}};
    const MgViewType *view = self->shows_space ? &mg_treemap_view : &mg_overview_view;
    mg_pane_follow(self, &model, (MgFollowFunc)forget_cells, self);
    mg_pane_follow(self, &view->reads, (MgFollowFunc)repaint, self);
    mg_pane_follow(self, &findings, (MgFollowFunc)repaint, self);
    mg_pane_follow(self, &selection, (MgFollowFunc)gtk_widget_queue_draw, self->canvas);
}

void mg_overview_view_show_treemap(MgOverviewView *self)
{
    g_return_if_fail(MG_IS_OVERVIEW_VIEW(self));
    self->shows_space = true;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Treemap"), -1);
    gtk_widget_set_size_request(GTK_WIDGET(self->canvas), -1, -1);
    follow_view(self);
}

GtkWidget *mg_overview_view_new(void)
{
    MgOverviewView *self = g_object_new(MG_TYPE_OVERVIEW_VIEW, NULL);
    follow_view(self);
    return GTK_WIDGET(self);
}

void mg_overview_view_focus(MgOverviewView *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void mg_overview_view_finalize(GObject *object)
{
    MgOverviewView *self = MG_OVERVIEW_VIEW(object);
    mg_overview_clear(&self->overview);

    g_free(self->selected.items);
    G_OBJECT_CLASS(mg_overview_view_parent_class)->finalize(object);
}

static void mg_overview_view_class_init(MgOverviewViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_overview_view_finalize;
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "overview-view.ui", NULL);
    gtk_widget_class_bind_template_child(widget_class, MgOverviewView, canvas);
    gtk_widget_class_bind_template_callback(widget_class, point_at);
    gtk_widget_class_bind_template_callback(widget_class, point_away);
    gtk_widget_class_bind_template_callback(widget_class, take_key);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, follow_painting);
    gtk_widget_class_bind_template_callback(widget_class, count_clicks);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, scroll);
}

static void mg_overview_view_init(MgOverviewView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->pointer = (MgPoint){-1, -1};
    mg_canvas_set_layout(self->canvas, lay_out, self);
    mg_canvas_set_overlay(self->canvas, draw_outlines);
}
