#include "app/shell/mg-figure-dialog.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "study/results/mg-look-settings.h"

struct _MgFigureDialog {
    AdwWindow parent_instance;
    GtkEditable *size;
    GtkEditable *font;
    GtkEditable *heading;
    GtkSwitch *legend;
    GtkLabel *message;
    MgSession *session; /* of the window, with which the dialog goes */
};

G_DEFINE_FINAL_TYPE(MgFigureDialog, mg_figure_dialog, ADW_TYPE_WINDOW)

static void apply(MgFigureDialog *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MgStudy) trial = mg_study_dup(mg_session_get_wanted(self->session));
    if (!mg_study_set_text(trial, &mg_paper_size_setting, gtk_editable_get_text(self->size),
                           &error) ||
        !mg_study_set_text(trial, &mg_font_size_setting, gtk_editable_get_text(self->font),
                           &error)) {
        mg_label_set_from_trace(self->message, error->message);
        gtk_widget_set_css_classes(GTK_WIDGET(self->message), (const char *[]){"error", NULL});
        return;
    }
    mg_study_set_text(trial, &mg_title_setting, gtk_editable_get_text(self->heading), NULL);
    mg_study_set_switch(trial, &mg_no_legend_setting, !gtk_switch_get_active(self->legend));
    mg_study_copy_choices(mg_session_edit(self->session), trial);
    mg_session_commit(self->session);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void show_text(GtkEditable *entry, const MgInputs *inputs, const MgSetting *setting)
{
    gtk_editable_set_text(entry, mg_is_set(inputs, setting) ? mg_get_text(inputs, setting) : "");
}

void mg_figure_dialog_present(GtkWindow *window, MgSession *session)
{
    g_return_if_fail(GTK_IS_WINDOW(window) && session != NULL);
    MgFigureDialog *self = g_object_new(MG_TYPE_FIGURE_DIALOG, "transient-for", window, NULL);
    const MgInputs *inputs = MG_AT(mg_session_get_wanted(session), 0);
    self->session = session;
    show_text(self->size, inputs, &mg_paper_size_setting);
    show_text(self->font, inputs, &mg_font_size_setting);
    show_text(self->heading, inputs, &mg_title_setting);
    gtk_switch_set_active(self->legend, !mg_get_switch(inputs, &mg_no_legend_setting));
    gtk_window_present(GTK_WINDOW(self));
}

static void mg_figure_dialog_class_init(MgFigureDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/figure-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, MgFigureDialog, size);
    gtk_widget_class_bind_template_child(widget_class, MgFigureDialog, font);
    gtk_widget_class_bind_template_child(widget_class, MgFigureDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, MgFigureDialog, legend);
    gtk_widget_class_bind_template_child(widget_class, MgFigureDialog, message);
    gtk_widget_class_bind_template_callback(widget_class, apply);
}

static void mg_figure_dialog_init(MgFigureDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->size));
}
