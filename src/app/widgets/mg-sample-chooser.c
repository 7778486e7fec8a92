#include "app/widgets/mg-sample-chooser.h"

#include "base/mg-text.h"
#include "study/mg-zooming.h"
#include "study/results/mg-trace-results.h"

#define TYPE_CHARACTERS 24

struct _MgSampleChooser {
    MgPane parent_instance;
    GtkDropDown *types;
    bool is_listing;
};

G_DEFINE_FINAL_TYPE(MgSampleChooser, mg_sample_chooser, MG_TYPE_PANE)

static void request_type(MgSampleChooser *self)
{
    const MgTrace *trace = self->is_listing ? NULL : mg_pane_get(self, &mg_trace_result);
    const guint chosen = gtk_drop_down_get_selected(self->types);
    if (trace != NULL && trace->sample_types != NULL && chosen < g_strv_length(trace->sample_types))
        mg_session_set_text(mg_pane_get_session(self), &mg_sample_type_setting,
                            trace->sample_types[chosen]);
}

static void list_types(MgSampleChooser *self)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(self));
    const guint count = trace->sample_types != NULL ? g_strv_length(trace->sample_types) : 0;
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (guint i = 0; i < count; i++)
        gtk_string_list_take(names, mg_text_dup_shortened(trace->sample_types[i], TYPE_CHARACTERS));
    self->is_listing = true;
    gtk_drop_down_set_model(self->types, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->types, trace->sample_type);
    self->is_listing = false;
    gtk_widget_set_visible(GTK_WIDGET(self->types), count > 1);
}

static void mg_sample_chooser_class_init(MgSampleChooserClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(list_types, &mg_trace_result),
        {NULL},
    };
    MG_PANE_CLASS(klass)->followers = followers;
}

static void mg_sample_chooser_init(MgSampleChooser *self)
{
    self->types = g_object_new(GTK_TYPE_DROP_DOWN, "valign", GTK_ALIGN_CENTER, "visible", FALSE,
                               "tooltip-text", _("Type of sample"), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->types), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Type of sample"), -1);
    g_signal_connect_swapped(self->types, "notify::selected", G_CALLBACK(request_type), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->types));
}
