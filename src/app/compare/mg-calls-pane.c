#include "app/compare/mg-calls-pane.h"

#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "draw/views/mg-flame-views.h"
#include "report/mg-describe-runs.h"
#include "report/tables/mg-function-tables.h"

struct _MgCallsPane {
    MgPane parent_instance;
    GtkLabel *heading;
    MgTableView *callers;
    MgTableView *callees;
};

G_DEFINE_FINAL_TYPE(MgCallsPane, mg_calls_pane, MG_TYPE_PANE)

static void mark_frame(void *pane, const MgExecutions *executions, MgStringId name)
{
    const MgFlameFocus *focus = mg_flame_get_focus(&mg_flame_view, mg_pane_at(pane));
    if (focus == NULL || focus->difference->executions != executions)
        return;
    MgPathId widest = MG_ROOT_PATH;
    double width = 0;
    for (MgPathId path = 1; path < executions->paths.length; path++) {
        if (executions->paths.items[path].name == name &&
            focus->difference->places[path].width > width) {
            widest = path;
            width = focus->difference->places[path].width;
        }
    }
    mg_pane_provide(pane, mg_flame_view.reads.results[0], mg_flame_focus_choose(focus, widest));
}

void mg_pane_choose_function(void *pane, const MgTable *table, size_t row)
{
    const MgFunctions *functions = table->value;
    const MgStringId name = functions->ranking.items[row];
    mg_session_freeze(mg_pane_get_session(pane));
    mark_frame(pane, functions->executions, name);
    mg_session_amend(mg_pane_get_session(pane), &mg_around_setting,
                     mg_strings_get(&functions->executions->names, name));
    mg_session_thaw(mg_pane_get_session(pane));
}

static void show_heading(MgCallsPane *self)
{
    const MgFunctions *functions = mg_get_functions(mg_pane_at(self));
    const char *name = mg_get_chosen_function(mg_pane_at(self));
    g_autofree char *text =
        name != NULL ? mg_describe_function(
                           functions, mg_strings_find(&functions->executions->names, mg_span(name)))
                     : NULL;
    mg_label_set_from_trace(self->heading, text != NULL ? text : "");
}

static void mg_calls_pane_class_init(MgCallsPaneClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_heading, &mg_callers_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "calls-pane.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgCallsPane, heading);
    gtk_widget_class_bind_template_child(widget_class, MgCallsPane, callers);
    gtk_widget_class_bind_template_child(widget_class, MgCallsPane, callees);
}

static void mg_calls_pane_init(MgCallsPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_table_view_set_up(self->callers, &mg_callers_table, _("Callers"),
                         (MgTableHandlers){self, mg_pane_choose_function});
    mg_table_view_set_up(self->callees, &mg_callees_table, _("Callees"),
                         (MgTableHandlers){self, mg_pane_choose_function});
}
