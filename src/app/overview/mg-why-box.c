#include "app/overview/mg-why-box.h"

#include "report/mg-describe-waits.h"

struct _MgWhyBox {
    MgPane parent_instance;
    GtkWidget *box;
    GtkLabel *reason;
    GtkWidget *buttons;
};

G_DEFINE_FINAL_TYPE(MgWhyBox, mg_why_box, MG_TYPE_PANE)

static void show_reason(MgWhyBox *self)
{
    const MgWhy *why = mg_get_why(mg_pane_at(self));
    gtk_widget_set_visible(self->box, why != NULL);
    if (why == NULL)
        return;
    const size_t place = mg_why_find(why, *mg_get_item(mg_pane_at(self)));
    g_autofree char *sentence = mg_why_dup_sentence(why, place);
    gtk_label_set_text(self->reason, sentence);
    gtk_widget_set_visible(self->buttons, place + 1 < why->chain.length);
}

static void mg_why_box_class_init(MgWhyBoxClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_reason, &mg_why_result, &mg_item_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "why-box.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgWhyBox, box);
    gtk_widget_class_bind_template_child(widget_class, MgWhyBox, reason);
    gtk_widget_class_bind_template_child(widget_class, MgWhyBox, buttons);
}

static void mg_why_box_init(MgWhyBox *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
