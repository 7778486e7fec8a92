#pragma once

#include <adwaita.h>

#define MG_TYPE_PREFERENCES (mg_preferences_get_type())
G_DECLARE_FINAL_TYPE(MgPreferences, mg_preferences, MG, PREFERENCES, AdwPreferencesWindow)

/* `parent` may be NULL. */
void mg_preferences_present(GtkWindow *parent);
