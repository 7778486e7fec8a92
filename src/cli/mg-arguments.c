/* Every option is one row of a table: its name, its help and the commands that take it. */
#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-parallel.h"
#include "base/mg-text.h"
#include "draw/mg-figure.h"

#define EVERY_COMMAND UINT32_MAX

typedef enum {
    MODE,
    SLICES,
    MEASURE,
    TRACK,
    RAW,
    P,
    SHARES,
    MAX_LEVELS,
    VIEW,
    WIDTH,
    HEIGHT,
    DARK,
    OWN_COLOURS,
    OUTPUT,
    JSON,
    CSV,
    ALL,
    FROM,
    TO,
    FORMAT,
    TIME_UNIT,
    OFFSET,
    SYMBOLS,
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
    [MODE] = {"mode", 0, MG_TAKES_MODEL, N_("MODE"), N_("spacetime (the default), time or space")},
    [SLICES] = {"slices", 0, MG_TAKES_MODEL, N_("N"),
                N_("Cut time into N slices (100; fewer for very many resources)")},
    [MEASURE] = {"measure", 0, MG_TAKES_MODEL, N_("MEASURE"),
                 N_("state, mean-state, events or variable")},
    [TRACK] = {"track", 0, MG_TAKES_MODEL, N_("NAME"), N_("Use only this track, as dump names it")},
    [RAW] = {"raw", 0, MG_TAKES_MODEL, NULL, N_("Leave gain and loss in bits")},
    [P] = {"p", 'p', MG_TAKES_P, N_("P"), N_("From 0, all detail, to 1, a single aggregate (0.5)")},
    [SHARES] = {"shares", 0, MG_TAKES_SHARES, NULL,
                N_("Give each aggregate’s share of every kind")},
    [MAX_LEVELS] = {"max-levels", 0, MG_TAKES_LEVEL_COUNT, N_("N"),
                    N_("Stop after the N coarsest levels")},
    [VIEW] = {"view", 0, MG_TAKES_FIGURE, N_("VIEW"), N_("overview (the default) or curves")},
    [WIDTH] = {"width", 0, MG_TAKES_FIGURE, N_("PIXELS"), N_("The figure’s width (1400)")},
    [HEIGHT] = {"height", 0, MG_TAKES_FIGURE, N_("PIXELS"), N_("The figure’s height (800)")},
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
    [FORMAT] = {"format", 0, EVERY_COMMAND, N_("FORMAT"),
                N_("Read the trace as FORMAT, whatever it looks like")},
    [TIME_UNIT] = {"time-unit", 0, EVERY_COMMAND, N_("UNIT"),
                   N_("The unit of a Pajé trace’s times: s (the default), ms, us or ns")},
    [OFFSET] = {"offset", 0, EVERY_COMMAND, N_("TIME"),
                N_("Shift an input’s clock; repeat it for each input in turn")},
    [SYMBOLS] = {"symbols", 0, EVERY_COMMAND, N_("DIR"),
                 N_("Where the binaries are, for traces that hold addresses")},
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
} Typed;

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

static bool read_trace_options(const Typed *typed, MgArguments *arguments, GError **error)
{
    MgImportOptions *import = &arguments->import;
    import->format = typed->texts[FORMAT];
    import->strict = typed->switches[STRICT];
    import->symbols = typed->texts[SYMBOLS];
    if (import->symbols != NULL && !g_file_test(import->symbols, G_FILE_TEST_IS_DIR))
        return reject(typed, SYMBOLS, _("a folder"), error);
    arguments->offsets = mg_import_parse_offsets((const char *const *)arguments->typed_offsets,
                                                 g_strv_length(arguments->paths), error);
    if (arguments->offsets == NULL)
        return false;
    import->offsets = arguments->offsets;
    import->has_time_unit = typed->texts[TIME_UNIT] != NULL;
    if (import->has_time_unit && !mg_time_unit_parse(typed->texts[TIME_UNIT], &import->time_unit))
        return reject(typed, TIME_UNIT, _("s, ms, us or ns"), error);
    if (!read_time(typed, FROM, &arguments->model.from, error) ||
        !read_time(typed, TO, &arguments->model.to, error))
        return false;
    if (typed->texts[TO] != NULL && arguments->model.to <= arguments->model.from)
        return reject(typed, TO, _("a time after the start"), error);
    uint32_t threads = 0;
    if (!read_count(typed, THREADS, 1, MG_MAX_THREADS, &threads, error))
        return false;
    mg_parallel_set_threads(threads);
    return true;
}

static bool read_model_options(const Typed *typed, MgArguments *arguments, GError **error)
{
    char *const *texts = typed->texts;
    arguments->model.track = texts[TRACK];
    arguments->is_raw = typed->switches[RAW];
    arguments->p = MG_DEFAULT_P;
    if (texts[MODE] != NULL && !mg_mode_parse(texts[MODE], &arguments->mode))
        return reject(typed, MODE, _("spacetime, time or space"), error);
    if (texts[MEASURE] != NULL && !mg_measure_parse(texts[MEASURE], &arguments->model.measure))
        return reject(typed, MEASURE, _("state, mean-state, events or variable"), error);
    if (texts[P] != NULL && (!mg_text_parse_double(mg_span(texts[P]), &arguments->p) ||
                             arguments->p < 0 || arguments->p > 1))
        return reject(typed, P, _("a number from 0 to 1"), error);
    uint32_t max_levels = UINT32_MAX;
    const bool is_valid =
        read_count(typed, SLICES, 1, MG_MAX_SLICES, &arguments->model.n_slices, error) &&
        read_count(typed, MAX_LEVELS, 1, UINT32_MAX, &max_levels, error);
    arguments->max_levels = max_levels;
    return is_valid;
}

static bool read_figure_options(const Typed *typed, MgArguments *arguments, GError **error)
{
    const char *view = typed->texts[VIEW] != NULL ? typed->texts[VIEW] : "overview";
    if (strcmp(view, "overview") != 0 && strcmp(view, "curves") != 0)
        return reject(typed, VIEW, _("overview or curves"), error);
    arguments->view = strcmp(view, "curves") == 0 ? MG_VIEW_CURVES : MG_VIEW_OVERVIEW;
    arguments->is_dark = typed->switches[DARK];
    arguments->uses_own_colours = typed->switches[OWN_COLOURS];
    uint32_t width = 1400;
    uint32_t height = 800;
    if (!read_count(typed, WIDTH, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &width, error) ||
        !read_count(typed, HEIGHT, MG_FIGURE_MIN_SIZE, MG_FIGURE_MAX_SIZE, &height, error))
        return false;
    arguments->width = (int)width;
    arguments->height = (int)height;
    if (arguments->output == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the figure’s file, as in -o overview.png."));
    return mg_figure_check_path(arguments->output, error);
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
    GOptionEntry entries[N_OPTIONS + 2] = {{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                            &arguments->paths, NULL, N_("TRACE…")}};
    size_t count = 1;
    for (OptionId id = 0; id < N_OPTIONS; id++) {
        const bool is_switch = options[id].placeholder == NULL;
        if (id == OFFSET)
            entries[count++] = (GOptionEntry){options[id].name,
                                              0,
                                              0,
                                              G_OPTION_ARG_FILENAME_ARRAY,
                                              &arguments->typed_offsets,
                                              options[id].help,
                                              options[id].placeholder};
        else if ((options[id].takers & command->takes) != 0)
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
    Typed typed = {0};
    arguments->strings = g_ptr_array_new_with_free_func(g_free);
    if (!split_words(&typed, arguments, command, argv, error))
        return false;
    if (arguments->paths == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name a trace, or - for standard input."));
    return read_trace_options(&typed, arguments, error) &&
           read_model_options(&typed, arguments, error) &&
           read_report_options(&typed, command, arguments, error) &&
           ((command->takes & MG_TAKES_FIGURE) == 0 ||
            read_figure_options(&typed, arguments, error));
}

void mg_arguments_clear(MgArguments *arguments)
{
    g_strfreev(arguments->paths);
    g_strfreev(arguments->typed_offsets);
    g_free(arguments->offsets);
    g_clear_pointer(&arguments->strings, g_ptr_array_unref);
}
