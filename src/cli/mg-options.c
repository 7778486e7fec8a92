#include "cli/mg-options.h"

#include "base/mg-error.h"
#include "base/mg-parallel.h"
#include "base/mg-text.h"
#include "config.h"
#include "study/mg-opening.h"
#include "study/mg-workspace.h"
#include "study/results/mg-alignment-results.h"

const MgSetting mg_output_setting = {"output", MG_SETTING_PATH, N_("FILE"),
                                     N_("Write the result to FILE"), .letter = 'o'};

const MgSetting mg_json_setting = {"json", MG_SETTING_SWITCH, .help = N_("Print one JSON object")};

const MgSetting mg_csv_setting = {"csv", MG_SETTING_SWITCH, .help = N_("Print the table as CSV")};

const MgSetting mg_all_setting = {"all", MG_SETTING_SWITCH,
                                  .help = N_("Print every row of the table")};

const MgSetting mg_quiet_setting = {"quiet", MG_SETTING_SWITCH,
                                    .help = N_("Print no progress and no warnings"), .letter = 'q'};

const MgSetting mg_no_tidy_setting = {
    "no-tidy", MG_SETTING_SWITCH, .help = N_("Keep idle time, and do not group threads by name")};

const MgSetting mg_replay_setting = {"replay", MG_SETTING_PATH, N_("TRACE"),
                                     N_("Run the policy over a recorded trace")};

static const MgSetting merge_setting = {"merge", MG_SETTING_SWITCH,
                                        .help = N_("Read all the traces as one timeline")};

static const MgSetting threads_setting = {"threads",  MG_SETTING_COUNT,
                                          N_("N"),    N_("Use N threads (one per core)"),
                                          .least = 1, .most = MG_MAX_THREADS};

/* What GOption makes of one option. */
typedef struct {
    GStrv texts;
    gboolean is_on;
} TypedOption;

static void typed_option_clear(void *option)
{
    g_strfreev(((TypedOption *)option)->texts);
}

void mg_options_add(const MgCommand *command, const MgReads *reads, GPtrArray *settings)
{
    g_return_if_fail(command != NULL && reads != NULL && settings != NULL);
    MgReads ignored = command->ignores;
    /* A single run has nothing to be lined up with. */
    size_t count = 0;
    while (ignored.results[count] != NULL)
        count++;
    ignored.results[count] = command->operands != MG_TAKES_RUNS ? &mg_lineup_result : NULL;
    mg_reads_list_settings(reads, &ignored, settings);
}

static bool reads_traces(const MgCommand *command)
{
    return command->operands != MG_TAKES_PROGRAM && command->operands != MG_TAKES_NOTHING;
}

static GPtrArray *list_options(const MgCommand *command)
{
    GPtrArray *settings = g_ptr_array_new();
    mg_options_add(command, &(MgReads){{reads_traces(command) ? &mg_trace_result : NULL}},
                   settings);
    mg_options_add(command, &(MgReads){{command->table != NULL ? command->table->result : NULL}},
                   settings);
    if (command->add_options != NULL)
        command->add_options(command, settings);
    mg_options_add(command, &command->reads, settings);
    if (command->operands == MG_TAKES_RUNS)
        g_ptr_array_add(settings, (void *)&merge_setting);
    if (reads_traces(command))
        mg_options_add(command,
                       &(MgReads){.settings = {&mg_from_setting, &mg_to_setting, &threads_setting,
                                               &mg_output_setting, &mg_csv_setting,
                                               command->prints_csv ? NULL : &mg_all_setting}},
                       settings);
    mg_options_add(command, &(MgReads){.settings = {&mg_json_setting, &mg_quiet_setting}},
                   settings);
    for (guint i = settings->len; i-- > 0;) {
        if (((const MgSetting *)settings->pdata[i])->help == NULL)
            g_ptr_array_remove_index(settings, i);
    }
    return settings;
}

/* Values are taken as bytes, like file names, so that they survive any locale. */
static bool split(MgInvocation *invocation, const GPtrArray *settings, TypedOption *typed,
                  char **argv, GError **error)
{
    const MgCommand *command = invocation->command;
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, settings->len + 2);
    for (guint i = 0; i < settings->len; i++) {
        const MgSetting *setting = settings->pdata[i];
        const bool is_switch = setting->type == MG_SETTING_SWITCH;
        entries[i] = (GOptionEntry){setting->name,
                                    setting->letter,
                                    0,
                                    is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                    is_switch ? (void *)&typed[i].is_on : (void *)&typed[i].texts,
                                    setting->help,
                                    setting->placeholder};
    }
    const bool may_trace =
        command->operands == MG_TAKES_PROGRAM || command->operands == MG_TAKES_EITHER;
    entries[settings->len] = (GOptionEntry){G_OPTION_REMAINING,
                                            0,
                                            0,
                                            G_OPTION_ARG_FILENAME_ARRAY,
                                            &invocation->words,
                                            NULL,
                                            may_trace ? N_("-- COMMAND…")
                                            : command->operands == MG_TAKES_QUERY ? N_("TRACE… SQL")
                                            : reads_traces(command)               ? N_("TRACE…")
                                                                                  : NULL};

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_option_context_set_strict_posix(context, command->operands == MG_TAKES_PROGRAM);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    return g_option_context_parse_strv(context, &words, &failure) ||
           mg_fail(error, MG_ERROR_USAGE, "%s.", failure->message);
}

static const TypedOption *find_typed(GPtrArray *settings, const TypedOption *typed,
                                     const MgSetting *setting)
{
    static const TypedOption absent;
    guint at = 0;
    return g_ptr_array_find(settings, setting, &at) ? &typed[at] : &absent;
}

static const char *get_last(const TypedOption *option)
{
    return option->texts != NULL ? option->texts[g_strv_length(option->texts) - 1] : NULL;
}

static bool add_runs(MgInvocation *invocation, bool merges, const char *replayed, GError **error)
{
    MgStudy *study = invocation->inputs.study;
    const MgOperands operands = invocation->command->operands;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (replayed != NULL)
        g_strv_builder_add(builder, replayed);
    if (invocation->words != NULL)
        g_strv_builder_addv(builder, (const char **)invocation->words);
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    if (operands > MG_TAKES_RUNS && replayed == NULL)
        return true;
    if (operands == MG_TAKES_QUERY && g_strv_length(paths) < 2)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trace, and then a query in quotes."));
    if (operands == MG_TAKES_QUERY)
        g_clear_pointer(&paths[g_strv_length(paths) - 1], g_free);
    if (*paths == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trace, or - for standard input."));
    if (operands != MG_TAKES_RUNS || merges) {
        mg_study_add_run(study, (const char *const *)paths);
        return true;
    }
    for (char **path = paths; *path != NULL; path++) {
        if (strcmp(*path, "-") == 0 && mg_study_has_path(study, "-"))
            return mg_fail(
                error, MG_ERROR_USAGE,
                _("Name two runs to compare, or add --merge to read the traces as one timeline."));
        mg_study_add_run(study, (const char *[]){*path, NULL});
    }
    return true;
}

/* Neither the workspace nor a trace that it names may be the output. */
static bool open_workspace(MgInvocation *invocation, const char *output, GError **error)
{
    MgStudy *study = invocation->inputs.study;
    invocation->is_workspace = mg_study_names_workspace(study);
    g_autofree char *path =
        invocation->is_workspace ? g_strdup(*mg_get_paths(&invocation->inputs)) : NULL;
    if (!mg_study_check_spares(study, output, error) ||
        (path != NULL &&
         !(mg_workspace_load(study, path, error) && mg_study_check_spares(study, output, error))))
        return false;
    if (invocation->command->operands != MG_TAKES_RUNS)
        mg_study_keep_runs(study, 1);
    return true;
}

static bool check_common(const MgInvocation *invocation, GError **error)
{
    const MgInputs *inputs = &invocation->inputs;
    const char *symbols = mg_get_text(inputs, &mg_symbols_setting);
    const MgScope range = mg_get_range(inputs);
    if (mg_was_typed(invocation, &mg_symbols_setting) && !g_file_test(symbols, G_FILE_TEST_IS_DIR))
        return mg_setting_reject(&mg_symbols_setting, symbols, _("a folder"), error);
    if (mg_is_set(inputs, &mg_to_setting) && range.to <= range.from)
        return mg_setting_reject(&mg_to_setting, mg_get_text(inputs, &mg_to_setting),
                                 _("a time after the start"), error);
    return !(mg_is_set(inputs, &mg_json_setting) && mg_is_set(inputs, &mg_csv_setting)) ||
           mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json and --csv."));
}

bool mg_options_parse(MgInvocation *invocation, char **argv, GError **error)
{
    g_return_val_if_fail(invocation != NULL && argv != NULL, false);
    const MgCommand *command = invocation->command;
    MgStudy *study = invocation->inputs.study;
    g_autoptr(GPtrArray) settings = list_options(command);
    g_autoptr(GArray) options = g_array_sized_new(FALSE, TRUE, sizeof(TypedOption), settings->len);
    g_array_set_clear_func(g_array_set_size(options, settings->len), typed_option_clear);
    TypedOption *typed = &g_array_index(options, TypedOption, 0);
    if (!split(invocation, settings, typed, argv, error) ||
        !add_runs(invocation, find_typed(settings, typed, &merge_setting)->is_on,
                  get_last(find_typed(settings, typed, &mg_replay_setting)), error) ||
        !open_workspace(invocation, get_last(find_typed(settings, typed, &mg_output_setting)),
                        error))
        return false;

    for (guint i = 0; i < settings->len; i++) {
        const char *const *texts =
            typed[i].is_on ? (const char *[]){"true", NULL} : (const char *const *)typed[i].texts;
        if (texts == NULL)
            continue;
        g_ptr_array_add(invocation->typed, settings->pdata[i]);
        if (!mg_study_set(study, settings->pdata[i], texts, error))
            return false;
    }
    if (command->preset != NULL)
        mg_study_set_switch(study, command->preset, true);
    mg_parallel_set_threads(mg_get_count(&invocation->inputs, &threads_setting));
    return check_common(invocation, error) &&
           mg_study_check_spares(study, mg_get_text(&invocation->inputs, &mg_output_setting),
                                 error) &&
           (command->check == NULL || command->check(invocation, error));
}
