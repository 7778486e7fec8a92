/* The child that follows a live session: margay --follow-ctf URL */
#include "import/ctf/mg-ctf-folder.h"

#include <poll.h>
#include <unistd.h>

#define PAUSE_MS 2

typedef struct {
    MgCtfSender *sender;
    bool is_attached;
} Viewer;

static void pass_on(const Viewer *viewer, const bt_message *message)
{
    const bt_message_type type = bt_message_get_type(message);
    MgCtfHeader header = {.cpu = -1, .tid = -1, .pid = -1};
    uint64_t count = 0;
    if (type == BT_MESSAGE_TYPE_EVENT) {
        const bt_event *event = bt_message_event_borrow_event_const(message);
        header.time =
            mg_ctf_get_time(bt_message_event_borrow_default_clock_snapshot_const(message));
        header.cpu = mg_ctf_get_cpu(bt_event_borrow_packet_const(event));
        mg_ctf_send_event(viewer->sender, header, event);
    } else if (type == BT_MESSAGE_TYPE_MESSAGE_ITERATOR_INACTIVITY) {
        header.sort = MG_CTF_TICK;
        header.time = mg_ctf_get_time(
            bt_message_message_iterator_inactivity_borrow_clock_snapshot_const(message));
        mg_ctf_send_header(viewer->sender, header);
    } else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS) {
        bt_message_discarded_events_get_count(message, &count);
        mg_ctf_send_header(viewer->sender,
                           (MgCtfHeader){.sort = MG_CTF_GAP, .pid = (int64_t)count});
    }
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator,
                                                                  void *data)
{
    Viewer *viewer = data;
    bt_message_array_const messages = NULL;
    uint64_t count = 0;
    const bt_message_iterator_next_status status =
        bt_message_iterator_next(iterator, &messages, &count);
    if (!viewer->is_attached && status >= 0 && status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END) {
        viewer->is_attached = true;
        mg_ctf_send_note(viewer->sender, MG_CTF_STAGE, true, "", NULL);
    }
    for (uint64_t i = 0; i < count && status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK; i++) {
        pass_on(viewer, messages[i]);
        bt_message_put_ref(messages[i]);
    }
    mg_ctf_sender_flush(viewer->sender);
    /* The library gives both kinds of status the same values. */
    return (bt_graph_simple_sink_component_consume_func_status)status;
}

static bool build_graph(bt_graph *graph, const bt_plugin *plugin, const char *url, Viewer *viewer)
{
    bt_value *parameters = bt_value_map_create();
    bt_value *inputs = NULL;
    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    bt_value_array_append_string_element(inputs, url);
    bt_value_map_insert_string_entry(parameters, "session-not-found-action", "end");
    const bt_component_source *source = NULL;
    const bt_component_sink *sink = NULL;
    return bt_graph_add_source_component(
               graph, bt_plugin_borrow_source_component_class_by_name_const(plugin, "lttng-live"),
               "live", parameters, BT_LOGGING_LEVEL_NONE,
               &source) == BT_GRAPH_ADD_COMPONENT_STATUS_OK &&
           bt_graph_add_simple_sink_component(graph, "sink", NULL, consume, NULL, viewer, &sink) ==
               BT_GRAPH_ADD_COMPONENT_STATUS_OK &&
           bt_graph_connect_ports(graph,
                                  bt_component_source_borrow_output_port_by_index_const(source, 0),
                                  bt_component_sink_borrow_input_port_by_index_const(sink, 0),
                                  NULL) == BT_GRAPH_CONNECT_PORTS_STATUS_OK;
}

void mg_ctf_follow(MgCtfSender *sender, const bt_plugin *plugin, const char *url)
{
    Viewer viewer = {sender};
    bt_graph *graph = mg_ctf_graph_new();
    bt_graph_run_status status =
        build_graph(graph, plugin, url, &viewer) ? bt_graph_run(graph) : BT_GRAPH_RUN_STATUS_ERROR;
    /* The pause ends early, with an error on the pipe to the parent, if the parent has gone. */
    while (status == BT_GRAPH_RUN_STATUS_AGAIN &&
           poll(&(struct pollfd){MG_CTF_WIRE_FD}, 1, PAUSE_MS) <= 0)
        status = bt_graph_run(graph);
    const bt_error *error = bt_current_thread_take_error();
    if (error != NULL && bt_error_get_cause_count(error) > 0)
        mg_ctf_send_note(sender, MG_CTF_FAILURE, 0, url,
                         bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0)));
    mg_ctf_send_note(sender, MG_CTF_DONE, 0, "", NULL);
    _exit(0);
}
