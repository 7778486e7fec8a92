#include "cli/mg-command.h"
#include "report/tables/mg-record-tables.h"

const MgCommand mg_dump_command = {
    "dump",
    N_("List every record as CSV"),
    &mg_records_table,
    .ignores.results = {&mg_model_result},
    .prints_csv = true,
};
