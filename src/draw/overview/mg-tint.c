#include "draw/overview/mg-tint.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-kind-names.h"
#include "report/mg-describe.h"

#include <math.h>

#define NAME_CHARACTERS 40

/* Runs of different tools spell a kind differently. */
static uint32_t find_kind(const MgModel *model, const char *name)
{
    g_autofree char *wanted = mg_kind_dup_common_name(name);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        g_autofree char *common = mg_kind_dup_common_name(model->kinds[kind].name);
        if (strcmp(common, wanted) == 0)
            return kind;
    }
    return MG_NONE;
}

static void take_means(MgTint *tint, const MgModel *whole)
{
    const MgModel *model = tint->model;
    const double all =
        mg_area_get_basis(whole, (MgArea){0, whole->n_nodes, 0, whole->n_slices - 1}, whole->total);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t kind = 0; kind < whole->n_kinds; kind++)
        g_hash_table_insert(kinds, whole->kinds[kind].name, &whole->kinds[kind]);
    tint->means = g_new0(double, model->n_kinds + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        const MgModelKind *same = g_hash_table_lookup(kinds, model->kinds[kind].name);
        tint->means[kind] = same != NULL ? same->total / all : 0;
    }
    const uint32_t chosen = tint->kind_name != NULL ? find_kind(whole, tint->kind_name) : MG_NONE;
    tint->mean = chosen != MG_NONE         ? whole->kinds[chosen].total / all
                 : tint->kind_name == NULL ? 1 - whole->total / all
                                           : 0;
}

/* Adds each wait to the slices that it covers. */
static void slice_waiting(const MgModel *model, const MgGraph *graph, const MgActor *actor,
                          double *slices)
{
    uint32_t first = 0;
    for (MgStopId id = mg_actor_find_stop(graph, actor, model->bounds[0]); id < actor->end_stop;
         id++) {
        const MgStop *stop = &graph->stops[id];
        const MgTime release = mg_stop_get_release(graph, stop);
        while (first < model->n_slices && model->bounds[first + 1] <= stop->start)
            first++;
        if (first == model->n_slices)
            return;
        for (uint32_t slice = first; slice < model->n_slices && model->bounds[slice] < release;
             slice++)
            slices[slice] += (double)mg_interval_overlap(
                (MgInterval){model->bounds[slice], model->bounds[slice + 1]}, stop->start, release);
    }
}

static double *sum_waiting(const MgModel *model, const MgGraph *graph)
{
    const size_t stride = model->n_slices + 1;
    double *sums = g_new0(double, (model->n_leaves + 1) * stride);
    for (uint32_t leaf = 0; leaf < model->n_leaves; leaf++) {
        const MgActorId actor =
            graph->actor_by_resource[model->nodes[model->leaves[leaf]].resource];
        const double *above = sums + leaf * stride;
        double *row = sums + (leaf + 1) * stride;
        if (actor != MG_NONE)
            slice_waiting(model, graph, &graph->actors[actor], row + 1);
        double own = 0;
        for (size_t slice = 1; slice < stride; slice++) {
            own += row[slice];
            row[slice] = above[slice] + own;
        }
    }
    return sums;
}

MgTint *mg_tint_new(MgColourBy by, const char *kind_name, const MgModel *model,
                    const MgModel *whole, const MgGraph *graph)
{
    g_return_val_if_fail(by != MG_COLOUR_BY_KIND && model != NULL && whole != NULL, NULL);
    g_return_val_if_fail(by != MG_COLOUR_BY_WAITING || graph != NULL, NULL);
    MgTint *tint = MG_BOX(MgTint, by, model, .kind = MG_NONE);
    if (by == MG_COLOUR_BY_WAITING) {
        tint->waiting = mg_graph_has_dependencies(graph) ? sum_waiting(model, graph) : NULL;
        return tint;
    }
    if (kind_name == NULL && by == MG_COLOUR_BY_SHARE)
        kind_name = whole->n_kinds > 0 ? whole->kinds[0].name : "";
    tint->kind_name = g_strdup(kind_name);
    tint->kind = kind_name != NULL ? find_kind(model, kind_name) : MG_NONE;
    take_means(tint, whole);
    return tint;
}

void mg_tint_free(MgTint *tint)
{
    g_free(tint->kind_name);
    g_free(tint->means);
    g_free(tint->waiting);
    g_free(tint);
}

static double measure_waiting(const MgTint *tint, MgArea area)
{
    const MgModel *model = tint->model;
    const MgLeafRun run = mg_area_get_leaves(model, area);
    const MgTime length = model->bounds[area.last_slice + 1] - model->bounds[area.first_slice];
    if (tint->waiting == NULL || length == 0)
        return 0;
    const double *top = tint->waiting + (size_t)run.first * (model->n_slices + 1);
    const double *bottom = tint->waiting + (size_t)run.end * (model->n_slices + 1);
    const double waiting = (bottom[area.last_slice + 1] - bottom[area.first_slice]) -
                           (top[area.last_slice + 1] - top[area.first_slice]);
    return CLAMP(waiting / (double)length / (run.end - run.first), 0, 1);
}

/* How much of the area would have to change kind to be like the mean. Time in no state counts as a
 * kind of its own. */
static double measure_distance(const MgTint *tint, const MgMix *mix, double basis)
{
    double excess = 0;
    for (size_t i = 0; i < mix->amounts.length; i++) {
        const MgAmount amount = mix->amounts.items[i];
        excess += MAX(amount.amount / basis - tint->means[amount.kind], 0);
    }
    return excess + MAX(1 - mix->total / basis - tint->mean, 0);
}

double mg_tint_measure(const MgTint *tint, MgArea area, const MgMix *mix)
{
    if (tint->by == MG_COLOUR_BY_WAITING)
        return measure_waiting(tint, area);
    const double basis = mg_area_get_basis(tint->model, area, mix->total);
    if (tint->kind_name == NULL)
        return measure_distance(tint, mix, basis);
    double share = 0;
    for (size_t i = 0; i < mix->amounts.length; i++)
        share +=
            mix->amounts.items[i].kind == tint->kind ? mix->amounts.items[i].amount / basis : 0;
    return tint->by == MG_COLOUR_BY_SHARE ? share : share - tint->mean;
}

MgRamp mg_tint_get_ramp(const MgTint *tint)
{
    return tint->by == MG_COLOUR_BY_DIFFERENCE && tint->kind_name != NULL ? MG_RAMP_SIGNED
                                                                          : MG_RAMP_RISING;
}

char *mg_tint_format(const MgTint *tint, double value)
{
    if (mg_tint_get_ramp(tint) == MG_RAMP_RISING)
        return mg_text_format_percent(value);
    const unsigned points = (unsigned)lround(100 * fabs(value));
    const char *sign = value < 0 ? "−" : "+";
    /* TRANSLATORS: a sign, and a difference between two percentages. */
    return g_strdup_printf(ngettext("%s%u point", "%s%u points", points), points > 0 ? sign : "",
                           points);
}

char *mg_tint_dup_title(const MgTint *tint)
{
    const bool is_of_time = mg_model_is_of_time(tint->model);
    if (tint->by == MG_COLOUR_BY_WAITING)
        return g_strdup(tint->waiting != NULL ? _("Share of the time spent waiting")
                                              : _("This trace does not show who waits"));
    if (tint->kind_name == NULL)
        return g_strdup(is_of_time ? _("Share of the time spent unlike the run’s mean")
                                   : _("Share of the amount that is unlike the run’s mean"));
    g_autofree char *name = mg_text_dup_shortened(tint->kind_name, NAME_CHARACTERS);
    g_autofree char *mean = mg_text_format_percent(tint->mean);
    if (tint->by == MG_COLOUR_BY_SHARE)
        return g_strdup_printf(
            is_of_time ? _("Share of the time in %s") : _("Share of the amount in %s"), name);
    return g_strdup_printf(is_of_time ? _("Time in %s, against the run’s mean of %s")
                                      : _("Amount in %s, against the run’s mean of %s"),
                           name, mean);
}

const char *mg_tint_get_subject(const MgTint *tint)
{
    return tint->kind_name != NULL            ? tint->kind_name
           : tint->by == MG_COLOUR_BY_WAITING ? _("waiting")
                                              : _("unlike the mean");
}
