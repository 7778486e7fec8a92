/* The child's end of the wire: turns libbabeltrace2's messages into ours. */
#pragma once

#include "import/mg-ctf-wire.h"

#include <babeltrace2/babeltrace.h>

typedef struct MgCtfSender MgCtfSender;

MgCtfSender *mg_ctf_sender_new(void);

/* A message with text, or with two texts if `second` is not NULL. It is sent at once. */
void mg_ctf_send_note(MgCtfSender *sender, MgCtfSort sort, uint32_t subject, const char *first,
                      const char *second);
void mg_ctf_send_header(MgCtfSender *sender, MgCtfHeader header);
/* `header` has its stream, time and CPU set. */
void mg_ctf_send_event(MgCtfSender *sender, MgCtfHeader header, const bt_event *event);
