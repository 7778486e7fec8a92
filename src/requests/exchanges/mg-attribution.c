/* Which request each call of a server was made for. Nothing in a trace says so outright: an event
 * loop serves many in one thread, and a pool hands a connection from one to the next. So a beam
 * search finds the likeliest attribution under the server's habits, the habits are counted again
 * from that attribution, and so on until nothing changes. */
#include "requests/exchanges/mg-theories.h"

#include <math.h>
#include <stdlib.h>

#define MAX_THEORIES 96
/* With many requests open, fewer theories are kept, so that a call costs about this many weighings.
 */
#define WEIGHINGS 2048
/* Logs of chances: below the best theory at which one is dropped; that a call is for no request;
 * and of the lead below which a choice is a guess. */
#define BEAM 16
#define FOR_NOBODY (-26)
#define SURE_LEAD 2.3F
#define MANY_GUESSES 0.02 /* of the turns */
#define MAX_ROUNDS 4
#define FIRST_STRICTNESS 4
#define STRICTNESS 2
#define TURNS_TO_LEARN_FROM 12000
#define MAX_CHOICES (1 << 20)
/* A number is no clue if more than this share of all exchanges ask with it. */
#define COMMON_SHARE 0.04
#define COMMON_COUNT 12

typedef struct {
    uint32_t earlier; /* or MG_NONE */
    MgExchangeId call;
    MgExchangeId request;
} CallChoice;

typedef struct {
    double weight;
    uint32_t theory;
    uint32_t slot; /* or MG_NONE */
} Branch;

typedef struct {
    MgExchanges *exchanges;
    MgServerMoment scene;
    MgTheory *theories; /* the best first */
    MgTheory *spares;
    uint32_t n_theories;
    MG_VECTOR(CallChoice) choices;
    MG_VECTOR(Branch) branches;
    MgProspect prospects[MG_MAX_OPEN];
    size_t n_changes;
    size_t n_guesses; /* these two are of the last retracing */
    double regularity;
} Beam;

static int compare_branches(const void *first, const void *second)
{
    const Branch *a = first;
    const Branch *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->theory != b->theory ? (a->theory < b->theory ? -1 : 1)
                                  : (a->slot > b->slot) - (a->slot < b->slot);
}

/* Takes the best theory for the truth so far. */
static void commit(Beam *beam)
{
    for (uint32_t at = beam->theories[0].choice; at != MG_NONE;
         at = beam->choices.items[at].earlier) {
        MgExchange *call = &beam->exchanges->list.items[beam->choices.items[at].call];
        beam->n_changes += call->parent != beam->choices.items[at].request;
        call->parent = beam->choices.items[at].request;
    }
    beam->theories[0].choice = MG_NONE;
    beam->choices.length = 0;
    beam->n_theories = 1;
}

static uint32_t find_slot(const MgServerMoment *scene, MgExchangeId request)
{
    for (uint32_t slot = 0; slot < scene->n_open; slot++) {
        if (scene->open[slot] == request)
            return slot;
    }
    return MG_NONE;
}

static void open_request(Beam *beam, MgExchangeId request)
{
    MgServerMoment *scene = &beam->scene;
    uint32_t slot = scene->n_open % MG_MAX_OPEN;
    for (uint32_t other = 1; other < MG_MAX_OPEN && scene->n_open == MG_MAX_OPEN; other++)
        slot = scene->open[other] < scene->open[slot] ? other : slot;
    scene->n_open = MIN(scene->n_open + 1, MG_MAX_OPEN);
    scene->open[slot] = request;
    for (uint32_t i = 0; i < beam->n_theories; i++)
        beam->theories[i].standings[slot] = (MgRequestStanding){MG_NONE, 0, scene->now};
}

/* `only` is the slot of an answer, or MG_NONE for a call. */
static void list_branches(Beam *beam, uint32_t only)
{
    const MgServerMoment *scene = &beam->scene;
    double best = -INFINITY;
    beam->branches.length = 0;
    for (uint32_t i = 0; i < beam->n_theories; i++) {
        const MgTheory *theory = &beam->theories[i];
        const MgQueueHeads heads = mg_theory_find_heads(theory, scene);
        const uint32_t end = only != MG_NONE ? only + 1 : scene->n_open + 1;
        for (uint32_t slot = only != MG_NONE ? only : 0; slot < end; slot++) {
            const bool is_request = slot < scene->n_open;
            const double weight =
                theory->weight +
                (is_request ? mg_theory_weigh(theory, scene, &heads, slot, &beam->prospects[slot])
                            : FOR_NOBODY);
            best = MAX(best, weight);
            if (weight >= best - BEAM)
                mg_vector_push(&beam->branches, (Branch){weight, i, is_request ? slot : MG_NONE});
        }
    }
    qsort(beam->branches.items, beam->branches.length, sizeof(Branch), compare_branches);
}

/* Of theories that leave the open requests alike, only the best can win. */
static void branch_out(Beam *beam, const MgTurn *turn, uint32_t only)
{
    const MgServerMoment *scene = &beam->scene;
    const uint32_t most = MIN(WEIGHINGS / MAX(scene->n_open, 1), MAX_THEORIES);
    uint32_t count = 0;
    list_branches(beam, only);
    for (size_t i = 0; i < beam->branches.length && count < most; i++) {
        const Branch *branch = &beam->branches.items[i];
        const MgTheory *old = &beam->theories[branch->theory];
        const uint64_t digest =
            branch->slot != MG_NONE ? mg_theory_foresee(old, scene, branch->slot) : old->digest;
        bool is_new = branch->weight >= beam->branches.items[0].weight - BEAM;
        for (uint32_t other = 0; other < count && is_new; other++)
            is_new = beam->spares[other].digest != digest;
        if (!is_new)
            continue;
        MgTheory *fresh = &beam->spares[count++];
        memcpy(fresh, old,
               offsetof(MgTheory, standings) + scene->n_open * sizeof(MgRequestStanding));
        fresh->weight = branch->weight;
        if (branch->slot != MG_NONE)
            mg_theory_give(fresh, scene, branch->slot);
        if (only != MG_NONE)
            continue;
        fresh->choice = (uint32_t)beam->choices.length;
        mg_vector_push(&beam->choices,
                       (CallChoice){old->choice, turn->exchange,
                                    branch->slot != MG_NONE ? scene->open[branch->slot] : MG_NONE});
    }
    MgTheory *used = beam->theories;
    beam->theories = beam->spares;
    beam->spares = used;
    beam->n_theories = count;
    if (beam->choices.length > MAX_CHOICES)
        commit(beam);
}

/* Follows the attribution as it stands, to count habits and to see which choices were close. */
static void retrace(Beam *beam, const MgTurn *turn, uint32_t only, MgHabits *habits)
{
    const MgServerMoment *scene = &beam->scene;
    MgExchange *exchange = &beam->exchanges->list.items[turn->exchange];
    const uint32_t own = only != MG_NONE ? only : find_slot(scene, exchange->parent);
    if (own == MG_NONE) {
        beam->regularity += FOR_NOBODY;
        return;
    }
    const MgQueueHeads heads = mg_theory_find_heads(beam->theories, scene);
    const float weight = mg_theory_weigh(beam->theories, scene, &heads, own, &beam->prospects[own]);
    mg_habits_observe(habits, beam->prospects[own].move, beam->prospects[own].clues);
    beam->regularity += mg_habits_weigh(scene->habits, beam->prospects[own].move);
    exchange->is_guess = false;
    for (uint32_t slot = 0; slot < scene->n_open && only == MG_NONE; slot++)
        exchange->is_guess |=
            slot != own && mg_theory_weigh(beam->theories, scene, &heads, slot,
                                           &beam->prospects[slot]) > weight - SURE_LEAD;
    beam->n_guesses += exchange->is_guess;
    mg_theory_give(beam->theories, scene, own);
}

/* It searches, or with `habits` it retraces. */
static void follow(Beam *beam, const MgTurnId *turns, size_t count, MgHabits *habits,
                   const MgProgress *progress)
{
    MgServerMoment *scene = &beam->scene;
    scene->n_open = 0;
    beam->n_guesses = 0;
    beam->regularity = 0;
    beam->n_theories = 1;
    beam->theories[0] = (MgTheory){.choice = MG_NONE};
    for (size_t i = 0; i < count && !mg_progress_is_cancelled(progress); i++) {
        const MgTurn *turn = mg_exchanges_get_turn(beam->exchanges, scene->now = turns[i]);
        const uint32_t only =
            turn->sort == MG_TURN_ANSWER ? find_slot(scene, turn->exchange) : MG_NONE;
        for (uint32_t slot = 0; slot < scene->n_open; slot++)
            beam->prospects[slot].table = NULL;
        if (turn->sort == MG_TURN_ARRIVAL)
            open_request(beam, turn->exchange);
        else if (turn->sort == MG_TURN_ANSWER && only == MG_NONE)
            continue;
        else if (habits != NULL)
            retrace(beam, turn, only, habits);
        else
            branch_out(beam, turn, only);
        if (only != MG_NONE)
            scene->open[only] = scene->open[--scene->n_open];
    }
    commit(beam);
}

static void repeat_until_stable(Beam *beam, const MgTurnId *turns, size_t count, MgHabits *habits,
                                const MgProgress *progress)
{
    for (int round = 0; round < MAX_ROUNDS && (round == 0 || beam->n_changes > 0); round++) {
        MgHabits counted = {0};
        beam->n_changes = 0;
        follow(beam, turns, count, NULL, progress);
        follow(beam, turns, count, &counted, progress);
        mg_habits_settle(&counted);
        mg_habits_clear(habits);
        *habits = counted;
    }
}

/* Wrong attributions teach the habits that confirm them, such as a call that a route never makes.
 * So unusual moves count as rarer than they are, and most of all in the first rounds. Returns the
 * log of the chance of all the moves, and leaves their habits in `habits`. */
static double learn(Beam *beam, const MgTurnId *turns, size_t count, MgHabits *habits,
                    const MgProgress *progress)
{
    mg_habits_settle(habits);
    beam->scene.habits = habits;
    beam->scene.strictness = FIRST_STRICTNESS;
    repeat_until_stable(beam, turns, count, habits, progress);
    beam->scene.strictness = STRICTNESS;
    repeat_until_stable(beam, turns, count, habits, progress);
    return beam->regularity;
}

/* Where many alike requests wait, the beam cannot try each, and learns false habits unless it looks
 * ahead. But that is unfair to slow requests. So the way that finds more regular habits is taken.
 */
static void attribute_process(Beam *beam, const MgTurnId *turns, size_t count,
                              const MgProgress *progress)
{
    const size_t n_first = MIN(count, TURNS_TO_LEARN_FROM);
    g_auto(MgHabits) plain = {0};
    g_auto(MgHabits) ahead = {0};
    g_auto(MgHabits) unused = {0};
    beam->scene.looks_ahead = false;
    const double regularity = learn(beam, turns, n_first, &plain, progress);
    if ((double)beam->n_guesses > MANY_GUESSES * (double)n_first) {
        beam->scene.looks_ahead = true;
        beam->scene.looks_ahead = learn(beam, turns, n_first, &ahead, progress) > regularity;
    } else if (n_first == count) {
        return;
    }
    beam->scene.habits = beam->scene.looks_ahead ? &ahead : &plain;
    follow(beam, turns, count, NULL, progress);
    follow(beam, turns, count, &unused, progress);
}

static void keep_rare(MgNumbers *numbers, const uint32_t *uses, double most)
{
    const MgNumbers all = *numbers;
    numbers->count = 0;
    for (uint16_t i = 0; i < all.count; i++) {
        if (uses[all.digests[i]] <= most)
            numbers->digests[numbers->count++] = all.digests[i];
    }
}

static void drop_common_numbers(MgExchanges *exchanges)
{
    uint32_t uses[MG_N_DIGESTS] = {0};
    MgExchange *end = exchanges->list.items + exchanges->list.length;
    for (const MgExchange *exchange = exchanges->list.items; exchange < end; exchange++) {
        for (uint16_t i = 0; i < exchange->asked.count; i++)
            uses[exchange->asked.digests[i]]++;
    }
    const double most = MAX(COMMON_COUNT, COMMON_SHARE * (double)exchanges->list.length);
    for (MgExchange *exchange = exchanges->list.items; exchange < end; exchange++) {
        keep_rare(&exchange->asked, uses, most);
        keep_rare(&exchange->answered, uses, most);
    }
}

typedef struct {
    MG_VECTOR(MgTurnId) turns; /* its arrivals, calls and answers */
    uint32_t n_reads;
    bool serves;
    bool calls;
} ProcessTurns;

void mg_exchanges_attribute(MgExchanges *exchanges, MgProgress *progress)
{
    const MgSystemCalls *calls = exchanges->requests->calls;
    g_autofree MgReadCounts *reads = g_new0(MgReadCounts, exchanges->turns.length + 1);
    g_autofree uint32_t *thread_reads = g_new0(uint32_t, calls->callers.length + 1);
    g_autofree ProcessTurns *processes = g_new0(ProcessTurns, calls->trace->n_resources);
    drop_common_numbers(exchanges);
    for (MgTurnId id = 0; id < exchanges->turns.length; id++) {
        const MgTurn *turn = mg_exchanges_get_turn(exchanges, id);
        ProcessTurns *process = &processes[mg_exchanges_get_process(exchanges, id)];
        const bool is_read = (turn->sort == MG_TURN_ARRIVAL || turn->sort == MG_TURN_REPLY) &&
                             (id == 0 || turn[-1].call != turn->call);
        reads[id] =
            (MgReadCounts){thread_reads[turn->caller] += is_read, process->n_reads += is_read};
        if (turn->sort > MG_TURN_CALL)
            continue;
        const MgExchange *exchange = &exchanges->list.items[turn->exchange];
        if (exchange->is_served ? exchange->name == 0 : exchange->answer == MG_NONE)
            continue;
        mg_vector_push(&process->turns, id);
        *(exchange->is_served ? &process->serves : &process->calls) = true;
    }
    g_autofree MgTheory *theories = g_new(MgTheory, 2 * (size_t)MAX_THEORIES);
    g_autofree Beam *beam = g_new(Beam, 1);
    *beam = (Beam){exchanges, {exchanges, reads}, theories, theories + MAX_THEORIES};
    mg_vector_reserve(&beam->branches, 1);
    mg_vector_reserve(&beam->choices, 1);
    for (ProcessTurns *process = processes; process < processes + calls->trace->n_resources;
         process++) {
        if (process->serves && process->calls)
            attribute_process(beam, process->turns.items, process->turns.length, progress);
        g_free(process->turns.items);
    }
    g_free(beam->choices.items);
    g_free(beam->branches.items);
}
