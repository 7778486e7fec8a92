/* The actions that open traces and change settings. Scripts reach them over D-Bus, so their names
 * and types are kept. */
#include "app/mg-window-private.h"

#include "app/mg-record-dialog.h"

static void choose_trace(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_TRACE, NULL);
}

static void choose_folder(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_FOLDER, NULL);
}

static void choose_symbols(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_SYMBOLS, NULL);
}

static void record(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_record_dialog_present(window);
}

static void open_file(GSimpleAction *action, GVariant *location, void *window)
{
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(g_variant_get_string(location, NULL));
    mg_window_open_files(window, &(GSList){file});
}

static void open_sample(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_open_samples(window, MG_SAMPLE_NAME);
}

static void open_named_sample(GSimpleAction *action, GVariant *name, void *window)
{
    mg_window_open_samples(window, g_variant_get_string(name, NULL));
}

static void reload(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_reload(MG_WINDOW(window)->document);
}

static void cancel(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_document_cancel(MG_WINDOW(window)->document);
}

static void close_window(GSimpleAction *action, GVariant *unused, void *window)
{
    gtk_window_close(window);
}

static void set_setting(GSimpleAction *action, GVariant *value, void *window)
{
    MgSetting setting = 0;
    while (strcmp(mg_settings[setting].name, g_action_get_name(G_ACTION(action))) != 0)
        setting++;
    g_auto(GStrv) texts =
        mg_settings[setting].is_list ? g_variant_dup_strv(value, NULL) : g_new0(char *, 2);
    if (mg_settings[setting].placeholder == NULL)
        texts[0] = g_variant_get_boolean(value) ? g_strdup("true") : NULL;
    else if (setting == MG_SET_SLICES)
        texts[0] = g_strdup_printf("%d", CLAMP(g_variant_get_int32(value), 1, MG_MAX_SLICES));
    else if (!mg_settings[setting].is_list && *g_variant_get_string(value, NULL) != '\0')
        texts[0] = g_variant_dup_string(value, NULL);
    mg_document_set(MG_WINDOW(window)->document, setting, (const char *const *)texts);
}

static const GActionEntry general_actions[] = {
    {"open", choose_trace},
    {"open-folder", choose_folder},
    {"choose-symbols", choose_symbols},
    {"open-file", open_file, "s"},
    {"open-sample", open_sample},
    {"sample", open_named_sample, "s"},
    {"record", record},
    {"reload", reload},
    {"cancel", cancel},
    {"close", close_window},
};

/* The settings that menus show as a choice, with what they are when not set. */
static const char *const default_texts[MG_N_SETTINGS] = {
    [MG_SET_TIME_UNIT] = "s", [MG_SET_COST] = "total", [MG_SET_COLOURING] = "percent"};

static void add_setting(MgWindow *self, MgSetting setting)
{
    const MgSettingInfo *info = &mg_settings[setting];
    const GActionEntry entry = info->placeholder == NULL
                                   ? (GActionEntry){info->name, NULL, NULL, "false", set_setting}
                                   : (GActionEntry){info->name, set_setting,
                                                    info->is_list              ? "as"
                                                    : setting == MG_SET_SLICES ? "i"
                                                                               : "s",
                                                    default_texts[setting] != NULL ? "''" : NULL};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
}

void mg_window_add_actions(MgWindow *self)
{
    g_action_map_add_action_entries(G_ACTION_MAP(self), general_actions,
                                    G_N_ELEMENTS(general_actions), self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), mg_explore_actions,
                                    (int)mg_n_explore_actions, self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), mg_compare_actions,
                                    (int)mg_n_compare_actions, self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), mg_request_actions,
                                    (int)mg_n_request_actions, self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), mg_phase_actions, (int)mg_n_phase_actions,
                                    self);
    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++)
        add_setting(self, setting);
}

void mg_window_remove_actions(MgWindow *self)
{
    g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self));
    for (char **name = names; *name != NULL; name++)
        g_action_map_remove_action(G_ACTION_MAP(self), *name);
}

static GSimpleAction *get_action(MgWindow *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

/* Of the actions on the picture, some need more than that there is one. */
static bool applies(const MgWindow *self, const char *name)
{
    /* These have keys, which must not change a picture that is out of sight. */
    static const char *const of_overview[] = {
        "finer",     "coarser",      "zoom",    "fit",      "select-none", "zoom-all",
        "zoom-back", "zoom-forward", "zoom-in", "zoom-out", "pan-left",    "pan-right",
        "earlier",   "later",        "mark",    NULL};
    static const char *const of_ribbon[] = {"zoom",         "zoom-all",    "zoom-back",
                                            "zoom-forward", "select-none", NULL};
    const MgDocument *document = mg_document_get_leader(self->document);
    const bool moves_ribbon =
        mg_window_shows_page(self, "phases") && g_strv_contains(of_ribbon, name);
    if (!mg_window_shows_page(self, "overview") && !moves_ribbon &&
        g_strv_contains(of_overview, name))
        return false;
    if (strcmp(name, "zoom") == 0)
        return document->has_selection;
    if (strcmp(name, "select-none") == 0 || strcmp(name, "fit") == 0)
        return document->has_selection || document->item.type != MG_ITEM_NONE;
    if (strcmp(name, "zoom-back") == 0 || strcmp(name, "zoom-forward") == 0)
        return mg_document_can_walk_zooms(mg_document_get_longer(self->document),
                                          strcmp(name, "zoom-back") == 0 ? -1 : 1);
    if (strcmp(name, "zoom-all") == 0)
        return !mg_scope_equal(&document->wanted->model.scope, &(MgScope){0}) ||
               document->link.is_beyond_zoom;
    if (g_str_has_suffix(name, "-hit"))
        return document->search != NULL && document->search->n_hits > 0;
    return true;
}

void mg_window_update_actions(MgWindow *self)
{
    const MgDocument *document = self->document;
    const MgChoices *wanted = document->wanted;
    const bool is_ready = document->state == MG_DOCUMENT_READY;
    /* Standard input cannot be read twice. */
    const bool can_reload = wanted != NULL && !mg_choices_read_standard_input(wanted);
    for (size_t i = 0; i < mg_n_explore_actions; i++)
        g_simple_action_set_enabled(get_action(self, mg_explore_actions[i].name),
                                    is_ready && applies(self, mg_explore_actions[i].name));
    for (size_t i = 0; i < mg_n_compare_actions; i++)
        g_simple_action_set_enabled(get_action(self, mg_compare_actions[i].name), is_ready);
    for (size_t i = 0; i < mg_n_request_actions; i++)
        g_simple_action_set_enabled(get_action(self, mg_request_actions[i].name), is_ready);
    for (size_t i = 0; i < mg_n_phase_actions; i++)
        g_simple_action_set_enabled(get_action(self, mg_phase_actions[i].name), is_ready);
    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++)
        g_simple_action_set_enabled(get_action(self, mg_settings[setting].name),
                                    setting <= MG_SET_SYMBOLS ? can_reload : is_ready);
    g_simple_action_set_enabled(get_action(self, "cancel"),
                                document->job != NULL || document->state == MG_DOCUMENT_FAILED);
    g_simple_action_set_enabled(get_action(self, "reload"), can_reload);
    g_simple_action_set_enabled(get_action(self, "choose-symbols"), can_reload);

    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++) {
        const char *text = wanted != NULL ? mg_choices_get_text(wanted, setting) : NULL;
        if (mg_settings[setting].placeholder == NULL || default_texts[setting] != NULL)
            g_simple_action_set_state(
                get_action(self, mg_settings[setting].name),
                default_texts[setting] != NULL
                    ? g_variant_new_string(text != NULL ? text : default_texts[setting])
                    : g_variant_new_boolean(g_strcmp0(text, "true") == 0));
    }
    g_simple_action_set_state(get_action(self, "trace-colours"),
                              g_variant_new_boolean(wanted == NULL || !wanted->uses_safe_colours));
}
