#include "app/mg-notice-bar.h"

#include "app/mg-parts.h"
#include "base/mg-i18n.h"

struct _MgNoticeBar {
    MgPane parent_instance;
    GtkRevealer *notice;
    GtkLabel *notice_text;
    GtkWidget *unit_button;
};

G_DEFINE_FINAL_TYPE(MgNoticeBar, mg_notice_bar, MG_TYPE_PANE)

static void dismiss_notice(MgNoticeBar *self)
{
    gtk_revealer_set_reveal_child(self->notice, FALSE);
}

static void show_notice(MgNoticeBar *self, const MgDocument *document, bool is_new_trace)
{
    const bool offers_unit = document->notice == NULL &&
                             document->analysis->trace->may_be_milliseconds &&
                             (is_new_trace || (gtk_widget_get_visible(self->unit_button) &&
                                               gtk_revealer_get_reveal_child(self->notice)));
    if (document->notice != NULL || offers_unit) {
        mg_label_set_from_trace(
            self->notice_text,
            offers_unit ? _("StarPU counts in milliseconds, and this trace was read as seconds.")
                        : document->notice);
        gtk_widget_set_visible(self->unit_button, offers_unit);
    }
    gtk_revealer_set_reveal_child(self->notice, document->notice != NULL || offers_unit);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    if ((changes & MG_CHANGE_NOTICE) != 0)
        show_notice(MG_NOTICE_BAR(pane), document, (changes & MG_CHANGE_TRACE) != 0);
}

static void mg_notice_bar_class_init(MgNoticeBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "notice-bar.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, notice);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, notice_text);
    gtk_widget_class_bind_template_child(widget_class, MgNoticeBar, unit_button);
    gtk_widget_class_bind_template_callback(widget_class, dismiss_notice);
}

static void mg_notice_bar_init(MgNoticeBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
