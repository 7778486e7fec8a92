#include "report/mg-trace-event-export.h"

#include "base/mg-i18n.h"
#include "report/mg-fields-json.h"
#include "report/mg-writer.h"
#include "trace/mg-path.h"
#include "trace/mg-tracks.h"

#define FLUSH_BYTES 65536

typedef struct {
    const MgRecordSet *set;
    const MgTrace *trace;
    MgTime from;
    MgTime to;
    MgOutput *output;
    MgProgress *progress;
    bool has_stopped;
    GString *json;
    const char *separator;
    uint32_t *main_lanes;
    bool keeps_paths;
    MgIntMap named; /* the processes and threads that have been */
} EventExport;

/* Ids count from 1, since viewers take 0 for the idle task. */
typedef struct {
    uint32_t pid;
    uint32_t tid;
} ExportedThread;

static void append_text(EventExport *out, const char *key, const char *text)
{
    g_string_append_printf(out->json, ",\"%s\":", key);
    mg_value_append_json(out->json, MG_TEXT(text));
}

static void append_time(EventExport *out, const char *key, MgTime time)
{
    g_string_append_printf(out->json, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, time / 1000,
                           (int)(time % 1000));
}

static void begin_event(EventExport *out, char phase, ExportedThread thread, const char *name)
{
    if (out->json->len > FLUSH_BYTES) {
        out->has_stopped =
            !mg_output_write(out->output, (MgSpan){out->json->str, out->json->len}) ||
            mg_progress_is_cancelled(out->progress);
        g_string_truncate(out->json, 0);
    }
    g_string_append_printf(out->json, "%s{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u", out->separator,
                           phase, thread.pid, thread.tid);
    out->separator = ",\n";
    append_text(out, "name", name);
}

static void end_event(EventExport *out, const MgFieldsId *column, MgRow row)
{
    if (column != NULL && column[row] != MG_NO_FIELDS)
        mg_fields_append_json(g_string_append(out->json, ",\"args\":"), out->trace, column[row]);
    g_string_append_c(out->json, '}');
}

static void put_name(EventExport *out, ExportedThread thread, const char *name, const char *path)
{
    mg_int_map_set(&out->named, mg_pair_key(thread.pid, thread.tid), true);
    begin_event(out, 'M', thread, thread.tid == 0 ? "process_name" : "thread_name");
    mg_value_append_json(g_string_append(out->json, ",\"args\":{\"name\":"), MG_TEXT(name));
    if (out->keeps_paths)
        append_text(out, "margay_path", path);
    g_string_append(out->json, "}}");
}

/* `lane` is one of states, or MG_NONE for the resource's own thread. */
static ExportedThread get_thread(EventExport *out, MgResourceId resource, uint32_t lane)
{
    const MgTrace *trace = out->trace;
    const MgResourceId parent = resource != MG_ROOT ? trace->resources[resource].parent : MG_ROOT;
    const bool is_own = lane == MG_NONE || lane == out->main_lanes[resource];
    const ExportedThread thread = {parent + 1, 1 + (is_own ? resource : trace->n_resources + lane)};
    if (mg_int_map_get(&out->named, mg_pair_key(thread.pid, 0)) == MG_NONE) {
        g_autofree char *path = mg_trace_dup_path(trace, parent);
        g_autofree char *file = g_path_get_basename(trace->name);
        put_name(out, (ExportedThread){thread.pid}, parent != MG_ROOT ? path + 1 : file, path);
    }
    if (mg_int_map_get(&out->named, mg_pair_key(thread.pid, thread.tid)) == MG_NONE) {
        g_autofree char *name =
            g_strjoin(" · ", mg_trace_get_resource_name(trace, resource),
                      is_own ? NULL
                             : mg_strings_get(&trace->strings,
                                              trace->records[MG_RECORD_STATE].lanes[lane].track),
                      NULL);
        g_autoptr(GString) path = g_string_new(NULL);
        g_autofree char *above = mg_trace_dup_path(trace, parent);
        mg_path_append(g_string_assign(path, above), name);
        put_name(out, thread, name, path->str);
    }
    return thread;
}

/* A sample has its stack and its weight beside its name. */
static void append_sample(EventExport *out, MgFieldsId field)
{
    const MgTrace *trace = out->trace;
    for (bool is_last = field == MG_NO_FIELDS; !is_last;
         is_last = trace->field_keys[field++].is_last) {
        const MgFieldKey key = trace->field_keys[field];
        if (key.type == MG_FIELD_STACK)
            mg_stack_append_json(g_string_append(out->json, ",\"stack\":"), trace,
                                 trace->field_values[field].stack);
        else if (key.type == MG_FIELD_REAL &&
                 strcmp(mg_strings_get(&trace->strings, key.name), MG_WEIGHT_FIELD) == 0)
            mg_value_append_json(g_string_append(out->json, ",\"weight\":"),
                                 MG_REAL(trace->field_values[field].real));
    }
}

static void put_record(EventExport *out, MgRecordType type, uint32_t lane, MgRow row)
{
    const MgTrace *trace = out->trace;
    const MgRecords *records = &trace->records[type];
    const MgResourceId resource = records->lanes[lane].resource;
    const ExportedThread thread =
        get_thread(out, resource, type == MG_RECORD_STATE ? lane : MG_NONE);
    const bool is_sample =
        type == MG_RECORD_EVENT && records->fields != NULL &&
        strcmp(mg_strings_get(&trace->strings, records->lanes[lane].track), MG_SAMPLE_TRACK) == 0;
    const MgTime start = MAX(records->start[row], out->from);
    begin_event(out, "XiCP"[is_sample ? 3 : type], thread,
                mg_strings_get(&trace->kinds, records->kind[row]));
    append_time(out, "ts", start);
    if (type == MG_RECORD_STATE) {
        append_time(out, "dur", MIN(records->end[row], out->to) - start);
    } else if (type == MG_RECORD_VARIABLE) {
        append_text(out, "id", mg_trace_get_resource_name(trace, resource));
        mg_value_append_json(g_string_append(out->json, ",\"args\":{\"value\":"),
                             MG_REAL(records->value[row]));
        g_string_append_c(out->json, '}');
    } else if (is_sample) {
        append_sample(out, records->fields[row]);
    }
    end_event(out, is_sample ? NULL : records->fields, row);
}

static void put_records(EventExport *out, MgRecordType type)
{
    const MgRecordSet *set = out->set;
    const MgRecords *records = &out->trace->records[type];
    for (uint32_t i = 0; i < records->n_lanes; i++) {
        const MgLane *lane = &records->lanes[i];
        mg_progress_set(out->progress, (double)lane->first_row / (double)records->n_rows);
        for (MgRow row = lane->first_row;
             row < lane->end_row && records->start[row] <= out->to &&
             mg_scope_has(&set->scope, lane->resource) && !out->has_stopped;
             row++) {
            if (mg_scope_touches(&set->scope, set->trace, records->start[row], records->end[row]) &&
                (set->search == NULL || mg_search_has(set->search, type, row)))
                put_record(out, type, i, row);
        }
    }
}

/* At the very end of its state, a flow would be bound to the next; so it comes a nanosecond early.
 */
static MgTime get_arrival(const MgTrace *trace, MgRow link)
{
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    const MgRow state = trace->links.state[MG_LINK_TARGET][link];
    const MgTime time = trace->links.end[link];
    return time - (state != MG_NO_STATE && time == states->end[state] &&
                   time > states->start[state] && time > trace->links.start[link]);
}

static void put_link_end(EventExport *out, MgRow row, bool is_source)
{
    const MgLinks *links = &out->trace->links;
    const ExportedThread thread =
        get_thread(out, is_source ? links->source[row] : links->target[row], MG_NONE);
    begin_event(out, is_source ? 's' : 'f', thread,
                mg_strings_get(&out->trace->kinds, links->kind[row]));
    append_time(out, "ts", is_source ? links->start[row] : get_arrival(out->trace, row));
    g_string_append_printf(out->json, ",\"cat\":\"link\",\"id\":%" G_GUINT64_FORMAT "%s", row + 1,
                           is_source ? "" : ",\"bp\":\"e\"");
    end_event(out, is_source ? links->fields : NULL, row);
}

/* Only those with both ends in the set. */
static void put_links(EventExport *out)
{
    const MgLinks *links = &out->trace->links;
    const MgScope *scope = &out->set->scope;
    for (MgRow row = 0; row < links->n_rows && !out->has_stopped; row++) {
        if (MIN(links->start[row], links->end[row]) < out->from ||
            MAX(links->start[row], links->end[row]) > out->to ||
            !mg_scope_has(scope, links->source[row]) || !mg_scope_has(scope, links->target[row]))
            continue;
        put_link_end(out, row, true);
        put_link_end(out, row, false);
    }
}

bool mg_export_trace_events(const MgRecordSet *set, bool keeps_paths, const char *path,
                            MgProgress *progress, GError **error)
{
    g_return_val_if_fail(set != NULL, false);
    const MgTrace *trace = set->trace;
    if (mg_trace_is_table(trace))
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("%s has no times, which Trace Event JSON needs. Export a profile as pprof."),
            trace->name);
    g_autoptr(MgOutput) output = mg_output_new_for_table(path, error);
    if (output == NULL)
        return false;
    g_autoptr(GString) json = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    g_autofree uint32_t *main_lanes = mg_tracks_dup_main_lanes(trace);
    EventExport out = {set,    trace,      set->scope.from, mg_scope_get_end(&set->scope, trace),
                       output, progress,   false,           json,
                       "",     main_lanes, keeps_paths};
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        put_records(&out, type);
    if (set->search == NULL)
        put_links(&out);
    mg_int_map_clear(&out.named);
    g_string_append(json, "\n]}\n");
    mg_output_write(output, (MgSpan){json->str, json->len});
    return mg_progress_check(progress, error) && mg_output_commit(output, error);
}
