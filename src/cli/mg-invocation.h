/* The steps that commands share. */
#pragma once

#include "base/mg-error.h"
#include "cli/mg-options.h"

/* Reads the runs and says what was wrong with them; restores a workspace's zoom and selection. */
bool mg_invocation_read(MgInvocation *invocation, bool warns_of_repairs, GError **error);
/* Shapes the model as the window does, unless told not to. */
void mg_invocation_tidy(const MgInvocation *invocation);
/* Reads the runs, tidies if the command takes --no-tidy, and makes the zoom the selection: a report
 * is of the range that was asked for. */
bool mg_invocation_load(MgInvocation *invocation, GError **error);
/* Reads the runs for the picture that the window would open with; a workspace keeps its selection.
 */
bool mg_invocation_load_as_window(MgInvocation *invocation, GError **error);
/* False if a later run has none of the first's range. */
bool mg_invocation_check_overlap(const MgInvocation *invocation, GError **error);

/* Lends a result of the first run, after mg_invocation_load(). */
void *mg_invocation_need(MgInvocation *invocation, const MgResultType *type, GError **error);

MgWriteFormat mg_invocation_get_format(const MgInvocation *invocation);
/* Opens the writer, which is finished for the command, on --output or else standard output. */
bool mg_invocation_begin_report(MgInvocation *invocation, GError **error);
/* The same for a command whose --output is another file. */
bool mg_invocation_begin_printing(MgInvocation *invocation, GError **error);
/* All that a command with a table and no `run` does. */
bool mg_invocation_report_table(MgInvocation *invocation, GError **error);

/* From now on Ctrl+C, a hang-up and a request to terminate cancel `invocation->stop`. */
void mg_invocation_stop_at_signals(MgInvocation *invocation);
void mg_invocation_restore_signals(void);

/* For standard error, unless --quiet was given. */
void mg_invocation_tell(const MgInputs *inputs, const char *note);

void mg_invocation_clear(MgInvocation *invocation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgInvocation, mg_invocation_clear)
