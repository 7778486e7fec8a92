#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "cli/mg-terminal.h"

MgRecordOptions mg_run_make_record_options(const MgRun *run, const char *output)
{
    const MgTracingArguments *tracing = &run->arguments.tracing;
    return (MgRecordOptions){.command = (const char *const *)tracing->command,
                             .output = output,
                             .preset = tracing->preset,
                             .tracer = tracing->tracer,
                             .session = tracing->session,
                             .keeps_output_clean = run->arguments.write_format != MG_WRITE_TEXT};
}

static bool run_record(MgRun *run, GError **error)
{
    const MgRecordOptions options = mg_run_make_record_options(run, run->arguments.output);
    mg_run_stop_at_signals(run);
    g_autoptr(MgRecording) recording = mg_recording_new(&options, error);
    if (recording == NULL)
        return false;
    const MgRecordingFacts *facts = mg_recording_get_facts(recording);
    if (!run->arguments.is_quiet)
        mg_terminal_say(
            facts->session != NULL ? _("Recording with %s (%s), in the session %s. Ctrl+C stops.")
                                   : _("Recording with %s (%s). Ctrl+C stops."),
            mg_tracer_names[facts->preset->tracer], facts->preset->name, facts->session);
    if (!mg_recording_launch(recording, error) || !mg_recording_finish(recording, run->stop, error))
        return false;

    mg_run_restore_signals();
    mg_terminal_watch(run->arguments.is_quiet ? NULL : run->progress);
    g_autoptr(MgTrace) trace = mg_recording_load(recording, run->progress, error);
    if (trace == NULL || !mg_run_begin_report(run, NULL, error))
        return false;
    g_autofree char *name = mg_text_dup_utf8(mg_span(facts->output));
    mg_writer_put(run->writer, (MgName){"output", N_("Trace")}, MG_TEXT(name));
    mg_writer_put(run->writer, (MgName){"tracer"}, MG_TEXT(mg_tracer_names[facts->preset->tracer]));
    mg_writer_put(run->writer, (MgName){"preset"}, MG_TEXT(facts->preset->name));
    mg_writer_put(run->writer, (MgName){"status", N_("Command’s status")},
                  MG_INTEGER(facts->status));
    mg_writer_put(run->writer, (MgName){"duration_ns", N_("Duration")}, MG_TIME(trace->duration));
    mg_writer_put(run->writer, (MgName){"records", N_("Records")},
                  MG_INTEGER(trace->n_records_read));
    mg_writer_put(run->writer, (MgName){"gaps", N_("Losses")}, MG_INTEGER(trace->n_gaps));
    return true;
}

const MgCommand mg_record_command = {"record", N_("Run a command under a tracer"),
                                     MG_TAKES_RECORDING, run_record};
