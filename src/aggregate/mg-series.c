#include "aggregate/mg-series.h"

#include "aggregate/mg-cost.h"
#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const MgModel *model;
    const MgSources *sources;
    const MgAmountSource *amounts;
    MgProgress *progress;
    size_t max_series;
    atomic_size_t n_series;
    MgSeriesSet *sets;
    MgSlicer *slicers[MG_MAX_THREADS];
} Cutting;

/* Each series is held three times: as sliced, as values and as prefixes. */
static size_t get_max_series(const MgModel *model)
{
    return mg_cost_get_allowance() / (3 * sizeof(double) * (model->n_slices + 1));
}

static bool check_room(const MgModel *model, size_t n_series, GError **error)
{
    if (n_series <= get_max_series(model))
        return true;
    g_autofree char *budget = g_format_size(mg_cost_get_allowance());
    return mg_fail(error, MG_ERROR_LIMIT,
                   _("%s: a model of %u slices needs more than %s of memory. Choose fewer slices "
                     "(--slices)."),
                   model->trace->name, model->n_slices, budget);
}

static void slice_resource(size_t resource, uint32_t worker, void *data)
{
    Cutting *cutting = data;
    const MgModel *model = cutting->model;
    if (!mg_sources_has(cutting->sources, (MgResourceId)resource) ||
        cutting->n_series > cutting->max_series || mg_progress_is_cancelled(cutting->progress))
        return;
    mg_progress_set(cutting->progress, (double)resource / model->trace->n_resources);
    if (cutting->slicers[worker] == NULL)
        cutting->slicers[worker] = mg_slicer_new(model, cutting->max_series);
    MgSlicer *slicer = cutting->slicers[worker];

    const MgLane *lanes = model->trace->records[mg_measure_get_record_type(model->measure)].lanes;
    const size_t *starts = cutting->sources->starts + resource;
    const bool needs_amounts = mg_measure_needs_amounts(model->measure);
    if (needs_amounts)
        mg_slicer_add_amounts(slicer, cutting->amounts, (MgResourceId)resource);
    for (size_t i = starts[0]; i < starts[1] && !needs_amounts; i++) {
        if (model->measure == MG_MEASURE_TABLE)
            mg_slicer_add_cell(slicer, &model->trace->table.cells[cutting->sources->items[i]]);
        else
            mg_slicer_add_lane(slicer, &lanes[cutting->sources->items[i]]);
    }
    cutting->sets[resource] = mg_slicer_steal(slicer);
    cutting->n_series += cutting->sets[resource].keys.length + mg_slicer_is_full(slicer);
}

typedef struct {
    MgModelKind kind;
    uint32_t key;
    bool is_hidden;
} KeyedKind;

static int compare_kinds(const void *first, const void *second)
{
    const KeyedKind *a = first;
    const KeyedKind *b = second;
    if (a->is_hidden != b->is_hidden)
        return a->is_hidden ? 1 : -1;
    if (a->kind.total != b->kind.total)
        return a->kind.total > b->kind.total ? -1 : 1;
    return strcmp(a->kind.name, b->kind.name);
}

static KeyedKind describe_key(const MgModel *model, uint32_t key, double total)
{
    const uint32_t n_kinds = model->kind_map.n_kinds;
    const uint32_t n_traced = mg_strings_count(&model->trace->kinds);
    const MgKindId kind = key < n_kinds ? key : key - n_kinds;
    const MgKindFate *fate = &model->kind_map.fates[kind];
    /* Not translated: the name goes into tables that scripts read. */
    char *name = g_strconcat(mg_kind_map_get_name(&model->kind_map, kind),
                             key < n_kinds ? "" : " (negative)", NULL);
    const MgColour colour = kind < n_traced ? model->trace->kind_colours[kind]
                                            : model->kind_map.own[kind - n_traced].colour;
    const bool keeps_colour = key < n_kinds && fate->group == MG_NONE;
    return (KeyedKind){{name, keeps_colour ? colour : MG_NONE, total, kind}, key, fate->is_hidden};
}

/* Returns the model's kind for each key. */
static uint32_t *list_kinds(MgModel *model, const MgSeriesSet *sets)
{
    const uint32_t n_keys = 2 * model->kind_map.n_kinds;
    g_autofree double *totals = g_new0(double, n_keys + 1);
    g_autofree bool *is_used = g_new0(bool, n_keys + 1);
    for (const MgSeriesSet *set = sets; set < sets + model->trace->n_resources; set++) {
        for (size_t i = 0; i < set->keys.length; i++) {
            is_used[set->keys.items[i]] = true;
            for (uint32_t slice = 0; slice < model->n_slices; slice++)
                totals[set->keys.items[i]] += set->values.items[i * model->n_slices + slice];
        }
    }

    g_autofree KeyedKind *keyed = g_new(KeyedKind, n_keys + 1);
    uint32_t count = 0;
    for (uint32_t key = 0; key < n_keys; key++) {
        if (is_used[key])
            keyed[count++] = describe_key(model, key, totals[key]);
    }
    qsort(keyed, count, sizeof *keyed, compare_kinds);
    model->kinds = g_new(MgModelKind, count);
    uint32_t *kind_of_key = g_new0(uint32_t, n_keys + 1);
    for (uint32_t kind = 0; kind < count; kind++) {
        model->kinds[kind] = keyed[kind].kind;
        model->total += keyed[kind].is_hidden ? 0 : keyed[kind].kind.total;
        model->n_kinds += !keyed[kind].is_hidden;
        kind_of_key[keyed[kind].key] = kind;
    }
    model->n_hidden_kinds = count - model->n_kinds;
    return kind_of_key;
}

static void rekey(MgSeriesSet *set, const MgModel *model, const uint32_t *kind_of_key)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < set->keys.length; i++) {
        const uint32_t kind = kind_of_key[set->keys.items[i]];
        if (kind >= model->n_kinds)
            continue;
        if (n_kept < i)
            memcpy(set->values.items + n_kept * model->n_slices,
                   set->values.items + i * model->n_slices, model->n_slices * sizeof(double));
        set->keys.items[n_kept++] = kind;
    }
    set->keys.length = n_kept;
}

MgSeriesSet *mg_series_slice(const MgModel *model, const MgSources *sources,
                             const MgAmountSource *amounts, MgProgress *progress, GError **error)
{
    const uint32_t n_resources = model->trace->n_resources;
    Cutting cutting = {model,
                       sources,
                       amounts,
                       progress,
                       get_max_series(model),
                       .sets = g_new0(MgSeriesSet, n_resources)};
    mg_parallel_for(n_resources, slice_resource, &cutting);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        g_clear_pointer(&cutting.slicers[i], mg_slicer_free);
    if (!mg_progress_check(progress, error) || !check_room(model, cutting.n_series, error)) {
        mg_series_free(model, cutting.sets);
        return NULL;
    }
    return cutting.sets;
}

void mg_series_list_kinds(MgModel *model, MgSeriesSet *sets)
{
    g_autofree uint32_t *kind_of_key = list_kinds(model, sets);
    for (MgResourceId resource = 0; resource < model->trace->n_resources; resource++)
        rekey(&sets[resource], model, kind_of_key);
}

static const MgSeriesSet *get_own_series(const MgModel *model, const MgSeriesSet *sets, MgNodeId id)
{
    static const MgSeriesSet none = {0};
    return mg_model_is_leaf(model, id) ? &sets[model->nodes[id].resource] : &none;
}

static int compare_ids(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Gives each node its sorted kinds, children first, and returns the number of series. */
static size_t plan_series(MgModel *model, const MgSeriesSet *sets)
{
    MG_VECTOR(uint32_t) kinds = {0};
    mg_vector_reserve(&kinds, 1);
    g_autofree MgNodeId *last_user = g_new(MgNodeId, model->n_kinds + 1);
    memset(last_user, 0xFF, model->n_kinds * sizeof *last_user);
    for (MgNodeId id = model->n_nodes; id-- > 0;) {
        MgNode *node = &model->nodes[id];
        if (mg_model_has_one_child(model, id)) {
            node->first_series = node[1].first_series;
            node->n_series = node[1].n_series;
            continue;
        }
        node->first_series = kinds.length;
        const MgSeriesSet *set = get_own_series(model, sets, id);
        for (size_t i = 0; i < set->keys.length; i++)
            mg_vector_push(&kinds, set->keys.items[i]);
        for (MgNodeId child = id + 1; child < node->end; child = model->nodes[child].end) {
            for (uint32_t i = 0; i < model->nodes[child].n_series; i++) {
                const uint32_t kind = kinds.items[model->nodes[child].first_series + i];
                if (last_user[kind] != id)
                    mg_vector_push(&kinds, kind);
                last_user[kind] = id;
            }
        }
        node->n_series = (uint32_t)(kinds.length - node->first_series);
        qsort(kinds.items + node->first_series, node->n_series, sizeof(uint32_t), compare_ids);
    }
    model->series_kinds = kinds.items;
    return kinds.length;
}

static void add_values(double *sum, const double *values, uint32_t n_slices)
{
    for (uint32_t slice = 0; slice < n_slices; slice++)
        sum[slice] += values[slice];
}

/* `place` is scratch memory, one entry per kind. */
static void sum_node(MgModel *model, const MgSeriesSet *sets, MgNodeId id, double **place)
{
    const MgNode *node = &model->nodes[id];
    const uint32_t n_slices = model->n_slices;
    for (size_t series = node->first_series; series < node->first_series + node->n_series;
         series++) {
        place[model->series_kinds[series]] = model->values + series * n_slices;
        memset(model->values + series * n_slices, 0, n_slices * sizeof(double));
    }

    const MgSeriesSet *set = get_own_series(model, sets, id);
    for (size_t i = 0; i < set->keys.length; i++)
        add_values(place[set->keys.items[i]], set->values.items + i * n_slices, n_slices);
    for (MgNodeId child = id + 1; child < node->end; child = model->nodes[child].end) {
        const size_t first = model->nodes[child].first_series;
        for (size_t series = first; series < first + model->nodes[child].n_series; series++)
            add_values(place[model->series_kinds[series]], mg_model_get_values(model, series),
                       n_slices);
    }

    for (size_t series = node->first_series; series < node->first_series + node->n_series;
         series++) {
        double *prefixes = model->prefixes + series * (n_slices + 1);
        prefixes[0] = 0;
        for (uint32_t slice = 0; slice < n_slices; slice++)
            prefixes[slice + 1] = prefixes[slice] + mg_model_get_values(model, series)[slice];
    }
}

bool mg_series_add_up(MgModel *model, const MgSeriesSet *sets, GError **error)
{
    const size_t n_series = plan_series(model, sets);
    if (!check_room(model, n_series, error))
        return false;
    model->values = mg_alloc_large(n_series * model->n_slices, sizeof(double));
    model->prefixes = mg_alloc_large(n_series * (model->n_slices + 1), sizeof(double));
    g_autofree double **place = g_new(double *, model->n_kinds + 1);
    for (MgNodeId node = model->n_nodes; node-- > 0;) {
        if (!mg_model_has_one_child(model, node))
            sum_node(model, sets, node, place);
    }
    return true;
}

void mg_series_free(const MgModel *model, MgSeriesSet *sets)
{
    for (MgResourceId resource = 0; sets != NULL && resource < model->trace->n_resources;
         resource++) {
        g_free(sets[resource].keys.items);
        g_free(sets[resource].values.items);
    }
    g_free(sets);
}
