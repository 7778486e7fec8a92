#include "cli/mg-command.h"

#include "aggregate/mg-solver.h"
#include "base/mg-i18n.h"
#include "cli/mg-terminal.h"
#include "report/mg-describe.h"

#include <signal.h>

#define TEXT_ROWS 30

static void warn_of_repairs(const MgTrace *trace)
{
    for (size_t i = 0; i < trace->repairs.length; i++) {
        g_autofree char *extent = mg_repair_dup_extent(&trace->repairs.items[i]);
        mg_terminal_say(_("%s: warning: %s (%s)"), trace->name,
                        _(trace->repairs.items[i].sort->message), extent);
    }
}

static void tidy(const MgRun *run)
{
    const bool was_shaped = run->choices->texts[MG_SET_HIDE_KIND] != NULL;
    if (mg_choices_tidy(run->choices, run->trace) && !run->arguments.is_quiet)
        mg_terminal_say(
            !was_shaped && run->choices->texts[MG_SET_HIDE_KIND] != NULL
                ? _("%s: note: idle time is left out, as in the window. --no-tidy keeps it.")
                : _("%s: note: threads are grouped by name, as in the window. --no-tidy leaves "
                    "them."),
            run->trace->name);
}

void mg_run_take_trace(MgRun *run, MgTrace *trace)
{
    const MgArguments *arguments = &run->arguments;
    run->trace = trace;
    /* A range that is typed is taken as it is, to be refused if it is wrong. */
    MgScope *scope = &run->choices->model.scope;
    const MgScope zoom = mg_named_scope_resolve(&arguments->workspace->zoom, run->trace);
    run->choices->model.drops_empty |= !mg_scope_equal(&zoom, &(MgScope){0});
    *scope =
        scope->from > 0 || scope->to > 0 ? (MgScope){scope->from, scope->to, zoom.resources} : zoom;
    if (!run->reports_repairs && !arguments->is_quiet)
        warn_of_repairs(run->trace);
    if (run->trace->may_be_milliseconds && !arguments->is_quiet)
        mg_terminal_say(_("%s: note: StarPU counts in milliseconds, and this was read as seconds. "
                          "Add --time-unit ms."),
                        run->trace->name);
    if (arguments->should_tidy)
        tidy(run);
}

static bool load_one(MgRun *run, GError **error)
{
    MgTrace *trace = mg_import((const char *const *)run->choices->paths, &run->choices->import,
                               run->progress, error);
    if (trace != NULL)
        mg_run_take_trace(run, trace);
    return trace != NULL;
}

static void use_choices(MgRun *run, const MgChoices *choices)
{
    g_clear_pointer(&run->arguments.workspace, mg_workspace_free);
    run->arguments.workspace = mg_workspace_new(choices);
    run->choices = run->arguments.workspace->choices;
}

static bool load_other(MgRun *run, GError **error)
{
    MgRun *other = run->other = g_new(MgRun, 1);
    *other = (MgRun){run->arguments, mg_progress_ref(run->progress)};
    other->arguments.workspace = NULL;
    other->arguments.strings = NULL;
    other->arguments.should_tidy = false;
    other->arguments.finding = 0;
    g_autoptr(MgChoices) for_reading = mg_choices_dup_for_other(run->choices, NULL);
    use_choices(other, for_reading);
    if (!load_one(other, error))
        return false;
    g_autoptr(MgChoices) for_showing = mg_choices_dup_for_other(run->choices, other->trace);
    use_choices(other, for_showing);
    return true;
}

bool mg_run_load(MgRun *run, GError **error)
{
    return run->trace != NULL ||
           (load_one(run, error) && (run->choices->other_paths == NULL || load_other(run, error)));
}

bool mg_run_load_range(MgRun *run, GError **error)
{
    if (!mg_run_load(run, error))
        return false;
    if (!run->arguments.has_range)
        mg_scope_clear(&run->choices->model.scope);
    return true;
}

bool mg_run_check_range(const MgRun *run, GError **error)
{
    return !mg_trace_is_table(run->trace) || !run->arguments.has_range ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no clock, so it cannot be cut to a range. Leave out --from and --to."),
                   run->trace->name);
}

bool mg_run_slice(MgRun *run, GError **error)
{
    const MgModelOptions *options = &run->choices->model;
    if (run->model != NULL || !mg_run_load(run, error) || !mg_run_check_range(run, error))
        return run->model != NULL;
    run->model = mg_model_new(run->trace, options, run->progress, error);
    if (run->model != NULL && options->n_slices != 0 &&
        options->n_slices != run->model->n_wanted_slices && !run->arguments.is_quiet)
        mg_terminal_say(mg_trace_is_table(run->trace)
                            ? _("%s: note: a model table keeps its own slices, here %u.")
                            : _("%s: note: the range is too short for more slices than %u."),
                        run->trace->name, run->model->n_wanted_slices);
    return run->model != NULL;
}

bool mg_run_tabulate(MgRun *run, GError **error)
{
    run->choices->model.fit = mg_mode_get_fit(run->choices->mode);
    if (run->quality != NULL || !mg_run_slice(run, error))
        return run->quality != NULL;
    run->quality =
        mg_quality_new(run->model, run->choices->mode, run->arguments.is_raw, run->progress, error);
    g_autofree char *note = run->quality != NULL ? mg_describe_coarsening(run->quality) : NULL;
    if (note != NULL && !run->arguments.is_quiet)
        mg_terminal_say(_("%s: note: %s"), run->trace->name, note);
    return run->quality != NULL;
}

MgPartition *mg_run_solve(MgRun *run, GError **error)
{
    if (!mg_run_tabulate(run, error))
        return NULL;
    mg_progress_begin(run->progress, _("Finding the aggregates"));
    g_autoptr(MgSolver) solver = mg_solver_new(run->quality);
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, run->choices->p, run->progress);
    return mg_progress_check(run->progress, error) ? g_steal_pointer(&partition) : NULL;
}

bool mg_run_search(MgRun *run, MgSearch **search, GError **error)
{
    if (run->arguments.expression != NULL)
        *search = mg_search_new(run->trace, run->arguments.expression, run->progress, error);
    return run->arguments.expression == NULL || *search != NULL;
}

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static MgProgress *stoppable;

static void stop_tracing(int number)
{
    mg_progress_cancel(stoppable);
}

void mg_run_stop_at_signals(MgRun *run)
{
    mg_terminal_watch(NULL); /* the terminal is the command's */
    stoppable = run->stop = mg_progress_new();
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        sigaction(stopping_signals[i],
                  &(struct sigaction){.sa_handler = stop_tracing, .sa_flags = SA_RESTART}, NULL);
}

void mg_run_restore_signals(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals) && stoppable != NULL; i++)
        signal(stopping_signals[i], SIG_DFL);
    stoppable = NULL;
}

bool mg_run_begin_report(MgRun *run, const char *path, GError **error)
{
    mg_terminal_watch(NULL);
    mg_run_restore_signals();
    signal(SIGINT, SIG_DFL); /* a long report must stop at once */
    if (!mg_progress_check(run->progress, error))
        return false;
    run->output = mg_output_new_for_table(path, error);
    if (run->output != NULL)
        run->writer = mg_writer_new(run->output, run->arguments.write_format,
                                    run->arguments.shows_all_rows ? 0 : TEXT_ROWS);
    return run->output != NULL;
}

void mg_run_clear(MgRun *run)
{
    if (run->other != NULL)
        mg_run_clear(run->other);
    g_free(run->other);
    g_free(run->verdict);
    g_clear_pointer(&run->writer, mg_writer_free);
    g_clear_pointer(&run->output, mg_output_free);
    g_clear_pointer(&run->quality, mg_quality_unref);
    g_clear_pointer(&run->model, mg_model_unref);
    g_clear_pointer(&run->trace, mg_trace_unref);
    mg_run_restore_signals();
    g_clear_pointer(&run->stop, mg_progress_unref);
    g_clear_pointer(&run->progress, mg_progress_unref);
    mg_arguments_clear(&run->arguments);
}
