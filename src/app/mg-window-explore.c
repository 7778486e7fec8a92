/* The actions that act on the picture. Scripts reach them over D-Bus, so their names and types are
 * kept. */
#include "app/mg-window-private.h"

#include "draw/mg-gantt-rows.h"

#define ZOOM_PER_KEY 1.5
#define PAN_PER_KEY 0.2
/* Stepping through the whole of a picture starts with this part of it. */
#define FIRST_STEP_PART 10

static MgDocument *get_document(void *window)
{
    return MG_WINDOW(window)->document;
}

static MgDocument *get_leader(void *window)
{
    return mg_document_get_leader(get_document(window));
}

static bool is_named(GSimpleAction *action, const char *name)
{
    return strcmp(g_action_get_name(G_ACTION(action)), name) == 0;
}

static void step_level(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_step_level(get_document(window), is_named(action, "finer") ? 1 : -1);
}

static void set_p(GSimpleAction *action, GVariant *p, void *window)
{
    mg_document_seek_p(get_document(window), g_variant_get_double(p));
}

static void select_scope(GSimpleAction *action, GVariant *value, void *window)
{
    MgDocument *document = get_document(window);
    const MgTrace *trace = document->analysis->trace;
    g_autofree const char **patterns = NULL;
    MgNamedScope range = {0};
    g_variant_get(value, "(xx^a&s)", &range.from, &range.to, &patterns);
    g_auto(MgScope) scope = mg_named_scope_resolve(&range, trace);
    mg_scope_filter(&scope, trace, patterns, NULL);
    mg_document_select(document, &scope);
}

static void select_none(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_select(get_leader(window), NULL);
}

static void zoom(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_zoom(get_leader(window), &get_leader(window)->scope, false);
}

static void fit(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = get_leader(window);
    const MgTrace *trace = document->analysis->trace;
    if (document->item.type == MG_ITEM_NONE) {
        g_action_group_activate_action(window, "zoom", NULL);
        return;
    }
    const MgItemFacts facts = mg_item_get_facts(trace, document->item);
    if (facts.start == facts.end) {
        mg_document_reveal(document, document->item, true);
        return;
    }
    MgScope range = {MIN(facts.start, facts.end), MAX(facts.start, facts.end)};
    mg_scope_move(&range, trace, 0, 1.2, range.from + (range.to - range.from) / 2);
    mg_document_select_range(document, range.from, range.to);
}

static void zoom_all(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *partner = mg_document_get_partner(get_document(window));
    mg_document_zoom(get_document(window), &(MgScope){0}, false);
    if (partner != NULL)
        mg_document_zoom(partner, &(MgScope){0}, false);
}

static void walk_zooms(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_walk_zooms(mg_document_get_longer(get_document(window)),
                           is_named(action, "zoom-back") ? -1 : 1);
}

static void nudge(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_overview_page_nudge(MG_WINDOW(window)->overview,
                           is_named(action, "zoom-in")    ? 1 / ZOOM_PER_KEY
                           : is_named(action, "zoom-out") ? ZOOM_PER_KEY
                                                          : 1,
                           is_named(action, "pan-left")    ? -PAN_PER_KEY
                           : is_named(action, "pan-right") ? PAN_PER_KEY
                                                           : 0);
}

/* Moves the selection by its own length; or the zoom, where the overview is itself a treemap. */
static void step_time(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = get_leader(window);
    const MgTrace *trace = document->analysis->trace;
    const bool moves_zoom = document->analysis->quality->mode == MG_MODE_SPACE;
    const MgModel *model = document->analysis->model;
    const MgTime direction = is_named(action, "later") ? 1 : -1;
    MgScope scope = moves_zoom ? document->wanted->model.scope : document->scope;
    scope.to = mg_scope_get_end(&scope, trace);
    const bool is_all =
        moves_zoom ? scope.to - scope.from == trace->duration
                   : scope.from == model->bounds[0] && scope.to == model->bounds[model->n_slices];
    if (is_all)
        mg_scope_move(&scope, trace, 0, 1.0 / FIRST_STEP_PART,
                      direction > 0 ? scope.from : scope.to);
    else
        mg_scope_move(&scope, trace, direction * (scope.to - scope.from), 1, 0);
    if (moves_zoom)
        mg_document_zoom(document, &scope, true);
    else
        mg_document_select_range(document, scope.from, scope.to);
}

static void show_finding(GSimpleAction *action, GVariant *rank, void *window)
{
    mg_document_show_finding(get_document(window), (size_t)g_variant_get_int32(rank) - 1);
}

static void follow_link(GSimpleAction *action, GVariant *value, void *window)
{
    MgDocument *document = get_leader(window);
    MgRow link = 0;
    gboolean is_forwards = FALSE;
    g_variant_get(value, "(tb)", &link, &is_forwards);
    if (link < document->analysis->trace->links.n_rows)
        mg_document_follow_link(document, link, is_forwards ? MG_LINK_TARGET : MG_LINK_SOURCE);
}

static void focus(GSimpleAction *action, GVariant *unused, void *window)
{
    if (mg_window_shows_page(window, "compare"))
        mg_compare_page_focus_search(MG_WINDOW(window)->compare);
    else
        mg_overview_page_focus(MG_WINDOW(window)->overview,
                               is_named(action, "find") ? MG_FOCUS_SEARCH : MG_FOCUS_OVERVIEW);
}

static void search(GSimpleAction *action, GVariant *expression, void *window)
{
    mg_document_search(get_document(window), g_variant_get_string(expression, NULL));
}

static void step_search(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_step_search(get_leader(window), is_named(action, "next-hit") ? 1 : -1);
}

static void add_mark(GSimpleAction *action, GVariant *note, void *window)
{
    mg_document_add_mark(get_document(window),
                         note != NULL ? g_variant_get_string(note, NULL) : "");
    if (note != NULL)
        return;
    mg_window_show_pane(window, "inspector", true);
    mg_overview_page_edit_last_mark(MG_WINDOW(window)->overview);
}

static void set_row_order(GSimpleAction *action, GVariant *name, void *window)
{
    MgDocument *document = get_document(window);
    if (mg_row_order_parse(g_variant_get_string(name, NULL), &document->rows.order)) {
        g_simple_action_set_state(action, name);
        mg_document_tell(document, MG_CHANGE_ROWS);
    }
}

static void fold_all(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = get_document(window);
    mg_int_map_clear(&document->rows.is_folded);
    document->rows.folding = is_named(action, "fold-all") ? MG_FOLD_ALL : MG_FOLD_NONE;
    mg_document_tell(document, MG_CHANGE_ROWS);
}

static void set_trace_colours(GSimpleAction *action, GVariant *state, void *window)
{
    get_document(window)->wanted->uses_safe_colours = !g_variant_get_boolean(state);
    mg_document_update(get_document(window));
}

static void reset_colours(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_set(get_document(window), MG_SET_COLOUR, NULL);
}

static void show_panel(GSimpleAction *action, GVariant *state, void *window)
{
    if (g_variant_get_boolean(state) && !is_named(action, "details") &&
        gtk_widget_get_width(window) < MG_ROOMY_WIDTH)
        mg_window_show_pane(window, is_named(action, "sidebar") ? "inspector" : "sidebar", false);
    g_simple_action_set_state(action, state);
    mg_overview_page_show_panel(MG_WINDOW(window)->overview,
                                is_named(action, "sidebar")   ? MG_PANEL_SIDEBAR
                                : is_named(action, "details") ? MG_PANEL_DETAILS
                                                              : MG_PANEL_INSPECTOR,
                                g_variant_get_boolean(state));
}

static void show_tab(GSimpleAction *action, GVariant *name, void *window)
{
    adw_view_stack_set_visible_child_name(MG_WINDOW(window)->views, "overview");
    mg_overview_page_show_tab(MG_WINDOW(window)->overview, g_variant_get_string(name, NULL));
    mg_window_show_pane(window, "details", true);
}

static void choose_export(GSimpleAction *action, GVariant *subject, void *window)
{
    mg_window_choose(window, MG_CHOOSE_EXPORT,
                     subject != NULL                           ? g_variant_get_string(subject, NULL)
                     : mg_window_shows_page(window, "compare") ? "flame"
                     : mg_window_shows_page(window, "requests") ? "waterfall"
                     : mg_window_shows_page(window, "phases")   ? "phases"
                                                                : "overview");
}

static void export_to(GSimpleAction *action, GVariant *value, void *window)
{
    const char *subject = "overview";
    const char *path = NULL;
    if (is_named(action, "export-to"))
        path = g_variant_get_string(value, NULL);
    else
        g_variant_get(value, "(&s&s)", &subject, &path);
    mg_window_export(window, subject, path);
}

static void save(GSimpleAction *action, GVariant *path, void *window)
{
    if (is_named(action, "save-as"))
        mg_window_choose(window, MG_CHOOSE_WORKSPACE, NULL);
    else
        mg_window_save(window, path != NULL ? g_variant_get_string(path, NULL) : NULL);
}

const GActionEntry mg_explore_actions[] = {
    {"finer", step_level},
    {"coarser", step_level},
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
    {"focus-overview", focus},
    {"find", focus},
    {"search", search, "s"},
    {"next-hit", step_search},
    {"previous-hit", step_search},
    {"mark", add_mark},
    {"mark-with-note", add_mark, "s"},
    {"rows", NULL, "s", "'hierarchy'", set_row_order},
    {"fold-all", fold_all},
    {"unfold-all", fold_all},
    {"trace-colours", NULL, NULL, "true", set_trace_colours},
    {"reset-colours", reset_colours},
    {"sidebar", NULL, NULL, "true", show_panel},
    {"inspector", NULL, NULL, "true", show_panel},
    {"details", NULL, NULL, "false", show_panel},
    {"tab", show_tab, "s"},
    {"export", choose_export},
    {"export-as", choose_export, "s"},
    {"export-to", export_to, "s"},
    {"export-as-to", export_to, "(ss)"},
    {"save", save},
    {"save-as", save},
    {"save-to", save, "s"},
};

const size_t mg_n_explore_actions = G_N_ELEMENTS(mg_explore_actions);
