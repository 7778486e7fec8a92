/* Where a result goes: standard output, or a file that appears whole or not at all. */
#pragma once

#include "base/mg-error.h"
#include "base/mg-span.h"

typedef struct MgOutput MgOutput;

/* NULL or "-" is standard output. */
MgOutput *mg_output_new(const char *path, GError **error);
/* The same, but compressed if the name ends in .zst, .gz or .xz. */
MgOutput *mg_output_new_for_table(const char *path, GError **error);
/* Appends to `text`, which it borrows. */
MgOutput *mg_output_new_for_text(GString *text);
/* Without a commit, this leaves an existing file as it was. */
void mg_output_free(MgOutput *output);

/* Whether `path` is a plain file, and `input` is the same under any name, or as standard input. */
bool mg_output_would_replace(const char *path, const char *input);
/* Sets the error for a `path` that is an input, and returns false. */
bool mg_output_refuse(const char *path, GError **error);
/* False if `path` is one of `inputs`, which ends in NULL: a slip must not cost the user a trace. */
bool mg_output_check_spares(const char *path, const char *const *inputs, GError **error);

/* Returns false once any write has failed; the commit reports why. */
bool mg_output_write(MgOutput *output, MgSpan bytes);
bool mg_output_commit(MgOutput *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgOutput, mg_output_free)
