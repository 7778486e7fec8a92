#include "import/perfetto/mg-perfetto-clocks.h"

#include "import/protobuf/mg-protobuf.h"

#define FIRST_OWN_CLOCK 64
#define END_OF_OWN_CLOCKS 128

enum {
    SNAPSHOT_CLOCK = 1,
    SNAPSHOT_PRIMARY
};
enum {
    CLOCK_ID = 1,
    CLOCK_TICKS,
    CLOCK_IS_INCREMENTAL,
    CLOCK_MULTIPLIER
};

typedef struct {
    uint32_t id;
    uint64_t multiplier;
    bool is_incremental;
    uint64_t nanoseconds;
} ClockReading;

void mg_perfetto_clocks_clear(MgPerfettoClocks *clocks)
{
    for (size_t i = 0; i < clocks->clocks.length; i++)
        g_free(clocks->clocks.items[i].shifts.items);
    g_free(clocks->clocks.items);
    mg_int_map_clear(&clocks->by_id);
}

static uint64_t get_key(uint32_t sequence, uint32_t id)
{
    return mg_pair_key(id >= FIRST_OWN_CLOCK && id < END_OF_OWN_CLOCKS ? sequence : 0, id);
}

static MgPerfettoClock *find_clock(const MgPerfettoClocks *clocks, uint32_t sequence, uint32_t id)
{
    const uint32_t index = mg_int_map_get(&clocks->by_id, get_key(sequence, id));
    return index != MG_NONE ? &clocks->clocks.items[index] : NULL;
}

/* By the last snapshot before `time`, or else by the first. */
static MgTime shift_time(const MgPerfettoClock *clock, MgTime time)
{
    size_t low = 0;
    for (size_t high = clock->shifts.length; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(clock->shifts.items[middle].from <= time ? &low : &high) = middle;
    }
    return CLAMP(time + clock->shifts.items[low].shift, -MG_TIME_MAX, MG_TIME_MAX);
}

static bool next_reading(MgProtoCursor *cursor, ClockReading *reading)
{
    for (MgProtoField field; mg_proto_next(cursor, &field);) {
        if (field.number != SNAPSHOT_CLOCK)
            continue;
        const uint64_t multiplier = mg_proto_find(field.bytes, CLOCK_MULTIPLIER).value;
        *reading =
            (ClockReading){(uint32_t)mg_proto_find(field.bytes, CLOCK_ID).value, MAX(multiplier, 1),
                           mg_proto_find(field.bytes, CLOCK_IS_INCREMENTAL).value != 0};
        reading->nanoseconds = mg_proto_find(field.bytes, CLOCK_TICKS).value * reading->multiplier;
        if (reading->id != 0 && reading->nanoseconds <= MG_TIME_MAX)
            return true;
    }
    return false;
}

/* The snapshot's instant on the trace's clock. With nothing to go by, clocks are taken to agree. */
static MgTime date_snapshot(const MgPerfettoClocks *clocks, uint32_t sequence, MgSpan snapshot)
{
    MgTime best = 0;
    int best_rank = 0;
    MgProtoCursor cursor = mg_proto_open(snapshot);
    for (ClockReading reading; next_reading(&cursor, &reading);) {
        const MgTime time = (MgTime)reading.nanoseconds;
        const MgPerfettoClock *known = find_clock(clocks, sequence, reading.id);
        const int rank = 1 + 2 * (known != NULL) + (reading.id < FIRST_OWN_CLOCK) +
                         2 * (known == NULL && reading.id < FIRST_OWN_CLOCK);
        if (reading.id == clocks->primary)
            return time;
        if (rank > best_rank || (rank == best_rank && known != NULL)) {
            best = known != NULL ? shift_time(known, time) : time;
            best_rank = rank;
        }
    }
    return best;
}

void mg_perfetto_clocks_add_snapshot(MgPerfettoClocks *clocks, uint32_t sequence, MgSpan snapshot)
{
    if (clocks->primary == 0) {
        const uint32_t named = (uint32_t)mg_proto_find(snapshot, SNAPSHOT_PRIMARY).value;
        clocks->primary = named != 0 ? named : MG_PERFETTO_BOOT_TIME;
    }
    const MgTime instant = date_snapshot(clocks, sequence, snapshot);
    MgProtoCursor cursor = mg_proto_open(snapshot);
    for (ClockReading reading; next_reading(&cursor, &reading);) {
        MgPerfettoClock *clock = find_clock(clocks, sequence, reading.id);
        if (clock == NULL) {
            mg_int_map_set(&clocks->by_id, get_key(sequence, reading.id),
                           (uint32_t)clocks->clocks.length);
            mg_vector_push(&clocks->clocks, (MgPerfettoClock){0});
            clock = &mg_vector_last(&clocks->clocks);
        }
        clock->multiplier = reading.multiplier;
        clock->is_incremental = reading.is_incremental;
        clock->last = reading.nanoseconds;
        const MgTime own = (MgTime)reading.nanoseconds;
        const MgClockShift shift = {own, CLAMP(instant - own, -MG_TIME_MAX, MG_TIME_MAX)};
        while (clock->shifts.length > 0 && mg_vector_last(&clock->shifts).from >= own)
            clock->shifts.length--;
        if (clock->shifts.length == 0 || mg_vector_last(&clock->shifts).shift != shift.shift)
            mg_vector_push(&clock->shifts, shift);
    }
}

bool mg_perfetto_clocks_convert(MgPerfettoClocks *clocks, uint32_t sequence, uint32_t id,
                                uint64_t ticks, MgTime *time)
{
    MgPerfettoClock *clock =
        id != MG_PERFETTO_TRACE_CLOCK ? find_clock(clocks, sequence, id) : NULL;
    if (clock != NULL)
        ticks = clock->last = ticks * clock->multiplier + (clock->is_incremental ? clock->last : 0);
    if (ticks > MG_TIME_MAX || (clock == NULL && id >= FIRST_OWN_CLOCK))
        return false;
    *time = clock != NULL ? shift_time(clock, (MgTime)ticks) : (MgTime)ticks;
    return true;
}
