/* Runs a command under a tracer, and has its window open the trace. */
#pragma once

#include <adwaita.h>

#define MG_TYPE_RECORD_DIALOG (mg_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(MgRecordDialog, mg_record_dialog, MG, RECORD_DIALOG, AdwWindow)

void mg_record_dialog_present(GtkWindow *window);
