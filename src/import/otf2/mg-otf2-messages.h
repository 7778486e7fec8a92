/* Pairs MPI's sends with its receives. Between two processes, messages of one communicator and tag
 * match in the order in which their sends and their receives were posted. That is not the order in
 * the archive: threads have a file each, a receive is recorded when it completes, and a send may be
 * cancelled later. So both are collected, and paired at the end. */
#pragma once

#include "import/otf2/mg-otf2-waits.h"

typedef struct MgOtf2Messages MgOtf2Messages;

typedef struct {
    MgResourceId sender; /* processes, or MG_NONE */
    MgResourceId receiver;
    uint32_t comm;
    uint32_t tag;
} MgOtf2Channel;

typedef struct {
    MgOtf2Point point;
    MgFieldsId fields;
    uint64_t bytes;
} MgOtf2End;

typedef enum {
    MG_OTF2_POSTED, /* a receive */
    MG_OTF2_CANCELLED,
} MgOtf2RequestNews;

MgOtf2Messages *mg_otf2_messages_new(MgBuilder *builder);
void mg_otf2_messages_free(MgOtf2Messages *messages);

/* Threads come one after another, each with its records in order. */
void mg_otf2_messages_begin_thread(MgOtf2Messages *messages);
/* `request` is NULL for a blocking call. */
void mg_otf2_messages_add(MgOtf2Messages *messages, MgOtf2Channel channel, bool is_send,
                          MgOtf2End end, const uint64_t *request);
void mg_otf2_messages_note(MgOtf2Messages *messages, MgOtf2RequestNews news, MgResourceId thread,
                           MgTime time, uint64_t request);
/* These three serve receives whose completion is not recorded (mg-otf2-waits.h): the start of a
 * send's request, a call that may complete requests, and a collective that all leave together. */
void mg_otf2_messages_note_start(MgOtf2Messages *messages);
void mg_otf2_messages_note_wait(MgOtf2Messages *messages, MgOtf2Role role, MgTime start,
                                MgOtf2Point end);
void mg_otf2_messages_note_meeting(MgOtf2Messages *messages, MgResourceId process, MgTime time);
/* Adds the links. Ends without a partner are repairs if `has_all_locations`. */
void mg_otf2_messages_finish(MgOtf2Messages *messages, bool has_all_locations);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgOtf2Messages, mg_otf2_messages_free)
