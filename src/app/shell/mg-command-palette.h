/* Finds any command of the menus or the keyboard by its words, and runs it. */
#pragma once

#include <adwaita.h>

#define MG_TYPE_COMMAND_PALETTE (mg_command_palette_get_type())
G_DECLARE_FINAL_TYPE(MgCommandPalette, mg_command_palette, MG, COMMAND_PALETTE, AdwWindow)

/* `menus` end in NULL. */
void mg_command_palette_present(GtkWindow *window, GMenuModel *const *menus);
