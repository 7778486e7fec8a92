#include "import/otf2/mg-otf2-collectives.h"

#include "base/mg-i18n.h"
#include "derive/mg-link-tracks.h"

const MgRepairSort mg_repair_unfinished_collective = {
    "unfinished-collective", N_("A collective operation never ends; it was left out.")};

typedef struct {
    MgOtf2Point entry;
    const MgOtf2CollectiveStep *completion;
    size_t number; /* among its process's calls on the communicator */
} Call;

MgKindId mg_otf2_name_collective(MgBuilder *builder, OTF2_CollectiveOp operation)
{
    static const char *const names[] = {"Barrier",
                                        "Bcast",
                                        "Gather",
                                        "Gatherv",
                                        "Scatter",
                                        "Scatterv",
                                        "Allgather",
                                        "Allgatherv",
                                        "Alltoall",
                                        "Alltoallv",
                                        "Alltoallw",
                                        "Allreduce",
                                        "Reduce",
                                        "Reduce_scatter",
                                        "Scan",
                                        "Exscan",
                                        "Reduce_scatter_block",
                                        "Create_handle",
                                        "Destroy_handle",
                                        "Allocate",
                                        "Deallocate",
                                        "Create_handle_and_allocate",
                                        "Destroy_handle_and_deallocate"};
    return mg_builder_intern_kind(
        builder, mg_span(operation < G_N_ELEMENTS(names) ? names[operation] : "Collective"));
}

bool mg_otf2_is_meeting(OTF2_CollectiveOp operation)
{
    return operation == OTF2_COLLECTIVE_OP_BARRIER || operation == OTF2_COLLECTIVE_OP_ALLREDUCE ||
           operation == OTF2_COLLECTIVE_OP_ALLGATHER || operation == OTF2_COLLECTIVE_OP_ALLTOALL ||
           operation == OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK;
}

void mg_otf2_add_collective_state(MgBuilder *builder, MgOtf2Point start, MgTime end,
                                  OTF2_CollectiveOp operation, MgFieldsId fields)
{
    const MgStringId track = mg_builder_intern(builder, mg_span("Collectives"));
    mg_builder_set_track_role(builder, track, MG_TRACK_ASIDE);
    mg_builder_add_state(builder,
                         mg_builder_get_lane(builder, MG_RECORD_STATE, start.resource, track),
                         start.time, end, mg_otf2_name_collective(builder, operation), fields);
}

static int compare_steps(const void *first, const void *second, void *unused)
{
    const MgOtf2CollectiveStep *a = first;
    const MgOtf2CollectiveStep *b = second;
    MG_OTF2_ORDER_BY(a, b, process);
    MG_OTF2_ORDER_BY(a, b, request);
    MG_OTF2_ORDER_BY(a, b, point.time);
    return 0;
}

static int compare_entries(const void *first, const void *second, void *unused)
{
    const Call *a = first;
    const Call *b = second;
    MG_OTF2_ORDER_BY(a, b, completion->communicator);
    MG_OTF2_ORDER_BY(a, b, completion->process);
    MG_OTF2_ORDER_BY(a, b, entry.time);
    MG_OTF2_ORDER_BY(a, b, entry.hint);
    return 0;
}

static int compare_numbers(const void *first, const void *second, void *unused)
{
    const Call *a = first;
    const Call *b = second;
    MG_OTF2_ORDER_BY(a, b, completion->communicator);
    MG_OTF2_ORDER_BY(a, b, number);
    return 0;
}

/* Where some members may have nothing to exchange, only a completion after the entry waited. */
static void link_calls(MgBuilder *builder, const Call *first, const Call *end)
{
    const OTF2_CollectiveOp operation = first->completion->operation;
    const Call *root = NULL;
    const Call *last = first;
    for (const Call *call = first; call < end; call++) {
        root = call->completion->is_root ? call : root;
        last = call->entry.time > last->entry.time ? call : last;
    }
    const bool gathers = operation == OTF2_COLLECTIVE_OP_REDUCE ||
                         operation == OTF2_COLLECTIVE_OP_GATHER ||
                         operation == OTF2_COLLECTIVE_OP_GATHERV;
    const bool spreads = operation == OTF2_COLLECTIVE_OP_BCAST ||
                         operation == OTF2_COLLECTIVE_OP_SCATTER ||
                         operation == OTF2_COLLECTIVE_OP_SCATTERV;
    if (((gathers || spreads) && root == NULL) || operation == OTF2_COLLECTIVE_OP_SCAN ||
        operation == OTF2_COLLECTIVE_OP_EXSCAN)
        return;
    const MgOtf2Linker linker = {builder, mg_otf2_name_collective(builder, operation),
                                 mg_builder_intern(builder, mg_span(MG_COLLECTIVE_TRACK))};
    const bool is_sure = mg_otf2_is_meeting(operation) || operation == OTF2_COLLECTIVE_OP_BCAST ||
                         operation == OTF2_COLLECTIVE_OP_REDUCE;
    for (const Call *call = first; call < end; call++) {
        const Call *from = gathers ? call : spreads ? root : last;
        const Call *to = gathers ? root : call;
        if (from != to && (is_sure || from->entry.time <= to->completion->point.time))
            mg_otf2_link(linker, from->entry, to->completion->point, MG_NO_FIELDS);
    }
}

/* Returns the number of calls. */
static size_t pair_steps(MgOtf2CollectiveSteps *steps, MgBuilder *builder, Call *calls)
{
    g_qsort_with_data(steps->items, (int)steps->length, sizeof *steps->items, compare_steps, NULL);
    size_t count = 0;
    for (size_t i = 0; i < steps->length; i++) {
        const MgOtf2CollectiveStep *step = &steps->items[i];
        if (step->is_completion || i + 1 == steps->length || !step[1].is_completion ||
            step[1].process != step->process || step[1].request != step->request) {
            mg_builder_repair(builder,
                              step->is_completion ? &mg_repair_stray_end
                                                  : &mg_repair_unfinished_collective,
                              1, MG_NOWHERE);
            continue;
        }
        mg_otf2_add_collective_state(builder, step->point, step[1].point.time, step[1].operation,
                                     step[1].fields);
        calls[count++] = (Call){step->point, &steps->items[++i]};
    }
    return count;
}

void mg_otf2_collectives_finish(MgOtf2CollectiveSteps *steps, MgBuilder *builder)
{
    g_autofree Call *calls = g_new(Call, steps->length / 2 + 1);
    const size_t count = pair_steps(steps, builder, calls);
    g_qsort_with_data(calls, (int)count, sizeof *calls, compare_entries, NULL);
    for (size_t i = 1; i < count; i++) {
        const MgOtf2CollectiveStep *before = calls[i - 1].completion;
        if (before->communicator == calls[i].completion->communicator &&
            before->process == calls[i].completion->process)
            calls[i].number = calls[i - 1].number + 1;
    }
    g_qsort_with_data(calls, (int)count, sizeof *calls, compare_numbers, NULL);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && compare_numbers(&calls[first], &calls[end], NULL) == 0)
            end++;
        link_calls(builder, calls + first, calls + end);
    }
    g_free(steps->items);
    *steps = (MgOtf2CollectiveSteps){0};
}
