/* The executions, then the groups with their charts, then their flame graph. Each is a job of its
 * own, so that the charts follow a brush without waiting for the flame graph. */
#include "app/mg-document-private.h"

#include "compare/mg-proposal.h"
#include "report/mg-describe-comparison.h"

#define N_SUGGESTIONS 20

typedef struct {
    MgChoices *choices;
    MgTrace *traces[MG_MAX_RUNS];
    MgBinning *binning;
    char *caveats;
    GStrv functions;
    GStrv events;
    MgGrouping *grouping;
    MgGroups *groups;
    MgDifference *difference;
} Work;

static void work_free(void *data)
{
    Work *work = data;
    g_clear_pointer(&work->choices, mg_choices_free);
    for (int run = 0; run < MG_MAX_RUNS; run++)
        g_clear_pointer(&work->traces[run], mg_trace_unref);
    g_clear_pointer(&work->binning, mg_binning_unref);
    g_free(work->caveats);
    g_strfreev(work->functions);
    g_strfreev(work->events);
    g_clear_pointer(&work->grouping, mg_grouping_free);
    g_clear_pointer(&work->groups, mg_groups_unref);
    g_clear_pointer(&work->difference, mg_difference_unref);
    g_free(work);
}

static bool subtract(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->difference = mg_difference_new(work->groups);
    return true;
}

static void take_difference(void *owner, void *data, const GError *error)
{
    mg_document_take_flame(owner, MG_FLAME_OF_GROUPS, g_steal_pointer(&((Work *)data)->difference),
                           NULL);
    work_free(data);
}

static bool form_groups(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->grouping = mg_grouping_new(work->binning, work->choices->compare.filters);
    return true;
}

static void take_groups(void *owner, void *data, const GError *error)
{
    static const MgJobType type = {subtract, work_free, NULL, take_difference};
    MgDocument *self = owner;
    MgComparing *comparing = &self->comparing;
    Work *work = data;
    g_clear_pointer(&comparing->grouping, mg_grouping_free);
    comparing->grouping = g_steal_pointer(&work->grouping);
    work->groups = mg_groups_ref(comparing->grouping->groups);
    mg_job_queue_push(&comparing->flames[MG_FLAME_OF_GROUPS].queue, &type, work, self);
    mg_document_tell(self, MG_CHANGE_GROUPS);
}

void mg_document_refresh_groups(MgDocument *self)
{
    static const MgJobType type = {form_groups, work_free, NULL, take_groups};
    if (self->comparing.binning == NULL)
        return;
    Work *work = g_new(Work, 1);
    *work = (Work){mg_choices_dup(self->comparing.choices),
                   .binning = mg_binning_ref(self->comparing.binning)};
    mg_job_queue_push(&self->comparing.groups_queue, &type, work, self);
}

static bool find_executions(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    mg_scope_clear(&work->choices->model.scope);
    MgTracePart source = mg_choices_make_source(work->choices, work->traces[0], &(MgScope){0});
    work->functions = mg_definition_dup_suggestions(&source, MG_EXECUTION_FUNCTION, N_SUGGESTIONS);
    work->events = mg_definition_dup_suggestions(&source, MG_EXECUTION_EVENTS, N_SUGGESTIONS);
    mg_scope_clear(&source.scope);
    g_autoptr(MgExecutions) executions = mg_choices_find_executions(
        work->choices, work->traces[0], work->traces[1], progress, error);
    if (executions == NULL)
        return false;
    work->binning = mg_binning_new(executions);
    work->caveats = mg_describe_caveats(executions);
    return true;
}

static void take_executions(void *owner, void *data, const GError *error)
{
    MgDocument *self = owner;
    MgComparing *comparing = &self->comparing;
    Work *work = data;
    g_strfreev(comparing->functions);
    g_strfreev(comparing->events);
    comparing->binning = g_steal_pointer(&work->binning);
    comparing->caveats = g_steal_pointer(&work->caveats);
    comparing->functions = g_steal_pointer(&work->functions);
    comparing->events = g_steal_pointer(&work->events);
    work_free(work);
    mg_document_refresh_groups(self);
    if (error != NULL) {
        g_clear_pointer(&comparing->grouping, mg_grouping_free);
        mg_document_take_flame(self, MG_FLAME_OF_GROUPS, NULL, error->message);
    }
    mg_document_tell(self, MG_CHANGE_EXECUTIONS | MG_CHANGE_GROUPS);
}

static void tell_progress(void *owner, const MgProgress *progress)
{
    mg_document_tell(owner, MG_CHANGE_EXECUTIONS);
}

void mg_document_find_executions(MgDocument *self)
{
    static const MgJobType type = {find_executions, work_free, tell_progress, take_executions};
    MgTrace *other = self->comparing.other;
    Work *work = g_new(Work, 1);
    *work =
        (Work){mg_choices_dup(self->comparing.choices),
               {mg_trace_ref(self->analysis->trace), other != NULL ? mg_trace_ref(other) : NULL}};
    mg_job_queue_push(&self->comparing.executions_queue, &type, work, self);
}

void mg_comparing_drop_executions(MgComparing *comparing, bool keeps_picture)
{
    mg_job_queue_drop(&comparing->executions_queue);
    mg_job_queue_drop(&comparing->groups_queue);
    mg_job_queue_drop(&comparing->flames[MG_FLAME_OF_GROUPS].queue);
    g_clear_pointer(&comparing->binning, mg_binning_unref);
    g_clear_pointer(&comparing->caveats, g_free);
    if (!keeps_picture)
        g_clear_pointer(&comparing->grouping, mg_grouping_free);
}

static char *dup_filter(const MgGroups *groups, MgGroup group)
{
    return mg_filter_dup_text(&groups->filters[group], groups->executions->n_runs);
}

void mg_document_filter_group(MgDocument *self, MgGroup group, const char *text)
{
    const MgGroup other = mg_group_get_other(group);
    /* A group that was never set would change along with this one. */
    if (self->wanted->compare.filters[other] == NULL) {
        g_autofree char *kept = dup_filter(self->comparing.grouping->groups, other);
        mg_choices_set_text(self->wanted, MG_SET_A + other, kept, NULL);
    }
    mg_document_set(self, MG_SET_A + group, (const char *[]){text, NULL});
}

void mg_document_swap_groups(MgDocument *self)
{
    g_autofree char *a = dup_filter(self->comparing.grouping->groups, MG_GROUP_A);
    g_autofree char *b = dup_filter(self->comparing.grouping->groups, MG_GROUP_B);
    mg_choices_set_text(self->wanted, MG_SET_A, b, NULL);
    mg_document_set(self, MG_SET_B, (const char *[]){a, NULL});
}
