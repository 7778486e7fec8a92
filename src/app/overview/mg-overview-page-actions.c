/* The actions that act on the picture. */
#include "app/overview/mg-overview-page-private.h"

#include "app/widgets/mg-maximise.h"
#include "study/mg-marks.h"
#include "study/mg-selecting.h"
#include "study/mg-slider.h"
#include "study/mg-zooming.h"
#include "study/results/mg-aggregate-results.h"
#include "study/results/mg-area-results.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-record-results.h"

#define ZOOM_PER_KEY 1.5
#define PAN_PER_KEY 0.2
/* Stepping through the whole of a picture starts with this part of it. */
#define FIRST_STEP_PART 10
/* Around a record that is fitted. */
#define FIT_MARGIN 1.2

/* Where the selection was last made. */
#define LEADER(page) MG_IN_RUN(mg_pane_at(page), mg_get_leader(mg_pane_at(page)))

static void seek_auto_level(GSimpleAction *action, GVariant *value, void *page)
{
    mg_slider_seek_auto(mg_pane_get_session(page));
}

static void step_level(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_slider_step(mg_pane_get_session(page), mg_action_is_named(action, "finer") ? 1 : -1);
}

static void set_p(GSimpleAction *action, GVariant *p, void *page)
{
    mg_slider_seek_p(mg_pane_get_session(page), g_variant_get_double(p));
}

static void select_scope(GSimpleAction *action, GVariant *value, void *page)
{
    const MgTrace *trace = mg_get_trace(mg_pane_at(page));
    g_autofree const char **patterns = NULL;
    MgNamedScope range = {0};
    g_variant_get(value, "(xx^a&s)", &range.from, &range.to, &patterns);
    g_auto(MgScope) scope = mg_named_scope_resolve(&range, trace);
    mg_scope_filter(&scope, trace, patterns, NULL);
    mg_select(mg_pane_get_session(page), 0, &scope);
}

static void select_none(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_select(mg_pane_get_session(page), LEADER(page)->run, NULL);
}

static void zoom(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *leader = LEADER(page);
    if (mg_get_scope(leader)->is_chosen)
        mg_zoom_to(mg_pane_get_session(page), leader->run, &mg_get_scope(leader)->scope, false);
}

static void fit(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *leader = LEADER(page);
    const MgItem item = *mg_get_item(leader);
    if (item.type == MG_ITEM_NONE) {
        zoom(action, NULL, page);
        return;
    }
    const MgItemFacts facts = mg_item_get_facts(mg_get_trace(leader), item);
    if (facts.start == facts.end) {
        mg_select_and_reveal(mg_pane_get_session(page), leader->run, item, true);
        return;
    }
    MgScope range = {MIN(facts.start, facts.end), MAX(facts.start, facts.end)};
    mg_scope_move(&range, mg_get_trace(leader), 0, FIT_MARGIN,
                  range.from + (range.to - range.from) / 2);
    mg_select_range(mg_pane_get_session(page), leader->run, range.from, range.to);
}

static void zoom_all(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_zoom_to(mg_pane_get_session(page), 0, &(MgScope){0}, false);
}

static void walk_zooms(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_zoom_walk(mg_pane_get_session(page), mg_action_is_named(action, "zoom-back") ? -1 : 1);
}

static void nudge(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_overview_page_nudge(page,
                           mg_action_is_named(action, "zoom-in")    ? 1 / ZOOM_PER_KEY
                           : mg_action_is_named(action, "zoom-out") ? ZOOM_PER_KEY
                                                                    : 1,
                           mg_action_is_named(action, "pan-left")    ? -PAN_PER_KEY
                           : mg_action_is_named(action, "pan-right") ? PAN_PER_KEY
                                                                     : 0);
}

/* Moves the selection by its own length; or the zoom, where the overview is itself a treemap. */
static void step_time(GSimpleAction *action, GVariant *unused, void *page)
{
    MgSession *session = mg_pane_get_session(page);
    const MgInputs *leader = LEADER(page);
    const MgModel *model = mg_get_model(leader);
    const bool moves_zoom = mg_get_quality(leader)->mode == MG_MODE_SPACE;
    const MgTime direction = mg_action_is_named(action, "later") ? 1 : -1;
    MgScope scope =
        moves_zoom ? *mg_zoom_get_wanted(session, leader->run) : mg_get_scope(leader)->scope;
    scope.to = mg_scope_get_end(&scope, model->trace);
    const bool is_all =
        moves_zoom ? scope.to - scope.from == model->trace->duration
                   : scope.from == model->bounds[0] && scope.to == model->bounds[model->n_slices];
    if (is_all)
        mg_scope_move(&scope, model->trace, 0, 1.0 / FIRST_STEP_PART,
                      direction > 0 ? scope.from : scope.to);
    else
        mg_scope_move(&scope, model->trace, direction * (scope.to - scope.from), 1, 0);
    if (moves_zoom)
        mg_zoom_to(session, leader->run, &scope, true);
    else
        mg_select_range(session, leader->run, scope.from, scope.to);
}

static void show_finding(GSimpleAction *action, GVariant *rank, void *page)
{
    mg_select_finding(mg_pane_get_session(page), 0, (size_t)g_variant_get_int32(rank));
}

static void ask_why(GSimpleAction *action, GVariant *value, void *page)
{
    mg_select_reason(mg_pane_get_session(page), LEADER(page)->run,
                     strcmp(g_action_get_name(G_ACTION(action)), "root-cause") == 0);
}

static void follow_link(GSimpleAction *action, GVariant *value, void *page)
{
    const MgInputs *leader = LEADER(page);
    MgRow link = 0;
    gboolean is_forwards = FALSE;
    g_variant_get(value, "(tb)", &link, &is_forwards);
    if (link < mg_get_trace(leader)->links.n_rows)
        mg_select_link_end(mg_pane_get_session(page), leader->run, link,
                           is_forwards ? MG_LINK_TARGET : MG_LINK_SOURCE);
}

/* From the chosen record: forwards by the first arrow that leaves it, or back by the last to come.
 */
static void follow_arrow(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *leader = LEADER(page);
    const MgItem item = *mg_get_item(leader);
    const MgLinkEnd far =
        mg_action_is_named(action, "follow-arrow") ? MG_LINK_TARGET : MG_LINK_SOURCE;
    if (item.type == MG_ITEM_NONE)
        return;
    const MgItemFacts facts = mg_item_get_facts(mg_get_trace(leader), item);
    const MgLinkRun run = item.type == MG_ITEM_LINK
                              ? (MgLinkRun){&item.row, 1}
                              : mg_index_find_links(mg_get_index(leader), !far, facts.resource,
                                                    facts.start, facts.end);
    for (size_t i = 0; i < run.count; i++) {
        const MgRow link = run.rows[far == MG_LINK_SOURCE ? run.count - 1 - i : i];
        if (mg_link_belongs_to(mg_get_trace(leader), link, !far, item)) {
            mg_select_link_end(mg_pane_get_session(page), leader->run, link, far);
            return;
        }
    }
    gtk_widget_error_bell(page);
}

static void step_instance(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *leader = LEADER(page);
    const MgItem next = mg_item_find_next_instance(
        mg_get_trace(leader), &mg_get_scope(leader)->scope, *mg_get_item(leader),
        mg_action_is_named(action, "next-instance") ? 1 : -1);
    if (next.type != MG_ITEM_NONE)
        mg_select_and_reveal(mg_pane_get_session(page), leader->run, next, false);
    else
        gtk_widget_error_bell(page);
}

static void reset_rows(GSimpleAction *action, GVariant *unused, void *page)
{
    static const MgSetting *const settings[] = {&mg_hide_row_setting, &mg_tall_row_setting,
                                                &mg_row_moves_setting, &mg_row_height_setting};
    MgStudy *study = mg_session_edit(mg_pane_get_session(page));
    for (size_t i = 0; i < (mg_action_is_named(action, "reset-rows") ? G_N_ELEMENTS(settings) : 1);
         i++)
        mg_study_set(study, settings[i], NULL, NULL);
    mg_session_commit(mg_pane_get_session(page));
}

static void focus_picture(GSimpleAction *action, GVariant *unused, void *page)
{
    if (mg_shows_page(page, mg_overview_page.name))
        mg_overview_page_focus_picture(page);
}

static void search(GSimpleAction *action, GVariant *expression, void *page)
{
    mg_session_amend(mg_pane_get_session(page), &mg_match_setting,
                     g_variant_get_string(expression, NULL));
}

static void step_search(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_select_hit(mg_pane_get_session(page), mg_action_is_named(action, "next-hit") ? 1 : -1);
}

static void add_mark(GSimpleAction *action, GVariant *note, void *data)
{
    MgOverviewPage *page = data;
    mg_marks_add(mg_pane_get_session(page), note != NULL ? g_variant_get_string(note, NULL) : "");
    if (note != NULL)
        return;
    mg_show_panel(page, "inspector", true);
    gtk_stack_set_visible_child(page->lists, GTK_WIDGET(page->marks));
    mg_marks_list_edit_last(page->marks);
}

static void fold_all(GSimpleAction *action, GVariant *unused, void *page)
{
    MgStudy *study = mg_session_edit(mg_pane_get_session(page));
    mg_study_set_switch(study, &mg_fold_setting, mg_action_is_named(action, "fold-all"));
    mg_study_set_switch(study, &mg_unfold_setting, !mg_action_is_named(action, "fold-all"));
    mg_study_set(study, &mg_fold_row_setting, NULL, NULL);
    mg_study_set(study, &mg_unfold_row_setting, NULL, NULL);
    mg_session_commit(mg_pane_get_session(page));
}

static void reset_colours(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_session_set(mg_pane_get_session(page), &mg_colour_setting, NULL);
}

static void show_panel(GSimpleAction *action, GVariant *state, void *page)
{
    const bool is_shown = g_variant_get_boolean(state);
    g_autoptr(GVariant) earlier = g_action_get_state(G_ACTION(action));
    const bool is_sidebar = mg_action_is_named(action, "sidebar");
    if (is_shown && (is_sidebar || mg_action_is_named(action, "inspector")) &&
        gtk_widget_get_width(GTK_WIDGET(gtk_widget_get_root(page))) < MG_ROOMY_WIDTH)
        mg_show_panel(page, is_sidebar ? "inspector" : "sidebar", false);
    if (is_shown != g_variant_get_boolean(earlier))
        mg_unmaximise(page);
    g_simple_action_set_state(action, state);
    mg_overview_page_show_panel(page, g_action_get_name(G_ACTION(action)), is_shown);
    if (is_shown &&
        (mg_action_is_named(action, "flame") || mg_action_is_named(action, "tall-details")))
        mg_show_panel(page, "details", true);
    if (!is_shown && mg_action_is_named(action, "details"))
        mg_show_panel(page, "tall-details", false);
}

static void show_tab(GSimpleAction *action, GVariant *name, void *page)
{
    mg_show_page(page, mg_overview_page.name);
    mg_overview_page_show_tab(page, g_variant_get_string(name, NULL));
    mg_show_panel(page, "details", true);
}

static void pin(GSimpleAction *action, GVariant *unused, void *page)
{
    const MgInputs *leader = LEADER(page);
    mg_pane_provide(
        page, &mg_reference_result,
        mg_reference_new(MG_REFERENCE_PINNED, &(MgRunScope){leader->run, mg_get_trace(leader),
                                                            mg_get_scope(leader)->scope}));
}

static void set_reference(GSimpleAction *action, GVariant *value, void *page)
{
    const char *name = g_variant_get_string(value, NULL);
    const MgRunScope *pinned = &mg_get_reference(mg_pane_at(page))->pinned;
    const MgReferenceSort sort = strcmp(name, "pinned") == 0 ? MG_REFERENCE_PINNED
                                 : strcmp(name, "other") == 0 && mg_count_runs(mg_pane_at(page)) > 1
                                     ? MG_REFERENCE_OTHER_RUN
                                     : MG_REFERENCE_REST;
    if (sort == MG_REFERENCE_PINNED && pinned->trace == NULL)
        pin(action, NULL, page);
    else
        mg_pane_provide(page, &mg_reference_result, mg_reference_new(sort, pinned));
}

static const GActionEntry actions[] = {
    {"finer", step_level},
    {"coarser", step_level},
    {"auto-level", seek_auto_level},
    {"p", set_p, "d"},
    {"select", select_scope, "(xxas)"},
    {"select-none", select_none},
    {"zoom", zoom},
    {"fit", fit},
    {"zoom-all", zoom_all},
    {"zoom-back", walk_zooms},
    {"zoom-forward", walk_zooms},
    {"zoom-in", nudge},
    {"zoom-out", nudge},
    {"pan-left", nudge},
    {"pan-right", nudge},
    {"earlier", step_time},
    {"later", step_time},
    {"finding", show_finding, "i"},
    {"follow-link", follow_link, "(tb)"},
    {"follow-arrow", follow_arrow},
    {"follow-arrow-back", follow_arrow},
    {"next-instance", step_instance},
    {"previous-instance", step_instance},
    {"show-hidden-rows", reset_rows},
    {"reset-rows", reset_rows},
    {"why", ask_why},
    {"root-cause", ask_why},
    {"focus-overview", focus_picture},
    {"search", search, "s"},
    {"next-hit", step_search},
    {"previous-hit", step_search},
    {"mark", add_mark},
    {"mark-with-note", add_mark, "s"},
    {"fold-all", fold_all},
    {"unfold-all", fold_all},
    {"reset-colours", reset_colours},
    {"sidebar", NULL, NULL, "true", show_panel},
    {"inspector", NULL, NULL, "true", show_panel},
    {"details", NULL, NULL, "false", show_panel},
    {"flame", NULL, NULL, "false", show_panel},
    {"tall-details", NULL, NULL, "false", show_panel},
    {"tab", show_tab, "s"},
    {"against", set_reference, "s"},
    {"pin", pin},
    {NULL},
};

static bool applies(void *page, const char *name)
{
    /* These have keys, which must not change a picture that is out of sight. */
    static const char *const of_overview[] = {"finer",         "coarser",
                                              "auto-level",    "zoom",
                                              "fit",           "select-none",
                                              "zoom-all",      "zoom-back",
                                              "zoom-forward",  "zoom-in",
                                              "zoom-out",      "pan-left",
                                              "pan-right",     "earlier",
                                              "later",         "mark",
                                              "follow-arrow",  "follow-arrow-back",
                                              "next-instance", "previous-instance",
                                              "tall-details",  NULL};
    static const char *const of_ribbon[] = {"zoom",         "zoom-all",    "zoom-back",
                                            "zoom-forward", "select-none", NULL};
    const MgSession *session = mg_pane_get_session(page);
    const MgInputs *leader = LEADER(page);
    if (g_strv_contains(of_overview, name) && !mg_shows_page(page, mg_overview_page.name) &&
        !(g_strv_contains(of_ribbon, name) && mg_shows_page(page, "phases")))
        return false;
    if (strcmp(name, "zoom") == 0)
        return mg_get_scope(leader)->is_chosen;
    if (strcmp(name, "select-none") == 0 || strcmp(name, "fit") == 0)
        return mg_get_selection(leader)->is_made || mg_get_item(leader)->type != MG_ITEM_NONE;
    if (strcmp(name, "zoom-back") == 0 || strcmp(name, "zoom-forward") == 0)
        return mg_zoom_can_walk(session, strcmp(name, "zoom-back") == 0 ? -1 : 1);
    if (strcmp(name, "zoom-all") == 0)
        return !mg_scope_equal(mg_zoom_get_wanted(session, leader->run), &(MgScope){0}) ||
               mg_get_zoom(leader)->is_beyond;
    if (g_str_has_suffix(name, "-hit"))
        return mg_get_search(leader) != NULL && mg_get_search(leader)->n_hits > 0;
    return true;
}

static void find(void *page)
{
    mg_search_bar_open(MG_OVERVIEW_PAGE(page)->search_bar);
}

static MgRunId get_run(void *page)
{
    return LEADER(page)->run;
}

static void keep(void *data, MgStudy *study)
{
    const MgOverviewPage *page = data;
    mg_study_set_switch(study, &mg_details_were_tall_setting, page->has_tall_details);
    mg_study_set_text(
        study, &mg_details_tab_setting,
        gtk_widget_get_visible(page->details) ? gtk_stack_get_visible_child_name(page->tabs) : NULL,
        NULL);
}

/* The action "finding" needs the findings, even while their list is out of sight. */
const MgPageType mg_overview_page = {
    "overview",
    N_("_Overview"),
    "view-grid-symbolic",
    mg_overview_page_get_type,
    "overview",
    actions,
    applies,
    {{&mg_selection_result, &mg_search_result, &mg_findings_result}},
    find,
    get_run,
    keep,
};
