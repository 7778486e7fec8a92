/* Every option is one row of a table: its name, its help and the commands that take it. The
 * settings that the window has too are in mg-settings.c. */
#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "report/mg-compare-report.h"
#include "report/mg-stats-report.h"

#define EVERY_COMMAND UINT32_MAX
#define MAX_SCALE 8

typedef enum {
    DROP_EMPTY,
    NO_TIDY,
    RAW,
    P,
    SHARES,
    MAX_LEVELS,
    BY,
    SORT,
    MATCH,
    FILTER,
    AGAINST,
    AGAINST_RESOURCE,
    FOLDED,
    FAIL_ABOVE,
    MERGE,
    REQUEST,
    VIEW,
    FINDING,
    ROWS,
    FOLD,
    UNFOLD,
    WIDTH,
    HEIGHT,
    SCALE,
    DARK,
    OWN_COLOURS,
    OUTPUT,
    JSON,
    CSV,
    ALL,
    FROM,
    TO,
    STRICT,
    NO_CACHE,
    THREADS,
    QUIET,
    N_OPTIONS,
} OptionId;

static const struct {
    const char *name;
    char letter;
    uint32_t takers;
    const char *placeholder; /* NULL for a switch */
    const char *help;
} options[N_OPTIONS] = {
    [DROP_EMPTY] = {"drop-empty", 0, MG_TAKES_MODEL, NULL,
                    N_("Leave out resources that have nothing in the range")},
    [NO_TIDY] = {"no-tidy", 0, MG_TAKES_TIDYING, NULL,
                 N_("Keep idle time, and do not group threads by name")},
    [RAW] = {"raw", 0, MG_TAKES_MODEL, NULL, N_("Leave gain and loss in bits")},
    [P] = {"p", 'p', MG_TAKES_P, N_("P"), N_("From 0, all detail, to 1, a single aggregate (0.5)")},
    [SHARES] = {"shares", 0, MG_TAKES_SHARES, NULL,
                N_("Give each aggregate’s share of every kind")},
    [MAX_LEVELS] = {"max-levels", 0, MG_TAKES_LEVEL_COUNT, N_("N"),
                    N_("Stop after the N coarsest levels")},
    [BY] = {"by", 0, MG_TAKES_STATS | MG_TAKES_TABLE, N_("TABLE"),
            N_("Give only the table by kind, or by resource")},
    [SORT] = {"sort", 0, MG_TAKES_STATS, N_("COLUMN"),
              N_("self (the default), name, total, count, median, p95, p99 or max")},
    [MATCH] = {"match", 0, MG_TAKES_RECORDS, N_("REGEX"),
               N_("Pick out the records whose name or fields match")},
    [FILTER] = {"filter", 0, MG_TAKES_FILTER, N_("FILTER"),
                N_("List only these, as in 'duration>1.5ms'")},
    [AGAINST] = {"against", 0, MG_TAKES_GROUPS, N_("AREA"),
                 N_("Hold the range against the rest, the other run, or as in 10ms..20ms")},
    [AGAINST_RESOURCE] = {"against-resource", 0, MG_TAKES_GROUPS, N_("PATTERN"),
                          N_("Take that second range from these resources")},
    [FOLDED] = {"folded", 0, MG_TAKES_VERDICT, NULL,
                N_("Print folded stacks, with the self time in A and in B")},
    [FAIL_ABOVE] = {"fail-above", 0, MG_TAKES_VERDICT, N_("PERCENT"),
                    N_("Exit with 3 if a path adds more than this to an execution, as in 10%")},
    [MERGE] = {"merge", 0, MG_TAKES_TWO_RUNS, NULL, N_("Read all the traces as one timeline")},
    [REQUEST] = {"request", 0, MG_TAKES_REQUEST | MG_TAKES_FIGURE, N_("ID"),
                 N_("Show this request along its critical path")},
    [VIEW] = {"view", 0, MG_TAKES_FIGURE, N_("VIEW"),
              N_("overview (the default), curves, treemap, gantt, flame, requests or waterfall")},
    [FINDING] = {"finding", 0, MG_TAKES_FIGURE, N_("RANK"),
                 N_("Show this finding, at the level that sets it apart")},
    [ROWS] = {"rows", 0, MG_TAKES_FIGURE, N_("ORDER"),
              N_("Order a Gantt chart by hierarchy (the default), name or activity")},
    [FOLD] = {"fold", 0, MG_TAKES_FIGURE, NULL, N_("Give each resource one line of a Gantt chart")},
    [UNFOLD] = {"unfold", 0, MG_TAKES_FIGURE, NULL, N_("Give each track and depth a line")},
    [WIDTH] = {"width", 0, MG_TAKES_FIGURE, N_("PIXELS"), N_("The figure’s width (1400)")},
    [HEIGHT] = {"height", 0, MG_TAKES_FIGURE, N_("PIXELS"), N_("The figure’s height (800)")},
    [SCALE] = {"scale", 0, MG_TAKES_FIGURE, N_("N"),
               N_("Give a PNG N times the pixels each way, for print")},
    [DARK] = {"dark", 0, MG_TAKES_FIGURE, NULL, N_("Draw on a dark background")},
    [OWN_COLOURS] = {"safe-colours", 0, MG_TAKES_FIGURE, NULL,
                     N_("Use colours safe for colour blindness, not the trace’s")},
    [OUTPUT] = {"output", 'o', MG_TAKES_REPORT | MG_TAKES_FIGURE, N_("FILE"),
                N_("Write the result to FILE")},
    [JSON] = {"json", 0, MG_TAKES_REPORT | MG_TAKES_FIGURE, NULL, N_("Print one JSON object")},
    [CSV] = {"csv", 0, MG_TAKES_REPORT, NULL, N_("Print the table as CSV")},
    [ALL] = {"all", 0, MG_TAKES_TEXT, NULL, N_("Print every row of the table")},
    [FROM] = {"from", 0, EVERY_COMMAND, N_("TIME"),
              N_("Start this long after the trace’s origin, as in 150ms")},
    [TO] = {"to", 0, EVERY_COMMAND, N_("TIME"),
            N_("End this long after the trace’s origin, as in 1.5s")},
    [STRICT] = {"strict", 0, EVERY_COMMAND, NULL, N_("Fail if the trace needs any repair")},
    [NO_CACHE] = {"no-cache", 0, EVERY_COMMAND, NULL,
                  N_("Read the trace itself, never a cached copy")},
    [THREADS] = {"threads", 0, EVERY_COMMAND, N_("N"), N_("Use N threads (one per core)")},
    [QUIET] = {"quiet", 'q', EVERY_COMMAND, NULL, N_("Print no progress and no warnings")},
};

/* The options as typed. */
typedef struct {
    char *texts[N_OPTIONS];
    gboolean switches[N_OPTIONS];
    GStrv settings[MG_N_SETTINGS];
    gboolean setting_switches[MG_N_SETTINGS];
    GStrv paths;
} Typed;

static void typed_clear(Typed *typed)
{
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        g_strfreev(typed->settings[setting]);
    g_strfreev(typed->paths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

static uint32_t get_takers(MgSetting setting)
{
    if (setting == MG_SET_RESOURCE || setting == MG_SET_HIDE_RESOURCE)
        return MG_TAKES_MODEL | MG_TAKES_RECORDS | MG_TAKES_CALLS;
    if (setting == MG_SET_TRACK)
        return MG_TAKES_MODEL | MG_TAKES_EXECUTIONS;
    if (setting == MG_SET_LONG)
        return MG_TAKES_PATTERNS;
    if (setting == MG_SET_RULES)
        return MG_TAKES_RULES | MG_TAKES_EXECUTIONS;
    return setting <= MG_SET_SYMBOLS  ? EVERY_COMMAND
           : setting <= MG_SET_MODE   ? MG_TAKES_MODEL
           : setting <= MG_SET_COLOUR ? MG_TAKES_FIGURE
           : setting <= MG_SET_SHIFT  ? MG_TAKES_TWO_RUNS
           : setting <= MG_SET_END    ? MG_TAKES_EXECUTIONS
           : setting <= MG_SET_B      ? MG_TAKES_GROUPS
                                      : MG_TAKES_FIGURE;
}

static bool reject(const Typed *typed, OptionId id, const char *expected, GError **error)
{
    g_autofree char *text = mg_text_dup_excerpt(mg_span(typed->texts[id]));
    return mg_fail(error, MG_ERROR_USAGE, _("%s%s takes %s, not “%s”."), id == P ? "-" : "--",
                   options[id].name, expected, text);
}

static bool read_count(const Typed *typed, OptionId id, uint32_t least, uint32_t most,
                       uint32_t *count, GError **error)
{
    guint64 value = *count;
    if (typed->texts[id] != NULL &&
        !g_ascii_string_to_unsigned(typed->texts[id], 10, least, most, &value, NULL)) {
        g_autofree char *expected = g_strdup_printf(_("a whole number from %u to %u"), least, most);
        return reject(typed, id, expected, error);
    }
    *count = (uint32_t)value;
    return true;
}

static bool read_time(const Typed *typed, OptionId id, MgTime *time, GError **error)
{
    return typed->texts[id] == NULL ||
           (mg_time_parse_with_unit(typed->texts[id], time) && *time >= 0) ||
           reject(typed, id, _("a time with its unit, such as 150ms or 1.5s"), error);
}

static MgChoices *choose_traces(const Typed *typed, const MgCommand *command, GError **error)
{
    const char *const *paths = (const char *const *)typed->paths;
    if ((command->takes & MG_TAKES_TWO_RUNS) == 0 || typed->switches[MERGE] || paths[1] == NULL)
        return mg_choices_new(paths);
    if (paths[2] != NULL || (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)) {
        g_set_error(
            error, MG_ERROR, MG_ERROR_USAGE,
            _("Name two runs to compare, or add --merge to read the traces as one timeline."));
        return NULL;
    }
    MgChoices *choices = mg_choices_new((const char *[]){paths[0], NULL});
    mg_choices_set_other_paths(choices, paths + 1);
    return choices;
}

static bool read_choices(const Typed *typed, const MgCommand *command, MgArguments *arguments,
                         GError **error)
{
    const bool is_stored = typed->paths[1] == NULL && mg_workspace_is_file(typed->paths[0]);
    g_autoptr(MgChoices) fresh = choose_traces(typed, command, error);
    if (fresh == NULL)
        return false;
    arguments->workspace =
        is_stored ? mg_workspace_load(typed->paths[0], error) : mg_workspace_new(fresh);
    if (arguments->workspace == NULL ||
        !mg_output_check_spares(typed->texts[OUTPUT], (const char *const *)typed->paths, error))
        return false;
    MgChoices *choices = arguments->workspace->choices;
    if (!mg_choices_check_spared(choices, typed->texts[OUTPUT], error))
        return false;
    if ((command->takes & MG_TAKES_TWO_RUNS) == 0)
        mg_choices_set_other_paths(choices, NULL);
    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++) {
        if (typed->setting_switches[setting])
            mg_choices_set_text(choices, setting, "true", NULL);
        if (typed->settings[setting] != NULL &&
            !mg_choices_set(choices, setting, (const char *const *)typed->settings[setting], error))
            return false;
    }
    if (typed->settings[MG_SET_SYMBOLS] != NULL &&
        !g_file_test(choices->import.symbols, G_FILE_TEST_IS_DIR)) {
        g_autofree char *name = mg_text_dup_excerpt(mg_span(choices->import.symbols));
        return mg_fail(error, MG_ERROR_USAGE, _("--symbols takes a folder, not “%s”."), name);
    }
    choices->import.strict = typed->switches[STRICT];
    choices->model.drops_empty = typed->switches[DROP_EMPTY];
    choices->uses_safe_colours |= typed->switches[OWN_COLOURS] != 0;
    arguments->should_tidy =
        (command->takes & MG_TAKES_TIDYING) != 0 && !typed->switches[NO_TIDY] && !is_stored;
    arguments->has_p = typed->texts[P] != NULL;
    if (arguments->has_p && (!mg_text_parse_double(mg_span(typed->texts[P]), &choices->p) ||
                             choices->p < 0 || choices->p > 1))
        return reject(typed, P, _("a number from 0 to 1"), error);

    MgScope *scope = &choices->model.scope;
    if (!read_time(typed, FROM, &scope->from, error) || !read_time(typed, TO, &scope->to, error))
        return false;
    arguments->has_range = scope->from > 0 || scope->to > 0;
    return typed->texts[TO] == NULL || scope->to > scope->from ||
           reject(typed, TO, _("a time after the start"), error);
}

static bool read_work_options(const Typed *typed, MgArguments *arguments, GError **error)
{
    char *const *texts = typed->texts;
    arguments->is_raw = typed->switches[RAW];
    arguments->expression = texts[MATCH];
    g_autoptr(GRegex) regex = texts[MATCH] != NULL ? mg_regex_new(texts[MATCH], 0, error) : NULL;
    if (texts[MATCH] != NULL && regex == NULL)
        return false;
    arguments->has_table = texts[BY] != NULL;
    arguments->table = g_strcmp0(texts[BY], "resource") == 0 ? MG_BY_RESOURCE : MG_BY_KIND;
    if (arguments->has_table && arguments->table == MG_BY_KIND && strcmp(texts[BY], "kind") != 0)
        return reject(typed, BY, _("kind or resource"), error);
    arguments->order = MG_STAT_SELF;
    if (texts[SORT] != NULL && !mg_stat_parse(texts[SORT], &arguments->order))
        return reject(typed, SORT, _("name, total, self, share, count, median, p95, p99 or max"),
                      error);
    uint32_t max_levels = UINT32_MAX;
    uint32_t threads = 0;
    if (!read_count(typed, MAX_LEVELS, 1, UINT32_MAX, &max_levels, error) ||
        !read_count(typed, REQUEST, 1, UINT32_MAX, &arguments->request, error) ||
        !read_count(typed, THREADS, 1, MG_MAX_THREADS, &threads, error))
        return false;
    arguments->max_levels = max_levels;
    mg_parallel_set_threads(threads);
    return true;
}

static bool read_reference(const Typed *typed, MgArguments *arguments, GError **error)
{
    const char *text = typed->texts[AGAINST];
    arguments->reference_resources = typed->texts[AGAINST_RESOURCE];
    arguments->against = text == NULL                 ? MG_AGAINST_NOTHING
                         : strcmp(text, "rest") == 0  ? MG_AGAINST_REST
                         : strcmp(text, "other") == 0 ? MG_AGAINST_OTHER
                                                      : MG_AGAINST_RANGE;
    if (text != NULL && (arguments->against == MG_AGAINST_OTHER) !=
                            (arguments->workspace->choices->other_paths != NULL))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--against other takes two traces, and any other --against one."));
    if (arguments->against != MG_AGAINST_RANGE)
        return arguments->reference_resources == NULL ||
               mg_fail(error, MG_ERROR_USAGE,
                       _("--against-resource needs a range, as in --against 10ms..20ms."));
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    MgRange *range = &arguments->reference;
    return (g_strv_length(ends) == 2 && mg_time_parse_with_unit(ends[0], &range->from) &&
            mg_time_parse_with_unit(ends[1], &range->to) && range->from >= 0 &&
            range->to > range->from) ||
           reject(typed, AGAINST, _("rest, other or a range such as 10ms..20ms"), error);
}

static bool read_comparison(const Typed *typed, MgArguments *arguments, GError **error)
{
    GStrv const *settings = typed->settings;
    const int n_definitions = (settings[MG_SET_FUNCTION] != NULL) +
                              (settings[MG_SET_BEGIN] != NULL) + (settings[MG_SET_EACH] != NULL) +
                              (typed->texts[AGAINST] != NULL);
    if (n_definitions > 1)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Choose one of --function, --begin, --each and --against."));
    if (settings[MG_SET_END] != NULL && arguments->workspace->choices->texts[MG_SET_BEGIN] == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("--end needs --begin."));
    if (typed->texts[AGAINST] != NULL && (settings[MG_SET_A] != NULL || settings[MG_SET_B] != NULL))
        return mg_fail(error, MG_ERROR_USAGE,
                       _("--against compares areas, so it takes no --a or --b."));
    MgFilter filter = mg_filter_new();
    arguments->filter = typed->texts[FILTER];
    if (arguments->filter != NULL && !mg_filter_parse(&filter, arguments->filter, NULL, error))
        return false;
    arguments->writes_folded = typed->switches[FOLDED];
    if (arguments->writes_folded && (typed->switches[JSON] || typed->switches[CSV]))
        return mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json, --csv and --folded."));
    double percent = -100;
    if (typed->texts[FAIL_ABOVE] != NULL) {
        const MgSpan text = mg_span_trim(mg_span(typed->texts[FAIL_ABOVE]));
        if (!mg_span_ends_with(text, "%") ||
            !mg_text_parse_double(mg_span_trim((MgSpan){text.data, text.length - 1}), &percent) ||
            percent < 0)
            return reject(typed, FAIL_ABOVE, _("a percentage such as 10%"), error);
    }
    arguments->allowed_growth = percent / 100;
    return read_reference(typed, arguments, error);
}

static bool read_figure_options(const Typed *typed, MgArguments *arguments, GError **error)
{
    if (typed->texts[VIEW] != NULL && !mg_view_parse(typed->texts[VIEW], &arguments->view))
        return reject(typed, VIEW,
                      _("overview, curves, treemap, gantt, flame, requests or waterfall"), error);
    if (typed->texts[ROWS] != NULL &&
        !mg_row_order_parse(typed->texts[ROWS], &arguments->rows.order))
        return reject(typed, ROWS, _("hierarchy, name or activity"), error);
    arguments->rows.folding = typed->switches[UNFOLD] ? MG_FOLD_NONE
                              : typed->switches[FOLD] ? MG_FOLD_ALL
                                                      : MG_FOLD_MANY;
    uint32_t width = 1400;
    uint32_t height = 800;
    uint32_t scale = 1;
    if (!read_count(typed, FINDING, 1, UINT32_MAX, &arguments->finding, error) ||
        !read_count(typed, WIDTH, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &width, error) ||
        !read_count(typed, HEIGHT, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &height, error) ||
        !read_count(typed, SCALE, 1, MIN(MAX_SCALE, MG_FIGURE_MAX_SIZE / MAX(width, height)),
                    &scale, error))
        return false;
    arguments->figure =
        (MgFigure){.theme = typed->switches[DARK] ? &mg_dark_theme : &mg_light_theme,
                   .width = (int)width,
                   .height = (int)height,
                   .scale = (int)scale,
                   .may_shrink = typed->texts[HEIGHT] == NULL};
    if (arguments->output == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the figure’s file, as in -o overview.png."));
    arguments->writes_folded = arguments->view == MG_VIEW_FLAME &&
                               g_str_has_suffix(arguments->output, MG_FOLDED_EXTENSION);
    return arguments->writes_folded || mg_figure_check_path(arguments->output, error);
}

static bool read_report_options(const Typed *typed, const MgCommand *command,
                                MgArguments *arguments, GError **error)
{
    arguments->output = typed->texts[OUTPUT];
    arguments->shows_all_rows = typed->switches[ALL];
    arguments->is_quiet = typed->switches[QUIET];
    arguments->with_shares = typed->switches[SHARES];
    const bool is_csv = typed->switches[CSV] || (command->takes & MG_TAKES_TEXT) == 0;
    arguments->write_format = typed->switches[JSON] ? MG_WRITE_JSON
                              : is_csv              ? MG_WRITE_CSV
                                                    : MG_WRITE_TEXT;
    return !(typed->switches[JSON] && typed->switches[CSV]) ||
           mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json and --csv."));
}

static bool split_words(Typed *typed, MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error)
{
    /* Values are taken as bytes, like file names, so that they survive any locale. */
    GOptionEntry entries[MG_N_SETTINGS + N_OPTIONS + 2] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->paths, NULL, N_("TRACE…")}};
    size_t count = 1;
    for (MgSetting setting = 0; setting < MG_N_SETTINGS; setting++) {
        const MgSettingInfo *info = &mg_settings[setting];
        if ((get_takers(setting) & command->takes) != 0)
            entries[count++] = (GOptionEntry){
                info->name,
                0,
                0,
                info->placeholder != NULL ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                info->placeholder != NULL ? (void *)&typed->settings[setting]
                                          : (void *)&typed->setting_switches[setting],
                info->help,
                info->placeholder};
    }
    for (OptionId id = 0; id < N_OPTIONS; id++) {
        const bool is_switch = options[id].placeholder == NULL;
        if ((options[id].takers & command->takes) != 0)
            entries[count++] =
                (GOptionEntry){options[id].name,
                               options[id].letter,
                               0,
                               is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
                               is_switch ? (void *)&typed->switches[id] : (void *)&typed->texts[id],
                               options[id].help,
                               options[id].placeholder};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    const bool is_valid = g_option_context_parse_strv(context, &words, &failure);
    for (OptionId id = 0; id < N_OPTIONS; id++)
        g_ptr_array_add(arguments->strings, typed->texts[id]);
    return is_valid || mg_fail(error, MG_ERROR_USAGE, "%s.", failure->message);
}

bool mg_arguments_parse(MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error)
{
    g_auto(Typed) typed = {0};
    arguments->strings = g_ptr_array_new_with_free_func(g_free);
    if (!split_words(&typed, arguments, command, argv, error))
        return false;
    if (typed.paths == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trace, or - for standard input."));
    return read_choices(&typed, command, arguments, error) &&
           read_work_options(&typed, arguments, error) &&
           read_comparison(&typed, arguments, error) &&
           read_report_options(&typed, command, arguments, error) &&
           ((command->takes & MG_TAKES_FIGURE) == 0 ||
            read_figure_options(&typed, arguments, error));
}

void mg_arguments_clear(MgArguments *arguments)
{
    g_clear_pointer(&arguments->workspace, mg_workspace_free);
    g_clear_pointer(&arguments->strings, g_ptr_array_unref);
}
