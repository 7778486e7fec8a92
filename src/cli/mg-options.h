/* From the words of a command line to a study. */
#pragma once

#include "cli/mg-command.h"

/* Of every command that they suit. */
extern const MgSetting mg_output_setting;
extern const MgSetting mg_json_setting;
extern const MgSetting mg_csv_setting;
extern const MgSetting mg_all_setting;
extern const MgSetting mg_quiet_setting;
/* Of the commands that list them. */
extern const MgSetting mg_no_tidy_setting;
extern const MgSetting mg_replay_setting;

/* `argv` starts with the command's name. Prints the help and exits on --help. */
bool mg_options_parse(MgInvocation *invocation, char **argv, GError **error);

/* Adds the settings that `reads` depend on, less what the command ignores. */
void mg_options_add(const MgCommand *command, const MgReads *reads, GPtrArray *settings);

static inline bool mg_was_typed(const MgInvocation *invocation, const MgSetting *setting)
{
    return g_ptr_array_find(invocation->typed, setting, NULL);
}
