/* Command lines, with a space between their words. */
#pragma once

/* From strace's `"/bin/cc", ["cc", "a long one"..., ...], 0x7ffe`. Its dots stay where it cut. NULL
 * if `arguments` name no program. */
char *mg_command_dup_from_execve(const char *arguments);
/* The program, and of many arguments the one that says most: "cc1plus … lexer.cpp". Printable. */
char *mg_command_dup_brief(const char *command);
