#include "report/mg-describe-phases.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#include <math.h>

#define MAX_NAME_LENGTH 40

/* The call, state or resource; translated where the word is ours. */
static const char *get_trait_name(const MgTrait *trait, MgBasis basis)
{
    static const char *const resources[][2] = {
        {MG_ON_CPU, N_("on a CPU")},       {MG_WAITING_FOR_CPU, N_("waiting for a CPU")},
        {"file", N_("in file calls")},     {"network", N_("in network calls")},
        {"memory", N_("in memory calls")}, {"synchronisation", N_("in synchronisation")},
        {"other", N_("in other calls")}};
    if (trait->name == 0)
        return trait->is_total ? _("in all") : _("of rarer names");
    const char *name = g_quark_to_string(trait->name);
    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
        if (basis == MG_BASIS_CALLS && trait->signature == MG_RESOURCES &&
            strcmp(name, resources[i][0]) == 0)
            return _(resources[i][1]);
    }
    return name;
}

/* A count or a time. */
static char *format_trait(const MgTrait *trait, double amount)
{
    if (trait->signature == MG_RESOURCES) {
        const double step = pow(10, MAX(floor(log10(MAX(amount, 1))) - 1, 0));
        return mg_time_format(llround(round(amount / step) * step));
    }
    return amount >= 9.95 || fabs(amount - round(amount)) < 0.05
               ? mg_text_format_count((uint64_t)llround(amount))
               : g_strdup_printf("%.1f", amount);
}

char *mg_describe_traits(const MgTraits *traits, MgBasis basis, uint32_t limit)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(traits->count, limit); i++) {
        const MgTrait *trait = &traits->items[i];
        g_autofree char *amount = format_trait(trait, trait->amount);
        g_autofree char *usual = format_trait(trait, trait->usual);
        g_autofree char *name =
            mg_text_dup_shortened(get_trait_name(trait, basis), MAX_NAME_LENGTH);
        const bool is_named_time =
            trait->signature == MG_RESOURCES && basis != MG_BASIS_CALLS && trait->name != 0;
        g_string_append(text, i > 0 ? ", " : "");
        g_string_append_printf(text,
                               !is_named_time             ? _("%s %s (usually %s)")
                               : basis == MG_BASIS_STATES ? _("%s in %s (usually %s)")
                                                          : _("%s after %s (usually %s)"),
                               amount, name, usual);
    }
    return g_string_free(text, FALSE);
}

char *mg_describe_phase(const MgPhases *phases, uint32_t phase)
{
    const MgTraits *traits = &phases->list[phase].traits;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(2, g_free, TRUE);
    for (uint32_t i = 0; i < traits->count && names->len < 2; i++) {
        const MgTrait *trait = &traits->items[i];
        if (trait->name == 0 || trait->amount < trait->usual)
            continue;
        g_autofree char *name =
            mg_text_dup_shortened(get_trait_name(trait, phases->windowing.basis), MAX_NAME_LENGTH);
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_autofree char *joined = g_strjoinv(", ", (char **)names->pdata);
    const bool is_busier = traits->count > 0 && traits->items[0].amount > traits->items[0].usual;
    return g_strdup_printf("%u · %s", phase + 1,
                           names->len > 0 ? joined
                           : is_busier    ? _("busy")
                                          : _("quiet"));
}

const char *mg_describe_oddity(MgOddity oddity)
{
    static const char *const texts[MG_N_ODDITIES] = {N_("Ordinary"), N_("Rare behaviour"),
                                                     N_("Rare use of resources"),
                                                     N_("Far from its phase")};
    return _(texts[oddity]);
}

char *mg_describe_outlier(const MgPhases *phases, uint32_t window)
{
    const MgTraits traits = mg_phases_find_traits(phases, window);
    return traits.count > 0 ? mg_describe_traits(&traits, phases->windowing.basis, 3)
                            : g_strdup(_("many small differences"));
}

char *mg_describe_phases(const MgPhases *phases)
{
    const uint32_t n_phases = phases->maps->n_phases;
    g_autofree char *n_windows = mg_text_format_count(phases->windows->len);
    g_autofree char *length = mg_time_format(phases->windowing.length);
    g_autofree char *share =
        mg_text_format_percent((double)phases->n_outliers / phases->windows->len);
    return g_strdup_printf(ngettext("%u phase in %s windows of %s; %s are outliers",
                                    "%u phases in %s windows of %s; %s are outliers", n_phases),
                           n_phases, n_windows, length, share);
}

const char *mg_describe_predictor(MgPredictor predictor)
{
    static const char *const texts[MG_N_PREDICTORS] = {N_("LSTM"), N_("Same as the last window"),
                                                       N_("Markov chain")};
    return _(texts[predictor]);
}

char *mg_describe_decisions(const MgDecisions *decisions)
{
    const MgDecisionSums sums = mg_decisions_sum(decisions);
    g_autofree char *time =
        mg_text_format_percent((double)sums.n_with_detail / (double)MAX(decisions->length, 1));
    g_autofree char *events =
        mg_text_format_percent((double)sums.n_kept_events / (double)MAX(sums.n_events, 1));
    g_autofree char *caught = mg_text_format_count(sums.n_caught);
    g_autofree char *outliers = mg_text_format_count(sums.n_outliers);
    return g_strdup_printf(_("Detail is on for %s of the time. It keeps %s of the events, and "
                             "catches %s of %s outlier windows."),
                           time, events, caught, outliers);
}
