/* The %EventDef blocks of a Pajé file, which say how each sort of line is laid out. */
#pragma once

#include "import/text/mg-text-input.h"

#define MG_PAJE_MAX_FIELDS 128

typedef enum {
    MG_PAJE_DEFINE_CONTAINER_TYPE,
    MG_PAJE_DEFINE_STATE_TYPE,
    MG_PAJE_DEFINE_EVENT_TYPE,
    MG_PAJE_DEFINE_VARIABLE_TYPE,
    MG_PAJE_DEFINE_LINK_TYPE,
    MG_PAJE_DEFINE_ENTITY_VALUE,
    MG_PAJE_TRACE_FILE,
    MG_PAJE_CREATE_CONTAINER,
    MG_PAJE_DESTROY_CONTAINER,
    MG_PAJE_SET_STATE,
    MG_PAJE_PUSH_STATE,
    MG_PAJE_POP_STATE,
    MG_PAJE_RESET_STATE,
    MG_PAJE_NEW_EVENT,
    MG_PAJE_SET_VARIABLE,
    MG_PAJE_ADD_VARIABLE,
    MG_PAJE_SUB_VARIABLE,
    MG_PAJE_START_LINK,
    MG_PAJE_END_LINK,
    MG_PAJE_UNKNOWN_EVENT,
} MgPajeEvent;

typedef enum {
    MG_PAJE_TIME,
    MG_PAJE_NAME,
    MG_PAJE_ALIAS,
    MG_PAJE_TYPE,
    MG_PAJE_CONTAINER,
    MG_PAJE_VALUE,
    MG_PAJE_KEY,
    MG_PAJE_COLOUR,
    MG_PAJE_START_TYPE,
    MG_PAJE_END_TYPE,
    MG_PAJE_START_CONTAINER,
    MG_PAJE_END_CONTAINER,
    MG_PAJE_FILENAME,
    MG_PAJE_N_ROLES,
} MgPajeRole;

/* A field that the format does not define, which a writer has added. */
typedef struct {
    char *name;
    uint8_t position;
    bool is_numeric;
} MgPajeExtra;

/* The fields of one sort of line. It never changes once its %EventDef block has ended. */
typedef struct {
    MgPajeEvent event;
    uint32_t n_fields;
    uint32_t n_needed; /* a line may stop after this many */
    /* Positions in a line, whose event id is at 0. An absent role has position 0. */
    uint8_t positions[MG_PAJE_N_ROLES];
    MG_VECTOR(MgPajeExtra) extras;
} MgPajeLayout;

/* A zeroed header is empty. */
typedef struct {
    MgStrings ids;
    MG_VECTOR(const MgPajeLayout *) layouts; /* by id */
    MG_VECTOR(MgPajeLayout *) all;           /* those that were defined again, too */
    MgPajeLayout *draft;                     /* NULL outside a definition */
    MgStringId draft_id;
    uint64_t n_redefined;
} MgPajeHeader;

void mg_paje_header_clear(MgPajeHeader *header);

/* `words` follow the percent sign of the line that `input` is at. */
bool mg_paje_header_add_line(MgPajeHeader *header, const MgSpan *words, uint32_t n_words,
                             const MgTextInput *input, GError **error);
/* Ends the open definition, if there is one. */
bool mg_paje_header_end_definition(MgPajeHeader *header, const MgTextInput *input, GError **error);

/* NULL if `id` is not defined as an event of the format. */
static inline const MgPajeLayout *mg_paje_header_find(const MgPajeHeader *header, MgSpan id)
{
    const MgStringId found = mg_strings_find(&header->ids, id);
    return found != MG_NONE ? header->layouts.items[found] : NULL;
}
