/* Every option is one row of a table: its name, its help and the commands that take it. The
 * settings that the window has too are in mg-settings.c. */
#include "cli/mg-options.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define TRACERS (MG_TAKES_RECORDING | MG_TAKES_PROBES)
#define READERS (~(uint32_t)MG_TAKES_NO_TRACE)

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
              N_("overview (the default), curves, treemap, gantt, flame, requests, waterfall or "
                 "phases")},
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
    [MODEL] = {"model", 0, MG_TAKES_POLICY, N_("FILE"), N_("The model that “train” wrote")},
    [REPLAY] = {"replay", 0, MG_TAKES_POLICY, N_("TRACE"),
                N_("Run the policy over a recorded trace")},
    [SESSION] = {"session", 0, MG_TAKES_POLICY | TRACERS, N_("NAME"),
                 N_("The name of the LTTng session")},
    [TRACE] = {"trace", 0, MG_TAKES_POLICY, N_("FOLDER"), N_("Where the command’s trace goes")},
    [DELAY] = {"delay", 0, MG_TAKES_POLICY, N_("TIME"),
               N_("In a replay, switch this long after a window ends (0)")},
    [LIVE_PORT] = {"live-port", 0, MG_TAKES_POLICY, N_("PORT"),
                   N_("The relay daemon’s port for viewers (its control port + 2)")},
    [SPAN] = {"span", 0, MG_TAKES_POLICY, N_("N"),
              N_("Judge the model by the last N windows (300)")},
    [RETRAIN_ABOVE] = {"retrain-above", 0, MG_TAKES_POLICY, N_("PERCENT"),
                       N_("Retrain when more of them than this are incorrect (5%)")},
    [RECLUSTER_ABOVE] = {"recluster-above", 0, MG_TAKES_POLICY, N_("PERCENT"),
                         N_("Find new phases when more than this are unknown (10%)")},
    [SAVE_MODEL] = {"save-model", 0, MG_TAKES_POLICY, N_("FILE"),
                    N_("Write the model as it ends, with what it has learned")},
    [TRACER] = {"tracer", 0, MG_TAKES_RECORDING, N_("TRACER"),
                N_("lttng-ust, lttng-kernel, uftrace or strace (the best at hand)")},
    [PRESET] = {"preset", 0, MG_TAKES_RECORDING, N_("PRESET"),
                N_("functions, probes, events, libc, requests, phases, stacks, libcalls or calls")},
    [ON] = {"on", 0, MG_TAKES_PROBES, N_("FUNCTION"),
            N_("Trace the functions that match; may be repeated")},
    [OFF] = {"off", 0, MG_TAKES_PROBES, N_("FUNCTION"), N_("Stop tracing them; may be repeated")},
    [CLEAR] = {"clear", 0, MG_TAKES_CACHE, NULL, N_("Remove all the copies")},
    [OUTPUT] = {"output", 'o', MG_TAKES_REPORT | MG_TAKES_FIGURE | MG_TAKES_RECORDING, N_("FILE"),
                N_("Write the result to FILE")},
    [JSON] = {"json", 0, MG_TAKES_REPORT | MG_TAKES_FIGURE | MG_TAKES_NO_TRACE, NULL,
              N_("Print one JSON object")},
    [CSV] = {"csv", 0, MG_TAKES_REPORT, NULL, N_("Print the table as CSV")},
    [ALL] = {"all", 0, MG_TAKES_TEXT, NULL, N_("Print every row of the table")},
    [FROM] = {"from", 0, READERS, N_("TIME"),
              N_("Start this long after the trace’s origin, as in 150ms")},
    [TO] = {"to", 0, READERS, N_("TIME"), N_("End this long after the trace’s origin, as in 1.5s")},
    [STRICT] = {"strict", 0, READERS, NULL, N_("Fail if the trace needs any repair")},
    [NO_CACHE] = {"no-cache", 0, READERS, NULL, N_("Read the trace itself, never a cached copy")},
    [THREADS] = {"threads", 0, READERS, N_("N"), N_("Use N threads (one per core)")},
    [QUIET] = {"quiet", 'q', READERS | MG_TAKES_NO_TRACE, NULL,
               N_("Print no progress and no warnings")},
};

void mg_typed_clear(MgTyped *typed)
{
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        g_strfreev(typed->settings[setting]);
    for (int id = 0; id < N_OPTIONS; id++)
        g_strfreev(typed->lists[id]);
    g_strfreev(typed->paths);
}

static uint32_t get_takers(MgSetting setting)
{
    if (setting == MG_SET_RESOURCE || setting == MG_SET_HIDE_RESOURCE)
        return MG_TAKES_MODEL | MG_TAKES_RECORDS | MG_TAKES_CALLS | MG_TAKES_PHASES |
               MG_TAKES_POLICY;
    if (setting == MG_SET_TRACK)
        return MG_TAKES_MODEL | MG_TAKES_EXECUTIONS;
    if (setting == MG_SET_LONG)
        return MG_TAKES_PATTERNS;
    if (setting == MG_SET_RULES)
        return MG_TAKES_RULES | MG_TAKES_EXECUTIONS;
    if (setting >= MG_SET_WINDOW && setting <= MG_SET_SEED)
        return MG_TAKES_PHASES | MG_TAKES_GROUPS | MG_TAKES_FILTER |
               (setting == MG_SET_DETAIL ? MG_TAKES_POLICY : 0);
    return setting <= MG_SET_SYMBOLS  ? READERS
           : setting <= MG_SET_MODE   ? MG_TAKES_MODEL
           : setting <= MG_SET_COLOUR ? MG_TAKES_FIGURE
           : setting <= MG_SET_SHIFT  ? MG_TAKES_TWO_RUNS
           : setting <= MG_SET_END    ? MG_TAKES_EXECUTIONS
           : setting <= MG_SET_B      ? MG_TAKES_GROUPS
                                      : MG_TAKES_FIGURE;
}

bool mg_typed_reject(const MgTyped *typed, MgOptionId id, const char *expected, GError **error)
{
    g_autofree char *text = mg_text_dup_excerpt(mg_span(typed->texts[id]));
    return mg_fail(error, MG_ERROR_USAGE, _("%s%s takes %s, not “%s”."), id == P ? "-" : "--",
                   options[id].name, expected, text);
}

bool mg_typed_read_count(const MgTyped *typed, MgOptionId id, uint32_t least, uint32_t most,
                         uint32_t *count, GError **error)
{
    guint64 value = *count;
    if (typed->texts[id] != NULL &&
        !g_ascii_string_to_unsigned(typed->texts[id], 10, least, most, &value, NULL)) {
        g_autofree char *expected = g_strdup_printf(_("a whole number from %u to %u"), least, most);
        return mg_typed_reject(typed, id, expected, error);
    }
    *count = (uint32_t)value;
    return true;
}

bool mg_typed_read_time(const MgTyped *typed, MgOptionId id, MgTime *time, GError **error)
{
    return typed->texts[id] == NULL ||
           (mg_time_parse_with_unit(typed->texts[id], time) && *time >= 0) ||
           mg_typed_reject(typed, id, _("a time with its unit, such as 150ms or 1.5s"), error);
}

bool mg_typed_read_share(const MgTyped *typed, MgOptionId id, double *share, GError **error)
{
    return typed->texts[id] == NULL || mg_text_parse_percent(mg_span(typed->texts[id]), share) ||
           mg_typed_reject(typed, id, _("a percentage such as 10%"), error);
}

bool mg_typed_split(MgTyped *typed, MgArguments *arguments, const MgCommand *command, char **argv,
                    GError **error)
{
    const bool is_runner = (command->takes & (MG_TAKES_RECORDING | MG_TAKES_POLICY)) != 0;
    const bool is_reader = (command->takes & READERS) != 0;
    /* Values are taken as bytes, like file names, so that they survive any locale. */
    GOptionEntry entries[MG_N_SETTINGS + N_OPTIONS + 2] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->paths, NULL,
         is_runner   ? N_("-- COMMAND…")
         : is_reader ? N_("TRACE…")
                     : NULL}};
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
    for (MgOptionId id = 0; id < N_OPTIONS; id++) {
        const bool is_switch = options[id].placeholder == NULL;
        const bool is_list = id == ON || id == OFF;
        if ((options[id].takers & command->takes) != 0)
            entries[count++] = (GOptionEntry){options[id].name,
                                              options[id].letter,
                                              0,
                                              is_switch ? G_OPTION_ARG_NONE
                                              : is_list ? G_OPTION_ARG_FILENAME_ARRAY
                                                        : G_OPTION_ARG_FILENAME,
                                              is_switch ? (void *)&typed->switches[id]
                                              : is_list ? (void *)&typed->lists[id]
                                                        : (void *)&typed->texts[id],
                                              options[id].help,
                                              options[id].placeholder};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_option_context_set_strict_posix(context, (command->takes & MG_TAKES_RECORDING) != 0);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    const bool is_valid = g_option_context_parse_strv(context, &words, &failure);
    for (MgOptionId id = 0; id < N_OPTIONS; id++)
        g_ptr_array_add(arguments->strings, typed->texts[id]);
    return is_valid || mg_fail(error, MG_ERROR_USAGE, "%s.", failure->message);
}
