/* Text that came from a file, and numbers that go to one. */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

/* Valid UTF-8 without NULs: text that is in no form of Unicode is read as Windows-1252, which
 * covers Latin-1. */
char *mg_text_dup_utf8(MgSpan bytes);

/* Appends UTF-8 `text` with each control character spelled out, as \x1b or \u202e, so that it
 * cannot drive a terminal or break a line. Characters in `keep` pass unchanged. */
void mg_text_append_printable(GString *out, const char *text, const char *keep);
char *mg_text_dup_printable(const char *text);
/* The same, for text that is read back: a backslash that could be taken for the start of such a
 * spelling is itself spelled, as \x5c. So no two texts come out alike. */
void mg_text_append_spelled(GString *out, const char *text, const char *keep);
/* Undoes that. NULL if `text` spells nothing. */
char *mg_text_dup_unspelled(MgSpan text);
/* The one way from text to markup. Control characters but line feeds are spelled out. */
char *mg_markup_dup(const char *text);

/* Frees `*text` for a copy of `replacement`, which may be NULL. False if they were equal. */
bool mg_text_replace(char **text, const char *replacement);
/* Printable, and with an ellipsis in place of what follows `max_characters`. */
char *mg_text_dup_shortened(const char *text, size_t max_characters);
/* The start of `bytes`, fit to be quoted in a message. */
char *mg_text_dup_excerpt(MgSpan bytes);

/* Whether a spreadsheet would run `text`, once any leading apostrophes are taken off. */
bool mg_text_is_formula(MgSpan text);

/* Orders runs of digits by value, so that rank-2 precedes rank-10. */
int mg_text_compare_naturally(const char *a, const char *b);

/* Digits, perhaps after a minus sign, and nothing else. */
bool mg_text_parse_integer(MgSpan text, int64_t *value);
/* Up to 16 hexadecimal digits and nothing else. */
bool mg_text_parse_hex(MgSpan text, uint64_t *value);
/* A finite decimal number and nothing else, with a point or a comma, in any locale. */
bool mg_text_parse_double(MgSpan text, double *value);
/* "2.5%" or "2.5 %", as a share that is not negative. */
bool mg_text_parse_percent(MgSpan text, double *share);
/* The shortest decimal that reads back as `value`, with a point in any locale. */
void mg_text_append_double(GString *out, double value);

/* For people: digits grouped by thousands. */
char *mg_text_format_count(uint64_t count);
/* For people: "95 %", with a decimal where rounding would claim none or all. */
char *mg_text_format_percent(double fraction);
