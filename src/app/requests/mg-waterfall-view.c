#include "app/requests/mg-waterfall-view.h"

#include "app/requests/mg-request-pictures.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/views/mg-request-views.h"

struct _MgWaterfallView {
    MgPane parent_instance;
    GtkLabel *reason;
    GtkLabel *text;
    GtkWidget *gantt_button;
    MgViewPane *picture;
};

G_DEFINE_FINAL_TYPE(MgWaterfallView, mg_waterfall_view, MG_TYPE_PANE)

static void show_reason(MgWaterfallView *self)
{
    const MgChosenRequest *chosen = mg_get_chosen_request(mg_pane_at(self));
    g_autofree char *text =
        chosen != NULL ? mg_waterfall_view.describe(mg_pane_at(self)) : g_strdup("");
    mg_label_set_from_trace(self->reason, text);
    const MgRequest *request =
        chosen != NULL && chosen->id != MG_NONE ? &chosen->requests->list.items[chosen->id] : NULL;
    g_autofree char *whole =
        request != NULL ? g_strjoin("  ", mg_requests_get_text(chosen->requests, request->text),
                                    mg_requests_get_text(chosen->requests, request->trace_id), NULL)
                        : g_strdup("");
    mg_label_set_from_trace(self->text, g_strstrip(whole));
    gtk_widget_set_visible(GTK_WIDGET(self->text), *whole != '\0');
    gtk_widget_set_visible(self->gantt_button, request != NULL);
}

static void mg_waterfall_view_class_init(MgWaterfallViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_reason, &mg_chosen_request_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_VIEW_PANE);
    mg_pane_class_set_up(klass, "waterfall-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, reason);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, text);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, gantt_button);
    gtk_widget_class_bind_template_child(widget_class, MgWaterfallView, picture);
}

static void mg_waterfall_view_init(MgWaterfallView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_view_pane_set_up(self->picture, &mg_waterfall_behaviour);
}
