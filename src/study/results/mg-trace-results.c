#include "study/results/mg-trace-results.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "base/mg-output.h"
#include "import/bytes/mg-spares.h"
#include "study/mg-study.h"

#include <elf.h>
#include <stdio.h>

const MgSetting mg_format_setting = {"format", MG_SETTING_TEXT, N_("FORMAT"),
                                     N_("Read the trace as FORMAT, whatever it looks like")};

const MgSetting mg_time_unit_setting = {
    "time-unit", MG_SETTING_WORD,
    N_("UNIT"),  N_("The unit of a Pajé trace’s times: s (the default), ms, us or ns"),
    "s",         .words = (const char *const[]){"s", "ms", "us", "ns", NULL}};

static MgTime *dup_offsets(const char *const *texts, const MgInputs *run, GError **error)
{
    return mg_import_parse_offsets(texts, g_strv_length((char **)mg_get_paths(run)), error);
}

static bool check_offsets(const MgStudy *study, const char *const *texts, GError **error)
{
    g_autofree MgTime *offsets = mg_study_count_runs(study) > 0
                                     ? dup_offsets(texts, MG_AT((MgStudy *)study, 0), error)
                                     : mg_import_parse_offsets(texts, 0, error);
    return offsets != NULL;
}

const MgSetting mg_offset_setting = {
    "offset",        MG_SETTING_TEXT,
    N_("TIME"),      N_("Shift an input’s clock; repeat it for each input in turn"),
    .is_list = true, .check = check_offsets};

const MgSetting mg_symbols_setting = {"symbols", MG_SETTING_PATH, N_("DIR"),
                                      N_("Where the binaries are, for traces that hold addresses")};

const MgSetting mg_keep_clocks_setting = {
    "keep-clocks", MG_SETTING_SWITCH,
    .help = N_("Do not shift the clocks of ranks to fit their messages")};

const MgSetting mg_sample_type_setting = {
    "sample-type", MG_SETTING_TEXT, N_("TYPE"),
    N_("Which values of a pprof profile to read, such as alloc_space")};

const MgSetting mg_strict_setting = {"strict", MG_SETTING_SWITCH,
                                     .help = N_("Fail if the trace needs any repair")};

const MgSetting mg_no_cache_setting = {"no-cache", MG_SETTING_SWITCH,
                                       .help = N_("Read the trace itself, never a cached copy")};

const MgSetting mg_from_setting = {"from", MG_SETTING_TIME, N_("TIME"),
                                   N_("Start this long after the trace’s origin, as in 150ms")};

const MgSetting mg_to_setting = {"to", MG_SETTING_TIME, N_("TIME"),
                                 N_("End this long after the trace’s origin, as in 1.5s")};

MgTrace *mg_run_import(const MgInputs *inputs, const MgTeam *team, GError **error)
{
    g_return_val_if_fail(inputs != NULL, NULL);
    /* The offsets are for the inputs of the first run. */
    g_autofree MgTime *offsets = dup_offsets(
        inputs->run == 0 ? mg_get_texts(inputs, &mg_offset_setting) : NULL, inputs, error);
    MgImportOptions options = {
        .format = mg_get_text(inputs, &mg_format_setting),
        .has_time_unit = mg_is_set(inputs, &mg_time_unit_setting),
        .strict = mg_get_switch(inputs, &mg_strict_setting),
        .keeps_clocks = mg_get_switch(inputs, &mg_keep_clocks_setting),
        .uses_cache = team == NULL && !mg_get_switch(inputs, &mg_no_cache_setting),
        .symbols = mg_get_text(inputs, &mg_symbols_setting),
        .sample_type = mg_get_text(inputs, &mg_sample_type_setting),
        .offsets = offsets,
        .team = team,
    };
    if (options.has_time_unit)
        mg_time_unit_parse(mg_get_text(inputs, &mg_time_unit_setting), &options.time_unit);
    return offsets != NULL ? mg_import(mg_get_paths(inputs), &options, inputs->progress, error)
                           : NULL;
}

static void *compute_trace(const MgInputs *inputs, GError **error)
{
    return mg_run_import(inputs, NULL, error);
}

const MgResultType mg_trace_result = {
    "trace",
    .reads.settings = {&mg_format_setting, &mg_time_unit_setting, &mg_offset_setting,
                       &mg_symbols_setting, &mg_keep_clocks_setting, &mg_sample_type_setting,
                       &mg_strict_setting, &mg_no_cache_setting},
    .compute = compute_trace,
    .free = (GDestroyNotify)mg_trace_unref,
};

static bool is_binary(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (file == NULL)
        return false;
    char magic[SELFMAG];
    const bool is_elf = fread(magic, SELFMAG, 1, file) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
    fclose(file);
    return is_elf;
}

bool mg_trace_check_spares(const MgTrace *trace, const char *path, GError **error)
{
    g_return_val_if_fail(trace != NULL, false);
    if (path != NULL && trace->needs_binaries && is_binary(path))
        return mg_output_refuse(path, error);
    return mg_output_check_spares(path, (const char *const *)trace->included, error);
}

bool mg_study_check_spares(MgStudy *study, const char *path, GError **error)
{
    g_return_val_if_fail(study != NULL, false);
    if (path == NULL || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    if (mg_is_set(MG_AT(study, 0), &mg_symbols_setting) && is_binary(path))
        return mg_output_refuse(path, error);
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        const MgTrace *trace = mg_get_trace(MG_AT(study, run));
        if (!mg_spares_check(mg_get_paths(MG_AT(study, run)), path, error) ||
            (trace != NULL && !mg_trace_check_spares(trace, path, error)))
            return false;
    }
    return mg_study_check_settings_spared(study, path, error);
}

static void *compute_index(const MgInputs *inputs, GError **error)
{
    return mg_index_new(mg_get_trace(inputs), inputs->progress, error);
}

const MgResultType mg_index_result = {
    "index",
    .reads.results = {&mg_trace_result},
    .compute = compute_index,
    .free = (GDestroyNotify)mg_index_free,
};

bool mg_range_check(const MgInputs *inputs, const MgTrace *trace, GError **error)
{
    g_return_val_if_fail(inputs != NULL && trace != NULL, false);
    const MgScope range = mg_get_range(inputs);
    return !mg_trace_is_table(trace) || (range.from == 0 && range.to == 0) ||
           mg_fail(error, MG_ERROR_INPUT,
                   _("%s has no clock, so it cannot be cut to a range. Leave out --from and --to."),
                   trace->name);
}
