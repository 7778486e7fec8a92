#include "compare/mg-name-stem.h"

#include <glib.h>

static const struct {
    const char *pattern;
    const char *replacement;
} rules[] = {
    /* GCC's and LLVM's clones, as they are mangled and as they are demangled. */
    {"( \\[clone [^\\]]*\\]| \\(\\.[a-z_]+[.0-9]*\\))+$", ""},
    {"(?<=.)(\\.(isra|constprop|part|cold|lto_priv|llvm|localalias|specialized|__uniq|_omp_fn)"
     "(\\.[0-9]+)*)+$",
     ""},
    /* Rust's hash. */
    {"::h[0-9a-f]{16}$", ""},
    /* An offset into a function, and then any other address. */
    {"(?<=.)\\+0x[0-9a-fA-F]+$", ""},
    {"0x[0-9a-fA-F]{4,}|(?<![0-9A-Za-z])(?=[a-f]*[0-9])[0-9a-f]{8,}(?![0-9A-Za-z])", "…"},
    /* A number that is called a pid, stands in brackets, or is long and stands apart. */
    {"(?i)(?<![a-z])([pt]id[ =:_-]?)[0-9]+", "\\1…"},
    {"(?<=[(\\[])[0-9]+(?=[)\\]])|(?<![0-9A-Za-z])[0-9]{4,}(?![0-9A-Za-z])", "…"},
};

static void *compile_rules(void *unused)
{
    static GRegex *regexes[G_N_ELEMENTS(rules)];
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        regexes[i] = g_regex_new(rules[i].pattern, G_REGEX_RAW, 0, NULL);
    return regexes;
}

char *mg_name_dup_stem(const char *name)
{
    g_return_val_if_fail(name != NULL, NULL);
    static GOnce once = G_ONCE_INIT;
    GRegex *const *regexes = g_once(&once, compile_rules, NULL);
    char *stem = g_strdup(name);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        char *next = g_regex_replace(regexes[i], stem, -1, 0, rules[i].replacement, 0, NULL);
        g_free(next != NULL ? stem : NULL);
        stem = next != NULL ? next : stem;
    }
    return stem;
}
