/* A thread that acts on each message as it reads it works for the request of its last read. One
 * that reads all that is ready and then runs its tasks works for the request of its next write. */
#include "requests/exchanges/mg-stints.h"

/* The share of rounds with several reads in which a write comes between two, in an eager thread. */
#define EAGER_SHARE 0.15

typedef struct {
    uint32_t n_reads; /* these three are of the round since its last poll */
    bool has_written;
    bool has_alternated;
    size_t n_rounds;
    size_t n_alternating;
    MgExchangeId reader; /* the request of its last read, or MG_NONE */
} Manner;

static void study(Manner *manner, const MgTurn *turn)
{
    if (turn->sort == MG_TURN_POLL) {
        manner->n_rounds += manner->n_reads > 1;
        manner->n_alternating += manner->has_alternated;
        manner->n_reads = 0;
        manner->has_written = manner->has_alternated = false;
    } else if (turn->sort == MG_TURN_ARRIVAL || turn->sort == MG_TURN_REPLY) {
        manner->has_alternated |= manner->has_written;
        manner->n_reads++;
    } else if (!turn->is_input) {
        manner->has_written = manner->n_reads > 0;
    }
}

static void extend(MgStints *stints, MgTime start, MgTime end, MgExchangeId owner, bool is_poll)
{
    MgStint *last = stints->list.length > 0 ? &mg_vector_last(&stints->list) : NULL;
    start = last != NULL ? last->end : start;
    if (end <= start)
        return;
    if (last != NULL && last->owner == owner && !last->is_poll && !is_poll)
        last->end = end;
    else
        mg_vector_push(&stints->list, (MgStint){start, end, owner, is_poll});
}

static void follow(const MgExchanges *exchanges, const MgTurn *turn, Manner *manner,
                   MgStints *stints)
{
    const MgExchange *exchange =
        turn->exchange != MG_NONE ? &exchanges->list.items[turn->exchange] : NULL;
    const MgExchangeId own = exchange == NULL      ? MG_NONE
                             : exchange->is_served ? turn->exchange
                                                   : exchange->parent;
    const bool is_eager = (double)manner->n_alternating >= EAGER_SHARE * (double)manner->n_rounds;
    extend(stints, 0, turn->start,
           is_eager && manner->reader != MG_NONE ? manner->reader
           : turn->is_input                      ? MG_NONE
                                                 : own,
           false);
    extend(stints, turn->start, turn->end, own, turn->sort == MG_TURN_POLL);
    stints->polls |= turn->sort == MG_TURN_POLL;
    /* The replies in one read are tasks that wait their turn. */
    const bool is_in_batch = turn > exchanges->turns.items && turn[-1].call == turn->call;
    if (turn->is_input || turn->sort == MG_TURN_POLL)
        manner->reader = is_in_batch ? MG_NONE : own;
    else if (turn->sort == MG_TURN_ANSWER && manner->reader == own)
        manner->reader = MG_NONE;
}

MgStints *mg_stints_new(const MgExchanges *exchanges)
{
    const size_t count = exchanges->requests->calls->callers.length;
    MgStints *threads = g_new0(MgStints, count + 1);
    g_autofree Manner *manners = g_new0(Manner, count + 1);
    const MgTurn *end = exchanges->turns.items + exchanges->turns.length;
    for (const MgTurn *turn = exchanges->turns.items; turn < end; turn++) {
        study(&manners[turn->caller], turn);
        manners[turn->caller].reader = MG_NONE;
    }
    for (const MgTurn *turn = exchanges->turns.items; turn < end; turn++)
        follow(exchanges, turn, &manners[turn->caller], &threads[turn->caller]);
    return threads;
}

void mg_stints_free(MgStints *threads, const MgExchanges *exchanges)
{
    for (size_t i = 0; i < exchanges->requests->calls->callers.length; i++)
        g_free(threads[i].list.items);
    g_free(threads);
}

size_t mg_stints_find(const MgStints *stints, MgTime time)
{
    size_t low = 0;
    for (size_t high = stints->list.length; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (stints->list.items[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
