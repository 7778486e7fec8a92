/* Who talks to whom. Descriptors are followed through dup, fork, close and reuse to the endpoints
 * behind them, and endpoints are paired. Private to the folder. */
#pragma once

#include "requests/mg-evidence.h"

typedef uint32_t MgEndId;

typedef enum {
    MG_ROLE_UNKNOWN,
    MG_ROLE_CLIENT, /* or a pipe's writer */
    MG_ROLE_SERVER, /* or its reader */
} MgEndRole;

typedef struct {
    MgEndSort sort;
    MgEndRole role;
    MgEndId peer; /* MG_NONE if the trace lacks it; a counter is its own */
    bool is_old;  /* it was open before the trace began */
    bool is_datagram;
    bool is_labelled;
    bool sends;
    bool receives;
    MgTime opened;
} MgEnd;

typedef struct {
    MG_VECTOR(MgEnd) ends;
    size_t n_guessed; /* TCP connections that were paired by order alone */
} MgChannels;

/* Gives each step its target. */
void mg_channels_init(MgChannels *channels, MgSteps *steps, const MgEvidence *evidence);
void mg_channels_clear(MgChannels *channels);

MgEndId mg_channels_add_end(MgChannels *channels, MgEnd end);
void mg_channels_join(MgChannels *channels, MgEndId a, MgEndId b);

/* For calls that have no descriptors. */
void mg_channels_pair_by_order(MgChannels *channels, MgSteps *steps);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgChannels, mg_channels_clear)
