/* The window's actions. Scripts reach them over D-Bus, so their names and types are kept. */
#include "app/mg-window-private.h"

#include "base/mg-i18n.h"

static MgLevelControl *get_level_control(void *window)
{
    return mg_overview_page_get_level_control(MG_WINDOW(window)->overview);
}

static void choose_trace(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_TRACE);
}

static void choose_folder(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_FOLDER);
}

static void choose_symbols(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_SYMBOLS);
}

static void set_symbols(GSimpleAction *action, GVariant *folder, void *window)
{
    mg_choices_set_symbols(MG_WINDOW(window)->wanted, g_variant_get_string(folder, NULL));
    mg_window_update(window);
}

static void open_file(GSimpleAction *action, GVariant *location, void *window)
{
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(g_variant_get_string(location, NULL));
    mg_window_open_files(window, &(GSList){file});
}

static void open_sample(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_open_path(window, MG_SAMPLE_PATH);
}

static void open_named_sample(GSimpleAction *action, GVariant *name, void *window)
{
    g_autofree char *path = g_strconcat(MG_SAMPLES, g_variant_get_string(name, NULL), NULL);
    mg_window_open_path(window, path);
}

static void reload(GSimpleAction *action, GVariant *unused, void *window)
{
    g_autoptr(MgChoices) choices = mg_choices_dup(MG_WINDOW(window)->wanted);
    mg_window_open(window, choices);
}

static void cancel(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_go_back(window);
}

static void choose_export(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_window_choose(window, MG_CHOOSE_EXPORT);
}

static void export_to(GSimpleAction *action, GVariant *path, void *window)
{
    mg_window_export(window, g_variant_get_string(path, NULL));
}

static void step_finer(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_level_control_step(get_level_control(window), 1);
}

static void step_coarser(GSimpleAction *action, GVariant *unused, void *window)
{
    mg_level_control_step(get_level_control(window), -1);
}

static void set_p(GSimpleAction *action, GVariant *p, void *window)
{
    mg_level_control_set_p(get_level_control(window), g_variant_get_double(p));
}

static void set_mode(GSimpleAction *action, GVariant *name, void *window)
{
    MgMode mode = 0;
    if (!mg_mode_parse(g_variant_get_string(name, NULL), &mode))
        return;
    MG_WINDOW(window)->wanted->mode = mode;
    mg_window_update(window);
}

static void set_slices(GSimpleAction *action, GVariant *count, void *window)
{
    MG_WINDOW(window)->wanted->model.n_slices =
        (uint32_t)CLAMP(g_variant_get_int32(count), 1, MG_MAX_SLICES);
    mg_window_update(window);
}

static void set_measure(GSimpleAction *action, GVariant *name, void *window)
{
    MgMeasure measure = 0;
    if (!mg_measure_parse(g_variant_get_string(name, NULL), &measure))
        return;
    MG_WINDOW(window)->wanted->model.measure = measure;
    mg_choices_set_track(MG_WINDOW(window)->wanted, NULL);
    mg_window_update(window);
}

static void set_track(GSimpleAction *action, GVariant *value, void *window)
{
    const char *name = g_variant_get_string(value, NULL);
    mg_choices_set_track(MG_WINDOW(window)->wanted, *name != '\0' ? name : NULL);
    mg_window_update(window);
}

static void set_time_unit(GSimpleAction *action, GVariant *name, void *window)
{
    MgImportOptions *import = &MG_WINDOW(window)->wanted->import;
    if (!mg_time_unit_parse(g_variant_get_string(name, NULL), &import->time_unit))
        return;
    import->has_time_unit = true;
    mg_window_update(window);
}

static void set_trace_colours(GSimpleAction *action, GVariant *state, void *window)
{
    g_simple_action_set_state(action, state);
    mg_overview_page_use_trace_colours(MG_WINDOW(window)->overview, g_variant_get_boolean(state));
}

static void set_sidebar(GSimpleAction *action, GVariant *state, void *window)
{
    g_simple_action_set_state(action, state);
    mg_overview_page_show_sidebar(MG_WINDOW(window)->overview, g_variant_get_boolean(state));
}

static const GActionEntry general_actions[] = {
    {"open", choose_trace},
    {"open-folder", choose_folder},
    {"choose-symbols", choose_symbols},
    {"symbols", set_symbols, "s"},
    {"open-file", open_file, "s"},
    {"open-sample", open_sample},
    {"sample", open_named_sample, "s"},
    {"reload", reload},
    {"cancel", cancel},
    {"time-unit", set_time_unit, "s", "'s'"},
};

static const GActionEntry picture_actions[] = {
    {"export", choose_export},
    {"export-to", export_to, "s"},
    {"finer", step_finer},
    {"coarser", step_coarser},
    {"p", set_p, "d"},
    {"mode", set_mode, "s"},
    {"slices", set_slices, "i"},
    {"measure", set_measure, "s"},
    {"track", set_track, "s"},
    {"trace-colours", NULL, NULL, "true", set_trace_colours},
    {"sidebar", NULL, NULL, "true", set_sidebar},
};

void mg_window_add_actions(MgWindow *self)
{
    g_action_map_add_action_entries(G_ACTION_MAP(self), general_actions,
                                    G_N_ELEMENTS(general_actions), self);
    g_action_map_add_action_entries(G_ACTION_MAP(self), picture_actions,
                                    G_N_ELEMENTS(picture_actions), self);
}

void mg_window_remove_actions(MgWindow *self)
{
    for (size_t i = 0; i < G_N_ELEMENTS(general_actions); i++)
        g_action_map_remove_action(G_ACTION_MAP(self), general_actions[i].name);
    for (size_t i = 0; i < G_N_ELEMENTS(picture_actions); i++)
        g_action_map_remove_action(G_ACTION_MAP(self), picture_actions[i].name);
}

static GSimpleAction *get_action(MgWindow *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

void mg_window_update_actions(MgWindow *self)
{
    static const char *const unit_names[] = {"ns", "us", "ms", "s"};
    const GtkWidget *page = gtk_stack_get_visible_child(self->pages);
    for (size_t i = 0; i < G_N_ELEMENTS(picture_actions); i++)
        g_simple_action_set_enabled(get_action(self, picture_actions[i].name),
                                    page == GTK_WIDGET(self->overview));
    g_simple_action_set_enabled(get_action(self, "cancel"),
                                self->job != NULL || page == GTK_WIDGET(self->failure));

    /* Standard input cannot be read twice. */
    const bool can_reload =
        self->wanted != NULL && !g_strv_contains((const char *const *)self->wanted->paths, "-");
    const bool has_unit = can_reload && self->wanted->import.has_time_unit;
    g_simple_action_set_enabled(get_action(self, "reload"), can_reload);
    g_simple_action_set_enabled(get_action(self, "time-unit"), can_reload);
    g_simple_action_set_enabled(get_action(self, "choose-symbols"), can_reload);
    g_simple_action_set_enabled(get_action(self, "symbols"), can_reload);
    g_simple_action_set_state(
        get_action(self, "time-unit"),
        g_variant_new_string(
            unit_names[(has_unit ? self->wanted->import.time_unit : MG_UNIT_S) / 3]));
}
