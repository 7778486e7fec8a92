#include "workspace/mg-choices.h"

#include "aggregate/mg-solver.h"
#include "aggregate/mg-sources.h"
#include "base/mg-output.h"
#include "derive/mg-kernel.h"
#include "workspace/mg-settings.h"

/* More siblings than this do not fit their labels. */
#define CROWD 40

MgChoices *mg_choices_new(const char *const *paths)
{
    MgChoices *choices = g_new0(MgChoices, 1);
    choices->paths = g_strdupv((char **)paths);
    choices->p = MG_DEFAULT_P;
    choices->import.uses_cache = true;
    mg_settings_parse(choices, NULL);
    return choices;
}

MgChoices *mg_choices_dup(const MgChoices *choices)
{
    MgChoices *copy = g_memdup2(choices, sizeof *choices);
    copy->paths = g_strdupv(choices->paths);
    copy->other_paths = g_strdupv(choices->other_paths);
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        copy->texts[setting] = g_strdupv(choices->texts[setting]);
    copy->offsets = NULL;
    copy->model.scope = (MgScope){0};
    mg_scope_assign(&copy->model.scope, &choices->model.scope);
    mg_settings_parse(copy, NULL);
    return copy;
}

void mg_choices_free(MgChoices *choices)
{
    g_strfreev(choices->paths);
    g_strfreev(choices->other_paths);
    for (int setting = 0; setting < MG_N_SETTINGS; setting++)
        g_strfreev(choices->texts[setting]);
    mg_scope_clear(&choices->model.scope);
    g_free(choices->offsets);
    g_free(choices);
}

static void drop_other_definitions(MgChoices *choices, MgSetting kept)
{
    for (MgSetting setting = MG_SET_FUNCTION; setting <= MG_SET_EACH; setting++) {
        if (setting != kept)
            g_clear_pointer(&choices->texts[setting], g_strfreev);
    }
    mg_settings_parse(choices, NULL);
}

bool mg_choices_set(MgChoices *choices, MgSetting setting, const char *const *texts, GError **error)
{
    GStrv earlier = choices->texts[setting];
    choices->texts[setting] = texts != NULL && *texts != NULL ? g_strdupv((char **)texts) : NULL;
    if (mg_settings_parse(choices, error)) {
        g_strfreev(earlier);
        if (setting >= MG_SET_FUNCTION && setting <= MG_SET_EACH && choices->texts[setting] != NULL)
            drop_other_definitions(choices, setting);
        return true;
    }
    g_strfreev(choices->texts[setting]);
    choices->texts[setting] = earlier;
    mg_settings_parse(choices, NULL);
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

bool mg_choices_agree_on(const MgChoices *a, const MgChoices *b, MgSetting first, MgSetting last)
{
    bool are_equal = true;
    for (MgSetting setting = first; setting <= last; setting++)
        are_equal &= agree(a->texts[setting], b->texts[setting]);
    return are_equal;
}

bool mg_choices_agree(const MgChoices *a, const MgChoices *b, MgSetting last)
{
    return agree(a->paths, b->paths) && mg_choices_agree_on(a, b, 0, last);
}

void mg_choices_copy_settings(MgChoices *target, const MgChoices *source, MgSetting first,
                              MgSetting last)
{
    for (MgSetting setting = first; setting <= last; setting++) {
        g_strfreev(target->texts[setting]);
        target->texts[setting] = g_strdupv(source->texts[setting]);
    }
    mg_settings_parse(target, NULL);
}

void mg_choices_set_other_paths(MgChoices *choices, const char *const *paths)
{
    g_auto(GStrv) earlier = choices->other_paths;
    choices->other_paths = paths != NULL && *paths != NULL ? g_strdupv((char **)paths) : NULL;
}

bool mg_choices_read_standard_input(const MgChoices *choices)
{
    return g_strv_contains((const char *const *)choices->paths, "-") ||
           (choices->other_paths != NULL &&
            g_strv_contains((const char *const *)choices->other_paths, "-"));
}

bool mg_choices_check_spared(const MgChoices *choices, const char *path, GError **error)
{
    return mg_output_check_spares(path, (const char *const *)choices->paths, error) &&
           (choices->other_paths == NULL ||
            mg_output_check_spares(path, (const char *const *)choices->other_paths, error));
}

MgChoices *mg_choices_dup_for_other(const MgChoices *choices, const MgTrace *trace)
{
    MgChoices *other = mg_choices_new((const char *const *)choices->other_paths);
    mg_choices_copy_settings(other, choices, MG_SET_FORMAT, MG_SET_TIME_UNIT);
    mg_choices_copy_settings(other, choices, MG_SET_SYMBOLS, MG_SET_COLOUR);
    other->p = choices->p;
    other->uses_safe_colours = choices->uses_safe_colours;
    other->import.strict = choices->import.strict;
    other->import.uses_cache = choices->import.uses_cache;
    if (trace == NULL || !mg_measure_applies(other->model.measure, trace))
        mg_choices_set(other, MG_SET_MEASURE, NULL, NULL);
    g_auto(GStrv) tracks =
        trace != NULL ? mg_sources_dup_tracks(trace, other->model.measure) : g_new0(char *, 1);
    if (other->model.track != NULL &&
        !g_strv_contains((const char *const *)tracks, other->model.track))
        mg_choices_set(other, MG_SET_TRACK, NULL, NULL);
    return other;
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
