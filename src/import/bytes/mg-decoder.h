/* gzip, xz and zstd behind one interface. Concatenated members, as pigz and pzstd write them,
 * read as one stream. */
#pragma once

#include "base/mg-span.h"

typedef struct MgDecoder MgDecoder;

/* Enough of a file's start to tell its compression. */
#define MG_DECODER_MAGIC_BYTES 6

/* NULL when `head` is not the start of compressed data. */
MgDecoder *mg_decoder_new(MgSpan head);
void mg_decoder_free(MgDecoder *decoder);

const char *mg_decoder_get_name(const MgDecoder *decoder);
/* Consumes from `input` and sets `size`, the room at `out`, to the bytes written there. An empty
 * `input` means the end of the file. False when the data is damaged. */
bool mg_decoder_run(MgDecoder *decoder, MgSpan *input, char *out, size_t *size);
/* Whether the data so far ends where a stream may end. */
bool mg_decoder_is_complete(const MgDecoder *decoder);
/* Whether the last run failed for want of memory, and not for damage. */
bool mg_decoder_lacks_memory(const MgDecoder *decoder);
