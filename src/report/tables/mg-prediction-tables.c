#include "report/tables/mg-prediction-tables.h"

#include "report/mg-describe-phases.h"
#include "report/tables/mg-phase-tables.h"

/* A negative one is unknown. */
static MgValue share_or_nothing(double share)
{
    return share >= 0 ? MG_SHARE(share) : MG_NOTHING;
}

static void put_training(MgWriter *writer, const void *value)
{
    const MgPhaseModel *model = ((const MgPrediction *)value)->model;
    const MgScores *scores = &((const MgPrediction *)value)->scores;
    mg_put_windowing(writer, &model->windowing, scores->n_earlier + scores->n_later);
    mg_writer_put(writer, (MgName){"phase_count", N_("Phases")}, MG_INTEGER(model->maps->n_phases));
    mg_writer_put(writer, (MgName){"outlier_kinds", N_("Kinds of outlier")},
                  MG_INTEGER(model->maps->n_kinds));
    mg_writer_put(writer, (MgName){"scored_windows", N_("Scored on the last")},
                  MG_INTEGER(scores->n_later));
}

/* Each predictor for the next window, then each for the horizon. */
static size_t count_scores(MgTable *table)
{
    table->columns[0].type = table->is_for_people ? MG_VALUE_TEXT : MG_VALUE_INTEGER;
    return (size_t)2 * MG_N_PREDICTORS;
}

static bool fill_score(MgTable *table, size_t row)
{
    static const char *const predictors[MG_N_PREDICTORS] = {"lstm", "last", "markov"};
    const MgScores *scores = &((const MgPrediction *)table->value)->scores;
    const MgPredictor by = row % MG_N_PREDICTORS;
    const uint32_t horizon = row < MG_N_PREDICTORS ? 1 : MG_HORIZON;
    const MgScore *score = horizon == 1 ? &scores->next[by] : &scores->soon[by];
    return MG_SET_CELLS(
        table,
        table->is_for_people
            ? mg_table_take_text(
                  table, g_strdup_printf(ngettext("%u window", "%u windows", horizon), horizon))
            : MG_INTEGER(horizon),
        MG_TEXT(table->is_for_people ? mg_describe_predictor(by) : predictors[by]),
        share_or_nothing(mg_score_get_precision(score)),
        share_or_nothing(mg_score_get_recall(score)),
        share_or_nothing(mg_score_get_accuracy(score)), MG_INTEGER(score->hits),
        MG_INTEGER(score->false_alarms), MG_INTEGER(score->misses));
}

const MgTableType mg_scores_table = {
    .key = "scores",
    .result = &mg_prediction_result,
    .columns = {{"horizon", MG_VALUE_INTEGER, N_("Outlier within")},
                {"predictor", MG_VALUE_TEXT, N_("Predictor")},
                {"precision", MG_VALUE_SHARE, N_("Precision")},
                {"recall", MG_VALUE_SHARE, N_("Recall")},
                {"accuracy", MG_VALUE_SHARE, N_("Accuracy")},
                {"hits", MG_VALUE_INTEGER, N_("Hits")},
                {"false_alarms", MG_VALUE_INTEGER, N_("False alarms")},
                {"misses", MG_VALUE_INTEGER, N_("Misses")}},
    .prepare = count_scores,
    .fill = fill_score,
    .put_facts = put_training,
};

static size_t count_predictors(MgTable *table)
{
    return ((const MgPrediction *)table->value)->has_scores ? MG_N_PREDICTORS : 0;
}

static bool fill_predictor(MgTable *table, size_t row)
{
    const MgScores *scores = &((const MgPrediction *)table->value)->scores;
    return MG_SET_CELLS(table, MG_TEXT(mg_describe_predictor(row)),
                        share_or_nothing(mg_score_get_precision(&scores->next[row])),
                        share_or_nothing(mg_score_get_recall(&scores->next[row])),
                        share_or_nothing(mg_score_get_precision(&scores->soon[row])),
                        share_or_nothing(mg_score_get_recall(&scores->soon[row])));
}

G_STATIC_ASSERT(MG_HORIZON == 3);

const MgTableType mg_score_list_table = {
    .result = &mg_prediction_result,
    .columns = {{"predictor", MG_VALUE_TEXT, N_("Predictor")},
                {"next_precision", MG_VALUE_SHARE, N_("Next: precision"), 110},
                {"next_recall", MG_VALUE_SHARE, N_("Next: recall"), 90},
                {"soon_precision", MG_VALUE_SHARE, N_("Within 3: precision"), 136},
                {"soon_recall", MG_VALUE_SHARE, N_("Within 3: recall"), 116}},
    .prepare = count_predictors,
    .fill = fill_predictor,
};

static void put_decisions(MgWriter *writer, const void *value)
{
    const MgPrediction *prediction = value;
    const MgDecisions *decisions = &prediction->decisions;
    const MgDecisionSums sums = mg_decisions_sum(decisions);
    const struct {
        MgName name;
        MgValue value;
    } rows[] = {
        {{"window_ns", N_("Window")}, MG_TIME(prediction->model->windowing.length)},
        {{"window_count", N_("Windows")}, MG_INTEGER(decisions->length)},
        {{"true", N_("True")}, MG_INTEGER(sums.outcomes[MG_OUTCOME_TRUE])},
        {{"wrong_phase", N_("True, but in another phase")}, MG_INTEGER(sums.n_wrong_phases)},
        {{"incorrect", N_("Incorrect")}, MG_INTEGER(sums.outcomes[MG_OUTCOME_INCORRECT])},
        {{"unknown", N_("Unknown")}, MG_INTEGER(sums.outcomes[MG_OUTCOME_UNKNOWN])},
        {{"precision", N_("Precision")}, share_or_nothing(mg_score_get_precision(&sums.score))},
        {{"recall", N_("Recall")}, share_or_nothing(mg_score_get_recall(&sums.score))},
        {{"detail_share", N_("Time with detail")},
         MG_SHARE((double)sums.n_with_detail / (double)MAX(decisions->length, 1))},
        {{"outliers", N_("Outlier windows")}, MG_INTEGER(sums.n_outliers)},
        {{"caught", N_("Caught with detail on")}, MG_INTEGER(sums.n_caught)},
        {{"retrained", N_("Times retrained")}, MG_INTEGER(sums.lessons[MG_RETRAINED])},
        {{"reclustered", N_("Times reclustered")}, MG_INTEGER(sums.lessons[MG_RECLUSTERED])}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        mg_writer_put(writer, rows[i].name, rows[i].value);
}

static size_t count_decisions(MgTable *table)
{
    return ((const MgPrediction *)table->value)->decisions.length;
}

static bool fill_decision(MgTable *table, size_t row)
{
    static const char *const outcomes[MG_N_OUTCOMES] = {"true", "incorrect", "unknown"};
    static const char *const lessons[MG_N_LESSONS] = {NULL, "retrained", "reclustered"};
    const MgDecision *decision = &((const MgPrediction *)table->value)->decisions.items[row];
    return MG_SET_CELLS(table, MG_TIME(decision->start), MG_TRUTH(decision->had_detail),
                        MG_TEXT(outcomes[decision->outcome]),
                        MG_INTEGER(decision->verdict.phase + 1),
                        MG_TRUTH(decision->verdict.oddity != MG_ORDINARY),
                        mg_value_from_text(lessons[decision->lesson]));
}

const MgTableType mg_decisions_table = {
    .key = "windows",
    .result = &mg_prediction_result,
    .columns = {{"start_ns", MG_VALUE_TIME, N_("Window at")},
                {"detail", MG_VALUE_TRUTH, N_("Detail")},
                {"outcome", MG_VALUE_TEXT, N_("Outcome")},
                {"phase", MG_VALUE_INTEGER, N_("Phase")},
                {"outlier", MG_VALUE_TRUTH, N_("Outlier")},
                {"learned", MG_VALUE_TEXT, N_("Learned")}},
    .prepare = count_decisions,
    .fill = fill_decision,
    .put_facts = put_decisions,
};
