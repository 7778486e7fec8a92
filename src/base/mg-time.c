#include "base/mg-time.h"

#include "base/mg-i18n.h"

#include <locale.h>

#define MAX_POWER 18

static const int64_t powers_of_ten[MAX_POWER + 1] = {1,
                                                     10,
                                                     100,
                                                     1000,
                                                     10000,
                                                     100000,
                                                     1000000,
                                                     10000000,
                                                     100000000,
                                                     1000000000,
                                                     10000000000,
                                                     100000000000,
                                                     1000000000000,
                                                     10000000000000,
                                                     100000000000000,
                                                     1000000000000000,
                                                     10000000000000000,
                                                     100000000000000000,
                                                     1000000000000000000};

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Also accumulates the digits; `value` is meaningful only if there are few enough. */
static inline const char *skip_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static bool parse_exponent(const char *at, const char *end, int64_t *exponent)
{
    if (*at != 'e' && *at != 'E')
        return false;
    const bool negative = ++at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end)
        return false;
    for (; at < end && is_digit(*at); at++)
        *exponent = MIN(*exponent * 10 + (*at - '0'), 10000);
    *exponent = negative ? -*exponent : *exponent;
    return at == end;
}

/* Takes the first `count` digits of the number, padded with zeros, and rounds on the next. */
static bool take_digits(MgSpan whole, MgSpan fraction, int64_t count, uint64_t *value)
{
    *value = 0;
    for (int64_t i = 0; i <= count; i++) {
        const size_t at = (size_t)i;
        uint64_t digit = 0;
        if (at < whole.length)
            digit = (uint64_t)(whole.data[at] - '0');
        else if (at - whole.length < fraction.length)
            digit = (uint64_t)(fraction.data[at - whole.length] - '0');
        if (i<count && * value> MG_TIME_MAX / 10)
            return false;
        *value = i < count ? *value * 10 + digit : *value + (digit >= 5);
    }
    return *value <= MG_TIME_MAX;
}

G_GNUC_NO_INLINE static MgTimeStatus parse_any(MgSpan text, MgTimeUnit unit, MgTime *time)
{
    const char *at = text.data;
    const char *end = at + text.length;
    const bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');

    uint64_t value = 0;
    const MgSpan whole = mg_span_between(at, skip_digits(at, end, &value));
    at += whole.length;
    MgSpan fraction = {at, 0};
    if (at < end && (*at == '.' || *at == ',')) {
        fraction = mg_span_between(at + 1, skip_digits(at + 1, end, &value));
        at += fraction.length + 1;
    }
    int64_t exponent = 0;
    if (whole.length + fraction.length == 0 || (at < end && !parse_exponent(at, end, &exponent)))
        return MG_TIME_MALFORMED;

    const int64_t digits = (int64_t)whole.length + unit + exponent;
    const int64_t missing = digits - (int64_t)(whole.length + fraction.length);
    if (G_LIKELY(missing >= 0 && digits <= MAX_POWER))
        value *= (uint64_t)powers_of_ten[missing];
    else if (!take_digits(whole, fraction, digits, &value))
        return MG_TIME_OUT_OF_RANGE;
    *time = negative ? -(MgTime)value : (MgTime)value;
    return MG_TIME_OK;
}

/* Reads the `count` digits, up to 8, that precede `end`, all at once. The 8 bytes before `end` must
 * be readable. */
static inline bool read_last_digits(const char *end, size_t count, uint64_t *value)
{
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, end - sizeof word, sizeof word);
    word = (GUINT64_FROM_LE(word) ^ '0' * each_byte) & UINT64_MAX << 8 * (8 - count);
    const bool are_digits = ((word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte) == 0;
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return are_digits;
}

/* Nanoseconds since 1970 have 19 digits. */
static bool parse_epoch_time(MgSpan text, MgTime *time)
{
    const char *end = text.data + text.length;
    uint64_t parts[3] = {0};
    if (text.length != MAX_POWER + 1 || skip_digits(text.data, end - 16, &parts[0]) != end - 16 ||
        !read_last_digits(end - 8, 8, &parts[1]) || !read_last_digits(end, 8, &parts[2]))
        return false;
    const uint64_t value = (parts[0] * 100000000 + parts[1]) * 100000000 + parts[2];
    if (value <= MG_TIME_MAX)
        *time = (MgTime)value;
    return value <= MG_TIME_MAX;
}

/* Tracers print millions of times as plain digits, a point and up to nine more. */
MgTimeStatus mg_time_parse(MgSpan text, MgTimeUnit unit, MgTime *time)
{
    if (unit == MG_UNIT_NS && parse_epoch_time(text, time))
        return MG_TIME_OK;
    const char *end = text.data + text.length;
    uint64_t whole = 0;
    const char *point = skip_digits(text.data, end, &whole);
    const size_t n_decimals = (size_t)(end - point) - 1;
    uint64_t fraction = 0;
    if (text.length < 8 || n_decimals - 1 >= unit || *point != '.' || !is_digit(point[1]) ||
        point - text.data + unit > MAX_POWER ||
        !read_last_digits(end, MIN(n_decimals, 8), &fraction))
        return parse_any(text, unit, time);
    fraction += n_decimals > 8 ? (uint64_t)(point[1] - '0') * 100000000 : 0;
    *time =
        (MgTime)whole * powers_of_ten[unit] + (MgTime)fraction * powers_of_ten[unit - n_decimals];
    return MG_TIME_OK;
}

bool mg_time_unit_parse(const char *name, MgTimeUnit *unit)
{
    static const struct {
        const char *name;
        MgTimeUnit unit;
    } units[] = {{"ns", MG_UNIT_NS}, {"us", MG_UNIT_US}, {"µs", MG_UNIT_US},
                 {"μs", MG_UNIT_US}, {"ms", MG_UNIT_MS}, {"s", MG_UNIT_S}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(name, units[i].name) == 0) {
            *unit = units[i].unit;
            return true;
        }
    }
    return false;
}

bool mg_time_parse_with_unit(const char *text, MgTime *time)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    const size_t length = strspn(typed, "0123456789.,+-eE ");
    MgTimeUnit unit = MG_UNIT_S;
    const bool has_unit = typed[length] != '\0';
    if (has_unit && !mg_time_unit_parse(typed + length, &unit))
        return false;
    return mg_time_parse(mg_span_trim((MgSpan){typed, length}), unit, time) == MG_TIME_OK &&
           (has_unit || *time == 0);
}

MgTimeUnit mg_time_choose_unit(MgTime time)
{
    MgTimeUnit unit = MG_UNIT_S;
    while (unit > MG_UNIT_NS && ABS(time) < powers_of_ten[unit])
        unit -= 3;
    return unit;
}

static const char *unit_symbol(MgTimeUnit unit)
{
    static const char *const symbols[] = {N_("ns"), N_("µs"), N_("ms"), N_("s")};
    return _(symbols[unit / 3]);
}

static char *format_number(MgTime time, MgTimeUnit unit, MgTime resolution)
{
    int dropped = 0;
    while (dropped < (int)unit && powers_of_ten[dropped + 1] <= resolution)
        dropped++;
    int decimals = (int)unit - dropped;
    MgTime rounded = (ABS(time) + powers_of_ten[dropped] / 2) / powers_of_ten[dropped];
    for (; decimals > 0 && rounded % 10 == 0; decimals--)
        rounded /= 10;

    GString *text = g_string_new(time < 0 && rounded > 0 ? "−" : "");
    g_string_append_printf(text, "%" G_GINT64_FORMAT, rounded / powers_of_ten[decimals]);
    if (decimals > 0)
        g_string_append_printf(text, "%s%0*" G_GINT64_FORMAT, localeconv()->decimal_point, decimals,
                               rounded % powers_of_ten[decimals]);
    return g_string_free(text, FALSE);
}

char *mg_time_format_in(MgTime time, MgTimeUnit unit, MgTime resolution)
{
    g_autofree char *number = format_number(time, unit, resolution);
    return g_strdup_printf("%s %s", number, unit_symbol(unit));
}

char *mg_time_format(MgTime time)
{
    return mg_time_format_in(time, mg_time_choose_unit(time), ABS(time) / 1000);
}

char *mg_time_format_range(MgTime start, MgTime end, MgTime resolution)
{
    const MgTimeUnit unit = mg_time_choose_unit(MAX(ABS(start), ABS(end)));
    g_autofree char *from = format_number(start, unit, resolution);
    g_autofree char *to = mg_time_format_in(end, unit, resolution);
    return g_strdup_printf("%s – %s", from, to);
}
