#include "app/requests/mg-requests-page.h"

#include "app/requests/mg-request-pictures.h"
#include "app/widgets/mg-chooser.h"
#include "study/mg-selecting.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-request-results.h"

static void choose_request(GSimpleAction *action, GVariant *number, void *page)
{
    mg_pane_choose_request(page, (MgRequestId)g_variant_get_int32(number) - 1);
}

static void choose_when_listed(MgSession *session, MgRunId run, void *number)
{
    const MgRequests *requests = mg_get_requests(MG_AT(mg_session_get_shown(session), run));
    const MgRequestId id = *(MgRequestId *)number - 1;
    if (requests != NULL && id < requests->list.length)
        mg_session_provide(session, &mg_chosen_request_result, run,
                           MG_BOX(MgChosenRequest, requests, id));
}

/* From another page, when the list may not be made yet. */
static void open_request(GSimpleAction *action, GVariant *number, void *page)
{
    mg_show_page(page, "requests");
    if (mg_get_listed_requests(mg_pane_at(page)) != NULL)
        choose_request(action, number, page);
    else
        mg_session_await(mg_pane_get_session(page), &mg_listed_requests_result,
                         mg_pane_get_run(page), choose_when_listed,
                         MG_BOX(MgRequestId, (MgRequestId)g_variant_get_int32(number)));
}

/* A negative number lists all. */
static void pick_cluster(GSimpleAction *action, GVariant *number, void *page)
{
    const int32_t cluster = number != NULL ? g_variant_get_int32(number) : -1;
    mg_pane_pick_requests(page,
                          (MgRequestPick){cluster >= 0 ? (uint32_t)cluster : MG_NONE, MG_NONE});
}

static void show_in_gantt(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgChosenRequest *chosen = mg_get_chosen_request(mg_pane_at(page));
    if (chosen == NULL || chosen->id == MG_NONE)
        return;
    const MgRequests *requests = chosen->requests;
    const MgRequest *request = &requests->list.items[chosen->id];
    const MgTrace *trace = requests->calls->trace;
    const MgResourceSet threads = mg_resource_set_new(trace);
    g_auto(MgScope) scope = {MG_TIME_MAX, 0};
    for (MgSliceId id = request->first_slice; id < request->end_slice; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        const MgCaller *caller = mg_requests_get_caller(requests, slice->caller);
        mg_resource_set_add(&threads, caller->resource);
        scope.from = MIN(scope.from, slice->start - caller->offset);
        scope.to = MAX(scope.to, slice->end - caller->offset);
    }
    scope.from = MAX(MIN(scope.from, trace->duration - 1), 0);
    scope.to = MIN(MAX(scope.to, scope.from + 1), trace->duration);
    mg_scope_take_resources(&scope, threads);
    gtk_widget_activate_action(page, "win.tab", "s", "gantt");
    mg_select_and_show(mg_pane_get_session(page), mg_pane_get_run(page), &scope);
}

/* On the Compare page, the clusters of a later run go by the numbers of their matches in the first.
 */
static uint32_t number_cluster(const MgInputs *inputs, uint32_t cluster)
{
    const MgClusterChanges *changes =
        inputs->run > 0 && cluster != MG_NONE ? mg_get_cluster_changes(inputs) : NULL;
    for (guint i = 0; changes != NULL && i < changes->list->len; i++) {
        const uint32_t *clusters = g_array_index(changes->list, MgClusterChange, i).clusters;
        if (clusters[1] == cluster)
            return mg_cluster_change_get_number(clusters);
    }
    return cluster;
}

static char *join_conditions(const char *first, const char *second)
{
    return g_strconcat(first, *first != '\0' && *second != '\0' ? ", " : "", second, NULL);
}

/* The listed requests against the rest of their cluster, or of their run. A whole cluster is held
 * against its match in the other runs; and all the requests, by whether they are anomalous. */
static void compare_listed(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *inputs = mg_pane_at(page);
    if (mg_get_request_query(inputs) == NULL)
        return;
    MgRequestPick pick = mg_get_request_query(inputs)->pick;
    pick.cluster = number_cluster(inputs, pick.cluster);
    const bool has_others = mg_count_runs(inputs) > 1;
    const bool is_whole = !pick.has_ranges && pick.pattern_cluster == MG_NONE;
    g_autofree char *picked = mg_request_pick_dup_filter(&pick);
    g_autofree char *run = mg_run_dup_condition(inputs->run);
    g_autofree char *b =
        join_conditions(has_others && !is_whole ? run : "",
                        *picked != '\0' || has_others ? picked : MG_ANOMALOUS_FILTER);
    g_autofree char *cluster = mg_request_pick_dup_filter(&(MgRequestPick){pick.cluster, MG_NONE});
    g_autofree char *a = is_whole && has_others ? g_strdup(cluster)
                                                : join_conditions("rest", is_whole ? "" : cluster);
    MgSession *session = mg_pane_get_session(page);
    mg_study_set_text(mg_session_edit(session), &mg_each_setting, "request", NULL);
    mg_session_set_groups(session, a, b);
    mg_show_page(page, "compare");
}

/* Within the listed route: its anomalous requests, or where it has none its slowest. */
static void compare_slow(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *inputs = mg_pane_at(page);
    if (mg_get_request_query(inputs) == NULL)
        return;
    const MgRequests *requests = mg_get_requests(inputs);
    const uint32_t picked = mg_get_request_query(inputs)->pick.cluster;
    const bool has_odd = picked < requests->n_clusters ? requests->clusters[picked].n_anomalous > 0
                                                       : requests->odd_groups.length > 0;
    g_autofree char *cluster =
        mg_request_pick_dup_filter(&(MgRequestPick){number_cluster(inputs, picked), MG_NONE});
    g_autofree char *run = mg_run_dup_condition(inputs->run);
    g_autofree char *scope = join_conditions(mg_count_runs(inputs) > 1 ? run : "", cluster);
    g_autofree char *a = join_conditions("rest", scope);
    g_autofree char *b = join_conditions(scope, has_odd ? MG_ANOMALOUS_FILTER : MG_SLOWEST_FILTER);
    MgSession *session = mg_pane_get_session(page);
    mg_study_set_text(mg_session_edit(session), &mg_each_setting, "request", NULL);
    mg_session_set_groups(session, a, b);
    mg_show_page(page, "compare");
}

static void take_rules(void *page, const GSList *files)
{
    if (mg_files_get_path(files) != NULL)
        mg_session_set_text(mg_pane_get_session(page), &mg_rules_setting, mg_files_get_path(files));
}

static void choose_rules(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_chooser_ask(page, _("Choose a File of Rules for Requests"), GTK_FILE_CHOOSER_ACTION_OPEN,
                   take_rules);
}

static const GActionEntry actions[] = {
    {"request", choose_request, "i"},
    {"cluster", pick_cluster, "i"},
    {"all-requests", pick_cluster},
    {"request-in-gantt", show_in_gantt},
    {"compare-requests", compare_listed},
    {"compare-slow", compare_slow},
    {"open-request", open_request, "i"},
    {"choose-rules", choose_rules},
    {NULL},
};

const MgPageType mg_requests_page = {
    "requests",  N_("_Requests"), "network-transmit-receive-symbolic", mg_requests_page_get_type,
    "waterfall", actions,
};
