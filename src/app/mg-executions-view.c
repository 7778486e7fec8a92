#include "app/mg-executions-view.h"

#include "app/mg-table.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"

/* The first columns are the metrics. */
#define RESOURCE MG_METRIC_ANOMALY
#define N_COLUMNS (RESOURCE + 1)

struct _MgExecutionsView {
    MgPane parent_instance;
    MgTableView *table;
    MgGroup group;
};

G_DEFINE_FINAL_TYPE(MgExecutionsView, mg_executions_view, MG_TYPE_PANE)

/* NULL if the list is out of date. */
static const MgExecution *get_execution(MgExecutionsView *self, size_t row,
                                        const MgExecutions **executions)
{
    const MgGrouping *grouping =
        mg_pane_is_live(self) ? mg_pane_get_document(self)->comparing.grouping : NULL;
    if (grouping == NULL || row >= grouping->groups->counts[self->group])
        return NULL;
    *executions = grouping->groups->executions;
    return &(*executions)->list.items[grouping->longest_first[self->group][row]];
}

static char *dup_text(void *owner, size_t row, int column)
{
    const MgExecutions *executions = NULL;
    const MgExecution *execution = get_execution(owner, row, &executions);
    if (execution == NULL)
        return g_strdup("");
    if (column != RESOURCE) {
        const int64_t value = mg_execution_get_metric(execution, column);
        return value >= 0 ? mg_describe_measure(executions, column, (double)value) : g_strdup("–");
    }
    g_autofree char *path =
        mg_trace_dup_path(executions->runs[execution->run].trace, execution->resource);
    return g_strdup_printf(executions->n_runs == 1 ? "%s"
                           : execution->run == 0   ? _("A: %s")
                                                   : _("B: %s"),
                           path);
}

static void activate(void *owner, size_t row)
{
    const MgExecutions *executions = NULL;
    const MgExecution *execution = get_execution(owner, row, &executions);
    if (execution == NULL)
        return;
    MgDocument *first = mg_pane_get_document(owner);
    MgDocument *document = execution->run == 0 ? first : first->link.partner;
    const MgTrace *trace = document->analysis->trace;
    /* The weight of samples is no span of the trace's time. */
    g_auto(MgScope) scope = {
        execution->start,
        executions->runs[execution->run].sample_weight > 0 &&
                executions->definition.sort != MG_EXECUTION_EVENTS
            ? 0
            : MIN(execution->start + MAX(execution->duration, 1), trace->duration)};
    scope.from = MAX(MIN(scope.from, trace->duration - 1), 0);
    if (executions->definition.sort != MG_EXECUTION_TRACE) {
        const MgResourceSet set = mg_resource_set_new(trace);
        mg_resource_set_add(&set, execution->resource);
        mg_scope_take_resources(&scope, set);
    }
    gtk_widget_activate_action(owner, "win.tab", "s", "gantt");
    mg_document_show_scope(document, &scope);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgExecutionsView *self = MG_EXECUTIONS_VIEW(pane);
    const MgGrouping *grouping = document->comparing.grouping;
    if ((changes & MG_CHANGE_GROUPS) != 0)
        mg_row_list_set_count(mg_table_view_get_rows(self->table),
                              grouping != NULL ? grouping->groups->counts[self->group] : 0);
}

void mg_executions_view_set_group(MgExecutionsView *self, MgGroup group)
{
    static const int widths[N_COLUMNS] = {78, 72, 72, 72, 0};
    static const MgTableType type = {N_COLUMNS, widths, dup_text, activate};
    self->group = group;
    mg_table_view_set_type(self->table, &type, self,
                           group == MG_GROUP_A ? _("Executions of A") : _("Executions of B"));
    for (int column = 0; column < N_COLUMNS; column++)
        mg_table_view_set_heading(self->table, column,
                                  column == RESOURCE ? _("Resource") : mg_describe_metric(column),
                                  -(column == MG_METRIC_DURATION));
}

static void mg_executions_view_class_init(MgExecutionsViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    mg_pane_class_set_up(klass, "executions-view.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgExecutionsView, table);
}

static void mg_executions_view_init(MgExecutionsView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
