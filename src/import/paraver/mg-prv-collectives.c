#include "import/paraver/mg-prv-collectives.h"

#include "base/mg-i18n.h"

static const MgRepairSort cut_collective = {
    "cut-collective", N_("A collective call comes too early in a cut trace to tell its partners; "
                         "it was kept as a state alone.")};

/* No member leaves such a call before all have entered it. */
static bool waits_for_all(const MgBuilder *builder, const MgPrvCollectiveCall *call)
{
    const char *name = mg_builder_get_kind_name(builder, call->record.operation);
    return g_str_has_prefix(name, "MPI_All") || strcmp(name, "MPI_Barrier") == 0;
}

/* Members call in one order, so once they are known to be in the same call, all that follows is in
 * step. That is so when the last of them first enters a call that waits for all. */
void mg_prv_add_collectives(MgBuilder *builder, const MgPrvCollectiveCall *calls, size_t count,
                            bool is_cut)
{
    g_auto(MgIntMap) last_entries = {0}; /* calls, by communicator */
    g_auto(MgIntMap) has_entered = {0};  /* these two by such a call's communicator, and member */
    g_auto(MgIntMap) is_in_step = {0};
    g_auto(MgIntMap) numbers = {0}; /* of communicators */
    for (size_t i = 0; i < count && is_cut; i++) {
        const MgCollectiveRecord *record = &calls[i].record;
        if (mg_int_map_get(&numbers, record->communicator) == MG_NONE)
            mg_int_map_set(&numbers, record->communicator, (uint32_t)numbers.length);
        const uint64_t key =
            mg_pair_key(mg_int_map_get(&numbers, record->communicator), record->member);
        if (!waits_for_all(builder, &calls[i]) || mg_int_map_get(&has_entered, key) != MG_NONE)
            continue;
        mg_int_map_set(&has_entered, key, true);
        const uint32_t last = mg_int_map_get(&last_entries, record->communicator);
        if (last == MG_NONE || calls[last].start < calls[i].start)
            mg_int_map_set(&last_entries, record->communicator, (uint32_t)i);
    }
    for (size_t i = 0; i < count; i++) {
        const MgCollectiveRecord *record = &calls[i].record;
        const uint64_t key =
            mg_pair_key(mg_int_map_get(&numbers, record->communicator), record->member);
        const uint32_t last = mg_int_map_get(&last_entries, record->communicator);
        if (last != MG_NONE && record->end >= calls[last].start &&
            waits_for_all(builder, &calls[i]))
            mg_int_map_set(&is_in_step, key, true);
        if (!is_cut || mg_int_map_get(&is_in_step, key) != MG_NONE)
            mg_builder_add_collective_call(builder, record);
        else
            mg_builder_repair(builder, &cut_collective, 1, MG_NOWHERE);
    }
}
