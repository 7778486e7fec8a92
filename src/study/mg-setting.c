#include "study/mg-setting.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "base/mg-patterns.h"
#include "base/mg-text.h"

#include <math.h>

static const char *const switch_words[] = {"false", "true", NULL};

char *mg_words_dup_alternatives(const char *const *words)
{
    g_return_val_if_fail(words != NULL && words[0] != NULL, NULL);
    g_autoptr(GString) others = g_string_new(*words++);
    for (; *words != NULL && words[1] != NULL; words++)
        g_string_append_printf(others, ", %s", *words);
    return *words != NULL ? g_strdup_printf(_("%s or %s"), others->str, *words)
                          : g_strdup(others->str);
}

bool mg_setting_reject(const MgSetting *setting, const char *text, const char *expected,
                       GError **error)
{
    g_return_val_if_fail(setting != NULL && text != NULL && expected != NULL, false);
    g_autofree char *excerpt = mg_text_dup_excerpt(mg_span(text));
    return mg_fail(error, MG_ERROR_USAGE, _("%s%s takes %s, not “%s”."),
                   setting->letter != 0 && setting->name[1] == '\0' ? "-" : "--", setting->name,
                   expected, excerpt);
}

static const char *const *get_words(const MgSetting *setting)
{
    return setting->type == MG_SETTING_SWITCH ? switch_words : setting->words;
}

static bool read_value(const MgSetting *setting, const char *text, MgSettingValue *value)
{
    const char *const *words = get_words(setting);
    guint64 count = 0;
    switch (setting->type) {
    case MG_SETTING_SWITCH:
    case MG_SETTING_WORD:
        while (words[value->integer] != NULL && strcmp(words[value->integer], text) != 0)
            value->integer++;
        return words[value->integer] != NULL;
    case MG_SETTING_COUNT:
        if (!g_ascii_string_to_unsigned(text, 10, (guint64)setting->least, (guint64)setting->most,
                                        &count, NULL))
            return false;
        value->integer = (int64_t)count;
        return true;
    case MG_SETTING_NUMBER:
        if (setting->words != NULL && g_strv_contains(setting->words, text)) {
            value->real = NAN;
            return true;
        }
        return mg_text_parse_double(mg_span(text), &value->real) && value->real >= setting->least &&
               value->real <= setting->most;
    case MG_SETTING_SHARE:
        return mg_text_parse_percent(mg_span(text), &value->real) &&
               (setting->most == 0 || value->real <= setting->most);
    case MG_SETTING_TIME:
        return mg_time_parse_with_unit(text, &value->integer) &&
               (double)value->integer >= setting->least;
    default:
        return true;
    }
}

static char *describe_type(const MgSetting *setting)
{
    switch (setting->type) {
    case MG_SETTING_COUNT:
        return g_strdup_printf(_("a whole number from %u to %u"), (uint32_t)setting->least,
                               (uint32_t)setting->most);
    case MG_SETTING_NUMBER:
        return g_strdup_printf(_("a number from %g to %g"), setting->least, setting->most);
    case MG_SETTING_SHARE:
        return g_strdup(_("a percentage such as 10%"));
    case MG_SETTING_TIME:
        return g_strdup(_("a time with its unit, such as 150ms or 1.5s"));
    default:
        return mg_words_dup_alternatives(get_words(setting));
    }
}

bool mg_setting_parse(const MgSetting *setting, const char *text, MgSettingValue *value,
                      GError **error)
{
    g_return_val_if_fail(setting != NULL && text != NULL && value != NULL, false);
    *value = (MgSettingValue){0};
    if (read_value(setting, text, value))
        return true;
    g_autofree char *expected =
        setting->expected != NULL ? g_strdup(_(setting->expected)) : describe_type(setting);
    return mg_setting_reject(setting, text, expected, error);
}

bool mg_setting_check_regex(const MgStudy *study, const char *const *texts, GError **error)
{
    g_return_val_if_fail(texts != NULL && *texts != NULL, false);
    g_autoptr(GRegex) regex = mg_regex_new(*texts, 0, error);
    return regex != NULL;
}
