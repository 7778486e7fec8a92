#include "import/linux/mg-strace-line.h"

#include "base/mg-text.h"

#define SECOND INT64_C(1000000000)
/* A Unix time since 1973, in seconds, is larger than any pid or relative time. */
#define EARLIEST_EPOCH 100000000

/* strace pads an id on the right, and a relative time's seconds on the left, to these widths. */
#define TID_WIDTH 5
#define SECONDS_WIDTH 6
#define MICROSECOND_DIGITS 6

static size_t count_digits(MgSpan text)
{
    size_t length = 0;
    while (length < text.length && g_ascii_isdigit(text.data[length]))
        length++;
    return length;
}

/* Takes "123", or "123<pool 2>" with -Y, which spells any > in the name otherwise. */
static bool cut_tid(MgSpan *text, int64_t *tid)
{
    const size_t length = count_digits(*text);
    if (!mg_text_parse_integer((MgSpan){text->data, length}, tid) || *tid >= EARLIEST_EPOCH)
        return false;
    *text = mg_span_skip(*text, length);
    if (mg_span_take(text, "<"))
        mg_span_cut(text, '>');
    return true;
}

/* `field` is where the time's padding would begin. */
static bool parse_clock(const char *field, MgSpan word, MgStraceLine *line)
{
    const bool is_padded =
        word.data > field && (size_t)(word.data - field) + count_digits(word) == SECONDS_WIDTH;
    int64_t hours = 0;
    int64_t minutes = 0;
    const bool has_hours = mg_span_contains(word, ":");
    if (word.length == 0 || !g_ascii_isdigit(word.data[0]) ||
        (has_hours && (!mg_text_parse_integer(mg_span_cut(&word, ':'), &hours) ||
                       !mg_text_parse_integer(mg_span_cut(&word, ':'), &minutes) || hours > 24 ||
                       minutes < 0 || minutes > 59)) ||
        mg_time_parse(word, MG_UNIT_S, &line->time) != MG_TIME_OK)
        return false;
    line->clock = has_hours                               ? MG_STRACE_TIME_OF_DAY
                  : line->time >= EARLIEST_EPOCH * SECOND ? MG_STRACE_EPOCH
                  : is_padded                             ? MG_STRACE_PADDED
                                                          : MG_STRACE_SMALL;
    line->is_coarse = word.length - count_digits(word) <= MICROSECOND_DIGITS;
    line->time += (hours * 60 + minutes) * 60 * SECOND;
    return true;
}

/* Returns where the next column begins. */
static const char *parse_tid(MgSpan text, MgStraceLine *line)
{
    MgSpan rest = mg_span_trim(text);
    const bool has_brackets = mg_span_take(&rest, "[pid ");
    rest = mg_span_trim(rest);
    const char *start = rest.data;
    int64_t tid = 0;
    if (!cut_tid(&rest, &tid) || (has_brackets && !mg_span_take(&rest, "]")) || rest.length == 0 ||
        !g_ascii_isspace(rest.data[0]) || tid == 0)
        return text.data;
    line->tid = tid;
    const char *next =
        (has_brackets ? rest.data : MAX(rest.data, MIN(start + TID_WIDTH, mg_span_end(rest) - 1))) +
        1;
    return MIN(next, mg_span_trim(rest).data);
}

/* Beside another clock, -r adds "(+ 0.1)". Then come the call's number (-n) and address (-i). */
static MgSpan parse_prefix(MgSpan text, MgStraceLine *line)
{
    const char *field = parse_tid(text, line);
    text = mg_span_trim(mg_span_between(field, mg_span_end(text)));
    MgSpan rest = text;
    if (parse_clock(field, mg_span_cut_word(&rest), line))
        text = rest;
    while (mg_span_starts_with(text, "(+") || mg_span_starts_with(text, "[")) {
        const MgSpan inside = mg_span_skip(mg_span_cut(&text, text.data[0] == '(' ? ')' : ']'), 1);
        if (inside.length >= 2 * sizeof(uint32_t))
            mg_text_parse_hex(inside, &line->address);
        text = mg_span_trim(text);
    }
    return text;
}

static const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

/* The result follows the last ") = " outside quotes; results themselves may hold brackets. */
static bool parse_result(MgSpan text, MgStraceLine *line)
{
    const char *opening = mg_span_ends_with(text, ">") ? mg_span_find_last(text, " <") : NULL;
    if (opening != NULL) {
        const MgSpan inside = mg_span_between(opening + 2, mg_span_end(text) - 1);
        if (mg_span_is(inside, "unavailable") ||
            mg_time_parse(inside, MG_UNIT_S, &line->duration) == MG_TIME_OK)
            text = mg_span_between(text.data, opening);
    }
    const char *end = mg_span_end(text);
    for (const char *at = text.data; at < end; at++) {
        if (*at == '\\' && at + 1 < end) /* in a path that -y shows */
            at++;
        else if (*at == '"')
            at = skip_string(at, end);
        MgSpan after =
            at < end && *at == ')' ? mg_span_trim(mg_span_between(at + 1, end)) : (MgSpan){at, 0};
        if (mg_span_take(&after, "= ")) {
            line->arguments = mg_span_between(text.data, at);
            line->result = after;
        }
        if (at == end)
            break;
    }
    return line->result.length > 0;
}

static bool parse_call(MgSpan text, MgStraceLine *line)
{
    line->name = (MgSpan){text.data, 0};
    while (line->name.length < text.length && (g_ascii_isalnum(text.data[line->name.length]) ||
                                               strchr("_?", text.data[line->name.length]) != NULL))
        line->name.length++;
    text = mg_span_skip(text, line->name.length);
    if (line->name.length == 0 || !mg_span_take(&text, "("))
        return false;
    /* <unfinished ...>, <detached ...> and <pid changed to 5 ...> */
    const char *interruption =
        mg_span_ends_with(text, " ...>") ? mg_span_find_last(text, "<") : NULL;
    line->sort = interruption != NULL ? MG_STRACE_UNFINISHED : MG_STRACE_CALL;
    if (interruption == NULL)
        return parse_result(text, line);
    line->arguments = mg_span_between(text.data, interruption);
    MgSpan why = mg_span_between(interruption, mg_span_end(text));
    if (mg_span_take(&why, "<pid changed to "))
        cut_tid(&why, &line->other_tid);
    line->arguments.length -= mg_span_ends_with(line->arguments, " ");
    return true;
}

static bool parse_exit(MgStraceLine *line)
{
    MgSpan words = line->arguments;
    const bool is_superseded = mg_span_take(&words, "superseded by execve in pid ");
    line->name = mg_span(is_superseded ? "superseded" : "exited");
    return is_superseded
               ? cut_tid(&words, &line->other_tid)
               : mg_span_starts_with(words, "exited") || mg_span_starts_with(words, "killed");
}

static bool parse_signal(MgStraceLine *line)
{
    const bool is_stop = mg_span_starts_with(line->arguments, "stopped by ");
    line->name = is_stop ? mg_span("stopped") : mg_span_cut_word(&line->arguments);
    return is_stop || mg_span_starts_with(line->name, "SIG");
}

bool mg_strace_parse_line(MgSpan text, MgStraceLine *line)
{
    *line = (MgStraceLine){.tid = -1, .duration = -1};
    text = parse_prefix(text, line);
    line->name = line->arguments = line->result = (MgSpan){text.data, 0};
    if (mg_span_take(&text, "<... ")) {
        line->sort = MG_STRACE_RESUMED;
        line->name = mg_span_cut_word(&text);
        return mg_span_take(&text, "resumed>") && parse_result(text, line);
    }
    const bool is_exit = mg_span_starts_with(text, "+++ ") && mg_span_ends_with(text, " +++");
    const bool is_signal = mg_span_starts_with(text, "--- ") && mg_span_ends_with(text, " ---");
    if (text.length < 9 || (!is_exit && !is_signal))
        return parse_call(text, line);
    line->sort = is_exit ? MG_STRACE_EXIT : MG_STRACE_SIGNAL;
    line->arguments = (MgSpan){text.data + 4, text.length - 8};
    return is_exit ? parse_exit(line) : parse_signal(line);
}
