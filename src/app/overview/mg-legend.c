#include "app/overview/mg-legend.h"

#include "app/overview/mg-group-editor.h"
#include "app/overview/mg-hover.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "compare/mg-filter.h"
#include "derive/mg-kind-names.h"
#include "draw/views/mg-overview-views.h"
#include "report/mg-describe.h"
#include "study/mg-zooming.h"
#include "study/results/mg-look-settings.h"

#include <math.h>

#define MAX_KINDS_OFFERED 40
#define KIND_CHARACTERS 20
#define LEAST_FILL_FOR_SHARES 0.1

typedef enum {
    CHECK,
    SWATCH,
    NAME,
    SHARE,
} LegendCell;

struct _MgLegend {
    MgPane parent_instance;
    GtkDropDown *colour_by;
    GtkDropDown *colour_kind;
    GStrv offered; /* the kinds in that menu */
    bool is_showing;
    GtkEditable *filter;
    MgRowList *list;
    GtkBox *keys;
    MG_VECTOR(uint32_t) kinds; /* those listed, largest first */
    MG_VECTOR(MgRunId) runs;   /* whose model each is of */
    GtkLabel *basis;
    size_t n_own;     /* the rest are later runs' alone, and only shown */
    char *recoloured; /* the name of the kind whose colour is being chosen */
};

G_DEFINE_FINAL_TYPE(MgLegend, mg_legend, MG_TYPE_PANE)

static const MgModel *get_model(MgLegend *self)
{
    return mg_get_model(mg_pane_at(self));
}

static void create_row(void *owner, GtkBox *row)
{
    gtk_box_append(row, mg_tick_new());
    gtk_box_append(row, mg_swatch_new());
    gtk_box_append(row, mg_cell_label_new(false));
    gtk_box_append(row, g_object_new(GTK_TYPE_LABEL, "css-classes",
                                     (const char *[]){"dim-label", "numeric", NULL}, NULL));
}

static double get_basis(const MgModel *model)
{
    return mg_area_get_basis(model, (MgArea){0, model->n_nodes, 0, model->n_slices - 1},
                             model->total);
}

/* Where nearly all time is in no state, every share would be next to nothing. */
static bool is_mostly_empty(const MgModel *model)
{
    return model->total < LEAST_FILL_FOR_SHARES * get_basis(model);
}

static char *describe_total(const MgModel *model, uint32_t kind)
{
    const double total = model->kinds[kind].total;
    return is_mostly_empty(model) ? mg_time_format((MgTime)MIN(total, 0x1p62))
                                  : mg_text_format_percent(total / get_basis(model));
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    MgLegend *self = owner;
    if (!mg_pane_is_live(self))
        return;
    const MgInputs *inputs = MG_IN_RUN(mg_pane_at(self), self->runs.items[index]);
    const MgModel *model = mg_get_model(inputs);
    const uint32_t kind = self->kinds.items[index];
    if (model == NULL || kind >= model->n_kinds + model->n_hidden_kinds)
        return;
    g_autofree char *run = mg_run_dup_label(inputs->run);
    gtk_widget_set_opacity(mg_row_get_cell(row, CHECK), index < self->n_own);
    g_autofree char *share = index >= self->n_own    ? g_strdup_printf(_("in %s"), run)
                             : kind < model->n_kinds ? describe_total(model, kind)
                                                     : g_strdup(_("hidden"));
    mg_tick_set(mg_row_get_cell(row, CHECK), kind < model->n_kinds, model->kinds[kind].name);
    mg_swatch_set_colour(mg_row_get_cell(row, SWATCH), mg_get_palette(inputs)->of_model_kind[kind]);
    mg_label_set_from_trace(mg_row_get_cell(row, NAME), model->kinds[kind].name);
    mg_label_set_from_trace(mg_row_get_cell(row, SHARE), share);
    gtk_widget_set_tooltip_text(mg_row_get_cell(row, NAME),
                                gtk_label_get_text(GTK_LABEL(mg_row_get_cell(row, NAME))));
}

static void list_other_kinds(MgLegend *self)
{
    const MgModel *model = get_model(self);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t kind = 0; kind < model->n_kinds + model->n_hidden_kinds; kind++)
        g_hash_table_add(names, mg_kind_dup_common_name(model->kinds[kind].name));
    for (MgRunId run = 1; run < mg_count_runs(mg_pane_at(self)); run++) {
        const MgModel *other = mg_get_model(MG_IN_RUN(mg_pane_at(self), run));
        for (uint32_t kind = 0; kind < other->n_kinds; kind++) {
            if (!g_hash_table_add(names, mg_kind_dup_common_name(other->kinds[kind].name)) ||
                !mg_name_is_listed(other->kinds[kind].name, gtk_editable_get_text(self->filter)))
                continue;
            mg_vector_push(&self->kinds, kind);
            mg_vector_push(&self->runs, run);
        }
    }
}

static void list_kinds(MgLegend *self)
{
    if (!mg_pane_is_live(self))
        return;
    const MgModel *model = get_model(self);
    g_autofree uint32_t *order = mg_model_dup_kinds_by_total(model);
    self->kinds.length = self->runs.length = 0;
    for (uint32_t i = 0; i < model->n_kinds + model->n_hidden_kinds; i++) {
        if (mg_name_is_listed(model->kinds[order[i]].name, gtk_editable_get_text(self->filter)))
            mg_vector_push(&self->kinds, order[i]);
    }
    self->n_own = self->kinds.length;
    while (self->runs.length < self->n_own)
        mg_vector_push(&self->runs, 0);
    if (mg_count_runs(mg_pane_at(self)) > 1)
        list_other_kinds(self);
    gtk_label_set_text(self->basis, !mg_model_is_of_time(model) ? _("Shares of the picture’s total")
                                    : is_mostly_empty(model)
                                        ? _("Times in the picture")
                                        : _("Shares of all the time in the picture"));
    mg_row_list_set_count(self->list, self->kinds.length);
}

typedef enum {
    FLIP,
    HIDE,
    KEEP_ONLY,
} KindChange;

/* Whatever patterns hid kinds before, the result names each hidden kind. */
static void change_kinds(MgLegend *self, const uint32_t *kinds, size_t count, KindChange change)
{
    const MgModel *model = get_model(self);
    const MgModelOptions *options =
        mg_get_shape(MG_AT(mg_session_get_wanted(mg_pane_get_session(self)), 0));
    MgKindMap map;
    mg_kind_map_init(&map, model->trace, model->kind_map.own, options->groups, options->kinds,
                     options->hidden_kinds);
    const uint32_t n_keys = map.n_kinds;
    g_autofree bool *is_named = g_new0(bool, n_keys + 1);
    for (size_t i = 0; i < count; i++)
        is_named[map.fates[model->kinds[kinds[i]].key].key] = true;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (MgKindId key = 0; key < n_keys; key++) {
        const bool was_hidden = map.fates[key].is_hidden;
        const bool is_hidden = change == KEEP_ONLY ? !is_named[key]
                               : change == HIDE    ? was_hidden || is_named[key]
                                                   : was_hidden != is_named[key];
        g_autofree char *literal = is_hidden && map.fates[key].key == key
                                       ? mg_pattern_dup_literal(mg_kind_map_get_name(&map, key))
                                       : NULL;
        if (literal != NULL)
            g_strv_builder_add(builder, literal);
    }
    mg_kind_map_clear(&map);
    g_auto(GStrv) hidden = g_strv_builder_end(builder);
    mg_study_set(mg_session_edit(mg_pane_get_session(self)), &mg_kind_setting, NULL, NULL);
    mg_session_set(mg_pane_get_session(self), &mg_hide_kind_setting, (const char *const *)hidden);
}

static void take_colour(MgLegend *self, int response, GtkColorChooser *dialog)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(dialog, &colour);
    gtk_window_destroy(GTK_WINDOW(dialog));
    if (response != GTK_RESPONSE_OK || !mg_pane_is_live(self))
        return;
    mg_study_set_colour(mg_session_edit(mg_pane_get_session(self)), self->recoloured,
                        (MgColour)(lroundf(255 * colour.red) << 16 |
                                   lroundf(255 * colour.green) << 8 | lroundf(255 * colour.blue)));
    mg_session_commit(mg_pane_get_session(self));
}

static void choose_colour(MgLegend *self, uint32_t kind)
{
    const MgColour colour = mg_get_palette(mg_pane_at(self))->of_model_kind[kind];
    g_free(self->recoloured);
    self->recoloured = g_strdup(get_model(self)->kinds[kind].name);
    g_autofree char *name = mg_text_dup_shortened(self->recoloured, 40);
    g_autofree char *title = g_strdup_printf(_("Colour of %s"), name);
    GtkWidget *dialog =
        gtk_color_chooser_dialog_new(title, GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))));
    const GdkRGBA current = mg_colour_to_rgba(colour);
    g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, "use-alpha", FALSE, "rgba",
                 &current, NULL);
    g_signal_connect_object(dialog, "response", G_CALLBACK(take_colour), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void activate_row(void *owner, size_t index, int cell, guint key)
{
    MgLegend *self = owner;
    if (index >= self->n_own)
        return;
    if (cell == SWATCH || key == GDK_KEY_Return)
        choose_colour(self, self->kinds.items[index]);
    else if (key == 0 || key == GDK_KEY_space)
        change_kinds(self, &self->kinds.items[index], 1, FLIP);
}

static void change_listed(GtkWidget *widget, const char *action, GVariant *unused)
{
    MgLegend *self = MG_LEGEND(widget);
    if (g_str_has_suffix(action, "show-all")) {
        mg_study_set(mg_session_edit(mg_pane_get_session(self)), &mg_kind_setting, NULL, NULL);
        mg_session_set(mg_pane_get_session(self), &mg_hide_kind_setting, NULL);
    } else {
        change_kinds(self, self->kinds.items, self->n_own,
                     g_str_has_suffix(action, "hide") ? HIDE : KEEP_ONLY);
    }
}

static void request_colour_by(MgLegend *self)
{
    if (!self->is_showing && mg_pane_is_live(self))
        mg_session_set(
            mg_pane_get_session(self), &mg_colour_by_setting,
            (const char *[]){
                mg_colour_by_setting.words[gtk_drop_down_get_selected(self->colour_by)], NULL});
}

static void request_colour_kind(MgLegend *self)
{
    const guint selected = gtk_drop_down_get_selected(self->colour_kind);
    if (!self->is_showing && mg_pane_is_live(self) && selected != GTK_INVALID_LIST_POSITION)
        mg_session_set(mg_pane_get_session(self), &mg_colour_kind_setting,
                       (const char *[]){selected > 0 ? self->offered[selected - 1] : NULL, NULL});
}

/* The run's largest kinds, and the chosen one. */
static GStrv dup_offer(const MgModel *whole, const char *chosen)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (uint32_t kind = 0; kind < MIN(whole->n_kinds, MAX_KINDS_OFFERED); kind++) {
        g_strv_builder_add(builder, whole->kinds[kind].name);
        chosen = g_strcmp0(chosen, whole->kinds[kind].name) != 0 ? chosen : NULL;
    }
    if (chosen != NULL)
        g_strv_builder_add(builder, chosen);
    return g_strv_builder_end(builder);
}

static void offer_kinds(MgLegend *self, MgColourBy by)
{
    const char *chosen = mg_get_text(mg_pane_at(self), &mg_colour_kind_setting);
    const char *first = by == MG_COLOUR_BY_SHARE ? _("The largest kind") : _("All kinds together");
    g_auto(GStrv) earlier = self->offered;
    self->offered = dup_offer(mg_get_whole(mg_pane_at(self)), chosen);
    g_autoptr(GtkStringList) labels = gtk_string_list_new((const char *[]){first, NULL});
    guint selected = 0;
    for (guint i = 0; self->offered[i] != NULL; i++) {
        gtk_string_list_take(labels, mg_text_dup_shortened(self->offered[i], KIND_CHARACTERS));
        selected = g_strcmp0(chosen, self->offered[i]) == 0 ? i + 1 : selected;
    }
    /* The menu may be in the middle of telling its own choice. */
    GtkStringList *shown = GTK_STRING_LIST(gtk_drop_down_get_model(self->colour_kind));
    if (earlier == NULL || strcmp(gtk_string_list_get_string(shown, 0), first) != 0 ||
        !g_strv_equal((const char *const *)earlier, (const char *const *)self->offered))
        gtk_drop_down_set_model(self->colour_kind, G_LIST_MODEL(labels));
    gtk_drop_down_set_selected(self->colour_kind, selected);
}

static void show_colouring(MgLegend *self)
{
    const MgColourBy by = mg_get_count(mg_pane_at(self), &mg_colour_by_setting);
    const bool has_kind = by == MG_COLOUR_BY_SHARE || by == MG_COLOUR_BY_DIFFERENCE;
    self->is_showing = true;
    gtk_drop_down_set_selected(self->colour_by, by);
    gtk_widget_set_visible(GTK_WIDGET(self->colour_kind), has_kind);
    if (has_kind)
        offer_kinds(self, by);
    self->is_showing = false;
}

static void lay_out_key(MgDrawList *list, const MgTheme *theme, MgRect bounds, void *key)
{
    mg_key_draw_swatch(list, theme, GPOINTER_TO_UINT(key), bounds);
}

static void show_keys(MgLegend *self)
{
    const MgKeys keys = mg_get_keys(mg_pane_at(self));
    for (MgKey key = 0; key < MG_N_KEYS; key++)
        gtk_widget_set_visible(mg_row_get_cell(GTK_WIDGET(self->keys), key),
                               (keys >> key & 1) != 0);
}

static void mg_legend_finalize(GObject *object)
{
    MgLegend *self = MG_LEGEND(object);
    g_free(self->kinds.items);
    g_free(self->runs.items);
    g_strfreev(self->offered);
    g_free(self->recoloured);
    G_OBJECT_CLASS(mg_legend_parent_class)->finalize(object);
}

static void mg_legend_class_init(MgLegendClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW_EVERY_RUN(list_kinds, &mg_palette_result),
        MG_FOLLOW_EVERY_RUN(show_keys, &mg_overview_keys_result, &mg_detail_keys_result),
        {(MgFollowFunc)show_colouring,
         {{&mg_whole_result}, {&mg_colour_by_setting, &mg_colour_kind_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_legend_finalize;
    gtk_widget_class_install_action(widget_class, "kinds.show-all", NULL, change_listed);
    gtk_widget_class_install_action(widget_class, "kinds.keep-only", NULL, change_listed);
    gtk_widget_class_install_action(widget_class, "kinds.hide", NULL, change_listed);
    g_type_ensure(MG_TYPE_GROUP_EDITOR);
    g_type_ensure(MG_TYPE_ROW_LIST);
    mg_pane_class_set_up(klass, "legend.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, filter);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, list);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, basis);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, keys);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, colour_by);
    gtk_widget_class_bind_template_child(widget_class, MgLegend, colour_kind);
    gtk_widget_class_bind_template_callback(widget_class, request_colour_by);
    gtk_widget_class_bind_template_callback(widget_class, request_colour_kind);
    gtk_widget_class_bind_template_callback(widget_class, list_kinds);
}

static void mg_legend_init(MgLegend *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const MgRowType type = {create_row, fill_row, activate_row};
    mg_row_list_set_type(self->list, &type, self);
    for (MgKey key = 0; key < MG_N_KEYS; key++) {
        GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
        gtk_box_append(GTK_BOX(row), mg_swatch_new());
        gtk_box_append(GTK_BOX(row), mg_paragraph_new(mg_key_get_text(key), "caption"));
        mg_canvas_set_layout(MG_CANVAS(gtk_widget_get_first_child(row)), lay_out_key,
                             GUINT_TO_POINTER(key));
        gtk_box_append(self->keys, row);
    }
}
