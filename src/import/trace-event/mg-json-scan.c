#include "import/trace-event/mg-json-scan.h"

#include "base/mg-scan.h"
#include "base/mg-text.h"

/* From after the opening quote to the closing one. A line feed ends the search too, so that a lost
 * quote spoils one line only. */
static inline bool find_string_end(MgJsonCursor *cursor, bool *is_escaped)
{
    const char *at = cursor->at;
    while (at < cursor->end) {
        const uint64_t stops = mg_scan_for(at, '"') | mg_scan_for(at, '\\') | mg_scan_for(at, '\n');
        if (stops == 0) {
            at += MG_SCAN_BYTES;
            continue;
        }
        at += __builtin_ctzll(stops);
        if (at >= cursor->end || *at != '\\')
            break;
        *is_escaped = true;
        at += 2;
    }
    cursor->at = MIN(at, cursor->end);
    return at < cursor->end && *at == '"';
}

static inline bool read_string(MgJsonCursor *cursor, MgJson *value)
{
    const char *start = ++cursor->at;
    bool is_escaped = false;
    if (!find_string_end(cursor, &is_escaped))
        return false;
    *value = (MgJson){is_escaped ? MG_JSON_ESCAPED_STRING : MG_JSON_STRING,
                      mg_span_between(start, cursor->at++)};
    return true;
}

/* An object where no value is due is the next event, after one whose brackets never close. */
static inline bool is_value_due(const char *at, bool is_in_object)
{
    do
        at--;
    while (g_ascii_isspace(*at));
    return is_in_object ? *at == ':' : *at == ',' || *at == '[';
}

static bool read_container(MgJsonCursor *cursor, MgJson *value)
{
    const char *start = cursor->at;
    size_t depth = 0;
    uint64_t curly = 0; /* a bit for each of the innermost levels */
    size_t n_known = 0; /* of those bits */
    do {
        const char c = *cursor->at;
        if (c == '\0')
            return false;
        if (c == '"') {
            if (!read_string(cursor, value))
                return false;
            continue;
        }
        /* Setting one bit turns square brackets into curly ones. */
        if ((c | 0x20) == '{') {
            if (n_known > 0 && !is_value_due(cursor->at, curly & 1))
                return false;
            curly = curly << 1 | (c == '{');
            n_known += n_known < 64;
            depth++;
        } else if ((c | 0x20) == '}') {
            if (n_known > 0 && (curly & 1) != (c == '}'))
                return false;
            curly >>= 1;
            n_known -= n_known > 0;
            depth--;
        }
        cursor->at++;
    } while (depth > 0);
    *value = (MgJson){*start == '{' ? MG_JSON_OBJECT : MG_JSON_ARRAY,
                      mg_span_between(start, cursor->at)};
    return true;
}

static inline bool is_word_character(char c)
{
    return (unsigned)(c - '0') < 10 || c == '.' || (unsigned)((c | 0x20) - 'a') < 26 || c == '-' ||
           c == '+';
}

bool mg_json_read_value(MgJsonCursor *cursor, MgJson *value)
{
    const char first = mg_json_peek(cursor);
    if (first == '"')
        return read_string(cursor, value);
    if (first == '{' || first == '[')
        return read_container(cursor, value);
    const char *end = cursor->at;
    while (is_word_character(*end))
        end++;
    *value = (MgJson){MG_JSON_WORD, mg_span_between(cursor->at, end)};
    cursor->at = end;
    return value->text.length > 0 && end < cursor->end;
}

bool mg_json_read_key(MgJsonCursor *cursor, MgJson *key)
{
    mg_json_take(cursor, ',');
    return mg_json_peek(cursor) == '"' && read_string(cursor, key) && mg_json_take(cursor, ':');
}

MgJson mg_json_find(MgJson object, const char *key)
{
    MgJson name;
    MgJson value;
    MgJsonCursor cursor = object.type == MG_JSON_OBJECT ? mg_json_enter(object) : (MgJsonCursor){0};
    while (cursor.at != NULL && mg_json_next_member(&cursor, &name, &value)) {
        if (mg_span_is(name.text, key))
            return value;
    }
    return (MgJson){MG_JSON_ABSENT, mg_span("")};
}

bool mg_json_read_members(MgJsonCursor *cursor, const char *const *keys, MgJson *values)
{
    for (size_t i = 0; keys[i] != NULL; i++)
        values[i] = (MgJson){MG_JSON_ABSENT, mg_span("")};
    if (!mg_json_take(cursor, '{'))
        return false;
    for (MgJson name, value; mg_json_read_key(cursor, &name);) {
        if (!mg_json_read_value(cursor, &value))
            return false;
        for (size_t i = 0; keys[i] != NULL; i++)
            values[i] = mg_span_is(name.text, keys[i]) ? value : values[i];
    }
    return mg_json_take(cursor, '}');
}

void mg_json_pick(MgJson object, const char *const *keys, MgJson *values)
{
    const MgSpan text = object.type == MG_JSON_OBJECT ? object.text : mg_span("");
    mg_json_read_members(&(MgJsonCursor){text.data, mg_span_end(text)}, keys, values);
}

static bool take_code_unit(MgSpan *text, uint64_t *unit)
{
    if (text->length < 6 || !mg_span_starts_with(*text, "\\u") ||
        !mg_text_parse_hex((MgSpan){text->data + 2, 4}, unit))
        return false;
    *text = mg_span_skip(*text, 6);
    return true;
}

static bool has_only_escapes(MgSpan text)
{
    for (uint64_t unit = 0; text.length > 1;) {
        if (text.data[0] != '\\')
            text = mg_span_skip(text, 1);
        else if (strchr("\"'\\/bfnrt", text.data[1]) != NULL)
            text = mg_span_skip(text, 2);
        else if (!take_code_unit(&text, &unit))
            return false;
    }
    return true;
}

MgSpan mg_json_get_text(MgJson value, GString *buffer)
{
    static const char letters[] = "bfnrt";
    if (value.type != MG_JSON_ESCAPED_STRING || !has_only_escapes(value.text))
        return value.type != MG_JSON_ABSENT ? value.text : mg_span("");
    g_string_truncate(buffer, 0);
    for (MgSpan text = value.text; text.length > 0;) {
        uint64_t c = 0;
        uint64_t low = 0;
        if (take_code_unit(&text, &c)) {
            MgSpan after = text;
            if ((c & 0xFC00) == 0xD800 && take_code_unit(&after, &low) &&
                (low & 0xFC00) == 0xDC00) {
                c = 0x10000 + ((c & 0x3FF) << 10) + (low & 0x3FF);
                text = after;
            }
            g_string_append_unichar(buffer, g_unichar_validate((gunichar)c) ? (gunichar)c : 0xFFFD);
            continue;
        }
        const bool is_escape = text.data[0] == '\\' && text.length > 1;
        const char *letter = is_escape ? strchr(letters, text.data[1]) : NULL;
        g_string_append_c(buffer,
                          letter != NULL ? "\b\f\n\r\t"[letter - letters] : text.data[is_escape]);
        text = mg_span_skip(text, 1 + is_escape);
    }
    return (MgSpan){buffer->str, buffer->len};
}
