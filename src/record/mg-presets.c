#include "record/mg-presets.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "record/mg-daemons.h"

#include <dlfcn.h>

#define FORK_HELPER "liblttng-ust-fork.so.1"
#define PROFILER "liblttng-ust-cyg-profile.so.1 " FORK_HELPER
#define SCHEDULER                                                                                  \
    "sched_switch sched_waking sched_wakeup_new sched_process_fork sched_process_exec "            \
    "sched_process_exit lttng_statedump_process_state"

const char *const mg_tracer_names[MG_N_TRACERS] = {NULL,      "lttng-ust", "lttng-kernel",
                                                   "uftrace", "strace",    "perf"};

const MgPreset mg_presets[MG_N_PRESETS] = {
    {"functions", N_("Functions (LTTng-UST)"), MG_TRACER_UST, MG_HAS_HOOKS, "*", PROFILER},
    {"events", N_("The program’s tracepoints (LTTng-UST)"), MG_TRACER_UST, MG_HAS_TRACEPOINTS, "*",
     FORK_HELPER},
    {"functions", N_("Functions (uftrace)"), MG_TRACER_UFTRACE,
     MG_HAS_HOOKS | MG_HAS_PLACEHOLDERS | MG_HAS_MCOUNT},
    {"requests", N_("The kernel, for requests (LTTng)"), MG_TRACER_KERNEL, 0,
     SCHEDULER " lttng_statedump_file_descriptor net_dev_queue net_if_receive_skb "
               "irq_handler_entry irq_handler_exit irq_softirq_entry irq_softirq_exit "
               "timer_hrtimer_expire_entry timer_hrtimer_expire_exit"},
    {"phases", N_("The kernel, for phases (LTTng)"), MG_TRACER_KERNEL, 0, SCHEDULER},
    {"stacks", N_("The kernel, with call stacks (LTTng)"), MG_TRACER_KERNEL, 0, SCHEDULER,
     .takes_stacks = true},
    {"calls", N_("System calls (strace)"), MG_TRACER_STRACE},
    {"libcalls", N_("Library calls (uftrace)"), MG_TRACER_UFTRACE},
    {"libc", N_("Allocations and locks (LTTng-UST)"), MG_TRACER_UST, 0,
     "lttng_ust_libc:* lttng_ust_pthread:* " MG_BINARY_EVENTS,
     "liblttng-ust-libc-wrapper.so.1 liblttng-ust-pthread-wrapper.so.1 " FORK_HELPER},
    {"samples", N_("Samples of call stacks (perf)"), MG_TRACER_PERF},
    {"probes", N_("Functions that “probe” switches on (LTTng-UST)"), MG_TRACER_UST, MG_HAS_HOOKS,
     MG_BINARY_EVENTS, PROFILER},
};

bool mg_tracer_parse(const char *name, MgTracer *tracer)
{
    g_autofree char *full_name = g_strconcat("lttng-", name, NULL);
    for (*tracer = MG_TRACER_UST; *tracer < MG_N_TRACERS; *tracer += 1) {
        if (strcmp(name, mg_tracer_names[*tracer]) == 0 ||
            strcmp(full_name, mg_tracer_names[*tracer]) == 0)
            return true;
    }
    return false;
}

/* By its file, since loading it would register this process with LTTng. */
static bool has_library(const char *name)
{
    Dl_info glib = {.dli_fname = "/"};
    dladdr(&glib_major_version, &glib);
    g_autofree char *own = g_path_get_dirname(glib.dli_fname);
    g_autofree char *list =
        g_strjoin(":", own, "/usr/local/lib:/usr/local/lib64:/usr/lib:/usr/lib64",
                  g_getenv("LD_LIBRARY_PATH"), NULL);
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    bool is_found = false;
    for (char **folder = folders; *folder != NULL && !is_found; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        is_found = g_file_test(path, G_FILE_TEST_EXISTS);
    }
    return is_found;
}

bool mg_preset_check(const MgPreset *preset, GError **error)
{
    if (preset->tracer == MG_TRACER_KERNEL)
        return mg_session_daemon_check(true, error);
    if (preset->tracer == MG_TRACER_UST)
        return mg_session_daemon_check(false, error) &&
               (has_library(FORK_HELPER) ||
                mg_fail(error, MG_ERROR_INPUT,
                        _("LTTng-UST is not installed. Install the package liblttng-ust-dev.")));
    const char *name = mg_tracer_names[preset->tracer];
    return mg_check_installed(name, preset->tracer == MG_TRACER_PERF ? "linux-perf" : name, error);
}

static bool is_asked(const MgPreset *preset, MgTracer tracer, const char *name)
{
    return (tracer == MG_TRACER_ANY || preset->tracer == tracer) &&
           (name == NULL || strcmp(preset->name, name) == 0);
}

static bool refuse_name(MgTracer tracer, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const MgPreset *preset = mg_presets; preset < mg_presets + MG_N_PRESETS; preset++) {
        if (is_asked(preset, tracer, NULL) && strstr(names->str, preset->name) == NULL)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", preset->name);
    }
    g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(name));
    return mg_fail(error, MG_ERROR_USAGE, _("--preset takes one of %s, not “%s”."), names->str,
                   excerpt);
}

/* A script may well start an instrumented program, so a preset that is named need not suit. */
const MgPreset *mg_preset_choose(MgTracer tracer, const char *name, const char *program,
                                 GError **error)
{
    const uint32_t built_with = mg_program_find_instrumentation(program);
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (int must_suit = 1; must_suit >= (name != NULL ? 0 : 1); must_suit--) {
        for (const MgPreset *preset = mg_presets; preset < mg_presets + MG_N_PRESETS; preset++) {
            g_autoptr(GError) failure = NULL;
            if (!is_asked(preset, tracer, name) ||
                (must_suit && preset->needs != 0 && (preset->needs & built_with) == 0))
                continue;
            if (mg_preset_check(preset, &failure))
                return preset;
            if (strstr(reasons->str, failure->message) == NULL)
                g_string_append_printf(reasons, "%s%s", reasons->len > 0 ? " " : "",
                                       failure->message);
        }
    }
    if (reasons->len > 0)
        g_set_error_literal(error, MG_ERROR, MG_ERROR_INPUT, reasons->str);
    else
        refuse_name(tracer, name, error);
    return NULL;
}
