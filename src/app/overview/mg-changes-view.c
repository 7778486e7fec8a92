#include "app/overview/mg-changes-view.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-runs.h"
#include "report/tables/mg-change-tables.h"
#include "report/tables/mg-series-tables.h"
#include "study/mg-selecting.h"
#include "study/results/mg-record-results.h"

struct _MgChangesView {
    MgPane parent_instance;
    MgTableView *table;
    GtkWidget *controls;
    GtkToggleButton *by_resource;
    GtkLabel *message;
    GtkLabel *shift;
    GtkWidget *by_subject;
    GtkToggleButton *by_use;
    MgTableView *uses;
};

G_DEFINE_FINAL_TYPE(MgChangesView, mg_changes_view, MG_TYPE_PANE)

static MgStatsTable get_table(const MgChangesView *self)
{
    return gtk_toggle_button_get_active(self->by_resource) ? MG_BY_RESOURCE : MG_BY_KIND;
}

/* A resource's row selects it in both runs, and a kind's finds its records. */
static void activate(void *owner, const MgTable *table, size_t index)
{
    MgChangesView *self = owner;
    const MgRunChange *row =
        &((const MgRunChanges *)table->value)->tables[get_table(self)].items[index];
    const int run = row->names[0] == NULL;
    if (get_table(self) == MG_BY_RESOURCE) {
        mg_select_resource(mg_pane_get_session(self),
                           run == 0 ? 0 : mg_run_get_compared(mg_pane_get_run(self)),
                           row->resources[run]);
        return;
    }
    g_autofree char *first = g_regex_escape_string(row->names[run], -1);
    g_autofree char *second = g_regex_escape_string(row->names[row->names[1] != NULL], -1);
    g_autofree char *expression = strcmp(first, second) == 0
                                      ? g_strconcat("^", first, "$", NULL)
                                      : g_strconcat("^(", first, "|", second, ")$", NULL);
    mg_session_amend(mg_pane_get_session(self), &mg_match_setting, expression);
}

static void show_rows(MgChangesView *self)
{
    const bool is_by_use = gtk_toggle_button_get_active(self->by_use);
    gtk_widget_set_visible(self->by_subject, !is_by_use);
    gtk_widget_set_visible(GTK_WIDGET(self->uses), is_by_use);
    mg_table_view_switch(self->table, &mg_change_list_tables[get_table(self)]);
}

static void show_shift(MgChangesView *self)
{
    const MgTimeShift *shift = mg_get_time_shift(mg_pane_at(self));
    g_autofree char *text = shift != NULL ? mg_describe_time_shift(shift) : NULL;
    g_autofree char *printable = mg_text_dup_printable(text != NULL ? text : "");
    gtk_label_set_text(self->shift, printable);
    gtk_widget_set_visible(GTK_WIDGET(self->shift), shift != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->by_use),
                           shift != NULL || gtk_toggle_button_get_active(self->by_use));
}

/* While a second run is being read there is only one, which is no failure. */
static void show_failure(MgChangesView *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const GError *failure = mg_study_get_failure(inputs->study, &mg_changes_result, inputs->run);
    mg_label_set_from_trace(self->message,
                            failure != NULL && mg_count_runs(inputs) > 1 ? failure->message : "");
}

static void mg_changes_view_class_init(MgChangesViewClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_failure, &mg_changes_result),
        MG_FOLLOW(show_shift, &mg_time_shift_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "changes-view.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, table);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, controls);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, by_resource);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, message);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, shift);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, by_subject);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, by_use);
    gtk_widget_class_bind_template_child(widget_class, MgChangesView, uses);
    gtk_widget_class_bind_template_callback(widget_class, show_rows);
}

static void mg_changes_view_init(MgChangesView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->table, &mg_change_list_tables[MG_BY_KIND], _("Changes"),
                         (MgTableHandlers){self, activate});
    mg_table_view_set_up(self->uses, &mg_time_shift_table,
                         _("Changes in work, waiting and transfer"), (MgTableHandlers){0});
    mg_pane_set_controls(self, self->controls);
}
