#include "app/compare/mg-run-list.h"

#include "app/widgets/mg-page.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "report/mg-describe-comparison.h"
#include "study/mg-batch.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-trace-results.h"

/* The cells of a row. */
enum {
    NAME_CELL,
    MEAN_CELL,
    SIDES_CELL,
    SHOW_CELL
};

static const char sides_offered[] = {MG_SIDE_A, MG_SIDE_B, MG_SIDE_NONE};

struct _MgRunList {
    MgPane parent_instance;
    GtkListBox *rows;
    GtkLabel *heading;
    uint32_t n_rows;
    bool is_following;
};

G_DEFINE_FINAL_TYPE(MgRunList, mg_run_list, MG_TYPE_PANE)

void mg_pane_add_runs(void *pane, const GSList *files, MgGroup group)
{
    if (files == NULL || !mg_pane_is_live(pane))
        return;
    MgSession *session = mg_pane_get_session(pane);
    g_autoptr(MgStudy) trial = mg_study_dup(mg_session_get_wanted(session));
    g_autoptr(GError) error = NULL;
    uint32_t n_skipped = 0;
    bool is_sound = mg_batch_adopt_runs(trial, &error);
    for (; files != NULL && is_sound; files = files->next) {
        const char *path = g_file_peek_path(files->data);
        is_sound = path != NULL ? mg_batch_add(trial, path, group, &n_skipped, &error)
                                : mg_fail(&error, MG_ERROR_INPUT,
                                          _("Copy the trace to this computer first."));
    }
    if (!is_sound) {
        mg_session_set_notice(session, error->message);
        return;
    }
    mg_study_copy_choices(mg_session_edit(session), trial);
    mg_session_set_groups(session, NULL, NULL);
    g_autofree char *note = g_strdup_printf(
        ngettext("%u entry is hidden or no trace, and is left out.",
                 "%u entries are hidden or no traces, and are left out.", n_skipped),
        n_skipped);
    if (n_skipped > 0)
        mg_say(pane, note);
}

static const char *get_path(const MgInputs *inputs, uint32_t run)
{
    const char *const *batch = mg_get_texts(inputs, &mg_batch_setting);
    return batch != NULL ? batch[run] : *mg_get_paths(MG_IN_RUN(inputs, run));
}

void mg_pane_show_run(void *pane, uint32_t run)
{
    const MgInputs *inputs = mg_pane_at(pane);
    if (!mg_pane_is_live(pane) || run >= mg_batch_count(inputs))
        return;
    g_autofree char *path = g_strdup(get_path(inputs, run));
    if (!mg_study_has_path(inputs->study, path))
        mg_session_change_runs(mg_pane_get_session(pane), 1, (const char *[]){path, NULL});
    mg_show_page(pane, "overview");
}

static uint32_t find_run(void *cell)
{
    return (uint32_t)gtk_list_box_row_get_index(
        GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(cell, GTK_TYPE_LIST_BOX_ROW)));
}

static void take_side(MgRunList *self, GtkToggleButton *button)
{
    if (self->is_following || !mg_pane_is_live(self) || !gtk_toggle_button_get_active(button))
        return;
    size_t place = 0;
    for (GtkWidget *other = GTK_WIDGET(button);
         (other = gtk_widget_get_prev_sibling(other)) != NULL;)
        place++;
    g_return_if_fail(place < G_N_ELEMENTS(sides_offered));
    g_autofree char *sides = mg_batch_dup_sides(mg_pane_at(self));
    sides[find_run(button)] = sides_offered[place];
    mg_session_set_text(mg_pane_get_session(self), &mg_sides_setting, sides);
}

static void show_run(MgRunList *self, GtkButton *button)
{
    mg_pane_show_run(self, find_run(button));
}

static void add_row(MgRunList *self)
{
    const char *const labels[] = {_("A"), _("B"), C_("run", "Out")};
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *sides =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"linked", NULL}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", labels[i], "group",
                                         gtk_widget_get_first_child(sides), NULL);
        gtk_accessible_reset_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(take_side), self);
        gtk_box_append(GTK_BOX(sides), button);
    }
    GtkWidget *show = g_object_new(GTK_TYPE_BUTTON, "icon-name", "go-next-symbolic", "has-frame",
                                   FALSE, "tooltip-text", _("Show this run in the overview"), NULL);
    g_signal_connect_swapped(show, "clicked", G_CALLBACK(show_run), self);
    gtk_box_append(GTK_BOX(row), mg_cell_label_new(false));
    gtk_box_append(GTK_BOX(row),
                   g_object_new(GTK_TYPE_LABEL, "css-classes",
                                (const char *[]){"numeric", "dim-label", NULL}, NULL));
    gtk_box_append(GTK_BOX(row), sides);
    gtk_box_append(GTK_BOX(row), show);
    gtk_list_box_append(self->rows, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", row, "activatable",
                                                 FALSE, "focusable", FALSE, NULL));
    self->n_rows++;
}

static GtkWidget *get_cell(const MgRunList *self, uint32_t run, int cell)
{
    return mg_row_get_cell(
        gtk_list_box_row_get_child(gtk_list_box_get_row_at_index(self->rows, (int)run)), cell);
}

static void set_label(GtkWidget *widget, char *label)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                   -1);
    g_free(label);
}

/* With its folder, since two folders of runs tend to have the same names in them. */
static void fill_row(const MgRunList *self, uint32_t run, const char *path, char side)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    g_autofree char *folder = g_filename_display_basename(folder_path);
    g_autofree char *base = g_filename_display_basename(path);
    g_autofree char *name = g_build_filename(folder, base, NULL);
    mg_label_set_from_trace(get_cell(self, run, NAME_CELL), name);
    GtkWidget *sides = get_cell(self, run, SIDES_CELL);
    for (int i = 0; i < (int)G_N_ELEMENTS(sides_offered); i++) {
        set_label(mg_row_get_cell(sides, i), g_strdup_printf(i == MG_GROUP_A   ? _("Put %s in A")
                                                             : i == MG_GROUP_B ? _("Put %s in B")
                                                                               : _("Leave %s out"),
                                                             name));
        if (sides_offered[i] == side)
            gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(mg_row_get_cell(sides, i)), TRUE);
    }
    set_label(get_cell(self, run, SHOW_CELL), g_strdup_printf(_("Show %s in the overview"), name));
}

static void show_means(MgRunList *self)
{
    const MgGrouping *grouping = mg_get_grouping(mg_pane_at(self));
    const MgHarvest *harvest = mg_inputs_get(mg_pane_at(self), &mg_batch_executions_result);
    g_autofree char **texts = g_new0(char *, self->n_rows + 1);
    for (MgGroup group = 0; grouping != NULL && group < MG_N_GROUPS; group++) {
        for (size_t i = 0; i < grouping->points[group].length; i++) {
            const MgRunPoint *point = &grouping->points[group].items[i];
            if (point->run < self->n_rows && texts[point->run] == NULL)
                texts[point->run] =
                    mg_describe_measure(grouping->groups->executions, MG_METRIC_DURATION,
                                        point->means[MG_METRIC_DURATION]);
        }
    }
    for (uint32_t run = 0; run < self->n_rows; run++) {
        const bool has_failed =
            harvest != NULL && run < harvest->n_runs && harvest->errors[run] != NULL;
        mg_label_set_from_trace(get_cell(self, run, MEAN_CELL), has_failed           ? _("unusable")
                                                                : texts[run] != NULL ? texts[run]
                                                                                     : "");
        g_free(texts[run]);
    }
}

static void show_runs(MgRunList *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const uint32_t count = mg_batch_count(inputs);
    g_autofree char *sides = mg_batch_dup_sides(inputs);
    self->is_following = true;
    while (self->n_rows < count)
        add_row(self);
    while (self->n_rows > count)
        gtk_list_box_remove(
            self->rows, GTK_WIDGET(gtk_list_box_get_row_at_index(self->rows, (int)--self->n_rows)));
    uint32_t n_in_a = 0;
    uint32_t n_in_b = 0;
    for (uint32_t run = 0; run < count; run++) {
        fill_row(self, run, get_path(inputs, run), sides[run]);
        n_in_a += sides[run] == MG_SIDE_A;
        n_in_b += sides[run] == MG_SIDE_B;
    }
    self->is_following = false;
    g_autofree char *heading = g_strdup_printf(
        ngettext("%u run in A, %u in B", "%u runs in A, %u in B", n_in_a), n_in_a, n_in_b);
    gtk_label_set_text(self->heading, heading);
    show_means(self);
}

static void mg_run_list_class_init(MgRunListClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)show_runs,
         {{&mg_trace_result}, {&mg_batch_setting, &mg_sides_setting}},
         true},
        MG_FOLLOW(show_means, &mg_grouping_result, &mg_batch_executions_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "run-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgRunList, rows);
    gtk_widget_class_bind_template_child(widget_class, MgRunList, heading);
}

static void mg_run_list_init(MgRunList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
