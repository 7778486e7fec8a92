#include "import/linux/mg-strace-clock.h"

#include "base/mg-i18n.h"

#define DAY (INT64_C(86400) * 1000000000)
#define UNTIMED_STEP 1000

static const MgRepairSort no_times = {
    "no-times",
    N_("A line has no time, so it was put just after the one before. Record with strace -ttt -T.")};
static const MgRepairSort midnight = {
    "clock-wrapped", N_("The clock passed midnight; a day was added from there on.")};
static const MgRepairSort coarse_times = {
    "coarse-times", N_("A line’s time is too coarse to place it, so it was put just after its "
                       "thread’s last call. Record with strace -ttt.")};

const MgRepairSort *mg_strace_timer_advance(MgStraceTimer *timer, const MgStraceLine *line)
{
    if (line->clock == MG_STRACE_NO_CLOCK) {
        timer->now = MIN(timer->now + UNTIMED_STEP, MG_TIME_MAX);
        return &no_times;
    }
    /* A machine that has not set its clock counts from 0 too, but is past it by the first line. */
    timer->is_relative |= line->clock == MG_STRACE_PADDED ||
                          (line->clock == MG_STRACE_SMALL && !timer->has_begun && line->time == 0);
    timer->has_begun = true;
    const bool wraps = line->clock == MG_STRACE_TIME_OF_DAY &&
                       line->time + timer->days < timer->now - DAY / 2 &&
                       timer->days < MG_TIME_MAX / 2;
    timer->days += wraps ? DAY : 0;
    if (timer->is_relative && line->clock >= MG_STRACE_SMALL)
        timer->printed = MIN(timer->printed + line->time, MG_TIME_MAX);
    else
        timer->printed = MIN(line->time + timer->days, MG_TIME_MAX);
    timer->now = timer->printed;
    return wraps ? &midnight : NULL;
}

const MgRepairSort *mg_strace_timer_follow(MgStraceTimer *timer, const MgStraceLine *line,
                                           MgTime last_end)
{
    if (!line->is_coarse || timer->now >= last_end)
        return NULL;
    timer->now = last_end;
    return &coarse_times;
}
