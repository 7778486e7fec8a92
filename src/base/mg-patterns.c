#include "base/mg-patterns.h"

#include "base/mg-error.h"
#include "base/mg-text.h"

#include <fnmatch.h>

#define SPECIAL "*?[\\"

/* A legend's worth of plain names costs one look-up, not one match each. */
struct MgPatterns {
    GHashTable *names;
    GPtrArray *wild;
};

MgPatterns *mg_patterns_new(const char *const *texts)
{
    MgPatterns *patterns = g_new(MgPatterns, 1);
    *patterns = (MgPatterns){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_ptr_array_new()};
    for (; texts != NULL && *texts != NULL; texts++) {
        char *unspelled = mg_text_dup_unspelled(mg_span(*texts));
        g_hash_table_add(patterns->names, unspelled != NULL ? unspelled : g_strdup(*texts));
        if (strpbrk(*texts, SPECIAL) != NULL)
            g_ptr_array_add(patterns->wild, (char *)*texts);
    }
    return patterns;
}

void mg_patterns_free(MgPatterns *patterns)
{
    g_hash_table_unref(patterns->names);
    g_ptr_array_unref(patterns->wild);
    g_free(patterns);
}

bool mg_patterns_is_empty(const MgPatterns *patterns)
{
    return g_hash_table_size(patterns->names) == 0;
}

bool mg_patterns_match(const MgPatterns *patterns, const char *name)
{
    for (guint i = 0; i < patterns->wild->len; i++) {
        if (fnmatch(patterns->wild->pdata[i], name, 0) == 0)
            return true;
    }
    return g_hash_table_contains(patterns->names, name);
}

bool mg_pattern_matches(const char *pattern, const char *name)
{
    g_autofree char *unspelled = mg_text_dup_unspelled(mg_span(pattern));
    return strcmp(unspelled != NULL ? unspelled : pattern, name) == 0 ||
           fnmatch(pattern, name, 0) == 0;
}

char *mg_pattern_dup_literal(const char *name)
{
    GString *pattern = g_string_new(NULL);
    for (; *name != '\0'; name++) {
        if (strchr(SPECIAL, *name) != NULL)
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *name);
    }
    return g_string_free(pattern, FALSE);
}

GRegex *mg_regex_new(const char *text, GRegexCompileFlags flags, GError **error)
{
    g_autofree char *utf8 = mg_text_dup_utf8(mg_span(text));
    g_autoptr(GError) failure = NULL;
    GRegex *regex = g_regex_new(utf8, flags, G_REGEX_MATCH_DEFAULT, &failure);
    if (regex == NULL)
        g_set_error(error, MG_ERROR, MG_ERROR_USAGE, "%s.", failure->message);
    return regex;
}
