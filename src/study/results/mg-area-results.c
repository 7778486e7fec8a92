#include "study/results/mg-area-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "compare/mg-cutter.h"
#include "study/results/mg-change-results.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-selection-results.h"

MgReference *mg_reference_new(MgReferenceSort sort, const MgRunScope *pinned)
{
    g_return_val_if_fail(sort < MG_N_REFERENCES && pinned != NULL, NULL);
    return MG_BOX(MgReference, sort, mg_run_scope_copy(pinned));
}

static void *compute_reference(const MgInputs *inputs, GError **error)
{
    return mg_reference_new(mg_count_runs(inputs) > 1 ? MG_REFERENCE_OTHER_RUN : MG_REFERENCE_REST,
                            &(MgRunScope){0});
}

static void reference_free(void *reference)
{
    mg_scope_clear(&((MgReference *)reference)->pinned.scope);
    g_free(reference);
}

const MgResultType mg_reference_result = {
    "reference",
    .reads.results = {&mg_trace_result},
    .compute = compute_reference,
    .free = reference_free,
    .is_of_all_runs = true,
    .is_quick = true,
};

static MgTime measure(const MgTracePart *part)
{
    return mg_scope_get_end(&part->scope, part->trace) - part->scope.from;
}

static double find_mean(const MgExecutions *executions, MgGroup group)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < executions->list.length; i++) {
        const MgExecution *execution = &executions->list.items[i];
        sum += execution->run == group ? (double)execution->duration : 0;
        count += execution->run == group;
    }
    return sum / (double)count;
}

/* By the time in calls, since a thread may have lived through only part of the reference. Samples
 * do not tell that, so they go by the clock. 0 if the reference has nothing. */
static double find_scale(const MgExecutions *executions, const MgTracePart parts[MG_N_GROUPS])
{
    const MgTracePart *part = &parts[MG_GROUP_A];
    const MgTime length = part->takes_rest ? part->trace->duration - measure(part) : measure(part);
    const double reference = find_mean(executions, MG_GROUP_A);
    const double area = find_mean(executions, MG_GROUP_B);
    if (reference == 0 || length == 0)
        return 0;
    return executions->runs[MG_GROUP_A].sample_weight == 0 && area > 0
               ? area / reference
               : (double)measure(&parts[MG_GROUP_B]) / (double)length;
}

static MgDifference *compare_parts(const MgInputs *inputs, const MgTracePart parts[MG_N_GROUPS],
                                   GError **error)
{
    g_autoptr(MgExecutions) executions = mg_executions_take_shape(
        mg_executions_new(parts, MG_N_GROUPS, &(MgDefinition){MG_EXECUTION_AREA}, inputs->progress,
                          error),
        inputs);
    if (executions == NULL)
        return NULL;
    double *scale = &executions->runs[MG_GROUP_A].scale;
    if (parts[MG_GROUP_A].trace == parts[MG_GROUP_B].trace)
        *scale = find_scale(executions, parts);
    g_autoptr(MgGroups) groups =
        mg_groups_new(executions, (const char *[]){*scale > 0 ? NULL : "none", NULL});
    return mg_difference_new(groups);
}

static void *compute_area_difference(const MgInputs *inputs, GError **error)
{
    const MgReference *reference = mg_get_reference(inputs);
    const bool is_across = reference->sort == MG_REFERENCE_OTHER_RUN;
    const bool is_pinned = reference->sort == MG_REFERENCE_PINNED;
    const MgRunId leader = mg_get_leader(inputs);
    const MgInputs *a = MG_IN_RUN(inputs, is_across   ? 0
                                          : is_pinned ? reference->pinned.run
                                                      : leader);
    const MgInputs *b = MG_IN_RUN(inputs, is_across ? mg_run_get_compared(leader) : leader);
    if (is_across && (mg_get_scope(a)->is_beyond || mg_get_scope(b)->is_beyond)) {
        g_set_error(error, MG_ERROR, MG_ERROR_LIMIT, _("The other run has none of this time."));
        return NULL;
    }
    MgTracePart parts[MG_N_GROUPS] = {
        mg_make_trace_part(a, is_pinned ? &reference->pinned.scope : &mg_get_scope(a)->scope),
        mg_make_trace_part(b, &mg_get_scope(b)->scope)};
    parts[MG_GROUP_A].takes_rest = reference->sort == MG_REFERENCE_REST;
    MgDifference *difference = compare_parts(inputs, parts, error);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        mg_scope_clear(&parts[group].scope);
    return difference;
}

const MgResultType mg_area_difference_result = {
    "difference of areas",
    .reads = {{&mg_trace_result, &mg_scope_result, &mg_reference_result, &mg_leader_result},
              {&mg_track_setting, &mg_resource_setting, &mg_hide_resource_setting,
               &mg_invert_setting, &mg_fold_recursion_setting}},
    .compute = compute_area_difference,
    .free = (GDestroyNotify)mg_difference_unref,
    .is_of_all_runs = true,
    .lingers = true,
};
