/* Keeps two runs side by side. The first has the settings and the level; a zoom or a selection is
 * passed on from whichever it was made in. */
#include "app/mg-document-private.h"

MgDocument *mg_document_get_partner(const MgDocument *self)
{
    MgDocument *partner = self->link.partner;
    return partner != NULL && partner->state == MG_DOCUMENT_READY &&
                   self->state == MG_DOCUMENT_READY
               ? partner
               : NULL;
}

MgDocument *mg_document_get_leader(MgDocument *self)
{
    MgDocument *partner = mg_document_get_partner(self);
    return partner != NULL && partner->link.leads ? partner : self;
}

MgDocument *mg_document_get_longer(MgDocument *self)
{
    MgDocument *partner = mg_document_get_partner(self);
    return partner != NULL && !mg_document_get_pair(self).alignment.stretches &&
                   partner->analysis->trace->duration > self->analysis->trace->duration
               ? partner
               : self;
}

bool mg_document_is_beyond(const MgDocument *self)
{
    return self->link.is_beyond_scope || (self->link.is_beyond_zoom && !self->has_selection);
}

MgRunPair mg_document_get_pair(const MgDocument *self)
{
    const MgDocument *partner = self->link.partner;
    return (MgRunPair){self->analysis->whole, partner->analysis->whole, self->link.is_second,
                       (self->link.is_second ? partner : self)->wanted->compare.alignment};
}

static MgRange get_zoom_range(const MgDocument *self)
{
    const MgModel *model = self->analysis->model;
    return (MgRange){model->bounds[0], model->bounds[model->n_slices]};
}

MgRange mg_document_get_zoom_frame(const MgDocument *self)
{
    const MgDocument *partner = mg_document_get_partner(self);
    if (partner == NULL)
        return (MgRange){0};
    const MgRunPair pair = mg_document_get_pair(self);
    return partner->link.is_beyond_zoom
               ? get_zoom_range(self)
               : mg_run_pair_join_ranges(&pair, get_zoom_range(self), get_zoom_range(partner));
}

MgRange mg_document_get_scope_frame(const MgDocument *self)
{
    const MgDocument *partner = mg_document_get_partner(self);
    const MgRange own = {self->scope.from, self->scope.to};
    if (partner == NULL || mg_document_is_beyond(partner))
        return own;
    const MgRunPair pair = mg_document_get_pair(self);
    return mg_run_pair_join_ranges(&pair, own, (MgRange){partner->scope.from, partner->scope.to});
}

void mg_document_compare_with(MgDocument *self, const char *const *paths)
{
    mg_choices_set_other_paths(self->wanted, paths);
    mg_document_update(self);
}

static bool map_scope(MgDocument *self, const MgScope *scope, MgScope *mapped)
{
    const MgRunPair pair = mg_document_get_pair(self);
    if (self->link.matches == NULL)
        self->link.matches = mg_run_pair_match_leaves(&pair);
    return mg_run_pair_map_scope(&pair, self->link.matches, scope, mapped);
}

static void note_passed(MgDocument *self)
{
    mg_scope_assign(&self->link.zoom, &self->wanted->model.scope);
    mg_scope_assign(&self->link.scope, &self->scope);
    self->link.has_selection = self->has_selection;
    self->link.is_dragging = self->is_dragging;
}

static void pass_zoom(MgDocument *self, MgDocument *partner)
{
    g_auto(MgScope) zoom = {0};
    self->link.is_beyond_zoom = false;
    partner->link.is_beyond_zoom = !map_scope(self, &self->wanted->model.scope, &zoom);
    if (!partner->link.is_beyond_zoom)
        mg_document_zoom(partner, &zoom, self->zoom_is_nudged);
}

static void pass_selection(MgDocument *self, MgDocument *partner)
{
    g_auto(MgScope) scope = {0};
    const bool is_shared = self->has_selection && map_scope(self, &self->scope, &scope);
    self->link.is_beyond_scope = false;
    partner->link.is_beyond_scope = self->has_selection && !is_shared;
    partner->is_dragging = self->is_dragging;
    mg_document_select(partner, is_shared ? &scope : NULL);
}

/* With `insists`, even what has not changed. */
static void pass_scopes(MgDocument *self, MgDocument *partner, bool insists)
{
    const MgPartnership *link = &self->link;
    const bool has_zoomed = insists || !mg_scope_equal(&link->zoom, &self->wanted->model.scope);
    const bool has_selected = insists || link->has_selection != self->has_selection ||
                              link->is_dragging != self->is_dragging ||
                              (self->has_selection && !mg_scope_equal(&link->scope, &self->scope));
    if (link->is_following || !(has_zoomed || has_selected))
        return;
    note_passed(self);
    partner->link.is_following = true;
    if (has_selected) {
        self->link.leads = true;
        partner->link.leads = false;
        pass_selection(self, partner);
    }
    if (has_zoomed)
        pass_zoom(self, partner);
    note_passed(partner);
    partner->link.is_following = false;
    mg_document_tell(self, has_zoomed ? MG_CHANGE_PARTNER : MG_CHANGE_PARTNER_SCOPE);
    mg_document_tell(partner, has_zoomed ? MG_CHANGE_PARTNER : MG_CHANGE_PARTNER_SCOPE);
}

/* Only what the user has changed is passed on, or a setting that the second run refuses would be
 * tried for ever. */
static void pass_choices(MgDocument *self, MgDocument *second, bool insists)
{
    const MgChoices *wanted = self->wanted;
    g_autoptr(MgChoices) earlier = g_steal_pointer(&self->link.choices);
    if (wanted == NULL || wanted->other_paths == NULL) {
        if (second->state != MG_DOCUMENT_EMPTY)
            mg_document_close(second);
        return;
    }
    self->link.choices = mg_choices_dup(wanted);
    const bool is_same_run =
        earlier != NULL && g_strv_equal((const char *const *)earlier->other_paths,
                                        (const char *const *)wanted->other_paths);
    const bool is_ready = is_same_run && second->state == MG_DOCUMENT_READY;
    const bool is_realigned =
        is_ready && !mg_choices_agree_on(earlier, wanted, MG_SET_STRETCH, MG_SET_SHIFT);
    g_autoptr(MgChoices) other =
        mg_choices_dup_for_other(wanted, is_ready ? second->analysis->trace : NULL);
    if (!is_same_run || !mg_choices_agree_on(earlier, wanted, 0, MG_SET_SYMBOLS)) {
        mg_document_open(second, other);
    } else if (is_ready && (insists || !mg_choices_agree(earlier, wanted, MG_SET_COLOUR) ||
                            earlier->uses_safe_colours != wanted->uses_safe_colours)) {
        mg_choices_copy_settings(second->wanted, other, MG_SET_SLICES, MG_SET_COLOUR);
        second->wanted->uses_safe_colours = wanted->uses_safe_colours;
        mg_document_update(second);
    }
    if (is_realigned && mg_document_get_partner(self) != NULL) {
        MgDocument *leader = mg_document_get_leader(self);
        pass_scopes(leader, leader->link.partner, true);
    }
}

static void lead_second(MgDocument *self, MgDocument *second, uint32_t changes)
{
    if ((changes & MG_CHANGE_COLOURS) != 0) {
        mg_document_choose_colours(second);
        mg_document_tell(second, MG_CHANGE_COLOURS);
    }
    if ((changes & MG_CHANGE_CURVES) != 0 && second->exploration.p != self->exploration.p)
        mg_document_seek_p(second, self->exploration.p);
    if ((changes & MG_CHANGE_SEARCH) != 0)
        mg_document_search(second, self->expression);
    if ((changes & MG_CHANGE_ROWS) != 0 &&
        (second->rows.order != self->rows.order || second->rows.folding != self->rows.folding)) {
        second->rows.order = self->rows.order;
        second->rows.folding = self->rows.folding;
        mg_int_map_clear(&second->rows.is_folded);
        mg_document_tell(second, MG_CHANGE_ROWS);
    }
}

/* The second run has no banner or status bar of its own. */
static void report_to_first(MgDocument *self, MgDocument *first, uint32_t changes)
{
    if ((changes & (MG_CHANGE_STATE | MG_CHANGE_NOTICE)) != 0 && self->state == MG_DOCUMENT_READY &&
        self->notice != NULL) {
        g_autofree char *notice = g_steal_pointer(&self->notice);
        mg_document_set_notice(first, notice);
    }
    if ((changes & MG_CHANGE_LEGEND) != 0)
        mg_document_set_pointed(first, self->pointed);
    if ((changes & MG_CHANGE_MODEL) != 0 && mg_document_get_partner(self) != NULL)
        lead_second(first, self, MG_CHANGE_CURVES);
}

/* One that fails while the first is still being read waits for there to be a banner. */
static void give_up_failed_run(MgDocument *first, const MgDocument *second)
{
    if (second->state != MG_DOCUMENT_FAILED || first->state != MG_DOCUMENT_READY ||
        first->wanted->other_paths == NULL)
        return;
    g_autofree char *failure = g_strdup(second->failure);
    mg_document_compare_with(first, NULL);
    mg_document_set_notice(first, failure);
}

void mg_document_lead_partner(MgDocument *self, uint32_t changes)
{
    MgDocument *first = self->link.is_second ? self->link.partner : self;
    MgDocument *second = first->link.partner;
    const bool is_new = (changes & MG_CHANGE_TRACE) != 0;
    if ((self == first && (changes & MG_CHANGE_CHOICES) != 0) || is_new)
        pass_choices(first, second, is_new);
    if (self == second)
        report_to_first(second, first, changes);
    if ((changes & MG_CHANGE_STATE) != 0)
        give_up_failed_run(first, second);
    if (mg_document_get_partner(self) == NULL) {
        first->link.is_beyond_zoom = first->link.is_beyond_scope = false;
    } else if (is_new) {
        lead_second(first, second, MG_CHANGE_ALL);
        pass_scopes(first, second, true);
    } else {
        lead_second(first, second, self == first ? changes : 0);
        if ((changes & MG_CHANGE_ITEM) != 0 && self->item.type != MG_ITEM_NONE) {
            self->link.leads = true;
            self->link.partner->link.leads = false;
        }
        if ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_CHOICES)) != 0)
            pass_scopes(self, self->link.partner, false);
    }
    if (second->state != MG_DOCUMENT_EMPTY || self == second)
        mg_document_tell(
            self->link.partner,
            ((changes & (MG_CHANGE_STATE | MG_CHANGE_MODEL)) != 0 ? MG_CHANGE_PARTNER : 0) |
                ((changes & (MG_CHANGE_SCOPE | MG_CHANGE_ITEM)) != 0 ? MG_CHANGE_PARTNER_SCOPE
                                                                     : 0));
}

void mg_link_clear(MgPartnership *link)
{
    if (link->partner != NULL && !link->is_second) {
        link->partner->link.partner = NULL;
        g_object_unref(link->partner);
    }
    g_free(link->matches);
    g_clear_pointer(&link->choices, mg_choices_free);
    mg_scope_clear(&link->zoom);
    mg_scope_clear(&link->scope);
}
