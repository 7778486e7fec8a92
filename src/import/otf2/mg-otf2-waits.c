#include "import/otf2/mg-otf2-waits.h"

#define NO_ROUND SIZE_MAX
/* A wait takes what seems to arrive up to this fraction of its length after it. */
#define LEEWAY 8
#define MAX_SHORT_WAITS 64

/* The waits of one round. */
typedef struct {
    const MgOtf2Wait *first;
    const MgOtf2Wait *last;
    MgResourceId process;
    size_t n_receives; /* that they complete */
    size_t n_taken;
} Round;

typedef MG_VECTOR(Round) Rounds;

typedef struct {
    const MgOtf2LooseSend *send;
    MgTime since_meeting;
    size_t round; /* in its inbox, or NO_ROUND */
} Arrival;

typedef struct {
    MgTime delay;           /* from a send to its arrival, each by its own clock */
    const MgOtf2Wait *wait; /* of its latest message, or NULL */
} Sender;

/* What one process receives. */
typedef struct {
    Round *rounds;
    size_t n_rounds;
    Arrival *arrivals;
    size_t n_arrivals;
} Inbox;

void mg_otf2_waits_clear(MgOtf2Waits *waits)
{
    g_free(waits->waits.items);
    g_free(waits->postings.items);
    g_free(waits->sends.items);
    g_free(waits->meetings.items);
}

static int compare_waits(const void *first, const void *second, void *unused)
{
    MG_OTF2_ORDER_BY((const MgOtf2Wait *)first, (const MgOtf2Wait *)second, end.resource);
    return 0;
}

static int compare_postings(const void *first, const void *second, void *unused)
{
    const MgOtf2Posting *a = first;
    const MgOtf2Posting *b = second;
    MG_OTF2_ORDER_BY(a, b, thread);
    MG_OTF2_ORDER_BY(a, b, round);
    return 0;
}

/* A thread's postings, as its rounds go by. */
typedef struct {
    const MgOtf2Posting *next;
    const MgOtf2Posting *end;
    size_t n_open;
    uint32_t era;            /* moves on whenever none is open */
    MgIntMap era_by_request; /* of its last posting */
} Postings;

static bool is_due(const Postings *postings, const MgOtf2Posting *posting, MgResourceId thread,
                   uint32_t round)
{
    return posting < postings->end && posting->thread == thread && posting->round <= round;
}

/* A test may fail, so only a request that is posted again shows what it completed. */
static size_t count_receives(Postings *postings, const Round *round, bool is_last)
{
    const MgResourceId thread = round->first->end.resource;
    while (postings->next < postings->end && postings->next->thread < thread)
        postings->next++;
    for (; is_due(postings, postings->next, thread, round->first->round); postings->next++) {
        mg_int_map_set(&postings->era_by_request, postings->next->request, postings->era);
        postings->n_open++;
    }
    size_t n_reposted = 0;
    for (const MgOtf2Posting *at = postings->next;
         is_due(postings, at, thread, round->first->round + 1); at++)
        n_reposted += mg_int_map_get(&postings->era_by_request, at->request) == postings->era;
    size_t n_awaited = 0;
    for (const MgOtf2Wait *wait = round->first; wait <= round->last; wait++) {
        const bool takes_all =
            wait->role == MG_OTF2_WAIT_ALL || (is_last && wait->role != MG_OTF2_WAIT_ONE);
        n_awaited = takes_all ? postings->n_open : n_awaited + (wait->role != MG_OTF2_TEST);
    }
    const size_t count = MIN(postings->n_open, MAX(n_awaited, n_reposted));
    postings->n_open = is_last ? 0 : postings->n_open - count;
    postings->era += postings->n_open == 0;
    return count;
}

static int compare_rounds(const void *first, const void *second, void *unused)
{
    const Round *a = first;
    const Round *b = second;
    MG_OTF2_ORDER_BY(a, b, process);
    MG_OTF2_ORDER_BY(a, b, last->end.time);
    return 0;
}

static Rounds list_rounds(MgOtf2Waits *waits, const MgBuilder *builder)
{
    g_qsort_with_data(waits->waits.items, (int)waits->waits.length, sizeof(MgOtf2Wait),
                      compare_waits, NULL);
    g_qsort_with_data(waits->postings.items, (int)waits->postings.length, sizeof(MgOtf2Posting),
                      compare_postings, NULL);
    Rounds rounds = {0};
    Postings postings = {waits->postings.items, waits->postings.items + waits->postings.length};
    const MgOtf2Wait *end = waits->waits.items + waits->waits.length;
    for (const MgOtf2Wait *wait = waits->waits.items; wait < end;) {
        const MgResourceId thread = wait->end.resource;
        Round round = {wait, wait, mg_builder_get_parent(builder, thread)};
        while (++wait < end && wait->end.resource == thread && wait->round == round.first->round)
            round.last = wait;
        round.n_receives =
            count_receives(&postings, &round, wait == end || wait->end.resource != thread);
        if (round.n_receives > 0)
            mg_vector_push(&rounds, round);
    }
    mg_int_map_clear(&postings.era_by_request);
    g_qsort_with_data(rounds.items, (int)rounds.length, sizeof(Round), compare_rounds, NULL);
    return rounds;
}

static int compare_times(const void *first, const void *second, void *unused)
{
    const Arrival *a = first;
    const Arrival *b = second;
    MG_OTF2_ORDER_BY(a, b, send->receiver);
    MG_OTF2_ORDER_BY(a, b, since_meeting);
    return 0;
}

static int compare_senders_rounds(const void *first, const void *second, void *unused)
{
    MG_OTF2_ORDER_BY((const Arrival *)first, (const Arrival *)second, send->round);
    return compare_times(first, second, NULL);
}

static int compare_numbers(const void *first, const void *second, void *unused)
{
    MG_OTF2_ORDER_BY((const Arrival *)first, (const Arrival *)second, send->number);
    return compare_senders_rounds(first, second, NULL);
}

static void start_over(const Inbox *inbox, GCompareDataFunc compare)
{
    g_qsort_with_data(inbox->arrivals, (int)inbox->n_arrivals, sizeof(Arrival), compare, NULL);
    for (size_t i = 0; i < inbox->n_arrivals; i++)
        inbox->arrivals[i].round = NO_ROUND;
    for (size_t i = 0; i < inbox->n_rounds; i++)
        inbox->rounds[i].n_taken = 0;
}

/* Ranks that run the same loop receive in the round in which the other sent. A round may have
 * room to spare, since a receive from MPI_PROC_NULL is posted like any other. */
static bool share_by_round(const Inbox *inbox)
{
    start_over(inbox, compare_senders_rounds);
    for (size_t i = 0, at = 0; i < inbox->n_arrivals; i++) {
        const uint32_t sent_in = inbox->arrivals[i].send->round;
        while (at + 1 < inbox->n_rounds && inbox->rounds[at].first->round < sent_in)
            at++;
        Round *round = &inbox->rounds[at];
        if (round->first->round != sent_in || round->n_taken++ == round->n_receives)
            return false;
        inbox->arrivals[i].round = at;
    }
    return true;
}

static size_t count_room(const Inbox *inbox)
{
    size_t count = 0;
    for (size_t i = 0; i < inbox->n_rounds; i++)
        count += inbox->rounds[i].n_receives;
    return count;
}

/* Where all channels carry as many messages, each step takes one from each. */
static bool share_by_turns(const Inbox *inbox)
{
    const size_t n_steps = inbox->arrivals[0].send->n_on_channel;
    const size_t room = count_room(inbox);
    for (size_t i = 0; i < inbox->n_arrivals; i++) {
        if (inbox->arrivals[i].send->n_on_channel != n_steps)
            return false;
    }
    if (room < inbox->n_arrivals || room % n_steps != 0)
        return false;
    start_over(inbox, compare_numbers);
    const size_t n_channels = inbox->n_arrivals / n_steps;
    for (size_t i = 0, at = 0, n_before = 0; i < inbox->n_arrivals; i++) {
        const size_t receive = i / n_channels * (room / n_steps) + i % n_channels;
        while (n_before + inbox->rounds[at].n_receives <= receive)
            n_before += inbox->rounds[at++].n_receives;
        inbox->arrivals[i].round = at;
    }
    return true;
}

/* First come, first served. Only with room to spare is a round passed over for ending too early. */
static void share_by_time(const Inbox *inbox, MgTime meeting)
{
    start_over(inbox, compare_times);
    size_t room = count_room(inbox);
    for (size_t i = 0, at = 0; i < inbox->n_arrivals && at < inbox->n_rounds;) {
        Round *round = &inbox->rounds[at];
        const bool is_early = round->last->end.time - meeting < inbox->arrivals[i].since_meeting;
        if (!is_early || room <= inbox->n_arrivals - i)
            inbox->arrivals[i++].round = at;
        room--;
        at += ++round->n_taken == round->n_receives;
    }
}

static MgTime get_meeting(const MgOtf2Waits *waits, MgResourceId process)
{
    const bool has_met =
        process < waits->meetings.length && waits->meetings.items[process] != MG_TIME_MAX;
    return has_met ? waits->meetings.items[process] : 0;
}

/* Whether some message would be received more than a round before it is sent. */
static bool defies_clocks(const Inbox *inbox, MgTime meeting)
{
    for (size_t i = 0; i < inbox->n_arrivals; i++) {
        const size_t later = inbox->arrivals[i].round + 2;
        if (later < inbox->n_rounds &&
            inbox->rounds[later].last->end.time - meeting < inbox->arrivals[i].since_meeting)
            return true;
    }
    return false;
}

static void share(const MgOtf2Waits *waits, const Inbox *inbox)
{
    const MgResourceId process = inbox->rounds[0].process;
    const MgTime meeting = get_meeting(waits, process);
    if (!share_by_round(inbox) &&
        (!share_by_turns(inbox) || (meeting != 0 && defies_clocks(inbox, meeting))))
        share_by_time(inbox, meeting);
}

/* The first wait of the round that lasts until `arrival`. */
static const MgOtf2Wait *choose_wait(const Round *round, MgTime arrival)
{
    const MgOtf2Wait *low = round->first;
    for (const MgOtf2Wait *high = round->last; low < high;) {
        const MgOtf2Wait *middle = low + (high - low) / 2;
        if (middle->end.time < arrival)
            low = middle + 1;
        else
            high = middle;
    }
    /* The estimate is late by the short waits that follow the long one. */
    const MgOtf2Wait *chosen = low;
    for (ptrdiff_t back = 1; back <= MIN(low - round->first, MAX_SHORT_WAITS); back++) {
        const MgOtf2Wait *wait = low - back;
        if (arrival - wait->end.time <= (wait->end.time - wait->start) / LEEWAY)
            chosen = wait;
    }
    return chosen;
}

/* The least time from a send to the end of its round, by the two clocks, is the best estimate of
 * how long that sender's messages take. */
static size_t link_inbox(const Inbox *inbox, MgOtf2Linker linker)
{
    g_auto(MgIntMap) numbers = {0};
    g_autofree Sender *senders = g_new0(Sender, inbox->n_arrivals);
    const Arrival *end = inbox->arrivals + inbox->n_arrivals;
    for (const Arrival *at = inbox->arrivals; at < end; at++) {
        if (at->round == NO_ROUND)
            continue;
        const MgOtf2Point sent = at->send->point;
        const MgTime delay = inbox->rounds[at->round].last->end.time - sent.time;
        const bool is_new = mg_int_map_get(&numbers, sent.resource) == MG_NONE;
        if (is_new)
            mg_int_map_set(&numbers, sent.resource, (uint32_t)numbers.length);
        MgTime *least = &senders[mg_int_map_get(&numbers, sent.resource)].delay;
        *least = is_new ? delay : MIN(*least, delay);
    }
    size_t count = 0;
    for (const Arrival *at = inbox->arrivals; at < end; at++) {
        if (at->round == NO_ROUND)
            continue;
        const MgOtf2Point sent = at->send->point;
        const Round *round = &inbox->rounds[at->round];
        Sender *sender = &senders[mg_int_map_get(&numbers, sent.resource)];
        const MgOtf2Wait *wait = choose_wait(round, sent.time + sender->delay);
        const bool is_taken = sender->wait != NULL && sender->wait >= wait &&
                              sender->wait < round->last && sender->wait->role == MG_OTF2_WAIT_ONE;
        sender->wait = is_taken ? sender->wait + 1 : wait;
        mg_otf2_link(linker, sent, sender->wait->end, at->send->fields);
        count++;
    }
    return count;
}

size_t mg_otf2_waits_link(MgOtf2Waits *waits, MgOtf2Linker linker)
{
    const size_t n_sends = waits->sends.length;
    if (n_sends == 0 || waits->postings.length == 0 || waits->waits.length == 0)
        return 0;
    const Rounds rounds = list_rounds(waits, linker.builder);
    g_autofree Arrival *arrivals = g_new(Arrival, n_sends);
    for (size_t i = 0; i < n_sends; i++) {
        const MgOtf2LooseSend *send = &waits->sends.items[i];
        const MgResourceId sender = mg_builder_get_parent(linker.builder, send->point.resource);
        arrivals[i] = (Arrival){send, send->point.time - get_meeting(waits, sender)};
    }
    g_qsort_with_data(arrivals, (int)n_sends, sizeof *arrivals, compare_times, NULL);
    size_t n_linked = 0;
    for (size_t round = 0, next = 0; round < rounds.length;) {
        const MgResourceId process = rounds.items[round].process;
        while (next < n_sends && arrivals[next].send->receiver < process)
            next++;
        Inbox inbox = {&rounds.items[round], 0, &arrivals[next], 0};
        for (; round < rounds.length && rounds.items[round].process == process; round++)
            inbox.n_rounds++;
        for (; next < n_sends && arrivals[next].send->receiver == process; next++)
            inbox.n_arrivals++;
        if (inbox.n_arrivals > 0) {
            share(waits, &inbox);
            n_linked += link_inbox(&inbox, linker);
        }
    }
    g_free(rounds.items);
    return n_linked;
}
