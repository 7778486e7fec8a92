#include "report/mg-phases-report.h"

#include "base/mg-i18n.h"
#include "report/mg-describe-phases.h"

static const char *const oddity_keys[MG_N_ODDITIES] = {NULL, "rare-behaviour", "rare-resources",
                                                       "far"};

static MgValue text_or_nothing(const char *text)
{
    return text != NULL ? MG_TEXT(text) : MG_NOTHING;
}

/* A negative one is unknown. */
static MgValue share_or_nothing(double share)
{
    return share >= 0 ? MG_SHARE(share) : MG_NOTHING;
}

static char *dup_traits_json(const MgTraits *traits)
{
    GString *json = g_string_new("[");
    for (uint32_t i = 0; i < traits->count; i++) {
        const MgTrait *trait = &traits->items[i];
        mg_json_append_object(g_string_append(json, i > 0 ? ", " : ""),
                              (const char *[]){"measure", "name", "amount", "usual", NULL},
                              (MgValue[]){MG_TEXT(trait->is_total                    ? "total"
                                                  : trait->signature == MG_BEHAVIOUR ? "count"
                                                                                     : "time_ns"),
                                          text_or_nothing(g_quark_to_string(trait->name)),
                                          MG_REAL(trait->amount), MG_REAL(trait->usual)});
    }
    return g_string_free(g_string_append_c(json, ']'), FALSE);
}

static void put_phases(MgWriter *writer, const MgPhases *phases)
{
    static const MgName columns[] = {{"phase"},
                                     {"name", N_("Phase")},
                                     {"windows", N_("Windows")},
                                     {"share", N_("Share")},
                                     {"stretches", N_("Stretches")},
                                     {"traits"},
                                     {"summary", N_("In a window")}};
    mg_writer_begin_table(writer, "phases", columns, G_N_ELEMENTS(columns));
    for (uint32_t id = 0; id < phases->maps->n_phases; id++) {
        const MgPhase *phase = &phases->list[id];
        g_autofree char *name = mg_describe_phase(phases, id);
        g_autofree char *traits = dup_traits_json(&phase->traits);
        g_autofree char *summary = mg_describe_traits(&phase->traits, phases->windowing.basis, 3);
        mg_writer_add_row(
            writer, (MgValue[]){MG_INTEGER(id + 1), MG_TEXT(name), MG_INTEGER(phase->n_windows),
                                MG_SHARE((double)phase->n_windows / phases->windows->len),
                                MG_INTEGER(phase->n_stretches), MG_JSON(traits), MG_TEXT(summary)});
    }
    mg_writer_end_table(writer);
}

static void put_outliers(MgWriter *writer, const MgPhases *phases)
{
    static const MgName columns[] = {{"start_ns", N_("Outlier at")},
                                     {"end_ns"},
                                     {"windows", N_("Windows")},
                                     {"kind", N_("Kind")},
                                     {"distance"},
                                     {"rule"},
                                     {"traits"},
                                     {"reason", N_("Reason")}};
    mg_writer_begin_table(writer, "outliers", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < phases->runs.length; i++) {
        const MgOutlierRun *run = &phases->runs.items[i];
        const MgVerdict *verdict = &phases->verdicts[run->oddest];
        const MgTraits traits = mg_phases_find_traits(phases, run->oddest);
        g_autofree char *json = dup_traits_json(&traits);
        g_autofree char *reason = mg_describe_outlier(phases, run->oddest);
        mg_writer_add_row(
            writer,
            (MgValue[]){
                MG_TIME(mg_phases_get_start(phases, run->first)),
                MG_TIME(mg_phases_get_start(phases, run->end)), MG_INTEGER(run->end - run->first),
                MG_INTEGER(verdict->label - phases->maps->n_phases + 1), MG_REAL(run->distance),
                text_or_nothing(oddity_keys[verdict->oddity]), MG_JSON(json), MG_TEXT(reason)});
    }
    mg_writer_end_table(writer);
}

static void put_map(MgWriter *writer, const MgPhases *phases)
{
    static const MgName columns[] = {{"column"}, {"row"}, {"windows"}, {"outliers"}, {"phase"}};
    const MgSom *map = &phases->maps->first;
    g_autofree MgUnitUse *uses = mg_phases_dup_unit_uses(phases);
    mg_writer_begin_table(writer, "map", columns, G_N_ELEMENTS(columns));
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++)
        mg_writer_add_row(
            writer, (MgValue[]){MG_INTEGER(unit % map->side), MG_INTEGER(unit / map->side),
                                MG_INTEGER(uses[unit].n_windows), MG_INTEGER(uses[unit].n_outliers),
                                uses[unit].phase != MG_NONE ? MG_INTEGER(uses[unit].phase + 1)
                                                            : MG_NOTHING});
    mg_writer_end_table(writer);
}

/* An object with a member for each name. */
static char *dup_signature(const MgTimeWindow *window, MgSignature signature)
{
    GString *json = g_string_new("{");
    for (size_t i = 0; i < window->n_amounts; i++) {
        const MgNamedAmount *each = &window->amounts[i];
        if (each->signature != signature)
            continue;
        mg_value_append_json(g_string_append(json, json->len > 1 ? ", " : ""),
                             MG_TEXT(g_quark_to_string(each->name)));
        mg_value_append_json(g_string_append(json, ": "), MG_INTEGER(each->amount));
    }
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}

static void put_windows(MgWriter *writer, const MgPhases *phases)
{
    static const MgName columns[] = {{"start_ns", N_("Window at")},
                                     {"phase", N_("Phase")},
                                     {"outlier", N_("Outlier")},
                                     {"rule", N_("Rule")},
                                     {"counts"},
                                     {"times_ns"}};
    mg_writer_begin_table(writer, "windows", columns, G_N_ELEMENTS(columns));
    bool is_open = true;
    for (size_t i = 0; i < phases->windows->len && is_open; i++) {
        const MgTimeWindow *window = mg_time_windows_get(phases->windows, i);
        const MgVerdict *verdict = &phases->verdicts[i];
        g_autofree char *counts = dup_signature(window, MG_BEHAVIOUR);
        g_autofree char *times = dup_signature(window, MG_RESOURCES);
        is_open = mg_writer_add_row(
            writer, (MgValue[]){MG_TIME(window->start), MG_INTEGER(verdict->phase + 1),
                                MG_TRUTH(verdict->oddity != MG_ORDINARY),
                                text_or_nothing(oddity_keys[verdict->oddity]), MG_JSON(counts),
                                MG_JSON(times)});
    }
    mg_writer_end_table(writer);
}

static void put_windowing(MgWriter *writer, const MgWindowing *windowing, size_t count)
{
    mg_writer_put(writer, (MgName){"window_ns", N_("Window")}, MG_TIME(windowing->length));
    mg_writer_put(writer, (MgName){"signature", N_("Signatures of")},
                  MG_TEXT(mg_basis_names[windowing->basis]));
    mg_writer_put(writer, (MgName){"window_count", N_("Windows")}, MG_INTEGER(count));
}

void mg_report_phases(MgWriter *writer, const MgPhases *phases, bool lists_windows)
{
    const MgWriteFormat format = mg_writer_get_format(writer);
    put_windowing(writer, &phases->windowing, phases->windows->len);
    mg_writer_put(writer, (MgName){"outlier_count", N_("Outliers")},
                  MG_INTEGER(phases->n_outliers));
    if (format != MG_WRITE_CSV) {
        put_phases(writer, phases);
        put_outliers(writer, phases);
    }
    if (format == MG_WRITE_JSON)
        put_map(writer, phases);
    if (format != MG_WRITE_TEXT || lists_windows)
        put_windows(writer, phases);
}

void mg_report_training(MgWriter *writer, const MgPhaseModel *model, const MgScores *scores)
{
    static const char *const predictors[MG_N_PREDICTORS] = {"lstm", "last", "markov"};
    static const MgName columns[] = {
        {"horizon", N_("Outlier within")},    {"predictor", N_("Predictor")},
        {"precision", N_("Precision")},       {"recall", N_("Recall")},
        {"accuracy", N_("Accuracy")},         {"hits", N_("Hits")},
        {"false_alarms", N_("False alarms")}, {"misses", N_("Misses")}};
    const bool is_text = mg_writer_get_format(writer) == MG_WRITE_TEXT;
    put_windowing(writer, &model->windowing, scores->n_earlier + scores->n_later);
    mg_writer_put(writer, (MgName){"phase_count", N_("Phases")}, MG_INTEGER(model->maps->n_phases));
    mg_writer_put(writer, (MgName){"outlier_kinds", N_("Kinds of outlier")},
                  MG_INTEGER(model->maps->n_kinds));
    mg_writer_put(writer, (MgName){"scored_windows", N_("Scored on the last")},
                  MG_INTEGER(scores->n_later));
    mg_writer_begin_table(writer, "scores", columns, G_N_ELEMENTS(columns));
    for (uint32_t i = 0; i < 2 * MG_N_PREDICTORS; i++) {
        const MgPredictor by = i % MG_N_PREDICTORS;
        const uint32_t horizon = i < MG_N_PREDICTORS ? 1 : MG_HORIZON;
        const MgScore *score = horizon == 1 ? &scores->next[by] : &scores->soon[by];
        g_autofree char *within =
            g_strdup_printf(ngettext("%u window", "%u windows", horizon), horizon);
        mg_writer_add_row(writer,
                          (MgValue[]){is_text ? MG_TEXT(within) : MG_INTEGER(horizon),
                                      MG_TEXT(is_text ? mg_describe_predictor(by) : predictors[by]),
                                      share_or_nothing(mg_score_get_precision(score)),
                                      share_or_nothing(mg_score_get_recall(score)),
                                      share_or_nothing(mg_score_get_accuracy(score)),
                                      MG_INTEGER(score->hits), MG_INTEGER(score->false_alarms),
                                      MG_INTEGER(score->misses)});
    }
    mg_writer_end_table(writer);
}

void mg_report_decision_sums(MgWriter *writer, const MgDecisions *decisions, MgTime length)
{
    const MgDecisionSums sums = mg_decisions_sum(decisions);
    const struct {
        MgName name;
        MgValue value;
    } rows[] = {
        {{"window_ns", N_("Window")}, MG_TIME(length)},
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

void mg_report_decisions(MgWriter *writer, const MgDecisions *decisions, bool lists_windows)
{
    static const char *const outcomes[MG_N_OUTCOMES] = {"true", "incorrect", "unknown"};
    static const char *const lessons[MG_N_LESSONS] = {NULL, "retrained", "reclustered"};
    static const MgName columns[] = {{"start_ns", N_("Window at")}, {"detail", N_("Detail")},
                                     {"outcome", N_("Outcome")},    {"phase", N_("Phase")},
                                     {"outlier", N_("Outlier")},    {"learned", N_("Learned")}};
    if (mg_writer_get_format(writer) == MG_WRITE_TEXT && !lists_windows)
        return;
    mg_writer_begin_table(writer, "windows", columns, G_N_ELEMENTS(columns));
    bool is_open = true;
    for (size_t i = 0; i < decisions->length && is_open; i++) {
        const MgDecision *each = &decisions->items[i];
        is_open =
            mg_writer_add_row(writer, (MgValue[]){MG_TIME(each->start), MG_TRUTH(each->had_detail),
                                                  MG_TEXT(outcomes[each->outcome]),
                                                  MG_INTEGER(each->verdict.phase + 1),
                                                  MG_TRUTH(each->verdict.oddity != MG_ORDINARY),
                                                  text_or_nothing(lessons[each->lesson])});
    }
    mg_writer_end_table(writer);
}
