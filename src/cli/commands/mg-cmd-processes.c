#include "cli/mg-options.h"
#include "report/tables/mg-process-tables.h"

const MgCommand mg_processes_command = {
    "processes",
    N_("Show the tree of processes, with their command lines and times"),
    &mg_processes_table,
};
