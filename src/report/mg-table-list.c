#include "report/mg-table-list.h"

#include "report/tables/mg-cause-tables.h"
#include "report/tables/mg-change-tables.h"
#include "report/tables/mg-execution-tables.h"
#include "report/tables/mg-finding-tables.h"
#include "report/tables/mg-model-tables.h"
#include "report/tables/mg-pattern-tables.h"
#include "report/tables/mg-phase-tables.h"
#include "report/tables/mg-process-tables.h"
#include "report/tables/mg-record-tables.h"
#include "report/tables/mg-request-tables.h"
#include "report/tables/mg-stats-tables.h"

static const MgTableType *const tables[] = {
    &mg_records_table,
    &mg_model_table,
    &mg_aggregates_table,
    &mg_findings_table,
    &mg_kind_stats_table,
    &mg_resource_stats_table,
    &mg_executions_table,
    &mg_paths_table,
    &mg_kind_changes_table,
    &mg_requests_table,
    &mg_pattern_clusters_table,
    &mg_phase_windows_table,
    &mg_waits_table,
    &mg_delay_costs_table,
    &mg_run_path_table,
    &mg_processes_table,
};

const MgTableType *mg_table_find(const char *name)
{
    g_return_val_if_fail(name != NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (strcmp(tables[i]->name, name) == 0)
            return tables[i];
    }
    return NULL;
}
