/* The bounds are difference constraints, so the latest that each clock may be set, with one held
 * still, is a shortest path (Bellman and Ford). The earliest is the same with time reversed. */
#include "derive/mg-clock-bounds.h"

#include "base/mg-select.h"

#define UNBOUNDED MG_TIME_MAX
/* Bounds that contradict each other may take a round for each clock to show it. Past this many
 * steps they are taken to. */
#define MAX_STEPS 400000000

void mg_clock_bounds_clear(MgClockBounds *bounds)
{
    g_clear_pointer(&bounds->parts.items, g_free);
    g_clear_pointer(&bounds->ends.items, g_free);
}

void mg_clock_bounds_end_meeting(MgClockBounds *bounds)
{
    mg_vector_push(&bounds->ends, bounds->parts.length);
}

MgTime mg_clock_bounds_measure_breach(const MgClockBounds *bounds)
{
    MgTime breach = 0;
    for (size_t meeting = 0, i = 0; meeting < bounds->ends.length; meeting++) {
        MgTime last_entry = -MG_TIME_MAX;
        MgTime first_exit = MG_TIME_MAX;
        for (; i < bounds->ends.items[meeting]; i++) {
            last_entry = MAX(last_entry, bounds->parts.items[i].entry);
            first_exit = MIN(first_exit, bounds->parts.items[i].exit);
        }
        breach = MAX(breach, last_entry - first_exit);
    }
    return breach;
}

/* Lowers the offsets until no entry follows the meeting's first exit. Returns whether any moved. */
static bool relax(const MgClockPart *parts, size_t count, MgTime slack, bool is_reversed,
                  MgTime *offsets)
{
    MgTime first_exit = UNBOUNDED;
    for (const MgClockPart *part = parts; part < parts + count; part++) {
        const MgTime exit = is_reversed ? -part->entry : part->exit;
        if (exit != UNBOUNDED && offsets[part->clock] != UNBOUNDED)
            first_exit =
                MIN(first_exit, MIN(exit + offsets[part->clock], UNBOUNDED - 1 - slack) + slack);
    }
    bool has_moved = false;
    for (const MgClockPart *part = parts; part < parts + count && first_exit != UNBOUNDED; part++) {
        const MgTime entry = is_reversed ? -part->exit : part->entry;
        const MgTime latest = MAX(MAX(first_exit, -UNBOUNDED) - entry, -UNBOUNDED);
        if (entry != -UNBOUNDED && latest < offsets[part->clock]) {
            offsets[part->clock] = latest;
            has_moved = true;
        }
    }
    return has_moved;
}

/* False if they never come to rest, or `held` (which may be NULL) has to move. */
static bool settle(const MgClockBounds *bounds, MgTime slack, bool is_reversed, uint32_t n_clocks,
                   MgTime *offsets, const MgTime *held)
{
    const size_t n_rounds = MIN(n_clocks + 1, MAX(MAX_STEPS / bounds->parts.length, 8));
    for (size_t round = 0; round < n_rounds && (held == NULL || *held == 0); round++) {
        bool has_moved = false;
        /* Back and forth, so that a chain of neighbours settles in a few rounds. */
        for (size_t i = 0; i < bounds->ends.length; i++) {
            const size_t meeting = round % 2 == 0 ? i : bounds->ends.length - 1 - i;
            const size_t first = meeting > 0 ? bounds->ends.items[meeting - 1] : 0;
            has_moved |= relax(bounds->parts.items + first, bounds->ends.items[meeting] - first,
                               slack, is_reversed, offsets);
        }
        if (!has_moved)
            return true;
    }
    return false;
}

bool mg_clock_bounds_solve(const MgClockBounds *bounds, MgTime slack, uint32_t n_clocks,
                           MgTime *offsets)
{
    g_return_val_if_fail(bounds != NULL && bounds->parts.length > 0 && offsets != NULL, false);
    g_autofree MgTime *ahead = g_new(MgTime, 2 * (size_t)n_clocks);
    MgTime *behind = ahead + n_clocks;
    for (uint32_t clock = 0; clock < n_clocks; clock++)
        ahead[clock] = behind[clock] = UNBOUNDED;
    const uint32_t held = bounds->parts.items[0].clock;
    ahead[held] = behind[held] = 0;
    if (!settle(bounds, slack, false, n_clocks, ahead, &ahead[held]) ||
        !settle(bounds, slack, true, n_clocks, behind, &behind[held]))
        return false;
    /* A clock that is bounded on one side only moves no more than it must. */
    for (uint32_t clock = 0; clock < n_clocks; clock++)
        offsets[clock] = ahead[clock] != UNBOUNDED && behind[clock] != UNBOUNDED
                             ? (ahead[clock] - behind[clock]) / 2
                             : MIN(MAX(0, -behind[clock]), ahead[clock]);
    if (!settle(bounds, slack, false, n_clocks, offsets, NULL))
        return false;
    const MgTime median =
        mg_select_rank(memcpy(ahead, offsets, n_clocks * sizeof *ahead), n_clocks, n_clocks / 2);
    for (uint32_t clock = 0; clock < n_clocks; clock++)
        offsets[clock] = CLAMP(offsets[clock] - median, -MG_TIME_MAX, MG_TIME_MAX);
    return true;
}
