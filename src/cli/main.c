#include "cli/mg-program.h"

/* In the order of the help. Each is mg_NAME_command, in commands/mg-cmd-NAME.c. */
/* clang-format off */
#define COMMANDS(X) \
    X(info) \
    X(dump) \
    X(query) \
    X(model) \
    X(aggregate) \
    X(levels) \
    X(findings) \
    X(waits) \
    X(why) \
    X(what_if) \
    X(messages) \
    X(stats) \
    X(executions) \
    X(diff) \
    X(changes) \
    X(runs) \
    X(latency) \
    X(requests) \
    X(patterns) \
    X(processes) \
    X(phases) \
    X(train) \
    X(adapt) \
    X(record) \
    X(probe) \
    X(export) \
    X(render) \
    X(report) \
    X(bundle) \
    X(cache)
/* clang-format on */

#define DECLARE(name) extern const MgCommand mg_##name##_command;
#define LIST(name) &mg_##name##_command,

COMMANDS(DECLARE)

int main(int argc, char **argv)
{
    static const MgCommand *const commands[] = {COMMANDS(LIST)};
    mg_program_init(argc, argv);
    return mg_program_run(&(MgProgram){"margay-cli", commands, G_N_ELEMENTS(commands)}, argc, argv);
}
