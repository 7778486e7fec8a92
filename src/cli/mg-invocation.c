#include "cli/mg-invocation.h"

#include "base/mg-rescue.h"
#include "cli/mg-terminal.h"
#include "study/mg-opening.h"
#include "study/mg-workspace.h"
#include "study/results/mg-selection-results.h"

#include <signal.h>

#define TEXT_ROWS 30

void mg_invocation_tell(const MgInputs *inputs, const char *note)
{
    if (!mg_get_switch(inputs, &mg_quiet_setting))
        mg_terminal_say(_("%s: note: %s"), mg_get_trace(inputs)->name, note);
}

static void warn_of_repairs(const MgTrace *trace)
{
    for (size_t i = 0; i < trace->repairs.length; i++) {
        g_autofree char *extent = mg_repair_dup_extent(&trace->repairs.items[i]);
        mg_terminal_say(_("%s: warning: %s (%s)"), trace->name,
                        _(trace->repairs.items[i].sort->message), extent);
    }
}

/* Only a trace that has been read knows all its files. */
static bool check_paths(const MgInvocation *invocation, const MgTrace *trace, GError **error)
{
    for (guint i = 0; i < invocation->typed->len; i++) {
        const MgSetting *setting = invocation->typed->pdata[i];
        if (setting->type == MG_SETTING_PATH && setting != &mg_replay_setting &&
            !mg_trace_check_spares(trace, mg_get_text(&invocation->inputs, setting), error))
            return false;
    }
    return true;
}

bool mg_invocation_read(MgInvocation *invocation, bool warns_of_repairs, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    for (MgRunId run = 0; run < mg_count_runs(&invocation->inputs); run++) {
        const MgInputs *inputs = MG_IN_RUN(&invocation->inputs, run);
        const MgTrace *trace = mg_inputs_need(inputs, &mg_trace_result, error);
        if (trace == NULL || !check_paths(invocation, trace, error))
            return false;
        if (warns_of_repairs && !mg_get_switch(inputs, &mg_quiet_setting))
            warn_of_repairs(trace);
        if (trace->may_be_milliseconds)
            mg_invocation_tell(inputs, _("StarPU counts in milliseconds, and this was read as "
                                         "seconds. Add --time-unit ms."));
    }
    mg_workspace_restore(invocation->inputs.study);
    return true;
}

void mg_invocation_tidy(const MgInvocation *invocation)
{
    g_return_if_fail(invocation != NULL);
    const char *note = invocation->is_workspace || mg_was_typed(invocation, &mg_no_tidy_setting)
                           ? NULL
                           : mg_study_tidy(invocation->inputs.study);
    if (note != NULL)
        mg_invocation_tell(&invocation->inputs, note);
}

bool mg_invocation_load(MgInvocation *invocation, GError **error)
{
    if (!mg_invocation_read(invocation, true, error))
        return false;
    bool tidies = mg_was_typed(invocation, &mg_opening_setting);
    for (const MgSetting *const *setting = invocation->command->reads.settings; *setting != NULL;
         setting++)
        tidies |= *setting == &mg_no_tidy_setting;
    if (tidies)
        mg_invocation_tidy(invocation);
    const MgInputs *first = &invocation->inputs;
    mg_study_provide(first->study, &mg_selection_result, 0,
                     mg_selection_new(first, &mg_get_zoom(first)->scope));
    return true;
}

bool mg_invocation_load_as_window(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    if (!invocation->is_workspace)
        mg_study_set_switch(invocation->inputs.study, &mg_opening_setting, true);
    if (!mg_invocation_read(invocation, true, error))
        return false;
    mg_invocation_tidy(invocation);
    return true;
}

bool mg_invocation_check_overlap(const MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    for (MgRunId run = 1; run < mg_count_runs(&invocation->inputs); run++) {
        const MgInputs *inputs = MG_IN_RUN(&invocation->inputs, run);
        const MgPortion *zoom = mg_inputs_need(inputs, &mg_zoom_result, error);
        if (zoom == NULL)
            return false;
        if (zoom->is_beyond)
            return mg_fail(
                error, MG_ERROR_INPUT,
                _("%s has none of that time. Widen the range, or use --stretch or --shift."),
                mg_get_trace(inputs)->name);
    }
    return true;
}

void *mg_invocation_need(MgInvocation *invocation, const MgResultType *type, GError **error)
{
    return mg_invocation_load(invocation, error) ? mg_inputs_need(&invocation->inputs, type, error)
                                                 : NULL;
}

MgWriteFormat mg_invocation_get_format(const MgInvocation *invocation)
{
    g_return_val_if_fail(invocation != NULL, MG_WRITE_TEXT);
    const bool is_csv =
        invocation->command->prints_csv || mg_was_typed(invocation, &mg_csv_setting);
    return mg_was_typed(invocation, &mg_json_setting) ? MG_WRITE_JSON
           : is_csv                                   ? MG_WRITE_CSV
                                                      : MG_WRITE_TEXT;
}

static bool open_writer(MgInvocation *invocation, const char *path, GError **error)
{
    mg_terminal_watch(NULL);
    mg_invocation_restore_signals();
    if (!mg_progress_check(invocation->inputs.progress, error))
        return false;
    invocation->output = mg_output_new_for_table(path, error);
    if (invocation->output != NULL)
        invocation->writer =
            mg_writer_new(invocation->output, mg_invocation_get_format(invocation),
                          mg_get_switch(&invocation->inputs, &mg_all_setting) ? 0 : TEXT_ROWS);
    return invocation->output != NULL;
}

bool mg_invocation_begin_report(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    return open_writer(invocation, mg_get_text(&invocation->inputs, &mg_output_setting), error);
}

bool mg_invocation_begin_printing(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    return open_writer(invocation, NULL, error);
}

bool mg_invocation_report_table(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL && invocation->command->table != NULL, false);
    const MgTableType *table = invocation->command->table;
    const void *value = mg_invocation_need(invocation, table->result, error);
    if (value == NULL || !mg_invocation_begin_report(invocation, error))
        return false;
    mg_report(invocation->writer, table, value);
    return true;
}

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static MgProgress *stoppable;

static void stop_tracing(int number)
{
    mg_progress_cancel(stoppable);
}

void mg_invocation_stop_at_signals(MgInvocation *invocation)
{
    g_return_if_fail(invocation != NULL);
    mg_terminal_watch(NULL); /* the terminal is the traced command's */
    stoppable = invocation->stop = mg_progress_new();
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        sigaction(stopping_signals[i],
                  &(struct sigaction){.sa_handler = stop_tracing, .sa_flags = SA_RESTART}, NULL);
}

void mg_invocation_restore_signals(void)
{
    if (stoppable != NULL)
        mg_rescue_watch_signals();
    stoppable = NULL;
}

void mg_invocation_clear(MgInvocation *invocation)
{
    g_return_if_fail(invocation != NULL);
    g_free(invocation->verdict);
    g_clear_pointer(&invocation->writer, mg_writer_free);
    g_clear_pointer(&invocation->output, mg_output_free);
    mg_invocation_restore_signals();
    g_clear_pointer(&invocation->stop, mg_progress_free);
    g_clear_pointer(&invocation->inputs.study, mg_study_free);
    g_clear_pointer(&invocation->inputs.progress, mg_progress_free);
    g_clear_pointer(&invocation->typed, g_ptr_array_unref);
    g_strfreev(invocation->words);
}
