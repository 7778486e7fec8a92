/* The lines of a Pajé file, checked against its header. What they mean is in mg-paje-reader.c. */
#pragma once

#include "import/paje/mg-paje-split.h"

/* A line that has all the fields that its layout needs. */
typedef struct {
    const MgPajeLayout *layout;
    const char *text;
    const MgPajeWord *words;
    MgTime time;
    uint64_t number;
    bool stands_for_phrase; /* others of its phrase differ in time alone, and need no repair */
} MgPajeLine;

typedef struct MgPajeLines MgPajeLines;

/* `label` names the file in repairs, or is NULL for the trace's own. `input` is in use until the
 * result is freed. */
MgPajeLines *mg_paje_lines_new(MgTextInput *input, MgBuilder *builder, MgTimeUnit unit,
                               const char *label);
void mg_paje_lines_free(MgPajeLines *lines);

/* The next batch, valid until the next call. NULL at the end, or with `error` set. */
const MgPajeBatch *mg_paje_lines_next(MgPajeLines *lines, GError **error);
/* Reads an entry of that batch, in order; `line` is valid until the next call. An entry may be left
 * unread where an earlier line stands for its phrase. False for a line of the header, a comment or
 * a malformed line, which is counted as a repair; or with `error` set. */
bool mg_paje_lines_read(MgPajeLines *lines, const MgPajeEntry *entry, MgPajeLine *line,
                        GError **error);

static inline MgSpan mg_paje_get_word(const MgPajeLine *line, uint8_t position)
{
    return (MgSpan){line->text + line->words[position].offset, line->words[position].length};
}

/* The line's field of that role, or an empty span if its layout has none. */
static inline MgSpan mg_paje_get(const MgPajeLine *line, MgPajeRole role)
{
    const uint8_t position = line->layout->positions[role];
    return position > 0 ? mg_paje_get_word(line, position) : (MgSpan){line->text, 0};
}

/* Three numbers from 0 to 1, or to 255, set apart by spaces or commas. MG_NONE if it is not. */
MgColour mg_paje_parse_colour(MgSpan text);

extern const MgRepairSort mg_repair_unread_fields;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPajeLines, mg_paje_lines_free)
