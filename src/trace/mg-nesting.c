/* Orders states that were given whole, or that overlap, and finds their depths. */
#include "trace/mg-builder-private.h"

/* Past this many levels, a state simply goes on top, which keeps the work linear. */
#define MAX_LEVELS_SEARCHED 1024
#define MOVES_PER_STATE 16

typedef struct {
    const MgTime *start;
    const MgTime *end;
} Times;

static int compare_states(const void *first, const void *second, void *data)
{
    const Times *times = data;
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    if (times->start[a] != times->start[b])
        return times->start[a] < times->start[b] ? -1 : 1;
    return (times->end[a] < times->end[b]) - (times->end[a] > times->end[b]);
}

/* Tracers write a call when it ends, so it comes after those inside it, and little else is out of
 * order. False, with equal states still in their order, if that takes too many moves. */
static bool sort_by_insertion(uint32_t *order, uint32_t count, Times *times)
{
    uint64_t n_moves = 0;
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t state = order[i];
        uint32_t place = i;
        for (; place > 0 && compare_states(&order[place - 1], &state, times) > 0; place--)
            order[place] = order[place - 1];
        order[place] = state;
        n_moves += i - place;
        if (n_moves > (uint64_t)MOVES_PER_STATE * count)
            return false;
    }
    return true;
}

static void permute(void *column, size_t size, MgRow first_row, const uint32_t *order,
                    uint32_t count)
{
    if (column == NULL)
        return;
    char *rows = (char *)column + first_row * size;
    g_autofree char *before = g_memdup2(rows, count * size);
    for (uint32_t i = 0; i < count; i++)
        memcpy(rows + i * size, before + order[i] * size, size);
}

static void sort_states(MgRecords *states, const MgLane *lane)
{
    const uint32_t count = (uint32_t)(lane->end_row - lane->first_row);
    Times times = {states->start + lane->first_row, states->end + lane->first_row};
    uint32_t n_in_order = 1;
    while (n_in_order < count &&
           compare_states(&(uint32_t){n_in_order - 1}, &n_in_order, &times) <= 0)
        n_in_order++;
    if (n_in_order >= count)
        return;

    g_autofree uint32_t *order = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    if (!sort_by_insertion(order, count, &times))
        g_qsort_with_data(order, (int)count, sizeof *order, compare_states, &times);
    permute(states->start, sizeof(MgTime), lane->first_row, order, count);
    permute(states->end, sizeof(MgTime), lane->first_row, order, count);
    permute(states->kind, sizeof(MgKindId), lane->first_row, order, count);
    permute(states->fields, sizeof(MgFieldsId), lane->first_row, order, count);
}

/* A state takes the first free level above the deepest state that holds it. So nested states get
 * their true depth, and no two states of one depth overlap. */
void mg_nest_states(MgRecords *states, const MgLane *lane)
{
    sort_states(states, lane);
    MG_VECTOR(MgTime) ends = {0}; /* of the last state on each level */
    for (MgRow row = lane->first_row; row < lane->end_row; row++) {
        const MgTime start = states->start[row];
        while (ends.length > 0 && mg_vector_last(&ends) <= start)
            ends.length--;
        size_t level = ends.length;
        for (size_t below = ends.length; below > 0 && ends.length <= MAX_LEVELS_SEARCHED; below--) {
            if (ends.items[below - 1] <= start)
                level = below - 1;
            else if (ends.items[below - 1] >= states->end[row])
                break;
        }
        level = MIN(level, MG_MAX_STATE_DEPTH);
        mg_vector_cover(&ends, level, 0);
        ends.items[level] = states->end[row];
        states->depth[row] = (uint16_t)level;
    }
    g_free(ends.items);
}
