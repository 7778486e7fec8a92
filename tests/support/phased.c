/* A program with two phases, and bursts that a warning announces: phased TICKS SEED
 *
 * A tick is a millisecond. Each has a `detail` event, whose field tells which tick it is. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "support/phased-tracepoints.h"

#include <stdlib.h>
#include <time.h>

#define PHASE_TICKS 5300
#define WARNING_TICKS 40
#define LEAD_TICKS 160 /* from the start of a warning to its burst */
#define BURST_TICKS 50
#define LEAST_CALM_TICKS 1200
#define RETRIES_PER_TICK 8
#define NS_PER_TICK 1000000
#define NS_PER_SECOND 1000000000

static void run_tick(int tick, int since_warning)
{
    lttng_ust_tracepoint(phased, detail, tick);
    lttng_ust_tracepoint(phased, fetch, tick);
    if (tick / PHASE_TICKS % 2 == 0)
        lttng_ust_tracepoint(phased, parse, tick);
    else
        lttng_ust_tracepoint(phased, store, tick);
    if (since_warning >= 0 && since_warning < WARNING_TICKS)
        lttng_ust_tracepoint(phased, warning, tick);
    for (int i = 0; i < RETRIES_PER_TICK && since_warning >= LEAD_TICKS; i++)
        lttng_ust_tracepoint(phased, retry, tick);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const long n_ticks = strtol(argv[1], NULL, 10);
    unsigned seed = (unsigned)strtoul(argv[2], NULL, 10);
    int warning = LEAST_CALM_TICKS;
    struct timespec next;
    clock_gettime(CLOCK_MONOTONIC, &next);
    for (int tick = 0; tick < n_ticks; tick++) {
        if (tick == warning + LEAD_TICKS + BURST_TICKS)
            warning = tick + LEAST_CALM_TICKS + rand_r(&seed) % LEAST_CALM_TICKS;
        run_tick(tick, tick - warning);
        next.tv_sec += (next.tv_nsec + NS_PER_TICK) / NS_PER_SECOND;
        next.tv_nsec = (next.tv_nsec + NS_PER_TICK) % NS_PER_SECOND;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
    }
    return 0;
}
