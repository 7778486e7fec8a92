#include "app/compare/mg-group-column.h"

#include "app/compare/mg-run-list.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-density-charts.h"
#include "report/mg-describe-comparison.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"

#include <math.h>

#define MARGIN 10
/* A chart's labels take the pointer too. */
#define REACH 18

struct _MgGroupColumn {
    MgPane parent_instance;
    GtkBox *heading;
    GtkLabel *title;
    GtkLabel *count;
    GtkEditable *filter;
    MgCanvas *canvas;

    MgGroup group;
    MgRect plots[MG_N_METRICS]; /* as last painted */
    MgMetric metric;            /* under the drag, or MG_N_METRICS */
    MgFilter brushed;           /* as it was when the drag began */
    double pressed;             /* these three are shares of the axis */
    double from;                /* of a range that is being moved, or NAN */
    double to;
    bool is_dragging;
};

G_DEFINE_FINAL_TYPE(MgGroupColumn, mg_group_column, MG_TYPE_PANE)

static const MgGrouping *get_grouping(MgGroupColumn *self)
{
    return mg_pane_get(self, &mg_grouping_result);
}

static void set_filter(MgGroupColumn *self, const char *text)
{
    MgSession *session = mg_pane_get_session(self);
    const MgGroups *groups = get_grouping(self)->groups;
    const MgGroup other = mg_group_get_other(self->group);
    mg_session_freeze(session);
    /* A group that was never set would change along with this one. */
    if (!mg_is_set(MG_AT(mg_session_get_wanted(session), 0), mg_group_get_setting(other))) {
        g_autofree char *kept =
            mg_filter_dup_text(&groups->filters[other], groups->executions->n_runs);
        mg_session_amend(session, mg_group_get_setting(other), kept);
    }
    mg_session_set_text(session, mg_group_get_setting(self->group), text);
    mg_session_thaw(session);
}

static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgGroupColumn *self = data;
    const MgGrouping *grouping = get_grouping(self);
    const bool has_points = grouping != NULL && grouping->groups->executions->n_runs > 2 &&
                            mg_get_switch(mg_pane_at(self), &mg_run_points_setting);
    if (grouping != NULL)
        mg_density_charts_lay_out(
            self->plots, list,
            &(MgDensityScene){grouping->binning, &grouping->densities[self->group],
                              &grouping->groups->filters[self->group], self->group, theme,
                              has_points ? &grouping->points[self->group] : NULL},
            (MgRect){MARGIN, 2, bounds.width - 2 * MARGIN, bounds.height - 2});
}

static MgMetric find_chart(MgGroupColumn *self, double y)
{
    MgMetric metric = get_grouping(self) != NULL ? 0 : MG_N_METRICS;
    while (metric < MG_N_METRICS &&
           (self->plots[metric].width == 0 || y < self->plots[metric].y - REACH ||
            y > self->plots[metric].y + self->plots[metric].height + REACH))
        metric++;
    return metric;
}

static void begin_drag(MgGroupColumn *self, double x, double y)
{
    const MgMetric metric = self->metric = find_chart(self, y);
    self->is_dragging = false;
    if (metric == MG_N_METRICS)
        return;
    const MgMetricAxis *axis = &get_grouping(self)->binning->axes[metric];
    self->brushed = get_grouping(self)->groups->filters[self->group];
    self->pressed = (x - self->plots[metric].x) / self->plots[metric].width;
    self->from = mg_metric_axis_locate(axis, (double)self->brushed.least[metric]);
    self->to = mg_metric_axis_locate(axis, (double)self->brushed.most[metric]);
    if (metric == MG_METRIC_RUN || self->pressed < self->from || self->pressed > self->to ||
        self->from == 0 || self->to == 1)
        self->from = NAN;
}

static void brush(MgGroupColumn *self, double from, double to)
{
    const MgGrouping *grouping = get_grouping(self);
    if (grouping == NULL || self->metric == MG_N_METRICS)
        return;
    MgFilter filter = self->brushed;
    mg_filter_brush(&filter, self->metric, &grouping->binning->axes[self->metric], from, to);
    g_autofree char *text = mg_filter_dup_text(&filter, grouping->groups->executions->n_runs);
    set_filter(self, text);
}

static void drag(MgGroupColumn *self, double across)
{
    self->is_dragging |= mg_is_drag(across, 0);
    if (!self->is_dragging || self->metric == MG_N_METRICS)
        return;
    const double moved = across / self->plots[self->metric].width;
    if (isnan(self->from))
        brush(self, self->pressed + MIN(moved, 0), self->pressed + MAX(moved, 0));
    else
        brush(self, self->from + moved, self->to + moved);
}

static void end_drag(MgGroupColumn *self)
{
    if (!self->is_dragging)
        brush(self, self->metric == MG_METRIC_RUN ? self->pressed : 0,
              self->metric == MG_METRIC_RUN ? self->pressed : 1);
}

static gboolean show_tooltip(MgGroupColumn *self, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
    const MgMetric metric = find_chart(self, y);
    if (metric == MG_N_METRICS || metric == MG_METRIC_RUN || by_keyboard)
        return FALSE;
    const MgGrouping *grouping = get_grouping(self);
    const MgMetricAxis *axis = &grouping->binning->axes[metric];
    const double bin =
        CLAMP(floor(axis->n_bins * (x - self->plots[metric].x) / self->plots[metric].width), 0,
              axis->n_bins - 1);
    const size_t n_members = grouping->densities[self->group].members[metric][(int)bin];
    const MgExecutions *executions = grouping->groups->executions;
    g_autofree char *from =
        mg_describe_measure(executions, metric, mg_metric_axis_get_value(axis, bin / axis->n_bins));
    g_autofree char *to = mg_describe_measure(
        executions, metric, mg_metric_axis_get_value(axis, (bin + 1) / axis->n_bins));
    g_autofree char *count = mg_text_format_count(n_members);
    g_autofree char *text = g_strdup_printf(
        ngettext("%s – %s: %s execution\nDrag to filter; click to clear",
                 "%s – %s: %s executions\nDrag to filter; click to clear", n_members),
        from, to, count);
    g_autofree char *markup = mg_markup_dup(text);
    mg_tooltip_show(tooltip, markup, (MgPoint){x, y});
    return TRUE;
}

static void show_filter(MgGroupColumn *self)
{
    const MgGrouping *grouping = get_grouping(self);
    if (grouping == NULL)
        return;
    const char *given = mg_get_text(mg_pane_at(self), mg_group_get_setting(self->group));
    const MgFilter *filter = &grouping->groups->filters[self->group];
    const bool is_slowest =
        filter->sort == MG_FILTER_RANGES && filter->least[MG_METRIC_DURATION] > 0;
    g_autofree char *text = given != NULL ? mg_text_dup_utf8(mg_span(given))
                            : is_slowest
                                ? g_strdup(MG_SLOWEST_FILTER)
                                : mg_filter_dup_text(filter, grouping->groups->executions->n_runs);
    if (strcmp(text, gtk_editable_get_text(self->filter)) != 0)
        gtk_editable_set_text(self->filter, text);
}

static void take_filter(MgGroupColumn *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->filter)));
    if (get_grouping(self) != NULL)
        set_filter(self, *text != '\0' ? text : "all");
}

static void show_group(MgGroupColumn *self)
{
    const MgGrouping *grouping = get_grouping(self);
    const size_t n_members = grouping != NULL ? grouping->groups->counts[self->group] : 0;
    g_autofree char *count = mg_text_format_count(n_members);
    g_autofree char *text =
        g_strdup_printf(ngettext("%s execution", "%s executions", n_members), count);
    mg_label_set_from_trace(self->count, grouping != NULL ? text : "");
    mg_canvas_describe(self->canvas, text);
    gtk_widget_set_sensitive(GTK_WIDGET(self->filter), grouping != NULL);
    show_filter(self);
    mg_canvas_invalidate(self->canvas);
}

void mg_group_column_set_group(MgGroupColumn *self, MgGroup group)
{
    const bool is_a = group == MG_GROUP_A;
    GtkWidget *swatch = mg_swatch_new();
    self->group = group;
    mg_swatch_set_colour(swatch, mg_group_get_colour(group));
    gtk_box_prepend(self->heading, swatch);
    gtk_label_set_text(self->title, is_a ? _("A") : _("B"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->filter), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   is_a ? _("Filter of group A") : _("Filter of group B"), -1);
    gtk_accessible_update_property(
        GTK_ACCESSIBLE(self->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL,
        is_a ? _("Density charts of group A") : _("Density charts of group B"), -1);
}

static gboolean take_dropped(MgGroupColumn *self, const GValue *value)
{
    mg_pane_add_runs(self, g_value_get_boxed(value), self->group);
    return TRUE;
}

static void mg_group_column_class_init(MgGroupColumnClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)show_group, {{&mg_grouping_result}, {&mg_run_points_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "group-column.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgGroupColumn, heading);
    gtk_widget_class_bind_template_child(widget_class, MgGroupColumn, title);
    gtk_widget_class_bind_template_child(widget_class, MgGroupColumn, count);
    gtk_widget_class_bind_template_child(widget_class, MgGroupColumn, filter);
    gtk_widget_class_bind_template_child(widget_class, MgGroupColumn, canvas);
    gtk_widget_class_bind_template_callback(widget_class, begin_drag);
    gtk_widget_class_bind_template_callback(widget_class, drag);
    gtk_widget_class_bind_template_callback(widget_class, end_drag);
    gtk_widget_class_bind_template_callback(widget_class, show_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, show_filter);
    gtk_widget_class_bind_template_callback(widget_class, take_filter);
}

static void mg_group_column_init(MgGroupColumn *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->canvas), "crosshair");
    mg_canvas_set_layout(self->canvas, lay_out, self);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(take_dropped), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
