/* A program that is a list of commands: finds the one that is named, runs it and reports. */
#pragma once

#include "cli/mg-command.h"

typedef struct {
    const char *name;
    const MgCommand *const *commands;
    size_t n_commands;
} MgProgram;

/* Call it first in main(). In a child that decodes for the importer, it never returns. */
void mg_program_init(int argc, char **argv);
/* Returns the exit status. */
int mg_program_run(const MgProgram *program, int argc, char **argv);
