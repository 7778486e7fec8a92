#include "derive/mg-mpi-calls.h"

#include "derive/mg-kind-names.h"

static const struct {
    MgMpiRole role;
    const char *const *calls;
} mpi_calls[] = {
    {MG_MPI_SEND, (const char *const[]){"send", "ssend", "rsend", NULL}},
    {MG_MPI_START_SEND,
     (const char *const[]){"isend", "issend", "irsend", "start", "startall", NULL}},
    {MG_MPI_START_RECEIVE, (const char *const[]){"irecv", "imrecv", NULL}},
    {MG_MPI_RECEIVE, (const char *const[]){"recv", "mrecv", "sendrecv", "sendrecv_replace", NULL}},
    {MG_MPI_COMPLETE, (const char *const[]){"wait", "waitall", "waitany", "waitsome", "test",
                                            "testall", "testany", "testsome", NULL}},
    {MG_MPI_PROBE, (const char *const[]){"probe", "mprobe", NULL}},
    {MG_MPI_ALL_TO_ALL, (const char *const[]){"barrier", "allreduce", "alltoall", "alltoallv",
                                              "alltoallw", "allgather", "allgatherv",
                                              "reduce_scatter", "reduce_scatter_block", NULL}},
    {MG_MPI_ONE_TO_ALL, (const char *const[]){"bcast", "scatter", "scatterv", "ibcast", "iscatter",
                                              "iscatterv", NULL}},
    {MG_MPI_ALL_TO_ONE,
     (const char *const[]){"reduce", "gather", "gatherv", "ireduce", "igather", "igatherv", NULL}},
    {MG_MPI_SOME_TO_SOME, (const char *const[]){"scan", "exscan", "neighbor_alltoall",
                                                "neighbor_alltoallv", "neighbor_alltoallw",
                                                "neighbor_allgather", "neighbor_allgatherv", NULL}},
    {MG_MPI_MAY_MEET,
     (const char *const[]){"init", "init_thread", "finalize", "comm_split", "comm_dup",
                           "comm_create", "cart_create", "win_fence", NULL}},
};

/* The kernels in which GPUs meet: "ncclDevKernel_AllReduce_Sum_f32_RING_LL(...)". */
static MgMpiRole classify_kernel(const char *name)
{
    if (strstr(name, "Broadcast") != NULL)
        return MG_MPI_ONE_TO_ALL;
    return strstr(name, "SendRecv") != NULL ? MG_MPI_SOME_TO_SOME : MG_MPI_MAY_MEET;
}

static MgMpiRole classify(const char *name)
{
    if (g_str_has_prefix(name, "ncclKernel") || g_str_has_prefix(name, "ncclDevKernel"))
        return classify_kernel(name);
    g_autofree char *common = mg_kind_dup_common_name(name);
    if (!g_str_has_prefix(common, "mpi_"))
        return MG_MPI_NONE;
    /* TAU writes "MPI_Send()". */
    common[strcspn(common, "( ")] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(mpi_calls); i++) {
        if (g_strv_contains(mpi_calls[i].calls, common + strlen("mpi_")))
            return mpi_calls[i].role;
    }
    return MG_MPI_OTHER;
}

MgMpiRole *mg_mpi_dup_roles(const MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, NULL);
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    MgMpiRole *roles = g_new0(MgMpiRole, n_kinds + 1);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        roles[kind] = classify(mg_strings_get(&trace->kinds, kind));
    return roles;
}

/* Extrae has states for the time that it takes itself, and for that before a rank begins. */
MgKindId mg_trace_find_useful_kind(const MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, MG_NONE);
    return strcmp(trace->format, "paraver") == 0
               ? mg_strings_find(&trace->kinds, mg_span("Running"))
               : MG_NONE;
}
