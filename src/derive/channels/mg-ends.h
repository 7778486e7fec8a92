/* The endpoints of sockets, pipes and counters, and which two are joined. */
#pragma once

#include "derive/channels/mg-evidence.h"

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

static inline MgEndId mg_channels_add_end(MgChannels *channels, MgEnd end)
{
    const MgEndId id = (MgEndId)channels->ends.length;
    end.peer = end.sort == MG_END_COUNTER ? id : MG_NONE;
    mg_vector_push(&channels->ends, end);
    return id;
}

static inline void mg_channels_join(MgChannels *channels, MgEndId a, MgEndId b)
{
    channels->ends.items[a].peer = b;
    channels->ends.items[b].peer = a;
}
