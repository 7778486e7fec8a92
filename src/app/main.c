#include "app/mg-window.h"
#include "base/mg-i18n.h"

#include <stdio.h>

#define EXIT_BAD_USAGE 2
#define CARRY_ON (-1)

static const GOptionEntry options[] = {
    {"sample", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the sample trace"), NULL},
    {"time-unit", 0, 0, G_OPTION_ARG_STRING, NULL,
     N_("The unit of a Pajé trace’s times: s (the default), ms, us or ns"), N_("UNIT")},
    {"version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version"), NULL},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[TRACE…]")},
    {NULL},
};

static const struct {
    const char *action;
    const char *keys[2];
} shortcuts[] = {
    {"app.new-window", {"<Control>n"}},
    {"app.quit", {"<Control>q"}},
    {"window.close", {"<Control>w"}},
    {"win.open", {"<Control>o"}},
    {"win.reload", {"<Control>r"}},
    {"win.export", {"<Control>e"}},
    {"win.finer", {"bracketleft"}},
    {"win.coarser", {"bracketright"}},
    {"win.sidebar", {"F9"}},
};

static void open_window(GSimpleAction *action, GVariant *unused, void *application)
{
    gtk_window_present(GTK_WINDOW(mg_window_new(application)));
}

static void show_about(GSimpleAction *action, GVariant *unused, void *application)
{
    adw_show_about_window(
        gtk_application_get_active_window(application), "application-name",
        g_get_application_name(), "application-icon", MG_APPLICATION_ID, "version", MG_VERSION,
        "developer-name", _("The Margay developers"), "license-type", GTK_LICENSE_MIT_X11,
        "comments",
        _("Shows a large trace at any level of detail. The aggregation is that of Lamarche-Perrin, "
          "Dosimont, Schnorr, Huard, Demazeau and Vincent."),
        NULL);
}

static void quit(GSimpleAction *action, GVariant *unused, void *application)
{
    for (const GList *windows; (windows = gtk_application_get_windows(application)) != NULL;)
        gtk_window_destroy(windows->data);
}

static void start_up(GtkApplication *application)
{
    static const GActionEntry actions[] = {
        {"new-window", open_window}, {"about", show_about}, {"quit", quit}};
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
    gtk_window_set_default_icon_name(MG_APPLICATION_ID);
}

static void activate(GtkApplication *application)
{
    open_window(NULL, NULL, application);
}

static bool read_time_unit(GVariantDict *given, MgImportOptions *import)
{
    const char *name = NULL;
    import->has_time_unit = g_variant_dict_lookup(given, "time-unit", "&s", &name);
    return !import->has_time_unit || mg_time_unit_parse(name, &import->time_unit);
}

/* Runs in the process that was started, which may then hand over to one that is running. */
static int check_options(GApplication *application, GVariantDict *given)
{
    if (g_variant_dict_contains(given, "version")) {
        printf("margay %s\n", MG_VERSION);
        return 0;
    }
    if (!read_time_unit(given, &(MgImportOptions){0})) {
        g_printerr("margay: %s\n", _("--time-unit takes s, ms, us or ns."));
        return EXIT_BAD_USAGE;
    }
    /* Standard input and descriptors mean nothing to another process. */
    g_autofree const char **paths = NULL;
    g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
    for (const char **path = paths; path != NULL && *path != NULL; path++) {
        if (strcmp(*path, "-") == 0 || g_str_has_prefix(*path, "/dev/"))
            g_application_set_flags(application, g_application_get_flags(application) |
                                                     G_APPLICATION_NON_UNIQUE);
    }
    return CARRY_ON;
}

static void open_in_window(GtkApplication *application, const char *path, GVariantDict *given)
{
    g_autoptr(MgChoices) choices = mg_choices_new(path);
    read_time_unit(given, &choices->import);
    MgWindow *window = mg_window_new(application);
    mg_window_open(window, choices);
    gtk_window_present(GTK_WINDOW(window));
}

static int run_command_line(GtkApplication *application, GApplicationCommandLine *command_line)
{
    GVariantDict *given = g_application_command_line_get_options_dict(command_line);
    g_autofree const char **paths = NULL;
    g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
    if (g_variant_dict_contains(given, "sample"))
        open_in_window(application, MG_SAMPLE_PATH, given);
    else if (paths == NULL)
        activate(application);
    for (const char **path = paths; path != NULL && *path != NULL; path++) {
        g_autoptr(GFile) file = g_application_command_line_create_file_for_arg(command_line, *path);
        const bool is_file = strcmp(*path, "-") != 0 && g_file_peek_path(file) != NULL;
        open_in_window(application, is_file ? g_file_peek_path(file) : *path, given);
    }
    return 0;
}

int main(int argc, char **argv)
{
    mg_i18n_init();
    g_set_application_name(_("Margay"));
    g_autoptr(AdwApplication) application =
        adw_application_new(MG_APPLICATION_ID, G_APPLICATION_HANDLES_COMMAND_LINE);
    g_application_add_main_option_entries(G_APPLICATION(application), options);
    g_signal_connect(application, "handle-local-options", G_CALLBACK(check_options), NULL);
    g_signal_connect(application, "startup", G_CALLBACK(start_up), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(activate), NULL);
    g_signal_connect(application, "command-line", G_CALLBACK(run_command_line), NULL);
    return g_application_run(G_APPLICATION(application), argc, argv);
}
