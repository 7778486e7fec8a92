#include "import/linux/mg-ftrace-line.h"

#include "base/mg-text.h"
#include "import/linux/mg-tracepoint.h"

#define LONGEST_COMMAND 15
/* Room for the name of an instance, a command and two ids. */
#define LONGEST_TASK 200
#define DELAY_MARKS "+!#*@$"

static MgSpan cut_digits(MgSpan *text)
{
    MgSpan digits = {text->data, 0};
    while (digits.length < text->length && g_ascii_isdigit(text->data[digits.length]))
        digits.length++;
    *text = mg_span_skip(*text, digits.length);
    return digits;
}

bool mg_ftrace_parse_task(MgSpan text, MgFtraceLine *line)
{
    const char *bracket = mg_span_ends_with(text, ")") ? mg_span_find_last(text, "(") : NULL;
    if (bracket != NULL) {
        mg_text_parse_integer(mg_span_trim(mg_span_between(bracket + 1, mg_span_end(text) - 1)),
                              &line->event.pid);
        text = mg_span_trim(mg_span_between(text.data, bracket));
    }
    const char *dash = mg_span_find_last(text, "-");
    if (dash == NULL ||
        !mg_text_parse_integer(mg_span_between(dash + 1, mg_span_end(text)), &line->event.tid))
        return false;
    line->command = mg_span_between(text.data, dash);
    /* trace-cmd puts the name of a buffer's instance first. */
    const char *colon =
        line->command.length > LONGEST_COMMAND ? mg_span_find(line->command, ": ") : NULL;
    if (colon != NULL)
        line->command = mg_span_trim(mg_span_between(colon + 1, dash));
    return true;
}

/* "dNh2.": the third flag tells of a hard interrupt, a soft one or a non-maskable one. */
static bool parse_flags(MgSpan word, MgFtraceLine *line)
{
    if (word.length < 3 || word.length > 8)
        return false;
    for (size_t i = 0; i < word.length; i++) {
        if (word.data[i] != '.' && !g_ascii_isalnum(word.data[i]))
            return false;
    }
    line->event.context = MG_CONTEXT_THREAD;
    /* Real-time kernels put a flag of their own before it. */
    for (size_t i = 2; i < MIN(word.length, 4); i++) {
        if (strchr("hHszZ", word.data[i]) != NULL)
            line->event.context = MG_CONTEXT_INTERRUPT;
    }
    return !g_ascii_isdigit(word.data[0]);
}

/* Reads "21.810587:", "6330555628:" or "587us+:" from the start of `line->rest`. */
static bool cut_time(MgFtraceLine *line)
{
    MgSpan rest = line->rest;
    MgSpan word = mg_span_cut_word(&rest);
    line->clock = MG_FTRACE_SECONDS;
    if (!mg_tracepoint_parse_time(word, &line->event.time)) {
        const MgSpan digits = cut_digits(&word);
        const bool has_unit = mg_span_take(&word, "us");
        if (has_unit && word.length == 2 && strchr(DELAY_MARKS, word.data[0]) != NULL)
            word = mg_span_skip(word, 1);
        if (!(mg_span_is(word, ":") ||
              (has_unit && word.length == 0 && mg_span_take(&rest, ":"))) ||
            mg_time_parse(digits, has_unit ? MG_UNIT_US : MG_UNIT_NS, &line->event.time) !=
                MG_TIME_OK)
            return false;
        line->clock = has_unit ? MG_FTRACE_SECONDS : MG_FTRACE_TICKS;
    }
    if (mg_span_starts_with(rest, "(+")) /* trace-cmd report --ts-diff */
        mg_span_cut(&rest, ')');
    line->rest = mg_span_trim(rest);
    return line->rest.length > 0;
}

/* `word` precedes `line->rest`, and is "[000]", or "0d..2." in the latency format. */
static bool cut_cpu_and_time(MgSpan word, MgFtraceLine *line)
{
    if (mg_tracepoint_parse_cpu(word, &line->event.cpu))
        return cut_time(line) ||
               (parse_flags(mg_span_cut_word(&line->rest), line) && cut_time(line));
    return mg_text_parse_integer(cut_digits(&word), &line->event.cpu) && parse_flags(word, line) &&
           cut_time(line);
}

/* "+ 15.000 us", or nothing. */
static bool parse_duration(MgSpan column, MgFtraceLine *line)
{
    if (column.length > 0 && strchr(DELAY_MARKS, column.data[0]) != NULL)
        column = mg_span_skip(column, 1);
    const MgSpan number = mg_span_cut_word(&column);
    return number.length == 0 || (mg_span_is(column, "us") && g_ascii_isdigit(number.data[0]) &&
                                  mg_time_parse(number, MG_UNIT_US, &line->duration) == MG_TIME_OK);
}

/* `text` begins with its indentation. Arguments and return values may be shown too. */
static bool parse_function(MgSpan text, MgFtraceLine *line)
{
    MgSpan body = mg_span_trim(text);
    line->indent = (size_t)(body.data - text.data);
    if (mg_span_starts_with(body, "}")) {
        line->sort = MG_FTRACE_EXIT;
        return true;
    }
    const MgSpan name = mg_span_cut(&body, '(');
    const bool is_entry = mg_span_contains(body, ") {");
    if (name.length == 0 || (!is_entry && !mg_span_contains(body, ");")))
        return false;
    line->sort = is_entry ? MG_FTRACE_ENTRY : MG_FTRACE_LEAF;
    line->rest = name;
    return true;
}

/* trace-cmd shows function_graph as two events. In a form that is not known, they stay events. */
static void parse_graph_event(MgFtraceLine *line)
{
    MgSpan rest = line->rest;
    if ((mg_span_take(&rest, "funcgraph_entry:") || mg_span_take(&rest, "funcgraph_exit:")) &&
        parse_duration(mg_span_trim(mg_span_cut(&rest, '|')), line))
        parse_function(rest, line);
}

/* A command may hold anything, even what looks like a CPU. */
static bool parse_usual_line(MgSpan text, MgFtraceLine *line)
{
    const MgFtraceLine blank = *line;
    for (MgSpan rest = text; rest.length > 0 && rest.data - text.data < LONGEST_TASK;) {
        const MgSpan word = mg_span_cut_word(&rest);
        if (word.data[0] != '[' && !g_ascii_isdigit(word.data[0]))
            continue;
        line->rest = rest;
        if (cut_cpu_and_time(word, line) &&
            mg_ftrace_parse_task(mg_span_trim(mg_span_between(text.data, word.data)), line)) {
            parse_graph_event(line);
            return true;
        }
        *line = blank;
    }
    return false;
}

/* Takes the columns before the CPU's, and that one. */
static bool cut_graph_place(MgSpan *text, MgFtraceLine *line)
{
    for (int n_times = 0; n_times <= 2; n_times++) {
        MgSpan rest = mg_span_trim(*text);
        if (mg_text_parse_integer(cut_digits(&rest), &line->event.cpu) &&
            mg_span_take(&rest, ")")) {
            *text = rest;
            return true;
        }
        MgSpan column = mg_span_trim(mg_span_cut(text, '|'));
        const MgSpan number = mg_span_cut_word(&column);
        MgTime time = 0;
        if ((column.length > 0 && !mg_span_is(column, "us")) ||
            mg_time_parse(number, column.length > 0 ? MG_UNIT_US : MG_UNIT_S, &time) != MG_TIME_OK)
            return false;
        line->event.time = n_times == 0 ? time : line->event.time;
        line->clock = MG_FTRACE_SECONDS;
    }
    return false;
}

static bool parse_graph_line(MgSpan text, MgFtraceLine *line)
{
    if (!cut_graph_place(&text, line))
        return false;
    for (MgSpan rest = text; mg_span_contains(rest, "|"); text = rest) {
        const MgSpan column = mg_span_trim(mg_span_cut(&rest, '|'));
        if (mg_span_starts_with(column, "/*") ||
            !(parse_duration(column, line) || parse_flags(column, line) ||
              mg_ftrace_parse_task(column, line)))
            break;
    }
    MgSpan body = mg_span_trim(text);
    if (mg_span_ends_with(body, "*/") && mg_span_take(&body, "/* ")) {
        line->rest = mg_span_trim((MgSpan){body.data, body.length - MIN(body.length, 2)});
        return line->rest.length > 0;
    }
    const char *arrow = mg_span_find(body, " => ");
    if (arrow == NULL)
        return parse_function(text, line);
    line->sort = MG_FTRACE_TURN;
    line->rest = mg_span_trim(mg_span_between(body.data, arrow));
    return mg_ftrace_parse_task(
        mg_span_trim(mg_span_between(arrow + strlen(" => "), mg_span_end(body))), line);
}

bool mg_ftrace_parse_line(MgSpan text, MgFtraceLine *line)
{
    text = mg_span_trim(text);
    *line = (MgFtraceLine){.event = {.tid = MG_NO_TID, .pid = MG_NO_TID, .command = MG_NONE},
                           .command = {text.data, 0},
                           .duration = -1};
    return text.length > 0 && text.data[0] != '#' &&
           (parse_usual_line(text, line) || parse_graph_line(text, line)) && line->event.cpu >= 0 &&
           line->event.cpu < MG_MAX_CPUS;
}
