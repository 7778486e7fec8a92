#include "app/shell/mg-preferences.h"
#include "app/shell/mg-recovery.h"
#include "app/shell/mg-shortcuts.h"
#include "app/shell/mg-user-settings.h"
#include "app/shell/mg-window.h"
#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-rescue.h"
#include "study/mg-workspace.h"
#include "study/results/mg-trace-results.h"

#include <stdio.h>

#define EXIT_BAD_USAGE 2
#define CARRY_ON (-1)

static const GOptionEntry options[] = {
    {"sample", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the sample trace"), NULL},
    {"plain", 0, 0, G_OPTION_ARG_NONE, NULL,
     N_("Open traces at 100 slices, by entropy and at p = 0.5, as margay-cli does"), NULL},
    {"time-unit", 0, 0, G_OPTION_ARG_STRING, NULL,
     N_("The unit of a Pajé trace’s times: s (the default), ms, us or ns"), N_("UNIT")},
    {"merge", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open all the traces as one timeline"), NULL},
    {"offset", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL,
     N_("Shift an input’s clock; repeat it for each input in turn"), N_("TIME")},
    {"symbols", 0, 0, G_OPTION_ARG_FILENAME, NULL,
     N_("Where the binaries are, for traces that hold addresses"), N_("DIR")},
    {"version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version"), NULL},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[TRACE [TRACE]]")},
    {NULL},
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
        /* TRANSLATORS: who made the translation, and how. */
        "translator-credits", _("translator-credits"), "comments",
        _("Shows a large trace at any level of detail. The aggregation is that of Lamarche-Perrin, "
          "Dosimont, Schnorr, Huard, Demazeau and Vincent."),
        NULL);
}

static void show_preferences(GSimpleAction *action, GVariant *unused, void *application)
{
    mg_preferences_present(gtk_application_get_active_window(application));
}

static void show_shortcuts(GSimpleAction *action, GVariant *unused, void *application)
{
    mg_shortcuts_present(gtk_application_get_active_window(application));
}

static void quit(GSimpleAction *action, GVariant *unused, void *application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (const GList *window = windows; window != NULL; window = window->next) {
        if (MG_IS_WINDOW(window->data))
            mg_window_quit(window->data);
    }
}

static void open_workspace(GSimpleAction *action, GVariant *path, void *application)
{
    MgWindow *window = mg_window_new(application);
    MgStudy *study = mg_study_new();
    mg_study_add_run(study, (const char *[]){g_variant_get_bytestring(path), NULL});
    mg_window_open(window, study);
    gtk_window_present(GTK_WINDOW(window));
}

static gboolean offer_recovery(void *application)
{
    if (gtk_application_get_active_window(application) != NULL)
        mg_recovery_offer(gtk_application_get_active_window(application));
    return G_SOURCE_REMOVE;
}

static void start_up(GtkApplication *application)
{
    static const GActionEntry actions[] = {
        {"new-window", open_window},   {"open-workspace", open_workspace, "ay"},
        {"about", show_about},         {"preferences", show_preferences},
        {"shortcuts", show_shortcuts}, {"quit", quit}};
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    mg_shortcuts_install(application);
    mg_recovery_install(application);
    g_idle_add(offer_recovery, application);
    mg_user_settings_follow_style();
    gtk_window_set_default_icon_name(MG_APPLICATION_ID);
}

static void activate(GtkApplication *application)
{
    open_window(NULL, NULL, application);
}

static MgTime *read_offsets(GVariantDict *given, const char **paths, GError **error)
{
    g_autofree const char **typed = NULL;
    g_variant_dict_lookup(given, "offset", "^a&s", &typed);
    return mg_import_parse_offsets(typed, paths != NULL ? g_strv_length((char **)paths) : 0, error);
}

/* Runs in the process that was started, which may then hand over to one that is running. */
static int check_options(GApplication *application, GVariantDict *given)
{
    if (g_variant_dict_contains(given, "version")) {
        printf("margay %s\n", MG_VERSION);
        return 0;
    }
    const char *unit = NULL;
    if (g_variant_dict_lookup(given, "time-unit", "&s", &unit) &&
        !mg_time_unit_parse(unit, &(MgTimeUnit){0})) {
        g_printerr("margay: %s\n", _("--time-unit takes s, ms, us or ns."));
        return EXIT_BAD_USAGE;
    }
    g_autofree const char **paths = NULL;
    g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
    g_autoptr(GError) error = NULL;
    g_autofree MgTime *offsets = read_offsets(given, paths, &error);
    if (offsets == NULL) {
        g_printerr("margay: %s\n", error->message);
        return EXIT_BAD_USAGE;
    }
    /* Standard input and descriptors mean nothing to another process. */
    for (const char **path = paths; path != NULL && *path != NULL; path++) {
        if (strcmp(*path, "-") == 0 || g_str_has_prefix(*path, "/dev/"))
            g_application_set_flags(application, g_application_get_flags(application) |
                                                     G_APPLICATION_NON_UNIQUE);
    }
    return CARRY_ON;
}

/* Relative to where the command was typed, which need not be where this process runs. */
static char *dup_absolute(GApplicationCommandLine *command_line, const char *path)
{
    g_autoptr(GFile) file = g_application_command_line_create_file_for_arg(command_line, path);
    return g_strdup(
        strcmp(path, "-") != 0 && g_file_peek_path(file) != NULL ? g_file_peek_path(file) : path);
}

static void open_in_window(GtkApplication *application, GApplicationCommandLine *command_line,
                           const char *const *paths, const MgTime *offsets, size_t count,
                           const char *other)
{
    GVariantDict *given = g_application_command_line_get_options_dict(command_line);
    g_auto(GStrv) absolute = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        absolute[i] = dup_absolute(command_line, paths[i]);
    MgStudy *study = mg_study_new();
    mg_study_add_run(study, (const char *const *)absolute);
    g_autofree char *other_path = other != NULL ? dup_absolute(command_line, other) : NULL;
    if (other_path != NULL)
        mg_study_add_run(study, (const char *[]){other_path, NULL});
    g_auto(GStrv) shifts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count && g_variant_dict_contains(given, "offset"); i++)
        shifts[i] = g_strdup_printf("%" G_GINT64_FORMAT "ns", offsets[i]);
    mg_study_set(study, &mg_offset_setting, (const char *const *)shifts, NULL);
    const char *unit = NULL;
    g_variant_dict_lookup(given, "time-unit", "&s", &unit);
    mg_study_set_text(study, &mg_time_unit_setting, unit, NULL);
    const char *symbols = NULL;
    if (g_variant_dict_lookup(given, "symbols", "^&ay", &symbols)) {
        g_autofree char *folder = dup_absolute(command_line, symbols);
        mg_study_set_text(study, &mg_symbols_setting, folder, NULL);
    }
    MgWindow *window = mg_window_new(application);
    mg_window_open(window, study);
    gtk_window_present(GTK_WINDOW(window));
}

static int run_command_line(GtkApplication *application, GApplicationCommandLine *command_line)
{
    GVariantDict *given = g_application_command_line_get_options_dict(command_line);
    g_autofree const char **paths = NULL;
    g_variant_dict_lookup(given, G_OPTION_REMAINING, "^a&ay", &paths);
    g_autofree MgTime *offsets = read_offsets(given, paths, NULL);
    if (offsets == NULL)
        return EXIT_BAD_USAGE;
    if (g_variant_dict_contains(given, "plain"))
        mg_user_settings_open_plainly();
    if (g_variant_dict_contains(given, "sample"))
        open_in_window(application, command_line, (const char *[]){MG_SAMPLE_PATH}, &(MgTime){0}, 1,
                       NULL);
    else if (paths == NULL)
        activate(application);
    const size_t count = paths != NULL ? g_strv_length((char **)paths) : 0;
    const size_t per_window = g_variant_dict_contains(given, "merge") ? count : 1;
    const bool is_pair = count == 2 && per_window == 1 &&
                         !g_str_has_suffix(paths[0], MG_WORKSPACE_EXTENSION) &&
                         !g_str_has_suffix(paths[1], MG_WORKSPACE_EXTENSION);
    for (size_t i = 0; i < count; i += is_pair ? 2 : per_window)
        open_in_window(application, command_line, paths + i, offsets + i, per_window,
                       is_pair ? paths[1] : NULL);
    return 0;
}

int main(int argc, char **argv)
{
    mg_i18n_init();
    mg_import_serve_if_child(argc, argv);
    mg_rescue_install("margay");
    mg_memory_share_heaps();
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
