/* The child that decodes CTF: margay --decode-ctf SCRATCH FOLDER...
 *
 * It merges the streams by time itself, because the library's muxer rejects real traces whose clock
 * steps back. The process ends with the work, so it frees nothing that it keeps until then. */
#include "import/mg-import.h"

#include "base/mg-i18n.h"
#include "base/mg-rescue.h"
#include "import/ctf/mg-ctf-folder.h"
#include "import/ctf/mg-ctf-untimed-packets.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct Decoder Decoder;

typedef struct {
    Decoder *decoder;
    bt_message_iterator *iterator;
    const MgCtfFolder *folder;
    const bt_message **messages; /* those at hand; the first is next */
    uint64_t n_messages;
    MgCtfHeader header; /* of the next event */
    const char *file;
    bool has_clock;
} StreamPort;

struct Decoder {
    MgCtfSender *sender;
    bt_graph *graph;
    MG_VECTOR(StreamPort *)
    ports; /* a heap by the time of the next event, once merging has begun */
    uint32_t n_streams;
};

static const char *get_environment(const bt_trace *trace, const char *name)
{
    const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);
    return value != NULL && bt_value_is_string(value) ? bt_value_string_get(value) : "";
}

static void begin_stream(Decoder *decoder, StreamPort *port, const bt_stream *stream)
{
    const bt_trace *trace = bt_stream_borrow_trace_const(stream);
    const bool is_kernel = strcmp(get_environment(trace, "domain"), "kernel") == 0 &&
                           strcmp(get_environment(trace, "tracer_name"), "perf") != 0;
    g_autofree char *name = g_path_get_basename(
        bt_stream_get_name(stream) != NULL ? bt_stream_get_name(stream) : "stream");
    port->file = g_build_filename(port->folder->original, name, NULL);
    port->has_clock = bt_stream_class_borrow_default_clock_class_const(
                          bt_stream_borrow_class_const(stream)) != NULL;
    port->header.stream = decoder->n_streams++;
    mg_ctf_send_note(decoder->sender, MG_CTF_STREAM, is_kernel, get_environment(trace, "hostname"),
                     port->file);
}

static void send_gap(const Decoder *decoder, const StreamPort *port, const bt_message *message)
{
    MgCtfHeader gap = {.sort = MG_CTF_GAP,
                       .stream = port->header.stream,
                       .time = MG_CTF_NO_TIME,
                       .cpu = port->header.cpu};
    uint64_t count = 0;
    if (bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
        const bt_stream_class *class =
            bt_stream_borrow_class_const(bt_message_discarded_events_borrow_stream_const(message));
        gap.pid = bt_message_discarded_events_get_count(message, &count) ==
                          BT_PROPERTY_AVAILABILITY_AVAILABLE
                      ? (int64_t)count
                      : 0;
        if (bt_stream_class_discarded_events_have_default_clock_snapshots(class)) {
            gap.time = mg_ctf_get_time(
                bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(message));
            gap.tid = mg_ctf_get_time(
                bt_message_discarded_events_borrow_end_default_clock_snapshot_const(message));
        }
    } else if (bt_stream_class_discarded_packets_have_default_clock_snapshots(
                   bt_stream_borrow_class_const(
                       bt_message_discarded_packets_borrow_stream_const(message)))) {
        gap.time = mg_ctf_get_time(
            bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message));
        gap.tid = mg_ctf_get_time(
            bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(message));
    }
    mg_ctf_send_header(decoder->sender, gap);
}

static void drop_message(StreamPort *port)
{
    bt_message_put_ref(*port->messages++);
    port->n_messages--;
}

static bool fetch_messages(const Decoder *decoder, StreamPort *port)
{
    const bt_message_iterator_next_status status =
        bt_message_iterator_next(port->iterator, &port->messages, &port->n_messages);
    if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return true;
    if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_MEMORY_ERROR)
        _exit(MG_CTF_NO_MEMORY);
    bt_current_thread_clear_error();
    /* A cut in a mended folder was already counted as a repair. */
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END && !port->folder->is_mended)
        mg_ctf_send_note(decoder->sender, MG_CTF_REPAIR, MG_CTF_CUT_STREAM, port->file, NULL);
    return false;
}

/* Handles the port's messages up to its next event. False if it has no more events. */
static bool advance(Decoder *decoder, StreamPort *port)
{
    for (; port->n_messages > 0 || fetch_messages(decoder, port); drop_message(port)) {
        const bt_message *message = port->messages[0];
        const bt_message_type type = bt_message_get_type(message);
        if (type == BT_MESSAGE_TYPE_EVENT) {
            port->header.time =
                port->has_clock
                    ? mg_ctf_get_time(bt_message_event_borrow_default_clock_snapshot_const(message))
                    : MG_CTF_NO_TIME;
            return true;
        }
        if (type == BT_MESSAGE_TYPE_STREAM_BEGINNING)
            begin_stream(decoder, port, bt_message_stream_beginning_borrow_stream_const(message));
        else if (type == BT_MESSAGE_TYPE_PACKET_BEGINNING)
            port->header.cpu =
                mg_ctf_get_cpu(bt_message_packet_beginning_borrow_packet_const(message));
        else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS ||
                 type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
            send_gap(decoder, port, message);
    }
    return false;
}

static bool precedes(const StreamPort *a, const StreamPort *b)
{
    return a->header.time < b->header.time ||
           (a->header.time == b->header.time && a->header.stream < b->header.stream);
}

static void sift_down(StreamPort **heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], heap[at]))
            break;
        StreamPort *parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

/* Whichever sink the graph runs first does all the work. */
static bt_graph_simple_sink_component_consume_func_status merge(bt_message_iterator *unused,
                                                                void *data)
{
    Decoder *decoder = ((StreamPort *)data)->decoder;
    StreamPort **heap = decoder->ports.items;
    size_t count = 0;
    for (size_t i = 0; i < decoder->ports.length; i++) {
        if (advance(decoder, heap[i]))
            heap[count++] = heap[i];
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
    while (count > 0) {
        mg_ctf_send_event(decoder->sender, heap[0]->header,
                          bt_message_event_borrow_event_const(heap[0]->messages[0]));
        drop_message(heap[0]);
        if (!advance(decoder, heap[0]))
            heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
    mg_ctf_send_note(decoder->sender, MG_CTF_DONE, 0, "", NULL);
    _exit(0);
}

static bt_graph_simple_sink_component_initialize_func_status
keep_iterator(bt_message_iterator *iterator, void *port)
{
    ((StreamPort *)port)->iterator = iterator;
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_INITIALIZE_FUNC_STATUS_OK;
}

static void connect_ports(Decoder *decoder, const bt_component_source *source,
                          const MgCtfFolder *folder)
{
    for (uint64_t i = 0; i < bt_component_source_get_output_port_count(source); i++) {
        StreamPort *port = g_new(StreamPort, 1);
        *port = (StreamPort){.decoder = decoder,
                             .folder = folder,
                             .header = {.cpu = -1, .tid = -1, .pid = -1},
                             .file = folder->original};
        g_autofree char *name = g_strdup_printf("sink-%zu", decoder->ports.length);
        const bt_component_sink *sink = NULL;
        if (bt_graph_add_simple_sink_component(decoder->graph, name, keep_iterator, merge, NULL,
                                               port, &sink) != BT_GRAPH_ADD_COMPONENT_STATUS_OK ||
            bt_graph_connect_ports(decoder->graph,
                                   bt_component_source_borrow_output_port_by_index_const(source, i),
                                   bt_component_sink_borrow_input_port_by_index_const(sink, 0),
                                   NULL) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
            _exit(1);
        mg_vector_push(&decoder->ports, port);
    }
}

static bool is_in_group(const MgCtfFolder *folder, const MgCtfFolder *first)
{
    return folder == first ||
           (folder->group != NULL && g_strcmp0(folder->group, first->group) == 0);
}

/* Adds a source for each group. Returns the first folder of one that the library refuses, or NULL.
 */
static MgCtfFolder *build_graph(Decoder *decoder, MgCtfFolder *folders, size_t count)
{
    g_autofree bool *is_taken = g_new0(bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (is_taken[i] || folders[i].is_refused)
            continue;
        g_autofree const char **paths = g_new0(const char *, count + 1);
        for (size_t j = i, n_paths = 0; j < count; j++) {
            if (is_in_group(&folders[j], &folders[i]) && !folders[j].is_refused) {
                is_taken[j] = true;
                paths[n_paths++] = mg_ctf_folder_get_path(&folders[j]);
            }
        }
        mg_ctf_send_note(decoder->sender, MG_CTF_STAGE, true, "", NULL);
        const bt_component_source *source =
            mg_ctf_graph_add_source(decoder->graph, folders[i].source_class, paths);
        if (source == NULL)
            return &folders[i];
        connect_ports(decoder, source, &folders[i]);
    }
    return NULL;
}

/* Once libbabeltrace2 refuses a source, its graph is unusable. So the graph is built again: first
 * with that group of folders mended, then without the group. */
static void open_folders(Decoder *decoder, MgCtfFolder *folders, size_t count)
{
    for (MgCtfFolder *refused; (decoder->graph = mg_ctf_graph_new(),
                               refused = build_graph(decoder, folders, count)) != NULL;) {
        const bool gives_up = refused->is_mended;
        if (gives_up)
            mg_ctf_folder_fail(refused);
        bt_current_thread_clear_error();
        for (MgCtfFolder *folder = refused; folder < folders + count; folder++) {
            if (is_in_group(folder, refused) && gives_up)
                folder->is_refused = true;
            else if (is_in_group(folder, refused) && !folder->is_refused)
                mg_ctf_folder_mend(folder);
        }
        decoder->ports.length = 0;
    }
    for (size_t i = 0; i < count; i++)
        mg_ctf_folder_unpad(&folders[i]);
}

static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void tell_parent(MgMishap mishap, const char *message, void *unused)
{
    if (mishap == MG_MISHAP_MEMORY)
        _exit(MG_CTF_NO_MEMORY);
}

void mg_import_serve_if_child(int argc, char **argv)
{
    const bool is_live = argc == 3 && strcmp(argv[1], MG_CTF_LIVE_OPTION) == 0;
    if (!is_live && (argc < 4 || strcmp(argv[1], MG_CTF_CHILD_OPTION) != 0))
        return;
    raise_file_limit();
    mg_rescue_install(argv[0]);
    mg_rescue_set_hook(tell_parent, NULL);
    /* A library that hangs would never notice that the parent has gone. */
    if (!is_live)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    mg_ctf_allow_untimed_packets();
    Decoder decoder = {mg_ctf_sender_new()};
    const bt_plugin *plugin = NULL;
    if (bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin) !=
        BT_PLUGIN_FIND_STATUS_OK) {
        mg_ctf_send_note(decoder.sender, MG_CTF_FAILURE, 0, argv[is_live ? 2 : 3],
                         _("libbabeltrace2’s “ctf” plugin is missing. Install babeltrace2."));
        mg_ctf_send_note(decoder.sender, MG_CTF_DONE, 0, "", NULL);
        _exit(0);
    }
    if (is_live)
        mg_ctf_follow(decoder.sender, plugin, argv[2]);

    const size_t count = (size_t)argc - 3;
    MgCtfFolder *folders = g_new(MgCtfFolder, count);
    for (size_t i = 0; i < count; i++) {
        folders[i] = (MgCtfFolder){
            decoder.sender, bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs"),
            argv[3 + i], g_strdup_printf("%s/%zu", argv[2], i)};
        mg_ctf_send_note(decoder.sender, MG_CTF_STAGE, false, "", NULL);
        folders[i].is_refused = !mg_ctf_folder_prepare(&folders[i]);
    }
    open_folders(&decoder, folders, count);
    if (decoder.ports.length > 0) {
        bt_graph_run(decoder.graph);
        _exit(1); /* merge() does not return, so it never ran */
    }
    mg_ctf_send_note(decoder.sender, MG_CTF_DONE, 0, "", NULL);
    _exit(0);
}
