#include "requests/exchanges/mg-payloads.h"

#include "base/mg-text.h"
#include "requests/mg-templates.h"

#define MAX_BYTES 4096
#define MAX_RESP_LENGTH (1 << 30)

/* `at` follows a backslash. */
static const char *decode_escape(const char *at, GString *out)
{
    static const char letters[] = "nrtvf";
    const bool is_hex = *at == 'x';
    const int base = is_hex ? 16 : 8;
    const char *digit = at + is_hex;
    int value = 0;
    for (; digit < at + 3 && g_ascii_isxdigit(*digit) && g_ascii_xdigit_value(*digit) < base;
         digit++)
        value = value * base + g_ascii_xdigit_value(*digit);
    const char *letter = strchr(letters, *at);
    g_string_append_c(out, digit > at       ? (char)value
                           : letter != NULL ? "\n\r\t\v\f"[letter - letters]
                                            : *at);
    return MAX(digit, at + 1);
}

MgSpan mg_payload_decode(const char *arguments, GString *buffer)
{
    g_string_truncate(buffer, 0);
    const char *plain = arguments != NULL ? strstr(arguments, ", ") : NULL;
    const bool is_vector = plain != NULL && plain[2] != '"';
    const char *opening = is_vector ? "iov_base=\"" : ", \"";
    for (const char *at = plain; at != NULL && (at = strstr(at, opening)) != NULL;) {
        for (at += strlen(opening); *at != '"' && *at != '\0' && buffer->len < MAX_BYTES;) {
            if (*at == '\\' && at[1] != '\0')
                at = decode_escape(at + 1, buffer);
            else
                g_string_append_c(buffer, *at++);
        }
        if (!is_vector || *at != '"' || at[1] == '.')
            break;
    }
    return (MgSpan){buffer->str, buffer->len};
}

static void add_numbers_of_line(MgSpan line, MgNumbers *numbers)
{
    for (size_t at = 0; at < line.length && numbers->count < MG_MAX_NUMBERS; at++) {
        if (!g_ascii_isdigit(line.data[at]))
            continue;
        int digest = 0;
        for (; at < line.length && g_ascii_isdigit(line.data[at]); at++)
            digest = (digest * 10 + line.data[at] - '0') % MG_N_DIGESTS;
        numbers->digests[numbers->count++] = (uint16_t)digest;
    }
}

/* Lengths and HTTP's headers say nothing of what a message is about. */
void mg_payload_add_numbers(MgSpan payload, MgNumbers *numbers)
{
    for (bool is_header = false; payload.length > 0;) {
        MgSpan line = mg_span_cut(&payload, '\n');
        const char *version = mg_span_find(line, "HTTP/1.");
        const bool is_length = line.length > 0 && (*line.data == '$' || *line.data == '*');
        if (!is_header && !is_length)
            add_numbers_of_line(version != NULL ? mg_span_between(line.data, version) : line,
                                numbers);
        is_header = version != NULL || (is_header && line.length > 1);
    }
}

size_t mg_payload_cut_resp(MgSpan *rest)
{
    const char *start = rest->data;
    size_t n_hidden = 0;
    size_t last_size = 0;
    int64_t n_values = 1;
    for (; n_values > 0 && rest->length > 0; n_values--) {
        const char *value = rest->data;
        const bool is_cut = memchr(rest->data, '\n', rest->length) == NULL;
        const MgSpan line = mg_span_trim(mg_span_cut(rest, '\n'));
        int64_t size = -1;
        if (is_cut) {
            n_hidden = last_size - MIN(last_size, line.length);
            continue;
        }
        if (line.length == 0 || !mg_text_parse_integer(mg_span_skip(line, 1), &size) || size < 0 ||
            size > MAX_RESP_LENGTH)
            continue;
        if (*line.data == '*' || *line.data == '~' || *line.data == '%') {
            n_values += *line.data == '%' ? 2 * size : size;
        } else if (*line.data == '$') {
            const size_t n_shown = MIN((size_t)size + 2, rest->length);
            n_hidden = (size_t)size + 2 - n_shown;
            *rest = mg_span_skip(*rest, n_shown);
            last_size = (size_t)(rest->data - value) + n_hidden;
        }
    }
    return (size_t)(rest->data - start) + n_hidden + (size_t)n_values * last_size;
}

static char *expand(const GMatchInfo *match, const char *template)
{
    g_autofree char *bytes =
        template != NULL ? g_match_info_expand_references(match, template, NULL) : NULL;
    return bytes != NULL ? g_strstrip(mg_text_dup_utf8(mg_span(bytes))) : NULL;
}

static char *make_name(MgNameShape shape, const char *text)
{
    GString *name = g_string_new(NULL);
    MgSpan rest = mg_span(text);
    if (shape == MG_SHAPE_ROUTE)
        mg_template_append_route(name, rest);
    else if (shape == MG_SHAPE_QUERY)
        mg_template_append_query(name, rest);
    else if (shape == MG_SHAPE_COMMAND)
        g_string_ascii_up(g_string_append_len(name, text, (gssize)mg_span_cut_word(&rest).length));
    else
        g_string_append(name, text);
    return g_string_free(name, FALSE);
}

/* Its `data` is NULL if the group took no part in the match. */
static MgSpan get_group(const GMatchInfo *match, MgSpan payload, const char *name)
{
    int start = -1;
    int end = -1;
    return g_match_info_fetch_named_pos(match, name, &start, &end) && start >= 0
               ? mg_span_between(payload.data + start, payload.data + end)
               : (MgSpan){0};
}

static MgStatementId find_statement(const GMatchInfo *match, MgSpan payload)
{
    const MgSpan bytes = get_group(match, payload, "statement");
    return bytes.data != NULL ? MAX((MgStatementId)mg_hash_bytes(bytes), 1) : 0;
}

/* JavaScript's drivers send every number as a double. */
static uint64_t truncate_real(uint64_t bits)
{
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real >= 0 && real < (double)INT64_MAX ? (uint64_t)real : 0;
}

static MgNumbers find_binary_number(const GMatchInfo *match, MgSpan payload)
{
    const MgSpan big = get_group(match, payload, "big_endian");
    const MgSpan real = get_group(match, payload, "real");
    const MgSpan bytes = big.data != NULL    ? big
                         : real.data != NULL ? real
                                             : get_group(match, payload, "little_endian");
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (uint8_t)bytes.data[big.data != NULL ? i : bytes.length - 1 - i];
    value = real.data != NULL ? truncate_real(value) : value;
    return (MgNumbers){bytes.length > 0, {(uint16_t)(value % MG_N_DIGESTS)}};
}

bool mg_payload_says_prepared(const MgRecogniser *rule, MgSpan answer, MgStatementId *statement)
{
    g_autoptr(GMatchInfo) match = NULL;
    const bool does =
        rule->prepared != NULL &&
        g_regex_match_full(rule->prepared, answer.data, (gssize)answer.length, 0, 0, &match, NULL);
    *statement = does ? find_statement(match, answer) : 0;
    return does;
}

MgRecognition mg_payload_recognise(const MgRules *rules, MgSpan payload)
{
    for (size_t i = 0; i < rules->recognisers.length && payload.length > 0; i++) {
        const MgRecogniser *rule = &rules->recognisers.items[i];
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(rule->pattern, payload.data, (gssize)payload.length, 0, 0, &match,
                                NULL))
            continue;
        char *text = expand(match, rule->text);
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        return (MgRecognition){rule,
                               text != NULL ? make_name(rule->shape, text) : NULL,
                               text,
                               (size_t)end,
                               find_statement(match, payload),
                               find_binary_number(match, payload)};
    }
    return (MgRecognition){0};
}

void mg_recognition_clear(MgRecognition *recognition)
{
    g_free(recognition->name);
    g_free(recognition->text);
}
