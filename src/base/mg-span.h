/* Borrowed bytes that need not end in a NUL: what tokenizers hand out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} MgSpan;

static inline MgSpan mg_span(const char *text)
{
    return (MgSpan){text, strlen(text)};
}

static inline MgSpan mg_span_between(const char *begin, const char *end)
{
    return (MgSpan){begin, (size_t)(end - begin)};
}

static inline MgSpan mg_span_skip(MgSpan span, size_t count)
{
    return (MgSpan){span.data + count, span.length - count};
}

static inline uint32_t mg_span_read_word(MgSpan span, size_t at, bool is_swapped)
{
    uint32_t word = 0;
    memcpy(&word, span.data + at, sizeof word);
    return is_swapped ? GUINT32_SWAP_LE_BE(word) : word;
}

static inline bool mg_span_starts_with(MgSpan span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.data, prefix, length) == 0;
}

static inline bool mg_span_ends_with(MgSpan span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && memcmp(span.data + span.length - length, suffix, length) == 0;
}

/* Moves `span` past `prefix`, if it starts with it. */
static inline bool mg_span_take(MgSpan *span, const char *prefix)
{
    const bool is_there = mg_span_starts_with(*span, prefix);
    if (is_there)
        *span = mg_span_skip(*span, strlen(prefix));
    return is_there;
}

static inline bool mg_span_is(MgSpan span, const char *text)
{
    return span.length == strlen(text) && mg_span_starts_with(span, text);
}

static inline bool mg_span_is_caseless(MgSpan span, const char *text)
{
    return span.length == strlen(text) && g_ascii_strncasecmp(span.data, text, span.length) == 0;
}

static inline const char *mg_span_end(MgSpan span)
{
    return span.data + span.length;
}

/* NULL if `text` is not in `span`. */
static inline const char *mg_span_find(MgSpan span, const char *text)
{
    return span.length > 0 ? memmem(span.data, span.length, text, strlen(text)) : NULL;
}

static inline const char *mg_span_find_last(MgSpan span, const char *text)
{
    while (span.length > 0 && !mg_span_ends_with(span, text))
        span.length--;
    return span.length > 0 ? mg_span_end(span) - strlen(text) : NULL;
}

static inline bool mg_span_contains(MgSpan span, const char *text)
{
    return mg_span_find(span, text) != NULL;
}

static inline MgSpan mg_span_trim(MgSpan span)
{
    while (span.length > 0 && g_ascii_isspace(span.data[0]))
        span = mg_span_skip(span, 1);
    while (span.length > 0 && g_ascii_isspace(span.data[span.length - 1]))
        span.length--;
    return span;
}

/* Returns what precedes the first `separator`, or all of `rest`, and moves `rest` past it. */
static inline MgSpan mg_span_cut(MgSpan *rest, char separator)
{
    const char *found = memchr(rest->data, separator, rest->length);
    const MgSpan head = found != NULL ? mg_span_between(rest->data, found) : *rest;
    *rest = mg_span_skip(*rest, head.length + (found != NULL));
    return head;
}

/* Returns the next run of characters that are not white space, and moves `rest` past it. */
static inline MgSpan mg_span_cut_word(MgSpan *rest)
{
    *rest = mg_span_trim(*rest);
    MgSpan word = {rest->data, 0};
    while (word.length < rest->length && !g_ascii_isspace(word.data[word.length]))
        word.length++;
    *rest = mg_span_trim(mg_span_skip(*rest, word.length));
    return word;
}
