/* The matrix of the selection's messages, beside a list of those of the part that was clicked. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_MESSAGES_PANE (mg_messages_pane_get_type())
G_DECLARE_FINAL_TYPE(MgMessagesPane, mg_messages_pane, MG, MESSAGES_PANE, MgPane)
