/* What the bytes of a message tell. Nothing leaves here but what a rule picks out, and digests. */
#pragma once

#include "derive/channels/mg-rules.h"

#define MG_MAX_NUMBERS 6
#define MG_N_DIGESTS 1000

/* The last three digits of the first numbers in a message, which may recur in those it causes. */
typedef struct {
    uint16_t count;
    uint16_t digests[MG_MAX_NUMBERS];
} MgNumbers;

/* The bytes that strace printed among a call's arguments, up to where it first cut them short. */
MgSpan mg_payload_decode(const char *arguments, GString *buffer);
void mg_payload_add_numbers(MgSpan payload, MgNumbers *numbers);
/* Takes one value of Redis's protocol off `rest`. Returns its length as it was sent, where items
 * that do not show count as long as the last that does. */
size_t mg_payload_cut_resp(MgSpan *rest);

typedef struct {
    const MgRecogniser *rule; /* NULL if none matches */
    char *name;               /* these three may be NULL */
    char *text;
    char *handle;
} MgRecognition;

MgRecognition mg_payload_recognise(const MgRules *rules, MgSpan payload);
void mg_recognition_clear(MgRecognition *recognition);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRecognition, mg_recognition_clear)
