/* The sources of dependencies. Each knows one way in which traces record them. */
#pragma once

#include "causes/mg-weaver.h"
#include "derive/mg-mpi-calls.h"

/* What the sources that read calls, links and collectives share. */
typedef struct {
    const MgTrace *trace;
    MgWeaver *weaver;
    MgMpiRole *roles;  /* by kind */
    bool *is_declared; /* by kind: the user calls it a wait */
    MgStopId *stops;   /* by row of a state: the stop that it is or lies in, or MG_NONE */
} MgCallStops;

/* Makes a stop of each call of MPI, each of the user's waits, and each state that a link or a
 * collective ends. */
void mg_call_stops_init(MgCallStops *calls, const MgTrace *trace, MgWeaver *weaver,
                        const char *const *wait_kinds);
void mg_call_stops_clear(MgCallStops *calls);

/* Messages, locks, forks, joins and flows. */
void mg_weave_links(const MgCallStops *calls);
/* The collectives that the trace records. Where it has none, those that its calls' names imply. */
void mg_weave_collectives(const MgCallStops *calls);
/* PyTorch's collectives on the CPU, which a helper thread performs for the rank's main one. */
void mg_weave_pytorch(const MgTrace *trace, MgWeaver *weaver);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgCallStops, mg_call_stops_clear)
