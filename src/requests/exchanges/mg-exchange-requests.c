/* A request is a served exchange that no other led to. Its parts are its calls, and what the
 * servers of those called in turn. On its path, time that a thread gave to others is queueing. */
#include "requests/exchanges/mg-time-slices.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "requests/mg-part-maker.h"

#define MAX_TIERS 16
/* Of a longer run of stints in one wait, the middle counts as queueing without being looked at. */
#define MAX_STINTS 256
/* Where time is sliced, a task that is ready gets its turn within about this, in nanoseconds. */
#define LONGEST_TURN_WAIT 60000000

typedef struct {
    const MgExchanges *exchanges;
    MgRequests *requests;
    MgStints *threads;
    MgStints *time_slices; /* by process */
    MgPartMaker maker;
    MgExchangeId *first_calls; /* these two by exchange; MG_NONE ends a list */
    MgExchangeId *next_calls;
    MG_VECTOR(MgExchangeId) sources; /* by part */
    GString *name;
    uint32_t part; /* these three are of the stretches that are being added */
    size_t first_stretch;
    MgTime pool_wait_end;
} Assembler;

static const MgExchange *get(const Assembler *assembler, MgExchangeId id)
{
    return &assembler->exchanges->list.items[id];
}

static const MgTurn *get_question(const Assembler *assembler, MgExchangeId id)
{
    return mg_exchanges_get_turn(assembler->exchanges, get(assembler, id)->question);
}

/* Its question stands in for an answer that never came. */
static const MgTurn *get_answer(const Assembler *assembler, MgExchangeId id)
{
    const MgExchange *exchange = get(assembler, id);
    return mg_exchanges_get_turn(
        assembler->exchanges, exchange->answer != MG_NONE ? exchange->answer : exchange->question);
}

/* A thread that never polls has waited for the question inside its read. */
static MgTime get_start(const Assembler *assembler, MgExchangeId id)
{
    const MgTurn *question = get_question(assembler, id);
    return question->is_input && !assembler->threads[question->caller].polls ? question->end
                                                                             : question->start;
}

static MgStringId get_program(const Assembler *assembler, MgExchangeId id)
{
    const MgExchange *exchange = get(assembler, id);
    const MgExchangeId server = exchange->is_served ? id : exchange->peer;
    if (server != MG_NONE)
        return mg_requests_get_caller(assembler->requests, get_question(assembler, server)->caller)
            ->program;
    const bool has_backend = exchange->rule != NULL && exchange->rule->backend != NULL;
    return mg_strings_intern(&assembler->requests->calls->names,
                             mg_span(has_backend ? exchange->rule->backend : "backend"));
}

static uint32_t add_part(Assembler *assembler, MgExchangeId id, uint32_t parent)
{
    const MgExchange *exchange = get(assembler, id);
    const char *backend =
        exchange->rule != NULL && !exchange->is_served ? exchange->rule->backend : NULL;
    g_string_printf(assembler->name, "%s%s%s", backend != NULL ? backend : "",
                    backend != NULL ? " " : "",
                    exchange->name != 0 ? mg_requests_get_text(assembler->requests, exchange->name)
                    : exchange->is_handshake ? "handshake"
                                             : "call");
    const MgStringId name =
        mg_strings_intern(&assembler->requests->calls->names, mg_span(assembler->name->str));
    const MgTime start = get_start(assembler, id);
    mg_vector_push(&assembler->sources, id);
    return mg_part_maker_add(&assembler->maker, get_program(assembler, id), name,
                             (MgRequestPart){start, MAX(get_answer(assembler, id)->end, start),
                                             .parent = parent, get_question(assembler, id)->caller,
                                             exchange->text, .is_call = !exchange->is_served,
                                             exchange->has_failed, exchange->is_guess});
}

/* Commands that are sent together are one trip, and to pass a request on is none. */
static void add_tree(Assembler *assembler, MgExchangeId id, uint32_t parent, uint32_t tier)
{
    const uint32_t own = add_part(assembler, id, parent);
    MgCallId last_trip = MG_NONE;
    for (MgExchangeId at = assembler->first_calls[id]; at != MG_NONE;
         at = assembler->next_calls[at]) {
        const MgExchange *call = get(assembler, at);
        const uint32_t part = add_part(assembler, at, own);
        MgRequest *request = &mg_vector_last(&assembler->requests->list);
        const bool goes_on = call->peer != MG_NONE && assembler->first_calls[call->peer] != MG_NONE;
        request->n_backend_calls += !call->is_handshake &&
                                    get_question(assembler, at)->call != last_trip &&
                                    call->name != get(assembler, id)->name;
        request->is_guess |= call->is_guess;
        last_trip = get_question(assembler, at)->call;
        if (goes_on && tier < MAX_TIERS)
            add_tree(assembler, call->peer, part, tier + 1);
    }
}

static void add_request(Assembler *assembler, MgExchangeId id, MgTime from, MgTime to)
{
    MgRequests *requests = assembler->requests;
    const MgExchange *exchange = get(assembler, id);
    const bool has_client =
        exchange->peer != MG_NONE && get(assembler, exchange->peer)->answer != MG_NONE;
    const MgTime start = MIN(get_start(assembler, has_client ? exchange->peer : id),
                             get_question(assembler, id)->end);
    if (start < from || (to != 0 && start >= to))
        return;
    const uint32_t root = (uint32_t)requests->parts.length;
    mg_vector_push(&requests->list, (MgRequest){.has_client = has_client,
                                                exchange->answer == MG_NONE,
                                                .name = exchange->name,
                                                exchange->text,
                                                .has_failed = exchange->has_failed});
    add_tree(assembler, id, MG_NONE, 0);
    MgRequestPart *part = &requests->parts.items[root];
    part->start = start;
    part->end = MAX(get_answer(assembler, has_client ? exchange->peer : id)->end, start);
    for (size_t i = root; i < requests->parts.length && exchange->answer == MG_NONE; i++)
        part->end = MAX(part->end, requests->parts.items[i].end);
    mg_part_maker_end_request(&assembler->maker, root);
}

static void add_stretch(const Assembler *assembler, MgStretch stretch)
{
    MgRequests *requests = assembler->requests;
    stretch.part = assembler->part;
    if (stretch.start >= stretch.end)
        return;
    if (requests->stretches.length > assembler->first_stretch) {
        MgStretch *last = &mg_vector_last(&requests->stretches);
        if (last->part == stretch.part && last->spending == stretch.spending &&
            last->call == stretch.call) {
            last->end = stretch.end;
            return;
        }
    }
    mg_vector_push(&requests->stretches, stretch);
}

static void add_plain(const Assembler *assembler, MgCallerId caller, MgTime from, MgTime to,
                      MgSpending spending)
{
    add_stretch(assembler, (MgStretch){from, to, caller, MG_NONE, MG_NONE, spending});
}

/* A wait for a lock, or for a connection of a pool, is another request's doing. */
static void add_own(const MgStretch *stretch, void *data)
{
    const Assembler *assembler = data;
    const MgSystemCalls *calls = assembler->requests->calls;
    if (stretch->call != MG_NONE &&
        (stretch->start < assembler->pool_wait_end ||
         g_str_has_prefix(mg_system_calls_get_name(calls, calls->list.items[stretch->call].name),
                          "futex")))
        add_plain(assembler, stretch->caller, stretch->start, stretch->end, MG_SPENT_QUEUED);
    else
        add_stretch(assembler, *stretch);
}

static void add_slice(const Assembler *assembler, MgCallerId caller, MgTime from, MgTime to,
                      bool has_calls)
{
    MgRequests *requests = assembler->requests;
    const MgCaller *thread = mg_requests_get_caller(requests, caller);
    const MgCallId first = mg_caller_find_call(requests->calls, thread, from);
    mg_vector_push(&requests->slices,
                   (MgSlice){0, caller, from, to, first,
                             has_calls ? mg_caller_find_call(requests->calls, thread, to) : first});
}

/* The time of a served exchange between its calls, in the thread that then goes on with it. */
static void walk_server(Assembler *assembler, MgExchangeId id, MgCallerId caller, MgTime from,
                        MgTime to)
{
    const MgStints *stints = &assembler->threads[caller];
    const size_t first = mg_stints_find(stints, from);
    const size_t last = mg_stints_find(stints, to - 1);
    for (size_t i = first; i <= last && i < stints->list.length; i++) {
        if (i == first + MAX_STINTS / 2 && last - i > MAX_STINTS / 2)
            i = last - MAX_STINTS / 2;
        const MgStint *stint = &stints->list.items[i];
        const MgTime start = CLAMP(stint->start, from, to);
        const MgTime end = CLAMP(stint->end, start, to);
        if ((stint->owner != id && !stint->is_poll) || start == end)
            continue;
        add_plain(assembler, caller, from, start, MG_SPENT_QUEUED);
        mg_caller_walk(assembler->requests->calls, caller, start, end, add_own, assembler);
        if (!stint->is_poll)
            add_slice(assembler, caller, start, end, true);
        from = end;
    }
    add_plain(assembler, caller, from, to, MG_SPENT_QUEUED);
}

static const MgStints *get_time_slices(const Assembler *assembler, MgCallerId caller)
{
    return &assembler->time_slices[mg_requests_get_caller(assembler->requests, caller)->process];
}

/* Time slices are others' while a request waits for its turn. One that stays silent for longer,
 * and not for want of a connection, is among those that they go to. */
static void walk_sliced_server(Assembler *assembler, MgExchangeId id, MgCallerId caller,
                               MgTime from, MgTime to)
{
    const MgStints *slices = get_time_slices(assembler, caller);
    const bool computes = to - MAX(from, assembler->pool_wait_end) > LONGEST_TURN_WAIT;
    for (size_t i = mg_stints_find(slices, from);
         i < slices->list.length && slices->list.items[i].start < to; i++) {
        const MgTime start = MAX(slices->list.items[i].start, from);
        const MgTime end = MIN(slices->list.items[i].end, to);
        const MgTime turn = computes ? CLAMP(assembler->pool_wait_end, start, end) : end;
        walk_server(assembler, id, caller, from, start);
        add_plain(assembler, caller, start, turn, MG_SPENT_QUEUED);
        add_plain(assembler, caller, turn, end, MG_SPENT_COMPUTING);
        from = end;
    }
    walk_server(assembler, id, caller, from, to);
}

/* `next` is the call that ends the stretch, or MG_NONE. */
static void refine_served(Assembler *assembler, MgExchangeId id, const MgStretch *stretch,
                          MgExchangeId next)
{
    const MgExchangeId before = next != MG_NONE ? get(assembler, next)->previous : MG_NONE;
    const MgCallerId caller =
        (next != MG_NONE ? get_question(assembler, next) : get_answer(assembler, id))->caller;
    const MgTime start = CLAMP(get_start(assembler, id), stretch->start, stretch->end);
    const MgTime end =
        next != MG_NONE ? stretch->end : CLAMP(get_answer(assembler, id)->end, start, stretch->end);
    const bool was_taken = before != MG_NONE && get(assembler, before)->parent != id &&
                           get(assembler, before)->answer < get(assembler, next)->question;
    assembler->pool_wait_end = was_taken ? get_answer(assembler, before)->end : 0;
    add_plain(assembler, caller, stretch->start, start, MG_SPENT_QUEUED);
    walk_sliced_server(assembler, id, caller, start, end);
    add_plain(assembler, caller, end, stretch->end, MG_SPENT_QUEUED);
}

/* The last time slices before a reply is read may have kept it unread. */
static void await_among_slices(const Assembler *assembler, MgCallerId caller, MgTime from,
                               MgTime to)
{
    const MgStints *slices = get_time_slices(assembler, caller);
    const MgTime earliest = MAX(from, to - LONGEST_TURN_WAIT);
    for (size_t i = mg_stints_find(slices, earliest);
         i < slices->list.length && slices->list.items[i].start < to; i++) {
        const MgTime start = MAX(slices->list.items[i].start, earliest);
        add_plain(assembler, caller, from, start, MG_SPENT_BLOCKED);
        from = MIN(slices->list.items[i].end, to);
        add_plain(assembler, caller, start, from, MG_SPENT_QUEUED);
    }
    add_plain(assembler, caller, from, to, MG_SPENT_BLOCKED);
}

/* A call first waits for those before it on its connection. Its reply had not come by the last poll
 * but one before it was read; what the thread did for others since then may have kept it unread. */
static void refine_call(const Assembler *assembler, MgExchangeId id, const MgStretch *stretch)
{
    const MgExchange *call = get(assembler, id);
    const MgCallerId caller = get_answer(assembler, id)->caller;
    const MgStints *stints = &assembler->threads[caller];
    MgTime from = stretch->start;
    if (call->previous != MG_NONE && get(assembler, call->previous)->parent != call->parent)
        from = CLAMP(get_answer(assembler, call->previous)->end, from, stretch->end);
    add_plain(assembler, caller, stretch->start, from, MG_SPENT_QUEUED);
    if (get_time_slices(assembler, caller)->list.length > 0) {
        await_among_slices(assembler, caller, from, stretch->end);
        return;
    }
    const size_t end = MIN(mg_stints_find(stints, stretch->end - 1) + 1, stints->list.length);
    size_t first = end;
    for (int n_polls = 0; first > 0 && n_polls < 2 && end - first < MAX_STINTS &&
                          stints->list.items[first - 1].end > from;)
        n_polls += stints->list.items[--first].is_poll;
    for (size_t i = first; i < end && stints->polls; i++) {
        const MgStint *stint = &stints->list.items[i];
        const MgTime start = CLAMP(stint->start, from, stretch->end);
        if (stint->is_poll || stint->owner == call->parent)
            continue;
        add_plain(assembler, caller, from, start, MG_SPENT_BLOCKED);
        from = CLAMP(stint->end, start, stretch->end);
        add_plain(assembler, caller, start, from, MG_SPENT_QUEUED);
    }
    add_plain(assembler, caller, from, stretch->end, MG_SPENT_BLOCKED);
}

static void refine_path(Assembler *assembler, const MgStretch *rough, MgRequest *request)
{
    const MgRequestPart *parts = assembler->requests->parts.items;
    const MgExchangeId *sources = assembler->sources.items;
    assembler->first_stretch = assembler->requests->stretches.length;
    for (size_t i = request->first_stretch; i < request->end_stretch; i++) {
        const uint32_t part = assembler->part = rough[i].part;
        const MgExchange *exchange = get(assembler, sources[part]);
        const bool leads_to_call =
            i + 1 < request->end_stretch && parts[rough[i + 1].part].parent == part;
        if (exchange->is_served)
            refine_served(assembler, sources[part], &rough[i],
                          leads_to_call ? sources[rough[i + 1].part] : MG_NONE);
        else if (parts[part].after > part + 1)
            add_plain(assembler, rough[i].caller, rough[i].start, rough[i].end, MG_SPENT_QUEUED);
        else
            refine_call(assembler, sources[part], &rough[i]);
        if (!exchange->is_served && exchange->peer != MG_NONE && parts[part].after == part + 1)
            add_slice(assembler, get_question(assembler, exchange->peer)->caller,
                      get_start(assembler, exchange->peer),
                      MAX(get_answer(assembler, exchange->peer)->end,
                          get_start(assembler, exchange->peer)),
                      false);
    }
    request->first_stretch = assembler->first_stretch;
    request->end_stretch = assembler->requests->stretches.length;
}

static void refine_paths(Assembler *assembler)
{
    MgRequests *requests = assembler->requests;
    g_autofree MgStretch *rough = g_steal_pointer(&requests->stretches.items);
    requests->stretches.length = requests->stretches.capacity = 0;
    mg_vector_reserve(&requests->stretches, 1);
    for (MgRequest *request = requests->list.items;
         request < requests->list.items + requests->list.length; request++) {
        const MgExchangeId root = assembler->sources.items[request->first_part];
        request->first_slice = (MgSliceId)requests->slices.length;
        if (request->has_client)
            add_slice(assembler, get_question(assembler, get(assembler, root)->peer)->caller,
                      request->start, request->end, false);
        const MgTime start = get_start(assembler, root);
        add_slice(assembler, get_question(assembler, root)->caller, start, start, false);
        const size_t placeholder = requests->slices.length - 1;
        refine_path(assembler, rough, request);
        MgSlice *slices = requests->slices.items;
        if (placeholder + 1 < requests->slices.length &&
            slices[placeholder + 1].caller == slices[placeholder].caller)
            memmove(&slices[placeholder], &slices[placeholder + 1],
                    (--requests->slices.length - placeholder) * sizeof *slices);
        request->end_slice = (MgSliceId)requests->slices.length;
    }
}

static void note_doubts(const MgRequests *requests, size_t n_guesses, size_t n_stray)
{
    g_autofree char *guesses = mg_text_format_count(n_guesses);
    g_autofree char *stray = mg_text_format_count(n_stray);
    if (n_guesses > 0)
        g_ptr_array_add(
            requests->notes,
            g_strdup_printf(
                ngettext(
                    "The request of %s backend call is a guess, as another was nearly as likely.",
                    "The requests of %s backend calls are guesses, as others were nearly as "
                    "likely.",
                    n_guesses),
                guesses));
    if (n_stray > 0)
        g_ptr_array_add(requests->notes,
                        g_strdup_printf(ngettext("%s backend call belongs to no request.",
                                                 "%s backend calls belong to no request.", n_stray),
                                        stray));
}

/* What a server asks of its own accord, as when it starts, is no request. */
static void add_requests(Assembler *assembler, MgTime from, MgTime to)
{
    const MgExchanges *exchanges = assembler->exchanges;
    MgRequests *requests = assembler->requests;
    g_autofree size_t *n_served = g_new0(size_t, requests->calls->trace->n_resources);
    size_t n_guesses = 0;
    size_t n_stray = 0;
    for (MgExchangeId id = (MgExchangeId)exchanges->list.length; id-- > 0;) {
        const MgExchange *exchange = get(assembler, id);
        if (exchange->parent == MG_NONE)
            continue;
        assembler->next_calls[id] = assembler->first_calls[exchange->parent];
        assembler->first_calls[exchange->parent] = id;
        n_served[mg_exchanges_get_process(exchanges, exchange->question)]++;
        n_guesses += exchange->is_guess;
    }
    for (MgExchangeId id = 0; id < exchanges->list.length; id++) {
        const MgExchange *exchange = get(assembler, id);
        const MgExchange *call = exchange->is_served && exchange->peer != MG_NONE
                                     ? get(assembler, exchange->peer)
                                     : exchange;
        const bool is_of_server =
            !call->is_served && n_served[mg_exchanges_get_process(exchanges, call->question)] > 0;
        const bool is_by_client = is_of_server && call->parent == MG_NONE && exchange->is_served &&
                                  assembler->first_calls[id] != MG_NONE;
        n_stray += is_of_server && !exchange->is_served && exchange->parent == MG_NONE &&
                   exchange->name != 0;
        if (exchange->is_served && exchange->name != 0 && (!is_of_server || is_by_client))
            add_request(assembler, id, from, to);
    }
    note_doubts(requests, n_guesses, n_stray);
}

void mg_exchanges_make_requests(const MgExchanges *exchanges, MgTime from, MgTime to)
{
    MgRequests *requests = exchanges->requests;
    const size_t count = exchanges->list.length;
    g_autofree MgExchangeId *links = g_new(MgExchangeId, 2 * count + 1);
    g_autoptr(GString) name = g_string_new(NULL);
    memset(links, 0xFF, 2 * count * sizeof *links);
    Assembler assembler = {exchanges,
                           requests,
                           mg_stints_new(exchanges),
                           mg_time_slices_new(requests->calls),
                           {requests},
                           links,
                           links + count,
                           .name = name};
    requests->origin = MG_REQUESTS_FROM_EXCHANGES;
    mg_vector_reserve(&assembler.sources, 1);
    add_requests(&assembler, from, to);
    mg_part_maker_finish(&assembler.maker, 0);
    refine_paths(&assembler);
    mg_requests_tie_parts(requests);
    mg_stints_free(assembler.threads, exchanges);
    mg_time_slices_free(assembler.time_slices, requests->calls);
    g_free(assembler.sources.items);
}
