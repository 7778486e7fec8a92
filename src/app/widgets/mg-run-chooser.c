#include "app/widgets/mg-run-chooser.h"

#include "compare/mg-filter.h"
#include "study/results/mg-trace-results.h"

struct _MgRunChooser {
    MgPane parent_instance;
    GtkDropDown *runs;
    bool is_listing;
};

G_DEFINE_FINAL_TYPE(MgRunChooser, mg_run_chooser, MG_TYPE_PANE)

static void take_run(MgRunChooser *self)
{
    if (!self->is_listing)
        mg_pane_set_run(
            gtk_widget_get_ancestor(gtk_widget_get_parent(GTK_WIDGET(self)), MG_TYPE_PANE),
            gtk_drop_down_get_selected(self->runs));
}

static void list_runs(MgRunChooser *self)
{
    const uint32_t n_runs = mg_count_runs(mg_pane_at(self));
    const MgRunId run = mg_pane_get_run(self);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (MgRunId other = 0; other < n_runs; other++) {
        g_autofree char *label = mg_run_dup_label(other);
        gtk_string_list_take(names, g_strdup_printf(_("Run %s"), label));
    }
    self->is_listing = true;
    gtk_drop_down_set_model(self->runs, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->runs, run < n_runs ? run : 0);
    self->is_listing = false;
    gtk_widget_set_visible(GTK_WIDGET(self->runs), n_runs > 1);
    take_run(self);
}

static void mg_run_chooser_class_init(MgRunChooserClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW_EVERY_RUN(list_runs, &mg_trace_result),
        {NULL},
    };
    MG_PANE_CLASS(klass)->followers = followers;
}

static void mg_run_chooser_init(MgRunChooser *self)
{
    self->runs = g_object_new(GTK_TYPE_DROP_DOWN, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->runs), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Run on show"), -1);
    g_signal_connect_swapped(self->runs, "notify::selected", G_CALLBACK(take_run), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->runs));
}
