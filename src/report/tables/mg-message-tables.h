/* Who sends to whom. */
#pragma once

#include "report/mg-table.h"
#include "study/results/mg-message-results.h"

extern const MgTableType mg_matrix_table;
/* The window's list. */
extern const MgTableType mg_message_list_table;
