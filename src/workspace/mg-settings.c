/* The settings' names, their help, and what their texts mean. */
#include "workspace/mg-settings.h"

#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "trace/mg-builder.h"

const MgSettingInfo mg_settings[MG_N_SETTINGS] = {
    [MG_SET_FORMAT] = {"format", false, N_("FORMAT"),
                       N_("Read the trace as FORMAT, whatever it looks like")},
    [MG_SET_TIME_UNIT] = {"time-unit", false, N_("UNIT"),
                          N_("The unit of a Pajé trace’s times: s (the default), ms, us or ns")},
    [MG_SET_OFFSET] = {"offset", true, N_("TIME"),
                       N_("Shift an input’s clock; repeat it for each input in turn")},
    [MG_SET_SYMBOLS] = {"symbols", false, N_("DIR"),
                        N_("Where the binaries are, for traces that hold addresses")},
    [MG_SET_SLICES] = {"slices", false, N_("N"),
                       N_("Cut time into N slices (100; fewer for very many resources)")},
    [MG_SET_MEASURE] = {"measure", false, N_("MEASURE"),
                        N_("state, mean-state, events or variable")},
    [MG_SET_TRACK] = {"track", false, N_("NAME"), N_("Use only this track, as dump names it")},
    [MG_SET_DEPTH] = {"depth", false, N_("N"),
                      N_("Count nested states at depth N, from 0, not at the innermost")},
    [MG_SET_GROUP] = {"group", true, N_("NAME=PATTERN"),
                      N_("Merge kinds, as in 'communication=MPI_*'; may be repeated")},
    [MG_SET_KIND] = {"kind", true, N_("PATTERN"), N_("Count only these kinds; may be repeated")},
    [MG_SET_HIDE_KIND] = {"hide-kind", true, N_("PATTERN"),
                          N_("Leave out these kinds; may be repeated")},
    [MG_SET_RESOURCE] = {"resource", true, N_("PATTERN"),
                         N_("Use only these resources, by name or path; may be repeated")},
    [MG_SET_HIDE_RESOURCE] = {"hide-resource", true, N_("PATTERN"),
                              N_("Leave out these resources; may be repeated")},
    [MG_SET_HIERARCHY] = {"hierarchy", false, N_("SOURCE"),
                          N_("trace (the default), names or behaviour")},
    [MG_SET_NAME_PATTERN] = {"name-pattern", false, N_("REGEX"),
                             N_("Group resources by what REGEX captures in their names")},
    [MG_SET_MODE] = {"mode", false, N_("MODE"), N_("spacetime (the default), time or space")},
    [MG_SET_COLOUR] = {"colour", true, N_("KIND=#RRGGBB"),
                       N_("Give a kind a colour; may be repeated")},
    [MG_SET_STRETCH] = {"stretch", false, NULL,
                        N_("Stretch the second run’s time to the length of the first")},
    [MG_SET_SHIFT] = {"shift", false, N_("TIME"),
                      N_("Start the second run this long after the first")},
    [MG_SET_LONG] = {"long", false, N_("TIME"),
                     N_("In the table of patterns, those that take more than this are long")},
    [MG_SET_RULES] = {"rules", true, N_("FILE"),
                      N_("Stitch requests with these rules too; may be repeated")},
    [MG_SET_WINDOW] = {"window", false, N_("TIME"),
                       N_("Find phases in windows of this length (100ms, if the trace suits it)")},
    [MG_SET_SIGNATURE] = {"signature", false, N_("RECORDS"),
                          N_("Tell windows apart by their calls, states or events")},
    [MG_SET_DETAIL] =
        {"detail", true, N_("EVENT"),
         N_("These events are detail, and not part of any signature; may be repeated")},
    [MG_SET_SMALLEST] = {"smallest", false, N_("PERCENT"),
                         N_("A cluster with fewer of the windows than this is no phase (3%)")},
    [MG_SET_FARTHEST] =
        {"farthest", false, N_("PERCENT"),
         N_("This share of windows, the farthest from their phases, are outliers (0.2%)")},
    [MG_SET_SEED] = {"seed", false, N_("N"),
                     N_("Start the maps and the network from this seed (1)")},
    [MG_SET_FUNCTION] = {"function", false, N_("PATTERN"),
                         N_("An execution is an outermost call of this function")},
    [MG_SET_BEGIN] = {"begin", false, N_("PATTERN"), N_("An execution begins at this event")},
    [MG_SET_EACH] = {"each", false, N_("WHOLE"),
                     N_("An execution is each thread, trace or request")},
    [MG_SET_END] = {"end", false, N_("PATTERN"),
                    N_("It ends at this event (the next that begins one)")},
    [MG_SET_INVERT] = {"invert", false, NULL, N_("Start each path at its innermost function")},
    [MG_SET_FOLD_RECURSION] = {"fold-recursion", false, NULL,
                               N_("Count a function that calls itself as one frame")},
    [MG_SET_A] = {"a", false, N_("FILTER"),
                  N_("Group A, as in 'duration<1.5ms,start>2s'; or all, rest or none")},
    [MG_SET_B] = {"b", false, N_("FILTER"), N_("Group B, as in 'duration>p95'")},
    [MG_SET_COST] = {"cost", false, N_("TIME"),
                     N_("Colour a flame graph by total (the default) or self time")},
    [MG_SET_COLOURING] = {"colouring", false, N_("SCALE"),
                          N_("Measure its changes in percent (the default) or deviations")},
};

const char *const mg_hierarchy_names[] = {"trace", "names", "behaviour"};

static bool reject(MgSetting setting, const char *text, const char *expected, GError **error)
{
    g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(text));
    return mg_fail(error, MG_ERROR_USAGE, _("--%s takes %s, not “%s”."), mg_settings[setting].name,
                   expected, excerpt);
}

static bool parse_count(MgSetting setting, const char *text, uint32_t least, uint32_t most,
                        uint32_t *count, GError **error)
{
    guint64 value = 0;
    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL)) {
        g_autofree char *expected = g_strdup_printf(_("a whole number from %u to %u"), least, most);
        return reject(setting, text, expected, error);
    }
    *count = (uint32_t)value;
    return true;
}

bool mg_colour_choice_parse(const char *text, MgSpan *kind, MgColour *colour)
{
    const char *sign = strrchr(text, '=');
    uint64_t value = 0;
    if (sign == NULL || strlen(sign) != strlen("=#RRGGBB") || sign[1] != '#' ||
        !mg_text_parse_hex(mg_span(sign + 2), &value))
        return false;
    *kind = mg_span_between(text, sign);
    *colour = (MgColour)value;
    return true;
}

static bool parse_hierarchy(MgChoices *choices, GError **error)
{

    const char *name = mg_choices_get_text(choices, MG_SET_HIERARCHY);
    const char *pattern = choices->model.name_pattern =
        mg_choices_get_text(choices, MG_SET_NAME_PATTERN);
    g_autoptr(GRegex) regex = pattern != NULL ? mg_regex_new(pattern, 0, error) : NULL;
    if (pattern != NULL && regex == NULL)
        return false;
    choices->model.hierarchy = pattern != NULL ? MG_HIERARCHY_NAMES : MG_HIERARCHY_TRACE;
    for (size_t i = 0; i < G_N_ELEMENTS(mg_hierarchy_names) && name != NULL; i++) {
        choices->model.hierarchy = (MgHierarchy)i;
        if (strcmp(name, mg_hierarchy_names[i]) == 0)
            return true;
    }
    return name == NULL || reject(MG_SET_HIERARCHY, name, _("trace, names or behaviour"), error);
}

static bool parse_lists(MgChoices *choices, GError **error)
{
    const char *const *const *texts = (const char *const *const *)choices->texts;
    choices->model.groups = texts[MG_SET_GROUP];
    choices->model.kinds = texts[MG_SET_KIND];
    choices->model.hidden_kinds = texts[MG_SET_HIDE_KIND];
    choices->model.resources = texts[MG_SET_RESOURCE];
    choices->model.hidden_resources = texts[MG_SET_HIDE_RESOURCE];
    for (const char *const *group = texts[MG_SET_GROUP]; group != NULL && *group != NULL; group++) {
        const char *sign = strchr(*group, '=');
        if (sign == NULL || sign == *group || sign[1] == '\0' || !g_utf8_validate(*group, -1, NULL))
            return reject(MG_SET_GROUP, *group,
                          _("a name and a pattern, as in communication=MPI_*"), error);
    }
    for (const char *const *text = texts[MG_SET_COLOUR]; text != NULL && *text != NULL; text++) {
        if (!mg_colour_choice_parse(*text, &(MgSpan){0}, &(MgColour){0}))
            return reject(MG_SET_COLOUR, *text, _("a kind and a colour, as in computing=#009e73"),
                          error);
    }
    g_free(choices->offsets);
    choices->import.offsets = choices->offsets =
        mg_import_parse_offsets(texts[MG_SET_OFFSET], g_strv_length(choices->paths), error);
    return choices->offsets != NULL;
}

/* `*is_second` says which of two words it is; unset, it is neither. */
static bool parse_pair(const MgChoices *choices, MgSetting setting, const char *first,
                       const char *second, bool *is_second, GError **error)
{
    const char *text = mg_choices_get_text(choices, setting);
    *is_second = g_strcmp0(text, second) == 0;
    if (text == NULL || *is_second || strcmp(text, first) == 0)
        return true;
    g_autofree char *expected = g_strdup_printf(_("%s or %s"), first, second);
    return reject(setting, text, expected, error);
}

static bool parse_each(const MgChoices *choices, MgExecutionSort *sort, GError **error)
{
    const char *text = mg_choices_get_text(choices, MG_SET_EACH);
    *sort = g_strcmp0(text, "trace") == 0     ? MG_EXECUTION_TRACE
            : g_strcmp0(text, "request") == 0 ? MG_EXECUTION_REQUEST
                                              : MG_EXECUTION_THREAD;
    return text == NULL || *sort != MG_EXECUTION_THREAD || strcmp(text, "thread") == 0 ||
           reject(MG_SET_EACH, text, _("thread, trace or request"), error);
}

static bool parse_length(const MgChoices *choices, MgSetting setting, MgTime *length,
                         GError **error)
{
    const char *text = mg_choices_get_text(choices, setting);
    *length = 0;
    return text == NULL || (mg_time_parse_with_unit(text, length) && *length > 0) ||
           reject(setting, text, _("a time with its unit, such as 150ms"), error);
}

static bool parse_share(const MgChoices *choices, MgSetting setting, double *share, GError **error)
{
    const char *text = mg_choices_get_text(choices, setting);
    return text == NULL || (mg_text_parse_percent(mg_span(text), share) && *share <= 0.5) ||
           reject(setting, text, _("a percentage from 0% to 50%"), error);
}

static bool parse_phases(MgChoices *choices, GError **error)
{
    const char *basis = mg_choices_get_text(choices, MG_SET_SIGNATURE);
    const char *seed = mg_choices_get_text(choices, MG_SET_SEED);
    MgWindowing *windowing = &choices->windowing;
    *windowing = (MgWindowing){.details = choices->texts[MG_SET_DETAIL],
                               choices->texts[MG_SET_RESOURCE],
                               choices->texts[MG_SET_HIDE_RESOURCE]};
    choices->phases = MG_USUAL_PHASE_OPTIONS;
    return (basis == NULL || mg_basis_parse(basis, &windowing->basis) ||
            reject(MG_SET_SIGNATURE, basis, _("calls, states or events"), error)) &&
           parse_length(choices, MG_SET_WINDOW, &windowing->length, error) &&
           parse_share(choices, MG_SET_SMALLEST, &choices->phases.least_share, error) &&
           parse_share(choices, MG_SET_FARTHEST, &choices->phases.far_share, error) &&
           (seed == NULL ||
            parse_count(MG_SET_SEED, seed, 0, UINT32_MAX, &choices->phases.seed, error));
}

static bool parse_comparison(MgChoices *choices, GError **error)
{
    MgCompareOptions *options = &choices->compare;
    const char *function = mg_choices_get_text(choices, MG_SET_FUNCTION);
    const char *begin = mg_choices_get_text(choices, MG_SET_BEGIN);
    const char *end = mg_choices_get_text(choices, MG_SET_END);
    const char *shift = mg_choices_get_text(choices, MG_SET_SHIFT);
    MgExecutionSort each = MG_EXECUTION_THREAD;
    bool is_self = false;
    bool is_deviations = false;
    *options = (MgCompareOptions){.has_definition = function != NULL || begin != NULL ||
                                                    choices->texts[MG_SET_EACH] != NULL};
    if (!parse_pair(choices, MG_SET_STRETCH, "false", "true", &options->alignment.stretches,
                    error) ||
        !parse_pair(choices, MG_SET_INVERT, "false", "true", &options->inverts, error) ||
        !parse_pair(choices, MG_SET_FOLD_RECURSION, "false", "true", &options->folds_recursion,
                    error) ||
        !parse_each(choices, &each, error) ||
        !parse_pair(choices, MG_SET_COST, "total", "self", &is_self, error) ||
        !parse_pair(choices, MG_SET_COLOURING, "percent", "deviations", &is_deviations, error))
        return false;
    options->cost = is_self ? MG_COST_SELF : MG_COST_TOTAL;
    options->colouring = is_deviations ? MG_COLOUR_BY_DEVIATIONS : MG_COLOUR_BY_RATIO;
    options->definition =
        function != NULL ? (MgDefinition){MG_EXECUTION_FUNCTION, function}
        : begin != NULL  ? (MgDefinition){MG_EXECUTION_EVENTS, begin, end != NULL ? end : begin}
                         : (MgDefinition){each};
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        MgFilter filter = mg_filter_new();
        options->filters[group] = mg_choices_get_text(choices, MG_SET_A + group);
        if (options->filters[group] != NULL &&
            !mg_filter_parse(&filter, options->filters[group], NULL, error))
            return false;
        options->uses_phases |= mg_filter_limits(&filter, MG_METRIC_PHASE);
    }
    return shift == NULL || mg_time_parse_with_unit(shift, &options->alignment.shift) ||
           reject(MG_SET_SHIFT, shift, _("a time with its unit, such as 150ms or -1.5s"), error);
}

bool mg_settings_parse(MgChoices *choices, GError **error)
{
    const char *unit = mg_choices_get_text(choices, MG_SET_TIME_UNIT);
    const char *measure = mg_choices_get_text(choices, MG_SET_MEASURE);
    const char *depth = mg_choices_get_text(choices, MG_SET_DEPTH);
    const char *mode = mg_choices_get_text(choices, MG_SET_MODE);
    MgModelOptions *model = &choices->model;
    choices->import.format = mg_choices_get_text(choices, MG_SET_FORMAT);
    choices->import.symbols = mg_choices_get_text(choices, MG_SET_SYMBOLS);
    choices->import.has_time_unit = unit != NULL;
    choices->mode = MG_MODE_SPACETIME;
    model->measure = MG_MEASURE_DEFAULT;
    model->track = mg_choices_get_text(choices, MG_SET_TRACK);
    if (unit != NULL && !mg_time_unit_parse(unit, &choices->import.time_unit))
        return reject(MG_SET_TIME_UNIT, unit, _("s, ms, us or ns"), error);
    if (mode != NULL && !mg_mode_parse(mode, &choices->mode))
        return reject(MG_SET_MODE, mode, _("spacetime, time or space"), error);
    if (measure != NULL && !mg_measure_parse(measure, &model->measure))
        return reject(MG_SET_MEASURE, measure, _("state, mean-state, events or variable"), error);
    if (!parse_count(MG_SET_DEPTH, depth, 0, MG_MAX_STATE_DEPTH, &model->n_depths, error))
        return false;
    model->n_depths += depth != NULL;
    return parse_count(MG_SET_SLICES, mg_choices_get_text(choices, MG_SET_SLICES), 1, MG_MAX_SLICES,
                       &model->n_slices, error) &&
           parse_hierarchy(choices, error) && parse_lists(choices, error) &&
           parse_length(choices, MG_SET_LONG, &choices->long_from, error) &&
           parse_phases(choices, error) && parse_comparison(choices, error);
}
