#include "cli/mg-options.h"
#include "report/tables/mg-finding-tables.h"

const MgCommand mg_findings_command = {
    "findings",
    N_("Say what stands out, where and when, best first"),
    &mg_findings_table,
    .reads.settings = {&mg_no_tidy_setting, &mg_raw_setting},

};
