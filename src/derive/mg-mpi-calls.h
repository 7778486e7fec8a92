/* What a call of MPI, or of a runtime like it, does, as far as its name tells. */
#pragma once

#include "trace/mg-trace.h"

typedef enum {
    MG_MPI_NONE,       /* no such call */
    MG_MPI_OTHER,      /* it waits for nobody that a trace names */
    MG_MPI_SEND,       /* may block until the receiver comes */
    MG_MPI_START_SEND, /* returns at once; a later wait may block for it */
    MG_MPI_START_RECEIVE,
    MG_MPI_RECEIVE,  /* also a call that both sends and receives */
    MG_MPI_COMPLETE, /* a wait or a test */
    MG_MPI_PROBE,
    /* The collectives, by who cannot go on without whom. */
    MG_MPI_ALL_TO_ALL,
    MG_MPI_ONE_TO_ALL,
    MG_MPI_ALL_TO_ONE,
    MG_MPI_SOME_TO_SOME, /* a scan, or an exchange among neighbours */
    MG_MPI_MAY_MEET,     /* the first and last calls, which some libraries make a barrier */
} MgMpiRole;

static inline bool mg_mpi_is_collective(MgMpiRole role)
{
    return role >= MG_MPI_ALL_TO_ALL;
}

/* One for each of the trace's kinds. */
MgMpiRole *mg_mpi_dup_roles(const MgTrace *trace);
/* Where a tracer says which time is useful work, the kind that is; else MG_NONE. */
MgKindId mg_trace_find_useful_kind(const MgTrace *trace);
