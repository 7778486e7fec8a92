#include "compare/mg-renames.h"

#include "compare/mg-functions.h"
#include "compare/mg-merge.h"
#include "compare/mg-name-stem.h"

#include <math.h>
#include <stdlib.h>

/* Of their time, the share that two functions must spend under like callers, and in like callees.
 */
#define LEAST_OVERLAP 0.7
/* Their costs may differ by this factor; by the second, if that is within the noise. */
#define COST_FACTOR 1.25
#define NOISY_COST_FACTOR 2
/* Fewer samples may be missing from a side by chance. */
#define LEAST_SAMPLES 10
/* A vanished function is held against this many on each side of its cost. */
#define REACH 32
/* In place of a neighbour's name: the function itself, and any that only one side has. */
#define ITSELF (MG_NONE - 1)
#define UNMATCHED (MG_NONE - 2)

static MgFunctions *sum_up(MgExecutions *executions, MgPathMean **paths)
{
    g_autoptr(MgGroups) groups = mg_groups_new(executions, (const char *[]){NULL, NULL});
    if (paths != NULL)
        mg_noise_measure(groups, NULL, executions->paths.length, paths);
    return mg_functions_new(groups, MG_EVERY_FUNCTION, NULL);
}

/* A bit for each group that has the function. */
static unsigned get_presence(const MgFunctions *functions, MgStringId name)
{
    return (unsigned)functions->means[MG_GROUP_A][name].is_present << MG_GROUP_A |
           (unsigned)functions->means[MG_GROUP_B][name].is_present << MG_GROUP_B;
}

#define IN_BOTH (1U << MG_GROUP_A | 1U << MG_GROUP_B)

static bool is_on_one_side(const MgFunctions *functions, MgStringId name)
{
    return get_presence(functions, name) % IN_BOTH != 0;
}

/* NULL if no name changes. */
static MgExecutions *match_stems(MgExecutions *executions)
{
    g_autoptr(MgFunctions) functions = sum_up(executions, NULL);
    const uint32_t n_names = mg_strings_count(&executions->names);
    bool has_any = false;
    for (MgStringId name = 1; name < n_names; name++)
        has_any |= is_on_one_side(functions, name);
    if (!has_any)
        return NULL;
    g_auto(MgStrings) stems = {0};
    g_autofree MgStringId *ids = g_new0(MgStringId, n_names);
    g_autofree unsigned *presences = g_new0(unsigned, n_names);
    for (MgStringId name = 1; name < n_names; name++) {
        g_autofree char *stem = mg_name_dup_stem(mg_strings_get(&executions->names, name));
        ids[name] = mg_strings_intern(&stems, mg_span(stem));
        presences[ids[name]] |= get_presence(functions, name);
    }
    g_autofree const char **names = g_new0(const char *, n_names);
    has_any = false;
    for (MgStringId name = 1; name < n_names; name++) {
        if (is_on_one_side(functions, name) && presences[ids[name]] == IN_BOTH)
            names[name] = mg_strings_get(&stems, ids[name]);
        has_any |= names[name] != NULL;
    }
    return has_any ? mg_executions_rename(executions, names) : NULL;
}

typedef struct {
    MgStringId name;
    double time;
} Neighbour;

typedef MG_VECTOR(Neighbour) Neighbours;

/* A function that only one side has. */
typedef struct {
    MgStringId name;
    double cost;
    double error; /* the standard one of that cost, or 0 */
    Neighbours callers;
    Neighbours callees;
    bool is_matched;
} Stranger;

typedef MG_VECTOR(Stranger) Strangers;

typedef struct {
    Stranger *gone;
    Stranger *come;
    double likeness;
} Match;

static int compare_neighbours(const void *first, const void *second)
{
    const Neighbour *a = first;
    const Neighbour *b = second;
    return (a->name > b->name) - (a->name < b->name);
}

/* In order of name, each once, with its share of the time. */
static void tidy_neighbours(Neighbours *list)
{
    if (list->length == 0)
        return;
    qsort(list->items, list->length, sizeof *list->items, compare_neighbours);
    double sum = list->items[0].time;
    size_t last = 0;
    for (size_t i = 1; i < list->length; i++) {
        sum += list->items[i].time;
        if (list->items[i].name == list->items[last].name)
            list->items[last].time += list->items[i].time;
        else
            list->items[++last] = list->items[i];
    }
    list->length = last + 1;
    for (size_t i = 0; i < list->length && sum > 0; i++)
        list->items[i].time /= sum;
}

static double measure_overlap(const Neighbours *a, const Neighbours *b)
{
    double overlap = 0;
    for (size_t i = 0, j = 0; i < a->length && j < b->length;) {
        const int order = compare_neighbours(&a->items[i], &b->items[j]);
        overlap += order == 0 ? MIN(a->items[i].time, b->items[j].time) : 0;
        i += order <= 0;
        j += order >= 0;
    }
    return overlap;
}

static int compare_costs(const void *first, const void *second)
{
    const Stranger *a = first;
    const Stranger *b = second;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : a->name < b->name ? -1 : 1;
}

static void find_neighbours(Strangers *strangers, const MgFunctions *functions,
                            const MgPathMean *means)
{
    const MgExecutions *executions = functions->executions;
    const MgCallPath *paths = executions->paths.items;
    g_autofree Stranger **by_name = g_new0(Stranger *, mg_strings_count(&executions->names));
    for (size_t i = 0; i < strangers->length; i++)
        by_name[strangers->items[i].name] = &strangers->items[i];
    for (MgPathId path = 1; path < executions->paths.length; path++) {
        const MgStringId callee = paths[path].name;
        const MgStringId caller = paths[paths[path].parent].name;
        const double total = means[path].means[MG_COST_TOTAL];
        if (by_name[callee] != NULL) {
            mg_vector_push(
                &by_name[callee]->callers,
                (Neighbour){is_on_one_side(functions, caller) ? UNMATCHED : caller, total});
            mg_vector_push(&by_name[callee]->callees,
                           (Neighbour){ITSELF, means[path].means[MG_COST_SELF]});
        }
        if (by_name[caller] != NULL)
            mg_vector_push(
                &by_name[caller]->callees,
                (Neighbour){is_on_one_side(functions, callee) ? UNMATCHED : callee, total});
    }
    for (size_t i = 0; i < strangers->length; i++) {
        tidy_neighbours(&strangers->items[i].callers);
        tidy_neighbours(&strangers->items[i].callees);
    }
}

/* In order of cost. */
static Strangers list_strangers(const MgFunctions *functions, MgGroup group,
                                const MgPathMean *paths)
{
    const double n_units = (double)functions->noise.n_units[group];
    Strangers strangers = {0};
    mg_vector_reserve(&strangers, 1);
    for (MgStringId name = 1; name < mg_strings_count(&functions->executions->names); name++) {
        const MgPathMean *mean = &functions->means[group][name];
        const double cost = mean->means[MG_COST_TOTAL];
        const double error = mean->deviations[MG_COST_TOTAL] / sqrt(n_units);
        if (get_presence(functions, name) == 1U << group && cost > 0 &&
            cost * n_units >= LEAST_SAMPLES * functions->noise.sample_weight)
            mg_vector_push(&strangers, (Stranger){name, cost, isnan(error) ? 0 : error});
    }
    qsort(strangers.items, strangers.length, sizeof(Stranger), compare_costs);
    find_neighbours(&strangers, functions, paths);
    return strangers;
}

/* The share of the longer name that they have in common at their two ends. */
static double compare_spellings(MgSpan a, MgSpan b)
{
    const size_t shorter = MIN(a.length, b.length);
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && a.data[head] == b.data[head])
        head++;
    while (head + tail < shorter && a.data[a.length - 1 - tail] == b.data[b.length - 1 - tail])
        tail++;
    return (double)(head + tail) / (double)MAX(MAX(a.length, b.length), 1);
}

/* 0 if one cannot be the other. */
static double measure_likeness(const MgStrings *names, const Stranger *gone, const Stranger *come)
{
    const double distance = fabs(log(come->cost / gone->cost));
    const bool is_noise = fabs(come->cost - gone->cost) <= 3 * hypot(gone->error, come->error);
    if (distance > log(is_noise ? NOISY_COST_FACTOR : COST_FACTOR))
        return 0;
    const double callers = measure_overlap(&gone->callers, &come->callers);
    const double callees = measure_overlap(&gone->callees, &come->callees);
    return MIN(callers, callees) < LEAST_OVERLAP
               ? 0
               : callers + callees - distance +
                     compare_spellings(mg_strings_get_span(names, gone->name),
                                       mg_strings_get_span(names, come->name)) /
                         2;
}

static int compare_matches(const void *first, const void *second)
{
    const double a = ((const Match *)first)->likeness;
    const double b = ((const Match *)second)->likeness;
    return (a < b) - (a > b);
}

/* The likest first. */
static GArray *list_matches(const MgStrings *names, const Strangers *gone, const Strangers *come)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));
    for (size_t i = 0, near = 0; i < gone->length; i++) {
        while (near < come->length && come->items[near].cost < gone->items[i].cost)
            near++;
        for (size_t j = MAX(near, REACH) - REACH; j < MIN(near + REACH, come->length); j++) {
            const Match match = {&gone->items[i], &come->items[j],
                                 measure_likeness(names, &gone->items[i], &come->items[j])};
            if (match.likeness > 0)
                g_array_append_val(matches, match);
        }
    }
    g_array_sort(matches, compare_matches);
    return matches;
}

static void strangers_clear(Strangers *strangers)
{
    for (size_t i = 0; i < strangers->length; i++) {
        g_free(strangers->items[i].callers.items);
        g_free(strangers->items[i].callees.items);
    }
    g_free(strangers->items);
}

/* NULL if nothing was renamed. */
static MgExecutions *match_renames(MgExecutions *executions)
{
    MgPathMean *paths[MG_N_GROUPS];
    g_autoptr(MgFunctions) functions = sum_up(executions, paths);
    Strangers strangers[MG_N_GROUPS];
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        strangers[group] = list_strangers(functions, group, paths[group]);
        g_free(paths[group]);
    }
    g_autoptr(GArray) matches =
        list_matches(&executions->names, &strangers[MG_GROUP_A], &strangers[MG_GROUP_B]);
    g_autofree const char **names = g_new0(const char *, mg_strings_count(&executions->names));
    g_autoptr(GHashTable) former = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < matches->len; i++) {
        const Match match = g_array_index(matches, Match, i);
        if (match.gone->is_matched || match.come->is_matched)
            continue;
        match.gone->is_matched = match.come->is_matched = true;
        names[match.gone->name] = mg_strings_get(&executions->names, match.come->name);
        g_hash_table_insert(former, g_strdup(names[match.gone->name]),
                            g_strdup(mg_strings_get(&executions->names, match.gone->name)));
    }
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        strangers_clear(&strangers[group]);
    if (matches->len == 0)
        return NULL;
    MgExecutions *renamed = mg_executions_rename(executions, names);
    renamed->former_names = g_steal_pointer(&former);
    return renamed;
}

static MgExecutions *replace(MgExecutions *executions, MgExecutions *replacement)
{
    if (replacement == NULL)
        return executions;
    mg_executions_unref(executions);
    return replacement;
}

MgExecutions *mg_executions_match_names(MgExecutions *executions)
{
    g_return_val_if_fail(executions != NULL && !executions->is_inverted, executions);
    if (executions->n_runs < 2)
        return executions;
    executions = replace(executions, match_stems(executions));
    return replace(executions, match_renames(executions));
}
