#include "import/mg-converter.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <gio/gfiledescriptorbased.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <unistd.h>

static const MgRepairSort tool_warning = {
    "converter-warning", N_("The program that reads the recording for Margay gave a warning.")};

static bool read_output(const MgReader *reader, const MgImportJob *job, GSubprocess *tool,
                        GError **error)
{
    const int fd =
        g_file_descriptor_based_get_fd(G_FILE_DESCRIPTOR_BASED(g_subprocess_get_stdout_pipe(tool)));
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", fd);
    g_autoptr(MgInput) input = mg_input_open(path, job->name, job->builder, job->progress, error);
    return input != NULL && reader->read(job, input, error);
}

/* What the tool said, on one line. */
static char *dup_log(const char *log_path)
{
    g_autofree char *log = NULL;
    g_file_get_contents(log_path, &log, NULL, NULL);
    g_autofree char *valid = mg_text_dup_utf8(mg_span_trim(mg_span(log != NULL ? log : "")));
    return mg_text_dup_shortened(g_strdelimit(valid, "\n", ' '), 300);
}

static bool report_failure(const MgConverter *converter, const MgImportJob *job, const char *reason,
                           GError **error)
{
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s: “%s %s” could not read it (%s). Run that where it was recorded, and open "
                     "its output."),
                   job->name, converter->command[0], converter->command[1], reason);
}

bool mg_converter_run(const MgReader *reader, const MgImportJob *job, GError **error)
{
    g_return_val_if_fail(reader->converter.magic != NULL, false);
    const MgConverter *converter = &reader->converter;
    const char *argv[G_N_ELEMENTS(converter->command) + 2] = {0};
    memcpy(argv, converter->command, sizeof converter->command);
    /* An absolute path cannot pass for an option. */
    g_autofree char *path = g_canonicalize_filename(job->path, NULL);
    argv[g_strv_length((char **)argv)] = path;
    argv[g_strv_length((char **)argv)] = converter->last_option;

    g_autofree char *log_path = NULL;
    const int log = g_file_open_tmp("margay-XXXXXX", &log_path, error);
    if (log < 0)
        return false;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_take_stderr_fd(launcher, log);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
    g_autoptr(GSubprocess) tool = g_subprocess_launcher_spawnv(launcher, argv, NULL);
    g_autoptr(GError) failure = NULL;
    if (tool == NULL) {
        g_set_error(
            &failure, MG_ERROR, MG_ERROR_INPUT,
            _("%s is read through “%s %s”, which is not installed. Install the package %s."),
            job->name, argv[0], argv[1], converter->package);
    } else {
        /* A tool that failed has closed its output already; one that is still writing must stop. */
        if (!read_output(reader, job, tool, &failure))
            g_subprocess_force_exit(tool);
        g_subprocess_wait(tool, NULL, NULL);
        /* trace-cmd complains, prints nothing and still exits with 0. */
        g_autofree char *said = dup_log(log_path);
        const bool has_complained = *said != '\0';
        if (failure == NULL
                ? !g_subprocess_get_successful(tool)
                : has_complained && g_error_matches(failure, MG_ERROR, MG_ERROR_INPUT)) {
            g_clear_error(&failure);
            report_failure(converter, job, said, &failure);
        }
        /* Only there does perf tell of samples that the hardware dropped, or of a file cut short.
         */
        if (strcasestr(said, "warning") != NULL)
            mg_builder_repair(job->builder, &tool_warning, 1, (MgPlace){said, 0});
    }
    g_unlink(log_path);
    if (failure == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}
