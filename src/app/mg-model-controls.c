#include "app/mg-model-controls.h"

#include "aggregate/mg-sources.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define TRACK_CHARACTERS 16
#define MAX_TRACKS_OFFERED 200

struct _MgModelControls {
    AdwBin parent_instance;
    GtkDropDown *mode;
    GtkSpinButton *slices;
    GtkDropDown *measure;
    GtkDropDown *track;
    MgMeasure measures[MG_MEASURE_TABLE]; /* those on offer */
    GStrv tracks;
    bool is_showing;
};

G_DEFINE_FINAL_TYPE(MgModelControls, mg_model_controls, ADW_TYPE_BIN)

static void request(MgModelControls *self, const char *action, GVariant *value)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(value);
    if (!self->is_showing)
        gtk_widget_activate_action_variant(GTK_WIDGET(self), action, owned);
}

static void request_mode(MgModelControls *self)
{
    request(self, "win.mode",
            g_variant_new_string(mg_mode_get_name(gtk_drop_down_get_selected(self->mode))));
}

static void request_slices(MgModelControls *self)
{
    request(self, "win.slices",
            g_variant_new_int32(gtk_spin_button_get_value_as_int(self->slices)));
}

static void request_measure(MgModelControls *self)
{
    const guint selected = gtk_drop_down_get_selected(self->measure);
    if (selected != GTK_INVALID_LIST_POSITION)
        request(self, "win.measure",
                g_variant_new_string(mg_measure_get_name(self->measures[selected])));
}

static void request_track(MgModelControls *self)
{
    const guint selected = gtk_drop_down_get_selected(self->track);
    if (selected != GTK_INVALID_LIST_POSITION)
        request(self, "win.track",
                g_variant_new_string(selected > 0 ? self->tracks[selected - 1] : ""));
}

/* A menu with nothing to choose is hidden, and its label with it. */
static void offer(GtkDropDown *menu, GtkStringList *labels, guint selected, guint least)
{
    gtk_drop_down_set_model(menu, G_LIST_MODEL(labels));
    gtk_drop_down_set_selected(menu, selected);
    gtk_widget_set_visible(GTK_WIDGET(menu),
                           g_list_model_get_n_items(G_LIST_MODEL(labels)) >= least);
}

static void show_measures(MgModelControls *self, const MgModel *model)
{
    static const char *const names[] = {[MG_MEASURE_STATE] = N_("Time in states"),
                                        [MG_MEASURE_MEAN_STATE] = N_("Mean state length"),
                                        [MG_MEASURE_EVENTS] = N_("Event counts"),
                                        [MG_MEASURE_VARIABLE] = N_("Variables")};
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    guint count = 0;
    guint selected = 0;
    for (MgMeasure measure = MG_MEASURE_STATE; measure <= MG_MEASURE_VARIABLE; measure++) {
        if (mg_trace_is_table(model->trace) || !mg_measure_applies(measure, model->trace))
            continue;
        selected = measure == model->measure ? count : selected;
        self->measures[count++] = measure;
        gtk_string_list_append(labels, _(names[measure]));
    }
    offer(self->measure, labels, selected, 1);
}

static void show_tracks(MgModelControls *self, const MgModel *model, const char *chosen)
{
    const bool is_of_states =
        model->measure == MG_MEASURE_STATE || model->measure == MG_MEASURE_MEAN_STATE;
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    gtk_string_list_append(labels, is_of_states ? _("Busiest") : _("All"));
    g_strfreev(self->tracks);
    self->tracks = mg_sources_dup_tracks(model->trace, model->measure);
    guint selected = 0;
    for (guint i = 0; i < MAX_TRACKS_OFFERED && self->tracks[i] != NULL; i++) {
        gtk_string_list_take(labels, mg_text_dup_shortened(self->tracks[i], TRACK_CHARACTERS));
        selected = g_strcmp0(self->tracks[i], chosen) == 0 ? i + 1 : selected;
    }
    offer(self->track, labels, selected, 3);
}

void mg_model_controls_show(MgModelControls *self, const MgAnalysis *analysis)
{
    self->is_showing = true;
    gtk_drop_down_set_selected(self->mode, analysis->quality->mode);
    gtk_widget_set_sensitive(GTK_WIDGET(self->mode), !mg_trace_is_profile(analysis->trace));
    gtk_spin_button_set_value(self->slices, analysis->model->n_slices);
    gtk_widget_set_sensitive(GTK_WIDGET(self->slices), !mg_trace_is_table(analysis->trace));
    show_measures(self, analysis->model);
    show_tracks(self, analysis->model, analysis->choices->track);
    self->is_showing = false;
}

static void mg_model_controls_dispose(GObject *object)
{
    MgModelControls *self = MG_MODEL_CONTROLS(object);
    self->is_showing = true; /* menus that lose their items must ask for nothing */
    G_OBJECT_CLASS(mg_model_controls_parent_class)->dispose(object);
    g_clear_pointer(&self->tracks, g_strfreev);
}

static void mg_model_controls_class_init(MgModelControlsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_model_controls_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                MG_RESOURCE_PREFIX "/model-controls.ui");
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, mode);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, slices);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, measure);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, track);
    gtk_widget_class_bind_template_callback(widget_class, request_mode);
    gtk_widget_class_bind_template_callback(widget_class, request_slices);
    gtk_widget_class_bind_template_callback(widget_class, request_measure);
    gtk_widget_class_bind_template_callback(widget_class, request_track);
}

static void mg_model_controls_init(MgModelControls *self)
{
    self->is_showing = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_range(self->slices, 1, MG_MAX_SLICES);
}
