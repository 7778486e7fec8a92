#include "app/compare/mg-compare-page.h"

#include "app/compare/mg-definition-bar.h"
#include "app/compare/mg-group-column.h"
#include "app/widgets/mg-flame-view.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "report/mg-describe-comparison.h"
#include "report/tables/mg-execution-tables.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"

struct _MgComparePage {
    MgPane parent_instance;
    MgGroupColumn *a_column;
    MgGroupColumn *b_column;
    MgTableView *paths;
    MgTableView *a_list;
    MgTableView *b_list;
    MgFlameView *flame;
    GtkEditable *search;
    GtkStack *bodies;
    GtkLabel *summary;
    GtkSpinner *spinner;
    GtkWidget *runs_button;
    GtkWidget *open_button;
    char *caveats; /* or NULL */
};

G_DEFINE_FINAL_TYPE(MgComparePage, mg_compare_page, MG_TYPE_PANE)

static void take_search(MgComparePage *self)
{
    if (mg_pane_is_live(self))
        mg_session_amend(mg_pane_get_session(self), &mg_flame_match_setting,
                         gtk_editable_get_text(self->search));
}

static void end_search(MgComparePage *self)
{
    gtk_editable_set_text(self->search, "");
}

static void find(void *page)
{
    gtk_widget_grab_focus(GTK_WIDGET(MG_COMPARE_PAGE(page)->search));
}

static char *summarise(const MgDifference *difference)
{
    if (difference == NULL)
        return g_strdup("");
    g_autofree char *runs = mg_describe_runs(difference->executions);
    g_autofree char *definition = mg_describe_definition(difference->executions);
    g_autofree char *all = mg_describe_frame(difference, MG_ROOT_PATH, MG_COST_TOTAL);
    return g_strjoin(" · ", runs, definition, all, NULL);
}

static void show_summary(MgComparePage *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const bool has_failed = mg_study_get_failure(inputs->study, &mg_executions_result, 0) != NULL;
    const bool is_busy = mg_get_executions(inputs) == NULL && !has_failed;
    g_autofree char *figures =
        is_busy ? g_strdup(_("Finding the executions…")) : summarise(mg_get_difference(inputs));
    g_autofree char *summary =
        g_strjoin(" · ", figures, *figures != '\0' ? self->caveats : NULL, NULL);
    mg_label_set_from_trace(self->summary, summary);
    gtk_spinner_set_spinning(self->spinner, is_busy);
    gtk_widget_set_visible(self->runs_button, mg_count_runs(inputs) > 1);
    gtk_widget_set_visible(self->open_button, mg_count_runs(inputs) == 1);
    gtk_stack_set_visible_child_name(
        self->bodies, has_failed && mg_get_definition(inputs) == NULL ? "empty" : "groups");
}

/* The caveats take a pass over the executions, which a brush must not wait for. */
static void follow_executions(MgComparePage *self)
{
    const MgExecutions *executions = mg_get_executions(mg_pane_at(self));
    g_free(self->caveats);
    self->caveats = executions != NULL ? mg_describe_caveats(executions) : NULL;
    show_summary(self);
}

/* A row marks its frame in the flame graph. */
static void choose_path(void *owner, const MgTable *table, size_t row)
{
    const MgFlameFocus *focus = mg_flame_get_focus(&mg_flame_view, mg_pane_at(owner));
    mg_pane_provide(owner, mg_flame_view.reads.results[0],
                    mg_flame_focus_choose(focus, focus->difference->ranking.items[row]));
}

/* A row opens its execution in the Gantt chart. */
static void show_execution(void *owner, const MgTable *table, size_t row)
{
    const MgGrouping *grouping = table->value;
    const MgExecutions *executions = grouping->groups->executions;
    const MgExecution *execution =
        &executions->list.items[grouping->longest_first[table->type - mg_group_tables][row]];
    const MgTrace *trace = executions->runs[execution->run].trace;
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
    mg_select_and_show(mg_pane_get_session(owner), execution->run, &scope);
}

static void mg_compare_page_finalize(GObject *object)
{
    g_free(MG_COMPARE_PAGE(object)->caveats);
    G_OBJECT_CLASS(mg_compare_page_parent_class)->finalize(object);
}

static void mg_compare_page_class_init(MgComparePageClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(follow_executions, &mg_executions_result),
        MG_FOLLOW(show_summary, &mg_difference_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_DEFINITION_BAR);

    g_type_ensure(MG_TYPE_FLAME_VIEW);
    g_type_ensure(MG_TYPE_GROUP_COLUMN);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    G_OBJECT_CLASS(klass)->finalize = mg_compare_page_finalize;
    mg_pane_class_set_up(klass, "compare-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, a_column);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, b_column);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, paths);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, a_list);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, b_list);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, flame);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, search);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, bodies);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, summary);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, spinner);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, runs_button);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, open_button);
    gtk_widget_class_bind_template_callback(widget_class, take_search);
    gtk_widget_class_bind_template_callback(widget_class, end_search);
}

static void mg_compare_page_init(MgComparePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_group_column_set_group(self->a_column, MG_GROUP_A);
    mg_group_column_set_group(self->b_column, MG_GROUP_B);
    mg_table_view_set_up(self->paths, &mg_path_list_table, _("Paths"),
                         (MgTableHandlers){self, choose_path});
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        MgTableView *list = group == MG_GROUP_A ? self->a_list : self->b_list;
        mg_table_view_set_up(list, &mg_group_tables[group],
                             group == MG_GROUP_A ? _("Executions of A") : _("Executions of B"),
                             (MgTableHandlers){self, show_execution});
        mg_table_view_show_order(list, MG_METRIC_DURATION, false);
    }
    mg_flame_view_set_up(self->flame, &mg_flame_view);
}

/* Of several runs, in the first that group B takes. */
static void compare_slowest(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgGroups *groups = mg_get_groups(mg_pane_at(page));
    const MgFilter *b = groups != NULL ? &groups->filters[MG_GROUP_B] : NULL;
    const bool is_of_first = b != NULL && b->most[MG_METRIC_RUN] == 0;
    g_autofree char *run = mg_run_dup_condition(is_of_first ? 0
                                                : b != NULL ? MAX(b->least[MG_METRIC_RUN], 1)
                                                            : 1);
    g_autofree char *slowest = g_strconcat(run, ", " MG_SLOWEST_FILTER, NULL);
    mg_session_set_groups(mg_pane_get_session(page), "rest",
                          mg_count_runs(mg_pane_at(page)) > 1 ? slowest : MG_SLOWEST_FILTER);
}

static void compare_runs(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_session_set_groups(mg_pane_get_session(page), NULL, NULL);
}

static void show_one_group(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_session_set_groups(mg_pane_get_session(page), "all", "none");
}

static void swap_groups(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgGroups *groups = mg_get_groups(mg_pane_at(page));
    if (groups == NULL)
        return;
    g_autofree char *a =
        mg_filter_dup_text(&groups->filters[MG_GROUP_A], groups->executions->n_runs);
    g_autofree char *b =
        mg_filter_dup_text(&groups->filters[MG_GROUP_B], groups->executions->n_runs);
    mg_session_set_groups(mg_pane_get_session(page), b, a);
}

static const GActionEntry actions[] = {
    {"slowest", compare_slowest},
    {"runs", compare_runs},
    {"one-group", show_one_group},
    {"swap", swap_groups},
    {NULL},
};

const MgPageType mg_compare_page = {
    "compare", N_("_Compare"), "view-dual-symbolic", mg_compare_page_get_type,
    "flame",   actions,        .find = find,
};
