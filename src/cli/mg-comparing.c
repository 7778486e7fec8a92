#include "cli/mg-comparing.h"

#include "base/mg-text.h"
#include "cli/mg-terminal.h"
#include "study/mg-batch.h"
#include "study/results/mg-selection-results.h"

const MgSetting mg_against_setting = {
    "against", MG_SETTING_TEXT, N_("AREA"),
    N_("Hold the range against the rest, the other run, or as in 10ms..20ms")};

const MgSetting mg_against_resource_setting = {"against-resource", MG_SETTING_TEXT, N_("PATTERN"),
                                               N_("Take that second range from these resources")};

const MgSetting mg_by_setting = {"by", MG_SETTING_WORD, N_("TABLE"),
                                 N_("Give only the table by kind, or by resource"),
                                 .words = (const char *const[]){"kind", "resource", NULL}};

const MgSetting mg_runs_setting = {
    "runs", MG_SETTING_SWITCH,
    .help =
        N_("Take A and B as folders with a run in each entry, and tell changes from their noise")};

static bool finish_batch(const MgInvocation *invocation, uint32_t n_skipped, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    mg_study_keep_runs(first->study, 1);
    if (n_skipped > 0 && !mg_get_switch(first, &mg_quiet_setting))
        mg_terminal_say(ngettext("note: %u entry is hidden or no trace, and is left out.",
                                 "note: %u entries are hidden or no traces, and are left out.",
                                 n_skipped),
                        n_skipped);
    return mg_study_check_spares(first->study, mg_get_text(first, &mg_output_setting), error);
}

bool mg_take_groups_of_runs(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    if (!mg_was_typed(invocation, &mg_runs_setting))
        return true;
    if (mg_count_runs(&invocation->inputs) != 2 || invocation->is_workspace)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--runs takes two folders, each with a run in every entry."));
    if (mg_was_typed(invocation, &mg_against_setting) ||
        mg_was_typed(invocation, &mg_offset_setting))
        return mg_fail(error, MG_ERROR_USAGE, _("--runs takes no --against or --offset."));
    uint32_t n_skipped = 0;
    return mg_batch_compare(invocation->inputs.study, invocation->words[0], invocation->words[1],
                            &n_skipped, error) &&
           finish_batch(invocation, n_skipped, error);
}

bool mg_take_series(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    MgStudy *study = invocation->inputs.study;
    const char *const *paths = mg_get_paths(&invocation->inputs);
    if (invocation->is_workspace || mg_is_set(&invocation->inputs, &mg_batch_setting) ||
        paths[1] != NULL || mg_study_has_path(study, "-"))
        return true;
    uint32_t n_skipped = 0;
    return (mg_study_count_runs(study) == 1
                ? mg_batch_add(study, *paths, MG_GROUP_A, &n_skipped, error)
                : mg_batch_adopt_runs(study, error)) &&
           finish_batch(invocation, n_skipped, error);
}

void mg_warn_of_batch(const MgInvocation *invocation, const MgResultType *type)
{
    g_autofree char *warning = mg_harvest_dup_warning(mg_inputs_get(&invocation->inputs, type));
    if (warning != NULL && !mg_get_switch(&invocation->inputs, &mg_quiet_setting))
        mg_terminal_say(_("warning: %s"), warning);
}

bool mg_wants_table_by(const MgInvocation *invocation, MgStatsTable subject)
{
    return subject == mg_get_count(&invocation->inputs, &mg_by_setting) ||
           (!mg_was_typed(invocation, &mg_by_setting) &&
            mg_invocation_get_format(invocation) != MG_WRITE_CSV);
}

/* A range is an area that is pinned; `range` then gets its times. */
static bool parse_against(const char *text, MgReferenceSort *sort, MgScope *range)
{
    *sort = strcmp(text, "rest") == 0    ? MG_REFERENCE_REST
            : strcmp(text, "other") == 0 ? MG_REFERENCE_OTHER_RUN
                                         : MG_REFERENCE_PINNED;
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    return *sort != MG_REFERENCE_PINNED ||
           (g_strv_length(ends) == 2 && mg_time_parse_with_unit(ends[0], &range->from) &&
            mg_time_parse_with_unit(ends[1], &range->to) && range->from >= 0 &&
            range->to > range->from);
}

static bool check_against(const MgInvocation *invocation, GError **error)
{
    const char *text = mg_get_text(&invocation->inputs, &mg_against_setting);
    MgReferenceSort sort = MG_REFERENCE_REST;
    const bool is_valid = text == NULL || parse_against(text, &sort, &(MgScope){0});
    if (text != NULL &&
        (mg_was_typed(invocation, &mg_a_setting) || mg_was_typed(invocation, &mg_b_setting)))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--against compares areas, so it takes no --a or --b."));
    if (text != NULL &&
        (sort == MG_REFERENCE_OTHER_RUN) != (mg_count_runs(&invocation->inputs) > 1))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--against other takes two traces, and any other --against one."));
    if (sort != MG_REFERENCE_PINNED && mg_was_typed(invocation, &mg_against_resource_setting))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--against-resource needs a range, as in --against 10ms..20ms."));
    return is_valid || mg_setting_reject(&mg_against_setting, text,
                                         _("rest, other or a range such as 10ms..20ms"), error);
}

bool mg_check_definition(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    if (mg_was_typed(invocation, &mg_function_setting) +
            mg_was_typed(invocation, &mg_begin_setting) +
            mg_was_typed(invocation, &mg_each_setting) +
            mg_was_typed(invocation, &mg_against_setting) >
        1)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Choose one of --function, --begin, --each and --against."));
    if (mg_was_typed(invocation, &mg_end_setting) &&
        !mg_is_set(&invocation->inputs, &mg_begin_setting))
        return mg_fail(error, MG_ERROR_USAGE, _("--end needs --begin."));
    return check_against(invocation, error);
}

bool mg_check_at_most_two_runs(MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    return mg_count_runs(&invocation->inputs) <= 2 || invocation->is_workspace ||
           mg_fail(
               error, MG_ERROR_USAGE,
               _("Name two runs to compare, or add --merge to read the traces as one timeline."));
}

bool mg_check_track(const MgInvocation *invocation, GError **error)
{
    g_return_val_if_fail(invocation != NULL, false);
    const char *asked = mg_get_text(&invocation->inputs, &mg_track_setting);
    MgTracePart part = mg_make_trace_part(&invocation->inputs, &(MgScope){0});
    mg_scope_clear(&part.scope);
    if (part.track != NULL || asked == NULL)
        return true;
    g_autofree char *track = mg_text_dup_excerpt(mg_span(asked));
    return mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no calls on a track “%s”. “margay-cli dump” names its tracks."),
                   part.trace->name, track);
}

/* With --against-resource the two areas have their own resources, so --resource moves from the
 * study into the selection. */
static void part_resources(const MgInputs *first, MgScope *area, MgScope *reference)
{
    const MgTrace *trace = mg_get_trace(first);
    mg_scope_filter(area, trace, mg_get_texts(first, &mg_resource_setting), NULL);
    mg_scope_filter(reference, trace, mg_get_texts(first, &mg_against_resource_setting), NULL);
    mg_study_set(first->study, &mg_resource_setting, NULL, NULL);
}

static bool choose_areas(const MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const MgTrace *trace = mg_get_trace(first);
    g_auto(MgScope) area = {0};
    g_auto(MgScope) reference = {0};
    mg_scope_assign(&area, &mg_get_zoom(first)->scope);
    mg_scope_assign(&reference, &area);
    MgReferenceSort sort = MG_REFERENCE_REST;
    parse_against(mg_get_text(first, &mg_against_setting), &sort, &reference);
    if (!mg_range_check(first, trace, error) || !mg_invocation_check_overlap(invocation, error))
        return false;
    if (MAX(area.from, reference.from) >= MAX(trace->duration, 1))
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s ends before that range begins. Choose an earlier one."), trace->name);
    if (mg_was_typed(invocation, &mg_against_resource_setting))
        part_resources(first, &area, &reference);
    mg_study_provide(first->study, &mg_selection_result, 0, mg_selection_new(first, &area));
    mg_study_provide(first->study, &mg_reference_result, 0,
                     mg_reference_new(sort, &(MgRunScope){0, trace, reference}));
    return true;
}

/* A typing error in a filter must not pass for a run without regressions. */
static bool check_groups(const MgInvocation *invocation, const MgGroups *groups, GError **error)
{
    const MgExecutions *executions = groups->executions;
    const bool is_chosen = mg_is_set(&invocation->inputs, &mg_a_setting) ||
                           mg_is_set(&invocation->inputs, &mg_b_setting);
    for (MgGroup group = 0; group < MG_N_GROUPS && is_chosen; group++) {
        if (groups->counts[group] == 0 && groups->filters[group].sort != MG_FILTER_NONE)
            return mg_fail(
                error, MG_ERROR_INPUT,
                group == MG_GROUP_A ? _("%s has no execution for group A. Change --a; "
                                        "“margay-cli executions” lists them.")
                                    : _("%s has no execution for group B. Change --b; "
                                        "“margay-cli executions” lists them."),
                mg_executions_get_run_name(executions, MIN(group, executions->n_runs - 1)));
    }
    return true;
}

const MgDifference *mg_need_difference(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    if (!mg_check_track(invocation, error))
        return NULL;
    if (mg_was_typed(invocation, &mg_against_setting))
        return choose_areas(invocation, error)
                   ? mg_inputs_need(first, &mg_area_difference_result, error)
                   : NULL;
    const MgGroups *groups = mg_inputs_need(first, &mg_groups_result, error);
    mg_warn_of_batch(invocation, &mg_batch_executions_result);
    return groups != NULL && check_groups(invocation, groups, error)
               ? mg_inputs_need(first, &mg_difference_result, error)
               : NULL;
}
