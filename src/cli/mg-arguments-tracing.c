/* The options of record, probe and adapt. */
#include "cli/mg-options.h"

#include "base/mg-i18n.h"

#define MAX_PORT 65535

static bool read_tracer(const MgTyped *typed, MgTracingArguments *tracing, GError **error)
{
    tracing->preset = typed->texts[PRESET];
    return typed->texts[TRACER] == NULL ||
           mg_tracer_parse(typed->texts[TRACER], &tracing->tracer) ||
           mg_typed_reject(typed, TRACER, _("lttng-ust, lttng-kernel, uftrace or strace"), error);
}

static bool read_policy(MgTyped *typed, MgTracingArguments *tracing, GError **error)
{
    tracing->model = typed->texts[MODEL];
    tracing->saved_model = typed->texts[SAVE_MODEL];
    tracing->trace = typed->texts[TRACE];
    tracing->is_replay = typed->texts[REPLAY] != NULL;
    tracing->thresholds = MG_USUAL_THRESHOLDS;
    const bool has_command = !tracing->is_replay && typed->paths != NULL;
    if (tracing->model == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trained model, as in --model model.json."));
    if (tracing->is_replay == (tracing->session != NULL || has_command))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Choose one of --replay TRACE, --session NAME and a command after --."));
    if (tracing->trace != NULL && !has_command)
        return mg_fail(error, MG_ERROR_USAGE, _("--trace needs a command after --."));
    if (typed->texts[DELAY] != NULL && !tracing->is_replay)
        return mg_fail(error, MG_ERROR_USAGE, _("--delay needs --replay."));
    if (tracing->is_replay) {
        g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
        g_strv_builder_add(paths, typed->texts[REPLAY]);
        if (typed->paths != NULL)
            g_strv_builder_addv(paths, (const char **)typed->paths);
        g_strfreev(typed->paths);
        typed->paths = g_strv_builder_end(paths);
    }
    MgThresholds *thresholds = &tracing->thresholds;
    const char *const model[] = {tracing->model, NULL};
    return mg_output_check_spares(typed->texts[OUTPUT], model, error) &&
           (!tracing->is_replay ||
            mg_output_check_spares(tracing->saved_model, (const char *const *)typed->paths,
                                   error)) &&
           mg_typed_read_time(typed, DELAY, &tracing->delay, error) &&
           mg_typed_read_count(typed, LIVE_PORT, 1, MAX_PORT, &tracing->live_port, error) &&
           mg_typed_read_count(typed, SPAN, MG_MIN_SPAN, MG_MAX_SPAN, &thresholds->span, error) &&
           mg_typed_read_share(typed, RETRAIN_ABOVE, &thresholds->max_incorrect, error) &&
           mg_typed_read_share(typed, RECLUSTER_ABOVE, &thresholds->max_unknown, error);
}

bool mg_typed_read_tracing(MgTyped *typed, const MgCommand *command, MgTracingArguments *tracing,
                           GError **error)
{
    tracing->session = typed->texts[SESSION];
    tracing->on = g_steal_pointer(&typed->lists[ON]);
    tracing->off = g_steal_pointer(&typed->lists[OFF]);
    if ((command->takes & MG_TAKES_POLICY) != 0 && !read_policy(typed, tracing, error))
        return false;
    if (tracing->is_replay)
        return true;
    tracing->command = g_steal_pointer(&typed->paths);
    if ((command->takes & MG_TAKES_PROBES) != 0)
        return (tracing->session != NULL && tracing->command == NULL) ||
               mg_fail(error, MG_ERROR_USAGE,
                       _("Name a session and a function, as in --session NAME --on FUNCTION."));
    if ((command->takes & MG_TAKES_RECORDING) != 0 && tracing->command == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a command after --, as in -- make."));
    return read_tracer(typed, tracing, error);
}
