#include "app/shell/mg-recent.h"

#include "base/mg-text.h"

#define MAX_RECENT 5
#define RECORDED_NAME "margay"

void mg_recent_add(const char *path)
{
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    char mime_type[] = "application/octet-stream";
    char application[] = RECORDED_NAME;
    char command[] = RECORDED_NAME " %f";
    if (uri != NULL)
        gtk_recent_manager_add_full(
            gtk_recent_manager_get_default(), uri,
            &(GtkRecentData){.mime_type = mime_type, .app_name = application, .app_exec = command});
}

static int compare_newest_first(const void *a, const void *b)
{
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                               gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

GStrv mg_recent_dup_uris(void)
{
    GList *items = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()),
                               compare_newest_first);
    GStrv uris = g_new0(char *, MAX_RECENT + 1);
    size_t count = 0;
    for (const GList *item = items; item != NULL && count < MAX_RECENT; item = item->next) {
        if (gtk_recent_info_has_application(item->data, RECORDED_NAME))
            uris[count++] = g_strdup(gtk_recent_info_get_uri(item->data));
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
    return uris;
}

void mg_recent_describe(const char *uri, char **name, char **folder)
{
    g_autoptr(GFile) file = g_file_new_for_uri(uri);
    g_autofree char *full = g_file_get_parse_name(file);
    g_autofree char *printable = mg_text_dup_printable(full);
    *name = g_path_get_basename(printable);
    *folder = g_path_get_dirname(printable);
}

static void fill_menu(GMenu *menu)
{
    g_menu_remove_all(menu);
    g_auto(GStrv) uris = mg_recent_dup_uris();
    for (char **uri = uris; *uri != NULL; uri++) {
        g_autofree char *name = NULL;
        g_autofree char *folder = NULL;
        mg_recent_describe(*uri, &name, &folder);
        g_autoptr(GString) label = g_string_new(name);
        g_string_replace(label, "_", "__", 0); /* or it would mark a mnemonic */
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.open-file", "s", *uri);
        g_menu_append_item(menu, item);
    }
}

void mg_recent_bind_menu(GMenu *menu)
{
    g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(fill_menu),
                            menu, G_CONNECT_SWAPPED);
    fill_menu(menu);
}
