#include "cli/mg-options.h"
#include "report/tables/mg-message-tables.h"

const MgCommand mg_messages_command = {
    "messages",
    N_("Aggregate the matrix of who sends to whom"),
    &mg_matrix_table,
};
