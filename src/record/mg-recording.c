#include "record/mg-recording.h"

#include "base/mg-i18n.h"
#include "import/mg-import.h"
#include "import/mg-scratch.h"
#include "record/mg-attaching.h"
#include "record/mg-daemons.h"
#include "record/mg-lttng.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define POLL_MS 20
/* Ctrl+C reaches the command too, which gets this long to end by itself. */
#define GRACE_MS 300
/* In the scratch folder. */
#define TRACE_NAME "trace"
/* Of each read and write: enough for the line that names a request. */
#define PAYLOAD_BYTES "120"
/* Not 1,000, which would keep step with timers. */
#define SAMPLES_A_SECOND "997"

struct MgRecording {
    MgRecordOptions options;
    MgRecordingFacts facts;
    char *program;
    MgScratch *scratch; /* beside the output, so that a rename puts the trace there */
    char *draft;
    MgChild session_daemon;
    MgChild relay_daemon;
    MgChild child;
    bool has_session;
};

static bool uses_lttng(const MgRecording *recording)
{
    return recording->facts.preset->tracer <= MG_TRACER_KERNEL;
}

/* Whether the child is a tracer that runs the command, and ends with it. */
static bool wraps_command(const MgRecording *recording)
{
    return !uses_lttng(recording) && recording->options.process == 0;
}

static char *find_program(const MgRecordOptions *options, GError **error)
{
    const char *name = options->command[0];
    g_autofree char *folder =
        g_canonicalize_filename(options->folder != NULL ? options->folder : ".", NULL);
    g_autofree char *path =
        strchr(name, '/') != NULL ? g_canonicalize_filename(name, folder) : g_strdup(name);
    char *program = g_find_program_in_path(path);
    g_autofree char *shown = g_filename_display_name(name);
    if (program == NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s is not a program that you can run. Check the name and its permissions."),
                    shown);
    return program;
}

static char *name_output(const MgRecording *recording)
{
    static const char *const extensions[MG_N_TRACERS] = {"", "", "", ".json", ".strace", ".data"};
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *program = g_path_get_basename(recording->program);
    g_autofree char *name =
        g_strconcat(program, "-", time, extensions[recording->facts.preset->tracer], NULL);
    return g_build_filename(recording->options.folder != NULL ? recording->options.folder : "",
                            name, NULL);
}

static bool is_empty_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder != NULL && g_dir_read_name(folder) == NULL;
}

static bool prepare_output(MgRecording *recording, GError **error)
{
    const char *output = recording->facts.output;
    g_autofree char *shown = g_filename_display_name(output);
    if (g_lstat(output, &(GStatBuf){0}) == 0 && !(uses_lttng(recording) && is_empty_folder(output)))
        return mg_fail(error, MG_ERROR_OUTPUT, _("%s exists already. Choose another name."), shown);
    g_autofree char *absolute = g_canonicalize_filename(output, NULL);
    g_autofree char *path = g_strconcat(absolute, ".partial-XXXXXX", NULL);
    if (g_mkdtemp(path) == NULL)
        return mg_fail(error, MG_ERROR_OUTPUT,
                       _("%s cannot be written (%s). Check the folder and its permissions."), shown,
                       g_strerror(errno));
    recording->draft = g_build_filename(path, TRACE_NAME, NULL);
    recording->scratch = g_new(MgScratch, 1);
    recording->scratch->path = g_steal_pointer(&path);
    return true;
}

static bool enable_events(const MgRecording *recording, GError **error)
{
    const MgPreset *preset = recording->facts.preset;
    char channel[] = MG_CHANNEL;
    char all[] = "*";
    /* In a live session, the calls that carry events away would make more events without end. */
    char filter[] = "$ctx.procname != \"lttng-*\" && $ctx.procname != \"margay*\"";
    MgEventRule rule = {preset->tracer == MG_TRACER_KERNEL, channel, all, filter,
                        .is_system_call = true};
    if (rule.is_kernel && !mg_lttng_enable(recording->facts.session, &rule, error))
        return false;
    const char *const *chosen = rule.is_kernel ? NULL : recording->options.events;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) own = g_strsplit(chosen != NULL ? MG_BINARY_EVENTS : preset->events, " ", -1);
    g_strv_builder_addv(builder, (const char **)own);
    if (chosen != NULL)
        g_strv_builder_addv(builder, (const char **)chosen);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    for (char **name = names; *name != NULL; name++) {
        rule = (MgEventRule){rule.is_kernel, channel, *name};
        if (!mg_lttng_enable(recording->facts.session, &rule, error))
            return false;
    }
    return true;
}

static bool open_session(MgRecording *recording, GError **error)
{
    const MgRecordOptions *options = &recording->options;
    const MgPreset *preset = recording->facts.preset;
    recording->facts.session = options->session != NULL
                                   ? g_strdup(options->session)
                                   : g_strdup_printf("margay-%06x", g_random_int_range(0, 1 << 24));
    MgSessionPlan plan = {recording->facts.session, preset->tracer == MG_TRACER_KERNEL,
                          preset->takes_stacks, recording->draft, options->live_timer};
    g_mkdir(recording->draft, 0777);
    recording->has_session =
        mg_session_daemon_ensure(&recording->session_daemon, plan.is_kernel, error) &&
        (plan.live_timer == 0 || mg_relay_daemon_start(&recording->relay_daemon, recording->draft,
                                                       &plan.relay_port, error)) &&
        mg_lttng_create(&plan, error);
    return recording->has_session && enable_events(recording, error) &&
           mg_lttng_start(plan.name, error);
}

static void close_session(MgRecording *recording)
{
    if (recording->has_session)
        mg_lttng_destroy(recording->facts.session);
    recording->has_session = false;
    mg_session_daemon_release(&recording->session_daemon);
    mg_child_stop(&recording->relay_daemon, false);
}

MgRecording *mg_recording_new(const MgRecordOptions *options, GError **error)
{
    g_autoptr(MgRecording) recording = g_new(MgRecording, 1);
    *recording = (MgRecording){*options, .program = options->process != 0
                                                        ? g_strdup_printf("%d", options->process)
                                                        : find_program(options, error)};
    MgRecordingFacts *facts = &recording->facts;
    if (options->process != 0)
        facts->preset =
            mg_preset_choose_for_process(options->tracer, options->preset, options->process, error);
    else if (recording->program != NULL)
        facts->preset =
            mg_preset_choose(options->tracer, options->preset, recording->program, error);
    if (facts->preset == NULL)
        return NULL;
    facts->output = options->output != NULL ? g_strdup(options->output) : name_output(recording);
    return prepare_output(recording, error) &&
                   (!uses_lttng(recording) || open_session(recording, error))
               ? g_steal_pointer(&recording)
               : NULL;
}

void mg_recording_free(MgRecording *recording)
{
    if (recording->facts.preset != NULL)
        mg_child_stop(&recording->child, wraps_command(recording));
    close_session(recording);
    g_clear_pointer(&recording->scratch, mg_scratch_free);
    g_free(recording->facts.output);
    g_free(recording->facts.session);
    g_free(recording->program);
    g_free(recording->draft);
    g_free(recording);
}

const MgRecordingFacts *mg_recording_get_facts(const MgRecording *recording)
{
    return &recording->facts;
}

static char *dup_uftrace_folder(const MgRecording *recording)
{
    return g_build_filename(recording->scratch->path, "uftrace.data", NULL);
}

static GStrv dup_command(const MgRecording *recording)
{
    const MgPreset *preset = recording->facts.preset;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *data = dup_uftrace_folder(recording);
    const bool attaches = recording->options.process != 0;
    if (preset->tracer == MG_TRACER_STRACE)
        g_strv_builder_add_many(words, "strace", "--quiet=attach", "-f", "-ttt", "-T", "-yy", "-s",
                                PAYLOAD_BYTES, NULL);
    if (preset->tracer == MG_TRACER_PERF)
        g_strv_builder_add_many(words, "perf", "record", "--quiet", "-g", "-F", SAMPLES_A_SECOND,
                                NULL);
    if (preset->tracer >= MG_TRACER_STRACE)
        g_strv_builder_add_many(words, "-o", recording->draft, attaches ? "-p" : "--", NULL);
    if (attaches) {
        g_strv_builder_add(words, recording->program);
        return g_strv_builder_end(words);
    }
    if (preset->tracer == MG_TRACER_UFTRACE)
        g_strv_builder_add_many(words, "uftrace", "record", "--force", "-d", data, NULL);
    if (preset->tracer == MG_TRACER_UFTRACE && preset->needs != 0 &&
        (mg_program_find_instrumentation(recording->program) & (MG_HAS_HOOKS | MG_HAS_MCOUNT)) == 0)
        g_strv_builder_add_many(words, "--patch", ".", NULL);
    /* uftrace looks for no program, and a path cannot pass for an option. */
    g_strv_builder_add(words, preset->tracer == MG_TRACER_UFTRACE ? recording->program
                                                                  : recording->options.command[0]);
    g_strv_builder_addv(words, (const char **)recording->options.command + 1);
    return g_strv_builder_end(words);
}

bool mg_recording_launch(MgRecording *recording, GError **error)
{
    const char *preloads = recording->facts.preset->preloads;
    g_auto(GStrv) argv = dup_command(recording);
    g_auto(GStrv) environment = g_get_environ();
    if (preloads != NULL) {
        g_autofree char *all = g_strjoin(" ", preloads, g_getenv("LD_PRELOAD"), NULL);
        environment = g_environ_setenv(environment, "LD_PRELOAD", all, TRUE);
        environment = g_environ_setenv(environment, "LTTNG_UST_ALLOW_BLOCKING", "1", TRUE);
    }
    const MgChildOptions options = {recording->options.keeps_output_clean ? MG_CHILD_USES_STDERR
                                                                          : MG_CHILD_INHERITS,
                                    (const char *const *)environment, recording->options.folder};
    return mg_child_start(&recording->child, (const char *const *)argv, options, error);
}

bool mg_recording_is_running(MgRecording *recording)
{
    return mg_child_is_running(&recording->child);
}

static void convert_uftrace(const MgRecording *recording)
{
    g_autofree char *data = dup_uftrace_folder(recording);
    const char *const argv[] = {"uftrace", "dump", "--chrome", "--no-pager", "-d", data, NULL};
    const int fd = open(recording->draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    MgChild dump = {.status = 1};
    if (fd > 0 &&
        mg_child_start(&dump, argv, (MgChildOptions){MG_CHILD_DETACHED, .output = fd}, NULL))
        mg_child_wait(&dump, G_MAXINT - POLL_MS);
    if (fd >= 0)
        close(fd);
    if (dump.status != 0)
        g_unlink(recording->draft);
}

static const char *advise(const MgPreset *preset)
{
    if (preset->tracer >= MG_TRACER_STRACE)
        return mg_tracer_get_remedy(preset->tracer);
    if (preset->needs == MG_HAS_TRACEPOINTS)
        return _("The program must have LTTng-UST tracepoints.");
    if (preset->needs != 0)
        return preset->tracer == MG_TRACER_UST
                   ? _("Build the program with -finstrument-functions.")
                   : _("Build the program with -pg or -fpatchable-function-entry=5.");
    return _("The command must be a binary that is linked dynamically.");
}

static bool refuse_empty(const MgRecording *recording, GError **error)
{
    const MgPreset *preset = recording->facts.preset;
    return mg_fail(error, MG_ERROR_INPUT, _("%s recorded nothing. %s"),
                   mg_tracer_names[preset->tracer], advise(preset));
}

bool mg_recording_finish(MgRecording *recording, const MgProgress *stop, GError **error)
{
    const MgTime duration = recording->options.duration;
    const int64_t deadline = duration > 0 ? g_get_monotonic_time() + duration / 1000 : INT64_MAX;
    while (!mg_child_wait(&recording->child, POLL_MS)) {
        if (g_get_monotonic_time() >= deadline ||
            (mg_progress_is_cancelled(stop) && !mg_child_wait(&recording->child, GRACE_MS)))
            mg_child_stop(&recording->child, wraps_command(recording));
    }
    recording->facts.status = recording->options.process == 0 ? recording->child.status : 0;
    close_session(recording);
    if (recording->facts.preset->tracer == MG_TRACER_UFTRACE)
        convert_uftrace(recording);
    GStatBuf draft;
    if (g_stat(recording->draft, &draft) != 0 ||
        (S_ISDIR(draft.st_mode) ? is_empty_folder(recording->draft) : draft.st_size == 0))
        return refuse_empty(recording, error);
    const bool is_free = S_ISDIR(draft.st_mode) || g_lstat(recording->facts.output, &draft) != 0;
    if (is_free && g_rename(recording->draft, recording->facts.output) == 0)
        return true;
    /* The folder stays, since it holds the only copy. */
    g_autofree MgScratch *kept = g_steal_pointer(&recording->scratch);
    g_free(kept->path);
    g_autofree char *wanted = g_filename_display_name(recording->facts.output);
    g_autofree char *place = g_filename_display_name(recording->draft);
    return mg_fail(error, MG_ERROR_OUTPUT, _("The trace could not be moved to %s. It is in %s."),
                   wanted, place);
}

MgTrace *mg_recording_load(const MgRecording *recording, MgProgress *progress, GError **error)
{
    g_autoptr(GError) failure = NULL;
    MgTrace *trace = mg_import((const char *[]){recording->facts.output, NULL},
                               &(MgImportOptions){0}, progress, &failure);
    const bool needs_functions = strcmp(recording->facts.preset->name, "functions") == 0;
    if (trace != NULL && needs_functions && trace->records[MG_RECORD_STATE].n_rows == 0) {
        g_autofree char *name = g_filename_display_name(recording->facts.output);
        g_set_error(&failure, MG_ERROR, MG_ERROR_INPUT, _("%s holds no function calls."), name);
        g_clear_pointer(&trace, mg_trace_unref);
    }
    if (g_error_matches(failure, MG_ERROR, MG_ERROR_INPUT))
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT, "%s %s", failure->message,
                    advise(recording->facts.preset));
    else if (trace == NULL)
        g_propagate_error(error, g_steal_pointer(&failure));
    return trace;
}
