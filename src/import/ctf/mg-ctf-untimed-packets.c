#include "import/ctf/mg-ctf-untimed-packets.h"

#include <babeltrace2/babeltrace.h>
#include <dlfcn.h>

static bt_message *(*begin_timed_packet)(bt_self_message_iterator *iterator,
                                         const bt_packet *packet, uint64_t time);

/* This overrides libbabeltrace2's function of the same name: the CTF plugin links to it first. */
bt_message *bt_message_packet_beginning_create_with_default_clock_snapshot(
    bt_self_message_iterator *iterator, const bt_packet *packet, uint64_t time)
{
    const bt_stream_class *class =
        bt_stream_borrow_class_const(bt_packet_borrow_stream_const(packet));
    return bt_stream_class_packets_have_beginning_default_clock_snapshot(class)
               ? begin_timed_packet(iterator, packet, time)
               : bt_message_packet_beginning_create(iterator, packet);
}

void mg_ctf_allow_untimed_packets(void)
{
    *(void **)&begin_timed_packet =
        dlsym(RTLD_NEXT, "bt_message_packet_beginning_create_with_default_clock_snapshot");
}
