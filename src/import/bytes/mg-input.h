/* The bytes that a reader is given: those of a file, a pipe or a resource, decompressed. The first
 * of them can be looked at before any is consumed, which is how formats are detected. */
#pragma once

#include "trace/mg-builder.h"

/* The size of one read: small enough that a block is still in the cache when it is parsed. */
#define MG_INPUT_BLOCK_BYTES ((size_t)256 << 10)

typedef struct MgInput MgInput;

/* `name` is for messages. Reading stops when `progress` is cancelled. Only mg_input_finish()
 * touches `builder`. */
MgInput *mg_input_open(const char *path, const char *name, MgBuilder *builder, MgProgress *progress,
                       GError **error);
void mg_input_free(MgInput *input);

const char *mg_input_get_path(const MgInput *input);
const char *mg_input_get_name(const MgInput *input);
/* Whether its path can be opened again, or given to another program, for the same bytes. */
bool mg_input_is_plain_file(const MgInput *input);

/* The head is the bytes that have been read and not yet consumed. At first it is a whole block,
 * unless the file is shorter. */
MgSpan mg_input_get_head(const MgInput *input);
/* Drops the first `length` bytes of the head. */
void mg_input_consume(MgInput *input, size_t length);
/* Appends up to a block to the head, which may move. False at the end of the file or on a failure:
 * mg_input_finish() tells which. */
bool mg_input_fetch(MgInput *input);
/* Once the head is empty: reads up to a block straight into `out`, and returns its size. */
size_t mg_input_read_block(MgInput *input, char *out);

/* Whether reading failed, or the compressed data was cut short. */
bool mg_input_is_broken(const MgInput *input);
/* Reports a failure to read. Compressed data that was cut short counts as a repair at `place`. */
bool mg_input_finish(MgInput *input, MgPlace place, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgInput, mg_input_free)
