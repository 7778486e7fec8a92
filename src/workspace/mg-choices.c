#include "workspace/mg-choices.h"

#include "aggregate/mg-solver.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "derive/mg-kernel.h"
#include "trace/mg-builder.h"

/* More siblings than this do not fit their labels. */
#define CROWD 40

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

/* Makes the options say what the texts do. */
static bool parse(MgChoices *choices, GError **error)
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
           parse_hierarchy(choices, error) && parse_lists(choices, error);
}

MgChoices *mg_choices_new(const char *const *paths)
{
    MgChoices *choices = g_new0(MgChoices, 1);
    choices->paths = g_strdupv((char **)paths);
    choices->p = MG_DEFAULT_P;
    parse(choices, NULL);
    return choices;
}

MgChoices *mg_choices_dup(const MgChoices *choices)
{
    MgChoices *copy = g_memdup2(choices, sizeof *choices);
    copy->paths = g_strdupv(choices->paths);
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        copy->texts[setting] = g_strdupv(choices->texts[setting]);
    copy->offsets = NULL;
    copy->model.scope = (MgScope){0};
    mg_scope_assign(&copy->model.scope, &choices->model.scope);
    parse(copy, NULL);
    return copy;
}

void mg_choices_free(MgChoices *choices)
{
    g_strfreev(choices->paths);
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        g_strfreev(choices->texts[setting]);
    mg_scope_clear(&choices->model.scope);
    g_free(choices->offsets);
    g_free(choices);
}

bool mg_choices_set(MgChoices *choices, MgSetting setting, const char *const *texts, GError **error)
{
    GStrv earlier = choices->texts[setting];
    choices->texts[setting] = texts != NULL && *texts != NULL ? g_strdupv((char **)texts) : NULL;
    if (parse(choices, error)) {
        g_strfreev(earlier);
        return true;
    }
    g_strfreev(choices->texts[setting]);
    choices->texts[setting] = earlier;
    parse(choices, NULL);
    return false;
}

bool mg_choices_set_text(MgChoices *choices, MgSetting setting, const char *text, GError **error)
{
    return mg_choices_set(choices, setting,
                          (const char *[]){text != NULL && *text != '\0' ? text : NULL, NULL},
                          error);
}

const char *mg_choices_get_text(const MgChoices *choices, MgSetting setting)
{
    const GStrv texts = choices->texts[setting];
    return texts != NULL ? texts[g_strv_length(texts) - 1] : NULL;
}

bool mg_choices_toggle(MgChoices *choices, MgSetting setting, const char *text, bool is_listed,
                       GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **other = choices->texts[setting]; other != NULL && *other != NULL; other++) {
        if (strcmp(*other, text) != 0)
            g_strv_builder_add(builder, *other);
    }
    if (is_listed)
        g_strv_builder_add(builder, text);
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    return mg_choices_set(choices, setting, (const char *const *)texts, error);
}

void mg_choices_set_colour(MgChoices *choices, const char *kind, MgColour colour)
{
    g_auto(GStrv) earlier = g_strdupv(choices->texts[MG_SET_COLOUR]);
    for (char **text = earlier; text != NULL && *text != NULL; text++) {
        MgSpan name = {0};
        if (mg_colour_choice_parse(*text, &name, &(MgColour){0}) && mg_span_is(name, kind))
            mg_choices_toggle(choices, MG_SET_COLOUR, *text, false, NULL);
    }
    g_autofree char *text = g_strdup_printf("%s=#%06x", kind, colour);
    if (colour != MG_NONE)
        mg_choices_toggle(choices, MG_SET_COLOUR, text, true, NULL);
}

static bool agree(GStrv a, GStrv b)
{
    return a == b ||
           (a != NULL && b != NULL && g_strv_equal((const char *const *)a, (const char *const *)b));
}

bool mg_choices_agree(const MgChoices *a, const MgChoices *b, MgSetting last)
{
    bool are_equal = agree(a->paths, b->paths);
    for (MgSetting setting = 0; setting <= last; setting++)
        are_equal &= agree(a->texts[setting], b->texts[setting]);
    return are_equal;
}

MgMode mg_choices_get_picture_mode(const MgChoices *choices, const MgModel *model)
{
    if (choices->mode != MG_MODE_SPACETIME || !mg_trace_is_profile(model->trace))
        return choices->mode;
    return model->n_leaves > 1 ? MG_MODE_SPACE : MG_MODE_TIME;
}

static bool has_crowd_of_threads(const MgTrace *trace)
{
    g_autofree uint32_t *n_children = g_new0(uint32_t, trace->n_resources);
    for (MgResourceId resource = 1; resource < trace->n_resources; resource++) {
        if (g_str_has_suffix(mg_trace_get_resource_name(trace, resource), ")") &&
            ++n_children[trace->resources[resource].parent] > CROWD)
            return true;
    }
    return false;
}

bool mg_choices_tidy(MgChoices *choices, const MgTrace *trace)
{
    GStrv *texts = choices->texts;
    const bool hides_idleness = texts[MG_SET_KIND] == NULL && texts[MG_SET_HIDE_KIND] == NULL &&
                                mg_kernel_was_traced(trace);
    const bool groups_threads = texts[MG_SET_HIERARCHY] == NULL &&
                                texts[MG_SET_NAME_PATTERN] == NULL && has_crowd_of_threads(trace);
    if (hides_idleness)
        mg_choices_set(choices, MG_SET_HIDE_KIND, mg_kernel_idle_kinds, NULL);
    if (groups_threads)
        mg_choices_set_text(choices, MG_SET_HIERARCHY, "names", NULL);
    return hides_idleness || groups_threads;
}
