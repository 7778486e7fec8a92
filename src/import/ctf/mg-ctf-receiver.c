#include "import/ctf/mg-ctf-receiver.h"

#include "base/mg-i18n.h"
#include "derive/mg-calls.h"
#include "import/bytes/mg-source.h"

/* Binaries are looked for this many folders above a trace: ust/uid/1000/64-bit is four. */
#define MAX_FOLDERS_UP 5

static const MgRepairSort child_repairs[MG_CTF_N_REPAIRS] = {
    [MG_CTF_NO_SIGNATURE] = {"no-signature",
                             N_("The metadata lacks its opening comment; it was read as CTF 1.8.")},
    [MG_CTF_CUT_STREAM] =
        {"cut-stream",
         N_("A stream is cut short or damaged; every whole event before that was read.")},
    [MG_CTF_UNREADABLE_STREAM] =
        {"unread-file", N_("A file in the trace’s folder is no readable stream; it was left out.")},
};
static const MgRepairSort unread_trace = {
    "unread-trace", N_("One of the folder’s traces cannot be read; it was left out.")};
static const MgRepairSort clock_backwards = {
    "clock-backwards", N_("A stream’s clock steps back; its events keep their times.")};
static const MgRepairSort no_time = {
    "no-clock", N_("An event has no usable time; it was put a nanosecond after the one before.")};
static const MgRepairSort no_thread = {"no-thread",
                                       N_("A function call names no thread, so its CPU stands in. "
                                          "Record the vtid and vpid contexts.")};

typedef enum {
    PLAIN,
    FUNCTION_ENTRY,
    FUNCTION_EXIT,
    MAPPING,
} Use;

/* The child's name for an event or a field, and what the builder made of it on first use. */
typedef struct {
    MgStringId string;
    MgKindId kind;
    Use use;
    bool lacks_stack;
} Name;

typedef struct {
    MgTasks *tasks;
    MgKernel *kernel; /* NULL outside a kernel's trace */
    MgCalls *calls;
    char *place;
    MgResourceId resource; /* for events of no thread; MG_NONE until used */
    MgTime time;
    bool has_time;
    char command[sizeof((MgCtfHeader){0}.command)];
    MgStringId command_id;
} CtfStream;

struct MgCtfReceiver {
    const MgImportJob *job;
    char *root;
    GPtrArray *symbol_folders;
    MG_VECTOR(Name) names;
    MG_VECTOR(CtfStream) streams;
    GHashTable *kernels; /* these two by host's tasks */
    GHashTable *calls;
    MgStringId track;
    MgStringId address_field;
    MgStringId stack_field;
    uint64_t n_events;
    MgRepairs failures;
};

static void add_symbol_folder(GPtrArray *folders, const char *path)
{
    if (!g_ptr_array_find_with_equal_func(folders, path, g_str_equal, NULL))
        g_ptr_array_add(folders, g_strdup(path));
}

MgCtfReceiver *mg_ctf_receiver_new(const MgImportJob *job, const char *root)
{
    g_return_val_if_fail(job != NULL && root != NULL, NULL);
    MgCtfReceiver *receiver = g_new(MgCtfReceiver, 1);
    *receiver =
        (MgCtfReceiver){job, g_strdup(root), g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    receiver->kernels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mg_kernel_free);
    receiver->calls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mg_calls_free);
    receiver->track = mg_builder_intern(job->builder, mg_span("Events"));
    receiver->address_field = mg_builder_intern(job->builder, mg_span("addr"));
    receiver->stack_field = mg_builder_intern(job->builder, mg_span("callstack_user"));
    if (job->options->symbols != NULL)
        add_symbol_folder(receiver->symbol_folders, job->options->symbols);
    add_symbol_folder(receiver->symbol_folders, root);
    for (char **folder = job->folders; *folder != NULL; folder++) {
        g_autofree char *path = g_canonicalize_filename(*folder, NULL);
        for (int i = 0; i < MAX_FOLDERS_UP && strrchr(path, '/') != path; i++) {
            *strrchr(path, '/') = '\0';
            if (mg_reach_admit(&(MgReach){job->reach.fence}, path))
                add_symbol_folder(receiver->symbol_folders, path);
        }
    }
    return receiver;
}

void mg_ctf_receiver_free(MgCtfReceiver *receiver)
{
    g_return_if_fail(receiver != NULL);
    for (size_t i = 0; i < receiver->streams.length; i++)
        g_free(receiver->streams.items[i].place);
    g_free(receiver->streams.items);
    g_free(receiver->names.items);
    g_hash_table_unref(receiver->kernels);
    g_hash_table_unref(receiver->calls);
    g_ptr_array_unref(receiver->symbol_folders);
    mg_repairs_clear(&receiver->failures);

    g_free(receiver->root);
    g_free(receiver);
}

uint64_t mg_ctf_receiver_count_events(const MgCtfReceiver *receiver)
{
    return receiver->n_events;
}

/* A path as the user knows it, even if the input was unpacked somewhere else. */
static char *dup_place(const MgCtfReceiver *receiver, const char *path)
{
    g_autofree char *rest = mg_source_dup_name(
        g_str_has_prefix(path, receiver->root) ? path + strlen(receiver->root) : path);
    return *rest != '\0' ? g_build_filename(receiver->job->name, rest, NULL)
                         : g_strdup(receiver->job->name);
}

static void add_name(MgCtfReceiver *receiver, MgSpan text)
{
    bool is_entry = false;
    const Use use = mg_calls_is_step(text, &is_entry) ? (is_entry ? FUNCTION_ENTRY : FUNCTION_EXIT)
                    : mg_calls_is_mapping(text)       ? MAPPING
                                                      : PLAIN;
    mg_vector_push(&receiver->names,
                   (Name){mg_builder_intern(receiver->job->builder, text), MG_NONE, use});
}

static void add_stream(MgCtfReceiver *receiver, bool is_kernel, const char *host, const char *file)
{
    MgTasks *tasks = mg_job_get_tasks(receiver->job, mg_span(host));
    if (is_kernel && !g_hash_table_contains(receiver->kernels, tasks))
        g_hash_table_insert(receiver->kernels, tasks, mg_kernel_new(tasks));
    if (!g_hash_table_contains(receiver->calls, tasks))
        g_hash_table_insert(receiver->calls, tasks,
                            mg_calls_new(receiver->job->builder,
                                         (const char *const *)receiver->symbol_folders->pdata));
    mg_vector_push(&receiver->streams,
                   (CtfStream){tasks,
                               is_kernel ? g_hash_table_lookup(receiver->kernels, tasks) : NULL,
                               g_hash_table_lookup(receiver->calls, tasks),
                               dup_place(receiver, file), MG_NONE, .command_id = MG_NONE});
}

static MgResourceId get_stream_resource(const MgCtfReceiver *receiver, CtfStream *stream,
                                        int64_t cpu)
{
    if (stream->resource == MG_NONE) {
        g_autofree char *name = g_path_get_basename(stream->place);
        stream->resource =
            cpu >= 0 ? mg_tasks_get_cpu(stream->tasks, cpu)
                     : mg_builder_ensure_resource(receiver->job->builder, stream->tasks->host,
                                                  mg_span(name), mg_span("stream"));
    }
    return stream->resource;
}

/* With `address`, the fields are not kept; only that of a function is picked out. */
static bool read_fields(const MgCtfReceiver *receiver, const MgCtfHeader *header, uint64_t *address)
{
    MgBuilder *builder = receiver->job->builder;
    const char *end = (const char *)header + header->size;
    for (const char *at = (const char *)(header + 1); at < end;) {
        MgCtfField field;
        MgFieldValue value;
        memcpy(&field, at, sizeof field);
        at += sizeof field;
        const size_t size = field.type == MG_FIELD_TEXT ? mg_ctf_pad(field.length) : sizeof value;
        if (field.name >= receiver->names.length || size > (size_t)(end - at) ||
            field.type > MG_FIELD_REAL)
            return false;
        const MgStringId name = receiver->names.items[field.name].string;
        if (field.type == MG_FIELD_TEXT)
            value.text =
                address == NULL ? mg_builder_intern(builder, (MgSpan){at, field.length}) : 0;
        else
            memcpy(&value, at, sizeof value);
        if (address == NULL)
            mg_builder_add_field(builder, name, field.type, value);
        else if (name == receiver->address_field && field.type != MG_FIELD_TEXT)
            *address = value.bits;
        at += size;
    }
    return true;
}

static MgTaskEvent place_event(const MgCtfReceiver *receiver, CtfStream *stream,
                               const MgCtfHeader *header)
{
    MgBuilder *builder = receiver->job->builder;
    if (G_UNLIKELY(header->time == MG_CTF_NO_TIME ||
                   (stream->has_time && header->time < stream->time)))
        mg_builder_repair(builder, header->time == MG_CTF_NO_TIME ? &no_time : &clock_backwards, 1,
                          (MgPlace){stream->place, 0});
    stream->time = header->time != MG_CTF_NO_TIME ? header->time : stream->time + stream->has_time;
    stream->has_time = true;
    if (memcmp(stream->command, header->command, sizeof stream->command) != 0) {
        memcpy(stream->command, header->command, sizeof stream->command);
        const MgSpan command = {header->command, strnlen(header->command, sizeof header->command)};
        stream->command_id = command.length > 0 ? mg_builder_intern(builder, command) : MG_NONE;
    }
    return (MgTaskEvent){stream->time, .cpu = header->cpu, .tid = header->tid, .pid = header->pid,
                         .command = stream->command_id};
}

/* Events of one name have the same contexts, so most traces are searched once a name. */
static void add_stack(const MgCtfReceiver *receiver, const CtfStream *stream, Name *name,
                      const MgTaskEvent *event)
{
    MgStringId addresses = 0;
    name->lacks_stack =
        name->lacks_stack || !mg_builder_find_text(receiver->job->builder, event->fields,
                                                   receiver->stack_field, &addresses);
    const MgThreadId thread =
        !name->lacks_stack && event->tid > 0 ? mg_tasks_find(stream->tasks, event->tid) : MG_NONE;
    if (thread != MG_NONE)
        mg_calls_add_stack(stream->calls, mg_tasks_get_resource(stream->tasks, thread), event,
                           addresses);
}

static bool add_event(MgCtfReceiver *receiver, CtfStream *stream, const MgCtfHeader *header)
{
    MgBuilder *builder = receiver->job->builder;
    Name *name = &receiver->names.items[header->subject];
    const bool is_step =
        stream->kernel == NULL && (name->use == FUNCTION_ENTRY || name->use == FUNCTION_EXIT);
    uint64_t address = 0;
    if (!read_fields(receiver, header, is_step ? &address : NULL))
        return false;
    if (G_UNLIKELY(name->kind == MG_NONE))
        name->kind =
            mg_builder_intern_kind(builder, mg_span(mg_builder_get_string(builder, name->string)));
    MgTaskEvent event = place_event(receiver, stream, header);
    event.name = name->kind;
    event.fields = mg_builder_take_fields(builder);
    receiver->n_events++;
    if (stream->kernel != NULL) {
        mg_kernel_add_event(stream->kernel, &event);
        add_stack(receiver, stream, name, &event);
        return true;
    }

    /* With only the vpid context, a process is its own thread. */
    const bool has_thread = event.tid > 0;
    event.tid = has_thread ? event.tid : event.pid;
    const MgThreadId thread = mg_tasks_note_event(stream->tasks, &event);
    const MgResourceId resource = thread != MG_NONE
                                      ? mg_tasks_get_resource(stream->tasks, thread)
                                      : get_stream_resource(receiver, stream, event.cpu);
    if (name->use == MAPPING)
        mg_calls_add_mapping(stream->calls, &event);
    if (is_step) {
        mg_builder_repair(builder, &no_thread, !has_thread, MG_NOWHERE);
        mg_calls_add_step(stream->calls, resource, &event, name->use == FUNCTION_ENTRY, address);
    } else {
        mg_builder_add_event(
            builder, mg_builder_get_lane(builder, MG_RECORD_EVENT, resource, receiver->track),
            event.time, event.name, event.fields);
    }
    return true;
}

static void add_gap(const MgCtfReceiver *receiver, CtfStream *stream, const MgCtfHeader *header)
{
    const bool has_times = header->time != MG_CTF_NO_TIME && header->tid != MG_CTF_NO_TIME;
    MgGap gap = {has_times ? header->time : stream->time, has_times ? header->tid : stream->time,
                 .count = (uint64_t)MAX(header->pid, 0)};
    if (stream->kernel != NULL) {
        mg_kernel_add_gap(stream->kernel, header->cpu, gap);
        return;
    }
    gap.resource = get_stream_resource(receiver, stream, header->cpu);
    mg_builder_add_gap(receiver->job->builder, gap);
}

static bool receive_note(MgCtfReceiver *receiver, const MgCtfHeader *header)
{
    const MgSpan body = {(const char *)(header + 1), header->size - sizeof *header};
    if (body.length == 0 || body.data[body.length - 1] != '\0')
        return false;
    const char *first = body.data;
    const char *second = first + MIN(strlen(first) + 1, body.length - 1);
    g_autofree char *place = header->sort == MG_CTF_REPAIR || header->sort == MG_CTF_FAILURE
                                 ? dup_place(receiver, first)
                                 : NULL;
    if (header->sort == MG_CTF_NAME) {
        add_name(receiver, mg_span(first));
    } else if (header->sort == MG_CTF_STREAM) {
        add_stream(receiver, header->subject, first, second);
    } else if (header->sort == MG_CTF_REPAIR && header->subject < MG_CTF_N_REPAIRS) {
        mg_builder_repair(receiver->job->builder, &child_repairs[header->subject], 1,
                          (MgPlace){place, 0});
    } else if (header->sort == MG_CTF_FAILURE) {
        g_autofree char *failure = g_strdup_printf("%s: %s", place, second);
        mg_repairs_add(&receiver->failures, &unread_trace, 1, (MgPlace){failure, 0});
    }
    return true;
}

bool mg_ctf_receive(MgCtfReceiver *receiver, const MgCtfHeader *header)
{
    if (header->sort != MG_CTF_EVENT && header->sort != MG_CTF_GAP)
        return receive_note(receiver, header);
    if (header->stream >= receiver->streams.length)
        return false;
    CtfStream *stream = &receiver->streams.items[header->stream];
    if (header->sort == MG_CTF_EVENT)
        return header->subject < receiver->names.length && add_event(receiver, stream, header);
    add_gap(receiver, stream, header);
    return true;
}

bool mg_ctf_receiver_finish(MgCtfReceiver *receiver, GError **error)
{
    g_return_val_if_fail(receiver != NULL, false);
    if (receiver->streams.length == 0 && receiver->failures.length > 0)
        return mg_fail(error, MG_ERROR_INPUT, "%s", receiver->failures.items[0].first_place);
    mg_builder_take_repairs(receiver->job->builder, &receiver->failures);
    mg_builder_count_records(receiver->job->builder, receiver->n_events);
    /* In the order of the streams, so that the same trace always gives the same ids. */
    for (size_t i = 0; i < receiver->streams.length; i++) {
        const CtfStream *stream = &receiver->streams.items[i];
        if (stream->kernel != NULL && g_hash_table_contains(receiver->kernels, stream->tasks)) {
            mg_kernel_finish(stream->kernel);
            g_hash_table_remove(receiver->kernels, stream->tasks);
        }
        if (g_hash_table_contains(receiver->calls, stream->tasks)) {
            mg_calls_finish(stream->calls);
            g_hash_table_remove(receiver->calls, stream->tasks);
        }
    }
    return true;
}
