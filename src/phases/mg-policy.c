#include "phases/mg-policy.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"

/* A lasting new behaviour is soon predicted rightly, as one long outlier, and so is never unknown.
 * When outliers fill this share of the span, the clusters are redefined all the same. */
#define MAX_OUTLIER_SHARE 0.5
/* A new model first reads this many of the latest windows. */
#define N_WARMING_WINDOWS 100

/* Learning, perhaps on a thread of its own. */
typedef struct {
    MgLesson lesson;
    MgPhaseModel *model; /* the old one, and once it is done, the new one */
    MgTimeWindows *windows;
    size_t n_recent;
    MgProgress *progress;
    GThread *thread;
    gint is_done;
} Study;

struct MgPolicy {
    MgPhaseModel *model;
    MgThresholds thresholds;
    bool learns_aside;
    MgProgress *progress;
    MgTimeWindows *history;
    MgLstmState state;
    MgForecast forecast;
    bool has_forecast;
    MgDecision *recent; /* a ring of the span's length */
    size_t n_recent;    /* since the last lesson */
    Study *study;       /* or NULL */
};

MgPolicy *mg_policy_new(MgPhaseModel *model, MgThresholds thresholds, bool learns_aside,
                        MgProgress *progress)
{
    MgPolicy *policy = g_new(MgPolicy, 1);
    *policy = (MgPolicy){mg_phase_model_ref(model),
                         thresholds,
                         learns_aside,
                         progress,
                         mg_time_windows_dup_range(model->history, 0, model->history->len),
                         .recent = g_new0(MgDecision, thresholds.span)};
    return policy;
}

static void *run_study(void *data)
{
    Study *study = data;
    MgPhaseModel *old = study->model;
    MgPhaseModel *next =
        study->lesson == MG_RETRAINED
            ? mg_phase_model_retrain(old, study->windows, study->n_recent, study->progress)
            : mg_phase_model_train(&old->windowing, old->options, study->windows, NULL, NULL,
                                   study->progress, NULL);
    if (next != NULL) {
        study->model = next;
        mg_phase_model_unref(old);
    }
    g_atomic_int_set(&study->is_done, 1);
    return NULL;
}

static void *run_study_aside(void *study)
{
    mg_parallel_enter_background();
    return run_study(study);
}

static void begin_study(MgPolicy *policy, MgLesson lesson)
{
    const MgTimeWindows *history = policy->history;
    Study *study = policy->study = g_new(Study, 1);
    *study = (Study){lesson, mg_phase_model_ref(policy->model),
                     mg_time_windows_dup_range(
                         history, history->len - MIN(history->len, MG_KEPT_WINDOWS), history->len),
                     policy->thresholds.span, mg_progress_new()};
    if (policy->learns_aside)
        study->thread = g_thread_new("study", run_study_aside, study);
    else
        run_study(study);
}

static void end_study(MgPolicy *policy)
{
    g_autofree Study *study = g_steal_pointer(&policy->study);
    if (study->thread != NULL)
        g_thread_join(study->thread);
    mg_phase_model_unref(policy->model);
    policy->model = study->model;
    g_ptr_array_unref(study->windows);
    mg_progress_free(study->progress);
}

void mg_policy_free(MgPolicy *policy)
{
    if (policy->study != NULL) {
        mg_progress_cancel(policy->study->progress);
        end_study(policy);
    }
    mg_phase_model_unref(policy->model);
    g_ptr_array_unref(policy->history);
    g_free(policy->recent);
    g_free(policy);
}

MgPhaseModel *mg_policy_get_model(const MgPolicy *policy)
{
    return policy->model;
}

static MgLesson choose_lesson(const MgPolicy *policy)
{
    const MgThresholds *thresholds = &policy->thresholds;
    if (policy->n_recent < thresholds->span)
        return MG_NO_LESSON;
    const MgDecisionSums sums = mg_decisions_sum(&(MgDecisions){policy->recent, thresholds->span});
    const double span = thresholds->span;
    if ((double)sums.outcomes[MG_OUTCOME_UNKNOWN] > thresholds->max_unknown * span ||
        (double)sums.n_outliers > MAX(MAX_OUTLIER_SHARE, thresholds->max_unknown) * span)
        return MG_RECLUSTERED;
    return (double)sums.outcomes[MG_OUTCOME_INCORRECT] > thresholds->max_incorrect * span
               ? MG_RETRAINED
               : MG_NO_LESSON;
}

static MgLesson learn_if_due(MgPolicy *policy)
{
    const MgLesson due = policy->study == NULL ? choose_lesson(policy) : MG_NO_LESSON;
    if (due != MG_NO_LESSON)
        begin_study(policy, due);
    if (policy->study == NULL || !g_atomic_int_get(&policy->study->is_done))
        return MG_NO_LESSON;
    const MgLesson lesson = policy->study->lesson;
    end_study(policy);
    policy->n_recent = 0;
    policy->state = (MgLstmState){0};
    const MgTimeWindows *history = policy->history;
    for (size_t i = history->len - MIN(history->len, N_WARMING_WINDOWS); i < history->len; i++) {
        const MgTimeWindow *window = mg_time_windows_get(history, i);
        policy->forecast =
            mg_lstm_read(&policy->model->lstm, &policy->state,
                         mg_symbol_make(mg_phase_maps_judge(policy->model->maps, window), window));
    }
    return lesson;
}

MgDecision mg_policy_take(MgPolicy *policy, MgTimeWindow *window)
{
    MgDecision decision = {window->start, mg_phase_maps_judge(policy->model->maps, window),
                           .n_events = window->n_events, window->n_detail_events};
    const bool is_outlier = decision.verdict.oddity != MG_ORDINARY;
    const bool was_expected = mg_forecast_expects_outlier(policy->forecast);
    decision.outcome = is_outlier == was_expected ? MG_OUTCOME_TRUE
                       : is_outlier               ? MG_OUTCOME_UNKNOWN
                                                  : MG_OUTCOME_INCORRECT;
    decision.is_wrong_phase = policy->has_forecast && !is_outlier && !was_expected &&
                              policy->forecast.phase != decision.verdict.phase;
    policy->recent[policy->n_recent++ % policy->thresholds.span] = decision;
    if (policy->history->len == 2 * MG_KEPT_WINDOWS)
        g_ptr_array_remove_range(policy->history, 0, MG_KEPT_WINDOWS);
    g_ptr_array_add(policy->history, mg_time_window_ref(window));

    const bool lingers = mg_forecast_wants_detail(policy->forecast);
    policy->forecast = mg_lstm_read(&policy->model->lstm, &policy->state,
                                    mg_symbol_make(decision.verdict, window));
    policy->has_forecast = true;
    decision.lesson = learn_if_due(policy);
    /* Detail stays on for one window more, since a burst may come later than usual. */
    decision.wants_detail = lingers || mg_forecast_wants_detail(policy->forecast);
    return decision;
}

bool mg_policy_replay(MgPolicy *policy, const MgTimeWindows *windows, MgTime delay,
                      MgDecisions *decisions, GError **error)
{
    const MgTime length = policy->model->windowing.length;
    const size_t lag = 1 + (size_t)((delay + length - 1) / length);
    mg_progress_begin(policy->progress, _("Replaying the trace"));
    for (size_t i = 0; i < windows->len && !mg_progress_is_cancelled(policy->progress); i++) {
        MgDecision decision = mg_policy_take(policy, mg_time_windows_get(windows, i));
        decision.had_detail = i >= lag && decisions->items[decisions->length - lag].wants_detail;
        mg_vector_push(decisions, decision);
        mg_progress_set(policy->progress, (double)i / windows->len);
    }
    return mg_progress_check(policy->progress, error);
}

MgDecisionSums mg_decisions_sum(const MgDecisions *decisions)
{
    MgDecisionSums sums = {0};
    for (size_t i = 0; i < decisions->length; i++) {
        const MgDecision *decision = &decisions->items[i];
        const bool is_outlier = decision->verdict.oddity != MG_ORDINARY;
        sums.outcomes[decision->outcome]++;
        sums.lessons[decision->lesson]++;
        sums.n_wrong_phases += decision->is_wrong_phase;
        sums.n_with_detail += decision->had_detail;
        sums.n_outliers += is_outlier;
        sums.n_caught += is_outlier && decision->had_detail;
        sums.n_events += decision->n_events;
        sums.n_kept_events +=
            decision->n_events - (decision->had_detail ? 0 : decision->n_detail_events);
        mg_score_add(&sums.score, is_outlier == (decision->outcome == MG_OUTCOME_TRUE), is_outlier);
    }
    return sums;
}
