/* Turns the messages of the child that decodes CTF (mg-ctf-wire.h) into records. Kernel events go
 * through mg-kernel.h, function calls through mg-calls.h, and all others are point events. */
#pragma once

#include "import/ctf/mg-ctf-wire.h"
#include "import/mg-reader.h"

typedef struct MgCtfReceiver MgCtfReceiver;

/* `root` is the absolute path of the input, which messages show under the job's name. */
MgCtfReceiver *mg_ctf_receiver_new(const MgImportJob *job, const char *root);
void mg_ctf_receiver_free(MgCtfReceiver *receiver);

/* The message's body follows `header` in memory. False if the message is malformed. */
bool mg_ctf_receive(MgCtfReceiver *receiver, const MgCtfHeader *header);
uint64_t mg_ctf_receiver_count_events(const MgCtfReceiver *receiver);
/* False if no folder could be read. */
bool mg_ctf_receiver_finish(MgCtfReceiver *receiver, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgCtfReceiver, mg_ctf_receiver_free)
