#include "app/shell/mg-shortcuts.h"

#include "base/mg-i18n.h"

static const MgShortcut shortcuts[] = {
    {N_("Exploring")},
    {N_("Finer or coarser"), "bracketleft bracketright"},
    {N_("The automatic level"), "0", "win.auto-level", true},
    {N_("Zoom in or out"), "w s"},
    {N_("Pan"), "a d"},
    {N_("Zoom into the selection"), "Return", "win.zoom", true},
    {N_("Fit the selection or record"), "f", "win.fit", true},
    {N_("Previous zoom"), "<Alt>Left", "win.zoom-back"},
    {N_("Next zoom"), "<Alt>Right", "win.zoom-forward"},
    {N_("Whole trace"), "Home", "win.zoom-all", true},
    {N_("Selecting")},
    {N_("Move within a picture"), "Left Right Up Down"},
    {N_("Select an aggregate"), "space"},
    {N_("Step through time"), "comma period"},
    {N_("Mark the selection"), "m", "win.mark", true},
    {N_("Step back to why a call waited"), "y", "win.why", true},
    {N_("Go to the root of a wait"), "<Shift>y", "win.root-cause", true},
    {N_("Cancel, or select nothing"), "Escape"},
    {N_("Search"), "<Control>f", "win.find"},
    {N_("Next hit"), "<Control>g", "win.next-hit"},
    {N_("Previous hit"), "<Control><Shift>g", "win.previous-hit"},
    {N_("Gantt chart")},
    {N_("Next record of the same name"), "n", "win.next-instance", true},
    {N_("Previous record of the same name"), "<Shift>n", "win.previous-instance", true},
    {N_("Follow the arrow that leaves"), "greater", "win.follow-arrow", true},
    {N_("Follow back the arrow that arrives"), "less", "win.follow-arrow-back", true},
    {N_("Measure from one record to another"), "r"},
    {N_("Pin a resource in the Gantt chart"), "p"},
    {N_("Hide its row"), "h"},
    {N_("Make its row tall"), "t"},
    {N_("Move its row"), "<Shift>Up <Shift>Down"},
    {N_("Make all rows taller or shorter"), "plus minus"},
    {N_("Pages and Panes")},
    {N_("Overview"), "<Alt>1", "win.page::overview"},
    {N_("Compare"), "<Alt>2", "win.page::compare"},
    {N_("Requests"), "<Alt>3", "win.page::requests"},
    {N_("Phases"), "<Alt>4", "win.page::phases"},
    {N_("Query"), "<Alt>5", "win.page::query"},
    {N_("Run the query"), "<Control>Return", "win.run-query"},
    {N_("Give a pane the whole window"), "F4", "win.maximise"},
    {N_("Details in the overview’s place"), "F5", "win.tall-details"},
    {N_("Flame graph"), "F6", "win.flame"},
    {N_("Details"), "F7", "win.details"},
    {N_("Findings and Selection"), "F8", "win.inspector"},
    {N_("Sidebar"), "F9", "win.sidebar"},
    {N_("Files")},
    {N_("Open a trace"), "<Control>o", "win.open"},
    {N_("Open a folder"), "<Control><Shift>o", "win.open-folder"},
    {N_("Record a trace"), "<Control><Shift>r", "win.record"},
    {N_("Reload"), "<Control>r", "win.reload"},
    {N_("Export the picture"), "<Control>e", "win.export"},
    {N_("Save the workspace"), "<Control>s", "win.save"},
    {N_("Save the workspace under another name"), "<Control><Shift>s", "win.save-as"},
    {N_("General")},
    {N_("Find a command"), "<Control>k", "win.palette"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close the window"), "<Control>w", "win.close"},
    {N_("Preferences"), "<Control>comma", "app.preferences"},
    {N_("Keyboard Shortcuts"), "<Control>question", "app.shortcuts"},
    {N_("Quit"), "<Control>q", "app.quit"},
};

const MgShortcut *mg_shortcuts_get(size_t number)
{
    return number < G_N_ELEMENTS(shortcuts) ? &shortcuts[number] : NULL;
}

void mg_shortcuts_install(GtkApplication *application)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        if (shortcuts[i].action != NULL && !shortcuts[i].is_in_template)
            gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                                  (const char *[]){shortcuts[i].keys, NULL});
    }
}

void mg_shortcuts_present(GtkWindow *parent)
{
    AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
    AdwPreferencesGroup *group = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        if (shortcuts[i].keys == NULL) {
            group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _(shortcuts[i].title), NULL);
            adw_preferences_page_add(page, group);
            continue;
        }
        AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", _(shortcuts[i].title), NULL);
        adw_action_row_add_suffix(row, g_object_new(GTK_TYPE_SHORTCUT_LABEL, "accelerator",
                                                    shortcuts[i].keys, "valign", GTK_ALIGN_CENTER,
                                                    NULL));
        adw_preferences_group_add(group, GTK_WIDGET(row));
    }
    AdwPreferencesWindow *window =
        g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for",
                     parent, "destroy-with-parent", TRUE, NULL);
    adw_preferences_window_add(window, page);
    gtk_window_present(GTK_WINDOW(window));
}
