#include "report/mg-requests-report.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-requests.h"

#include <math.h>

static const char *const cause_names[] = {NULL, "more-calls", "slow-call", "cpu",
                                          "waiting-for-cpu"};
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

static void write_slices(GString *json, const MgRequests *requests, const MgRequest *request)
{
    g_string_assign(json, "[");
    for (MgSliceId id = request->first_slice; id < request->end_slice; id++) {
        const MgSlice *slice = &requests->slices.items[id];
        g_autofree char *path = mg_trace_dup_path(
            requests->calls->trace, mg_requests_get_caller(requests, slice->caller)->resource);
        g_string_append(json, id > request->first_slice ? ", " : "");
        mg_json_append_object(json, (const char *[]){"tid", "start_ns", "end_ns", "resource", NULL},
                              (MgValue[]){get_tid(requests, slice->caller), MG_TIME(slice->start),
                                          MG_TIME(slice->end), MG_TEXT(path)});
    }
    g_string_append_c(json, ']');
}

static void write_breakdown(GString *spent, GString *classes, const MgRequest *request)
{
    const char *keys[MG_N_CLASSES + 1] = {NULL};
    MgValue values[MG_N_CLASSES];
    for (MgSpending spending = 0; spending < MG_N_SPENDINGS; spending++) {
        keys[spending] = spending_names[spending];
        values[spending] = MG_TIME(request->spent[spending]);
    }
    mg_json_append_object(g_string_truncate(spent, 0), keys, values);
    for (MgCallClass class = 0; class < MG_N_CLASSES; class ++) {
        keys[class] = mg_call_class_names[class];
        values[class] = MG_INTEGER(request->calls_by_class[class]);
    }
    mg_json_append_object(g_string_truncate(classes, 0), keys, values);
}

static void put_list(MgWriter *writer, const MgRequests *requests)
{
    static const MgName columns[] = {{"id", N_("Request")},
                                     {"start_ns", N_("Start")},
                                     {"end_ns"},
                                     {"latency_ns", N_("Latency")},
                                     {"cluster", N_("Cluster")},
                                     {"score", N_("Score")},
                                     {"cause"},
                                     {"summary", N_("Why")},
                                     {"program"},
                                     {"call"},
                                     {"waker_tid"},
                                     {"culprit"},
                                     {"partial"},
                                     {"calls"},
                                     {"calls_by_class"},
                                     {"path_ns"},
                                     {"slices"}};
    g_autoptr(GString) slices = g_string_new(NULL);
    g_autoptr(GString) spent = g_string_new(NULL);
    g_autoptr(GString) classes = g_string_new(NULL);
    const bool is_text = mg_writer_get_format(writer) == MG_WRITE_TEXT;
    mg_writer_begin_table(writer, "requests", columns, G_N_ELEMENTS(columns));
    for (size_t rank = 0; rank < requests->list.length; rank++) {
        const MgRequestId id = requests->ranking[rank];
        const MgRequest *request = &requests->list.items[id];
        const MgReason *reason = &request->reason;
        g_autofree char *summary = mg_describe_reason(requests, id);
        if (!is_text) {
            write_slices(slices, requests, request);
            write_breakdown(spent, classes, request);
        }
        if (!mg_writer_add_row(
                writer,
                (MgValue[]){MG_INTEGER(id + 1), MG_TIME(request->start), MG_TIME(request->end),
                            MG_TIME(request->latency), MG_INTEGER(request->cluster),
                            MG_REAL(is_text ? round(request->score * 10) / 10 : request->score),
                            reason->cause != MG_CAUSE_NONE ? MG_TEXT(cause_names[reason->cause])
                                                           : MG_NOTHING,
                            MG_TEXT(summary), get_name(requests, reason->program),
                            get_name(requests, reason->call), get_tid(requests, reason->waker),
                            reason->culprit != MG_NONE ? MG_INTEGER(reason->culprit + 1)
                                                       : MG_NOTHING,
                            MG_TRUTH(request->is_partial), MG_INTEGER(request->n_calls),
                            MG_JSON(classes->str), MG_JSON(spent->str), MG_JSON(slices->str)}))
            break;
    }
    mg_writer_end_table(writer);
}

static void put_clusters(MgWriter *writer, const MgRequests *requests)
{
    static const MgName columns[] = {
        {"cluster", N_("Cluster")},  {"count", N_("Requests")}, {"anomalous", N_("Anomalous")},
        {"median_ns", N_("Median")}, {"p99_ns", N_("p99")},     {"typical", N_("Typical")},
        {"name", N_("Name")}};
    mg_writer_begin_table(writer, "clusters", columns, G_N_ELEMENTS(columns));
    for (uint32_t i = 1; i <= requests->n_clusters; i++) {
        const MgCluster *cluster = &requests->clusters[i % requests->n_clusters];
        if (cluster->count > 0)
            mg_writer_add_row(
                writer, (MgValue[]){MG_INTEGER(i % requests->n_clusters),
                                    MG_INTEGER(cluster->count), MG_INTEGER(cluster->n_anomalous),
                                    MG_TIME(cluster->median), MG_TIME(cluster->p99),
                                    MG_INTEGER(cluster->typical + 1), MG_TEXT(cluster->name)});
    }
    mg_writer_end_table(writer);
}

static void put_hosts(MgWriter *writer, const MgRequests *requests)
{
    static const MgName columns[] = {{"host", N_("Host")},
                                     {"offset_ns", N_("Offset")},
                                     {"error_ns", N_("Within")},
                                     {"packets", N_("Packets")},
                                     {"drifts", N_("Drifts")}};
    mg_writer_begin_table(writer, "hosts", columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < requests->clocks->len; i++) {
        const MgClock *clock = &g_array_index(requests->clocks, MgClock, i);
        mg_writer_add_row(
            writer,
            (MgValue[]){MG_TEXT(mg_trace_get_resource_name(requests->calls->trace, clock->host)),
                        clock->is_known ? MG_TIME(clock->offset) : MG_NOTHING,
                        clock->is_known ? MG_TIME(clock->error) : MG_NOTHING,
                        MG_INTEGER(clock->n_packets), MG_TRUTH(clock->drifts)});
    }
    mg_writer_end_table(writer);
}

static void put_head(MgWriter *writer, const MgRequests *requests)
{
    g_autofree char *summary = mg_describe_requests(requests);
    g_autoptr(GString) notes = g_string_new("[");
    for (guint i = 0; i < requests->notes->len; i++)
        mg_value_append_json(g_string_append(notes, i > 0 ? ", " : ""),
                             MG_TEXT(requests->notes->pdata[i]));
    mg_writer_put(writer, (MgName){"summary", N_("Found")}, MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(requests->calls->trace->origin));
    mg_writer_put(writer, (MgName){"notes"}, MG_JSON(g_string_append_c(notes, ']')->str));
}

void mg_report_requests(MgWriter *writer, const MgRequests *requests)
{
    const MgWriteFormat format = mg_writer_get_format(writer);
    put_head(writer, requests);
    if (format == MG_WRITE_JSON || (format == MG_WRITE_TEXT && requests->clocks->len > 0))
        put_hosts(writer, requests);
    if (format != MG_WRITE_CSV)
        put_clusters(writer, requests);
    put_list(writer, requests);
}

/* For people, a run of a thread's brief stretches is one line. */
static size_t find_line_end(const MgRequests *requests, const MgRequest *request, size_t first)
{
    const MgStretch *stretches = requests->stretches.items;
    size_t end = first;
    while (end < request->end_stretch && stretches[end].caller == stretches[first].caller &&
           stretches[end].end - stretches[end].start < request->latency / 20)
        end++;
    return MAX(end, first + 1);
}

void mg_report_request(MgWriter *writer, const MgRequests *requests, MgRequestId id)
{
    static const MgName columns[] = {{"start_ns", N_("Start")},
                                     {"duration_ns", N_("Duration")},
                                     {"tid"},
                                     {"thread", N_("Thread")},
                                     {"spending"},
                                     {"call"},
                                     {"waker_tid"},
                                     {"summary", N_("Doing")}};
    const MgRequest *request = &requests->list.items[id];
    const bool is_text = mg_writer_get_format(writer) == MG_WRITE_TEXT;
    g_autofree char *summary = mg_describe_reason(requests, id);
    g_autoptr(GString) slices = g_string_new(NULL);
    write_slices(slices, requests, request);
    mg_writer_put(writer, (MgName){"id", N_("Request")}, MG_INTEGER(id + 1));
    mg_writer_put(writer, (MgName){"cluster_name", N_("Cluster")},
                  MG_TEXT(requests->clusters[request->cluster].name));
    mg_writer_put(writer, (MgName){"latency_ns", N_("Latency")}, MG_TIME(request->latency));
    mg_writer_put(writer, (MgName){"summary", *summary != '\0' ? N_("Why") : NULL},
                  MG_TEXT(summary));
    mg_writer_put(writer, (MgName){"slices"}, MG_JSON(slices->str));
    mg_writer_begin_table(writer, "path", columns, G_N_ELEMENTS(columns));
    for (size_t first = request->first_stretch, end = 0; first < request->end_stretch;
         first = end) {
        const MgStretch *stretch = &requests->stretches.items[first];
        end = is_text ? find_line_end(requests, request, first) : first + 1;
        g_autofree char *doing = end > first + 1
                                     ? g_strdup_printf(_("%zu brief steps"), end - first)
                                     : mg_describe_stretch(requests, stretch);
        mg_writer_add_row(
            writer,
            (MgValue[]){MG_TIME(stretch->start - (is_text ? request->start : 0)),
                        MG_TIME(requests->stretches.items[end - 1].end - stretch->start),
                        get_tid(requests, stretch->caller),
                        MG_TEXT(mg_requests_get_thread_name(requests, stretch->caller)),
                        MG_TEXT(spending_names[stretch->spending]),
                        get_name(requests, stretch->call != MG_NONE
                                               ? requests->calls->list.items[stretch->call].name
                                               : MG_NONE),
                        get_tid(requests, stretch->waker), MG_TEXT(doing)});
    }
    mg_writer_end_table(writer);
}

void mg_report_request_changes(MgWriter *writer, const MgRequests *before, const MgRequests *after)
{
    static const MgName columns[] = {{"name", N_("Cluster")},
                                     {"a_cluster"},
                                     {"b_cluster"},
                                     {"a_count", N_("In A")},
                                     {"b_count", N_("In B")},
                                     {"a_mean_ns", N_("Mean in A")},
                                     {"b_mean_ns", N_("Mean in B")},
                                     {"a_median_ns"},
                                     {"b_median_ns"},
                                     {"impact_ns", N_("Impact")},
                                     {"summary", N_("Largest change")}};
    g_autoptr(GArray) changes = mg_requests_compare(before, after);
    mg_writer_begin_table(writer, "changes", columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < changes->len; i++) {
        const MgClusterChange *change = &g_array_index(changes, MgClusterChange, i);
        g_autofree char *summary = mg_describe_cluster_change(change);
        MgValue values[G_N_ELEMENTS(columns)] = {
            MG_TEXT(mg_cluster_change_get_name(change, before, after)),
            [9] = MG_TIME(llround(change->impact)), MG_TEXT(summary)};
        for (int run = 0; run < 2; run++) {
            values[3 + run] = MG_INTEGER(change->counts[run]);
            if (change->clusters[run] == MG_NONE)
                continue;
            values[1 + run] = MG_INTEGER(change->clusters[run]);
            values[5 + run] = MG_TIME(llround(change->means[run]));
            values[7 + run] = MG_TIME(change->medians[run]);
        }
        mg_writer_add_row(writer, values);
    }
    mg_writer_end_table(writer);
    if (mg_writer_get_format(writer) == MG_WRITE_JSON)
        mg_report_requests(writer, after);
}
