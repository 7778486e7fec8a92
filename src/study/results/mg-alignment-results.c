#include "study/results/mg-alignment-results.h"

#include "base/mg-i18n.h"

#include <math.h>

const MgSetting mg_stretch_setting = {
    "stretch", MG_SETTING_SWITCH,
    .help = N_("Stretch the second run’s time to the length of the first")};

const MgSetting mg_shift_setting = {"shift",
                                    MG_SETTING_TIME,
                                    N_("TIME"),
                                    N_("Start the second run this long after the first"),
                                    .least = -INFINITY,
                                    .expected = N_("a time with its unit, such as 150ms or -1.5s")};

/* Each run is matched with the first alone, so that the cost grows with the number of runs. */
typedef struct {
    const MgModel *whole;
    uint32_t *to_first; /* these two are by leaf, and NULL for the first run itself */
    uint32_t *from_first;
} RunMatches;

struct MgLeafMatches {
    MG_VECTOR(RunMatches) runs;
};

struct MgLineup {
    const RunMatches *runs;
    MgAlignment alignment;
};

static void *compute_matches(const MgInputs *inputs, GError **error)
{
    if (mg_count_runs(inputs) == 1)
        return NULL;
    MgLeafMatches *matches = g_new0(MgLeafMatches, 1);
    const MgModel *first = mg_get_whole(MG_IN_RUN(inputs, 0));
    mg_vector_push(&matches->runs, (RunMatches){first});
    for (MgRunId run = 1; run < mg_count_runs(inputs); run++) {
        const MgModel *whole = mg_get_whole(MG_IN_RUN(inputs, run));
        mg_vector_push(&matches->runs,
                       (RunMatches){whole, mg_run_pair_match_leaves(&(MgRunPair){whole, first}),
                                    mg_run_pair_match_leaves(&(MgRunPair){first, whole})});
    }
    return matches;
}

static void matches_free(void *data)
{
    MgLeafMatches *matches = data;
    for (size_t run = 0; run < matches->runs.length; run++) {
        g_free(matches->runs.items[run].to_first);
        g_free(matches->runs.items[run].from_first);
    }
    g_free(matches->runs.items);
    g_free(matches);
}

const MgResultType mg_matches_result = {
    "matches",
    .reads.results = {&mg_whole_result},
    .compute = compute_matches,
    .free = matches_free,
    .is_of_all_runs = true,
};

static void *compute_lineup(const MgInputs *inputs, GError **error)
{
    const MgLeafMatches *matches = mg_get_matches(inputs);
    const MgAlignment alignment = {mg_get_switch(inputs, &mg_stretch_setting),
                                   mg_get_time(inputs, &mg_shift_setting)};
    return matches != NULL ? MG_BOX(MgLineup, matches->runs.items, alignment) : NULL;
}

const MgResultType mg_lineup_result = {
    "lineup",
    .reads = {{&mg_matches_result}, {&mg_stretch_setting, &mg_shift_setting}},
    .compute = compute_lineup,
    .free = g_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

MgRunPair mg_lineup_get_pair(const MgLineup *lineup, MgRunId own, MgRunId other)
{
    g_return_val_if_fail(lineup != NULL, (MgRunPair){0});
    /* All the later runs are shifted alike. */
    const MgTime shift = own == 0 || other == 0 ? lineup->alignment.shift : 0;
    return (MgRunPair){lineup->runs[own].whole,
                       lineup->runs[other].whole,
                       own > other,
                       {lineup->alignment.stretches, shift}};
}

MgRunScope mg_run_scope_make(const MgInputs *inputs, const MgScope *scope)
{
    g_return_val_if_fail(inputs != NULL && scope != NULL, (MgRunScope){0});
    return mg_run_scope_copy(&(MgRunScope){inputs->run, mg_get_trace(inputs), *scope});
}

MgRunScope mg_run_scope_copy(const MgRunScope *place)
{
    g_return_val_if_fail(place != NULL, (MgRunScope){0});
    MgRunScope copy = {place->run, place->trace};
    mg_scope_assign(&copy.scope, &place->scope);
    return copy;
}

bool mg_run_scope_is_valid(const MgRunScope *place, const MgInputs *inputs)
{
    g_return_val_if_fail(place != NULL && inputs != NULL, false);
    return place->run < mg_count_runs(inputs) &&
           mg_get_trace(MG_IN_RUN(inputs, place->run)) == place->trace;
}

static uint32_t *dup_matches(const RunMatches *own, const RunMatches *other)
{
    uint32_t *matches = g_new(uint32_t, own->whole->n_leaves + 1);
    for (uint32_t leaf = 0; leaf < own->whole->n_leaves; leaf++) {
        const uint32_t in_first = own->to_first != NULL ? own->to_first[leaf] : leaf;
        matches[leaf] = other->from_first != NULL && in_first != MG_NONE
                            ? other->from_first[in_first]
                            : in_first;
    }
    return matches;
}

bool mg_run_scope_resolve(const MgRunScope *place, const MgInputs *inputs, MgScope *scope,
                          GError **error)
{
    g_return_val_if_fail(place != NULL && inputs != NULL && scope != NULL, false);
    if (place->run == inputs->run || mg_scope_equal(&place->scope, &(MgScope){0})) {
        mg_scope_assign(scope, &place->scope);
        return true;
    }
    const MgLineup *lineup = mg_inputs_need(inputs, &mg_lineup_result, error);
    if (lineup == NULL)
        return false;
    const MgRunPair pair = mg_lineup_get_pair(lineup, place->run, inputs->run);
    g_autofree uint32_t *matches =
        dup_matches(&lineup->runs[place->run], &lineup->runs[inputs->run]);
    return mg_run_pair_map_scope(&pair, matches, &place->scope, scope);
}
