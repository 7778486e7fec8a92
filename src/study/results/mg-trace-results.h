/* Reading a run. */
#pragma once

#include "import/mg-import.h"
#include "study/mg-result.h"
#include "trace/mg-index.h"
#include "trace/mg-scope.h"

extern const MgSetting mg_format_setting;
extern const MgSetting mg_time_unit_setting;
extern const MgSetting mg_offset_setting;
extern const MgSetting mg_symbols_setting;
extern const MgSetting mg_keep_clocks_setting;
extern const MgSetting mg_strict_setting;
extern const MgSetting mg_sample_type_setting;
extern const MgSetting mg_no_cache_setting;
/* The range that the command line cuts every analysis to. The window zooms instead. */
extern const MgSetting mg_from_setting;
extern const MgSetting mg_to_setting;

MG_DECLARE_RESULT(trace, MgTrace)
MG_DECLARE_RESULT(index, MgIndex)

/* Reads the run as the settings say; with a `team`, only this process's share of it. */
MgTrace *mg_run_import(const MgInputs *inputs, const MgTeam *team, GError **error);

/* False if writing `path` would replace a file that the trace led to: one that it includes, or a
 * binary that may have given it names. */
bool mg_trace_check_spares(const MgTrace *trace, const char *path, GError **error);
/* False if writing `path`, which may be NULL, would replace a file of any run or setting. */
bool mg_study_check_spares(MgStudy *study, const char *path, GError **error);

/* From --from and --to, for all resources. */
static inline MgScope mg_get_range(const MgInputs *inputs)
{
    return (MgScope){mg_get_time(inputs, &mg_from_setting), mg_get_time(inputs, &mg_to_setting)};
}

/* False if there is a range, and `trace` is a model table, which has no clock. */
bool mg_range_check(const MgInputs *inputs, const MgTrace *trace, GError **error);
