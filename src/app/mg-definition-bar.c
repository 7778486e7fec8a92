#include "app/mg-definition-bar.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"

#define ITEM_CHARACTERS 60

struct _MgDefinitionBar {
    MgPane parent_instance;
    GtkDropDown *sorts;
    GtkWidget *first_box;
    GtkEditable *first;
    GMenu *first_menu;
    GtkWidget *end_box;
    GtkEditable *end;
    GMenu *end_menu;
    bool is_following;
};

G_DEFINE_FINAL_TYPE(MgDefinitionBar, mg_definition_bar, MG_TYPE_PANE)

static void set(MgDefinitionBar *self, MgSetting setting, const char *text)
{
    g_autofree char *kept = g_strdup(text);
    mg_document_set(mg_pane_get_document(self), setting,
                    (const char *[]){kept != NULL && *kept != '\0' ? kept : NULL, NULL});
}

static bool is_of_events(const MgDefinitionBar *self)
{
    return gtk_drop_down_get_selected(self->sorts) == MG_EXECUTION_EVENTS;
}

static void take_sort(MgDefinitionBar *self)
{
    if (!mg_pane_is_live(self) || self->is_following)
        return;
    const MgComparing *comparing = &mg_pane_get_document(self)->comparing;
    const MgExecutionSort sort = gtk_drop_down_get_selected(self->sorts);
    const GStrv names = is_of_events(self) ? comparing->events : comparing->functions;
    g_autofree char *pattern =
        names != NULL && *names != NULL ? mg_pattern_dup_literal(*names) : g_strdup("*");
    if (sort >= MG_EXECUTION_THREAD)
        set(self, MG_SET_EACH,
            sort == MG_EXECUTION_THREAD  ? "thread"
            : sort == MG_EXECUTION_TRACE ? "trace"
                                         : "request");
    else
        set(self, is_of_events(self) ? MG_SET_BEGIN : MG_SET_FUNCTION, pattern);
}

static void take_text(MgDefinitionBar *self, GtkEditable *entry)
{
    set(self,
        entry == self->end   ? MG_SET_END
        : is_of_events(self) ? MG_SET_BEGIN
                             : MG_SET_FUNCTION,
        gtk_editable_get_text(entry));
}

static void fill_menu(GMenu *menu, GStrv names, const char *action)
{
    g_menu_remove_all(menu);
    for (char **name = names; name != NULL && *name != NULL; name++) {
        g_autofree char *shortened = mg_text_dup_shortened(*name, ITEM_CHARACTERS);
        g_autofree char *pattern = mg_pattern_dup_literal(*name);
        g_autoptr(GString) label = g_string_new(shortened);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, action, "s", pattern);
        g_menu_append_item(menu, item);
    }
}

static void show_text(GtkEditable *entry, const char *text)
{
    g_autofree char *utf8 = mg_text_dup_utf8(mg_span(text != NULL ? text : ""));
    if (strcmp(utf8, gtk_editable_get_text(entry)) != 0)
        gtk_editable_set_text(entry, utf8);
}

static void follow(MgPane *pane, MgDocument *document, uint32_t changes)
{
    MgDefinitionBar *self = MG_DEFINITION_BAR(pane);
    const MgComparing *comparing = &document->comparing;
    if ((changes & MG_CHANGE_EXECUTIONS) == 0 || comparing->executions_queue.job != NULL)
        return;
    const MgDefinition *definition = comparing->binning != NULL
                                         ? &comparing->binning->executions->definition
                                         : &document->analysis->choices->compare.definition;
    self->is_following = true;
    gtk_drop_down_set_selected(self->sorts, definition->sort);
    self->is_following = false;
    gtk_widget_set_visible(self->first_box, definition->sort <= MG_EXECUTION_EVENTS);
    gtk_widget_set_visible(self->end_box, is_of_events(self));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->first), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   is_of_events(self) ? _("Event that begins") : _("Function"), -1);
    show_text(self->first, definition->pattern);
    show_text(self->end, definition->end_pattern);
    fill_menu(self->first_menu, is_of_events(self) ? comparing->events : comparing->functions,
              is_of_events(self) ? "win.begin" : "win.function");
    fill_menu(self->end_menu, is_of_events(self) ? comparing->events : NULL, "win.end");
}

static void mg_definition_bar_class_init(MgDefinitionBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "definition-bar.ui", follow);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, sorts);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first_box);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first_menu);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end_box);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end_menu);
    gtk_widget_class_bind_template_callback(widget_class, take_sort);
    gtk_widget_class_bind_template_callback(widget_class, take_text);
}

static void mg_definition_bar_init(MgDefinitionBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
