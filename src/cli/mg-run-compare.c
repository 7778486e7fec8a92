/* The steps that the commands which compare have in common. */
#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "workspace/mg-comparison.h"

static bool load_calls(MgRun *run, GError **error)
{
    if (!mg_run_load(run, error))
        return false;
    if (mg_trace_is_table(run->trace) && run->arguments.has_range)
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("%s has no clock, so it cannot be cut to a range. Leave out --from and --to."),
            run->trace->name);
    MgTracePart source = mg_choices_make_source(run->choices, run->trace, &(MgScope){0});
    mg_scope_clear(&source.scope);
    if (source.track != NULL || run->choices->model.track == NULL)
        return true;
    g_autofree char *track = mg_text_dup_excerpt(mg_span(run->choices->model.track));
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no calls on a track “%s”. “margay-cli dump” names its tracks."),
                   run->trace->name, track);
}

MgExecutions *mg_run_find_executions(MgRun *run, GError **error)
{
    if (!load_calls(run, error))
        return NULL;
    /* A workspace's zoom is the overview's alone. */
    if (!run->arguments.has_range)
        mg_scope_clear(&run->choices->model.scope);
    return mg_choices_find_executions(run->choices, run->trace,
                                      run->other != NULL ? run->other->trace : NULL, run->progress,
                                      error);
}

static MgModel *slice_whole(const MgRun *run, GError **error)
{
    MgModelOptions options = run->choices->model;
    options.scope = (MgScope){0};
    return mg_model_new(run->trace, &options, run->progress, error);
}

bool mg_run_align(MgRun *run, MgModel **a_whole, MgModel **b_whole, GError **error)
{
    *a_whole = mg_run_load(run, error) ? slice_whole(run, error) : NULL;
    *b_whole = *a_whole != NULL ? slice_whole(run->other, error) : NULL;
    if (*b_whole == NULL || mg_scope_equal(&run->choices->model.scope, &(MgScope){0}))
        return *b_whole != NULL;
    const MgRunPair pair = {*a_whole, *b_whole, false, run->choices->compare.alignment};
    g_autofree uint32_t *matches = mg_run_pair_match_leaves(&pair);
    MgScope *scope = &run->other->choices->model.scope;
    if (!mg_run_pair_map_scope(&pair, matches, &run->choices->model.scope, scope))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has none of that time. Widen the range, or use --stretch or --shift."),
                       run->other->trace->name);

    return true;
}

static MgDifference *compare_areas(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_autoptr(MgModel) a_whole = NULL;
    g_autoptr(MgModel) b_whole = NULL;
    if (!load_calls(run, error) ||
        (run->other != NULL && !mg_run_align(run, &a_whole, &b_whole, error)))
        return NULL;
    if (MAX(run->choices->model.scope.from, arguments->reference.from) >=
        MAX(run->trace->duration, 1)) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("%s ends before that range begins. Choose an earlier one."),
                    run->trace->name);
        return NULL;
    }
    /* Of two runs, the first is always A. */
    const MgRun *second = run->other != NULL ? run->other : run;
    g_auto(MgAreaPair) areas = {mg_trace_ref(second->trace),
                                .reference_trace = mg_trace_ref(run->trace),
                                .takes_rest = arguments->against == MG_AGAINST_REST};
    mg_scope_assign(&areas.scope, &second->choices->model.scope);
    mg_scope_assign(&areas.reference, &run->choices->model.scope);
    if (arguments->against == MG_AGAINST_RANGE) {
        areas.reference.from = arguments->reference.from;
        areas.reference.to = arguments->reference.to;
    }
    if (arguments->reference_resources != NULL) {
        mg_scope_filter(&areas.scope, run->trace, run->choices->model.resources, NULL);
        mg_scope_filter(&areas.reference, run->trace,
                        (const char *[]){arguments->reference_resources, NULL}, NULL);
        mg_choices_set(run->choices, MG_SET_RESOURCE, NULL, NULL);
    }
    return mg_choices_compare_areas(run->choices, &areas, run->progress, error);
}

MgDifference *mg_run_compare(MgRun *run, bool wants_two, GError **error)
{
    if (run->arguments.against != MG_AGAINST_NOTHING)
        return compare_areas(run, error);
    g_autoptr(MgExecutions) executions = mg_run_find_executions(run, error);
    if (executions == NULL)
        return NULL;
    const char *const *texts = run->choices->compare.filters;
    g_autoptr(MgGroups) groups = mg_groups_new(executions, texts, wants_two);
    /* A typing error in a filter must not pass for a run without regressions. */
    const bool is_chosen = texts[MG_GROUP_A] != NULL || texts[MG_GROUP_B] != NULL;
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        if (groups->counts[group] == 0 && is_chosen &&
            groups->filters[group].sort != MG_FILTER_NONE) {
            g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                        group == MG_GROUP_A ? _("%s has no execution for group A. Change --a; "
                                                "“margay-cli executions” lists them.")
                                            : _("%s has no execution for group B. Change --b; "
                                                "“margay-cli executions” lists them."),
                        executions->runs[MIN(group, executions->n_runs - 1)].trace->name);
            return NULL;
        }
    }
    return mg_difference_new(groups);
}
