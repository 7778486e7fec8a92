#include "cli/mg-command.h"
#include "report/tables/mg-model-tables.h"

const MgCommand mg_model_command = {
    "model",
    N_("Write the amount per resource, kind and slice as CSV"),
    &mg_model_table,
    .reads.settings = {&mg_raw_setting},
    .preset = &mg_keep_slices_setting,
    .prints_csv = true,
};
