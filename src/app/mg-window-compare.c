/* The actions that compare. Scripts reach them over D-Bus, so their names and types are kept. */
#include "app/mg-window-private.h"

#include "app/mg-parts.h"

static void choose_run(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window,
                     g_str_has_suffix(g_action_get_name(G_ACTION(action)), "folder")
                         ? MG_CHOOSE_OTHER_FOLDER
                         : MG_CHOOSE_OTHER_TRACE,
                     NULL);
}

static void compare_with(GSimpleAction *action, GVariant *location, void *window)
{
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(g_variant_get_string(location, NULL));
    mg_window_compare_files(window, &(GSList){file});
}

static void stop_comparing(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    mg_choices_set(document->wanted, MG_SET_A, NULL, NULL);
    mg_choices_set(document->wanted, MG_SET_B, NULL, NULL);
    mg_document_compare_with(document, NULL);
}

static void set_groups(MgDocument *document, const char *a, const char *b)
{
    mg_choices_set_text(document->wanted, MG_SET_A, a, NULL);
    mg_document_set(document, MG_SET_B, (const char *[]){b, NULL});
}

/* Of two runs, in the one that group B is from. */
static void compare_slowest(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    const MgGrouping *grouping = document->comparing.grouping;
    const bool is_of_a =
        grouping != NULL && grouping->groups->filters[MG_GROUP_B].most[MG_METRIC_RUN] == 0;
    set_groups(document, "rest",
               document->comparing.other == NULL ? MG_SLOWEST_FILTER
               : is_of_a                         ? "run=a, " MG_SLOWEST_FILTER
                                                 : "run=b, " MG_SLOWEST_FILTER);
}

static void compare_runs(GSimpleAction *action, GVariant *unused, void *window)
{
    set_groups(MG_WINDOW(window)->document, NULL, NULL);
}

static void show_one_group(GSimpleAction *action, GVariant *unused, void *window)
{
    set_groups(MG_WINDOW(window)->document, "all", "none");
}

static void swap_groups(GSimpleAction *action, GVariant *unused, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    if (document->comparing.grouping != NULL)
        mg_document_swap_groups(document);
}

static void pin(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_pin_selection(MG_WINDOW(window)->document);
}

static void set_reference(GSimpleAction *action, GVariant *value, void *window)
{
    MgDocument *document = MG_WINDOW(window)->document;
    const char *name = g_variant_get_string(value, NULL);
    if (strcmp(name, "pinned") == 0 && document->comparing.pinned_trace == NULL)
        mg_document_pin_selection(document);
    else
        mg_document_set_reference(document,
                                  strcmp(name, "pinned") == 0 ? MG_REFERENCE_PINNED
                                  : strcmp(name, "other") == 0 && document->comparing.other != NULL
                                      ? MG_REFERENCE_OTHER_RUN
                                      : MG_REFERENCE_REST);
}

static void show_flame_pane(GSimpleAction *action, GVariant *state, void *window)
{
    g_simple_action_set_state(action, state);
    mg_overview_page_show_panel(MG_WINDOW(window)->overview, MG_PANEL_FLAME,
                                g_variant_get_boolean(state));
    if (g_variant_get_boolean(state))
        g_action_group_change_action_state(window, "details", state);
}

static void show_page(GSimpleAction *action, GVariant *value, void *window)
{
    const char *name = g_variant_get_string(value, NULL);
    GtkWidget *page = adw_view_stack_get_child_by_name(MG_WINDOW(window)->views, name);
    if (page == NULL)
        return;
    adw_view_stack_set_visible_child(MG_WINDOW(window)->views, page);
    mg_focus_within(page);
}

const GActionEntry mg_compare_actions[] = {
    {"page", show_page, "s"},
    {"compare", choose_run},
    {"compare-folder", choose_run},
    {"compare-with", compare_with, "s"},
    {"stop-comparing", stop_comparing},
    {"slowest", compare_slowest},
    {"runs", compare_runs},
    {"one-group", show_one_group},
    {"swap", swap_groups},
    {"flame", NULL, NULL, "false", show_flame_pane},
    {"against", set_reference, "s"},
    {"pin", pin},
};

const size_t mg_n_compare_actions = G_N_ELEMENTS(mg_compare_actions);
