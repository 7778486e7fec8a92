#include "import/linux/mg-perf-line.h"

#include "base/mg-text.h"
#include "import/linux/mg-tracepoint.h"

/* The columns to which perf pads these. */
#define ADDRESS_WIDTH 16
#define PERIOD_WIDTH 10
#define MAX_COMMAND_BYTES 16

#define LINES_LOOKED_AT 200
/* So many lines of perf's make a file its text, whatever is among them. */
#define ENOUGH_LINES 20

/* The next word. `rest` keeps the spaces after it, which belong to the next column's width. */
static MgSpan next_word(MgSpan *rest)
{
    const char *end = mg_span_end(*rest);
    const char *start = rest->data;
    while (start < end && g_ascii_isspace(*start))
        start++;
    const char *stop = start;
    while (stop < end && !g_ascii_isspace(*stop))
        stop++;
    *rest = mg_span_between(stop, end);
    return mg_span_between(start, stop);
}

static bool is_made_of(MgSpan word, const char *letters)
{
    for (size_t i = 0; i < word.length; i++) {
        if (strchr(letters, word.data[i]) == NULL)
            return false;
    }
    return true;
}

/* Moves `rest` past the next word that is padded as an address is. */
static bool find_address(MgSpan *rest, MgSpan *word, uint64_t *address)
{
    for (const char *column = rest->data; (*word = next_word(rest)).length > 0;
         column = rest->data) {
        if (rest->data - column > ADDRESS_WIDTH && mg_text_parse_hex(*word, address))
            return true;
    }
    return false;
}

/* Where " (binary)" begins, or NULL. Both the symbol and the path may hold brackets. */
static const char *find_binary(MgSpan text)
{
    if (!mg_span_ends_with(text, ")"))
        return NULL;
    const char *open = mg_span_end(text);
    for (int depth = 0; open-- > text.data + 1;) {
        depth += (*open == ')') - (*open == '(');
        if (depth == 0)
            break;
    }
    const bool is_apart = open > text.data && open[-1] == ' ';
    if (is_apart && (open[1] == '/' || open[1] == '['))
        return open - 1;
    const char *path = mg_span_find_last(text, " (/");
    return path != NULL ? path : is_apart ? open - 1 : NULL;
}

/* "name+0x1d (binary)", of which each part may be missing, and further columns may follow. */
static MgSpan get_symbol(MgSpan text)
{
    text = mg_span_trim(text);
    for (MgSpan rest = text; rest.length > 0;) {
        const MgSpan before = mg_span_cut(&rest, '+');
        if (!mg_span_take(&rest, "0x"))
            continue;
        while (rest.length > 0 && g_ascii_isxdigit(rest.data[0]))
            rest = mg_span_skip(rest, 1);
        if (rest.length == 0 || g_ascii_isspace(rest.data[0]))
            return mg_span_between(text.data, mg_span_end(before));
    }
    if (mg_span_starts_with(text, "[unknown]") || mg_span_starts_with(text, "(/") ||
        mg_span_starts_with(text, "(["))
        return (MgSpan){text.data, 0};
    const char *binary = find_binary(text);
    return binary != NULL ? mg_span_between(text.data, binary) : text;
}

static bool parse_frame(MgSpan text, MgPerfFrame *frame)
{
    if (!mg_text_parse_hex(next_word(&text), &frame->address))
        return false;
    frame->symbol = get_symbol(text);
    return true;
}

bool mg_perf_find_own_frame(const MgPerfHeading *heading, MgPerfFrame *frame)
{
    static const char *const later_columns[] = {" => ", " ABI:", " ilen:", " insn:", " IPC:"};
    MgSpan text = heading->rest;
    for (size_t i = 0; i < G_N_ELEMENTS(later_columns); i++) {
        const char *column = mg_span_find(text, later_columns[i]);
        text = column != NULL ? mg_span_between(text.data, column) : text;
    }
    /* The address of the data, its source and its weight come before that of the instruction. */
    MgSpan word;
    uint64_t address = 0;
    for (MgSpan rest = text; find_address(&rest, &word, &address);)
        text = mg_span_between(word.data, mg_span_end(text));
    return parse_frame(text, frame);
}

static bool parse_ids(MgSpan word, MgTaskEvent *event)
{
    int64_t pid = MG_NO_TID;
    if (mg_span_contains(word, "/") && !mg_text_parse_integer(mg_span_cut(&word, '/'), &pid))
        return false;
    if (!mg_text_parse_integer(word, &event->tid))
        return false;
    event->pid = pid;
    return true;
}

/* "command pid/tid [cpu] misc date time-of-day", from its end. */
static void parse_task(MgSpan text, MgPerfHeading *heading)
{
    heading->command = mg_span_trim(text);
    MgSpan word = mg_tracepoint_cut_last_word(&text);
    if (word.length > 8 && word.data[2] == ':' && is_made_of(word, "0123456789:.")) {
        mg_tracepoint_cut_last_word(&text);
        word = mg_tracepoint_cut_last_word(&text);
    }
    if (word.length > 0 && is_made_of(word, "KUHGgMESp"))
        word = mg_tracepoint_cut_last_word(&text);
    if (mg_tracepoint_parse_cpu(word, &heading->event.cpu)) {
        heading->command = text;
        word = mg_tracepoint_cut_last_word(&text);
    }
    heading->has_thread = parse_ids(word, &heading->event);
    heading->command = heading->has_thread ? text : heading->command;
}

static bool is_event_name(MgSpan word)
{
    return word.length > 1 && mg_span_ends_with(word, ":") &&
           !mg_span_starts_with(word, "PERF_RECORD_");
}

/* What follows the time: "period event:". A number alone could be an address, unless one follows.
 */
static void parse_event(MgPerfHeading *heading)
{
    MgSpan rest = heading->rest;
    MgSpan word = next_word(&rest);
    int64_t period = 0;
    if (mg_text_parse_integer(word, &period)) {
        const MgSpan after_period = rest;
        const bool is_wide = rest.data - heading->rest.data > ADDRESS_WIDTH;
        word = next_word(&rest);
        if (!is_event_name(word) && is_wide)
            return;
        heading->period = period;
        heading->rest = after_period;
    }
    if (is_event_name(word)) {
        heading->name = (MgSpan){word.data, word.length - 1};
        heading->rest = rest;
    }
}

static bool parse_timed_heading(MgSpan text, MgPerfHeading *heading)
{
    MgSpan word;
    do
        word = next_word(&heading->rest);
    while (word.length > 0 && !mg_tracepoint_parse_time(word, &heading->event.time));
    if (word.length == 0)
        return false;
    heading->layout = MG_PERF_TIMES;
    parse_task(mg_span_between(text.data, word.data), heading);
    parse_event(heading);
    return true;
}

/* Without a time, the task ends where a period, an event or an address begins. */
static void parse_untimed_heading(MgSpan text, MgPerfHeading *heading)
{
    heading->rest = text;
    MgSpan rest = text;
    for (MgSpan word; (word = next_word(&rest)).length > 0; heading->rest = rest) {
        const bool is_first = heading->rest.data == text.data;
        const ptrdiff_t width = rest.data - heading->rest.data;
        uint64_t number = 0;
        if (mg_span_starts_with(word, "PERF_RECORD_") ||
            (!is_first && width > PERIOD_WIDTH && mg_text_parse_hex(word, &number)))
            break;
        /* A command may end in a colon too, but then its ids follow. */
        MgSpan ahead = rest;
        if (is_event_name(word) && !(is_first && parse_ids(next_word(&ahead), &(MgTaskEvent){0})))
            break;
    }
    parse_task(mg_span_between(text.data, heading->rest.data), heading);
    parse_event(heading);
    heading->layout = heading->has_thread ? MG_PERF_THREADS : MG_PERF_BARE;
}

/* Any line is at least a bare heading. */
static void parse_heading(MgSpan text, MgPerfHeading *heading)
{
    *heading = (MgPerfHeading){
        .event = {.cpu = -1, .tid = MG_NO_TID, .pid = MG_NO_TID, .command = MG_NONE},
        .name = mg_span(""),
        .rest = text};
    if (!parse_timed_heading(text, heading))
        parse_untimed_heading(text, heading);
}

static bool has_own_address(const MgPerfHeading *heading)
{
    MgSpan rest = heading->rest;
    MgSpan word;
    uint64_t address = 0;
    return find_address(&rest, &word, &address);
}

static bool starts_with_address(MgSpan text)
{
    MgSpan rest = text;
    uint64_t address = 0;
    return mg_text_parse_hex(next_word(&rest), &address) &&
           rest.data - text.data >= ADDRESS_WIDTH && rest.data - text.data <= ADDRESS_WIDTH + 1;
}

/* An indented line may have lost its tab to an editor, and a pasted one all of its indent. */
static bool looks_like_frame(MgSpan text)
{
    return g_ascii_isspace(text.data[0]) || starts_with_address(text) ||
           (mg_span_ends_with(mg_span_trim(text), ")") &&
            (mg_span_contains(text, " (/") || mg_span_contains(text, " ([")));
}

static bool is_detail(MgSpan text)
{
    MgSpan rest = mg_span_trim(text);
    if (text.data[0] == '|')
        return rest.length > 1 && g_ascii_isdigit(rest.data[1]);
    if (text.data[0] != ' ')
        return false;
    if (mg_span_take(&rest, "ABI:") || mg_span_take(&rest, "ilen:") ||
        mg_span_take(&rest, "insn:") || mg_span_take(&rest, "0x"))
        return true;
    /* A source line has two spaces before it: "file.c:7", or else "binary[address]". */
    if (rest.data != text.data + 2)
        return false;
    rest.length -= mg_span_ends_with(rest, " (inlined)") ? strlen(" (inlined)") : 0;
    const char *colon = mg_span_find_last(rest, ":");
    return mg_span_ends_with(rest, "]") ||
           (colon != NULL && colon + 1 < mg_span_end(rest) &&
            is_made_of(mg_span_between(colon + 1, mg_span_end(rest)), "0123456789?"));
}

bool mg_perf_parse_line(MgSpan text, MgPerfLayout layout, MgPerfLine *line)
{
    line->sort = MG_PERF_FRAME;
    if (mg_span_starts_with(text, "\t"))
        return parse_frame(text, &line->frame);
    if (mg_span_trim(text).length == 0)
        return false;
    MgPerfHeading *heading = &line->heading;
    parse_heading(text, heading);
    const bool is_comment = text.data[0] == '#' && (text.length == 1 || text.data[1] == ' ');
    if (is_comment && !(heading->layout == MG_PERF_TIMES && heading->has_thread))
        return false;
    const bool is_side_record = mg_span_starts_with(mg_span_trim(heading->rest), "PERF_RECORD_");
    if (heading->layout != MG_PERF_TIMES && is_detail(text)) {
        line->sort = MG_PERF_DETAIL;
        return true;
    }
    const bool is_heading =
        heading->layout == MG_PERF_BARE && layout == MG_PERF_BARE
            ? has_own_address(heading) ||
                  (heading->command.length <= MAX_COMMAND_BYTES && !starts_with_address(text))
            : heading->layout == layout && (layout == MG_PERF_TIMES || !starts_with_address(text) ||
                                            has_own_address(heading) || heading->name.length > 0);
    if (is_heading || is_side_record) {
        line->sort = MG_PERF_HEADING;
        return true;
    }
    return looks_like_frame(text) && parse_frame(text, &line->frame);
}

/* After the colon, a counter has only one-letter modifiers, as in "cycles:ppp". */
bool mg_perf_is_tracepoint(MgSpan event)
{
    mg_span_cut(&event, ':');
    return !is_made_of(event, "ukhIGHpPSDWeR:/");
}

bool mg_perf_is_clock(MgSpan event)
{
    return mg_span_starts_with(event, "cpu-clock") || mg_span_starts_with(event, "task-clock");
}

/* Whether hardly any text but perf's has such a line. */
static bool is_telling(MgSpan text, const MgPerfHeading *heading)
{
    if (heading->layout != MG_PERF_TIMES)
        return has_own_address(heading) || (heading->has_thread && heading->name.length > 0 &&
                                            heading->command.length <= MAX_COMMAND_BYTES &&
                                            mg_span_trim(heading->rest).length == 0 &&
                                            (heading->event.cpu >= 0 || heading->period > 0 ||
                                             mg_span_contains(heading->name, "-") ||
                                             mg_span_contains(heading->name, "cycles")));
    /* perf prints microseconds at least, where a section's number would be "2.1:". */
    const char *colon = mg_span_find_last(mg_span_between(text.data, heading->rest.data), ":");
    const bool has_long_time =
        colon - text.data > 6 && is_made_of((MgSpan){colon - 6, 6}, "0123456789");
    return heading->has_thread
               ? has_long_time || heading->event.cpu >= 0 || heading->name.length > 0
               : has_own_address(heading);
}

static bool is_telling_frame(MgSpan text)
{
    MgPerfFrame frame;
    return parse_frame(text, &frame) &&
           (mg_span_contains(text, " (/") || mg_span_contains(text, " ([") ||
            mg_span_contains(text, "+0x") ||
            (starts_with_address(text) && g_ascii_isspace(text.data[0])));
}

MgPerfOutline mg_perf_outline(MgSpan head)
{
    const char ending = mg_span_contains(head, "\n") ? '\n' : '\r';
    MgPerfOutline outline = {.main_event = mg_span("")};
    int n_telling = 0;
    int n_others = 0;
    int n_stacks = 0;
    int n_headings[MG_PERF_TIMES + 1] = {0};
    MgPerfHeading heading = {0};
    bool awaits_stack = false; /* to tell whether `heading` is one */
    while (head.length > 0 && (n_others < LINES_LOOKED_AT || n_telling >= ENOUGH_LINES)) {
        const MgSpan text = mg_span_cut(&head, ending);
        if (mg_span_trim(text).length == 0 || text.data[0] == '#')
            continue;
        const bool follows_heading = awaits_stack;
        const MgPerfLayout previous = heading.layout;
        heading = (MgPerfHeading){.name = mg_span(""), .rest = mg_span("")};
        if (text.data[0] != '\t')
            parse_heading(text, &heading);
        awaits_stack = false;
        if (is_telling(text, &heading)) {
            n_telling++;
            n_headings[heading.layout]++;
        } else if (heading.layout != MG_PERF_TIMES && is_telling_frame(text)) {
            n_telling++;
            n_headings[previous] += follows_heading;
            n_stacks += follows_heading && previous != MG_PERF_BARE;
        } else if (!is_detail(text)) {
            n_others++;
            awaits_stack = true;
        }
        if (outline.main_event.length == 0 && !mg_perf_is_tracepoint(heading.name) &&
            (mg_perf_is_clock(heading.name) || mg_span_contains(heading.name, "cycles")))
            outline.main_event = heading.name;
    }
    outline.is_perf = n_telling > 0 && (n_telling >= MIN(n_others, ENOUGH_LINES) || n_stacks > 0);
    outline.layout = n_headings[MG_PERF_TIMES] > 0 || n_telling == 0 ? MG_PERF_TIMES
                     : n_headings[MG_PERF_THREADS] > 0               ? MG_PERF_THREADS
                                                                     : MG_PERF_BARE;
    return outline;
}
