#include "requests/exchanges/mg-theories.h"

/* The log of the chance that a request is answered before one of its calls is. */
#define UNAWAITED (-9.0F)
/* Strictness costs no move more than one of this log of a chance, since a fault makes rare moves.
 */
#define RARE_MOVE (-3.0F)

static const MgExchange *get_exchange(const MgServerMoment *scene, MgExchangeId id)
{
    return &scene->exchanges->list.items[id];
}

static const MgTurn *get_now(const MgServerMoment *scene)
{
    return mg_exchanges_get_turn(scene->exchanges, scene->now);
}

static void keep_if_early(MgTurnId earliest[MG_MAX_OVERTAKEN], MgTurnId turn)
{
    for (int i = 0; i < MG_MAX_OVERTAKEN; i++) {
        const MgTurnId later = MAX(earliest[i], turn);
        earliest[i] = MIN(earliest[i], turn);
        turn = later;
    }
}

MgQueueHeads mg_theory_find_heads(const MgTheory *theory, const MgServerMoment *scene)
{
    MgQueueHeads heads;
    memset(&heads, 0xFF, sizeof heads);
    for (uint32_t slot = 0; slot < scene->n_open; slot++) {
        const MgRequestStanding *standing = &theory->standings[slot];
        if (standing->ready < scene->now) {
            keep_if_early(heads.ready[standing->n_calls > 0], standing->ready);
            keep_if_early(heads.ready[2], standing->ready);
        }
    }
    return heads;
}

static uint8_t count_earlier(const MgTurnId earliest[MG_MAX_OVERTAKEN], MgTurnId turn)
{
    return (earliest[0] < turn) + (earliest[1] < turn) + (earliest[2] < turn);
}

/* Whether a number of `a` is one of `b`, plus `step`. */
static bool echoes(const MgNumbers *a, const MgNumbers *b, uint16_t step)
{
    bool does = false;
    for (uint16_t i = 0; i < a->count; i++) {
        for (uint16_t j = 0; j < b->count; j++)
            does |= a->digests[i] == (b->digests[j] + step) % MG_N_DIGESTS;
    }
    return does;
}

/* When the connection of the call that is made now got its last reply, or 0. */
static MgTurnId find_release(const MgServerMoment *scene)
{
    const MgExchange *own = get_exchange(scene, get_now(scene)->exchange);
    const MgTurnId reply =
        own->is_served || own->previous == MG_NONE ? 0 : get_exchange(scene, own->previous)->answer;
    return reply < scene->now ? reply : 0;
}

/* A request that waits for a pool cannot go on before it is handed a connection. */
static void find_timing(const MgServerMoment *scene, MgProspect *prospect)
{
    const MgRequestStanding *standing = &prospect->standing;
    const bool is_waiting = standing->ready > scene->now;
    const MgTurnId own =
        is_waiting ? get_exchange(scene, standing->last)->question : standing->ready;
    const MgTurnId since = is_waiting ? own : MAX(own, find_release(scene));
    const bool has_moved =
        mg_exchanges_get_turn(scene->exchanges, own)->caller != get_now(scene)->caller;
    const bool is_by_another =
        mg_exchanges_get_turn(scene->exchanges, since)->caller != get_now(scene)->caller;
    const MgReadCounts *then = &scene->reads[since];
    const MgReadCounts *now = &scene->reads[scene->now];
    const uint32_t n_reads =
        is_by_another ? now->in_process - then->in_process : now->in_thread - then->in_thread;
    prospect->clues[MG_CLUE_HANDED] = since != own;
    prospect->clues[MG_CLUE_THREAD] = has_moved;
    prospect->clues[MG_CLUE_DELAY] =
        is_waiting     ? 0
        : n_reads == 0 ? 1
                       : (uint8_t)MIN(1 + g_bit_storage(n_reads), MG_N_CLUE_VALUES - 1);
}

/* Among many waiting requests of one route, that which is answered soonest is the likeliest to have
 * begun. Only a first move has this clue, so that every request pays for it once. */
static uint8_t find_due(const MgServerMoment *scene, const MgExchange *request)
{
    if (request->answer == MG_NONE)
        return MG_N_CLUE_VALUES - 1;
    const MgTurnId since = request->answer == scene->now ? request->question : scene->now;
    const uint32_t n_reads =
        scene->reads[request->answer].in_process - scene->reads[since].in_process;
    return n_reads == 0 ? 0 : (uint8_t)MIN(g_bit_storage(n_reads), MG_N_CLUE_VALUES - 1);
}

static void consider(const MgServerMoment *scene, uint32_t slot, MgRequestStanding standing,
                     MgProspect *prospect)
{
    const MgExchange *request = get_exchange(scene, scene->open[slot]);
    const MgExchange *own = get_exchange(scene, get_now(scene)->exchange);
    const MgExchange *last = standing.last != MG_NONE ? get_exchange(scene, standing.last) : NULL;
    const MgNumbers *numbers = own->is_served ? &own->answered : &own->asked;
    *prospect =
        (MgProspect){standing,
                     {request->name, standing.n_calls, last != NULL ? last->name : MG_NO_CALL,
                      own->is_served ? MG_NO_CALL : own->name}};
    uint8_t *clues = prospect->clues;
    find_timing(scene, prospect);
    clues[MG_CLUE_CONNECTION] = last == NULL || own->is_served ? 2 : last->end != own->end;
    clues[MG_CLUE_ECHOES_REQUEST] = echoes(numbers, &request->asked, 0);
    clues[MG_CLUE_ECHOES_CALL] =
        last != NULL && (echoes(numbers, &last->asked, 0) || echoes(numbers, &last->answered, 0) ||
                         (last->name == own->name && echoes(numbers, &last->asked, 1)));
    clues[MG_CLUE_DUE] = last == NULL && scene->looks_ahead ? find_due(scene, request) : MG_NO_CLUE;
    prospect->table = mg_habits_get_clues(scene->habits, prospect->move);
    prospect->weight = mg_habits_weigh(scene->habits, prospect->move);
    prospect->weight += (scene->strictness - 1) * MAX(prospect->weight, RARE_MOVE);
    for (MgClue clue = 0; clue < MG_N_CLUES; clue++) {
        if ((clue < MG_CLUE_OVERTAKES || clue > MG_CLUE_OVERTAKEN) && clues[clue] != MG_NO_CLUE)
            prospect->weight += prospect->table->values[clue][clues[clue]];
    }
    prospect->weight += own->answer > request->answer ? UNAWAITED : 0;
}

float mg_theory_weigh(const MgTheory *theory, const MgServerMoment *scene,
                      const MgQueueHeads *heads, uint32_t slot, MgProspect *prospect)
{
    const MgRequestStanding standing = theory->standings[slot];
    if (prospect->table == NULL || memcmp(&standing, &prospect->standing, sizeof standing) != 0)
        consider(scene, slot, standing, prospect);
    uint8_t *clues = prospect->clues;
    /* The request that was just read has no turn to wait for. */
    const bool is_prompt = clues[MG_CLUE_DELAY] == 1 && clues[MG_CLUE_HANDED] == 0;
    clues[MG_CLUE_OVERTAKES] =
        is_prompt ? MG_NO_CLUE : count_earlier(heads->ready[2], standing.ready);
    clues[MG_CLUE_OVERTAKES_ALIKE] =
        is_prompt ? MG_NO_CLUE : count_earlier(heads->ready[standing.n_calls > 0], standing.ready);
    clues[MG_CLUE_OVERTAKEN] = standing.ready < theory->last_ready;
    float weight = prospect->weight;
    for (MgClue clue = MG_CLUE_OVERTAKES; clue <= MG_CLUE_OVERTAKEN; clue++)
        weight += clues[clue] != MG_NO_CLUE ? prospect->table->values[clue][clues[clue]] : 0;
    return weight;
}

static uint64_t digest(MgExchangeId request, MgExchangeId last, uint32_t n_calls)
{
    const uint64_t mixed =
        (mg_pair_key(request, last) + ((uint64_t)n_calls << 52)) * UINT64_C(0x9E3779B97F4A7C15);
    return n_calls > 0 ? (mixed ^ mixed >> 31) * UINT64_C(0xBF58476D1CE4E5B9) : 0;
}

uint64_t mg_theory_foresee(const MgTheory *theory, const MgServerMoment *scene, uint32_t slot)
{
    const MgRequestStanding *standing = &theory->standings[slot];
    const MgTurn *now = get_now(scene);
    return theory->digest ^ digest(scene->open[slot], standing->last, standing->n_calls) ^
           (now->sort == MG_TURN_CALL
                ? digest(scene->open[slot], now->exchange, standing->n_calls + 1)
                : 0);
}

void mg_theory_give(MgTheory *theory, const MgServerMoment *scene, uint32_t slot)
{
    MgRequestStanding *standing = &theory->standings[slot];
    const MgTurn *now = get_now(scene);
    theory->digest = mg_theory_foresee(theory, scene, slot);
    if (standing->ready < scene->now)
        theory->last_ready = standing->ready;
    if (now->sort == MG_TURN_CALL)
        *standing =
            (MgRequestStanding){now->exchange, standing->n_calls + 1,
                                MAX(standing->ready, get_exchange(scene, now->exchange)->answer)};
    else
        *standing = theory->standings[scene->n_open - 1];
}
