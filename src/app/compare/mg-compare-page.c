#include "app/compare/mg-compare-page.h"

#include "app/compare/mg-calls-pane.h"
#include "app/compare/mg-definition-bar.h"
#include "app/compare/mg-group-column.h"
#include "app/compare/mg-run-list.h"
#include "app/compare/mg-series-pane.h"
#include "app/widgets/mg-chooser.h"
#include "app/widgets/mg-flame-view.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-sample-chooser.h"
#include "app/widgets/mg-table-view.h"
#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"
#include "report/mg-describe-runs.h"
#include "report/tables/mg-execution-tables.h"
#include "report/tables/mg-function-tables.h"
#include "study/mg-batch.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"
#include "study/results/mg-trace-results.h"

struct _MgComparePage {
    MgPane parent_instance;
    GtkWidget *columns;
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
    MgTableView *functions;
    GtkStack *tables;
    GtkStack *views;
    GtkLabel *note;
    GtkProgressBar *progress;
    GtkWidget *cancel_button;
    GtkWidget *presets;
    GtkWidget *run_list;
    GtkToggleButton *series_button;
    MgGroup asked_group; /* for which files are being chosen */
    char *caveats;       /* or NULL */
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

/* What the runs tell of the noise, or why they cannot be compared. */
static void show_note(MgComparePage *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgDifference *difference = mg_get_difference(inputs);
    const GError *failure = mg_study_get_failure(inputs->study, &mg_executions_result, 0);
    g_autofree char *noise =
        difference != NULL && difference->executions->n_runs > 1
            ? mg_describe_noise(&difference->noise,
                                mg_difference_get_pair(difference, MG_ROOT_PATH), MG_USUAL_CHANGE)
            : NULL;
    g_autofree char *warning =
        mg_harvest_dup_warning(mg_inputs_get(inputs, &mg_batch_executions_result));
    g_autofree char *text = failure != NULL && mg_batch_has_sides(inputs)
                                ? g_strdup(failure->message)
                                : g_strjoin(" ", noise != NULL ? noise : "", warning, NULL);
    g_autofree char *printable = mg_text_dup_printable(g_strstrip(text));
    gtk_label_set_text(self->note, printable);
    gtk_widget_set_visible(GTK_WIDGET(self->note),
                           *printable != '\0' &&
                               !gtk_toggle_button_get_active(self->series_button));
}

static void show_view(MgComparePage *self)
{
    gtk_stack_set_visible_child_name(
        self->views, gtk_toggle_button_get_active(self->series_button) ? "series" : "differences");
    show_note(self);
}

static void show_progress(MgComparePage *self)
{
    const MgProgress *progress =
        mg_is_set(mg_pane_at(self), &mg_batch_setting)
            ? mg_session_get_progress(mg_pane_get_session(self), &mg_batch_executions_result, 0)
            : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->progress), progress != NULL);
    gtk_widget_set_visible(self->cancel_button, progress != NULL);
    mg_progress_bar_show(self->progress, progress);
}

static void show_controls(MgComparePage *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const uint32_t n_runs = mg_batch_count(inputs);
    const bool has_sides = mg_batch_has_sides(inputs);
    gtk_widget_set_visible(self->presets, !has_sides);
    gtk_widget_set_visible(self->runs_button, n_runs > 1);
    gtk_widget_set_visible(self->open_button, n_runs == 1 && !has_sides);
    gtk_widget_set_visible(self->run_list, has_sides || n_runs > 2);
    gtk_widget_set_visible(GTK_WIDGET(self->series_button), n_runs > 1);
    if (n_runs == 1)
        gtk_toggle_button_set_active(self->series_button, FALSE);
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
    show_controls(self);
    show_note(self);
    gtk_stack_set_visible_child_name(
        self->bodies, has_failed && mg_get_definition(inputs) == NULL && !mg_batch_has_sides(inputs)
                          ? "empty"
                          : "groups");
}

/* A profile or two have nothing to choose among, so their flame graph gets the room. */
static bool offers_choice(const MgInputs *inputs, const MgExecutions *executions)
{
    const MgTrace *trace = mg_get_trace(inputs);
    const uint32_t most_runs = trace != NULL && mg_trace_is_profile(trace) ? 2 : 1;
    return executions->list.length != executions->n_runs || executions->n_runs > most_runs ||
           mg_batch_has_sides(inputs);
}

/* The caveats take a pass over the executions, which a brush must not wait for. */
static void follow_executions(MgComparePage *self)
{
    const MgExecutions *executions = mg_get_executions(mg_pane_at(self));
    g_free(self->caveats);
    self->caveats = executions != NULL ? mg_describe_caveats(executions) : NULL;
    if (executions != NULL)
        gtk_widget_set_visible(self->columns, offers_choice(mg_pane_at(self), executions));
    show_summary(self);
}

/* A row marks its frame in the flame graph. */
static void choose_path(void *owner, const MgTable *table, size_t row)
{
    const MgFlameFocus *focus = mg_flame_get_focus(&mg_flame_view, mg_pane_at(owner));
    mg_pane_provide(owner, mg_flame_view.reads.results[0],
                    mg_flame_focus_choose(focus, focus->difference->ranking.items[row]));
}

static void choose_function(void *owner, const MgTable *table, size_t row)
{
    mg_pane_choose_function(owner, table, row);
    gtk_stack_set_visible_child_name(MG_COMPARE_PAGE(owner)->tables, "calls");
    mg_focus_within(gtk_stack_get_visible_child(MG_COMPARE_PAGE(owner)->tables));
}

/* A row opens its execution in the Gantt chart. */
static void show_execution(void *owner, const MgTable *table, size_t row)
{
    const MgGrouping *grouping = table->value;
    const MgExecutions *executions = grouping->groups->executions;
    const MgExecution *execution =
        &executions->list.items[grouping->longest_first[table->type - mg_group_tables][row]];
    const MgTrace *trace = executions->runs[execution->run].trace;
    if (trace == NULL) {
        mg_pane_show_run(owner, execution->run);
        return;
    }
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
        {(MgFollowFunc)show_controls, {.settings = {&mg_batch_setting, &mg_sides_setting}}},
        MG_FOLLOW(show_progress, &mg_progress_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(MG_TYPE_CALLS_PANE);
    g_type_ensure(MG_TYPE_DEFINITION_BAR);
    g_type_ensure(MG_TYPE_RUN_LIST);
    g_type_ensure(MG_TYPE_SAMPLE_CHOOSER);
    g_type_ensure(MG_TYPE_SERIES_PANE);
    g_type_ensure(MG_TYPE_FLAME_VIEW);
    g_type_ensure(MG_TYPE_GROUP_COLUMN);
    g_type_ensure(MG_TYPE_TABLE_VIEW);
    G_OBJECT_CLASS(klass)->finalize = mg_compare_page_finalize;
    mg_pane_class_set_up(klass, "compare-page.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, a_column);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, columns);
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
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, functions);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, tables);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, views);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, note);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, progress);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, cancel_button);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, presets);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, run_list);
    gtk_widget_class_bind_template_child(widget_class, MgComparePage, series_button);
    gtk_widget_class_bind_template_callback(widget_class, show_view);
    gtk_widget_class_bind_template_callback(widget_class, take_search);
    gtk_widget_class_bind_template_callback(widget_class, end_search);
}

static void mg_compare_page_init(MgComparePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_group_column_set_group(self->a_column, MG_GROUP_A);
    mg_group_column_set_group(self->b_column, MG_GROUP_B);
    mg_table_view_set_up(self->functions, &mg_functions_table, _("Functions"),
                         (MgTableHandlers){self, choose_function});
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
    if (groups->executions->sides != NULL) {
        g_autofree char *sides = mg_batch_dup_sides(mg_pane_at(page));
        for (char *side = sides; *side != '\0'; side++)
            *side = *side == MG_SIDE_A ? MG_SIDE_B : *side == MG_SIDE_B ? MG_SIDE_A : *side;
        mg_study_set_text(mg_session_edit(mg_pane_get_session(page)), &mg_sides_setting, sides,
                          NULL);
    }
    mg_session_set_groups(mg_pane_get_session(page), b, a);
}

static MgGroup read_group(const char *side)
{
    return *side == MG_SIDE_A ? MG_GROUP_A : MG_GROUP_B;
}

static void take_runs(void *page, const GSList *files)
{
    mg_pane_add_runs(page, files, MG_COMPARE_PAGE(page)->asked_group);
}

static void choose_runs(GSimpleAction *action, GVariant *side, void *page)
{
    const bool is_folder = mg_action_is_named(action, "choose-runs-folder");
    GtkFileChooser *chooser = mg_chooser_new(
        page,
        is_folder ? _("Choose a Folder with a Run in Each Entry") : _("Choose a File for Each Run"),
        is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
        take_runs);
    if (chooser == NULL)
        return;
    MG_COMPARE_PAGE(page)->asked_group = read_group(g_variant_get_string(side, NULL));
    gtk_file_chooser_set_select_multiple(chooser, !is_folder);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void add_runs(GSimpleAction *action, GVariant *value, void *page)
{
    const char *side = NULL;
    const char *location = NULL;
    g_variant_get(value, "(&s&s)", &side, &location);
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(location);
    mg_show_page(page, "compare");
    mg_pane_add_runs(page, &(GSList){file}, read_group(side));
}

static void drop_groups(GSimpleAction *action, GVariant *unused, void *page)
{
    MgSession *session = mg_pane_get_session(page);
    mg_batch_drop(mg_session_edit(session));
    mg_session_set_groups(session, NULL, NULL);
    mg_session_stop_unwatched(session);
}

static const GActionEntry actions[] = {
    {"slowest", compare_slowest},
    {"runs", compare_runs},
    {"one-group", show_one_group},
    {"swap", swap_groups},
    {"choose-runs", choose_runs, "s"},
    {"choose-runs-folder", choose_runs, "s"},
    {"add-runs", add_runs, "(ss)"},
    {"drop-groups", drop_groups},
    {NULL},
};

const MgPageType mg_compare_page = {
    "compare", N_("_Compare"), "view-dual-symbolic", mg_compare_page_get_type,
    "flame",   actions,        .find = find,
};
