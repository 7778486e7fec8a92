/* What a call, and the kernel's events inside it, tell of who is at the other end. LTTng has it in
 * fields, and strace in text. */
#pragma once

#include "derive/channels/mg-steps.h"

#define MG_MAX_WOKEN 8

typedef enum {
    MG_END_UNKNOWN,
    MG_END_FILE,
    MG_END_SOCKET,
    MG_END_PIPE,
    MG_END_COUNTER,
} MgEndSort;

/* The names of a descriptor and of its peer, as digests; 0 where unknown. */
typedef struct {
    MgEndSort sort;
    uint64_t own;
    uint64_t peer;
    uint16_t own_port;
    uint16_t peer_port;
} MgEndNames;

typedef struct {
    uint32_t n_woken;
    MgCallerId woken[MG_MAX_WOKEN];
    MgTime woken_at[MG_MAX_WOKEN];
    int64_t child;   /* a thread id, or -1 */
    MgEndNames sent; /* by the first TCP packet */
} MgCallEffects;

typedef struct {
    bool is_unix;
    bool is_remote;   /* known to be outside the loopback network */
    uint64_t address; /* the port; for a Unix socket, the length of its path */
} MgDestination;

typedef struct MgEvidence MgEvidence;

MgEvidence *mg_evidence_new(const MgSteps *steps);
void mg_evidence_free(MgEvidence *evidence);

MgCallEffects mg_evidence_find_effects(const MgEvidence *evidence, const MgStep *step);
/* Of the descriptor that the call takes. */
MgEndNames mg_evidence_read_label(const MgEvidence *evidence, const MgStep *step);
/* Of the one that an accept yields; or that a connect takes, once it is connected. */
MgEndNames mg_evidence_read_accepted(const MgEvidence *evidence, const MgStep *step);
MgEndNames mg_evidence_read_connected(const MgEvidence *evidence, const MgStep *step);
/* Of a connect; of an accept, only whether it is a Unix socket. */
MgDestination mg_evidence_read_destination(const MgEvidence *evidence, const MgStep *step);
/* The two descriptors of a pipe or a socket pair. */
bool mg_evidence_read_pair(const MgEvidence *evidence, const MgStep *step, int64_t pair[2]);
/* What tells the futex that a call works on from all others: its address and its process. */
uint64_t mg_evidence_read_futex(const MgEvidence *evidence, const MgStep *step);
/* The thread on the step's host that has `tid` then, or next will; or MG_NONE. */
MgCallerId mg_evidence_find_thread(const MgEvidence *evidence, const MgStep *step, int64_t tid);
/* The thread that a fork or a clone made, or MG_NONE. */
MgCallerId mg_evidence_find_child(const MgEvidence *evidence, const MgStep *step);

/* From how /proc or strace names a descriptor: "pipe:[123]". */
MgEndNames mg_label_parse(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgEvidence, mg_evidence_free)
