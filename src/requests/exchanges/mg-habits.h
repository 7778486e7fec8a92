/* How one server behaves, as the chances of what it does next for a request and of the clues that
 * go with it. They are counted from an attribution of its calls. Private to the folder. */
#pragma once

#include "base/mg-strings.h"

/* Stands for a name where there is no last call, or where the next thing is the answer. */
#define MG_NO_CALL (MG_NONE - 1)

typedef enum {
    MG_CLUE_DELAY,      /* 0 if it still awaits a reply; else 1 + the bits of the reads since */
    MG_CLUE_HANDED,     /* 1 if it was ready before the connection was free */
    MG_CLUE_THREAD,     /* 1 if another thread goes on with it */
    MG_CLUE_CONNECTION, /* 0 for that of its last call, 1 for another, 2 if that says nothing */
    MG_CLUE_OVERTAKES,  /* how many have been ready for longer, up to 3 */
    MG_CLUE_OVERTAKES_ALIKE, /* of those that have made calls if it has, or else have made none */
    MG_CLUE_OVERTAKEN,       /* 1 if the last one to go on had been ready for less long */
    MG_CLUE_ECHOES_REQUEST,  /* 1 if it has a number of the request */
    MG_CLUE_ECHOES_CALL,     /* or of the last call or its reply, or the next in a loop */
    MG_CLUE_DUE,             /* of a first move: the bits of the reads until the answer */
    MG_N_CLUES,
} MgClue;

#define MG_N_CLUE_VALUES 10
#define MG_NO_CLUE 0xFF

/* What a request does next, and after what. */
typedef struct {
    MgStringId route;
    uint32_t n_calls;
    MgStringId last;
    MgStringId next;
} MgMove;

typedef struct {
    float values[MG_N_CLUES][MG_N_CLUE_VALUES]; /* counts, and once settled the logs of chances */
} MgClueTable;

/* Zeroed, it has seen nothing. */
typedef struct {
    MgIntMap counts;
    MgIntMap table_ids;
    MG_VECTOR(MgClueTable) tables;
    MG_VECTOR(uint8_t) sorts; /* of each table */
    MgClueTable general[4];   /* by whether there is a last call, and a next */
} MgHabits;

void mg_habits_observe(MgHabits *habits, MgMove move, const uint8_t clues[MG_N_CLUES]);
/* Call it once, after the last observation and before the functions below. */
void mg_habits_settle(MgHabits *habits);
void mg_habits_clear(MgHabits *habits);

/* The log of its chance. */
float mg_habits_weigh(const MgHabits *habits, MgMove move);
const MgClueTable *mg_habits_get_clues(const MgHabits *habits, MgMove move);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgHabits, mg_habits_clear)
