#include "report/mg-describe-runs.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "report/mg-describe-comparison.h"

#include <math.h>

#define NAME_CHARACTERS 80
#define NAMED_CULPRITS 4
#define TOLD_STEPS 4
/* Of the duration: two runs that differ by less are alike. */
#define ALIKE 0.005

/* Takes `sentence`. */
static void add_sentence(GString *text, char *sentence)
{
    g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentence);
    g_free(sentence);
}

char *mg_describe_noise(const MgNoise *noise, MgMeanPair whole, double share)
{
    const size_t fewest = MIN(noise->n_units[MG_GROUP_A], noise->n_units[MG_GROUP_B]);
    const double margin = fewest > 0 ? mg_noise_get_margin(noise, whole, MG_COST_TOTAL) : 0;
    const double mean = whole.sides[MG_GROUP_A]->means[MG_COST_TOTAL];
    if (isnan(margin))
        return g_strdup(noise->is_by_run ? _("With one run on a side, the noise is unknown and no "
                                             "change is significant. Record 5 runs a side or more.")
                                         : _("With one execution on a side, the noise is unknown. "
                                             "Compare 5 runs a side or more."));
    if (!noise->is_by_run || fewest == 0 || mean <= 0)
        return NULL;
    const double deviation = hypot(whole.sides[MG_GROUP_A]->deviations[MG_COST_TOTAL],
                                   whole.sides[MG_GROUP_B]->deviations[MG_COST_TOTAL]) /
                             G_SQRT2;
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    _("Runs deviate by %.1f %% of A’s mean, so a change in the whole of under %.1f "
                      "%% is within the noise."),
                    100 * deviation / mean, 100 * margin / mean);
    const uint32_t needed = mg_noise_count_runs_needed(noise, whole, share);
    if (needed > fewest)
        add_sentence(text, g_strdup_printf(_("There are too few runs to be sure of seeing %.3g %% "
                                             "in the whole: about %u a side would do."),
                                           100 * share, needed));
    return g_string_free(text, FALSE);
}

char *mg_describe_margin(const MgNoise *noise, MgMeanPair pair, MgCost cost, MgWeightUnit unit)
{
    const double margin = mg_noise_get_margin(noise, pair, cost);
    g_autofree char *change = mg_describe_signed_amount(mg_mean_pair_get_change(pair, cost), unit);
    g_autofree char *width = !isnan(margin) ? mg_describe_amount(margin, unit) : NULL;
    return g_strjoin(" ± ", change, width, NULL);
}

const char *mg_describe_verdict(const MgNoise *noise, MgMeanPair pair, MgCost cost)
{
    const MgCertainty certainty = mg_noise_judge(noise, pair, cost);
    return certainty == MG_WITHIN_NOISE              ? _("within noise")
           : certainty == MG_NOISE_UNKNOWN           ? _("noise unknown")
           : mg_mean_pair_get_change(pair, cost) > 0 ? _("slower")
                                                     : _("faster");
}

char *mg_describe_function(const MgFunctions *functions, MgStringId name)
{
    const char *own = mg_strings_get(&functions->executions->names, name);
    const char *former = mg_executions_get_former_name(functions->executions, own);
    g_autofree char *shown = mg_text_dup_shortened(name != 0 ? own : _("All"), NAME_CHARACTERS);
    g_autofree char *was = former != NULL ? mg_text_dup_shortened(former, NAME_CHARACTERS) : NULL;
    return was != NULL ? g_strdup_printf(_("%s (was %s)"), shown, was) : g_steal_pointer(&shown);
}

char *mg_describe_regression(const MgFunctions *functions, MgStringId name, MgCost cost)
{
    const MgWeightUnit unit = mg_executions_get_unit(functions->executions);
    const MgMeanPair pair = mg_functions_get_pair(functions, name);
    const double mean = functions->means[MG_GROUP_A][0].means[MG_COST_TOTAL];
    g_autofree char *function = mg_describe_function(functions, name);
    g_autofree char *a = mg_describe_amount(pair.sides[MG_GROUP_A]->means[cost], unit);
    g_autofree char *b = mg_describe_amount(pair.sides[MG_GROUP_B]->means[cost], unit);
    g_autofree char *change = mg_describe_margin(&functions->noise, pair, cost, unit);
    g_autofree char *growth = mg_describe_ratio(mean, mean + mg_mean_pair_get_change(pair, cost));
    return g_strdup_printf(
        cost == MG_COST_SELF
            ? _("regression: %s · self time %s in A, %s in B · %s; %s on an execution")
            : _("regression: %s · total time %s in A, %s in B · %s; %s on an execution"),
        function, a, b, change, growth);
}

const char *mg_describe_factor(MgFactor factor)
{
    static const char *const names[MG_N_FACTORS] = {
        N_("load balance"), N_("serialisation efficiency"), N_("transfer efficiency"),
        N_("computation scaling")};
    return _(names[factor]);
}

static void describe_limit(GString *text, const MgRunSeries *series)
{
    const MgScalingLimit *limit = &series->limit;
    const uint32_t smallest = series->runs[0].digest->size;
    const uint32_t largest = series->runs[series->n_runs - 1].digest->size;
    if (smallest == largest) {
        g_string_append(text,
                        _("All the runs have the same size, so they say nothing of scaling."));
        return;
    }
    g_string_printf(text, _("From %u to %u resources the speed-up is %.2f, of an ideal %.3g."),
                    smallest, largest, limit->speedup, (double)largest / smallest);
    add_sentence(text, g_strdup_printf(limit->poor_size > 0
                                           ? _("It falls below %.0f %% of the ideal at %u.")
                                           : _("It keeps %.0f %% of the ideal or more, up to %u."),
                                       100 * MG_POOR_SCALING,
                                       limit->poor_size > 0 ? limit->poor_size : largest));
    if (limit->factor != MG_N_FACTORS) {
        g_autofree char *from = mg_text_format_percent(limit->factor_from);
        g_autofree char *to = mg_text_format_percent(limit->factor_to);
        add_sentence(text, g_strdup_printf(_("The factor that falls most is %s, from %s to %s."),
                                           mg_describe_factor(limit->factor), from, to));
    }
    if (limit->kind == NULL)
        return;
    g_autofree char *kind = mg_text_dup_shortened(limit->kind, NAME_CHARACTERS);
    g_autofree char *time = mg_describe_amount(limit->kind_time, series->unit);
    g_autofree char *ideal = mg_describe_amount(limit->kind_ideal, series->unit);
    add_sentence(
        text,
        g_strdup_printf(
            _("The work that scales worst is %s: %s spends %s on it, where %s would be ideal."),
            kind, limit->resource != NULL ? limit->resource : _("the mean thread"), time, ideal));
}

static char *describe_step(const MgRunSeries *series, const MgSeriesStep *step)
{
    g_autofree char *run = g_path_get_basename(series->runs[step->run].digest->name);
    g_autofree char *before = mg_describe_amount(step->before, series->unit);
    g_autofree char *after = mg_describe_amount(step->after, series->unit);
    g_autofree char *ratio = mg_describe_ratio(step->before, step->after);
    g_autofree char *kind =
        step->kind != NULL ? mg_text_dup_shortened(step->kind, NAME_CHARACTERS) : NULL;
    return kind != NULL
               ? g_strdup_printf(_("At run %zu, %s, the time in %s changed from %s to %s (%s)."),
                                 step->run + 1, run, kind, before, after, ratio)
               : g_strdup_printf(_("At run %zu, %s, the duration changed from %s to %s (%s)."),
                                 step->run + 1, run, before, after, ratio);
}

char *mg_describe_series(const MgRunSeries *series)
{
    GString *text = g_string_new(NULL);
    const size_t n_steps = series->steps.length;
    if (series->is_by_size)
        describe_limit(text, series);
    else if (series->n_runs < MG_SERIES_LEAST_RUNS)
        g_string_printf(
            text,
            _("There are too few runs to tell a change from noise: it takes %d, and better 8."),
            MG_SERIES_LEAST_RUNS);
    else if (n_steps == 0)
        g_string_append(text, _("No step in the series goes beyond the noise between its runs."));
    for (size_t i = 0; i < MIN(n_steps, TOLD_STEPS); i++)
        add_sentence(text, describe_step(series, &series->steps.items[i]));
    if (n_steps > TOLD_STEPS)
        add_sentence(text, g_strdup_printf(ngettext("%zu more step follows.",
                                                    "%zu more steps follow.", n_steps - TOLD_STEPS),
                                           n_steps - TOLD_STEPS));
    return g_string_free(text, FALSE);
}

static char *describe_culprits(const MgTimeShift *shift)
{
    if (shift->n_culprits == 0)
        return g_strdup(_("No resource stands out."));
    g_autoptr(GString) names = g_string_new(NULL);
    double sum = 0;
    for (size_t i = 0; i < shift->n_culprits; i++) {
        sum += shift->resources.items[i].weight;
        if (i <= NAMED_CULPRITS)
            g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                                   i < NAMED_CULPRITS ? shift->resources.items[i].path : "…");
    }
    g_autofree char *change = mg_describe_signed_amount(sum, MG_WEIGHT_TIME);
    return g_strdup_printf(shift->use == MG_USE_WAITING
                               ? _("It is waiting for %s: %s, summed over all who wait.")
                           : shift->use == MG_USE_WORK ? _("It is the work of %s: %s in all.")
                                                       : _("It is the transfers of %s: %s in all."),
                           names->str, change);
}

char *mg_describe_time_shift(const MgTimeShift *shift)
{
    const double change = (double)(shift->durations[1] - shift->durations[0]);
    g_autofree char *size = mg_describe_amount(fabs(change), MG_WEIGHT_TIME);
    g_auto(GStrv) uses = g_new0(char *, MG_N_USES);
    for (MgTimeUse use = 0; use < MG_USE_DELAY; use++)
        uses[use] =
            mg_describe_signed_amount(shift->means[1][use] - shift->means[0][use], MG_WEIGHT_TIME);
    const bool are_alike = fabs(change) <= ALIKE * (double)shift->durations[0];
    GString *text = g_string_new(are_alike ? _("The two runs last about as long.") : NULL);
    if (!are_alike)
        g_string_printf(text,
                        change > 0 ? _("The later run lasts %s longer, mostly in %s.")
                                   : _("The later run is %s shorter, mostly in %s."),
                        size,
                        shift->use == MG_USE_WORK      ? _("work")
                        : shift->use == MG_USE_WAITING ? _("waiting")
                                                       : _("transfer"));
    add_sentence(text,
                 g_strdup_printf(_("Per resource: work %s, waiting %s, transfer %s."),
                                 uses[MG_USE_WORK], uses[MG_USE_WAITING], uses[MG_USE_TRANSFER]));
    if (!are_alike)
        add_sentence(text, describe_culprits(shift));
    return g_string_free(text, FALSE);
}
