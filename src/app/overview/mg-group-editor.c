#include "app/overview/mg-group-editor.h"

#include "app/widgets/mg-parts.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "study/results/mg-shape-results.h"

struct _MgGroupEditor {
    MgPane parent_instance;
    GtkPopover *popover;
    GtkEditable *name;
    GtkEditable *pattern;
    GtkLabel *matches;
    GtkWidget *add_button;
    GtkBox *groups;
};

G_DEFINE_FINAL_TYPE(MgGroupEditor, mg_group_editor, MG_TYPE_PANE)

/* The entry takes several patterns, between commas. */
static GStrv dup_patterns(const MgGroupEditor *self)
{
    g_auto(GStrv) typed = g_strsplit(gtk_editable_get_text(self->pattern), ",", -1);
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    for (char **pattern = typed; *pattern != NULL; pattern++) {
        if (*g_strstrip(*pattern) != '\0')
            g_strv_builder_add(patterns, *pattern);
    }
    return g_strv_builder_end(patterns);
}

static void check_entries(MgGroupEditor *self)
{
    if (!mg_pane_is_live(self))
        return;
    const MgStrings *kinds = &mg_get_trace(mg_pane_at(self))->kinds;
    g_auto(GStrv) texts = dup_patterns(self);
    g_autoptr(MgPatterns) patterns = mg_patterns_new((const char *const *)texts);
    uint32_t count = 0;
    for (MgKindId kind = 0; kind < mg_strings_count(kinds); kind++)
        count += mg_patterns_match(patterns, mg_strings_get(kinds, kind));
    g_autofree char *text =
        g_strdup_printf(ngettext("Matches %u kind", "Matches %u kinds", count), count);
    gtk_label_set_text(self->matches, *texts != NULL ? text : _("* stands for any text"));
    const char *name = gtk_editable_get_text(self->name);
    gtk_widget_set_sensitive(self->add_button,
                             count > 0 && *name != '\0' && strchr(name, '=') == NULL);
}

static void add_group(MgGroupEditor *self)
{
    if (!gtk_widget_get_sensitive(self->add_button))
        return;
    g_auto(GStrv) patterns = dup_patterns(self);
    for (char **pattern = patterns; *pattern != NULL; pattern++) {
        g_autofree char *group =
            g_strconcat(gtk_editable_get_text(self->name), "=", *pattern, NULL);
        mg_study_toggle(mg_session_edit(mg_pane_get_session(self)), &mg_group_setting, group, true);
    }
    gtk_editable_set_text(self->name, "");
    gtk_editable_set_text(self->pattern, "");
    gtk_popover_popdown(self->popover);
    mg_session_commit(mg_pane_get_session(self));
}

static void remove_group(MgGroupEditor *self, GtkWidget *button)
{
    mg_study_toggle(mg_session_edit(mg_pane_get_session(self)), &mg_group_setting,
                    gtk_widget_get_name(button), false);
    gtk_widget_grab_focus(GTK_WIDGET(self->pattern));
    mg_session_commit(mg_pane_get_session(self));
}

static void list_groups(MgGroupEditor *self)
{
    MgStudy *wanted = mg_session_get_wanted(mg_pane_get_session(self));
    mg_remove_children(GTK_WIDGET(self->groups));
    for (const char *const *group = mg_get_texts(MG_AT(wanted, 0), &mg_group_setting);
         group != NULL && *group != NULL; group++) {
        GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "name", *group, "icon-name", "user-trash-symbolic",
                         "has-frame", FALSE, "tooltip-text", _("Ungroup"), NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       _("Ungroup"), -1);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(remove_group), self);
        gtk_box_append(GTK_BOX(row), mg_paragraph_new(*group, "body"));
        gtk_box_append(GTK_BOX(row), button);
        gtk_box_append(self->groups, row);
    }
}

static void mg_group_editor_class_init(MgGroupEditorClass *klass)
{
    static const MgPaneFollower followers[] = {
        {(MgFollowFunc)list_groups, {.settings = {&mg_group_setting}}},
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "group-editor.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, popover);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, name);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, pattern);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, matches);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, add_button);
    gtk_widget_class_bind_template_child(widget_class, MgGroupEditor, groups);
    gtk_widget_class_bind_template_callback(widget_class, check_entries);
    gtk_widget_class_bind_template_callback(widget_class, add_group);
}

static void mg_group_editor_init(MgGroupEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
