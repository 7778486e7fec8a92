#include "cli/mg-command.h"
#include "report/tables/mg-latency-tables.h"

const MgCommand mg_latency_command = {
    "latency",
    N_("Estimate the time in each call path from the stacks on kernel events"),
    &mg_latency_table,
};
