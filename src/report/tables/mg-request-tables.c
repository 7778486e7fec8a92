#include "report/tables/mg-request-tables.h"

#include "base/mg-text.h"
#include "report/mg-describe-culprits.h"
#include "report/mg-describe-odd-groups.h"
#include "report/mg-describe-requests.h"

#include <math.h>

#define CLUSTER_COLUMN 4
#define NAME_COLUMN 17

static const char *const cause_names[] = {NULL,  "more-calls",      "slow-call",
                                          "cpu", "waiting-for-cpu", NULL};
static const char *const spending_names[MG_N_SPENDINGS] = {"computing", "in_calls",
                                                           "waiting_for_cpu", "blocked", "queued"};

static MgValue get_tid(const MgRequests *requests, MgCallerId caller)
{
    const int64_t tid = caller != MG_NONE ? mg_requests_get_caller(requests, caller)->tid : -1;
    return tid >= 0 ? MG_INTEGER(tid) : MG_NOTHING;
}

static MgValue get_name(const MgRequests *requests, MgStringId name)
{
    return name != MG_NONE ? MG_TEXT(mg_system_calls_get_name(requests->calls, name)) : MG_NOTHING;
}

static GString *dup_slices(const MgRequests *requests, const MgRequest *request)
{
    GString *json = g_string_new("[");
    for (MgSliceId id = request->first_slice; id < request->end_slice; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        g_autofree char *path = mg_trace_dup_path(
            requests->calls->trace, mg_requests_get_caller(requests, slice->caller)->resource);
        g_string_append(json, id > request->first_slice ? ", " : "");
        mg_json_append_object(json, (const char *[]){"tid", "start_ns", "end_ns", "resource", NULL},
                              (MgValue[]){get_tid(requests, slice->caller), MG_TIME(slice->start),
                                          MG_TIME(slice->end), MG_TEXT(path)});
    }
    return g_string_append_c(json, ']');
}

static GString *dup_path_parts(const MgRequests *requests, const MgRequest *request)
{
    GString *json = g_string_new("[");
    for (uint32_t at = request->first_part; at < request->end_part; at++) {
        const MgPartKind *kind = mg_requests_get_part_kind(requests, at);
        if (requests->parts.items[at].is_on_path)
            mg_json_append_object(g_string_append(json, json->len > 1 ? ", " : ""),
                                  (const char *[]){"name", "self_ns", "service", NULL},
                                  (MgValue[]){get_name(requests, kind->name),
                                              MG_TIME(requests->parts.items[at].on_path),
                                              get_name(requests, kind->program)});
    }
    return g_string_append_c(json, ']');
}

static MgValue get_text(const MgRequests *requests, MgStringId text)
{
    return text != 0 ? MG_TEXT(mg_requests_get_text(requests, text)) : MG_NOTHING;
}

static void write_breakdown(GString *spent, GString *classes, const MgRequest *request)
{
    const char *keys[MG_N_CLASSES + 1] = {NULL};
    MgValue values[MG_N_CLASSES];
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
        keys[spending] = spending_names[spending];
        values[spending] = MG_TIME(request->spent[spending]);
    }
    mg_json_append_object(spent, keys, values);
    for (MgCallClass class = 0; class < MG_N_CLASSES; class ++) {
        keys[class] = mg_call_class_names[class];
        values[class] = MG_INTEGER(request->calls_by_class[class]);
    }
    mg_json_append_object(classes, keys, values);
}

static void put_requests(MgWriter *writer, const void *value)
{
    const MgRequests *requests = value;
    g_autofree char *summary = mg_describe_requests(requests);
    g_autoptr(GString) notes = g_string_new("[");
    for (guint i = 0; i < requests->notes->len; i++)
        mg_value_append_json(g_string_append(notes, i > 0 ? ", " : ""),
                             MG_TEXT(requests->notes->pdata[i]));
    mg_writer_put(writer, (MgName){"summary", N_("Found")}, MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(requests->calls->trace->origin));
    mg_writer_put(writer, (MgName){"notes"}, MG_JSON(g_string_append_c(notes, ']')->str));
}

static size_t count_requests(MgTable *table)
{
    /* People see a route's name, or else a cluster's number. */
    const bool has_routes = ((const MgRequests *)table->value)->has_routes;
    table->columns[has_routes ? CLUSTER_COLUMN : NAME_COLUMN].label = NULL;
    return ((const MgRequests *)table->value)->list.length;
}

static bool fill_request(MgTable *table, size_t rank)
{
    const MgRequests *requests = table->value;
    const MgRequestId id = requests->ranking[rank];
    const MgRequest *request = &requests->list.items[id];
    const MgReason *reason = &request->reason;
    const bool has_parts = mg_requests_have_parts(requests);
    /* People do not see the columns of JSON, which are slow to make. */
    GString *slices = table->is_for_people ? NULL : dup_slices(requests, request);
    GString *spent = table->is_for_people ? NULL : g_string_new(NULL);
    GString *classes = table->is_for_people ? NULL : g_string_new(NULL);
    if (!table->is_for_people)
        write_breakdown(spent, classes, request);
    return MG_SET_CELLS(
        table, MG_INTEGER(id + 1), MG_TIME(request->start), MG_TIME(request->end),
        MG_TIME(request->latency), MG_INTEGER(request->cluster),
        MG_REAL(table->is_for_people ? round(request->score * 10) / 10 : request->score),
        mg_value_from_text(cause_names[reason->cause]),
        mg_table_take_text(table, mg_describe_reason(requests, id)),
        get_name(requests, reason->program), get_name(requests, reason->call),
        get_tid(requests, reason->waker),
        mg_table_take_text(table, mg_describe_culprit(requests, id)), MG_TRUTH(request->is_partial),
        MG_INTEGER(request->n_calls), mg_table_take_json(table, classes),
        mg_table_take_json(table, spent), mg_table_take_json(table, slices),
        get_text(requests, request->name), get_text(requests, request->text),
        MG_TRUTH(mg_request_is_culprit(request)),
        reason->culprit != MG_NONE ? MG_INTEGER(reason->culprit + 1) : MG_NOTHING,
        MG_INTEGER(request->n_victims),
        has_parts            ? MG_INTEGER(request->n_backend_calls)
        : request->name != 0 ? MG_INTEGER(0)
                             : MG_NOTHING,
        MG_TRUTH(request->is_guess), get_text(requests, request->trace_id),
        MG_TRUTH(request->has_failed),
        mg_table_take_json(
            table, has_parts && !table->is_for_people ? dup_path_parts(requests, request) : NULL));
}

const MgTableType mg_requests_table = {
    .name = "request-list",
    .key = "requests",
    .result = &mg_requests_result,
    .columns = {{"id", MG_VALUE_INTEGER, N_("Request")},
                {"start_ns", MG_VALUE_TIME, N_("Start")},
                {"end_ns", MG_VALUE_TIME},
                {"latency_ns", MG_VALUE_TIME, N_("Latency")},
                {"cluster", MG_VALUE_INTEGER, N_("Cluster")},
                {"score", MG_VALUE_REAL, N_("Score")},
                {"cause", MG_VALUE_TEXT},
                {"summary", MG_VALUE_TEXT, N_("Why")},
                {"program", MG_VALUE_TEXT},
                {"call", MG_VALUE_TEXT},
                {"waker_tid", MG_VALUE_INTEGER},
                {"culprit", MG_VALUE_TEXT},
                {"partial", MG_VALUE_TRUTH},
                {"calls", MG_VALUE_INTEGER},
                {"calls_by_class", MG_VALUE_JSON},
                {"path_ns", MG_VALUE_JSON},
                {"slices", MG_VALUE_JSON},
                {"name", MG_VALUE_TEXT, N_("Route")},
                {"text", MG_VALUE_TEXT},
                {"anomalous", MG_VALUE_TRUTH},
                {"victim_of", MG_VALUE_INTEGER},
                {"victims", MG_VALUE_INTEGER},
                {"backend_calls", MG_VALUE_INTEGER},
                {"guessed", MG_VALUE_TRUTH},
                {"trace_id", MG_VALUE_TEXT},
                {"error", MG_VALUE_TRUTH},
                {"critical_path", MG_VALUE_JSON}},
    .prepare = count_requests,
    .fill = fill_request,
    .put_facts = put_requests,
};

static size_t count_clusters(MgTable *table)
{
    return ((const MgRequests *)table->value)->n_clusters;
}

/* The partial requests, which are cluster 0, come last. */
static bool fill_cluster(MgTable *table, size_t row)
{
    const MgRequests *requests = table->value;
    const size_t id = (row + 1) % requests->n_clusters;
    const MgCluster *cluster = &requests->clusters[id];
    return cluster->count > 0 &&
           MG_SET_CELLS(table, MG_INTEGER(id), MG_INTEGER(cluster->count),
                        MG_INTEGER(cluster->n_anomalous), MG_TIME(cluster->median),
                        MG_TIME(cluster->p99), MG_INTEGER(cluster->typical + 1),
                        MG_TEXT(cluster->name), MG_INTEGER(cluster->n_failed),
                        mg_table_take_text(table, mg_describe_time_shares(requests, cluster)));
}

const MgTableType mg_request_clusters_table = {
    .key = "clusters",
    .result = &mg_requests_result,
    .columns = {{"cluster", MG_VALUE_INTEGER, N_("Cluster")},
                {"count", MG_VALUE_INTEGER, N_("Requests")},
                {"anomalous", MG_VALUE_INTEGER, N_("Anomalous")},
                {"median_ns", MG_VALUE_TIME, N_("Median")},
                {"p99_ns", MG_VALUE_TIME, N_("p99")},
                {"typical", MG_VALUE_INTEGER, N_("Typical")},
                {"name", MG_VALUE_TEXT, N_("Name")},
                {"errors", MG_VALUE_INTEGER, N_("Errors")},
                {"time_goes_to", MG_VALUE_TEXT, N_("Where the time goes")}},
    .prepare = count_clusters,
    .fill = fill_cluster,
};

static size_t count_odd_groups(MgTable *table)
{
    return ((const MgRequests *)table->value)->odd_groups.length;
}

static bool fill_odd_group(MgTable *table, size_t row)
{
    const MgRequests *requests = table->value;
    const MgOddGroup *group = &requests->odd_groups.items[row];
    return MG_SET_CELLS(table, MG_INTEGER(group->count), MG_INTEGER(group->n_victims),
                        MG_TIME(group->lost), MG_INTEGER(group->worst + 1), MG_TIME(group->start),
                        MG_TIME(group->end),
                        mg_table_take_text(table, mg_describe_odd_group(requests, group)));
}

const MgTableType mg_odd_groups_table = {
    .key = "odd_groups",
    .result = &mg_requests_result,
    .columns = {{"count", MG_VALUE_INTEGER},
                {"victims", MG_VALUE_INTEGER},
                {"lost_ns", MG_VALUE_TIME, N_("Time lost"), 84},
                {"worst", MG_VALUE_INTEGER, N_("Worst"), 56},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"summary", MG_VALUE_TEXT, N_("What stands out")}},
    .prepare = count_odd_groups,
    .fill = fill_odd_group,
};

static size_t count_hosts(MgTable *table)
{
    return ((const MgRequests *)table->value)->clocks->len;
}

static bool fill_host(MgTable *table, size_t row)
{
    const MgRequests *requests = table->value;
    const MgClock *clock = &g_array_index(requests->clocks, MgClock, row);
    return MG_SET_CELLS(table,
                        MG_TEXT(mg_trace_get_resource_name(requests->calls->trace, clock->host)),
                        clock->is_known ? MG_TIME(clock->offset) : MG_NOTHING,
                        clock->is_known ? MG_TIME(clock->error) : MG_NOTHING,
                        MG_INTEGER(clock->n_packets), MG_TRUTH(clock->drifts));
}

const MgTableType mg_hosts_table = {
    .key = "hosts",
    .result = &mg_requests_result,
    .columns = {{"host", MG_VALUE_TEXT, N_("Host")},
                {"offset_ns", MG_VALUE_TIME, N_("Offset")},
                {"error_ns", MG_VALUE_TIME, N_("Within")},
                {"packets", MG_VALUE_INTEGER, N_("Packets")},
                {"drifts", MG_VALUE_TRUTH, N_("Drifts")}},
    .prepare = count_hosts,
    .fill = fill_host,
};

static void put_request(MgWriter *writer, const void *value)
{
    const MgChosenRequest *chosen = value;
    const MgRequest *request = &chosen->requests->list.items[chosen->id];
    g_autofree char *summary = mg_describe_reason(chosen->requests, chosen->id);
    g_autoptr(GString) slices = dup_slices(chosen->requests, request);
    mg_writer_put(writer, (MgName){"id", N_("Request")}, MG_INTEGER(chosen->id + 1));
    mg_writer_put(writer, (MgName){"cluster_name", N_("Cluster")},
                  MG_TEXT(chosen->requests->clusters[request->cluster].name));
    mg_writer_put(writer, (MgName){"text", request->text != 0 ? N_("Text") : NULL},
                  get_text(chosen->requests, request->text));
    mg_writer_put(writer, (MgName){"trace_id", request->trace_id != 0 ? N_("Trace") : NULL},
                  get_text(chosen->requests, request->trace_id));
    mg_writer_put(writer, (MgName){"latency_ns", N_("Latency")}, MG_TIME(request->latency));
    mg_writer_put(writer, (MgName){"summary", *summary != '\0' ? N_("Why") : NULL},
                  MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"slices"}, MG_JSON(slices->str));
}

/* For people, a run of a thread's brief stretches is one line. */
static size_t find_line_end(const MgRequests *requests, const MgRequest *request, size_t first)
{
    const MgStretch *stretches = requests->stretches.items;
    size_t end = first;
    while (end < request->end_stretch && requests->origin != MG_REQUESTS_FROM_SPANS &&
           stretches[end].caller == stretches[first].caller &&
           stretches[end].end - stretches[end].start < request->latency / 20)
        end++;
    return MAX(end, first + 1);
}

/* The state is the first stretch of each row, and one more. */
static size_t cut_path(MgTable *table)
{
    const MgChosenRequest *chosen = table->value;
    const MgRequest *request = &chosen->requests->list.items[chosen->id];
    size_t *firsts = table->state =
        g_new(size_t, request->end_stretch - request->first_stretch + 1);
    size_t count = 0;
    for (*firsts = request->first_stretch; firsts[count] < request->end_stretch; count++)
        firsts[count + 1] = table->is_for_people
                                ? find_line_end(chosen->requests, request, firsts[count])
                                : firsts[count] + 1;
    return count;
}

static bool fill_stretch(MgTable *table, size_t row)
{
    const MgChosenRequest *chosen = table->value;
    const MgRequests *requests = chosen->requests;
    const size_t *firsts = table->state;
    const size_t count = firsts[row + 1] - firsts[row];
    const MgStretch *stretch = &requests->stretches.items[firsts[row]];
    return MG_SET_CELLS(
        table,
        MG_TIME(stretch->start -
                (table->is_for_people ? requests->list.items[chosen->id].start : 0)),
        MG_TIME(stretch[count - 1].end - stretch->start), get_tid(requests, stretch->caller),
        MG_TEXT(mg_requests_get_thread_name(requests, stretch->caller)),
        MG_TEXT(spending_names[stretch->spending]),
        get_name(requests, stretch->call != MG_NONE
                               ? requests->calls->list.items[stretch->call].name
                               : MG_NONE),
        get_tid(requests, stretch->waker),
        mg_table_take_text(table, count > 1 ? g_strdup_printf(_("%zu brief steps"), count)
                                            : mg_describe_stretch(requests, stretch)));
}

const MgTableType mg_request_path_table = {
    .key = "path",
    .result = &mg_chosen_request_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Start")},
                {"duration_ns", MG_VALUE_TIME, N_("Duration")},
                {"tid", MG_VALUE_INTEGER},
                {"thread", MG_VALUE_TEXT, N_("Thread")},
                {"spending", MG_VALUE_TEXT},
                {"call", MG_VALUE_TEXT},
                {"waker_tid", MG_VALUE_INTEGER},
                {"summary", MG_VALUE_TEXT, N_("Doing")}},
    .prepare = cut_path,
    .fill = fill_stretch,
    .put_facts = put_request,
    .free_state = g_free,
};

static size_t count_changes(MgTable *table)
{
    return ((const MgClusterChanges *)table->value)->list->len;
}

/* Nothing in the run that lacks the cluster. */
static MgValue if_present(const MgClusterChange *change, size_t side, MgValue value)
{
    return change->clusters[side] != MG_NONE ? value : MG_NOTHING;
}

static bool fill_change(MgTable *table, size_t row)
{
    const MgClusterChanges *changes = table->value;
    const MgClusterChange *change = &g_array_index(changes->list, MgClusterChange, row);
    return MG_SET_CELLS(
        table, MG_TEXT(mg_cluster_change_get_name(change, changes->before, changes->after)),
        if_present(change, 0, MG_INTEGER(change->clusters[0])),
        if_present(change, 1, MG_INTEGER(change->clusters[1])), MG_INTEGER(change->counts[0]),
        MG_INTEGER(change->counts[1]), if_present(change, 0, MG_TIME(llround(change->means[0]))),
        if_present(change, 1, MG_TIME(llround(change->means[1]))),
        if_present(change, 0, MG_TIME(change->medians[0])),
        if_present(change, 1, MG_TIME(change->medians[1])), MG_TIME(llround(change->impact)),
        mg_table_take_text(table, mg_describe_cluster_change(change)));
}

const MgTableType mg_cluster_changes_table = {
    .key = "changes",
    .result = &mg_cluster_changes_result,
    .columns = {{"name", MG_VALUE_TEXT, N_("Cluster")},
                {"a_cluster", MG_VALUE_INTEGER},
                {"b_cluster", MG_VALUE_INTEGER},
                {"a_count", MG_VALUE_INTEGER, N_("In A"), 56},
                {"b_count", MG_VALUE_INTEGER, N_("In B"), 56},
                {"a_mean_ns", MG_VALUE_TIME, N_("Mean in A"), 76},
                {"b_mean_ns", MG_VALUE_TIME, N_("Mean in B"), 76},
                {"a_median_ns", MG_VALUE_TIME},
                {"b_median_ns", MG_VALUE_TIME},
                {"impact_ns", MG_VALUE_TIME, N_("Impact"), 76},
                {"summary", MG_VALUE_TEXT, N_("Largest change")}},
    .prepare = count_changes,
    .fill = fill_change,
};
