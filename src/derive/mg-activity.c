#include "derive/mg-activity.h"

const MgActivityLook mg_activities[MG_N_ACTIVITIES] = {
    {MG_KIND_RUNNING, 0x1A9E77}, {MG_KIND_RUNNABLE, 0xE0A030}, {MG_KIND_BLOCKED, 0x989DA6},
    {"Interrupt", 0xB0509F},     {"Soft interrupt", 0xCC85B0}, {"Unknown (events lost)", 0xC8524A},
    {"Idle", 0x989DA7},
};

const char *const mg_kernel_idle_kinds[] = {MG_KIND_BLOCKED, "Idle", NULL};

bool mg_kernel_was_traced(const MgTrace *trace)
{
    const MgKindId kind =
        mg_strings_find(&trace->kinds, mg_span(mg_activities[MG_ACTIVITY_BLOCKED].name));
    return kind != MG_NONE &&
           trace->kind_colours[kind] == mg_activities[MG_ACTIVITY_BLOCKED].colour;
}

bool mg_kernel_saw_switches(const MgTrace *trace)
{
    return mg_strings_find(&trace->kinds, mg_span("sched_switch")) != MG_NONE ||
           mg_strings_find(&trace->kinds, mg_span("sched:sched_switch")) != MG_NONE;
}

bool mg_kernel_is_off_cpu(const char *kind)
{
    for (MgActivity activity = MG_ACTIVITY_RUNNING + 1; activity < MG_N_ACTIVITIES; activity++) {
        if (strcmp(kind, mg_activities[activity].name) == 0)
            return true;
    }
    return false;
}
