/* Names as users pick them out: with the shell's *, ? and [...]. A name always matches itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct MgPatterns MgPatterns;

/* Borrows `texts`, which ends in NULL or is NULL. */
MgPatterns *mg_patterns_new(const char *const *texts);
void mg_patterns_free(MgPatterns *patterns);

bool mg_patterns_is_empty(const MgPatterns *patterns);
/* Whether any of them matches the whole of `name`. */
bool mg_patterns_match(const MgPatterns *patterns, const char *name);

bool mg_pattern_matches(const char *pattern, const char *name);
/* The pattern that matches `name` and nothing else. */
char *mg_pattern_dup_literal(const char *name);

/* A user's regular expression. The error says what is wrong with it. */
GRegex *mg_regex_new(const char *text, GRegexCompileFlags flags, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPatterns, mg_patterns_free)
