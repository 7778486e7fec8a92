#include "base/mg-text.h"

#include "base/mg-encoding.h"
#include "base/mg-i18n.h"

#include <math.h>

#define EXCERPT_CHARACTERS ((size_t)60)

char *mg_text_dup_utf8(MgSpan bytes)
{
    if (bytes.length == 0 || g_utf8_validate_len(bytes.data, bytes.length, NULL))
        return g_strndup(bytes.length > 0 ? bytes.data : "", bytes.length);
    const char *unicode = mg_encoding_detect(bytes);
    g_autoptr(MgTranscoder) transcoder =
        mg_transcoder_new(unicode != NULL ? unicode : "windows-1252");
    g_autofree char *text = g_malloc(MG_TRANSCODED_BYTES(bytes.length));
    return g_utf8_make_valid(text, (gssize)mg_transcoder_convert(transcoder, bytes, true, text));
}

/* Line separators and the controls that reorder the text around them. */
static bool disturbs_layout(gunichar c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void mg_text_append_printable(GString *out, const char *text, const char *keep)
{
    while (*text != '\0') {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (*text == '\0')
            break;

        const gunichar c = g_utf8_get_char_validated(text, -1);
        const bool valid = g_unichar_validate(c);
        if (!valid || (g_unichar_iscntrl(c) && strchr(keep, *text) == NULL))
            g_string_append_printf(out, "\\x%02x", valid ? c : (uint8_t)*text);
        else if (disturbs_layout(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
}

/* The length of the spelling that `text` starts with, or 0. */
static size_t read_spelling(MgSpan text, gunichar *c)
{
    const size_t length = mg_span_starts_with(text, "\\x")   ? 4
                          : mg_span_starts_with(text, "\\u") ? 6
                                                             : 0;
    *c = 0;
    for (size_t i = 2; i < length; i++) {
        if (i >= text.length || !g_ascii_isxdigit(text.data[i]) || g_ascii_isupper(text.data[i]))
            return 0;
        *c = *c * 16 + (gunichar)g_ascii_xdigit_value(text.data[i]);
    }
    const bool is_ours =
        length == 4 ? *c == '\\' || (*c > 0 && g_unichar_iscntrl(*c)) : disturbs_layout(*c);
    return is_ours ? length : 0;
}

/* Where the next spelling starts, or the length of `text`. */
static size_t find_spelling(MgSpan text)
{
    size_t at = 0;
    while (at < text.length &&
           (text.data[at] != '\\' || read_spelling(mg_span_skip(text, at), &(gunichar){0}) == 0))
        at++;
    return at;
}

void mg_text_append_spelled(GString *out, const char *text, const char *keep)
{
    MgSpan rest = mg_span(text);
    for (size_t at = 0; (at = find_spelling(rest)) < rest.length;
         rest = mg_span_skip(rest, at + 1)) {
        g_autofree char *before = g_strndup(rest.data, at);
        mg_text_append_printable(out, before, keep);
        g_string_append(out, "\\x5c");
    }
    mg_text_append_printable(out, rest.data, keep);
}

char *mg_text_dup_unspelled(MgSpan text)
{
    if (find_spelling(text) == text.length)
        return NULL;
    GString *out = g_string_new(NULL);
    for (size_t at = 0; (at = find_spelling(text)) < text.length;) {
        gunichar c = 0;
        g_string_append_len(out, text.data, (gssize)at);
        text = mg_span_skip(text, at + read_spelling(mg_span_skip(text, at), &c));
        g_string_append_unichar(out, c);
    }
    return g_string_free(g_string_append_len(out, text.data, (gssize)text.length), FALSE);
}

char *mg_text_dup_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    mg_text_append_printable(out, text, "");
    return g_string_free(out, FALSE);
}

char *mg_text_dup_shortened(const char *text, size_t max_characters)
{
    const char *end = text;
    for (size_t i = 0; i < max_characters && *end != '\0'; i++)
        end = g_utf8_next_char(end);
    g_autofree char *start = g_strndup(text, (size_t)(end - text));
    GString *out = g_string_new(NULL);
    mg_text_append_printable(out, start, "");
    return g_string_free(g_string_append(out, *end != '\0' ? "…" : ""), FALSE);
}

char *mg_text_dup_excerpt(MgSpan bytes)
{
    /* No character takes more than four bytes. */
    g_autofree char *text =
        mg_text_dup_utf8((MgSpan){bytes.data, MIN(bytes.length, 4 * (EXCERPT_CHARACTERS + 1))});
    return mg_text_dup_shortened(text, EXCERPT_CHARACTERS);
}

bool mg_text_is_formula(MgSpan text)
{
    while (mg_span_starts_with(text, "'"))
        text = mg_span_skip(text, 1);
    text = mg_span_trim(text);
    if (text.length == 0 || strchr("=+-@", text.data[0]) == NULL)
        return false;
    /* A sign is common in names; it does harm only before a call or an outside reference. */
    return text.data[0] == '=' || mg_span_contains(text, "(") || mg_span_contains(text, "|") ||
           mg_span_contains(text, "!");
}

int mg_text_compare_naturally(const char *a, const char *b)
{
    const int plain_order = strcmp(a, b);
    while (*a != '\0' && *b != '\0') {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            const size_t a_digits = strspn(a, "0123456789");
            const size_t b_digits = strspn(b, "0123456789");
            if (a_digits != b_digits)
                return a_digits < b_digits ? -1 : 1;
            const int order = memcmp(a, b, a_digits);
            if (order != 0)
                return order;
            a += a_digits;
            b += b_digits;
        } else if (*a == *b) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return *a == *b ? plain_order : (uint8_t)*a - (uint8_t)*b;
}

bool mg_text_parse_integer(MgSpan text, int64_t *value)
{
    const bool is_negative = text.length > 0 && text.data[0] == '-';
    uint64_t sum = 0;
    if (text.length <= is_negative || text.length - is_negative > 19)
        return false;
    for (size_t i = is_negative; i < text.length; i++) {
        const unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9)
            return false;
        sum = sum * 10 + digit;
    }
    if (sum > INT64_MAX)
        return false;
    *value = is_negative ? -(int64_t)sum : (int64_t)sum;
    return true;
}

bool mg_text_parse_hex(MgSpan text, uint64_t *value)
{
    uint64_t sum = *value = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t digit = (uint8_t)text.data[i];
        if (!g_ascii_isxdigit(digit))
            return false;
        sum = sum << 4 | (uint64_t)((digit & 0xF) + (digit > '9' ? 9 : 0));
    }
    *value = sum;
    return text.length > 0 && text.length <= 16;
}

bool mg_text_parse_double(MgSpan text, double *value)
{
    char buffer[400]; /* holds the largest double as "%f" prints it */
    if (text.length == 0 || text.length >= sizeof buffer)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (g_ascii_isalpha(c) && c != 'e' && c != 'E')
            return false;
        buffer[i] = c == ',' ? '.' : c;
    }
    buffer[text.length] = '\0';
    char *end = NULL;
    *value = g_ascii_strtod(buffer, &end);
    return end == buffer + text.length && isfinite(*value);
}

bool mg_text_parse_percent(MgSpan text, double *share)
{
    double percent = 0;
    text = mg_span_trim(text);
    if (!mg_span_ends_with(text, "%") ||
        !mg_text_parse_double(mg_span_trim((MgSpan){text.data, text.length - 1}), &percent) ||
        percent < 0)
        return false;
    *share = percent / 100;
    return true;
}

void mg_text_append_double(GString *out, double value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(buffer, sizeof buffer, formats[i], value + 0.0); /* -0 becomes 0 */
        if (g_ascii_strtod(buffer, NULL) == value)
            break;
    }
    g_string_append(out, buffer);
}

char *mg_text_format_count(uint64_t count)
{
    /* TRANSLATORS: what stands between groups of three digits, as in 1,000,000. */
    const char *separator = C_("thousands separator", ",");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert(text, at, separator);
    return g_string_free(text, FALSE);
}

char *mg_text_format_percent(double fraction)
{
    double percent = 100 * fraction;
    const bool near_end = (percent > 0 && percent < 1) || (percent > 99 && percent < 100 - 1e-9);
    if (near_end && percent < 0.05)
        return g_strdup_printf(_("< %.1f %%"), 0.1);
    if (near_end)
        percent = MIN(percent, 99.9);
    return g_strdup_printf(_("%.*f %%"), near_end ? 1 : 0, percent);
}

bool mg_text_replace(char **text, const char *replacement)
{
    if (g_strcmp0(*text, replacement) == 0)
        return false;
    g_free(*text);
    *text = g_strdup(replacement);
    return true;
}

char *mg_markup_dup(const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    mg_text_append_printable(printable, text, "\n");
    return g_markup_escape_text(printable->str, -1);
}
