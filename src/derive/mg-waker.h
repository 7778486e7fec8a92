/* Who or what made a wake-up: told by the interrupts under way, the event's flags and stack, or
 * failing those by what the two threads were doing. */
#pragma once

#include "derive/mg-kernel-states.h"
#include "derive/mg-task-event.h"

MgWakeUp mg_waker_find(MgKernelStates *states, const MgKernelCpu *cpu, const MgTaskEvent *event,
                       MgThreadId woken);
/* MG_NONE if `cause` names no device. */
MgStringId mg_waker_intern_device(MgBuilder *builder, MgWakeCause cause);
