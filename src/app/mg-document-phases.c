/* Finding the phases, and learning to predict them. */
#include "app/mg-document-private.h"

#include "base/mg-i18n.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "workspace/mg-phase-choices.h"

#define ALL_OF_PHASES (MG_CHANGE_PHASES | MG_CHANGE_CHOSEN_PHASE | MG_CHANGE_PREDICTION)

typedef struct {
    MgChoices *choices;
    MgTrace *trace;
    MgPhases *phases;
    char *model_path;
    MgPrediction prediction;
} Work;

static void prediction_clear(MgPrediction *prediction)
{
    g_clear_pointer(&prediction->model, mg_phase_model_unref);
    g_free(prediction->decisions.items);
    *prediction = (MgPrediction){0};
}

static void work_free(void *data)
{
    Work *work = data;
    g_clear_pointer(&work->choices, mg_choices_free);
    g_clear_pointer(&work->trace, mg_trace_unref);
    g_clear_pointer(&work->phases, mg_phases_unref);
    g_free(work->model_path);
    prediction_clear(&work->prediction);
    g_free(work);
}

static void tell_progress(void *owner, const MgProgress *progress)
{
    mg_document_tell(owner, MG_CHANGE_PAGE_PROGRESS);
}

static bool find_phases(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->phases = mg_choices_find_phases(work->choices, work->trace, progress, error);
    return work->phases != NULL;
}

static void take_phases(void *owner, void *data, const GError *error)
{
    MgPhasing *phasing = &MG_DOCUMENT(owner)->phasing;
    phasing->job = NULL;
    phasing->failure = error != NULL ? g_strdup(error->message) : NULL;
    phasing->phases = g_steal_pointer(&((Work *)data)->phases);
    work_free(data);
    mg_document_tell(owner, ALL_OF_PHASES);
}

void mg_phasing_clear(MgPhasing *phasing)
{
    g_clear_pointer(&phasing->job, mg_job_drop);
    g_clear_pointer(&phasing->training, mg_job_drop);
    g_clear_pointer(&phasing->choices, mg_choices_free);
    g_clear_pointer(&phasing->phases, mg_phases_unref);
    g_free(phasing->failure);
    prediction_clear(&phasing->prediction);
    *phasing = (MgPhasing){phasing->n_users, .chosen = MG_NONE};
}

uint32_t mg_document_refresh_phases(MgDocument *self, uint32_t changes)
{
    static const MgJobType type = {find_phases, work_free, tell_progress, take_phases};
    MgPhasing *phasing = &self->phasing;
    const MgChoices *now = self->analysis->choices;
    const bool is_stale =
        phasing->choices != NULL &&
        ((changes & MG_CHANGE_TRACE) != 0 ||
         !mg_choices_agree_on(phasing->choices, now, MG_SET_WINDOW, MG_SET_SEED) ||
         !mg_choices_agree_on(phasing->choices, now, MG_SET_RESOURCE, MG_SET_HIDE_RESOURCE));
    if (is_stale)
        mg_phasing_clear(phasing);
    if (phasing->choices != NULL || phasing->n_users == 0)
        return is_stale ? ALL_OF_PHASES : 0;
    phasing->choices = mg_choices_dup(now);
    Work *work = g_new(Work, 1);
    *work = (Work){mg_choices_dup(now), mg_trace_ref(self->analysis->trace)};
    mg_scope_clear(&work->choices->model.scope);
    phasing->job = mg_job_start(&type, work, self);
    return ALL_OF_PHASES;
}

void mg_document_choose_phase(MgDocument *self, uint32_t phase)
{
    const MgPhases *phases = self->phasing.phases;
    self->phasing.chosen = phases != NULL && phase < phases->maps->n_phases ? phase : MG_NONE;
    mg_document_tell(self, MG_CHANGE_CHOSEN_PHASE);
}

void mg_document_select_stretch(MgDocument *self, uint32_t window)
{
    const MgPhases *phases = self->phasing.phases;
    g_auto(MgScope) scope = {0};
    mg_phases_find_stretch(phases, window, &scope.from, &scope.to);
    const MgVerdict verdict = phases->verdicts[window];
    mg_document_choose_phase(self, verdict.oddity == MG_ORDINARY ? verdict.phase : MG_NONE);
    const MgRange shown = mg_document_get_zoom_frame(self);
    if (scope.to > shown.from && scope.from < shown.to)
        mg_document_select_range(self, MAX(scope.from, shown.from), MIN(scope.to, shown.to));
    else
        mg_document_show_scope(self, &scope);
}

static bool replay(MgPhaseModel *model, const MgTimeWindows *windows, MgPrediction *prediction,
                   MgProgress *progress, GError **error)
{
    g_autoptr(MgPolicy) policy = mg_policy_new(model, MG_USUAL_THRESHOLDS, false, progress);
    return mg_policy_replay(policy, windows, 0, &prediction->decisions, error);
}

static bool train(void *data, MgProgress *progress, GError **error)
{
    const MgPhases *phases = ((Work *)data)->phases;
    MgPrediction *prediction = &((Work *)data)->prediction;
    if (phases->windows->len < MG_MIN_TRAINING_WINDOWS)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("Training takes at least %d windows. Choose a shorter window."),
                       MG_MIN_TRAINING_WINDOWS);
    g_autoptr(MgPhaseModel) scored = NULL;
    prediction->has_scores = true;
    prediction->model = mg_phase_model_train(&phases->windowing, phases->options, phases->windows,
                                             &prediction->scores, &scored, progress, error);
    if (prediction->model == NULL)
        return false;
    g_autoptr(MgTimeWindows) later = mg_time_windows_dup_range(
        phases->windows, prediction->scores.n_earlier, phases->windows->len);
    return replay(scored, later, prediction, progress, error);
}

static bool replay_stored(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    MgPhaseModel *model = work->prediction.model = mg_phase_model_load(work->model_path, error);
    g_autoptr(MgTimeWindows) windows =
        model != NULL
            ? mg_trace_cut_windows(work->phases->trace, 0, 0, 1, &model->windowing, progress, error)
            : NULL;
    return windows != NULL && replay(model, windows, &work->prediction, progress, error);
}

static void take_prediction(void *owner, void *data, const GError *error)
{
    MgPhasing *phasing = &MG_DOCUMENT(owner)->phasing;
    Work *work = data;
    phasing->training = NULL;
    if (error == NULL) {
        prediction_clear(&phasing->prediction);
        phasing->prediction = work->prediction;
        work->prediction = (MgPrediction){0};
    }
    work_free(work);
    mg_document_set_notice(owner, error != NULL ? error->message : NULL);
    mg_document_tell(owner, MG_CHANGE_PREDICTION);
}

void mg_document_stop_predicting(MgDocument *self)
{
    g_clear_pointer(&self->phasing.training, mg_job_drop);
    mg_document_tell(self, MG_CHANGE_PREDICTION);
}

void mg_document_predict(MgDocument *self, const char *model_path)
{
    static const MgJobType training = {train, work_free, tell_progress, take_prediction};
    static const MgJobType replaying = {replay_stored, work_free, tell_progress, take_prediction};
    MgPhasing *phasing = &self->phasing;
    if (phasing->phases == NULL)
        return;
    Work *work = g_new(Work, 1);
    *work = (Work){.phases = mg_phases_ref(phasing->phases), g_strdup(model_path)};
    g_clear_pointer(&phasing->training, mg_job_drop);
    phasing->training = mg_job_start(model_path != NULL ? &replaying : &training, work, self);
    mg_document_tell(self, MG_CHANGE_PREDICTION);
}

MgRibbonScene mg_document_get_ribbon(const MgDocument *self)
{
    const MgPhasing *phasing = &self->phasing;
    const MgPhaseModel *model = phasing->prediction.model;
    const MgRange shown = mg_document_get_zoom_frame(self);
    return (MgRibbonScene){phasing->phases,
                           model != NULL ? &phasing->prediction.decisions : NULL,
                           model != NULL ? model->windowing.length : 0,
                           shown.from,
                           shown.to,
                           phasing->chosen};
}
