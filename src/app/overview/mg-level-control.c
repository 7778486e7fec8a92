#include "app/overview/mg-level-control.h"

#include "app/widgets/mg-canvas.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-curves.h"
#include "report/mg-describe.h"
#include "study/mg-slider.h"
#include "study/results/mg-aggregate-results.h"

#include <math.h>

#define MARGIN 12

struct _MgLevelControl {
    MgPane parent_instance;
    MgCanvas *curves;
    GtkWidget *gutter;
    GtkRange *slider; /* 0 is all detail, 1 a single part */
    GtkEditable *p_entry;

    MgRect plot;
    double auto_detail; /* where the slider has its mark, or NAN */
    bool is_moving_thumb;
    double p_in_entry;
};

G_DEFINE_FINAL_TYPE(MgLevelControl, mg_level_control, MG_TYPE_PANE)

/* The curves span exactly the travel of the slider's thumb. */
static void lay_out(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *data)
{
    MgLevelControl *self = data;
    GdkRectangle trough;
    gtk_range_get_range_rect(self->slider, &trough);
    double left = 0;
    if (!mg_pane_is_live(self) ||
        !gtk_widget_translate_coordinates(GTK_WIDGET(self->slider), GTK_WIDGET(self->curves),
                                          trough.x, 0, &left, NULL))
        return;
    self->plot = (MgRect){left, MARGIN, trough.width - 1,
                          bounds.height - MARGIN - mg_theme_get_line_height(theme) - 4};
    mg_curves_lay_out(list, theme, &mg_get_curves(mg_pane_at(self))->exploration, self->plot,
                      MARGIN);
}

/* Also when the entry is left: text that was never confirmed must not pass for the picture's p. */
static void show_p(MgLevelControl *self)
{
    if (!mg_pane_is_live(self))
        return;
    self->p_in_entry = mg_get_curves(mg_pane_at(self))->exploration.p;
    g_autofree char *text = g_strdup_printf("%.12g", self->p_in_entry);
    gtk_editable_set_text(self->p_entry, text);
    gtk_widget_remove_css_class(GTK_WIDGET(self->p_entry), "error");
}

/* The theme is known only once the pane is shown. */
static void fit_gutter(MgLevelControl *self)
{
    gtk_widget_set_size_request(
        self->gutter, (int)mg_curves_get_key_width(mg_canvas_get_theme(self->curves)), -1);
}

/* There is always a mark, so that the slider keeps its height. */
static void mark_auto_level(MgLevelControl *self)
{
    const double *p = mg_get_auto_p(mg_pane_at(self));
    const MgCurves *curves = mg_get_curves(mg_pane_at(self));
    const double detail =
        p != NULL && curves != NULL ? mg_exploration_locate(&curves->exploration, *p) : NAN;
    if (detail == self->auto_detail)
        return;
    self->auto_detail = detail;
    gtk_scale_clear_marks(GTK_SCALE(self->slider));
    gtk_scale_add_mark(GTK_SCALE(self->slider), isnan(detail) ? 1 : 1 - detail, GTK_POS_BOTTOM,
                       NULL);
}

static void follow_curves(MgLevelControl *self)
{
    const MgCurves *curves = mg_get_curves(mg_pane_at(self));
    const MgExploration *exploration = &curves->exploration;
    if (!curves->is_by_thumb) {
        self->is_moving_thumb = true;
        gtk_range_set_value(self->slider, 1 - exploration->detail);
        self->is_moving_thumb = false;
    }
    if (exploration->p != self->p_in_entry)
        show_p(self);
    g_autofree char *summary = mg_describe_merit(&exploration->partition->merit);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->slider), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                   summary, -1);
    mg_canvas_describe(self->curves, summary);
    mg_canvas_invalidate(self->curves);
}

static void follow_thumb(MgLevelControl *self)
{
    if (mg_pane_is_live(self) && !self->is_moving_thumb)
        mg_slider_seek_detail(mg_pane_get_session(self), 1 - gtk_range_get_value(self->slider));
}

/* An arrow key goes to the next level, however far along the slider that is. */
static gboolean step_by_key(MgLevelControl *self, GtkScrollType scroll)
{
    const bool is_finer = scroll == GTK_SCROLL_STEP_LEFT || scroll == GTK_SCROLL_STEP_DOWN ||
                          scroll == GTK_SCROLL_STEP_BACKWARD;
    const bool is_coarser = scroll == GTK_SCROLL_STEP_RIGHT || scroll == GTK_SCROLL_STEP_UP ||
                            scroll == GTK_SCROLL_STEP_FORWARD;
    if (is_finer || is_coarser)
        mg_slider_step(mg_pane_get_session(self), is_finer ? 1 : -1);
    return is_finer || is_coarser;
}

static void drag_on_curves(MgLevelControl *self, double unused_x, double unused_y,
                           GtkGesture *gesture)
{
    double x = 0;
    double start = 0;
    if (gtk_gesture_get_point(gesture,
                              gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture)),
                              &x, NULL) &&
        gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(gesture), &start, NULL) &&
        start >= self->plot.x - MARGIN)
        gtk_range_set_value(self->slider, 1 - mg_curves_get_detail(self->plot, x));
}

static void take_typed_p(MgLevelControl *self)
{
    const MgSpan text = mg_span_trim(mg_span(gtk_editable_get_text(self->p_entry)));
    double p = 0;
    if (mg_span_is(text, "auto")) {
        self->p_in_entry = NAN;
        mg_slider_seek_auto(mg_pane_get_session(self));
    } else if (mg_text_parse_double(text, &p) && p >= 0 && p <= 1) {
        self->p_in_entry = NAN;
        mg_slider_seek_p(mg_pane_get_session(self), p);
    } else {
        gtk_widget_add_css_class(GTK_WIDGET(self->p_entry), "error");
        gtk_widget_error_bell(GTK_WIDGET(self->p_entry));
    }
}

void mg_level_control_focus_slider(MgLevelControl *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->slider));
}

static void mg_level_control_class_init(MgLevelControlClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(fit_gutter, &mg_model_result),
        MG_FOLLOW(mark_auto_level, &mg_auto_p_result, &mg_curves_result),
        MG_FOLLOW(follow_curves, &mg_curves_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CANVAS);
    mg_pane_class_set_up(klass, "level-control.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgLevelControl, curves);
    gtk_widget_class_bind_template_child(widget_class, MgLevelControl, gutter);
    gtk_widget_class_bind_template_child(widget_class, MgLevelControl, slider);
    gtk_widget_class_bind_template_child(widget_class, MgLevelControl, p_entry);
    gtk_widget_class_bind_template_callback(widget_class, follow_thumb);
    gtk_widget_class_bind_template_callback(widget_class, step_by_key);
    gtk_widget_class_bind_template_callback(widget_class, drag_on_curves);
    gtk_widget_class_bind_template_callback(widget_class, take_typed_p);
    gtk_widget_class_bind_template_callback(widget_class, show_p);
}

static void mg_level_control_init(MgLevelControl *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->p_in_entry = self->auto_detail = NAN;
    /* Like the curves and the time axis, the slider is not mirrored for right-to-left languages. */
    gtk_widget_set_direction(GTK_WIDGET(self->slider), GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(gtk_widget_get_parent(self->gutter), GTK_TEXT_DIR_LTR);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->curves), "pointer");
    mg_canvas_set_layout(self->curves, lay_out, self);
}
