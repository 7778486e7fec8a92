#include "cli/mg-program.h"

#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-rescue.h"
#include "base/mg-text.h"
#include "cli/mg-invocation.h"
#include "cli/mg-terminal.h"
#include "import/mg-import.h"

#include <locale.h>
#include <stdio.h>

typedef enum {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_CONDITION_HELD = 3,
} ExitStatus;

static void print_help(const MgProgram *program, FILE *stream)
{
    fprintf(stream, _("Usage: %s COMMAND TRACE… [OPTION…]\n\n"), program->name);
    for (size_t i = 0; i < program->n_commands; i++)
        fprintf(stream, "  %-11s %s\n", program->commands[i]->name,
                _(program->commands[i]->summary));
    fprintf(stream, _("\n“%s COMMAND --help” lists a command’s options.\n"), program->name);
}

static const MgCommand *find_command(const MgProgram *program, const char *name)
{
    for (size_t i = 0; i < program->n_commands; i++) {
        if (strcmp(name, program->commands[i]->name) == 0)
            return program->commands[i];
    }
    return NULL;
}

static ExitStatus run_command(const MgProgram *program, const MgCommand *command, char **argv)
{
    g_autofree char *name = g_strconcat(program->name, " ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GError) error = NULL;
    MgProgress *progress = mg_progress_new();
    g_auto(MgInvocation) invocation = {
        command, {mg_study_new(), .progress = progress}, g_ptr_array_new()};
    if (mg_options_parse(&invocation, argv, &error)) {
        mg_terminal_watch(mg_was_typed(&invocation, &mg_quiet_setting) ? NULL : progress);
        mg_study_listen(invocation.inputs.study, mg_invocation_tell);
        if ((command->run != NULL ? command->run : mg_invocation_report_table)(&invocation,
                                                                               &error) &&
            invocation.writer != NULL)
            mg_writer_finish(invocation.writer, &error);
        mg_terminal_watch(NULL);
    }
    if (error == NULL && invocation.verdict != NULL)
        mg_terminal_say("%s: %s", program->name, invocation.verdict);
    if (error == NULL)
        return invocation.verdict != NULL ? EXIT_CONDITION_HELD : EXIT_DONE;
    if (!g_error_matches(error, MG_ERROR, MG_ERROR_USAGE)) {
        mg_terminal_say("%s: %s", program->name, error->message);
        return EXIT_BAD_INPUT;
    }
    mg_terminal_say(_("%s: %s See “%s --help”."), program->name, error->message, name);
    return EXIT_BAD_USAGE;
}

void mg_program_init(int argc, char **argv)
{
    mg_i18n_init();
    mg_memory_fit_heaps();
    mg_import_serve_if_child(argc, argv);
    /* Everything that Margay prints is UTF-8, in the C locale of a cluster node too. */
    if (!g_get_charset(NULL))
        setlocale(LC_CTYPE, "C.UTF-8");
}

int mg_program_run(const MgProgram *program, int argc, char **argv)
{
    mg_rescue_install(program->name);
    if (argc < 2) {
        print_help(program, stderr);
        return EXIT_BAD_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(program, stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", program->name, MG_VERSION);
        return EXIT_DONE;
    }
    const MgCommand *command = find_command(program, argv[1]);
    if (command != NULL)
        return run_command(program, command, argv + 1);
    g_autofree char *name = mg_text_dup_excerpt(mg_span(argv[1]));
    mg_terminal_say(_("%s: “%s” is not a command. See “%s --help”."), program->name, name,
                    program->name);
    return EXIT_BAD_USAGE;
}
