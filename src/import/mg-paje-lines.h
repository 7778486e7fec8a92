/* Splits a Pajé file into lines of words, on a thread of its own. What the lines mean is in
 * mg-paje-reader.c. */
#pragma once

#include "import/mg-paje-header.h"

/* A word's place in its line's text. */
typedef struct {
    uint32_t offset;
    uint32_t length;
} MgPajeWord;

/* A line that has all the fields that its layout needs. */
typedef struct {
    const MgPajeLayout *layout;
    const char *text;
    const MgPajeWord *words; /* the first is empty, and stands for absent roles */
    MgTime time;
    uint64_t number;
} MgPajeLine;

typedef struct MgPajeLines MgPajeLines;

/* `label` names the file in repairs, or is NULL for the trace's own. `input` is in use until the
 * result is freed. */
MgPajeLines *mg_paje_lines_new(MgInput *input, MgBuilder *builder, MgTimeUnit unit,
                               const char *label);
void mg_paje_lines_free(MgPajeLines *lines);

/* The next lines, valid until the next call. Malformed ones are counted as repairs. False at the
 * end, or with `error` set. */
bool mg_paje_lines_next(MgPajeLines *lines, const MgPajeLine **first, size_t *count,
                        GError **error);

static inline MgSpan mg_paje_get_word(const MgPajeLine *line, uint8_t position)
{
    return (MgSpan){line->text + line->words[position].offset, line->words[position].length};
}

static inline MgSpan mg_paje_get(const MgPajeLine *line, MgPajeRole role)
{
    return mg_paje_get_word(line, line->layout->positions[role]);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPajeLines, mg_paje_lines_free)
