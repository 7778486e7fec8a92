/* Checks the options, and what they mean together. */
#include "cli/mg-options.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "report/mg-compare-report.h"
#include "report/mg-stats-report.h"

#define MAX_SCALE 8

static MgChoices *choose_traces(const MgTyped *typed, const MgCommand *command, GError **error)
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

static bool read_choices(const MgTyped *typed, const MgCommand *command, MgArguments *arguments,
                         GError **error)
{
    const bool is_stored =
        g_strv_length(typed->paths) == 1 && mg_workspace_is_file(typed->paths[0]);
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
    choices->import.uses_cache = !typed->switches[NO_CACHE];
    choices->model.drops_empty = typed->switches[DROP_EMPTY];
    choices->uses_safe_colours |= typed->switches[OWN_COLOURS] != 0;
    arguments->should_tidy =
        (command->takes & MG_TAKES_TIDYING) != 0 && !typed->switches[NO_TIDY] && !is_stored;
    arguments->has_p = typed->texts[P] != NULL;
    if (arguments->has_p && (!mg_text_parse_double(mg_span(typed->texts[P]), &choices->p) ||
                             choices->p < 0 || choices->p > 1))
        return mg_typed_reject(typed, P, _("a number from 0 to 1"), error);

    MgScope *scope = &choices->model.scope;
    if (!mg_typed_read_time(typed, FROM, &scope->from, error) ||
        !mg_typed_read_time(typed, TO, &scope->to, error))
        return false;
    arguments->has_range = scope->from > 0 || scope->to > 0;
    return typed->texts[TO] == NULL || scope->to > scope->from ||
           mg_typed_reject(typed, TO, _("a time after the start"), error);
}

static bool read_work_options(const MgTyped *typed, MgArguments *arguments, GError **error)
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
        return mg_typed_reject(typed, BY, _("kind or resource"), error);
    arguments->order = MG_STAT_SELF;
    if (texts[SORT] != NULL && !mg_stat_parse(texts[SORT], &arguments->order))
        return mg_typed_reject(
            typed, SORT, _("name, total, self, share, count, median, p95, p99 or max"), error);
    uint32_t max_levels = UINT32_MAX;
    uint32_t threads = 0;
    if (!mg_typed_read_count(typed, MAX_LEVELS, 1, UINT32_MAX, &max_levels, error) ||
        !mg_typed_read_count(typed, REQUEST, 1, UINT32_MAX, &arguments->request, error) ||
        !mg_typed_read_count(typed, THREADS, 1, MG_MAX_THREADS, &threads, error))
        return false;
    arguments->max_levels = max_levels;
    mg_parallel_set_threads(threads);
    return true;
}

static bool read_reference(const MgTyped *typed, MgArguments *arguments, GError **error)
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
           mg_typed_reject(typed, AGAINST, _("rest, other or a range such as 10ms..20ms"), error);
}

static bool read_comparison(const MgTyped *typed, MgArguments *arguments, GError **error)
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
    arguments->workspace->choices->compare.uses_phases |=
        mg_filter_limits(&filter, MG_METRIC_PHASE);
    arguments->writes_folded = typed->switches[FOLDED];
    if (arguments->writes_folded && (typed->switches[JSON] || typed->switches[CSV]))
        return mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json, --csv and --folded."));
    arguments->allowed_growth = -1;
    if (!mg_typed_read_share(typed, FAIL_ABOVE, &arguments->allowed_growth, error))
        return false;
    return read_reference(typed, arguments, error);
}

static bool read_figure_options(const MgTyped *typed, MgArguments *arguments, GError **error)
{
    if (typed->texts[VIEW] != NULL && !mg_view_parse(typed->texts[VIEW], &arguments->view))
        return mg_typed_reject(
            typed, VIEW,
            _("overview, curves, treemap, gantt, flame, requests, waterfall or phases"), error);
    if (typed->texts[ROWS] != NULL &&
        !mg_row_order_parse(typed->texts[ROWS], &arguments->rows.order))
        return mg_typed_reject(typed, ROWS, _("hierarchy, name or activity"), error);
    arguments->rows.folding = typed->switches[UNFOLD] ? MG_FOLD_NONE
                              : typed->switches[FOLD] ? MG_FOLD_ALL
                                                      : MG_FOLD_MANY;
    uint32_t width = 1400;
    uint32_t height = 800;
    uint32_t scale = 1;
    if (!mg_typed_read_count(typed, FINDING, 1, UINT32_MAX, &arguments->finding, error) ||
        !mg_typed_read_count(typed, WIDTH, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &width, error) ||
        !mg_typed_read_count(typed, HEIGHT, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &height,
                             error) ||
        !mg_typed_read_count(typed, SCALE, 1,
                             MIN(MAX_SCALE, MG_FIGURE_MAX_SIZE / MAX(width, height)), &scale,
                             error))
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

static bool read_report_options(const MgTyped *typed, const MgCommand *command,
                                MgArguments *arguments, GError **error)
{
    arguments->output = typed->texts[OUTPUT];
    arguments->shows_all_rows = typed->switches[ALL];
    arguments->clears_cache = typed->switches[CLEAR];
    arguments->is_quiet = typed->switches[QUIET];
    arguments->with_shares = typed->switches[SHARES];
    const bool is_csv =
        typed->switches[CSV] || (command->takes & (MG_TAKES_TEXT | MG_TAKES_NO_TRACE)) == 0;
    arguments->write_format = typed->switches[JSON] ? MG_WRITE_JSON
                              : is_csv              ? MG_WRITE_CSV
                                                    : MG_WRITE_TEXT;
    return !(typed->switches[JSON] && typed->switches[CSV]) ||
           mg_fail(error, MG_ERROR_USAGE, _("Choose one of --json and --csv."));
}

bool mg_arguments_parse(MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error)
{
    g_auto(MgTyped) typed = {0};
    arguments->strings = g_ptr_array_new_with_free_func(g_free);
    if (!mg_typed_split(&typed, arguments, command, argv, error))
        return false;
    const bool may_trace =
        (command->takes & (MG_TAKES_RECORDING | MG_TAKES_PROBES | MG_TAKES_POLICY)) != 0;
    if (may_trace && !mg_typed_read_tracing(&typed, command, &arguments->tracing, error))
        return false;
    if (typed.paths == NULL && !may_trace && command->takes != MG_TAKES_CACHE)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trace, or - for standard input."));
    if (typed.paths != NULL && command->takes == MG_TAKES_CACHE)
        return mg_fail(error, MG_ERROR_USAGE, _("This command takes no trace."));
    if (typed.paths == NULL)
        typed.paths = g_new0(char *, 2);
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
    g_clear_pointer(&arguments->tracing.command, g_strfreev);
    g_clear_pointer(&arguments->tracing.on, g_strfreev);
    g_clear_pointer(&arguments->tracing.off, g_strfreev);
    g_clear_pointer(&arguments->strings, g_ptr_array_unref);
}
