#include "import/linux/mg-strace-line.h"

#include "base/mg-text.h"

#define SECOND INT64_C(1000000000)
/* A Unix time since 1973, in seconds, is larger than any pid or relative time. */
#define EARLIEST_EPOCH 100000000

/* "123", or "123<bash>" with -Y. */
static bool parse_tid(MgSpan word, int64_t *tid)
{
    return mg_text_parse_integer(mg_span_cut(&word, '<'), tid) && *tid >= 0 &&
           *tid < EARLIEST_EPOCH;
}

static bool parse_clock(MgSpan word, MgStraceLine *line)
{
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
                                                          : MG_STRACE_RELATIVE;
    line->time += (hours * 60 + minutes) * 60 * SECOND;
    return true;
}

static MgSpan parse_prefix(MgSpan text, MgStraceLine *line)
{
    MgSpan rest = text;
    int64_t tid = 0;
    if (mg_span_take(&rest, "[pid ") ? parse_tid(mg_span_trim(mg_span_cut(&rest, ']')), &tid)
                                     : parse_tid(mg_span_cut_word(&rest), &tid)) {
        line->tid = tid;
        text = mg_span_trim(rest);
    }
    rest = text;
    if (parse_clock(mg_span_cut_word(&rest), line))
        text = rest;
    /* Skips the relative time that -r adds beside another clock, then the call's number (-n) and
     * address (-i). */
    while (mg_span_starts_with(text, "(+") || mg_span_starts_with(text, "[")) {
        mg_span_cut(&text, text.data[0] == '(' ? ')' : ']');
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
        if (*at == '"')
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
    line->arguments.length -= mg_span_ends_with(line->arguments, " ");
    return true;
}

bool mg_strace_parse_line(MgSpan text, MgStraceLine *line)
{
    *line = (MgStraceLine){.tid = -1, .duration = -1};
    text = parse_prefix(mg_span_trim(text), line);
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
    if (is_signal && mg_span_starts_with(line->arguments, "SIG"))
        line->name = mg_span_cut_word(&line->arguments);
    return true;
}
