#include "compare/mg-run-changes.h"

#include "aggregate/mg-area.h"
#include "base/mg-i18n.h"
#include "derive/mg-kind-names.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    MgRunChanges *changes;
    MgModel *models[2]; /* of the scopes; NULL for one that is empty */
    uint32_t *rows[2];  /* by the model's kind: its row in the table of kinds */
    double *deltas;     /* by that row, for the resource under way */
    MgMix mix;
} Comparer;

static void list_kinds(Comparer *comparer)
{
    MgRunChanges *changes = comparer->changes;
    MgStrings names = {0};
    for (int run = 0; run < 2; run++) {
        const MgModel *model = comparer->models[run];
        comparer->rows[run] = g_new0(uint32_t, model != NULL ? model->n_kinds + 1 : 1);
        for (uint32_t kind = 0; model != NULL && kind < model->n_kinds; kind++) {
            g_autofree char *common = mg_kind_dup_common_name(model->kinds[kind].name);
            const uint32_t index = comparer->rows[run][kind] =
                mg_strings_intern(&names, mg_span(common));
            mg_vector_cover(&changes->tables[MG_BY_KIND], index,
                            (MgRunChange){.resources = {MG_NONE, MG_NONE}});
            MgRunChange *row = &changes->tables[MG_BY_KIND].items[index];
            row->names[run] =
                row->names[run] != NULL ? row->names[run] : g_strdup(model->kinds[kind].name);
            row->totals[run] += model->kinds[kind].total;
            row->amounts[run] = row->totals[run] / MAX(changes->n_resources[run], 1);
            row->weight = fabs(row->amounts[1] - row->amounts[0]);
        }
    }
    comparer->deltas = g_new0(double, mg_strings_count(&names) + 1);
    mg_strings_clear(&names);
}

static void fill_mix(Comparer *comparer, int run, MgResourceId resource)
{
    const MgModel *model = comparer->models[run];
    const MgNodeId leaf =
        model != NULL && resource != MG_NONE ? model->leaf_of_resource[resource] : MG_NONE;
    if (leaf != MG_NONE)
        mg_mix_fill(&comparer->mix, model, (MgArea){leaf, leaf + 1, 0, model->n_slices - 1});
    else
        comparer->mix.amounts.length = 0;
}

static void add_resource(Comparer *comparer, MgResourceId in_a, MgResourceId in_b)
{
    MgRunChange row = {.resources = {in_a, in_b}};
    MG_VECTOR(uint32_t) touched = {0};
    for (int run = 0; run < 2; run++) {
        fill_mix(comparer, run, row.resources[run]);
        for (size_t i = 0; i < comparer->mix.amounts.length; i++) {
            const MgAmount amount = comparer->mix.amounts.items[i];
            mg_vector_push(&touched, comparer->rows[run][amount.kind]);
            comparer->deltas[mg_vector_last(&touched)] += run == 0 ? -amount.amount : amount.amount;
            row.totals[run] = row.amounts[run] += amount.amount;
        }
        if (comparer->mix.amounts.length > 0)
            row.names[run] = mg_trace_dup_path(comparer->models[run]->trace, row.resources[run]);
    }
    for (size_t i = 0; i < touched.length; i++) {
        const MgRunChange *kind = &comparer->changes->tables[MG_BY_KIND].items[touched.items[i]];
        const double delta = comparer->deltas[touched.items[i]];
        comparer->deltas[touched.items[i]] = 0;
        row.weight += fabs(delta);
        if (fabs(delta) > fabs(row.kind_change)) {
            row.kind = kind->names[kind->names[0] == NULL];
            row.kind_change = delta;
        }
    }
    if (touched.length > 0)
        mg_vector_push(&comparer->changes->tables[MG_BY_RESOURCE], row);
    g_free(touched.items);
}

static MgResourceId get_resource(const MgModel *model, uint32_t leaf)
{
    return leaf != MG_NONE ? model->nodes[model->leaves[leaf]].resource : MG_NONE;
}

static void list_resources(Comparer *comparer, const MgRunPair *pair)
{
    g_autofree uint32_t *matches = mg_run_pair_match_leaves(pair);
    g_autofree bool *is_matched = g_new0(bool, pair->other->n_leaves + 1);
    for (uint32_t leaf = 0; leaf < pair->own->n_leaves; leaf++) {
        add_resource(comparer, get_resource(pair->own, leaf),
                     get_resource(pair->other, matches[leaf]));
        is_matched[MIN(matches[leaf], pair->other->n_leaves)] = true;
    }
    for (uint32_t leaf = 0; leaf < pair->other->n_leaves; leaf++) {
        if (!is_matched[leaf])
            add_resource(comparer, MG_NONE, get_resource(pair->other, leaf));
    }
}

/* A resource that one run lacks has not changed, so it follows those that both have. */
static int compare_rows(const void *first, const void *second)
{
    const MgRunChange *a = first;
    const MgRunChange *b = second;
    const bool a_is_alone = (a->resources[0] == MG_NONE) != (a->resources[1] == MG_NONE);
    const bool b_is_alone = (b->resources[0] == MG_NONE) != (b->resources[1] == MG_NONE);
    if (a_is_alone != b_is_alone)
        return a_is_alone ? 1 : -1;
    return a->weight != b->weight
               ? (a->weight > b->weight ? -1 : 1)
               : strcmp(a->names[a->names[0] == NULL], b->names[b->names[0] == NULL]);
}

static MgModel *sum_up(const MgModel *whole, const MgModelOptions *given, uint32_t *n_resources,
                       MgProgress *progress, GError **error)
{
    MgModelOptions options = *given;
    options.n_slices = 1;
    options.hierarchy = MG_HIERARCHY_TRACE;

    for (uint32_t leaf = 0; leaf < whole->n_leaves; leaf++)
        *n_resources += mg_scope_has(&options.scope, get_resource(whole, leaf));
    return mg_model_new(whole->trace, &options, progress, error);
}

MgRunChanges *mg_run_changes_new(const MgRunPair *pair, const MgModelOptions *const options[2],
                                 MgProgress *progress, GError **error)
{
    g_autoptr(MgRunChanges) changes = g_new0(MgRunChanges, 1);
    changes->measure = pair->own->measure;
    if (pair->own->measure != pair->other->measure) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s and %s do not measure the same thing. Choose a measure that both have."),
                    pair->own->trace->name, pair->other->trace->name);
        return NULL;
    }
    Comparer comparer = {changes};
    bool is_sound = true;
    for (int run = 0; run < 2 && is_sound; run++) {
        if (options[run] != NULL)
            comparer.models[run] = sum_up(run == 0 ? pair->own : pair->other, options[run],
                                          &changes->n_resources[run], progress, error);
        is_sound = options[run] == NULL || comparer.models[run] != NULL;
    }
    list_kinds(&comparer);
    list_resources(&comparer, pair);
    for (int i = 0; i < 2; i++) {
        if (changes->tables[i].length > 1)
            qsort(changes->tables[i].items, changes->tables[i].length, sizeof(MgRunChange),
                  compare_rows);
        g_clear_pointer(&comparer.models[i], mg_model_unref);
        g_free(comparer.rows[i]);
    }
    g_free(comparer.deltas);
    mg_mix_clear(&comparer.mix);
    return is_sound ? g_steal_pointer(&changes) : NULL;
}

void mg_run_changes_free(MgRunChanges *changes)
{
    for (MgStatsTable table = 0; table < MG_N_STATS_TABLES; table++) {
        for (size_t i = 0; i < changes->tables[table].length; i++) {
            g_free(changes->tables[table].items[i].names[0]);
            g_free(changes->tables[table].items[i].names[1]);
        }
        g_free(changes->tables[table].items);
    }
    g_free(changes);
}
