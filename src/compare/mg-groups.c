#include "compare/mg-groups.h"

static MgFilter read_filter(const MgExecutions *executions, const char *const *texts, MgGroup group)
{
    const char *text = texts[group];
    MgFilter filter = mg_filter_new();
    filter.sides = executions->sides;
    filter.side = mg_group_get_side(group);
    if (filter.sides == NULL && executions->n_runs > 1 &&
        (text == NULL || strstr(text, "run") == NULL)) {
        filter.least[MG_METRIC_RUN] = group;
        filter.most[MG_METRIC_RUN] = group == MG_GROUP_A ? 0 : executions->n_runs - 1;
    }
    if (text == NULL && executions->n_runs > 1)
        text = "all";
    else if (text == NULL && (group == MG_GROUP_A || texts[MG_GROUP_A] != NULL))
        text = "rest";
    else if (text == NULL)
        text = MG_SLOWEST_FILTER;
    mg_filter_parse(&filter, text, executions, NULL);
    return filter;
}

static void find_members(MgGroups *groups, MgGroup group)
{
    const MgExecutions *executions = groups->executions;
    const MgFilter *filter = &groups->filters[group];
    const bool *taken =
        filter->sort == MG_FILTER_REST ? groups->members[mg_group_get_other(group)] : NULL;
    for (size_t i = 0; i < executions->list.length && filter->sort != MG_FILTER_NONE; i++) {
        const MgExecution *execution = &executions->list.items[i];
        groups->members[group][i] = mg_execution_counts(executions, execution) &&
                                    mg_filter_find_misses(filter, execution) == 0 &&
                                    (taken == NULL || !taken[i]);
        groups->counts[group] += groups->members[group][i];
    }
}

MgGroups *mg_groups_new(MgExecutions *executions, const char *const texts[MG_N_GROUPS])
{
    MgGroups *groups = g_atomic_rc_box_new0(MgGroups);
    groups->executions = mg_executions_ref(executions);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        groups->filters[group] = read_filter(executions, texts, group);
        groups->members[group] = g_new0(bool, executions->list.length + 1);
    }
    const MgGroup last =
        groups->filters[MG_GROUP_A].sort == MG_FILTER_REST ? MG_GROUP_A : MG_GROUP_B;
    const MgFilter *first = &groups->filters[mg_group_get_other(last)];
    if (groups->filters[last].sort == MG_FILTER_REST) {
        groups->filters[last].side = first->side;
        groups->filters[last].least[MG_METRIC_RUN] = first->least[MG_METRIC_RUN];
        groups->filters[last].most[MG_METRIC_RUN] = first->most[MG_METRIC_RUN];
    }
    find_members(groups, mg_group_get_other(last));
    find_members(groups, last);
    return groups;
}

static void groups_clear(void *data)
{
    MgGroups *groups = data;
    mg_executions_unref(groups->executions);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++)
        g_free(groups->members[group]);
}

MgGroups *mg_groups_ref(MgGroups *groups)
{
    return g_atomic_rc_box_acquire(groups);
}

void mg_groups_unref(MgGroups *groups)
{
    g_atomic_rc_box_release_full(groups, groups_clear);
}
