#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "cli/mg-command.h"
#include "cli/mg-terminal.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

#define PROGRAM "margay-cli"

typedef enum {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_CONDITION_HELD = 3,
} ExitStatus;

static const MgCommand *const commands[] = {
    &mg_info_command,     &mg_dump_command,     &mg_model_command,   &mg_aggregate_command,
    &mg_levels_command,   &mg_findings_command, &mg_stats_command,   &mg_executions_command,
    &mg_diff_command,     &mg_changes_command,  &mg_latency_command, &mg_requests_command,
    &mg_patterns_command, &mg_phases_command,   &mg_train_command,   &mg_adapt_command,
    &mg_record_command,   &mg_probe_command,    &mg_render_command,  &mg_cache_command};

static void print_help(FILE *stream)
{
    fprintf(stream, _("Usage: %s COMMAND TRACE… [OPTION…]\n\n"), PROGRAM);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-11s %s\n", commands[i]->name, _(commands[i]->summary));
    fprintf(stream, _("\n“%s COMMAND --help” lists a command’s options.\n"), PROGRAM);
}

static const MgCommand *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    }
    return NULL;
}

/* Ctrl+C cancels the work, so that what was unpacked is removed before the signal takes effect. */
static MgProgress *interruptible;

static void cancel_work(int number)
{
    mg_progress_cancel(interruptible);
}

static ExitStatus run_command(const MgCommand *command, char **argv)
{
    g_autofree char *name = g_strconcat(PROGRAM " ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GError) error = NULL;
    g_auto(MgRun) run = {.progress = mg_progress_new()};
    if (mg_arguments_parse(&run.arguments, command, argv, &error)) {
        run.choices = run.arguments.workspace->choices;
        interruptible = run.progress;
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = cancel_work, .sa_flags = (int)SA_RESETHAND},
                  NULL);
        mg_terminal_watch(run.arguments.is_quiet ? NULL : run.progress);
        if (command->run(&run, &error) && run.writer != NULL)
            mg_writer_finish(run.writer, &error);
        mg_terminal_watch(NULL);
    }
    signal(SIGINT, SIG_DFL);
    if (mg_progress_is_cancelled(run.progress))
        raise(SIGINT);
    if (error == NULL && run.verdict != NULL)
        mg_terminal_say("%s: %s", PROGRAM, run.verdict);
    if (error == NULL)
        return run.verdict != NULL ? EXIT_CONDITION_HELD : EXIT_DONE;
    if (!g_error_matches(error, MG_ERROR, MG_ERROR_USAGE)) {
        mg_terminal_say("%s: %s", PROGRAM, error->message);
        return EXIT_BAD_INPUT;
    }
    mg_terminal_say(_("%s: %s See “%s --help”."), PROGRAM, error->message, name);
    return EXIT_BAD_USAGE;
}

int main(int argc, char **argv)
{
    mg_i18n_init();
    mg_import_serve_if_child(argc, argv);
    /* Everything that Margay prints is UTF-8, in the C locale of a cluster node too. */
    if (!g_get_charset(NULL))
        setlocale(LC_CTYPE, "C.UTF-8");

    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", PROGRAM, MG_VERSION);
        return EXIT_DONE;
    }
    const MgCommand *command = find_command(argv[1]);
    if (command != NULL)
        return run_command(command, argv + 1);
    g_autofree char *name = mg_text_dup_excerpt(mg_span(argv[1]));
    mg_terminal_say(_("%s: “%s” is not a command. See “%s --help”."), PROGRAM, name, PROGRAM);
    return EXIT_BAD_USAGE;
}
