#include "app/overview/mg-flame-pane.h"

#include "app/widgets/mg-flame-view.h"
#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "report/mg-describe.h"
#include "study/results/mg-area-results.h"

struct _MgFlamePane {
    MgPane parent_instance;
    MgFlameView *view;
    GtkDropDown *references;
    GtkStringList *names;
    GtkWidget *controls;
    bool is_following;
};

G_DEFINE_FINAL_TYPE(MgFlamePane, mg_flame_pane, MG_TYPE_PANE)

static void take_reference(MgFlamePane *self)
{
    static const char *const names[MG_N_REFERENCES] = {"rest", "pinned", "other"};
    const guint selected = gtk_drop_down_get_selected(self->references);
    if (mg_pane_is_live(self) && !self->is_following && selected < MG_N_REFERENCES)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.against", "s", names[selected]);
}

static char *describe_groups(const MgDifference *difference, const MgReference *reference)
{
    if (difference == NULL)
        return g_strdup("");
    if (difference->executions->runs[0].is_estimated)
        return g_strdup(_("Estimates"));
    if (!mg_difference_has_both(difference))
        return g_strdup(_("Nothing to compare with"));
    if (reference->sort != MG_REFERENCE_PINNED)
        return g_strdup(reference->sort == MG_REFERENCE_REST ? _("The selection is B") : "");
    const MgRunScope *pinned = &reference->pinned;
    g_autofree char *range = mg_describe_range(pinned->trace, pinned->scope.from, pinned->scope.to);
    return g_strdup_printf(_("A is %s"), range);
}

static void show_reference(MgFlamePane *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const bool lists_other = g_list_model_get_n_items(G_LIST_MODEL(self->names)) == MG_N_REFERENCES;
    self->is_following = true;
    if (lists_other != (mg_count_runs(inputs) > 1))
        gtk_string_list_splice(self->names, MG_REFERENCE_OTHER_RUN, lists_other,
                               (const char *[]){lists_other ? NULL : _("Against run A"), NULL});
    gtk_drop_down_set_selected(self->references, mg_get_reference(inputs)->sort);
    self->is_following = false;
    g_autofree char *note =
        describe_groups(mg_get_area_difference(inputs), mg_get_reference(inputs));
    mg_flame_view_set_note(self->view, note);
}

static void mg_flame_pane_class_init(MgFlamePaneClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_reference, &mg_reference_result, &mg_area_difference_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_FLAME_VIEW);
    mg_pane_class_set_up(klass, "flame-pane.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgFlamePane, view);
    gtk_widget_class_bind_template_child(widget_class, MgFlamePane, references);
    gtk_widget_class_bind_template_child(widget_class, MgFlamePane, names);
    gtk_widget_class_bind_template_child(widget_class, MgFlamePane, controls);
    gtk_widget_class_bind_template_callback(widget_class, take_reference);
}

static void mg_flame_pane_init(MgFlamePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_flame_view_set_up(self->view, &mg_selection_flame_view);
    mg_flame_view_add_controls(self->view, self->controls);
}
