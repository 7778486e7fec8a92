#include "app/compare/mg-definition-bar.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "derive/mg-span-forest.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-trace-results.h"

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
    GtkWidget *off_path;
    bool is_following;
};

G_DEFINE_FINAL_TYPE(MgDefinitionBar, mg_definition_bar, MG_TYPE_PANE)

static void set(MgDefinitionBar *self, const MgSetting *setting, const char *text)
{
    mg_session_set_text(mg_pane_get_session(self), setting, text);
}

/* Of the sort that is chosen; NULL until they are known. */
static GStrv get_names(MgDefinitionBar *self, bool is_of_events)
{
    const MgSuggestions *suggestions = mg_get_suggestions(mg_pane_at(self));
    return suggestions == NULL ? NULL : is_of_events ? suggestions->events : suggestions->functions;
}

static bool is_of_events(const MgDefinitionBar *self)
{
    return gtk_drop_down_get_selected(self->sorts) == MG_EXECUTION_EVENTS;
}

static void take_sort(MgDefinitionBar *self)
{
    if (!mg_pane_is_live(self) || self->is_following)
        return;

    const MgExecutionSort sort = gtk_drop_down_get_selected(self->sorts);
    const GStrv names = get_names(self, is_of_events(self));
    g_autofree char *pattern =
        names != NULL && *names != NULL ? mg_pattern_dup_literal(*names) : g_strdup("*");
    if (sort >= MG_EXECUTION_THREAD)
        set(self, &mg_each_setting, mg_each_setting.words[sort - MG_EXECUTION_THREAD]);
    else
        set(self, is_of_events(self) ? &mg_begin_setting : &mg_function_setting, pattern);
}

static void take_text(MgDefinitionBar *self, GtkEditable *entry)
{
    set(self,
        entry == self->end   ? &mg_end_setting
        : is_of_events(self) ? &mg_begin_setting
                             : &mg_function_setting,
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

/* The one in use, which may have been proposed; or after a failure, the one asked for. */
static void show_definition(MgDefinitionBar *self)
{
    const MgInputs *inputs = mg_pane_at(self);
    const MgExecutions *executions = mg_get_executions(inputs);
    if (executions == NULL && mg_study_get_failure(inputs->study, &mg_executions_result, 0) == NULL)
        return;
    const MgDefinition *asked = mg_get_definition(inputs);
    const MgDefinition *definition = executions != NULL ? &executions->definition
                                     : asked != NULL    ? asked
                                                        : &(MgDefinition){MG_EXECUTION_THREAD};
    self->is_following = true;
    gtk_drop_down_set_selected(self->sorts, definition->sort);
    self->is_following = false;
    gtk_widget_set_visible(self->first_box, definition->sort <= MG_EXECUTION_EVENTS);
    gtk_widget_set_visible(self->end_box, is_of_events(self));
    gtk_widget_set_visible(self->off_path, definition->sort == MG_EXECUTION_REQUEST &&
                                               mg_trace_has_spans(mg_get_trace(inputs)));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->first), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   is_of_events(self) ? _("Event that begins") : _("Function"), -1);
    show_text(self->first, definition->pattern);
    show_text(self->end, definition->end_pattern);
    fill_menu(self->first_menu, get_names(self, is_of_events(self)),
              is_of_events(self) ? "win.begin" : "win.function");
    fill_menu(self->end_menu, is_of_events(self) ? get_names(self, true) : NULL, "win.end");
}

static void mg_definition_bar_class_init(MgDefinitionBarClass *klass)
{
    static const MgPaneFollower followers[] = {
        MG_FOLLOW(show_definition, &mg_executions_result, &mg_suggestions_result),
        {NULL},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    mg_pane_class_set_up(klass, "definition-bar.ui", followers);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, sorts);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first_box);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, first_menu);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end_box);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, end_menu);
    gtk_widget_class_bind_template_child(widget_class, MgDefinitionBar, off_path);
    gtk_widget_class_bind_template_callback(widget_class, take_sort);
    gtk_widget_class_bind_template_callback(widget_class, take_text);
}

static void mg_definition_bar_init(MgDefinitionBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
