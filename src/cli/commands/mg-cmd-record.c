#include "base/mg-text.h"
#include "cli/mg-terminal.h"
#include "cli/mg-tracing.h"

static const MgSetting tracer_setting = {
    "tracer", MG_SETTING_TEXT, N_("TRACER"),
    N_("lttng-ust, lttng-kernel, uftrace, strace or perf (the best at hand)")};

static const MgSetting preset_setting = {
    "preset", MG_SETTING_TEXT, N_("PRESET"),
    N_("functions, probes, events, libc, requests, phases, stacks, libcalls, calls or samples")};

static const MgSetting pid_setting = {
    "pid",      MG_SETTING_COUNT,
    N_("PID"),  N_("Attach to this running process, with strace or perf"),
    .least = 1, .most = G_MAXINT32};
static const MgSetting duration_setting = {"duration", MG_SETTING_TIME, N_("TIME"),
                                           N_("Stop after this long, as in 10s"), .least = 1};

static bool run_record(MgInvocation *invocation, GError **error)
{
    const MgInputs *given = &invocation->inputs;
    const char *tracer = mg_get_text(given, &tracer_setting);
    MgRecordOptions options =
        mg_make_record_options(invocation, mg_get_text(given, &mg_output_setting));
    options.preset = mg_get_text(given, &preset_setting);
    options.process = (GPid)mg_get_count(given, &pid_setting);
    options.duration = mg_get_time(given, &duration_setting);
    if ((options.command == NULL) == (options.process == 0))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Name a command after --, as in -- make, or else a process with --pid."));
    if (tracer != NULL && !mg_tracer_parse(tracer, &options.tracer))
        return mg_setting_reject(&tracer_setting, tracer,
                                 _("lttng-ust, lttng-kernel, uftrace, strace or perf"), error);
    mg_invocation_stop_at_signals(invocation);
    g_autoptr(MgRecording) recording = mg_recording_new(&options, error);
    if (recording == NULL)
        return false;
    const MgRecordingFacts *facts = mg_recording_get_facts(recording);
    if (!mg_was_typed(invocation, &mg_quiet_setting))
        mg_terminal_say(
            facts->session != NULL ? _("Recording with %s (%s), in the session %s. Ctrl+C stops.")
                                   : _("Recording with %s (%s). Ctrl+C stops."),
            mg_tracer_names[facts->preset->tracer], facts->preset->name, facts->session);
    if (!mg_recording_launch(recording, error) ||
        !mg_recording_finish(recording, invocation->stop, error))
        return false;

    mg_invocation_restore_signals();
    mg_terminal_watch(mg_was_typed(invocation, &mg_quiet_setting) ? NULL
                                                                  : invocation->inputs.progress);
    g_autoptr(MgTrace) trace = mg_recording_load(recording, invocation->inputs.progress, error);
    if (trace == NULL || !mg_invocation_begin_printing(invocation, error))
        return false;
    g_autofree char *name = mg_text_dup_utf8(mg_span(facts->output));
    mg_writer_put(invocation->writer, (MgName){"output", N_("Trace")}, MG_TEXT(name));
    mg_writer_put(invocation->writer, (MgName){"tracer"},
                  MG_TEXT(mg_tracer_names[facts->preset->tracer]));
    mg_writer_put(invocation->writer, (MgName){"preset"}, MG_TEXT(facts->preset->name));
    mg_writer_put(invocation->writer,
                  (MgName){"status", options.process == 0 ? N_("Command’s status") : NULL},
                  MG_INTEGER(facts->status));
    mg_writer_put(invocation->writer, (MgName){"duration_ns", N_("Duration")},
                  MG_TIME(trace->duration));
    mg_writer_put(invocation->writer, (MgName){"records", N_("Records")},
                  MG_INTEGER(trace->n_records_read));
    mg_writer_put(invocation->writer, (MgName){"gaps", N_("Losses")}, MG_INTEGER(trace->n_gaps));
    return true;
}

const MgCommand mg_record_command = {
    "record",
    N_("Trace a command, or a process that is running"),
    .reads.settings = {&mg_session_setting, &tracer_setting, &preset_setting, &pid_setting,
                       &duration_setting, &mg_output_setting},
    .operands = MG_TAKES_PROGRAM,
    .run = run_record,
};
