#include "app/phases/mg-phases-list.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-text.h"
#include "draw/mg-ribbon.h"
#include "report/mg-describe-phases.h"
#include "study/results/mg-phase-results.h"

#define NAME_WIDTH 210
#define SHARE_WIDTH 44

struct _MgPhasesList {
    MgPane parent_instance;
    MgRowList *rows;
};

G_DEFINE_FINAL_TYPE(MgPhasesList, mg_phases_list, MG_TYPE_PANE)

static void append_cell(GtkBox *row, bool is_number, int width)
{
    GtkWidget *label = mg_cell_label_new(is_number);
    gtk_widget_set_size_request(label, width, -1);
    gtk_widget_set_hexpand(label, width < 0);
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    gtk_box_append(row, label);
}

static void create_row(void *owner, GtkBox *row)
{
    gtk_box_append(row, mg_swatch_new());
    append_cell(row, false, NAME_WIDTH);
    append_cell(row, true, SHARE_WIDTH);
    append_cell(row, false, -1);
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    const MgPhases *phases = mg_pane_get(owner, &mg_phases_result);
    if (phases == NULL || index >= phases->maps->n_phases)
        return;
    const MgPhase *phase = &phases->list[index];
    g_autofree char *name = mg_describe_phase(phases, (uint32_t)index);
    g_autofree char *share =
        mg_text_format_percent((double)phase->n_windows / phases->windows->len);
    g_autofree char *traits =
        mg_describe_traits(&phase->traits, phases->windowing.basis, MG_MAX_TRAITS);
    mg_swatch_set_colour(mg_row_get_cell(row, 0), mg_phase_get_colour((uint32_t)index));
    mg_label_set_from_trace(mg_row_get_cell(row, 1), name);
    mg_label_set_from_trace(mg_row_get_cell(row, 2), share);
    mg_label_set_from_trace(mg_row_get_cell(row, 3), traits);
    gtk_widget_set_tooltip_text(row, traits);
}

/* Choosing it again goes on to its next stretch. */
static void activate_row(void *owner, size_t index, int cell, guint key)
{
    gtk_widget_activate_action(owner, "win.phase", "i", (int32_t)index + 1);
}

static void list_phases(MgPhasesList *self)
{
    const MgPhases *phases = mg_get_phases(mg_pane_at(self));
    const uint32_t chosen = mg_get_chosen_phase(mg_pane_at(self));
    mg_row_list_set_count(self->rows, phases != NULL ? phases->maps->n_phases : 0);
    mg_row_list_set_current(self->rows, chosen != MG_NONE ? chosen : MG_NO_ROW);
}

static void mg_phases_list_class_init(MgPhasesListClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(list_phases, &mg_phases_result, &mg_chosen_phase_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_ROW_LIST);
    mg_pane_class_set_up(klass, "phases-list.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgPhasesList, rows);
}

static void mg_phases_list_init(MgPhasesList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    static const MgRowType type = {create_row, fill_row, activate_row};
    mg_row_list_set_type(self->rows, &type, self);
}
