#include "app/shell/mg-notice-bar.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "study/results/mg-aggregate-results.h"

struct _MgNoticeBar {
    MgPane parent_instance;
    GtkRevealer *notice;
    GtkLabel *notice_text;
    GtkWidget *unit_button;
    bool offers_unit; /* until that is dismissed, or another notice takes its place */
};

G_DEFINE_FINAL_TYPE(MgNoticeBar, mg_notice_bar, MG_TYPE_PANE)

static void dismiss_notice(MgNoticeBar *self)
{
    self->offers_unit = false;
    gtk_revealer_set_reveal_child(self->notice, FALSE);
}

static char *dup_notice(const MgInputs *inputs)
{
    char *text = g_strdup(mg_get_notice(inputs));
    for (MgRunId run = 0; text == NULL && run < mg_count_runs(inputs); run++)
        text = mg_describe_coarsening(mg_get_quality(MG_IN_RUN(inputs, run)));
    return text;
}

static void show_notice(MgNoticeBar *self)
{
    g_autofree char *text = dup_notice(mg_pane_at(self));
    self->offers_unit &= text == NULL;
    if (text != NULL || self->offers_unit) {
        mg_label_set_from_trace(
            self->notice_text,
            text != NULL ? text
                         : _("StarPU counts in milliseconds, and this trace was read as seconds."));
        gtk_widget_set_visible(self->unit_button, self->offers_unit);
    }
    gtk_revealer_set_reveal_child(self->notice, text != NULL || self->offers_unit);
}

static void follow_trace(MgNoticeBar *self)
{
    self->offers_unit = mg_get_trace(mg_pane_at(self))->may_be_milliseconds;
}

static void mg_notice_bar_class_init(MgNoticeBarClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_trace, &mg_trace_result),
        MG_FOLLOW_EVERY_RUN(show_notice, &mg_notice_result, &mg_quality_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "notice-bar.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, notice);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, notice_text);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, unit_button);
    gtk_widget_class_bind_template_callback(widget_class, dismiss_notice);
}

static void mg_notice_bar_init(MgNoticeBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
