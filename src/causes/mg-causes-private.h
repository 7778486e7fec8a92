#pragma once

#include "causes/mg-causes.h"
#include "causes/mg-replay.h"

/* The search for causes. Between suspects, the replay has no savings. */
typedef struct {
    MgCauses *causes;
    const MgScope *scope;
    MgReplay replay;
    MgProgress *progress;
    int64_t n_spare_replays; /* for trials that can be done without */
} MgInquiry;

static inline MgTime mg_inquiry_get_share(const MgInquiry *inquiry, double share)
{
    return (MgTime)(share * (double)(inquiry->causes->range.to - inquiry->causes->range.from));
}

/* What the replay's savings gain. */
MgTime mg_inquiry_try(MgInquiry *inquiry);
/* Takes a suspect whose savings were the last to be tried, finds who waits for it, and lists it. */
void mg_inquiry_convict(MgInquiry *inquiry, MgSuspect suspect);
void mg_inquiry_forget_savings(MgInquiry *inquiry);

void mg_suspect_peers(MgInquiry *inquiry, const MgPeers *peers);
void mg_suspect_path(MgInquiry *inquiry);
void mg_suspect_locks(MgInquiry *inquiry);

/* An actor's time in a kind of work, within `span`. */
MgTime mg_actor_measure_kind(const MgGraph *graph, MgActorId actor, MgInterval span, MgKindId kind);
