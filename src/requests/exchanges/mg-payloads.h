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

/* A digest of the bytes by which a connection knows a prepared statement, or 0 for none. */
typedef uint32_t MgStatementId;

typedef struct {
    const MgRecogniser *rule; /* NULL if none matches */
    char *name;               /* these two may be NULL */
    char *text;
    size_t length; /* of what matched */
    MgStatementId statement;
    MgNumbers binary; /* at most one, that is not written in digits */
} MgRecognition;

MgRecognition mg_payload_recognise(const MgRules *rules, MgSpan payload);
void mg_recognition_clear(MgRecognition *recognition);
/* Whether an answer to `rule` says that a statement is ready. It may tell which. */
bool mg_payload_says_prepared(const MgRecogniser *rule, MgSpan answer, MgStatementId *statement);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRecognition, mg_recognition_clear)
