#include "app/shell/mg-command-palette.h"

#include "app/shell/mg-shortcuts.h"
#include "app/widgets/mg-parts.h"
#include "app/widgets/mg-row-list.h"
#include "base/mg-i18n.h"

typedef struct {
    char *title;
    char *keys; /* as people read them; may be empty */
    char *action;
    GVariant *target; /* or NULL */
} PaletteEntry;

struct _MgCommandPalette {
    AdwWindow parent_instance;
    GtkEditable *search;
    MgRowList *rows;
    MG_VECTOR(PaletteEntry) entries;
    MG_VECTOR(size_t) listed;
    size_t current;
};

G_DEFINE_FINAL_TYPE(MgCommandPalette, mg_command_palette, ADW_TYPE_WINDOW)

static void entry_clear(PaletteEntry *entry)
{
    g_free(entry->title);
    g_free(entry->keys);
    g_free(entry->action);
    g_clear_pointer(&entry->target, g_variant_unref);
}

/* It takes `entry`. One that cannot be run now, or is listed already, is left out. */
static void add_entry(MgCommandPalette *self, PaletteEntry entry)
{
    GActionGroup *window = G_ACTION_GROUP(gtk_window_get_transient_for(GTK_WINDOW(self)));
    bool is_wanted = strcmp(entry.action, "win.palette") != 0 &&
                     (!g_str_has_prefix(entry.action, "win.") ||
                      g_action_group_get_action_enabled(window, entry.action + strlen("win.")));
    for (size_t i = 0; i < self->entries.length && entry.target == NULL; i++)
        is_wanted &= strcmp(self->entries.items[i].action, entry.action) != 0;
    if (is_wanted)
        mg_vector_push(&self->entries, entry);
    else
        entry_clear(&entry);
}

static void add_shortcut(MgCommandPalette *self, const MgShortcut *shortcut)
{
    PaletteEntry entry = {g_strdup(_(shortcut->title))};
    guint key = 0;
    GdkModifierType modifiers = 0;
    gtk_accelerator_parse(shortcut->keys, &key, &modifiers);
    entry.keys = gtk_accelerator_get_label(key, modifiers);
    g_action_parse_detailed_name(shortcut->action, &entry.action, &entry.target, NULL);
    add_entry(self, entry);
}

static void add_menu(MgCommandPalette *self, GMenuModel *menu, const char *prefix)
{
    for (int i = 0; i < g_menu_model_get_n_items(menu); i++) {
        g_autofree char *label = NULL;
        char *action = NULL;
        g_autofree char *plain = NULL;
        if (g_menu_model_get_item_attribute(menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label)) {
            g_autofree char *markup = mg_markup_dup(label);
            pango_parse_markup(markup, -1, '_', NULL, &plain, NULL, NULL);
        }
        g_autofree char *title =
            g_strconcat(prefix, *prefix != '\0' && plain != NULL ? " › " : "", plain, NULL);
        for (const char *const *sort =
                 (const char *[]){G_MENU_LINK_SECTION, G_MENU_LINK_SUBMENU, NULL};
             *sort != NULL; sort++) {
            g_autoptr(GMenuModel) inner = g_menu_model_get_item_link(menu, i, *sort);
            if (inner != NULL)
                add_menu(self, inner, title);
        }
        if (g_menu_model_get_item_attribute(menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
            add_entry(self, (PaletteEntry){g_steal_pointer(&title), g_strdup(""), action,
                                           g_menu_model_get_item_attribute_value(
                                               menu, i, G_MENU_ATTRIBUTE_TARGET, NULL)});
    }
}

static void create_row(void *owner, GtkBox *row)
{
    gtk_box_append(row, mg_cell_label_new(false));
    gtk_box_append(row, g_object_new(GTK_TYPE_LABEL, "css-classes",
                                     (const char *[]){"dim-label", NULL}, NULL));
}

static void fill_row(void *owner, GtkWidget *row, size_t index)
{
    const MgCommandPalette *self = owner;
    const PaletteEntry *entry = &self->entries.items[self->listed.items[index]];
    mg_label_set_from_trace(mg_row_get_cell(row, 0), entry->title);
    mg_label_set_from_trace(mg_row_get_cell(row, 1), entry->keys);
}

static void run_row(void *owner, size_t index, int cell, guint key)
{
    g_autoptr(MgCommandPalette) self = g_object_ref(owner);
    if (index >= self->listed.length || key == GDK_KEY_Left || key == GDK_KEY_Right)
        return;
    const PaletteEntry *entry = &self->entries.items[self->listed.items[index]];
    GtkWidget *window = GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(self)));
    gtk_window_destroy(GTK_WINDOW(self));
    gtk_widget_activate_action_variant(window, entry->action, entry->target);
}

static void run_current(MgCommandPalette *self)
{
    run_row(self, self->current, 0, 0);
}

static void list_entries(MgCommandPalette *self)
{
    const char *words = gtk_editable_get_text(self->search);
    self->listed.length = 0;
    for (size_t i = 0; i < self->entries.length; i++) {
        if (g_str_match_string(words, self->entries.items[i].title, TRUE))
            mg_vector_push(&self->listed, i);
    }
    mg_row_list_set_count(self->rows, self->listed.length);
    mg_row_list_set_current(self->rows, self->current = 0);
}

/* The arrows move through the list while the focus stays in the entry. */
static gboolean take_key(MgCommandPalette *self, guint key)
{
    if (key == GDK_KEY_Escape) {
        gtk_window_destroy(GTK_WINDOW(self));
        return GDK_EVENT_STOP;
    }
    if ((key != GDK_KEY_Up && key != GDK_KEY_Down) || self->listed.length == 0)
        return GDK_EVENT_PROPAGATE;
    self->current =
        (self->current + (key == GDK_KEY_Down ? 1 : self->listed.length - 1)) % self->listed.length;
    mg_row_list_set_current(self->rows, self->current);
    return GDK_EVENT_STOP;
}

void mg_command_palette_present(GtkWindow *window, GMenuModel *const *menus)
{
    g_return_if_fail(GTK_IS_APPLICATION_WINDOW(window) && menus != NULL);
    MgCommandPalette *self = g_object_new(MG_TYPE_COMMAND_PALETTE, "transient-for", window, NULL);
    for (size_t i = 0; mg_shortcuts_get(i) != NULL; i++) {
        if (mg_shortcuts_get(i)->action != NULL)
            add_shortcut(self, mg_shortcuts_get(i));
    }
    for (; *menus != NULL; menus++)
        add_menu(self, *menus, "");
    list_entries(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void mg_command_palette_finalize(GObject *object)
{
    MgCommandPalette *self = MG_COMMAND_PALETTE(object);
    for (size_t i = 0; i < self->entries.length; i++)
        entry_clear(&self->entries.items[i]);
    g_free(self->entries.items);
    g_free(self->listed.items);
    G_OBJECT_CLASS(mg_command_palette_parent_class)->finalize(object);
}

static void mg_command_palette_class_init(MgCommandPaletteClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = mg_command_palette_finalize;
    g_type_ensure(MG_TYPE_ROW_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, MG_RESOURCE_PREFIX "/palette.ui");
    gtk_widget_class_bind_template_child(widget_class, MgCommandPalette, search);
    gtk_widget_class_bind_template_child(widget_class, MgCommandPalette, rows);
    gtk_widget_class_bind_template_callback(widget_class, list_entries);
    gtk_widget_class_bind_template_callback(widget_class, run_current);
    gtk_widget_class_bind_template_callback(widget_class, take_key);
}

static void mg_command_palette_init(MgCommandPalette *self)
{
    static const MgRowType type = {create_row, fill_row, run_row};
    gtk_widget_init_template(GTK_WIDGET(self));
    mg_row_list_set_type(self->rows, &type, self);
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->search));
}
