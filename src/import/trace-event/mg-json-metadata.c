#include "import/trace-event/mg-json-metadata.h"

#include "base/mg-i18n.h"

static const MgRepairSort unknown_metadata = {
    "unknown-metadata",
    N_("A metadata event is of a sort that Margay does not know; it was skipped.")};

/* Chrome stops recording once its buffer is full. */
static void add_overflow(MgJsonThreads *threads, uint32_t process, MgJson args)
{
    MgGap gap = {MG_TIME_MAX, MG_TIME_MAX, mg_json_threads_get_resource(threads, process)};
    MgTime time = 0;
    if (mg_time_parse(mg_json_find(args, "overflowed_at_ts").text, MG_UNIT_US, &time) == MG_TIME_OK)
        gap.start = time;
    mg_builder_add_gap(threads->builder, gap);
}

/* These describe the machine, the tracer or a viewer's layout, and nothing that was measured. */
static bool is_description(MgSpan subject)
{
    static const char *const subjects[] = {"process_sort_index",
                                           "thread_sort_index",
                                           "process_uptime_seconds",
                                           "num_cpus",
                                           "version",
                                           "node",
                                           "TraceConfig",
                                           "IsTimeTicksHighResolution",
                                           "overhead",
                                           "chrome_library_address",
                                           "chrome_library_module",
                                           "ActiveProcesses"};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        if (mg_span_is(subject, subjects[i]))
            return true;
    }
    return false;
}

static void set_name(MgBuilder *builder, MgStringId *name, MgJson value, GString *buffer)
{
    const MgSpan text = mg_span_trim(mg_json_get_text(value, buffer));
    if (text.length > 0)
        *name = mg_builder_intern(builder, text);
}

void mg_json_add_metadata(MgJsonThreads *threads, uint32_t thread, const MgJsonRecord *event,
                          GString *buffer)
{
    const MgSpan subject = mg_json_record_get(event, MG_KEY_NAME).text;
    const MgJson args = mg_json_record_get(event, MG_KEY_ARGS);
    MgJsonTask *tasks = threads->tasks.items;
    const uint32_t process = tasks[thread].process;
    const MgSpan path = mg_json_get_text(mg_json_find(args, "margay_path"), buffer);
    if (path.length > 0)
        mg_json_threads_set_path(threads, mg_span_is(subject, "process_name") ? process : thread,
                                 path);
    else if (mg_span_is(subject, "process_name"))
        set_name(threads->builder, &tasks[process].name, mg_json_find(args, "name"), buffer);
    else if (mg_span_is(subject, "thread_name"))
        set_name(threads->builder, &tasks[thread].name, mg_json_find(args, "name"), buffer);
    else if (mg_span_is(subject, "process_labels"))
        set_name(threads->builder, &tasks[process].labels, mg_json_find(args, "labels"), buffer);
    else if (mg_span_is(subject, "trace_buffer_overflowed"))
        add_overflow(threads, process, args);
    else if (!is_description(subject))
        mg_builder_repair(threads->builder, &unknown_metadata, 1, event->place);
}
