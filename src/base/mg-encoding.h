/* Character encodings. ICU tells them from the bytes, and converts them. */
#pragma once

#include "base/mg-span.h"

/* ICU's name for the form of Unicode that `bytes` are in, such as "UTF-8" or "UTF-16LE", with or
 * without a byte order mark. NULL if they show none, as ASCII, Latin-1 and binary data do. */
const char *mg_encoding_detect(MgSpan bytes);

/* Converts a stream to UTF-8, in pieces that may end inside a character. What is malformed becomes
 * U+FFFD, and the conversion goes on. */
typedef struct MgTranscoder MgTranscoder;

/* The room that the UTF-8 of a piece of `length` bytes may take. */
#define MG_TRANSCODED_BYTES(length) (3 * (length) + 8)

MgTranscoder *mg_transcoder_new(const char *encoding);
void mg_transcoder_free(MgTranscoder *transcoder);
/* Returns the number of bytes written to `out`. A character that `piece` leaves unfinished waits
 * for the next piece, unless this one `is_last`. */
size_t mg_transcoder_convert(MgTranscoder *transcoder, MgSpan piece, bool is_last, char *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgTranscoder, mg_transcoder_free)
