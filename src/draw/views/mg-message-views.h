/* The matrix of messages: senders run down, and receivers across. */
#pragma once

#include "draw/mg-view.h"
#include "study/results/mg-message-results.h"

/* Its layout is the plot's MgRect, and it finds the number of a part. */
extern const MgViewType mg_messages_view;

MgRect mg_matrix_locate(const MgModel *model, const MgTrafficBlock *block, MgRect plot);
