/* write-otf2 FOLDER RANKS STEPS: an archive in which ranks pass messages round a ring.
 *
 * The clock ticks at 2 GHz. Each step lasts 100 ns: a rank computes for 60, then sends, and at 90
 * it has received. The ring's communicator numbers the ranks backwards. */
#include <glib.h>
#include <otf2/otf2.h>

enum {
    COMPUTE,
    EXCHANGE,
    LOAD,
    NODE,
    N_NAMES
};
enum {
    WORLD_GROUP,
    RING_GROUP
};

#define FIRST_TICK UINT64_C(7000000000000000)
#define CHUNK_BYTES ((uint64_t)256 << 10)

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final)
{
    return OTF2_FLUSH;
}

static void write_rank(OTF2_Archive *archive, uint32_t rank, uint32_t n_ranks, uint64_t n_steps)
{
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, rank);
    const uint32_t in_ring = n_ranks - 1 - rank;
    for (uint64_t step = 0; step < n_steps; step++) {
        const uint64_t start = FIRST_TICK + 200 * step;
        OTF2_EvtWriter_Metric(writer, NULL, start, 0, 1, &(OTF2_Type){OTF2_TYPE_UINT64},
                              &(OTF2_MetricValue){.unsigned_int = step});
        OTF2_EvtWriter_Enter(writer, NULL, start, COMPUTE);
        OTF2_EvtWriter_Leave(writer, NULL, start + 120, COMPUTE);
        OTF2_EvtWriter_Enter(writer, NULL, start + 120, EXCHANGE);
        OTF2_EvtWriter_MpiSend(writer, NULL, start + 120, (in_ring + 1) % n_ranks, 0, 7, 512);
        OTF2_EvtWriter_MpiRecv(writer, NULL, start + 180, (in_ring + n_ranks - 1) % n_ranks, 0, 7,
                               512);
        OTF2_EvtWriter_Leave(writer, NULL, start + 200, EXCHANGE);
    }
    OTF2_Archive_CloseEvtWriter(archive, writer);
}

static void write_definitions(OTF2_Archive *archive, uint32_t n_ranks, uint64_t n_steps)
{
    static const char *const names[N_NAMES] = {"compute", "MPI_Sendrecv", "load", "node"};
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 2000000000, FIRST_TICK, 200 * n_steps,
                                              OTF2_UNDEFINED_TIMESTAMP);
    for (uint32_t name = 0; name < N_NAMES; name++)
        OTF2_GlobalDefWriter_WriteString(writer, name, names[name]);
    for (uint32_t name = COMPUTE; name <= EXCHANGE; name++)
        OTF2_GlobalDefWriter_WriteRegion(writer, name, name, name, name, OTF2_REGION_ROLE_FUNCTION,
                                         OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, name, 0, 0);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, NODE, NODE,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);

    g_autofree uint64_t *forwards = g_new(uint64_t, n_ranks);
    g_autofree uint64_t *backwards = g_new(uint64_t, n_ranks);
    for (uint32_t rank = 0; rank < n_ranks; rank++) {
        g_autofree char *name = g_strdup_printf("rank %u", rank);
        OTF2_GlobalDefWriter_WriteString(writer, N_NAMES + rank, name);
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, N_NAMES + rank,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, N_NAMES + rank,
                                           OTF2_LOCATION_TYPE_CPU_THREAD, 7 * n_steps, rank);
        forwards[rank] = backwards[n_ranks - 1 - rank] = rank;
    }
    OTF2_GlobalDefWriter_WriteGroup(writer, WORLD_GROUP, NODE, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, n_ranks, forwards);
    OTF2_GlobalDefWriter_WriteGroup(writer, RING_GROUP, NODE, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, n_ranks, backwards);
    OTF2_GlobalDefWriter_WriteComm(writer, 0, NODE, RING_GROUP, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
    OTF2_GlobalDefWriter_WriteMetricMember(writer, 0, LOAD, LOAD, OTF2_METRIC_TYPE_OTHER,
                                           OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_UINT64,
                                           OTF2_BASE_DECIMAL, 1, LOAD);
    OTF2_GlobalDefWriter_WriteMetricClass(writer, 0, 1, &(OTF2_MetricMemberRef){0},
                                          OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
}

int main(int argc, char **argv)
{
    guint64 n_ranks = 0;
    guint64 n_steps = 0;
    if (argc != 4 || !g_ascii_string_to_unsigned(argv[2], 10, 1, 100000, &n_ranks, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXUINT32, &n_steps, NULL))
        return 2;
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    OTF2_Archive *archive =
        OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, CHUNK_BYTES, 4 * CHUNK_BYTES,
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    for (uint32_t rank = 0; rank < n_ranks; rank++)
        write_rank(archive, rank, (uint32_t)n_ranks, n_steps);
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(archive, (uint32_t)n_ranks, n_steps);
    return OTF2_Archive_Close(archive) == OTF2_SUCCESS ? 0 : 1;
}
