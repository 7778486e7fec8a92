/* Causes as findings, and which of the model's findings still say something beside them. */
#include "findings/mg-findings-private.h"

/* An episode matters if its change in waiting comes to this share of the range; or if it is this
 * sharp, as a share of its own time, and lasts this share of the range. */
#define LEAST_COST 0.02
#define SHARP_CHANGE 0.2
#define LEAST_SHARP_LENGTH 0.025
/* A phase of less than this share, at either end of the run, is its start or its end. */
#define MOST_EDGE_SHARE 0.08
#define LEAST_PHASE_CHANGE 0.1
/* Resources that work this share more or less than their peers differ in more than where they wait.
 */
#define LEAST_WORK_DIFFERENCE 0.12

static MgFinding make_finding(const MgModel *model, const MgCauses *causes,
                              const MgSuspect *suspect)
{
    MgFinding finding = {MG_FINDING_CAUSE, .shift = {MG_NONE}, .others = {MG_NONE},
                         .suspect = suspect};
    g_auto(MgScope) scope = {0};
    if (suspect != NULL) {
        const MgResourceSet set = mg_resource_set_new(model->trace);
        for (size_t i = 0; i < suspect->actors.length; i++)
            mg_resource_set_add(&set, causes->graph->actors[suspect->actors.items[i]].resource);
        mg_scope_take_resources(&scope, set);
    }
    mg_model_find_leaves(model, &scope, &finding.leaves);
    mg_finding_set_span(&finding, model, suspect != NULL ? suspect->span : causes->range);
    return finding;
}

static void add_trend(const MgModel *model, const MgCauses *causes, const MgSuspect *suspect,
                      MgCandidates *found)
{
    MgFinding finding = make_finding(model, causes, suspect);
    finding.sort = MG_FINDING_TREND;
    finding.growth = suspect != NULL ? suspect->growth : causes->growth;
    mg_finding_set_span(&finding, model, causes->range);
    if (finding.growth.n_steps > 0 && finding.leaves.length > 0)
        mg_vector_push(found, finding);
    else
        mg_finding_clear(&finding);
}

void mg_find_causes(const MgModel *model, const MgCauses *causes, MgCandidates *found)
{
    for (size_t i = 0; i < causes->list.length; i++) {
        const MgSuspect *suspect = &causes->list.items[i];
        MgFinding finding = make_finding(model, causes, suspect);
        finding.sort =
            suspect->standing != MG_STANDING_CAUSE ? MG_FINDING_OUTLIER : MG_FINDING_CAUSE;
        finding.score = (double)suspect->gain / (double)(causes->range.to - causes->range.from);
        /* It costs nothing as the run stands. */
        finding.score *= suspect->standing != MG_STANDING_HIDDEN;
        finding.repeats = suspect->repeats > 1 ? suspect->repeats : 0;
        /* The model's filters may have left it out. */
        if (finding.leaves.length > 0)
            mg_vector_push(found, finding);
    }
    for (size_t i = 0; i < causes->list.length && causes->growth.n_steps == 0; i++)
        add_trend(model, causes, &causes->list.items[i], found);
    add_trend(model, causes, NULL, found);
}

/* The share of the time that some leaves spend in calls that may wait. */
static double measure_calls(const MgLeafRuns *leaves, const MgModel *model, const bool *is_call,
                            MgSliceRun slices, MgSliceRun hole)
{
    double rate = 0;
    for (uint32_t kind = 0; kind < model->n_kinds; kind++)
        rate += is_call[kind] ? mg_leaves_measure_rate(leaves, model, kind, slices, hole) : 0;
    return rate * model->n_slices / (double)(model->bounds[model->n_slices] - model->bounds[0]);
}

static bool *list_call_kinds(const MgModel *model, const MgGraph *graph)
{
    bool *is_call = g_new0(bool, model->n_kinds + 1);
    for (uint32_t kind = 0; kind < model->n_kinds; kind++) {
        const MgKindId own =
            mg_strings_find(&graph->trace->kinds, mg_span(model->kinds[kind].name));
        is_call[kind] = own != MG_NONE && graph->is_stop_kind[own];
    }
    return is_call;
}

/* `reach` widens the span of the other. */
static bool lies_in(MgInterval span, MgInterval other, MgTime reach)
{
    const MgInterval wide = {other.from - reach, other.to + reach};
    return 2 * mg_interval_overlap(wide, span.from, span.to) >= span.to - span.from;
}

static bool shares_leaves(const MgFinding *cause, const MgLeafRuns *leaves)
{
    for (size_t i = 0; i < leaves->length; i++) {
        if (mg_finding_count_leaves_in(cause, leaves->items[i]) > 0)
            return true;
    }
    return false;
}

/* Whether an outlier is a few culprits again, or their neighbours set against them. */
static bool echoes_cause(const MgFinding *outlier, const MgModel *model,
                         const MgCandidates *leading)
{
    const MgLeafRun all = {0, model->n_leaves};
    for (const MgFinding *cause = leading->items; cause < leading->items + leading->length;
         cause++) {
        if ((cause->suspect != NULL && cause->suspect->standing == MG_STANDING_CROWD
                 ? 2 * mg_finding_count_leaves_in(outlier, all) >
                       mg_finding_count_leaves_in(cause, all)
                 : mg_finding_count_leaves_in(cause, all) <= MAX(model->n_leaves / 4, 1)) &&
            (shares_leaves(cause, &outlier->leaves) || shares_leaves(cause, &outlier->peers)))
            return true;
    }
    return false;
}

bool mg_finding_adds_to_causes(const MgFinding *finding, const MgModel *model,
                               const MgCauses *causes, const MgCandidates *leading)
{
    /* A model of waits or delays shows nothing that the causes have not weighed. */
    if (mg_measure_needs_amounts(model->measure))
        return false;
    g_autofree bool *is_call = list_call_kinds(model, causes->graph);
    const MgSliceRun none = {0};
    const bool is_outlier = finding->sort == MG_FINDING_OUTLIER;
    const double calls = measure_calls(&finding->leaves, model, is_call, finding->unusual, none);
    const double usual_calls =
        is_outlier
            ? measure_calls(&finding->peers, model, is_call, finding->usual, none)
            : measure_calls(&finding->leaves, model, is_call, finding->usual, finding->unusual);
    const double change = fabs(calls - usual_calls);
    const bool is_of_work = !is_call[finding->shift.kind];
    if (is_outlier && echoes_cause(finding, model, leading))
        return false;
    if (is_outlier)
        return change >= LEAST_WORK_DIFFERENCE * (1 - MIN(calls, usual_calls)) ||
               (is_of_work && fabs(finding->shift.rate - finding->shift.usual) >
                                  SHARP_CHANGE * MAX(finding->shift.rate, finding->shift.usual));

    const MgTime range = causes->range.to - causes->range.from;
    for (const MgFinding *cause = leading->items; cause < leading->items + leading->length;
         cause++) {
        const MgInterval felt = {
            cause->span.from,
            MAX(cause->span.to, cause->suspect != NULL ? cause->suspect->felt_until : 0)};
        if (lies_in(finding->span, felt, range / 50) && (!is_of_work || change >= LEAST_COST))
            return false;
    }
    const double length = (double)(finding->unusual.end - finding->unusual.first) / model->n_slices;
    const double slice = (double)range / model->n_slices;
    const double sharpness =
        MAX(change, is_of_work ? fabs(finding->shift.rate - finding->shift.usual) / slice : 0);
    const double breadth =
        (double)mg_finding_count_leaves_in(finding, (MgLeafRun){0, model->n_leaves}) /
        model->n_leaves;
    /* What recurs and is no cause is the program's own rhythm. */
    if (finding->repeats > 0)
        return sharpness * length * breadth >= LEAST_COST;
    if (finding->sort == MG_FINDING_PHASE_CHANGE)
        return sharpness >= LEAST_PHASE_CHANGE && sharpness * breadth >= LEAST_COST &&
               finding->first_slice >= MOST_EDGE_SHARE * model->n_slices &&
               finding->last_slice < (1 - MOST_EDGE_SHARE) * model->n_slices;
    return finding->sort == MG_FINDING_TREND || sharpness * length >= LEAST_COST ||
           (sharpness >= SHARP_CHANGE && length >= LEAST_SHARP_LENGTH);
}
