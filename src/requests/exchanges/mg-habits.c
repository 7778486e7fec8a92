/* Each chance is a count, smoothed towards a more general one, and at last towards a prior. */
#include "requests/exchanges/mg-habits.h"

#include <math.h>

/* Later calls of a request count as this one. */
#define MAX_POSITION 8
/* How many observations the more general chance is worth. */
#define SMOOTHING 4.0F
#define PRIOR_OF_A_MOVE 0.25F

static const float priors[MG_N_CLUES][MG_N_CLUE_VALUES] = {
    [MG_CLUE_DELAY] = {0.01F, 0.35F, 0.12F, 0.12F, 0.12F, 0.1F, 0.08F, 0.05F, 0.03F, 0.02F},
    [MG_CLUE_HANDED] = {0.6F, 0.4F},
    [MG_CLUE_THREAD] = {0.9F, 0.1F},
    [MG_CLUE_CONNECTION] = {0.6F, 0.4F, 1},
    [MG_CLUE_OVERTAKES] = {0.4F, 0.12F, 0.08F, 0.4F},
    [MG_CLUE_OVERTAKES_ALIKE] = {0.75F, 0.12F, 0.06F, 0.07F},
    [MG_CLUE_OVERTAKEN] = {0.6F, 0.4F},
    [MG_CLUE_ECHOES_REQUEST] = {0.6F, 0.4F},
    [MG_CLUE_ECHOES_CALL] = {0.8F, 0.2F},
    [MG_CLUE_DUE] = {0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F},
};

/* A value's chance is shared among the cases that it covers. An echo is one case in many. */
static const float widths[MG_N_CLUES][MG_N_CLUE_VALUES] = {
    [MG_CLUE_DELAY] = {4, 1, 1, 2, 4, 8, 16, 32, 64, 256},
    [MG_CLUE_HANDED] = {1, 1},
    [MG_CLUE_THREAD] = {1, 8},
    [MG_CLUE_CONNECTION] = {1, 3, 4},
    [MG_CLUE_OVERTAKES] = {1, 1, 1, 1},
    [MG_CLUE_OVERTAKES_ALIKE] = {1, 1, 1, 3},
    [MG_CLUE_OVERTAKEN] = {1, 1},
    [MG_CLUE_ECHOES_REQUEST] = {1, 0.01F},
    [MG_CLUE_ECHOES_CALL] = {1, 0.02F},
    [MG_CLUE_DUE] = {1, 1, 2, 4, 8, 16, 32, 64, 128, 256},
};

static uint64_t make_key(MgStringId route, uint32_t position, MgStringId last, MgStringId next)
{
    const uint64_t mixed = mg_pair_key(route, position) * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 29) + mg_pair_key(last, next);
}

/* From the most general context to the most exact. With MG_NONE for `next`, the context itself. */
static uint64_t get_key(MgMove move, int level, MgStringId next)
{
    return level == 0 ? make_key(MG_NONE, MG_NONE, MG_NONE, next)
                      : make_key(move.route, level == 1 ? MG_NONE : MIN(move.n_calls, MAX_POSITION),
                                 move.last, next);
}

static uint32_t get_count(const MgHabits *habits, uint64_t key)
{
    const uint32_t count = mg_int_map_get(&habits->counts, key);
    return count != MG_NONE ? count : 0;
}

static uint8_t get_sort(MgMove move)
{
    return 2 * (move.last != MG_NO_CALL) + (move.next != MG_NO_CALL);
}

static void count_clues(MgClueTable *table, const uint8_t clues[MG_N_CLUES])
{
    for (MgClue clue = 0; clue < MG_N_CLUES; clue++) {
        if (clues[clue] != MG_NO_CLUE)
            table->values[clue][clues[clue]]++;
    }
}

void mg_habits_observe(MgHabits *habits, MgMove move, const uint8_t clues[MG_N_CLUES])
{
    for (int i = 0; i < 6; i++) {
        const uint64_t key = get_key(move, i / 2, i % 2 == 0 ? move.next : MG_NONE);
        mg_int_map_set(&habits->counts, key, get_count(habits, key) + 1);
    }
    const uint64_t key = get_key(move, 1, move.next);
    uint32_t id = mg_int_map_get(&habits->table_ids, key);
    if (id == MG_NONE) {
        mg_int_map_set(&habits->table_ids, key, id = (uint32_t)habits->tables.length);
        mg_vector_push(&habits->tables, (MgClueTable){0});
        mg_vector_push(&habits->sorts, get_sort(move));
    }
    count_clues(&habits->tables.items[id], clues);
    count_clues(&habits->general[get_sort(move)], clues);
}

static void smooth(MgClueTable *table, const float *general)
{
    for (MgClue clue = 0; clue < MG_N_CLUES; clue++) {
        float count = 0;
        for (int value = 0; value < MG_N_CLUE_VALUES; value++)
            count += table->values[clue][value];
        for (int value = 0; value < MG_N_CLUE_VALUES; value++) {
            float *own = &table->values[clue][value];
            *own =
                (*own + SMOOTHING * general[clue * MG_N_CLUE_VALUES + value]) / (count + SMOOTHING);
        }
    }
}

/* No clue is so sure that it rules a move out. */
static void take_logs(MgClueTable *table)
{
    for (MgClue clue = 0; clue < MG_N_CLUES; clue++) {
        for (int value = 0; value < MG_N_CLUE_VALUES && widths[clue][value] > 0; value++)
            table->values[clue][value] =
                logf((0.99F * table->values[clue][value] + 0.01F * priors[clue][value]) /
                     widths[clue][value]);
    }
}

void mg_habits_settle(MgHabits *habits)
{
    for (size_t i = 0; i < G_N_ELEMENTS(habits->general); i++)
        smooth(&habits->general[i], (const float *)priors);
    for (size_t i = 0; i < habits->tables.length; i++) {
        smooth(&habits->tables.items[i],
               (const float *)habits->general[habits->sorts.items[i]].values);
        take_logs(&habits->tables.items[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(habits->general); i++)
        take_logs(&habits->general[i]);
}

void mg_habits_clear(MgHabits *habits)
{
    mg_int_map_clear(&habits->counts);
    mg_int_map_clear(&habits->table_ids);
    g_free(habits->tables.items);
    g_free(habits->sorts.items);
    *habits = (MgHabits){0};
}

float mg_habits_weigh(const MgHabits *habits, MgMove move)
{
    /* Until shown otherwise, a request that makes no call is unlikely. */
    float chance = get_sort(move) == 0 ? PRIOR_OF_A_MOVE / 10 : PRIOR_OF_A_MOVE;
    for (int level = 0; level < 3; level++)
        chance = ((float)get_count(habits, get_key(move, level, move.next)) + chance) /
                 ((float)get_count(habits, get_key(move, level, MG_NONE)) + 1);
    return logf(chance);
}

const MgClueTable *mg_habits_get_clues(const MgHabits *habits, MgMove move)
{
    const uint32_t id = mg_int_map_get(&habits->table_ids, get_key(move, 1, move.next));
    return id != MG_NONE ? &habits->tables.items[id] : &habits->general[get_sort(move)];
}
