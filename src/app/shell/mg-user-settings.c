#include "app/shell/mg-user-settings.h"

#include "config.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-shape-results.h"

#include <glib/gstdio.h>

#define COMPILED_NAME "gschemas.compiled"

/* The schema is compiled in, so that it fits this build whether or not that is installed. GLib
 * reads schemas only from a folder, but maps the file and so needs it no longer. */
static GSettingsSchemaSource *load_own_schema(const char *parent)
{
    g_autoptr(GBytes) bytes =
        g_resources_lookup_data(MG_RESOURCE_PREFIX "/" COMPILED_NAME, 0, NULL);
    g_autofree char *folder = g_build_filename(parent, "margay-XXXXXX", NULL);
    if (g_mkdtemp(folder) == NULL)
        return NULL;
    g_autofree char *path = g_build_filename(folder, COMPILED_NAME, NULL);
    g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                             G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    GSettingsSchemaSource *source =
        g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
    g_unlink(path);
    g_rmdir(folder);
    return source;
}

GSettings *mg_user_settings_get(void)
{
    static GSettings *settings;
    const char *const folders[] = {g_get_user_runtime_dir(), g_get_tmp_dir(), "/dev/shm"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders) && settings == NULL; i++) {
        g_autoptr(GSettingsSchemaSource) source = load_own_schema(folders[i]);
        g_autoptr(GSettingsSchema) schema =
            source != NULL ? g_settings_schema_source_lookup(source, MG_APPLICATION_ID, FALSE)
                           : NULL;
        settings = schema != NULL ? g_settings_new_full(schema, NULL, NULL) : NULL;
    }
    if (settings == NULL)
        settings = g_settings_new(MG_APPLICATION_ID);
    return settings;
}

static void set_style(GSettings *settings)
{
    g_autofree char *style = g_settings_get_string(settings, "style");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       strcmp(style, "light") == 0  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                       : strcmp(style, "dark") == 0 ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                    : ADW_COLOR_SCHEME_DEFAULT);
}

void mg_user_settings_follow_style(void)
{
    g_signal_connect(mg_user_settings_get(), "changed::style", G_CALLBACK(set_style), NULL);
    set_style(mg_user_settings_get());
}

static bool opens_plainly;

void mg_user_settings_open_plainly(void)
{
    opens_plainly = true;
}

void mg_user_settings_apply(MgStudy *study)
{
    mg_study_set_switch(study, &mg_opening_setting, !opens_plainly);
    GSettings *settings = mg_user_settings_get();
    mg_study_set_switch(study, &mg_safe_colours_setting,
                        g_settings_get_boolean(settings, "safe-colours"));
    mg_study_set_switch(study, &mg_no_cache_setting,
                        !g_settings_get_boolean(settings, "use-cache"));
}
