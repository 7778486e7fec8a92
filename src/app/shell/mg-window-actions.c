/* The window's own actions, those of its pages and those of the settings. Scripts reach them over
 * D-Bus, so their names and types are kept. */
#include "app/shell/mg-window-private.h"

#include "app/shell/mg-command-palette.h"
#include "app/shell/mg-figure-dialog.h"
#include "app/shell/mg-record-dialog.h"
#include "app/widgets/mg-chooser.h"
#include "app/widgets/mg-maximise.h"
#include "app/widgets/mg-parts.h"
#include "study/mg-setting-list.h"
#include "study/mg-zooming.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-trace-results.h"

#define SETTING_KEY "margay-setting"

static MgSession *get_session(void *window)
{
    return MG_WINDOW(window)->session;
}

static void take_symbols(void *window, const GSList *files)
{
    if (mg_files_get_path(files) != NULL)
        mg_session_set_text(get_session(window), &mg_symbols_setting, mg_files_get_path(files));
}

static void choose_files(GSimpleAction *action, GVariant *unused, void *window)
{
    static const struct {
        const char *action;
        const char *title;
        bool is_folder;
        MgChosenFunc chosen;
    } questions[] = {
        {"open", N_("Open a Workspace, or One or More Traces"), false, mg_window_open_files},
        {"open-folder", N_("Open a Trace’s Folder"), true, mg_window_open_files},
        {"compare", N_("Open a Run to Compare With"), false, mg_window_compare_files},
        {"compare-folder", N_("Open the Folder of a Run to Compare With"), true,
         mg_window_compare_files},
        {"choose-run", N_("Open One More Run"), false, mg_window_add_files},
        {"choose-symbols", N_("Choose the Folder of the Traced Binaries"), true, take_symbols},
    };
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(questions) && !mg_action_is_named(action, questions[i].action))
        i++;
    GtkFileChooser *chooser =
        mg_chooser_new(window, _(questions[i].title),
                       questions[i].is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                              : GTK_FILE_CHOOSER_ACTION_OPEN,
                       questions[i].chosen);
    if (chooser == NULL)
        return;
    gtk_file_chooser_set_select_multiple(chooser, !questions[i].is_folder);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void take_file(GSimpleAction *action, GVariant *location, void *window)
{
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(g_variant_get_string(location, NULL));
    const MgChosenFunc take = mg_action_is_named(action, "open-file") ? mg_window_open_files
                              : mg_action_is_named(action, "add-run") ? mg_window_add_files
                                                                      : mg_window_compare_files;
    take(window, &(GSList){file});
}

static void stop_comparing(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_session_change_runs(get_session(window), 1, NULL);
}

static void split_runs(GSimpleAction *action, GVariant *unused, void *window)
{
    MgStudy *shown = mg_session_get_shown(get_session(window));
    MgStudy *study = mg_study_new();
    mg_study_copy_choices(study, shown);
    mg_window_open_groups(window, study, *mg_get_paths(MG_AT(shown, 0)),
                          mg_study_count_runs(shown) > 1 ? *mg_get_paths(MG_AT(shown, 1)) : NULL);
}

static void record(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_record_dialog_present(window);
}

static void open_sample(GSimpleAction *action, GVariant *name, void *window)
{
    mg_window_open_samples(window,
                           name != NULL ? g_variant_get_string(name, NULL) : MG_SAMPLE_NAME);
}

static void reload(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_session_reload(get_session(window));
}

static void cancel(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_session_cancel(get_session(window));
}

static void close_window(GSimpleAction *action, GVariant *unused, void *window)
{
    gtk_window_close(window);
}

static void show_page(GSimpleAction *action, GVariant *name, void *window)
{
    AdwViewStack *views = MG_WINDOW(window)->views;
    GtkWidget *page = adw_view_stack_get_child_by_name(views, g_variant_get_string(name, NULL));
    if (page == NULL)
        return;
    adw_view_stack_set_visible_child(views, page);
    mg_focus_within(page);
}

static void find(GSimpleAction *action, GVariant *unused, void *window)
{
    const MgPageType *type = mg_window_get_page_type(window);
    if (type->find != NULL)
        type->find(mg_window_get_page(window, type));
}

static void maximise(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_toggle_maximised(mg_window_get_page(window, mg_window_get_page_type(window)));
}

static void show_palette(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_command_palette_present(window, (GMenuModel *const[]){MG_WINDOW(window)->open_menu,
                                                             MG_WINDOW(window)->main_menu, NULL});
}

static void set_up_figures(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_figure_dialog_present(window, get_session(window));
}

static void choose_export(GSimpleAction *action, GVariant *subject, void *window)
{
    mg_window_ask_to_export(window, subject != NULL
                                        ? g_variant_get_string(subject, NULL)
                                        : mg_window_get_page_type(window)->export_subject);
}

static void export_to(GSimpleAction *action, GVariant *value, void *window)
{
    const char *subject = mg_pages[0]->export_subject;
    const char *path = NULL;
    if (mg_action_is_named(action, "export-to"))
        path = g_variant_get_string(value, NULL);
    else
        g_variant_get(value, "(&s&s)", &subject, &path);
    mg_window_export(window, subject, path);
}

static void save(GSimpleAction *action, GVariant *path, void *window)
{
    if (mg_action_is_named(action, "save-as"))
        mg_window_ask_to_save(window);
    else
        mg_window_save(window, path != NULL ? g_variant_get_string(path, NULL) : NULL);
}

static void set_trace_colours(GSimpleAction *action, GVariant *state, void *window)
{
    mg_session_set_text(get_session(window), &mg_safe_colours_setting,
                        g_variant_get_boolean(state) ? NULL : "true");
}

static const GActionEntry opening_actions[] = {
    {"open", choose_files},
    {"open-folder", choose_files},
    {"choose-symbols", choose_files},
    {"open-file", take_file, "s"},
    {"open-sample", open_sample},
    {"sample", open_sample, "s"},
    {"record", record},
    {"reload", reload},
    {"cancel", cancel},
    {"close", close_window},
    {"palette", show_palette},
    {NULL},
};

/* These need a picture. */
static const GActionEntry study_actions[] = {
    {"page", show_page, "s"},
    {"find", find},
    {"maximise", maximise},
    {"figure-options", set_up_figures},
    {"compare", choose_files},
    {"compare-folder", choose_files},
    {"compare-with", take_file, "s"},
    {"choose-run", choose_files},
    {"add-run", take_file, "s"},
    {"stop-comparing", stop_comparing},
    {"split-runs", split_runs},
    {"trace-colours", NULL, NULL, "true", set_trace_colours},
    {"export", choose_export},
    {"export-as", choose_export, "s"},
    {"export-to", export_to, "s"},
    {"export-as-to", export_to, "(ss)"},
    {"save", save},
    {"save-as", save},
    {"save-to", save, "s"},
    {NULL},
};

static void set_setting(GSimpleAction *action, GVariant *value, void *window)
{
    const MgSetting *setting = g_object_get_data(G_OBJECT(action), SETTING_KEY);
    g_auto(GStrv) texts = setting->is_list ? g_variant_dup_strv(value, NULL) : g_new0(char *, 2);
    if (setting->type == MG_SETTING_SWITCH)
        texts[0] = g_variant_get_boolean(value) ? g_strdup("true") : NULL;
    else if (setting->has_integer_action)
        texts[0] = g_strdup_printf(
            "%d", CLAMP(g_variant_get_int32(value), (int)setting->least, (int)setting->most));
    else if (!setting->is_list && *g_variant_get_string(value, NULL) != '\0')
        texts[0] = g_variant_dup_string(value, NULL);
    mg_session_set(get_session(window), setting, (const char *const *)texts);
}

static GSimpleAction *get_action(MgWindow *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

/* Menus show these as a choice, so their actions have a state. */
static bool is_choice(const MgSetting *setting)
{
    return setting->type == MG_SETTING_WORD && setting->fallback != NULL;
}

static void add_setting(MgWindow *self, const MgSetting *setting)
{
    const char *parameter = setting->is_list ? "as" : setting->has_integer_action ? "i" : "s";
    const GActionEntry entry =
        setting->type == MG_SETTING_SWITCH
            ? (GActionEntry){setting->name, NULL, NULL, "false", set_setting}
        : is_choice(setting) ? (GActionEntry){setting->name, NULL, parameter, "''", set_setting}
                             : (GActionEntry){setting->name, set_setting, parameter};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
    g_object_set_data(G_OBJECT(get_action(self, setting->name)), SETTING_KEY, (void *)setting);
}

void mg_window_add_actions(MgWindow *self)
{
    g_action_map_add_action_entries(G_ACTION_MAP(self), opening_actions, -1, self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), study_actions, -1, self);
    for (const MgPageType *const *page = mg_pages; *page != NULL; page++) {
        if ((*page)->actions != NULL)
            g_action_map_add_action_entries(G_ACTION_MAP(self), (*page)->actions, -1,
                                            mg_window_get_page(self, *page));
    }
    for (const MgSetting *const *setting = mg_stored_settings; *setting != NULL; setting++)
        add_setting(self, *setting);
}

void mg_window_remove_actions(MgWindow *self)
{
    g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self));
    for (char **name = names; *name != NULL; name++)
        g_action_map_remove_action(G_ACTION_MAP(self), *name);
}

/* How a trace is read can be changed after a failure too. */
static void update_setting(MgWindow *self, const MgSetting *setting, bool is_ready, bool can_reload)
{
    const MgInputs *wanted = MG_AT(mg_session_get_wanted(self->session), 0);
    GSimpleAction *action = get_action(self, setting->name);
    const MgSetting *const *of_reading = mg_trace_result.reads.settings;
    while (*of_reading != NULL && *of_reading != setting)
        of_reading++;
    g_simple_action_set_enabled(action, *of_reading != NULL ? can_reload : is_ready);
    if (setting->type == MG_SETTING_SWITCH)
        g_simple_action_set_state(action, g_variant_new_boolean(mg_get_switch(wanted, setting)));
    else if (is_choice(setting))
        g_simple_action_set_state(action, g_variant_new_string(mg_get_text(wanted, setting)));
}

void mg_window_update_actions(MgWindow *self)
{
    MgStudy *wanted = mg_session_get_wanted(self->session);
    const bool is_ready = mg_session_get_state(self->session) == MG_SESSION_READY;
    /* Standard input cannot be read twice. */
    const bool can_reload = mg_study_count_runs(wanted) > 0 && !mg_study_has_path(wanted, "-");
    for (const GActionEntry *entry = study_actions; entry->name != NULL; entry++)
        g_simple_action_set_enabled(get_action(self, entry->name), is_ready);
    for (const MgPageType *const *page = mg_pages; *page != NULL; page++) {
        const MgPageType *type = *page;
        void *pane = mg_window_get_page(self, type);
        for (const GActionEntry *entry = type->actions; entry != NULL && entry->name != NULL;
             entry++)
            g_simple_action_set_enabled(
                get_action(self, entry->name),
                is_ready && (type->applies == NULL || type->applies(pane, entry->name)));
    }
    for (const MgSetting *const *setting = mg_stored_settings; *setting != NULL; setting++)
        update_setting(self, *setting, is_ready, can_reload);
    g_simple_action_set_enabled(get_action(self, "cancel"),
                                wanted != mg_session_get_shown(self->session));
    g_simple_action_set_enabled(get_action(self, "reload"), can_reload);
    g_simple_action_set_enabled(get_action(self, "choose-symbols"), can_reload);
    g_simple_action_set_state(
        get_action(self, "trace-colours"),
        g_variant_new_boolean(!mg_get_switch(MG_AT(wanted, 0), &mg_safe_colours_setting)));
}
