#include "app/overview/mg-model-controls.h"

#include "aggregate/mg-sources.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-opening.h"
#include "study/mg-zooming.h"
#include "study/results/mg-aggregate-results.h"

#define TRACK_CHARACTERS 16
#define MAX_TRACKS_OFFERED 200
#define MAX_DEPTHS_OFFERED 64

struct _MgModelControls {
    MgPane parent_instance;
    GtkDropDown *mode;
    GtkSpinButton *slices;
    GtkDropDown *measure;
    GtkDropDown *complexity;
    GtkLabel *choices;
    GtkDropDown *track;
    GtkDropDown *depth;
    GtkDropDown *hierarchy;
    GtkEditable *pattern;
    MgMeasure measures[MG_MEASURE_TABLE]; /* those on offer */
    GStrv tracks;
    bool is_showing;
};

G_DEFINE_FINAL_TYPE(MgModelControls, mg_model_controls, MG_TYPE_PANE)

static void request(MgModelControls *self, const MgSetting *setting, const char *text)
{
    if (!self->is_showing && mg_pane_is_live(self))
        mg_session_set(mg_pane_get_session(self), setting, (const char *[]){text, NULL});
}

static void request_mode(MgModelControls *self)
{
    request(self, &mg_mode_setting, mg_mode_get_name(gtk_drop_down_get_selected(self->mode)));
}

static void request_slices(MgModelControls *self)
{
    g_autofree char *count = g_strdup_printf("%d", gtk_spin_button_get_value_as_int(self->slices));
    request(self, &mg_slices_setting, count);
}

static void request_measure(MgModelControls *self)
{
    const guint selected = gtk_drop_down_get_selected(self->measure);
    if (selected != GTK_INVALID_LIST_POSITION)
        request(self, &mg_measure_setting, mg_measure_get_name(self->measures[selected]));
}

static void request_complexity(MgModelControls *self)
{
    request(self, &mg_complexity_setting,
            mg_complexity_setting.words[gtk_drop_down_get_selected(self->complexity)]);
}

static void request_track(MgModelControls *self)
{
    const guint selected = gtk_drop_down_get_selected(self->track);
    if (selected != GTK_INVALID_LIST_POSITION)
        request(self, &mg_track_setting, selected > 0 ? self->tracks[selected - 1] : NULL);
}

static void request_depth(MgModelControls *self)
{
    const guint selected = gtk_drop_down_get_selected(self->depth);
    g_autofree char *depth = g_strdup_printf("%u", selected - 1);
    if (selected != GTK_INVALID_LIST_POSITION)
        request(self, &mg_depth_setting, selected > 0 ? depth : NULL);
}

static void request_hierarchy(MgModelControls *self)
{
    request(self, &mg_hierarchy_setting,
            mg_hierarchy_setting.words[gtk_drop_down_get_selected(self->hierarchy)]);
}

static void request_pattern(MgModelControls *self)
{
    const char *text = gtk_editable_get_text(self->pattern);
    request(self, &mg_name_pattern_setting, *text != '\0' ? text : NULL);
}

/* A menu with nothing to choose is hidden, and its label with it. */
static void offer(GtkDropDown *menu, GtkStringList *labels, guint selected, guint least)
{
    GListModel *earlier = gtk_drop_down_get_model(menu);
    guint n_same = 0;
    while (earlier != NULL && gtk_string_list_get_string(labels, n_same) != NULL &&
           g_strcmp0(gtk_string_list_get_string(labels, n_same),
                     gtk_string_list_get_string(GTK_STRING_LIST(earlier), n_same)) == 0)
        n_same++;
    /* New items make new widgets, which is slow. */
    if (earlier == NULL || n_same < MAX(g_list_model_get_n_items(earlier),
                                        g_list_model_get_n_items(G_LIST_MODEL(labels))))
        gtk_drop_down_set_model(menu, G_LIST_MODEL(labels));
    gtk_drop_down_set_selected(menu, selected);
    gtk_widget_set_visible(GTK_WIDGET(menu),
                           g_list_model_get_n_items(G_LIST_MODEL(labels)) >= least);
}

static void show_measures(MgModelControls *self, const MgModel *model)
{
    const MgGraph *graph = mg_get_graph(mg_pane_at(self));
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    guint count = 0;
    guint selected = 0;
    for (MgMeasure measure = MG_MEASURE_STATE; measure < MG_MEASURE_TABLE; measure++) {
        if (mg_trace_is_table(model->trace) || !mg_measure_applies(measure, model->trace) ||
            (mg_measure_needs_amounts(measure) &&
             (graph == NULL || !mg_graph_has_dependencies(graph))))
            continue;
        selected = measure == model->measure ? count : selected;
        self->measures[count++] = measure;
        gtk_string_list_append(labels, mg_measure_get_label(measure));
    }
    offer(self->measure, labels, selected, 1);
}

static void show_tracks(MgModelControls *self, const MgModel *model, const char *chosen)
{

    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    gtk_string_list_append(labels,
                           mg_measure_is_of_states(model->measure) ? _("Busiest") : _("All"));
    g_strfreev(self->tracks);
    self->tracks = mg_sources_dup_tracks(model->trace, model->measure);
    guint selected = 0;
    for (guint i = 0; i < MAX_TRACKS_OFFERED && self->tracks[i] != NULL; i++) {
        gtk_string_list_take(labels, mg_text_dup_shortened(self->tracks[i], TRACK_CHARACTERS));
        selected = g_strcmp0(self->tracks[i], chosen) == 0 ? i + 1 : selected;
    }
    offer(self->track, labels, selected, 3);
}

static void show_depths(MgModelControls *self, const MgInputs *inputs)
{
    const MgIndex *index = mg_get_index(inputs);
    const uint32_t chosen = mg_get_shape(inputs)->n_depths;
    uint32_t n_depths = 0;
    for (size_t i = 0; i < index->lane_starts[index->trace->n_resources] &&
                       mg_measure_is_of_states(mg_get_model(inputs)->measure);
         i++)
        n_depths = MAX(n_depths, index->lanes[i].n_stripes);
    g_autoptr(GtkStringList) labels = gtk_string_list_new((const char *[]){_("Innermost"), NULL});
    for (uint32_t depth = 0; depth + 1 < MIN(n_depths, MAX_DEPTHS_OFFERED); depth++)
        gtk_string_list_take(labels, depth > 0 ? g_strdup_printf(_("Depth %u"), depth)
                                               : g_strdup(_("Outermost")));
    offer(self->depth, labels, chosen < n_depths ? chosen : 0, 2);
}

/* Only once no change is under way, or the controls would jump back meanwhile. */
static void show_model(MgModelControls *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgModelOptions *options = mg_get_shape(inputs);
    if (mg_session_get_wanted(mg_pane_get_session(self)) != inputs->study)
        return;
    self->is_showing = true;
    gtk_drop_down_set_selected(self->mode, mg_get_quality(inputs)->mode);
    gtk_spin_button_set_value(self->slices, mg_get_model(inputs)->n_slices);
    gtk_widget_set_sensitive(GTK_WIDGET(self->slices), !mg_trace_is_table(mg_get_trace(inputs)));
    gtk_drop_down_set_selected(self->complexity, mg_get_quality(inputs)->complexity);
    show_measures(self, mg_get_model(inputs));
    show_tracks(self, mg_get_model(inputs), options->track);
    show_depths(self, inputs);
    gtk_drop_down_set_selected(self->hierarchy, options->hierarchy);
    gtk_widget_set_visible(GTK_WIDGET(self->pattern), options->hierarchy == MG_HIERARCHY_NAMES);
    gtk_editable_set_text(self->pattern,
                          options->name_pattern != NULL ? options->name_pattern : "");
    self->is_showing = false;
}

static void show_choices(MgModelControls *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    g_autofree char *text =
        mg_describe_choices(mg_get_quality(inputs), mg_is_level_automatic(inputs));
    if (strcmp(text, gtk_label_get_text(self->choices)) != 0)
        gtk_label_set_text(self->choices, text);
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
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_model, &mg_activity_result),
        MG_FOLLOW(show_model, &mg_graph_result),
        {(MgFollowFunc)show_choices, {{&mg_quality_result}, {&mg_p_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = mg_model_controls_dispose;
    mg_pane_class_set_up(klass, "model-controls.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, mode);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, slices);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, measure);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, track);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, complexity);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, choices);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, depth);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, hierarchy);
    gtk_widget_class_bind_template_child(widget_class, MgModelControls, pattern);
    gtk_widget_class_bind_template_callback(widget_class, request_mode);
    gtk_widget_class_bind_template_callback(widget_class, request_slices);
    gtk_widget_class_bind_template_callback(widget_class, request_measure);
    gtk_widget_class_bind_template_callback(widget_class, request_track);
    gtk_widget_class_bind_template_callback(widget_class, request_complexity);
    gtk_widget_class_bind_template_callback(widget_class, request_depth);
    gtk_widget_class_bind_template_callback(widget_class, request_hierarchy);
    gtk_widget_class_bind_template_callback(widget_class, request_pattern);
}

static void mg_model_controls_init(MgModelControls *self)
{
    self->is_showing = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_range(self->slices, 1, MG_MAX_SLICES);
}
