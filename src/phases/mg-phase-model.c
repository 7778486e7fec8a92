#include "phases/mg-phase-model.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"

#define N_UPDATES 400
#define N_FURTHER_UPDATES 200
#define EARLIER_SHARE 0.7
#define NEXT_CUT_OFF 0.5
/* Lower, since detail that is on for nothing costs less than an outlier without it. */
#define SOON_CUT_OFF 0.3

G_STATIC_ASSERT(MG_MAX_PHASES + MG_MAX_OUTLIER_KINDS < MG_MAX_LABELS);

MgPhaseModel *mg_phase_model_new(const MgWindowing *windowing, MgPhaseOptions options,
                                 const MgTimeWindows *windows)
{
    MgPhaseModel *model = g_atomic_rc_box_new0(MgPhaseModel);
    model->windowing = mg_windowing_copy(windowing);
    model->options = options;
    model->history = mg_time_windows_dup_range(
        windows, windows->len - MIN(windows->len, MG_KEPT_WINDOWS), windows->len);
    return model;
}

MgPhaseModel *mg_phase_model_ref(MgPhaseModel *model)
{
    return g_atomic_rc_box_acquire(model);
}

static void clear_model(void *data)
{
    MgPhaseModel *model = data;
    mg_windowing_clear(&model->windowing);
    g_clear_pointer(&model->maps, mg_phase_maps_unref);
    mg_lstm_clear(&model->lstm);
    g_ptr_array_unref(model->history);
}

void mg_phase_model_unref(MgPhaseModel *model)
{
    g_atomic_rc_box_release_full(model, clear_model);
}

bool mg_forecast_expects_outlier(MgForecast forecast)
{
    return forecast.next >= NEXT_CUT_OFF;
}

bool mg_forecast_wants_detail(MgForecast forecast)
{
    return mg_forecast_expects_outlier(forecast) || forecast.soon >= SOON_CUT_OFF;
}

void mg_score_add(MgScore *score, bool was_predicted, bool has_happened)
{
    score->hits += was_predicted && has_happened;
    score->false_alarms += was_predicted && !has_happened;
    score->misses += !was_predicted && has_happened;
    score->quiet += !was_predicted && !has_happened;
}

static double divide(size_t part, size_t rest)
{
    return part + rest > 0 ? (double)part / (double)(part + rest) : -1;
}

double mg_score_get_precision(const MgScore *score)
{
    return divide(score->hits, score->false_alarms);
}

double mg_score_get_recall(const MgScore *score)
{
    return divide(score->hits, score->misses);
}

double mg_score_get_accuracy(const MgScore *score)
{
    return divide(score->hits + score->quiet, score->false_alarms + score->misses);
}

MgSymbol mg_symbol_make(MgVerdict verdict, const MgTimeWindow *window)
{
    return (MgSymbol){verdict.label, verdict.oddity != MG_ORDINARY && window->dies_down};
}

static MgSymbol *dup_symbols(const MgPhaseMaps *maps, const MgTimeWindows *windows)
{
    MgSymbol *symbols = g_new0(MgSymbol, windows->len);
    for (size_t i = 0; i < windows->len; i++) {
        const MgTimeWindow *window = mg_time_windows_get(windows, i);
        symbols[i] = mg_symbol_make(mg_phase_maps_judge(maps, window), window);
    }
    return symbols;
}

static uint32_t get_state(MgSymbol symbol)
{
    return 2 * symbol.label + symbol.is_fading;
}

static bool has_outlier(const MgLstm *lstm, const MgSymbol *symbols, size_t count)
{
    bool is_found = false;
    for (size_t i = 0; i < count; i++)
        is_found |= symbols[i].label >= lstm->n_phases;
    return is_found;
}

/* The chain is of the first order. It has the same symbols and cut-offs as the network. */
static void estimate_chain(const MgLstm *lstm, const MgSymbol *symbols, size_t count,
                           MgForecast *chain)
{
    size_t visits[2 * MG_MAX_LABELS] = {0};
    for (size_t i = 0; i + MG_HORIZON < count; i++) {
        MgForecast *row = &chain[get_state(symbols[i])];
        const double n_visits = (double)++visits[get_state(symbols[i])];
        row->next += (has_outlier(lstm, symbols + i + 1, 1) - row->next) / n_visits;
        row->soon += (has_outlier(lstm, symbols + i + 1, MG_HORIZON) - row->soon) / n_visits;
    }
}

static void score_predictors(const MgLstm *lstm, const MgSymbol *symbols, MgScores *scores)
{
    const size_t count = scores->n_earlier + scores->n_later;
    MgForecast chain[2 * MG_MAX_LABELS] = {0};
    estimate_chain(lstm, symbols, scores->n_earlier, chain);
    MgLstmState state = {0};
    for (size_t i = 1; i < count; i++) {
        const double last = has_outlier(lstm, symbols + i - 1, 1);
        const MgForecast forecasts[MG_N_PREDICTORS] = {mg_lstm_read(lstm, &state, symbols[i - 1]),
                                                       {0, last, last},
                                                       chain[get_state(symbols[i - 1])]};
        for (MgPredictor by = 0; by < MG_N_PREDICTORS && i >= scores->n_earlier; by++) {
            mg_score_add(&scores->next[by], mg_forecast_expects_outlier(forecasts[by]),
                         has_outlier(lstm, symbols + i, 1));
            if (i + MG_HORIZON <= count)
                mg_score_add(&scores->soon[by], mg_forecast_wants_detail(forecasts[by]),
                             has_outlier(lstm, symbols + i, MG_HORIZON));
        }
    }
}

typedef struct {
    MgPhaseModel *model;
    const MgTimeWindows *windows;
    size_t n_learned;
    MgScores *scores; /* or NULL */
    MgProgress *progress;
} Lesson;

static void teach(size_t index, uint32_t worker, void *lessons)
{
    const Lesson *lesson = (Lesson *)lessons + index;
    MgPhaseModel *model = lesson->model;
    g_autoptr(MgTimeWindows) learned =
        mg_time_windows_dup_range(lesson->windows, 0, lesson->n_learned);
    model->maps = mg_phase_maps_learn(learned, model->windowing.length, model->options,
                                      lesson->progress, NULL);
    if (model->maps == NULL)
        return;
    mg_progress_begin(lesson->progress, _("Training the network"));
    g_autofree MgSymbol *symbols = dup_symbols(model->maps, lesson->windows);
    mg_lstm_init(&model->lstm, mg_phase_maps_count_labels(model->maps), model->maps->n_phases);
    mg_lstm_randomise(&model->lstm, model->options.seed);
    mg_lstm_train(&model->lstm, symbols, lesson->n_learned, N_UPDATES, model->options.seed,
                  lesson->progress);
    if (lesson->scores != NULL)
        score_predictors(&model->lstm, symbols, lesson->scores);
}

MgPhaseModel *mg_phase_model_train(const MgWindowing *windowing, MgPhaseOptions options,
                                   const MgTimeWindows *windows, MgScores *scores,
                                   MgPhaseModel **scored, MgProgress *progress, GError **error)
{
    const size_t n_earlier = (size_t)(EARLIER_SHARE * windows->len);
    g_autoptr(MgPhaseModel) model = mg_phase_model_new(windowing, options, windows);
    g_autoptr(MgPhaseModel) trial = mg_phase_model_new(windowing, options, windows);
    Lesson lessons[] = {{model, windows, windows->len, NULL, progress},
                        {trial, windows, n_earlier, scores, progress}};
    if (scores != NULL)
        *scores = (MgScores){n_earlier, windows->len - n_earlier};
    mg_parallel_for(scores != NULL ? 2 : 1, teach, lessons);
    if (!mg_progress_check(progress, error))
        return NULL;
    if (scores != NULL && scored != NULL)
        *scored = g_steal_pointer(&trial);
    return g_steal_pointer(&model);
}

MgPhaseModel *mg_phase_model_retrain(const MgPhaseModel *model, const MgTimeWindows *windows,
                                     size_t n_recent, MgProgress *progress)
{
    MgPhaseModel *next = mg_phase_model_new(&model->windowing, model->options, windows);
    next->maps = mg_phase_maps_ref(model->maps);
    next->lstm = mg_lstm_copy(&model->lstm);
    g_autoptr(MgTimeWindows) recent = mg_time_windows_dup_range(
        windows, windows->len - MIN(n_recent, windows->len), windows->len);
    g_autofree MgSymbol *symbols = dup_symbols(model->maps, recent);
    mg_lstm_train(&next->lstm, symbols, recent->len, N_FURTHER_UPDATES, model->options.seed,
                  progress);
    return next;
}
