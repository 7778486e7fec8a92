/* margay-mpi: the model command, on a team of MPI ranks. Only the leader speaks and writes. */
#include "aggregate/mg-team-model.h"
#include "base/mg-i18n.h"
#include "cli/mg-invocation.h"
#include "cli/mg-program.h"
#include "cli/mg-terminal.h"
#include "report/tables/mg-model-tables.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define LEADER 0
/* MPI counts in ints. */
#define MOST_BYTES_AT_ONCE ((uint64_t)1 << 30)

/* There is one MPI world, so its state is static. */
static MgTeam world;
static bool has_failed;

/* The others' `bytes` are replaced by those of `sender`. */
static void *broadcast_bytes(const void *bytes, uint64_t *size, int sender)
{
    MPI_Bcast(size, 1, MPI_UINT64_T, sender, MPI_COMM_WORLD);
    char *copy = (int)world.rank == sender ? g_memdup2(bytes, *size) : g_malloc(*size);
    for (uint64_t at = 0; at < *size; at += MOST_BYTES_AT_ONCE)
        MPI_Bcast(copy + at, (int)MIN(*size - at, MOST_BYTES_AT_ONCE), MPI_BYTE, sender,
                  MPI_COMM_WORLD);
    return copy;
}

/* Every exchange begins with this, and a rank that fails calls it instead of its next exchange, so
 * nobody is left waiting. All then get the failure of the lowest rank that has one. */
static bool check_all(const GError *own, GError **error)
{
    const int vote = (int)(own != NULL ? world.rank : world.size);
    int first = 0;
    MPI_Allreduce(&vote, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    has_failed = first < (int)world.size;
    if (!has_failed)
        return true;
    int code = own != NULL ? own->code : 0;
    uint64_t size = own != NULL ? strlen(own->message) + 1 : 0;
    MPI_Bcast(&code, 1, MPI_INT, first, MPI_COMM_WORLD);
    g_autofree char *message = broadcast_bytes(own != NULL ? own->message : NULL, &size, first);
    return first == LEADER ? mg_fail(error, code, "%s", message)
                           : mg_fail(error, code, _("rank %d: %s"), first, message);
}

static GVariant *take_bytes(GVariant *like, void *bytes, uint64_t size)
{
    return g_variant_ref_sink(
        g_variant_new_from_data(g_variant_get_type(like), bytes, size, TRUE, g_free, bytes));
}

static GVariant *receive(GVariant *like, int sender)
{
    uint64_t size = 0;
    MPI_Recv(&size, 1, MPI_UINT64_T, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    char *bytes = g_malloc(size);
    for (uint64_t at = 0; at < size; at += MOST_BYTES_AT_ONCE)
        MPI_Recv(bytes + at, (int)MIN(size - at, MOST_BYTES_AT_ONCE), MPI_BYTE, sender, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return take_bytes(like, bytes, size);
}

static void send_to_leader(GVariant *value)
{
    const uint64_t size = g_variant_get_size(value);
    const char *bytes = g_variant_get_data(value);
    MPI_Ssend(&size, 1, MPI_UINT64_T, LEADER, 0, MPI_COMM_WORLD);
    for (uint64_t at = 0; at < size; at += MOST_BYTES_AT_ONCE)
        MPI_Send(bytes + at, (int)MIN(size - at, MOST_BYTES_AT_ONCE), MPI_BYTE, LEADER, 0,
                 MPI_COMM_WORLD);
}

static GPtrArray *gather(const MgTeam *team, GVariant *floating, GError **error)
{
    g_autoptr(GVariant) own = g_variant_ref_sink(floating);
    if (!check_all(NULL, error))
        return NULL;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    if (team->rank != LEADER)
        send_to_leader(own);
    for (int rank = 0; team->rank == LEADER && rank < (int)team->size; rank++)
        g_ptr_array_add(all, rank == LEADER ? g_variant_ref(own) : receive(own, rank));
    return all;
}

static GVariant *broadcast(const MgTeam *team, GVariant *floating, GError **error)
{
    g_autoptr(GVariant) own = g_variant_ref_sink(floating);
    if (!check_all(NULL, error))
        return NULL;
    uint64_t size = g_variant_get_size(own);
    void *bytes = broadcast_bytes(g_variant_get_data(own), &size, LEADER);
    return take_bytes(own, bytes, size);
}

/* Returns the team's first failure, or NULL. Frees `own`. */
static GError *leave_team(GError *own)
{
    GError *first = NULL;
    if (has_failed)
        first = g_steal_pointer(&own);
    else
        check_all(own, &first);
    g_clear_error(&own);
    MPI_Finalize();
    return first;
}

/* For a rank that ends before it has begun, as on --help or a wrong option. */
static void leave_early(void)
{
    int has_left = 0;
    MPI_Finalized(&has_left);
    if (!has_left)
        g_error_free(leave_team(g_error_new_literal(
            MG_ERROR, MG_ERROR_INPUT,
            _("it could not start. Check that every node sees the same files."))));
}

static MgModelOptions get_options(const MgInputs *first, const MgPortion *zoom)
{
    MgModelOptions options = *mg_get_shape(first);
    options.scope = zoom->scope;
    options.drops_empty = zoom->is_chosen || mg_get_switch(first, &mg_drop_empty_setting);
    return options;
}

/* The leader's study gets the outline of the whole trace as its trace, and the team's model. */
static bool make_model(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    if (mg_study_has_path(first->study, "-"))
        return mg_fail(error, MG_ERROR_USAGE, _("Ranks cannot share standard input. Name a file."));
    g_auto(MgOutline) outline = {mg_run_import(first, &world, error)};
    if (outline.share == NULL || !mg_outline_gather(&outline, &world, error))
        return false;
    if (world.rank != LEADER) {
        const MgModelOptions options = get_options(first, &(MgPortion){mg_get_range(first)});
        return mg_team_model_help(&world, outline.share, &options, first->progress, error);
    }
    mg_study_provide(first->study, &mg_trace_result, 0, mg_trace_ref(outline.whole));
    if (!mg_invocation_load(invocation, error) || !mg_range_check(first, outline.whole, error))
        return false;
    const MgModelOptions options = get_options(first, mg_get_zoom(first));
    MgModel *model = mg_team_model_lead(&world, &outline, &options, first->progress, error);
    if (model != NULL)
        mg_study_provide(first->study, &mg_model_result, 0, model);
    return model != NULL;
}

/* The file is begun once the team has parted, so no failure elsewhere can leave a piece of it. */
static bool run_model(MgInvocation *invocation, GError **error)
{
    GError *failure = NULL;
    make_model(invocation, &failure);
    failure = leave_team(failure);
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return false;
    }
    if (world.rank != LEADER)
        return true;
    if (!mg_invocation_begin_report(invocation, error))
        return false;
    mg_report(invocation->writer, &mg_model_table, mg_get_model(&invocation->inputs));
    return true;
}

int main(int argc, char **argv)
{
    static const MgCommand model = {"model",
                                    N_("Write the amount per resource, kind and slice as CSV"),
                                    &mg_model_table,
                                    .reads.settings = {&mg_raw_setting},
                                    .prints_csv = true,
                                    .run = run_model};
    mg_program_init(argc, argv);
    int threading = 0;
    int rank = 0;
    int size = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    world = (MgTeam){(uint32_t)rank, (uint32_t)size, gather, broadcast};
    atexit(leave_early);
    if (rank != LEADER)
        mg_terminal_mute();
    const int status =
        mg_program_run(&(MgProgram){"margay-mpi", (const MgCommand *[]){&model}, 1}, argc, argv);
    /* A launcher ends the job at the first status that is not 0, perhaps before the leader speaks.
     */
    return rank == LEADER ? status : EXIT_SUCCESS;
}
