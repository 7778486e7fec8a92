/* In the child that decodes CTF: turns libbabeltrace2's messages into those of mg-ctf-wire.h. */
#pragma once

#include "import/ctf/mg-ctf-wire.h"

#include <babeltrace2/babeltrace.h>

typedef struct MgCtfSender MgCtfSender;

MgCtfSender *mg_ctf_sender_new(void);

/* A message with text, or with two texts if `second` is not NULL. It is sent at once. */
void mg_ctf_send_note(MgCtfSender *sender, MgCtfSort sort, uint32_t subject, const char *first,
                      const char *second);
void mg_ctf_send_header(MgCtfSender *sender, MgCtfHeader header);
/* `header` has its stream, time and CPU set. */
void mg_ctf_send_event(MgCtfSender *sender, MgCtfHeader header, const bt_event *event);
/* Writes all that is pending. */
void mg_ctf_sender_flush(MgCtfSender *sender);

/* The clock's time in nanoseconds, or MG_CTF_NO_TIME if that is out of range. */
int64_t mg_ctf_get_time(const bt_clock_snapshot *snapshot);
/* The CPU that recorded the packet, or -1 if the packet does not say. */
int64_t mg_ctf_get_cpu(const bt_packet *packet);

/* Sends what a live session records until it ends, and then ends the process. */
G_NORETURN void mg_ctf_follow(MgCtfSender *sender, const bt_plugin *plugin, const char *url);
