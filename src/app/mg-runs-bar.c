#include "app/mg-runs-bar.h"

#include "app/mg-parts.h"
#include "app/mg-repairs-button.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe.h"

struct _MgRunsBar {
    MgPane parent_instance;
    GtkEditable *shift;
    GtkLabel *first_name;
    GtkLabel *first_facts;
    GtkLabel *second_name;
    GtkLabel *second_facts;
    MgRepairsButton *repairs;
};

G_DEFINE_FINAL_TYPE(MgRunsBar, mg_runs_bar, MG_TYPE_PANE)

static void show_shift(MgRunsBar *self)
{
    if (!mg_pane_is_live(self))
        return;
    const char *text = mg_choices_get_text(mg_pane_get_document(self)->wanted, MG_SET_SHIFT);
    gtk_editable_set_text(self->shift, text != NULL ? text : "");
}

static void take_shift(MgRunsBar *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.shift", "s",
                               gtk_editable_get_text(self->shift));
}

static char *describe_run(const MgDocument *document)
{
    if (document->state == MG_DOCUMENT_LOADING) {
        const double fraction = mg_progress_get_fraction(mg_job_get_progress(document->job));
        g_autofree char *percent =
            fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
        return g_strdup_printf(_("Opening… %s"), percent);
    }
    if (document->state != MG_DOCUMENT_READY)
        return g_strdup("");
    const size_t n_parts = document->exploration.partition->merit.n_parts;
    g_autofree char *length =
        mg_describe_range(document->analysis->trace, 0, document->analysis->trace->duration);
    g_autofree char *count = mg_text_format_count(n_parts);
    return g_strdup_printf(ngettext("%s · %s aggregate", "%s · %s aggregates", n_parts), length,
                           count);
}

static void show_run(GtkLabel *name, GtkLabel *facts, const MgDocument *document)
{
    if (document->wanted == NULL)
        return;
    g_autofree char *path = mg_import_dup_name((const char *const *)document->wanted->paths);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *title =
        g_strdup_printf(document->link.is_second ? _("B: %s") : _("A: %s"), base);
    g_autofree char *text = describe_run(document);
    mg_label_set_from_trace(name, title);
    mg_label_set_from_trace(facts, text);
}

static void follow_second(MgRunsBar *self, guint changes)
{
    const MgDocument *second = mg_pane_get_document(self)->link.partner;
    if ((changes & (MG_CHANGE_STATE | MG_CHANGE_PROGRESS | MG_CHANGE_PARTITION)) != 0)
        show_run(self->second_name, self->second_facts, second);
    if ((changes & MG_CHANGE_STATE) != 0)
        mg_repairs_button_show(self->repairs, second->state == MG_DOCUMENT_READY
                                                  ? &second->analysis->trace->repairs
                                                  : &(MgRepairs){0});
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgRunsBar *self = MG_RUNS_BAR(pane);
    if ((changes & MG_CHANGE_TRACE) != 0) {
        g_signal_handlers_disconnect_by_data(document->link.partner, self);
        g_signal_connect_object(document->link.partner, "changed", G_CALLBACK(follow_second), self,
                                G_CONNECT_SWAPPED);
        follow_second(self, MG_CHANGE_ALL);
    }
    if ((changes & MG_CHANGE_PARTITION) != 0)
        show_run(self->first_name, self->first_facts, document);
    if ((changes & MG_CHANGE_CHOICES) != 0)
        show_shift(self);
}

static void mg_runs_bar_class_init(MgRunsBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_REPAIRS_BUTTON);
    mg_pane_class_set_up(klass, "runs-bar.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, shift);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, first_name);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, first_facts);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, second_name);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, second_facts);
    gtk_widget_class_bind_template_child(widget_class, MgRunsBar, repairs);
    gtk_widget_class_bind_template_callback(widget_class, show_shift);
    gtk_widget_class_bind_template_callback(widget_class, take_shift);
}

static void mg_runs_bar_init(MgRunsBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
