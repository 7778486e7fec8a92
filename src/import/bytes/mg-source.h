/* The bytes of a file, decompressed where they need it. Nothing seeks, so pipes work too. */
#pragma once

#include "base/mg-progress.h"

/* Once it has yielded MG_EXPANSION_GRACE bytes, a file may not expand more than this. Real traces
 * stay under 100. */
#define MG_MAX_EXPANSION 500
#define MG_EXPANSION_GRACE 256000000

typedef struct MgSource MgSource;

/* `path` is a file, "-" for standard input, or a resource:// address. `name` is for messages. */
MgSource *mg_source_open(const char *path, const char *name, MgProgress *progress, GError **error);
void mg_source_free(MgSource *source);

/* `path` as messages show it. */
char *mg_source_dup_name(const char *path);
/* Sets the error for an input that outgrows the memory, and returns false. */
bool mg_source_fail_for_memory(const char *name, GError **error);

/* Sets `size`, the room at `out`, to the bytes written there: 0 only at the end. */
bool mg_source_read(MgSource *source, char *out, size_t *size, GError **error);
/* Whether the source is a regular file with a path, and not compressed. */
bool mg_source_is_plain_file(const MgSource *source);
/* Whether the file ended in the middle of its compressed data. */
bool mg_source_was_cut(const MgSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgSource, mg_source_free)
