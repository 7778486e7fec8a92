#include "aggregate/mg-series.h"

#include "aggregate/mg-slicer.h"
#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    MgModel *model;
    const MgSources *sources;
    MgProgress *progress;
    size_t max_series;
    atomic_size_t n_series;
    MgSeriesSet *sets; /* by node; the leaves' are used */
    MgSlicer *slicers[MG_MAX_THREADS];
    uint32_t *kind_of_key;
} Filling;

static void slice_leaf(size_t node, uint32_t worker, void *data)
{
    Filling *filling = data;
    const MgModel *model = filling->model;
    if (!mg_model_is_leaf(model, (MgNodeId)node) || filling->n_series > filling->max_series ||
        mg_progress_is_cancelled(filling->progress))
        return;
    mg_progress_set(filling->progress, (double)node / model->n_nodes);
    if (filling->slicers[worker] == NULL)
        filling->slicers[worker] = mg_slicer_new(model, filling->max_series);
    MgSlicer *slicer = filling->slicers[worker];

    const MgLane *lanes = model->trace->records[mg_measure_get_record_type(model->measure)].lanes;
    const size_t *starts = filling->sources->starts + model->nodes[node].resource;
    for (size_t i = starts[0]; i < starts[1]; i++) {
        if (model->measure == MG_MEASURE_TABLE)
            mg_slicer_add_cell(slicer, &model->trace->table.cells[filling->sources->items[i]]);
        else
            mg_slicer_add_lane(slicer, &lanes[filling->sources->items[i]]);
    }
    filling->sets[node] = mg_slicer_steal(slicer);
    filling->n_series += filling->sets[node].keys.length + mg_slicer_is_full(slicer);
}

typedef struct {
    MgModelKind kind;
    uint32_t key;
} KeyedKind;

static int compare_kinds(const void *first, const void *second)
{
    const MgModelKind *a = &((const KeyedKind *)first)->kind;
    const MgModelKind *b = &((const KeyedKind *)second)->kind;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return strcmp(a->name, b->name);
}

static MgModelKind describe_key(const MgTrace *trace, uint32_t key, double total)
{
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    if (key < n_kinds)
        return (MgModelKind){g_strdup(mg_strings_get(&trace->kinds, key)), trace->kind_colours[key],
                             total};
    /* Not translated: the name goes into tables that scripts read. */
    return (MgModelKind){
        g_strconcat(mg_strings_get(&trace->kinds, key - n_kinds), " (negative)", NULL), MG_NONE,
        total};
}

static void list_kinds(Filling *filling)
{
    MgModel *model = filling->model;
    const uint32_t n_keys = 2 * mg_strings_count(&model->trace->kinds);
    g_autofree double *totals = g_new0(double, n_keys + 1);
    g_autofree bool *is_used = g_new0(bool, n_keys + 1);
    for (const MgSeriesSet *set = filling->sets; set < filling->sets + model->n_nodes; set++) {
        for (size_t i = 0; i < set->keys.length; i++) {
            is_used[set->keys.items[i]] = true;
            for (uint32_t slice = 0; slice < model->n_slices; slice++)
                totals[set->keys.items[i]] += set->values.items[i * model->n_slices + slice];
        }
    }

    g_autofree KeyedKind *keyed = g_new(KeyedKind, n_keys + 1);
    for (uint32_t key = 0; key < n_keys; key++) {
        if (is_used[key])
            keyed[model->n_kinds++] =
                (KeyedKind){describe_key(model->trace, key, totals[key]), key};
    }
    qsort(keyed, model->n_kinds, sizeof *keyed, compare_kinds);
    model->kinds = g_new(MgModelKind, model->n_kinds);
    filling->kind_of_key = g_new(uint32_t, n_keys + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        model->kinds[kind] = keyed[kind].kind;
        model->total += keyed[kind].kind.total;
        filling->kind_of_key[keyed[kind].key] = kind;
    }
}

static int compare_ids(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Gives each node its sorted kinds, children first, and returns the number of series. */
static size_t plan_series(const Filling *filling)
{
    MgModel *model = filling->model;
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
        for (size_t i = 0; i < filling->sets[id].keys.length; i++)
            mg_vector_push(&kinds, filling->kind_of_key[filling->sets[id].keys.items[i]]);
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
static void sum_node(const Filling *filling, MgNodeId id, double **place)
{
    MgModel *model = filling->model;
    const MgNode *node = &model->nodes[id];
    const uint32_t n_slices = model->n_slices;
    for (size_t series = node->first_series; series < node->first_series + node->n_series;
         series++) {
        place[model->series_kinds[series]] = model->values + series * n_slices;
        memset(model->values + series * n_slices, 0, n_slices * sizeof(double));
    }

    const MgSeriesSet *set = &filling->sets[id];
    for (size_t i = 0; i < set->keys.length; i++)
        add_values(place[filling->kind_of_key[set->keys.items[i]]],
                   set->values.items + i * n_slices, n_slices);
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

static bool check_room(const Filling *filling, size_t n_series, GError **error)
{
    if (n_series <= filling->max_series)
        return true;
    g_autofree char *budget = g_format_size(mg_memory_get_budget());
    return mg_fail(error, MG_ERROR_LIMIT,
                   _("%s: a model of %u slices needs more than %s of memory. Choose fewer slices "
                     "(--slices)."),
                   filling->model->trace->name, filling->model->n_slices, budget);
}

static bool fill(Filling *filling, GError **error)
{
    MgModel *model = filling->model;
    mg_parallel_for(model->n_nodes, slice_leaf, filling);
    if (!mg_progress_check(filling->progress, error) ||
        !check_room(filling, filling->n_series, error))
        return false;
    list_kinds(filling);
    const size_t n_series = plan_series(filling);
    if (!check_room(filling, n_series, error))
        return false;

    model->values = mg_alloc_large(n_series * model->n_slices, sizeof(double));
    model->prefixes = mg_alloc_large(n_series * (model->n_slices + 1), sizeof(double));
    g_autofree double **place = g_new(double *, model->n_kinds + 1);
    for (MgNodeId node = model->n_nodes; node-- > 0;) {
        if (!mg_model_has_one_child(model, node))
            sum_node(filling, node, place);
    }
    return true;
}

bool mg_model_fill_series(MgModel *model, const MgSources *sources, MgProgress *progress,
                          GError **error)
{
    /* Each series is held three times: as sliced, as values and as prefixes. */
    Filling filling = {model, sources, progress,
                       mg_memory_get_budget() / (3 * sizeof(double) * (model->n_slices + 1))};
    filling.sets = g_new0(MgSeriesSet, model->n_nodes);
    const bool done = fill(&filling, error);

    for (MgNodeId node = 0; node < model->n_nodes; node++) {
        g_free(filling.sets[node].keys.items);
        g_free(filling.sets[node].values.items);
    }
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        g_clear_pointer(&filling.slicers[i], mg_slicer_free);
    g_free(filling.sets);
    g_free(filling.kind_of_key);
    return done;
}
