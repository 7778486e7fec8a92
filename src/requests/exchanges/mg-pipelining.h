/* Tells which of the commands that await answers on one Redis connection a read answers. strace
 * prints only the start of a long read, so the rest is told from how long each command's answers
 * usually are, and mended at the next read from their types. Private to the folder. */
#pragma once

#include "base/mg-strings.h"

/* Further than this, a guess is not mended. */
#define MG_MAX_SLIP 8

/* What answers look like, by the name of their command. Zeroed, it has seen none. */
typedef struct {
    MgIntMap types; /* the first byte */
    MgIntMap sizes; /* in bytes */
} MgAnswerShapes;

/* Cuts the next answer off `rest`, and returns its length as it was sent, or the usual one if too
 * little shows. It is learnt from if it `is_sure` to be of `command`. */
size_t mg_answer_shapes_cut(MgAnswerShapes *shapes, MgStringId command, MgSpan *rest, bool is_sure);
/* The index of the command that `payload` starts to answer: the nearest to `expected` from which
 * the types agree. */
size_t mg_answer_shapes_align(const MgAnswerShapes *shapes, MgSpan payload,
                              const MgStringId *commands, size_t count, size_t expected);
void mg_answer_shapes_clear(MgAnswerShapes *shapes);
