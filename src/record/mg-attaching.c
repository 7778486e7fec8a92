#include "record/mg-attaching.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"

#include <errno.h>
#include <signal.h>

const char *mg_tracer_get_remedy(MgTracer tracer)
{
    return tracer == MG_TRACER_PERF
               ? _("perf needs the permission to sample. Run this as root, or allow it with “sudo "
                   "sysctl kernel.perf_event_paranoid=1”.")
               : _("strace needs the permission to use ptrace, on a process that nothing else "
                   "traces. Run this as root, or allow it with “sudo sysctl "
                   "kernel.yama.ptrace_scope=0”. A container needs --cap-add SYS_PTRACE.");
}

static bool check_process(GPid pid, GError **error)
{
    if (kill(pid, 0) == 0)
        return true;
    return errno == EPERM
               ? mg_fail(error, MG_ERROR_INPUT,
                         _("Process %d is another user’s. Run this as that user, or as root."), pid)
               : mg_fail(error, MG_ERROR_INPUT,
                         _("There is no process %d. “pgrep NAME” gives a program’s number."), pid);
}

const MgPreset *mg_preset_choose_for_process(MgTracer tracer, const char *name, GPid pid,
                                             GError **error)
{
    g_return_val_if_fail(pid > 0, NULL);
    for (const MgPreset *preset = mg_presets; preset < mg_presets + MG_N_PRESETS; preset++) {
        if (preset->tracer >= MG_TRACER_STRACE &&
            (tracer == MG_TRACER_ANY || preset->tracer == tracer) &&
            (name == NULL || strcmp(preset->name, name) == 0))
            return check_process(pid, error) && mg_preset_check(preset, error) ? preset : NULL;
    }
    g_set_error_literal(error, MG_ERROR, MG_ERROR_USAGE,
                        _("Only strace and perf can attach to a running process."));
    return NULL;
}
