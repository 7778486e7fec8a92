#include "import/table/mg-spelling.h"

#include "base/mg-text.h"

#include <math.h>

#define MAX_NUMBER_BYTES 400
#define MAX_DATE_BYTES 64

/* The length of the group separator at the start of `text`, or 0. */
static size_t measure_separator(MgSpan text, char decimal_mark)
{
    const char *const separators[] = {
        decimal_mark == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        if (mg_span_starts_with(text, separators[i]))
            return strlen(separators[i]);
    }
    return 0;
}

static size_t count_digits(MgSpan text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isdigit(text.data[count]))
        count++;
    return count;
}

double mg_parse_spelled_number(MgSpan text, char decimal_mark)
{
    text = mg_span_trim(text);
    const bool is_percent = text.length > 0 && text.data[text.length - 1] == '%';
    text = mg_span_trim((MgSpan){text.data, text.length - is_percent});
    const bool has_minus_sign = mg_span_starts_with(text, "−");
    const bool is_negative = has_minus_sign || mg_span_starts_with(text, "-");
    text = mg_span_skip(text, has_minus_sign ? strlen("−")
                                             : is_negative || mg_span_starts_with(text, "+"));
    if (text.length == 0 || text.length > MAX_NUMBER_BYTES ||
        (count_digits(text) == 0 && text.data[0] != decimal_mark))
        return NAN;

    char plain[MAX_NUMBER_BYTES];
    size_t length = count_digits(text);
    memcpy(plain, text.data, length);
    const bool may_group = length >= 1 && length <= 3 && text.data[0] != '0';
    text = mg_span_skip(text, length);
    for (size_t skip; (skip = measure_separator(text, decimal_mark)) > 0; length += 3) {
        text = mg_span_skip(text, skip);
        if (!may_group || count_digits(text) != 3)
            return NAN;
        memcpy(plain + length, text.data, 3);
        text = mg_span_skip(text, 3);
    }
    memcpy(plain + length, text.data, text.length);

    double value = 0;
    if (mg_span_contains(text, decimal_mark == '.' ? "," : ".") ||
        !mg_text_parse_double((MgSpan){plain, length + text.length}, &value))
        return NAN;
    return (is_negative ? -value : value) / (is_percent ? 100 : 1);
}

/* From 1 for a month's English name or its first letters; else 0. */
static int parse_month_name(MgSpan text)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (int month = 0; month < 12 && text.length >= 3; month++) {
        if (text.length <= strlen(names[month]) &&
            g_ascii_strncasecmp(text.data, names[month], text.length) == 0)
            return month + 1;
    }
    return 0;
}

static int get_group(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text != NULL ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}

static void *clock_pattern_new(void *unused)
{
    return g_regex_new("(?:^|[ T_,]+)(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:[.,]\\d+)?))? ?(?:([AP])M)? ?"
                       "(?:Z|UTC|GMT|([+-])(\\d\\d):?(\\d\\d)?)?$",
                       G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

/* Takes a time of day off the end of `text`. False if there is none. */
static bool cut_clock(char *text, int64_t *microseconds)
{
    static GOnce once = G_ONCE_INIT;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(g_once(&once, clock_pattern_new, NULL), text, 0, &match))
        return false;
    g_autofree char *seconds_text = g_match_info_fetch(match, 3);
    g_autofree char *half = g_match_info_fetch(match, 4);
    g_autofree char *sign = g_match_info_fetch(match, 5);
    int hour = get_group(match, 1);
    if (half != NULL && *half != '\0')
        hour = hour % 12 + (g_ascii_toupper(*half) == 'P' ? 12 : 0);
    const int offset =
        (60 * get_group(match, 6) + get_group(match, 7)) * (g_strcmp0(sign, "-") == 0 ? -1 : 1);
    double seconds = 0;
    if (seconds_text != NULL)
        mg_text_parse_double(mg_span(seconds_text), &seconds);
    *microseconds =
        (60 * hour + get_group(match, 2) - offset) * G_TIME_SPAN_MINUTE + llround(seconds * 1e6);

    int start = 0;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    text[start] = '\0';
    return true;
}

typedef struct {
    int count;
    int numbers[3];
    size_t widths[3];
    int named_month;
} DateParts;

static bool split_date(const char *text, DateParts *parts)
{
    g_auto(GStrv) words = g_strsplit_set(text, "-/., ", -1);
    for (char **word = words; *word != NULL; word++) {
        const MgSpan span = mg_span(*word);
        if (span.length == 0)
            continue;
        if (parts->named_month == 0 && parse_month_name(span) > 0) {
            parts->named_month = parse_month_name(span);
        } else if (count_digits(span) == span.length && span.length <= 8 && parts->count < 3) {
            parts->widths[parts->count] = span.length;
            parts->numbers[parts->count++] = (int)g_ascii_strtoll(*word, NULL, 10);
        } else {
            return false;
        }
    }
    return true;
}

/* A whole month stands for its first day. */
static bool order_date(const DateParts *parts, bool day_first, int *year, int *month, int *day)
{
    const int *numbers = parts->numbers;
    if (parts->count == 1 && parts->widths[0] == 8 && parts->named_month == 0) {
        *year = numbers[0] / 10000;
        *month = numbers[0] / 100 % 100;
        *day = numbers[0] % 100;
        return true;
    }
    const int n_parts = parts->count + (parts->named_month > 0);
    if (n_parts < 2 || n_parts > 3)
        return false;
    const bool year_first = parts->widths[0] == 4;
    const int year_at = year_first ? 0 : parts->count - 1;
    const int *others = numbers + year_first;
    if (parts->widths[year_at] == 2 && n_parts == 3)
        *year = numbers[year_at] + (numbers[year_at] < 70 ? 2000 : 1900);
    else if (parts->widths[year_at] == 4)
        *year = numbers[year_at];
    else
        return false;

    const bool month_second = n_parts == 3 && !year_first && day_first;
    *month = parts->named_month > 0 ? parts->named_month : others[month_second];
    *day = n_parts == 2 ? 1 : parts->named_month > 0 ? others[0] : others[!month_second];
    return true;
}

bool mg_parse_spelled_moment(MgSpan text, bool day_first, MgMoment *moment)
{
    if (text.length > MAX_DATE_BYTES)
        return false;
    g_autofree char *date = g_strndup(text.data, text.length);
    *moment = (MgMoment){.month = -1};
    if (cut_clock(date, &moment->microseconds) && *date == '\0')
        return true;

    DateParts parts = {0};
    int year = 0;
    int month = 0;
    int day = 0;
    if (!split_date(date, &parts) || !order_date(&parts, day_first, &year, &month, &day))
        return false;

    if (month > 12 || day > 31 || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        return false;
    GDate calendar = {0};
    g_date_set_dmy(&calendar, (GDateDay)day, month, (GDateYear)year);
    moment->microseconds += (g_date_get_julian(&calendar) - 1) * G_TIME_SPAN_DAY;
    moment->month = 12 * (year - 1) + month - 1;
    return true;
}
