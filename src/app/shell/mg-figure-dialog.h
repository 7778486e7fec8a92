/* The size, type and trimmings of the pictures that are exported. */
#pragma once

#include "study/mg-session.h"

#include <adwaita.h>

#define MG_TYPE_FIGURE_DIALOG (mg_figure_dialog_get_type())
G_DECLARE_FINAL_TYPE(MgFigureDialog, mg_figure_dialog, MG, FIGURE_DIALOG, AdwWindow)

void mg_figure_dialog_present(GtkWindow *window, MgSession *session);
