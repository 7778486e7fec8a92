#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-select.h"
#include "base/mg-text.h"
#include "cli/mg-terminal.h"
#include "phases/mg-live.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "report/mg-phases-report.h"

/* The model's, with the options on top. */
static bool choose_windowing(const MgRun *run, MgPhaseModel *model, GError **error)
{
    const MgWindowing *typed = &run->choices->windowing;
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
                           run->arguments.tracing.model, text);
    }
    const bool has_resources = typed->resources != NULL || typed->hidden_resources != NULL;
    const MgWindowing chosen = mg_windowing_copy(&(MgWindowing){
        own->length, own->basis, typed->details != NULL ? typed->details : own->details,
        (has_resources ? typed : own)->resources, (has_resources ? typed : own)->hidden_resources});
    mg_windowing_clear(own);
    *own = chosen;
    return true;
}

static bool replay(MgRun *run, MgPolicy *policy, MgDecisions *decisions, GError **error)
{
    if (!mg_run_load_range(run, error))
        return false;
    const MgScope *range = &run->choices->model.scope;
    g_auto(MgWindowing) windowing = mg_windowing_copy(&mg_policy_get_model(policy)->windowing);
    g_autoptr(MgTimeWindows) windows = mg_trace_cut_windows(run->trace, range->from, range->to, 1,
                                                            &windowing, run->progress, error);
    return windows != NULL &&
           mg_policy_replay(policy, windows, run->arguments.tracing.delay, decisions, error);
}

static void say_note(const char *note, void *unused)
{
    mg_terminal_say("%s", note);
}

static bool steer(MgRun *run, MgPolicy *policy, MgLiveResult *result, GError **error)
{
    const MgTracingArguments *tracing = &run->arguments.tracing;
    const MgLiveOptions options = {mg_run_make_record_options(run, tracing->trace),
                                   tracing->live_port, run->arguments.is_quiet ? NULL : say_note};
    mg_run_stop_at_signals(run);
    return mg_live_adapt(policy, &options, result, run->stop, error);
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

static bool run_adapt(MgRun *run, GError **error)
{
    const MgTracingArguments *tracing = &run->arguments.tracing;
    g_autoptr(MgPhaseModel) model = mg_phase_model_load(tracing->model, error);
    if (model == NULL || !choose_windowing(run, model, error))
        return false;
    g_autoptr(MgPolicy) policy =
        mg_policy_new(model, tracing->thresholds, !tracing->is_replay, run->progress);
    g_auto(MgLiveResult) result = {0};
    if (!(tracing->is_replay ? replay(run, policy, &result.decisions, error)
                             : steer(run, policy, &result, error)) ||
        (tracing->saved_model != NULL &&
         !mg_phase_model_save(mg_policy_get_model(policy), tracing->saved_model, error)) ||
        !mg_run_begin_report(run, run->arguments.output, error))
        return false;
    mg_report_decision_sums(run->writer, &result.decisions, model->windowing.length);
    const MgDecisionSums sums = mg_decisions_sum(&result.decisions);
    if (tracing->is_replay)
        mg_writer_put(run->writer, (MgName){"kept_share", N_("Events kept")},
                      MG_SHARE((double)sums.n_kept_events / (double)MAX(sums.n_events, 1)));
    else
        put_reactions(run->writer, &result);
    mg_report_decisions(run->writer, &result.decisions, run->arguments.shows_all_rows);
    return true;
}

const MgCommand mg_adapt_command = {
    "adapt", N_("Switch detail on just before outliers, live or in a replay"),
    MG_TAKES_REPORT | MG_TAKES_TEXT | MG_TAKES_POLICY, run_adapt};
