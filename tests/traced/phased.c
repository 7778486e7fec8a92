/* A program with two phases, and bursts that a warning announces: phased TICKS SEED [steered]
 *
 * A tick is a millisecond. Each has a `detail` event, whose field tells which tick it is.
 *
 * On the stepped clock its trace is the same however busy the machine is. If it is steered, it
 * waits before each burst for detail to go on, and after it for detail to go off. The clock stands
 * meanwhile, so whoever steers has all the time it needs, but sees nothing of what is to come. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "support/phased-tracepoints.h"

#include "traced/stepped-clock.h"

#include <stdbool.h>

#define PHASE_TICKS 5300
#define WARNING_TICKS 40
#define LEAD_TICKS 160 /* from the start of a warning to its burst */
#define BURST_TICKS 50
#define SETTLING_TICKS 300 /* from the end of a burst until detail must be off */
#define LEAST_CALM_TICKS 1200
#define RETRIES_PER_TICK 8
#define US_PER_TICK 1000
#define NS_PER_TICK 1000000
#define NS_PER_EVENT 1000
/* It then goes on, and leaves the verdict to the test. */
#define MOST_WAITING_TICKS 20000

static SteppedClock *now; /* NULL on the machine's own clock */

static void step(uint64_t nanoseconds)
{
    if (now != NULL)
        atomic_fetch_add(now, nanoseconds);
}

/* No two events share a time, so they keep their order when the program moves to another CPU. */
#define EMIT(name, tick)                                                                           \
    do {                                                                                           \
        step(NS_PER_EVENT);                                                                        \
        lttng_ust_tracepoint(phased, name, tick);                                                  \
    } while (false)

static void run_tick(int tick, int since_warning)
{
    EMIT(detail, tick);
    EMIT(fetch, tick);
    if (tick / PHASE_TICKS % 2 == 0)
        EMIT(parse, tick);
    else
        EMIT(store, tick);
    if (since_warning >= 0 && since_warning < WARNING_TICKS)
        EMIT(warning, tick);
    for (int i = 0; i < RETRIES_PER_TICK && since_warning >= LEAD_TICKS; i++)
        EMIT(retry, tick);
}

static bool has_detail(void)
{
    return lttng_ust_tracepoint_enabled(phased, detail);
}

static void wait_for_detail(bool is_on)
{
    for (int waited = 0; waited < MOST_WAITING_TICKS && has_detail() != is_on; waited++)
        usleep(US_PER_TICK);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4)
        return 2;
    const long n_ticks = strtol(argv[1], NULL, 10);
    unsigned seed = (unsigned)strtoul(argv[2], NULL, 10);
    const bool is_steered = argc == 4;
    now = stepped_clock_open();
    int warning = LEAST_CALM_TICKS;
    int settled = -1;
    for (int tick = 0; tick < n_ticks; tick++) {
        if (tick == warning + LEAD_TICKS + BURST_TICKS) {
            warning = tick + LEAST_CALM_TICKS + rand_r(&seed) % LEAST_CALM_TICKS;
            settled = tick + SETTLING_TICKS;
        }
        if (is_steered && (tick == warning + LEAD_TICKS || tick == settled))
            wait_for_detail(tick != settled);
        run_tick(tick, tick - warning);
        if (now != NULL)
            step(NS_PER_TICK - atomic_load(now) % NS_PER_TICK);
        /* Reaction times are taken on the real clock, so the stepped one must not overtake it. */
        if (now == NULL || is_steered)
            usleep(US_PER_TICK);
    }
    return 0;
}
