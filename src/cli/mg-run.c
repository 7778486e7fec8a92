#include "cli/mg-command.h"

#include "aggregate/mg-solver.h"
#include "base/mg-i18n.h"
#include "cli/mg-terminal.h"

#include <signal.h>
#include <sys/stat.h>

#define TEXT_ROWS 30

static void warn_of_repairs(const MgTrace *trace)
{
    for (size_t i = 0; i < trace->repairs.length; i++) {
        g_autofree char *extent = mg_repair_dup_extent(&trace->repairs.items[i]);
        mg_terminal_say(_("%s: warning: %s (%s)"), trace->name,
                        _(trace->repairs.items[i].sort->message), extent);
    }
}

/* A slip of -o must not cost the user a trace. */
static bool check_output_is_no_input(const MgArguments *arguments, GError **error)
{
    struct stat output;
    if (arguments->output == NULL || stat(arguments->output, &output) != 0)
        return true;
    for (char **path = arguments->paths; *path != NULL; path++) {
        struct stat input;
        if (stat(*path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return mg_fail(error, MG_ERROR_USAGE,
                           _("-o names the trace itself. Choose another file."));
    }
    return true;
}

bool mg_run_load(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    if (!check_output_is_no_input(arguments, error))
        return false;
    run->trace =
        mg_import((const char *const *)arguments->paths, &arguments->import, run->progress, error);
    if (run->trace == NULL || arguments->is_quiet)
        return run->trace != NULL;
    if (!run->reports_repairs)
        warn_of_repairs(run->trace);
    if (run->trace->may_be_milliseconds)
        mg_terminal_say(_("%s: note: StarPU counts in milliseconds, and this was read as seconds. "
                          "Add --time-unit ms."),
                        run->trace->name);
    return true;
}

bool mg_run_slice(MgRun *run, GError **error)
{
    const MgModelOptions *options = &run->arguments.model;
    if (!mg_run_load(run, error))
        return false;
    run->model = mg_model_new(run->trace, options, run->progress, error);
    if (run->model != NULL && options->n_slices != 0 && options->n_slices != run->model->n_slices &&
        !run->arguments.is_quiet)
        mg_terminal_say(mg_trace_is_table(run->trace)
                            ? _("%s: note: a model table keeps its own slices, here %u.")
                            : _("%s: note: the range is too short for more slices than %u."),
                        run->trace->name, run->model->n_slices);
    return run->model != NULL;
}

bool mg_run_tabulate(MgRun *run, GError **error)
{
    if (mg_run_slice(run, error))
        run->quality = mg_quality_new(run->model, run->arguments.mode, run->arguments.is_raw,
                                      run->progress, error);
    return run->quality != NULL;
}

MgPartition *mg_run_solve(MgRun *run, GError **error)
{
    if (!mg_run_tabulate(run, error))
        return NULL;
    mg_progress_begin(run->progress, _("Finding the aggregates"));
    g_autoptr(MgSolver) solver = mg_solver_new(run->quality);
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, run->arguments.p, run->progress);
    return mg_progress_check(run->progress, error) ? g_steal_pointer(&partition) : NULL;
}

MgTime mg_run_get_end(const MgRun *run)
{
    return run->arguments.model.to > 0 ? run->arguments.model.to : INT64_MAX;
}

bool mg_run_begin_report(MgRun *run, const char *path, GError **error)
{
    mg_terminal_watch(NULL);
    signal(SIGINT, SIG_DFL); /* a long report must stop at once */
    if (!mg_progress_check(run->progress, error))
        return false;
    run->output = mg_output_new(path, error);
    if (run->output != NULL)
        run->writer = mg_writer_new(run->output, run->arguments.write_format,
                                    run->arguments.shows_all_rows ? 0 : TEXT_ROWS);
    return run->output != NULL;
}

void mg_run_clear(MgRun *run)
{
    g_clear_pointer(&run->writer, mg_writer_free);
    g_clear_pointer(&run->output, mg_output_free);
    g_clear_pointer(&run->quality, mg_quality_unref);
    g_clear_pointer(&run->model, mg_model_unref);
    g_clear_pointer(&run->trace, mg_trace_unref);
    g_clear_pointer(&run->progress, mg_progress_unref);
    mg_arguments_clear(&run->arguments);
}
