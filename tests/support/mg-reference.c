#include "support/mg-reference.h"

#include <math.h>

static size_t get_index(const MgModel *model, MgNodeId node, uint32_t first, uint32_t last)
{
    return ((size_t)node * model->n_slices + first) * model->n_slices + last;
}

/* The cells of one kind, by leaf and slice. */
static double *spread_kind(const MgModel *model, uint32_t kind)
{
    double *cells = g_new0(double, (size_t)model->nodes[0].n_leaves * model->n_slices);
    for (MgNodeId id = 0; id < model->n_nodes; id++) {
        const MgNode *node = &model->nodes[id];
        for (size_t series = node->first_series; series < node->first_series + node->n_series;
             series++) {
            if (mg_model_is_leaf(model, id) && model->series_kinds[series] == kind)
                memcpy(cells + (size_t)node->first_leaf * model->n_slices,
                       mg_model_get_values(model, series), model->n_slices * sizeof(double));
        }
    }
    return cells;
}

/* Adds the gain and loss of merging `height` leaves by `width` slices, from `corner`. */
static void add_set(MgReferenceAnswer *outcome, const double *corner, size_t stride, size_t height,
                    size_t width)
{
    long double sum = 0;
    for (size_t i = 0; i < height * width; i++)
        sum += corner[i / width * stride + i % width];
    for (size_t i = 0; i < height * width; i++) {
        const long double value = corner[i / width * stride + i % width];
        if (value > 0) {
            outcome->gain += value * log2l(sum / value);
            outcome->loss += value * log2l(value * (long double)(height * width) / sum);
        }
    }
}

static void add_area(const MgReferenceSolver *reference, const double *cells, MgNodeId id,
                     uint32_t first, uint32_t last)
{
    const MgModel *model = reference->model;
    const MgNode *node = &model->nodes[id];
    const size_t stride = model->n_slices;
    const double *corner = cells + node->first_leaf * stride + first;
    MgReferenceAnswer *outcome = &reference->areas[get_index(model, id, first, last)];
    if (reference->mode == MG_MODE_SPACETIME)
        add_set(outcome, corner, stride, node->n_leaves, last - first + 1);
    for (size_t leaf = 0; reference->mode == MG_MODE_TIME && leaf < node->n_leaves; leaf++)
        add_set(outcome, corner + leaf * stride, stride, 1, last - first + 1);
    for (size_t slice = 0; reference->mode == MG_MODE_SPACE && slice <= last - first; slice++)
        add_set(outcome, corner + slice, stride, node->n_leaves, 1);
}

static bool is_admissible(const MgReferenceSolver *reference, MgNodeId node, uint32_t first,
                          uint32_t last)
{
    if (reference->mode == MG_MODE_SPACE)
        return first == 0 && last + 1 == reference->model->n_slices;
    return first <= last && (reference->mode == MG_MODE_SPACETIME || node == 0);
}

void mg_reference_init(MgReferenceSolver *reference, const MgModel *model, MgQualityOptions options)
{
    const MgMode mode = options.mode;
    const bool is_raw = options.is_raw;
    const size_t n_slices = model->n_slices;
    const size_t count = get_index(model, model->n_nodes, 0, 0);
    *reference = (MgReferenceSolver){model, mode, g_new0(MgReferenceAnswer, count)};
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        g_autofree double *cells = spread_kind(model, kind);
        for (size_t i = 0; i < count; i++) {
            if (is_admissible(reference, i / n_slices / n_slices, i / n_slices % n_slices,
                              i % n_slices))
                add_area(reference, cells, i / n_slices / n_slices, i / n_slices % n_slices,
                         i % n_slices);
        }
    }
    for (size_t i = 0; i < count && options.complexity == MG_COMPLEXITY_COUNT; i++) {
        const long double n_leaves =
            mode == MG_MODE_TIME ? 1 : model->nodes[i / n_slices / n_slices].n_leaves;
        const long double length =
            (long double)(i % n_slices) - (long double)(i / n_slices % n_slices) + 1;
        reference->areas[i].gain = n_leaves * (mode == MG_MODE_SPACE ? 1 : length) - 1;
    }
    const MgReferenceAnswer whole = reference->areas[n_slices - 1];
    for (size_t i = 0; i < count; i++) {
        reference->areas[i].gain /=
            !is_raw && whole.gain >
                           (options.complexity == MG_COMPLEXITY_COUNT ? 0 : 1e-15 * model->total)
                ? whole.gain
                : 1;
        reference->areas[i].loss /= !is_raw && whole.loss > 1e-15 * model->total ? whole.loss : 1;
    }
}

void mg_reference_clear(MgReferenceSolver *reference)
{
    g_free(reference->areas);
}

static MgReferenceAnswer add_part(const MgReferenceSolver *reference, MgReferenceAnswer outcome,
                                  MgNodeId node, uint32_t first, uint32_t last)
{
    const MgReferenceAnswer *area =
        &reference->areas[get_index(reference->model, node, first, last)];
    return (MgReferenceAnswer){outcome.gain + area->gain, outcome.loss + area->loss,
                               outcome.n_parts + 1};
}

MgReferenceAnswer mg_reference_measure(const MgReferenceSolver *reference,
                                       const MgPartition *partition)
{
    const MgModel *model = reference->model;
    const size_t n_cells = (size_t)model->nodes[0].n_leaves * model->n_slices;
    g_autofree uint32_t *cover = g_new0(uint32_t, n_cells);
    MgReferenceAnswer outcome = {0};
    for (const MgPart *part = partition->parts; part < partition->parts + partition->merit.n_parts;
         part++) {
        const MgNode *node = &model->nodes[part->node];
        g_assert_true(is_admissible(reference, part->node, part->first_slice, part->last_slice));
        outcome = add_part(reference, outcome, part->node, part->first_slice, part->last_slice);
        for (size_t leaf = node->first_leaf; leaf < node->first_leaf + node->n_leaves; leaf++) {
            for (uint32_t slice = part->first_slice; slice <= part->last_slice; slice++)
                cover[leaf * model->n_slices + slice]++;
        }
    }
    for (size_t cell = 0; cell < n_cells; cell++)
        g_assert_cmpuint(cover[cell], ==, 1);
    return outcome;
}

/* `covered` has a bit per cell. Each part whose corner is the first free cell is tried in turn. */
static void tile(const MgReferenceSolver *reference, uint32_t covered, MgReferenceAnswer so_far,
                 MgOutcomes *outcomes)
{
    const MgModel *model = reference->model;
    const uint32_t corner = (uint32_t)__builtin_ctz(~covered);
    if (corner == model->nodes[0].n_leaves * model->n_slices) {
        mg_vector_push(outcomes, so_far);
        return;
    }
    const uint32_t first = corner % model->n_slices;
    for (MgNodeId id = 0; id < model->n_nodes; id++) {
        const MgNode *node = &model->nodes[id];
        if (node->first_leaf != corner / model->n_slices ||
            (id > 0 && mg_model_has_one_child(model, node->parent)))
            continue;
        uint32_t cells = 0;
        for (uint32_t last = first; last < model->n_slices; last++) {
            for (uint32_t leaf = node->first_leaf; leaf < node->first_leaf + node->n_leaves; leaf++)
                cells |= 1U << (leaf * model->n_slices + last);
            if ((cells & covered) == 0 && is_admissible(reference, id, first, last))
                tile(reference, covered | cells, add_part(reference, so_far, id, first, last),
                     outcomes);
        }
    }
}

MgOutcomes mg_reference_enumerate(const MgReferenceSolver *reference)
{
    MgOutcomes outcomes = {0};
    g_assert_cmpuint((size_t)reference->model->nodes[0].n_leaves * reference->model->n_slices, <,
                     32);
    tile(reference, 0, (MgReferenceAnswer){0}, &outcomes);
    return outcomes;
}

MgReferenceAnswer mg_outcomes_find_best(const MgOutcomes *outcomes, double p, double tolerance)
{
    MgReferenceAnswer best = outcomes->items[0];
    for (size_t i = 1; i < outcomes->length; i++)
        best = mg_outcome_score(outcomes->items[i], p) > mg_outcome_score(best, p)
                   ? outcomes->items[i]
                   : best;
    for (size_t i = 0; i < outcomes->length; i++) {
        if (mg_outcome_score(outcomes->items[i], p) >= mg_outcome_score(best, p) - tolerance)
            best.n_parts = MIN(best.n_parts, outcomes->items[i].n_parts);
    }
    return best;
}

static long double search_area(const MgReferenceSolver *reference, const long double *best,
                               double p, MgNodeId id, uint32_t first, uint32_t last)
{
    const MgModel *model = reference->model;
    long double score =
        is_admissible(reference, id, first, last)
            ? mg_outcome_score(reference->areas[get_index(model, id, first, last)], p)
            : -INFINITY;
    for (uint32_t cut = first; cut < last; cut++)
        score = fmaxl(score, best[get_index(model, id, first, cut)] +
                                 best[get_index(model, id, cut + 1, last)]);
    long double children = mg_model_is_leaf(model, id) ? -INFINITY : 0;
    for (MgNodeId child = id + 1; child < model->nodes[id].end; child = model->nodes[child].end)
        children += best[get_index(model, child, first, last)];
    return fmaxl(score, children);
}

long double mg_reference_search(const MgReferenceSolver *reference, double p)
{
    const MgModel *model = reference->model;
    g_autofree long double *best = g_new0(long double, get_index(model, model->n_nodes, 0, 0));
    for (MgNodeId id = model->n_nodes; id-- > 0;) {
        for (uint32_t first = model->n_slices; first-- > 0;) {
            for (uint32_t last = first; last < model->n_slices; last++)
                best[get_index(model, id, first, last)] =
                    search_area(reference, best, p, id, first, last);
        }
    }
    return best[model->n_slices - 1];
}
