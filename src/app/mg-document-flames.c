/* The two flame graphs: when they are out of date, where they are zoomed, and that of the
 * selection. */
#include "app/mg-document-private.h"

#include "base/mg-i18n.h"

typedef struct {
    MgChoices *choices;
    MgAreaPair areas;
    MgDifference *difference;
} Work;

static void work_free(void *data)
{
    Work *work = data;
    mg_choices_free(work->choices);
    mg_area_pair_clear(&work->areas);
    g_clear_pointer(&work->difference, mg_difference_unref);
    g_free(work);
}

static MgPathId carry_over(const MgDifference *from, const MgDifference *to, MgPathId path)
{
    if (from == NULL || to == NULL)
        return MG_ROOT_PATH;
    g_autofree const char **names = mg_executions_dup_names(from->executions, path);
    path =
        from->executions == to->executions ? path : mg_executions_find_path(to->executions, names);
    while (to->places[path].width == 0)
        path = to->executions->paths.items[path].parent;
    return path;
}

static uint32_t set_flame(MgComparing *comparing, MgFlameSubject subject, MgDifference *difference,
                          const char *failure)
{
    MgFlameState *flame = &comparing->flames[subject];
    flame->zoom = carry_over(flame->difference, difference, flame->zoom);
    flame->chosen = carry_over(flame->difference, difference, flame->chosen);
    g_clear_pointer(&flame->difference, mg_difference_unref);
    g_free(flame->failure);
    flame->difference = difference;
    flame->failure = g_strdup(failure);
    return MG_CHANGE_FLAME << subject;
}

void mg_document_take_flame(MgDocument *self, MgFlameSubject subject, MgDifference *difference,
                            const char *failure)
{
    mg_document_tell(self, set_flame(&self->comparing, subject, difference, failure));
}

static bool compare_areas(void *data, MgProgress *progress, GError **error)
{
    Work *work = data;
    work->difference = mg_choices_compare_areas(work->choices, &work->areas, progress, error);
    return work->difference != NULL;
}

static void take_areas(void *owner, void *data, const GError *error)
{
    mg_document_take_flame(
        owner, MG_FLAME_OF_SELECTION, g_steal_pointer(&((Work *)data)->difference),
        error != NULL ? _("The selection has no calls, states or stacks.") : NULL);
    work_free(data);
}

static uint32_t refresh_selection(MgDocument *self)
{
    static const MgJobType type = {compare_areas, work_free, NULL, take_areas};
    MgComparing *comparing = &self->comparing;
    MgJobQueue *queue = &comparing->flames[MG_FLAME_OF_SELECTION].queue;
    const MgDocument *partner = mg_document_get_partner(self);
    const bool is_across = comparing->reference == MG_REFERENCE_OTHER_RUN && partner != NULL;
    const bool is_pinned =
        comparing->reference == MG_REFERENCE_PINNED && comparing->pinned_trace != NULL;
    if (is_across && (mg_document_is_beyond(self) || mg_document_is_beyond(partner))) {
        mg_job_queue_drop(queue);
        return set_flame(comparing, MG_FLAME_OF_SELECTION, NULL,
                         _("The other run has none of this time."));
    }
    /* Of two runs, the first is always A. */
    const MgDocument *shown = is_across ? partner : mg_document_get_leader(self);
    const MgDocument *reference = is_across ? self : shown;
    Work *work = g_new(Work, 1);
    *work = (Work){mg_choices_dup(comparing->choices),
                   {mg_trace_ref(shown->analysis->trace),
                    .reference_trace = mg_trace_ref(is_pinned ? comparing->pinned_trace
                                                              : reference->analysis->trace),
                    .takes_rest = !is_across && !is_pinned}};
    mg_scope_assign(&work->areas.scope, &shown->scope);
    mg_scope_assign(&work->areas.reference, is_pinned ? &comparing->pinned : &reference->scope);
    mg_job_queue_push(queue, &type, work, self);
    return 0;
}

static uint32_t start_what_is_wanted(MgDocument *self)
{
    uint32_t changes = 0;
    for (MgFlameSubject subject = 0; subject < MG_N_FLAMES; subject++) {
        MgFlameState *flame = &self->comparing.flames[subject];
        if (flame->is_current || flame->n_users == 0 || self->comparing.choices == NULL)
            continue;
        flame->is_current = true;
        if (subject == MG_FLAME_OF_GROUPS)
            mg_document_find_executions(self);
        else
            changes |= refresh_selection(self);
    }
    return changes;
}

static uint32_t follow_traces(MgDocument *self, MgTrace *other)
{
    MgComparing *comparing = &self->comparing;
    g_clear_pointer(&comparing->other, mg_trace_unref);
    comparing->other = other != NULL ? mg_trace_ref(other) : NULL;
    g_clear_pointer(&comparing->pinned_trace, mg_trace_unref);
    comparing->reference = other != NULL ? MG_REFERENCE_OTHER_RUN : MG_REFERENCE_REST;
    mg_job_queue_drop(&comparing->flames[MG_FLAME_OF_SELECTION].queue);
    return set_flame(comparing, MG_FLAME_OF_GROUPS, NULL, NULL) |
           set_flame(comparing, MG_FLAME_OF_SELECTION, NULL, NULL);
}

static uint32_t follow_choices(MgDocument *self, bool is_new_trace)
{
    MgComparing *comparing = &self->comparing;
    const MgChoices *now = self->analysis->choices;
    g_autoptr(MgChoices) earlier = comparing->choices;
    comparing->choices = mg_choices_dup(now);
    if (!is_new_trace && earlier != NULL &&
        mg_choices_agree_on(earlier, now, MG_SET_TRACK, MG_SET_TRACK) &&
        mg_choices_agree_on(earlier, now, MG_SET_RESOURCE, MG_SET_HIDE_RESOURCE) &&
        mg_choices_agree_on(earlier, now, MG_SET_RULES, MG_SET_FOLD_RECURSION) &&
        earlier->compare.uses_phases >= now->compare.uses_phases) {
        if (!mg_choices_agree_on(earlier, now, MG_SET_A, MG_SET_B))
            mg_document_refresh_groups(self);
        return mg_choices_agree_on(earlier, now, MG_SET_COST, MG_SET_COLOURING)
                   ? 0
                   : MG_CHANGE_FLAME << MG_FLAME_OF_GROUPS | MG_CHANGE_FLAME
                                                                 << MG_FLAME_OF_SELECTION;
    }
    mg_comparing_drop_executions(comparing, !is_new_trace);
    for (MgFlameSubject subject = 0; subject < MG_N_FLAMES; subject++)
        comparing->flames[subject].is_current = false;
    return MG_CHANGE_EXECUTIONS | MG_CHANGE_GROUPS;
}

uint32_t mg_document_refresh_comparing(MgDocument *self, uint32_t changes)
{
    if (self->link.is_second)
        return 0;
    const MgDocument *partner = mg_document_get_partner(self);
    MgTrace *other = partner != NULL ? partner->analysis->trace : NULL;
    const bool is_new_trace = (changes & MG_CHANGE_TRACE) != 0 || other != self->comparing.other;
    uint32_t more = is_new_trace ? follow_traces(self, other) : 0;
    if (is_new_trace || (changes & MG_CHANGE_CHOICES) != 0)
        more |= follow_choices(self, is_new_trace);
    if ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_PARTNER_SCOPE)) != 0)
        self->comparing.flames[MG_FLAME_OF_SELECTION].is_current = false;
    return more | start_what_is_wanted(self);
}

void mg_document_want_flame(MgDocument *self, MgFlameSubject subject, bool is_wanted)
{
    mg_document_count_user(self, &self->comparing.flames[subject].n_users, is_wanted);
}

void mg_document_zoom_flame(MgDocument *self, MgFlameSubject subject, MgPathId path)
{
    self->comparing.flames[subject].zoom = path;
    mg_document_tell(self, MG_CHANGE_FLAME << subject);
}

void mg_document_choose_path(MgDocument *self, MgFlameSubject subject, MgPathId path)
{
    MgFlameState *flame = &self->comparing.flames[subject];
    const MgCallPath *paths = flame->difference->executions->paths.items;
    flame->chosen = path;
    MgPathId zoom = flame->zoom;
    while (path != zoom) {
        if (path > zoom)
            path = paths[path].parent;
        else
            zoom = paths[zoom].parent;
    }
    mg_document_zoom_flame(self, subject, zoom == flame->chosen ? flame->zoom : zoom);
}

void mg_document_search_flame(MgDocument *self, const char *expression)
{
    g_free(self->comparing.expression);
    self->comparing.expression = *expression != '\0' ? g_strdup(expression) : NULL;
    mg_document_tell(self, MG_CHANGE_FLAME << MG_FLAME_OF_GROUPS);
}

void mg_document_set_reference(MgDocument *self, MgReference reference)
{
    self->comparing.reference = reference;
    self->comparing.flames[MG_FLAME_OF_SELECTION].is_current = false;
    mg_document_tell(self, MG_CHANGE_FLAME << MG_FLAME_OF_SELECTION);
}

void mg_document_pin_selection(MgDocument *self)
{
    const MgDocument *leader = mg_document_get_leader(self);
    g_clear_pointer(&self->comparing.pinned_trace, mg_trace_unref);
    self->comparing.pinned_trace = mg_trace_ref(leader->analysis->trace);
    mg_scope_assign(&self->comparing.pinned, &leader->scope);
    mg_document_set_reference(self, MG_REFERENCE_PINNED);
}

void mg_comparing_clear(MgComparing *comparing)
{
    mg_comparing_drop_executions(comparing, false);
    for (MgFlameSubject subject = 0; subject < MG_N_FLAMES; subject++) {
        mg_job_queue_drop(&comparing->flames[subject].queue);
        set_flame(comparing, subject, NULL, NULL);
    }
    g_clear_pointer(&comparing->choices, mg_choices_free);
    g_clear_pointer(&comparing->other, mg_trace_unref);
    g_clear_pointer(&comparing->pinned_trace, mg_trace_unref);
    mg_scope_clear(&comparing->pinned);
    g_strfreev(comparing->functions);
    g_strfreev(comparing->events);
    g_free(comparing->expression);
}
