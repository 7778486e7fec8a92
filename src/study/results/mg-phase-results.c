#include "study/results/mg-phase-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "phases/mg-model-file.h"
#include "phases/mg-signatures.h"
#include "study/results/mg-shape-results.h"

const MgSetting mg_window_setting = {
    "window", MG_SETTING_TIME, N_("TIME"),
    N_("Find phases in windows of this length (100ms, if the trace suits it)"), .least = 1};

/* Its words follow MgBasis, from MG_BASIS_CALLS. */
const MgSetting mg_signature_setting = {
    "signature", MG_SETTING_WORD, N_("RECORDS"),
    N_("Tell windows apart by their calls, states or events"),
    .words = (const char *const[]){"calls", "states", "events", NULL}};

const MgSetting mg_detail_setting = {
    "detail", MG_SETTING_TEXT, N_("EVENT"),
    N_("These events are detail, and not part of any signature; may be repeated"), .is_list = true};

const MgSetting mg_smallest_setting = {
    "smallest",    MG_SETTING_SHARE,
    N_("PERCENT"), N_("A cluster with fewer of the windows than this is no phase (3%)"),
    .most = 0.5,   .expected = N_("a percentage from 0% to 50%")};

const MgSetting mg_farthest_setting = {
    "farthest",    MG_SETTING_SHARE,
    N_("PERCENT"), N_("This share of windows, the farthest from their phases, are outliers (0.2%)"),
    .most = 0.5,   .expected = N_("a percentage from 0% to 50%")};

const MgSetting mg_seed_setting = {"seed", MG_SETTING_COUNT, N_("N"),
                                   N_("Start the maps and the network from this seed (1)"),
                                   .most = UINT32_MAX};

const MgSetting mg_trained_model_setting = {"model", MG_SETTING_PATH, N_("FILE"),
                                            N_("The model that “train” wrote")};

static void *compute_recipe(const MgInputs *inputs, GError **error)
{
    MgPhaseOptions options = MG_USUAL_PHASE_OPTIONS;
    if (mg_is_set(inputs, &mg_smallest_setting))
        options.least_share = mg_get_number(inputs, &mg_smallest_setting);
    if (mg_is_set(inputs, &mg_farthest_setting))
        options.far_share = mg_get_number(inputs, &mg_farthest_setting);
    if (mg_is_set(inputs, &mg_seed_setting))
        options.seed = mg_get_count(inputs, &mg_seed_setting);
    const MgWindowing windowing = {mg_get_time(inputs, &mg_window_setting),
                                   mg_is_set(inputs, &mg_signature_setting)
                                       ? MG_BASIS_CALLS +
                                             mg_get_count(inputs, &mg_signature_setting)
                                       : MG_BASIS_DEFAULT,
                                   (GStrv)mg_get_texts(inputs, &mg_detail_setting),
                                   (GStrv)mg_get_texts(inputs, &mg_resource_setting),
                                   (GStrv)mg_get_texts(inputs, &mg_hide_resource_setting)};
    return MG_BOX(MgPhaseRecipe, windowing, options);
}

const MgResultType mg_phase_recipe_result = {
    "phase recipe",
    .reads.settings = {&mg_resource_setting, &mg_hide_resource_setting, &mg_window_setting,
                       &mg_signature_setting, &mg_detail_setting, &mg_smallest_setting,
                       &mg_farthest_setting, &mg_seed_setting},
    .compute = compute_recipe,
    .free = g_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static void *compute_phases(const MgInputs *inputs, GError **error)
{
    const MgPhaseRecipe *recipe = mg_get_phase_recipe(inputs);
    const MgScope range = mg_get_range(inputs);
    return mg_phases_new(mg_get_trace(inputs), range.from, range.to, &recipe->windowing,
                         recipe->options, inputs->progress, error);
}

const MgResultType mg_phases_result = {
    "phases",
    .reads = {{&mg_trace_result, &mg_phase_recipe_result}, {&mg_from_setting, &mg_to_setting}},
    .compute = compute_phases,
    .free = (GDestroyNotify)mg_phases_free,
};

const MgResultType mg_chosen_phase_result = {"chosen phase", .reads.results = {&mg_phases_result}};

static void prediction_clear(void *data)
{
    MgPrediction *prediction = data;
    g_clear_pointer(&prediction->model, mg_phase_model_unref);
    g_free(prediction->decisions.items);
}

MgPrediction *mg_prediction_ref(MgPrediction *prediction)
{
    return g_atomic_rc_box_acquire(prediction);
}

static void prediction_unref(void *prediction)
{
    g_atomic_rc_box_release_full(prediction, prediction_clear);
}

static bool replay(MgPhaseModel *model, const MgTimeWindows *windows, MgPrediction *prediction,
                   MgProgress *progress, GError **error)
{
    g_autoptr(MgPolicy) policy = mg_policy_new(model, MG_USUAL_THRESHOLDS, false, progress);
    return mg_policy_replay(policy, windows, 0, &prediction->decisions, error);
}

static bool train(const MgPhases *phases, MgPrediction *prediction, MgProgress *progress,
                  GError **error)
{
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

static bool replay_stored(const MgTrace *trace, const char *path, MgPrediction *prediction,
                          MgProgress *progress, GError **error)
{
    MgPhaseModel *model = prediction->model = mg_phase_model_load(path, error);
    g_autoptr(MgTimeWindows) windows =
        model != NULL ? mg_trace_cut_windows(trace, 0, 0, 1, &model->windowing, progress, error)
                      : NULL;
    return windows != NULL && replay(model, windows, prediction, progress, error);
}

static void *compute_attempt(const MgInputs *inputs, GError **error)
{
    const MgPhases *phases = mg_get_phases(inputs);
    const char *path = mg_get_text(inputs, &mg_trained_model_setting);
    MgPrediction *prediction = g_atomic_rc_box_new0(MgPrediction);
    if (!(path != NULL ? replay_stored(phases->trace, path, prediction, inputs->progress, error)
                       : train(phases, prediction, inputs->progress, error)))
        g_clear_pointer(&prediction, prediction_unref);
    return prediction;
}

const MgResultType mg_attempt_result = {
    "attempt at a prediction",
    .reads = {{&mg_phases_result}, {&mg_trained_model_setting}},
    .compute = compute_attempt,
    .free = prediction_unref,
};

const MgResultType mg_prediction_result = {"prediction", .reads.results = {&mg_phases_result},
                                           .free = prediction_unref};
