#include "requests/mg-templates.h"

#define MAX_QUERY_LENGTH 72
#define MAX_FOLDED_LEVELS 6
/* A segment varies if this many follow one prefix, and it has no more than this share of them. */
#define MANY_VALUES 16
#define RARE_SHARE 0.1
/* The first segment is seldom a value, so there it must be this rare. */
#define RARE_COUNT 2

/* "v2" and "oauth2" are words. */
static bool is_particular(MgSpan segment)
{
    size_t n_digits = 0;
    for (size_t i = 0; i < segment.length; i++)
        n_digits += g_ascii_isdigit(segment.data[i]);
    return n_digits > 1 || (n_digits == 1 && segment.length == 1);
}

void mg_template_append_route(GString *out, MgSpan text)
{
    const char *path = memchr(text.data, '/', text.length);
    g_string_append_len(out, text.data, path != NULL ? path - text.data : (gssize)text.length);
    if (path == NULL)
        return;
    MgSpan rest = mg_span_between(path + 1, mg_span_end(text));
    rest = mg_span_cut(&rest, '?');
    do {
        const MgSpan segment = mg_span_cut(&rest, '/');
        g_string_append_c(out, '/');
        if (is_particular(segment))
            g_string_append_c(out, '*');
        else
            g_string_append_len(out, segment.data, (gssize)segment.length);
    } while (rest.length > 0);
}

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$';
}

static size_t skip_literal(MgSpan text, size_t at)
{
    if (text.data[at] != '\'') {
        while (at < text.length && (is_in_word(text.data[at]) || text.data[at] == '.'))
            at++;
        return at;
    }
    for (at++; at < text.length && text.data[at] != '\''; at++)
        at += text.data[at] == '\\';
    return at + 1;
}

void mg_template_append_query(GString *out, MgSpan text)
{
    const size_t first = out->len;
    text = mg_span_trim(text);
    size_t at = 0;
    while (at < text.length && out->len - first < MAX_QUERY_LENGTH) {
        const char next = text.data[at];
        const bool starts_word = at == 0 || !is_in_word(text.data[at - 1]);
        if (next == '\'' || (starts_word && (g_ascii_isdigit(next) || next == '$'))) {
            while (g_str_has_suffix(out->str, "?,") || g_str_has_suffix(out->str, "?, "))
                g_string_truncate(out, (size_t)(strrchr(out->str, ',') - out->str));
            g_string_append(out, g_str_has_suffix(out->str, "?") ? "" : "?");
            at = skip_literal(text, at);
            continue;
        }
        if (!g_ascii_isspace(next) || !g_str_has_suffix(out->str, " "))
            g_string_append_c(out, g_ascii_isspace(next) ? ' ' : next);
        at++;
    }
    g_string_append(out, at < text.length ? "…" : "");
}

/* The segment after the slash of that number, from 0; without data if there is none. */
static MgSpan find_segment(MgSpan route, uint32_t level)
{
    for (uint32_t i = 0; i <= level; i++) {
        if (memchr(route.data, '/', route.length) == NULL)
            return (MgSpan){0};
        mg_span_cut(&route, '/');
    }
    return mg_span_cut(&route, '/');
}

typedef struct {
    uint32_t n_uses;   /* as a prefix with its last segment */
    uint32_t n_longer; /* these two as a prefix that ends in a slash */
    uint32_t n_values;
} PrefixTally;

static void fold_level(MgStrings *texts, MgStringId *routes, size_t count, uint32_t level)
{
    g_auto(MgStrings) prefixes = {0};
    g_autofree PrefixTally *tallies = g_new0(PrefixTally, 2 * count + 1);
    g_autoptr(GString) folded = g_string_new(NULL);
    for (size_t i = 0; i < 2 * count; i++) {
        const MgSpan route = mg_strings_get_span(texts, routes[i < count ? i : i - count]);
        const MgSpan segment = find_segment(route, level);
        if (segment.length == 0)
            continue;
        PrefixTally *before =
            &tallies[mg_strings_intern(&prefixes, mg_span_between(route.data, segment.data))];
        PrefixTally *own = &tallies[mg_strings_intern(
            &prefixes, mg_span_between(route.data, mg_span_end(segment)))];
        if (i < count) {
            before->n_values += own->n_uses++ == 0;
            before->n_longer++;
        } else if (before->n_values >= MANY_VALUES &&
                   own->n_uses <= (level == 0 ? RARE_COUNT : RARE_SHARE * before->n_longer)) {
            g_string_printf(folded, "%.*s*%s", (int)(segment.data - route.data), route.data,
                            mg_span_end(segment));
            routes[i - count] = mg_strings_intern(texts, mg_span(folded->str));
        }
    }
}

void mg_templates_fold_routes(MgStrings *texts, MgStringId *routes, size_t count)
{
    for (uint32_t level = 0; level < MAX_FOLDED_LEVELS; level++)
        fold_level(texts, routes, count, level);
}
