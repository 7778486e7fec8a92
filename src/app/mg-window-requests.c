/* The actions of the Requests page. Scripts reach them over D-Bus, so their names and types are
 * kept.
 */
#include "app/mg-window-private.h"

static MgRequesting *get_requesting(void *window)
{
    return &MG_WINDOW(window)->document->requesting;
}

static void choose_request(GSimpleAction *action, GVariant *number, void *window)
{
    mg_document_choose_request(MG_WINDOW(window)->document,
                               (MgRequestId)g_variant_get_int32(number) - 1);
}

/* A negative number lists all. */
static void pick_cluster(GSimpleAction *action, GVariant *number, void *window)
{
    const int32_t cluster = number != NULL ? g_variant_get_int32(number) : -1;
    mg_document_pick_requests(MG_WINDOW(window)->document, get_requesting(window)->run,
                              (MgRequestPick){cluster >= 0 ? (uint32_t)cluster : MG_NONE, MG_NONE});
}

static void show_in_gantt(GSimpleAction *action, GVariant *unused, void *window)
{
    const MgRequesting *requesting = get_requesting(window);
    const MgRequestList *list = mg_requesting_get_list(requesting);
    if (list == NULL || requesting->chosen == MG_NONE)
        return;
    const MgRequests *requests = list->requests;
    const MgRequest *request = &requests->list.items[requesting->chosen];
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
    MgDocument *first = MG_WINDOW(window)->document;
    g_action_group_activate_action(window, "tab", g_variant_new_string("gantt"));
    mg_document_show_scope(requesting->run == 0 ? first : first->link.partner, &scope);
}

/* On the Compare page, the clusters of a second run go by the numbers of their matches. */
static uint32_t number_cluster(const MgRequesting *requesting, uint32_t cluster)
{
    for (guint i = 0; requesting->run > 0 && cluster != MG_NONE && i < requesting->changes->len;
         i++) {
        const uint32_t *clusters = g_array_index(requesting->changes, MgClusterChange, i).clusters;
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
 * against its match in the other run; and all the requests, by whether they are anomalous. */
static void compare_listed(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    const MgRequesting *requesting = get_requesting(window);
    if (mg_requesting_get_list(requesting) == NULL)
        return;
    MgRequestPick pick = requesting->pick;
    pick.cluster = number_cluster(requesting, pick.cluster);
    const bool is_whole = !pick.has_ranges && pick.pattern_cluster == MG_NONE;
    g_autofree char *picked = mg_request_pick_dup_filter(&pick);
    g_autofree char *b = join_conditions(
        requesting->other == NULL || is_whole ? ""
        : requesting->run == 0                ? "run=a"
                                              : "run=b",
        *picked != '\0' || requesting->other != NULL ? picked : MG_ANOMALOUS_FILTER);
    g_autofree char *cluster = mg_request_pick_dup_filter(&(MgRequestPick){pick.cluster, MG_NONE});
    g_autofree char *a = is_whole && requesting->other != NULL
                             ? g_strdup(cluster)
                             : join_conditions("rest", is_whole ? "" : cluster);
    mg_choices_set_text(document->wanted, MG_SET_EACH, "request", NULL);
    mg_choices_set_text(document->wanted, MG_SET_A, a, NULL);
    mg_choices_set_text(document->wanted, MG_SET_B, b, NULL);
    mg_document_update(document);
    adw_view_stack_set_visible_child_name(MG_WINDOW(window)->views, "compare");
}

static void choose_rules(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_RULES, NULL);
}

const GActionEntry mg_request_actions[] = {
    {"request", choose_request, "i"},     {"cluster", pick_cluster, "i"},
    {"all-requests", pick_cluster},       {"request-in-gantt", show_in_gantt},
    {"compare-requests", compare_listed}, {"choose-rules", choose_rules},
};

const size_t mg_n_request_actions = G_N_ELEMENTS(mg_request_actions);
