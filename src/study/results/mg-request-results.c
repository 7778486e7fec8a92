#include "study/results/mg-request-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "derive/mg-span-forest.h"
#include "study/results/mg-change-results.h"
#include "study/results/mg-zoom-results.h"

const MgSetting mg_rules_setting = {"rules", MG_SETTING_PATH, N_("FILE"),
                                    N_("Stitch requests with these rules too; may be repeated"),
                                    .is_list = true};

const MgSetting mg_long_setting = {
    "long", MG_SETTING_TIME, N_("TIME"),
    N_("In the table of patterns, those that take more than this are long"), .least = 1};

const MgSetting mg_off_path_setting = {"off-path", MG_SETTING_SWITCH,
                                       .help = N_("Count spans off the critical path too")};

const MgSetting mg_request_setting = {"request",  MG_SETTING_COUNT,
                                      N_("ID"),   N_("Show this request along its critical path"),
                                      .least = 1, .most = UINT32_MAX};

static void *compute_requests(const MgInputs *inputs, GError **error)
{
    g_autoptr(MgRules) rules = mg_rules_new(mg_get_texts(inputs, &mg_rules_setting), error);
    const MgScope range = mg_get_range(inputs);
    return rules != NULL ? mg_requests_new(mg_get_trace(inputs), rules, range.from, range.to,
                                           inputs->progress, error)
                         : NULL;
}

static void note_what_is_lacking(const MgInputs *inputs, const void *value, GPtrArray *notes)
{
    const MgRequests *requests = value;
    for (guint i = 0; i < requests->notes->len; i++)
        g_ptr_array_add(notes, g_strdup(requests->notes->pdata[i]));
}

const MgResultType mg_requests_result = {
    "requests",
    .reads = {{&mg_trace_result}, {&mg_rules_setting, &mg_from_setting, &mg_to_setting}},
    .compute = compute_requests,
    .free = (GDestroyNotify)mg_requests_unref,
    .add_notes = note_what_is_lacking,
};

static void *compute_odd_requests(const MgInputs *inputs, GError **error)
{
    const MgTrace *trace = mg_get_trace(inputs);
    if (!mg_trace_has_spans(trace) && mg_trace_find_call_source(trace) < MG_CALLS_FROM_STRACE)
        return NULL;
    const MgRequests *requests = mg_inputs_need(inputs, &mg_requests_result, NULL);
    return mg_progress_check(inputs->progress, error) && requests != NULL &&
                   requests->odd_groups.length > 0
               ? mg_requests_ref((MgRequests *)requests)
               : NULL;
}

const MgResultType mg_odd_requests_result = {
    "odd requests",
    .reads.results = {&mg_trace_result},
    .may_read = {&mg_requests_result},
    .compute = compute_odd_requests,
    .free = (GDestroyNotify)mg_requests_unref,
};

static void *compute_list(const MgInputs *inputs, GError **error)
{
    MgRequestList *list = g_new(MgRequestList, 1);
    mg_request_list_init(list, mg_get_requests(inputs), mg_get_time(inputs, &mg_long_setting));
    return list;
}

static void list_free(void *list)
{
    mg_request_list_clear(list);
    g_free(list);
}

const MgResultType mg_request_list_result = {
    "request list",
    .reads = {{&mg_requests_result}, {&mg_long_setting}},
    .compute = compute_list,
    .free = list_free,
};

static void *compute_query(const MgInputs *inputs, GError **error)
{
    return MG_BOX(MgRequestQuery, MG_PICK_ALL, MG_REQUESTS_BY_SCORE);
}

const MgResultType mg_request_query_result = {
    "request query",          .reads.results = {&mg_request_list_result},
    .compute = compute_query, .free = g_free,
    .is_quick = true,
};

static void *compute_listed(const MgInputs *inputs, GError **error)
{
    const MgRequestList *list = mg_get_request_list(inputs);
    const MgRequestQuery *query = mg_get_request_query(inputs);
    const size_t count = list->requests->list.length;
    MgListedRequests *listed = MG_BOX(MgListedRequests, list, query);
    for (size_t i = 0; i < count; i++) {
        const MgRequestId id = list->orders[query->order][query->is_reversed ? count - 1 - i : i];
        if (mg_request_list_picks(list, &query->pick, id))
            mg_vector_push(&listed->ids, id);
    }
    return listed;
}

static void listed_free(void *listed)
{
    g_free(((MgListedRequests *)listed)->ids.items);
    g_free(listed);
}

const MgResultType mg_listed_requests_result = {
    "listed requests",         .reads.results = {&mg_request_list_result, &mg_request_query_result},
    .compute = compute_listed, .free = listed_free,
    .is_quick = true,
};

bool mg_request_setting_check(const MgInputs *inputs, const MgRequests *requests, GError **error)
{
    g_return_val_if_fail(inputs != NULL && requests != NULL, false);
    const uint32_t number = mg_get_count(inputs, &mg_request_setting);
    return number <= requests->list.length ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no request %u, but %zu in all. “margay-cli requests” lists them."),
                   requests->calls->trace->name, number, requests->list.length);
}

static void *compute_chosen(const MgInputs *inputs, GError **error)
{
    const MgListedRequests *listed = mg_get_listed_requests(inputs);
    const MgRequests *requests = listed->list->requests;
    if (!mg_requests_check_any(requests, error) ||
        !mg_request_setting_check(inputs, requests, error))
        return NULL;
    const uint32_t number = mg_get_count(inputs, &mg_request_setting);
    return MG_BOX(MgChosenRequest, requests,
                  number > 0               ? number - 1
                  : listed->ids.length > 0 ? listed->ids.items[0]
                                           : MG_NONE);
}

const MgResultType mg_chosen_request_result = {
    "chosen request",          .reads = {{&mg_listed_requests_result}, {&mg_request_setting}},
    .compute = compute_chosen, .free = g_free,
    .is_quick = true,
};

static void *compute_cluster_changes(const MgInputs *inputs, GError **error)
{
    if (mg_count_runs(inputs) == 1)
        return NULL;
    const MgRequests *before = mg_inputs_need(MG_IN_RUN(inputs, 0), &mg_requests_result, error);
    const MgRequests *after =
        before != NULL ? mg_inputs_need(MG_IN_RUN(inputs, mg_run_get_compared(inputs->run)),
                                        &mg_requests_result, error)
                       : NULL;
    return after != NULL
               ? MG_BOX(MgClusterChanges, before, after, mg_requests_compare(before, after))
               : NULL;
}

static void cluster_changes_free(void *changes)
{
    g_array_unref(((MgClusterChanges *)changes)->list);
    g_free(changes);
}

const MgResultType mg_cluster_changes_result = {
    "changes by cluster",
    .reads.results = {&mg_requests_result},
    .may_read = {&mg_requests_result},
    .compute = compute_cluster_changes,
    .free = cluster_changes_free,
};
