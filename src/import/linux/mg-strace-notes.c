#include "import/linux/mg-strace-notes.h"

#include "base/mg-text.h"

/* Sixteen bytes, each with a space, and one more space in the middle. */
#define DUMP_WIDTH 49

/* The bracket that the one at `close` answers; a path and a C++ name may both hold others. */
static const char *find_opening(MgSpan text, const char *close)
{
    int depth = 0;
    for (const char *at = close; at > text.data; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return at;
    }
    return NULL;
}

bool mg_strace_parse_frame(MgSpan text, MgSpan *function)
{
    text = mg_span_trim(text);
    if (!mg_span_take(&text, "> ") ||
        !(mg_span_contains(text, " [0x") || mg_span_is(text, "too many stack frames") ||
          mg_span_contains(text, "backtracing_error")))
        return false;
    const char *close = mg_span_find_last(text, ") [0x");
    const char *open = close != NULL ? find_opening(text, close) : NULL;
    *function = open != NULL ? mg_span_between(open + 1, close) : (MgSpan){text.data, 0};
    const char *offset = mg_span_find_last(*function, "+0x");
    function->length = offset != NULL ? (size_t)(offset - function->data) : function->length;
    return true;
}

bool mg_strace_parse_dump(MgSpan text, GString *data)
{
    text = mg_span_trim(text);
    if (mg_span_starts_with(text, "* ") || mg_span_starts_with(text, "= "))
        return mg_span_contains(text, " bytes in buffer ") ||
               mg_span_contains(text, " buffers in vector ");
    if (!mg_span_take(&text, "| ") || !mg_span_ends_with(text, "|") ||
        !mg_text_parse_hex(mg_span_cut_word(&text), &(uint64_t){0}))
        return false;
    for (size_t i = 0; data != NULL && i < MIN(text.length, DUMP_WIDTH); i++) {
        if (g_ascii_isxdigit(text.data[i]))
            g_string_append_c(data, text.data[i]);
    }
    return true;
}

bool mg_strace_is_table_heading(MgSpan text)
{
    static const char *const titles[] = {"%",      "time",    "seconds",  "usecs/call", "calls",
                                         "errors", "syscall", "shortest", "longest"};
    const bool names_calls = mg_span_contains(text, "syscall");
    while (names_calls && text.length > 0) {
        const MgSpan word = mg_span_cut_word(&text);
        size_t i = 0;
        while (i < G_N_ELEMENTS(titles) && !mg_span_is(word, titles[i]))
            i++;
        if (i == G_N_ELEMENTS(titles))
            return false;
    }
    return names_calls;
}

bool mg_strace_is_table_end(MgSpan text)
{
    return mg_span_contains(text, "total");
}

bool mg_strace_is_remark(MgSpan text)
{
    return mg_span_starts_with(text, "System call usage summary for ") ||
           (mg_span_contains(text, "[ Process PID=") && mg_span_ends_with(text, " mode. ]"));
}

bool mg_strace_find_attachment(MgSpan text, MgStraceAttachment *attachment)
{
    const char *notice = mg_span_ends_with(text, "tached") || mg_span_ends_with(text, " threads")
                             ? mg_span_find_last(text, "strace: Process ")
                             : NULL;
    if (notice == NULL)
        return false;
    /* The notice names strace as it was run, perhaps with a path. */
    const char *path = notice > text.data && notice[-1] == '/'
                           ? mg_span_find_last(mg_span_between(text.data, notice), "/usr/")
                           : NULL;
    MgSpan words = mg_span_between(notice + strlen("strace: Process "), mg_span_end(text));
    *attachment = (MgStraceAttachment){path != NULL ? path : notice};
    mg_text_parse_integer(mg_span_cut_word(&words), &attachment->tid);
    attachment->is_attached = mg_span_starts_with(words, "attached");
    return true;
}
