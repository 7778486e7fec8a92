#include "base/mg-select.h"
#include "base/mg-text.h"
#include "cli/mg-terminal.h"
#include "cli/mg-tracing.h"
#include "phases/mg-live.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "report/tables/mg-prediction-tables.h"
#include "study/results/mg-shape-results.h"

#define MAX_PORT 65535

static const MgSetting trace_setting = {"trace", MG_SETTING_PATH, N_("FOLDER"),
                                        N_("Where the command’s trace goes")};

static const MgSetting delay_setting = {
    "delay", MG_SETTING_TIME, N_("TIME"),
    N_("In a replay, switch this long after a window ends (0)")};

static const MgSetting live_port_setting = {
    "live-port", MG_SETTING_COUNT,
    N_("PORT"),  N_("The relay daemon’s port for viewers (its control port + 2)"),
    .least = 1,  .most = MAX_PORT};

static const MgSetting span_setting = {"span",
                                       MG_SETTING_COUNT,
                                       N_("N"),
                                       N_("Judge the model by the last N windows (300)"),
                                       .least = MG_MIN_SPAN,
                                       .most = (int)MG_MAX_SPAN};

static const MgSetting retrain_setting = {
    "retrain-above", MG_SETTING_SHARE, N_("PERCENT"),
    N_("Retrain when more of them than this are incorrect (5%)")};

static const MgSetting recluster_setting = {
    "recluster-above", MG_SETTING_SHARE, N_("PERCENT"),
    N_("Find new phases when more than this are unknown (10%)")};

static const MgSetting save_setting = {"save-model", MG_SETTING_PATH, N_("FILE"),
                                       N_("Write the model as it ends, with what it has learned")};

static bool check_adapt(MgInvocation *invocation, GError **error)
{
    const MgInputs *given = &invocation->inputs;
    const bool is_replay = mg_is_set(given, &mg_replay_setting);
    const bool has_command = !is_replay && invocation->words != NULL;
    if (!mg_is_set(given, &mg_trained_model_setting))
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trained model, as in --model model.json."));
    if (is_replay == (mg_is_set(given, &mg_session_setting) || has_command))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Choose one of --replay TRACE, --session NAME and a command after --."));
    if (mg_is_set(given, &trace_setting) && !has_command)
        return mg_fail(error, MG_ERROR_USAGE, _("--trace needs a command after --."));
    if (mg_is_set(given, &delay_setting) && !is_replay)
        return mg_fail(error, MG_ERROR_USAGE, _("--delay needs --replay."));
    return mg_output_check_spares(mg_get_text(given, &mg_output_setting),
                                  mg_get_texts(given, &mg_trained_model_setting), error) &&
           mg_study_check_spares(given->study, mg_get_text(given, &save_setting), error);
}

static MgThresholds get_thresholds(const MgInputs *given)
{
    MgThresholds thresholds = MG_USUAL_THRESHOLDS;
    if (mg_is_set(given, &span_setting))
        thresholds.span = mg_get_count(given, &span_setting);
    if (mg_is_set(given, &retrain_setting))
        thresholds.max_incorrect = mg_get_number(given, &retrain_setting);
    if (mg_is_set(given, &recluster_setting))
        thresholds.max_unknown = mg_get_number(given, &recluster_setting);
    return thresholds;
}

/* The model's, with the options on top. */
static bool choose_windowing(const MgInputs *given, MgPhaseModel *model, GError **error)
{
    const MgWindowing *typed = &mg_get_phase_recipe(given)->windowing;
    MgWindowing *own = &model->windowing;
    g_autoptr(MgPatterns) details = mg_patterns_new((const char *const *)typed->details);
    for (const GQuark *name = model->maps->space.names; *name != 0; name++) {
        g_autofree char *entry = g_strconcat("syscall_entry_", g_quark_to_string(*name), NULL);
        g_autofree char *text = mg_text_dup_excerpt(mg_span(g_quark_to_string(*name)));
        if (mg_windowing_is_detail(details,
                                   own->basis == MG_BASIS_CALLS ? entry : g_quark_to_string(*name)))
            return mg_fail(error, MG_ERROR_INPUT,
                           _("%s goes by “%s”, so that cannot be a detail event. Train again with "
                             "the same --detail."),
                           mg_get_text(given, &mg_trained_model_setting), text);
    }
    const bool has_resources = typed->resources != NULL || typed->hidden_resources != NULL;
    const MgWindowing chosen = mg_windowing_copy(&(MgWindowing){
        own->length, own->basis, typed->details != NULL ? typed->details : own->details,
        (has_resources ? typed : own)->resources, (has_resources ? typed : own)->hidden_resources});
    mg_windowing_clear(own);
    *own = chosen;
    return true;
}

static bool replay(MgInvocation *invocation, MgPolicy *policy, MgDecisions *decisions,
                   GError **error)
{
    const MgInputs *first = &invocation->inputs;
    if (!mg_invocation_load(invocation, error))
        return false;
    const MgScope range = mg_get_range(first);
    g_auto(MgWindowing) windowing = mg_windowing_copy(&mg_policy_get_model(policy)->windowing);
    g_autoptr(MgTimeWindows) windows =
        mg_trace_cut_windows(mg_get_trace(first), range.from, range.to, 1, &windowing,
                             invocation->inputs.progress, error);
    return windows != NULL &&
           mg_policy_replay(policy, windows, mg_get_time(first, &delay_setting), decisions, error);
}

static void say_note(const char *note, void *unused)
{
    mg_terminal_say("%s", note);
}

static bool steer(MgInvocation *invocation, MgPolicy *policy, MgLiveResult *result, GError **error)
{
    const MgInputs *given = &invocation->inputs;
    const MgLiveOptions options = {
        mg_make_record_options(invocation, mg_get_text(given, &trace_setting)),
        mg_get_count(given, &live_port_setting),
        mg_was_typed(invocation, &mg_quiet_setting) ? NULL : say_note};
    mg_invocation_stop_at_signals(invocation);
    return mg_live_adapt(policy, &options, result, invocation->stop, error);
}

static void put_reactions(MgWriter *writer, MgLiveResult *result)
{
    MgTime *times = result->reactions.items;
    const size_t count = result->reactions.length;
    mg_writer_put(writer, (MgName){"origin_ns"}, MG_TIME(result->origin));
    mg_writer_put(writer, (MgName){"live_timer_ns", N_("Live timer")}, MG_TIME(result->live_timer));
    mg_writer_put(writer, (MgName){"switches", N_("Switches")}, MG_INTEGER(result->n_switches));
    mg_writer_put(writer, (MgName){"lost_events", N_("Lost events")}, MG_INTEGER(result->n_lost));
    mg_writer_put(writer, (MgName){"breaks", N_("Breaks in the stream")},
                  MG_INTEGER(result->n_breaks));
    mg_writer_put(writer, (MgName){"reaction_ns", N_("Reaction time, median")},
                  count > 0 ? MG_TIME(mg_select_quantile(times, count, 50)) : MG_NOTHING);
    mg_writer_put(writer, (MgName){"slowest_reaction_ns", N_("Reaction time, slowest")},
                  count > 0 ? MG_TIME(mg_select_quantile(times, count, 100)) : MG_NOTHING);
}

static bool run_adapt(MgInvocation *invocation, GError **error)
{
    const MgInputs *given = &invocation->inputs;
    const bool is_replay = mg_is_set(given, &mg_replay_setting);
    const char *saved = mg_get_text(given, &save_setting);
    g_autoptr(MgPhaseModel) model =
        mg_phase_model_load(mg_get_text(given, &mg_trained_model_setting), error);
    if (model == NULL || !choose_windowing(given, model, error))
        return false;
    g_autoptr(MgPolicy) policy =
        mg_policy_new(model, get_thresholds(given), !is_replay, given->progress);
    g_auto(MgLiveResult) result = {0};
    if (!(is_replay ? replay(invocation, policy, &result.decisions, error)
                    : steer(invocation, policy, &result, error)) ||
        (saved != NULL && !mg_phase_model_save(mg_policy_get_model(policy), saved, error)) ||
        !mg_invocation_begin_report(invocation, error))
        return false;

    const MgPrediction prediction = {model, .decisions = result.decisions};
    const MgDecisionSums sums = mg_decisions_sum(&result.decisions);
    mg_decisions_table.put_facts(invocation->writer, &prediction);
    if (is_replay)
        mg_writer_put(invocation->writer, (MgName){"kept_share", N_("Events kept")},
                      MG_SHARE((double)sums.n_kept_events / (double)MAX(sums.n_events, 1)));
    else
        put_reactions(invocation->writer, &result);
    if (mg_invocation_get_format(invocation) != MG_WRITE_TEXT ||
        mg_was_typed(invocation, &mg_all_setting))
        mg_report_rows(invocation->writer, &mg_decisions_table, &prediction);
    return true;
}

const MgCommand mg_adapt_command = {
    "adapt",
    N_("Switch detail on just before outliers, live or in a replay"),
    .reads.settings = {&mg_resource_setting, &mg_hide_resource_setting, &mg_detail_setting,
                       &mg_trained_model_setting, &mg_replay_setting, &mg_session_setting,
                       &trace_setting, &delay_setting, &live_port_setting, &span_setting,
                       &retrain_setting, &recluster_setting, &save_setting},
    .operands = MG_TAKES_EITHER,
    .check = check_adapt,
    .run = run_adapt,
};
