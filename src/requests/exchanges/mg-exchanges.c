#include "requests/exchanges/mg-exchanges.h"

#include "requests/exchanges/mg-pipelining.h"
#include "requests/mg-templates.h"
#include "trace/mg-item.h"

/* An end whose first messages match no rule keeps the role that its channel gave it. */
#define MESSAGES_TRIED 8
/* A statement that runs this soon after it was prepared, in nanoseconds, was prepared for that. */
#define PREPARED_WITHIN 1000000000

typedef struct {
    MgEndRole role;
    uint32_t n_tried;
    const MgRecogniser *rule; /* the last that matched, or NULL */
    MgExchangeId last;        /* these three may be MG_NONE */
    MgExchangeId first_unanswered;
    MgExchangeId first_unpaired;
    const MgStep *cut_read; /* the last, if strace did not print all of it */
    uint32_t n_guessed;     /* answers in what it did not print */
    bool has_only_prepared; /* the last exchange */
} Conversation;

typedef struct {
    MgExchanges *exchanges;
    const MgSteps *steps;
    const MgEnd *ends;
    Conversation *conversations; /* by end */
    MgStringId arguments_field;
    GString *buffer;
    MgAnswerShapes shapes;
    MgIntMap prepared; /* the exchange that gave a statement its text, by end and statement */
} SocketListener;

static MgSpan get_payload(const SocketListener *listener, const MgStep *step)
{
    const MgSystemCalls *calls = listener->steps->calls;
    return mg_payload_decode(mg_fields_find_text(calls->trace, calls->list.items[step->call].fields,
                                                 listener->arguments_field),
                             listener->buffer);
}

static bool is_message(const SocketListener *listener, const MgStep *step)
{
    return (step->action == MG_DOES_SEND || step->action == MG_DOES_RECEIVE) && step->result > 0 &&
           step->call != MG_NONE && step->target != MG_NONE &&
           listener->ends[step->target].sort == MG_END_SOCKET &&
           !listener->ends[step->target].is_datagram;
}

/* Of a connection that is older than the trace, only what it says tells which end asks. */
static void find_role(const SocketListener *listener, const MgStep *step)
{
    Conversation *conversation = &listener->conversations[step->target];
    const bool is_known =
        !listener->ends[step->target].is_old && conversation->role != MG_ROLE_UNKNOWN;
    if (is_known || conversation->n_tried++ >= MESSAGES_TRIED)
        return;
    g_auto(MgRecognition) found =
        mg_payload_recognise(listener->steps->rules, get_payload(listener, step));
    if (found.rule != NULL) {
        conversation->role = step->action == MG_DOES_SEND ? MG_ROLE_CLIENT : MG_ROLE_SERVER;
        conversation->n_tried = MESSAGES_TRIED;
    }
}

static MgTurnId add_turn(MgExchanges *exchanges, const MgStep *step, MgTurnSort sort,
                         MgExchangeId id)
{
    mg_vector_push(&exchanges->turns, (MgTurn){step->start, step->end, sort, step->caller,
                                               step->call, id, step->action == MG_DOES_RECEIVE});
    return (MgTurnId)exchanges->turns.length - 1;
}

static void pair(const SocketListener *listener, MgExchangeId id)
{
    MgExchange *list = listener->exchanges->list.items;
    const MgEndId peer = listener->ends[list[id].end].peer;
    if (peer == MG_NONE || listener->conversations[peer].role != MG_ROLE_CLIENT)
        return;
    MgExchangeId *call = &listener->conversations[peer].first_unpaired;
    while (*call != MG_NONE && list[*call].answer != MG_NONE)
        *call = list[*call].next;
    if (*call == MG_NONE)
        return;
    list[id].peer = *call;
    list[*call].peer = id;
    *call = list[*call].next;
}

/* A prepared statement has its text where it is prepared, and later only its id. */
static MgExchangeId find_preparation(const SocketListener *listener, MgEndId end,
                                     const MgRecognition *found)
{
    return found->rule != NULL && found->rule->role == MG_MESSAGE_EXECUTION
               ? mg_int_map_get(&listener->prepared, mg_pair_key(end, found->statement))
               : MG_NONE;
}

static void note_statement(SocketListener *listener, MgExchangeId id, MgStatementId statement)
{
    if (statement != 0)
        mg_int_map_set(&listener->prepared,
                       mg_pair_key(listener->exchanges->list.items[id].end, statement), id);
}

static void take_name(SocketListener *listener, MgExchangeId id, const MgRecognition *found)
{
    MgStrings *texts = &listener->exchanges->requests->texts;
    MgExchange *exchange = &listener->exchanges->list.items[id];
    const MgExchangeId earlier = find_preparation(listener, exchange->end, found);
    if (earlier != MG_NONE) {
        exchange->name = listener->exchanges->list.items[earlier].name;
        exchange->text = listener->exchanges->list.items[earlier].text;
    } else if (found->text != NULL) {
        exchange->name = mg_strings_intern(texts, mg_span(found->name));
        exchange->text = mg_strings_intern(texts, mg_span(found->text));
        note_statement(listener, id, found->statement);
    }
}

/* Many drivers prepare a statement and run it in two trips. To their user that is one query. */
static void reopen_if_prepared(const SocketListener *listener, const MgStep *step,
                               const MgRecognition *found)
{
    Conversation *conversation = &listener->conversations[step->target];
    const bool has_only_prepared = conversation->has_only_prepared;
    conversation->has_only_prepared = false;
    if (!has_only_prepared || find_preparation(listener, step->target, found) != conversation->last)
        return;
    MgExchange *exchange = &listener->exchanges->list.items[conversation->last];
    MgTurn *answer = &listener->exchanges->turns.items[exchange->answer];
    if (step->end - answer->end > PREPARED_WITHIN)
        return;
    answer->sort = MG_TURN_MORE;
    exchange->answer = MG_NONE;
    exchange->answered = (MgNumbers){0};
    exchange->rule = conversation->rule = found->rule;
    conversation->first_unanswered = conversation->last;
}

static void note_numbers(MgExchange *exchange, MgSpan payload, const MgRecognition *found)
{
    if (found->binary.count > 0)
        exchange->asked = found->binary;
    mg_payload_add_numbers(payload, &exchange->asked);
}

static void hear_question(SocketListener *listener, const MgStep *step, MgSpan payload,
                          const MgRecognition *found)
{
    MgExchanges *exchanges = listener->exchanges;
    Conversation *conversation = &listener->conversations[step->target];
    const bool is_served = conversation->role == MG_ROLE_SERVER;
    reopen_if_prepared(listener, step, found);
    if (conversation->first_unanswered != MG_NONE &&
        (found->text == NULL ||
         find_preparation(listener, step->target, found) == conversation->last)) {
        note_numbers(&exchanges->list.items[conversation->last], payload, found);
        add_turn(exchanges, step, MG_TURN_MORE, conversation->last);
        return;
    }
    const MgExchangeId id = (MgExchangeId)exchanges->list.length;
    mg_vector_push(
        &exchanges->list,
        (MgExchange){step->target,
                     add_turn(exchanges, step, is_served ? MG_TURN_ARRIVAL : MG_TURN_CALL, id),
                     MG_NONE, .rule = found->rule, conversation->last, MG_NONE, MG_NONE, MG_NONE,
                     .is_served = is_served});
    note_numbers(&exchanges->list.items[id], payload, found);
    take_name(listener, id, found);
    if (conversation->last != MG_NONE)
        exchanges->list.items[conversation->last].next = id;
    conversation->last = id;
    conversation->rule = found->rule != NULL ? found->rule : conversation->rule;
    conversation->first_unanswered = MIN(conversation->first_unanswered, id);
    conversation->first_unpaired = MIN(conversation->first_unpaired, id);
    if (is_served)
        pair(listener, id);
}

static void hear_questions(SocketListener *listener, const MgStep *step)
{
    MgSpan rest = get_payload(listener, step);
    do {
        g_auto(MgRecognition) found = mg_payload_recognise(listener->steps->rules, rest);
        const MgSpan before = rest;
        if (found.rule != NULL && found.rule->role == MG_MESSAGE_NOTICE) {
            rest = mg_span_skip(rest, MAX(found.length, 1));
            continue;
        }
        if (found.rule != NULL && found.rule->has_resp_frames)
            mg_payload_cut_resp(&rest);
        else
            rest = mg_span_skip(rest, rest.length);
        hear_question(listener, step, mg_span_between(before.data, rest.data), &found);
    } while (rest.length > 0);
}

static void note_answer(const SocketListener *listener, const MgStep *step, MgExchangeId id,
                        MgSpan payload)
{
    MgExchanges *exchanges = listener->exchanges;
    MgExchange *exchange = &exchanges->list.items[id];
    if (exchange->answer != MG_NONE)
        exchanges->turns.items[exchange->answer].sort = MG_TURN_MORE;
    else if (exchange->rule != NULL && exchange->rule->failure != NULL)
        exchange->has_failed = g_regex_match_full(exchange->rule->failure, payload.data,
                                                  (gssize)payload.length, 0, 0, NULL, NULL);
    exchange->answer =
        add_turn(exchanges, step, exchange->is_served ? MG_TURN_ANSWER : MG_TURN_REPLY, id);
    mg_payload_add_numbers(payload, &exchange->answered);
}

/* Moves the line between the answers of the last read and those of this one. */
static void mend_guess(const SocketListener *listener, Conversation *conversation, MgSpan payload)
{
    MgExchange *list = listener->exchanges->list.items;
    MgExchangeId ids[4 * MG_MAX_SLIP];
    MgStringId names[G_N_ELEMENTS(ids)];
    MgExchangeId id = conversation->first_unanswered;
    size_t n_back = 0;
    size_t count = 0;
    for (; n_back < MIN(conversation->n_guessed, MG_MAX_SLIP); n_back++)
        id = id != MG_NONE ? list[id].previous : conversation->last;
    for (; id != MG_NONE && count < G_N_ELEMENTS(ids); id = list[id].next) {
        ids[count] = id;
        names[count++] = list[id].name;
    }
    const size_t first = mg_answer_shapes_align(&listener->shapes, payload, names, count, n_back);
    g_assert(n_back <= count && first <= count);
    for (size_t i = first; i < n_back; i++) {
        listener->exchanges->turns.items[list[ids[i]].answer].sort = MG_TURN_MORE;
        list[ids[i]].answer = MG_NONE;
    }
    for (size_t i = n_back; i < first; i++)
        note_answer(listener, conversation->cut_read, ids[i], mg_span(""));
    conversation->first_unanswered = first < count ? ids[first] : MG_NONE;
}

static void hear_framed_answers(SocketListener *listener, const MgStep *step, MgSpan rest)
{
    Conversation *conversation = &listener->conversations[step->target];
    MgExchangeId *first = &conversation->first_unanswered;
    const bool is_sure = conversation->cut_read == NULL;
    conversation->cut_read = rest.length < (uint64_t)step->result ? step : NULL;
    conversation->n_guessed = 0;
    for (size_t n_bytes = 0; *first != MG_NONE;) {
        const MgExchange *exchange = &listener->exchanges->list.items[*first];
        const MgSpan before = rest;
        const size_t size = mg_answer_shapes_cut(&listener->shapes, exchange->name, &rest, is_sure);
        if (before.length == 0 && n_bytes > 0 && n_bytes + size / 2 >= (uint64_t)step->result)
            break;
        n_bytes += size;
        conversation->n_guessed += before.length == 0;
        note_answer(listener, step, *first, mg_span_between(before.data, rest.data));
        *first = exchange->next;
    }
}

/* Answers come in the order of their questions. Where they cannot be told apart, one message
 * answers all. */
static void hear_answers(SocketListener *listener, const MgStep *step)
{
    Conversation *conversation = &listener->conversations[step->target];
    MgExchangeId *first = &conversation->first_unanswered;
    const MgSpan payload = get_payload(listener, step);
    if (conversation->cut_read != NULL)
        mend_guess(listener, conversation, payload);
    if (*first == MG_NONE && conversation->last != MG_NONE)
        note_answer(listener, step, conversation->last, payload);
    if (conversation->rule != NULL && conversation->rule->has_resp_frames) {
        hear_framed_answers(listener, step, payload);
        return;
    }
    MgStatementId statement = 0;
    if (*first != MG_NONE && *first == conversation->last && conversation->rule != NULL) {
        conversation->has_only_prepared =
            mg_payload_says_prepared(conversation->rule, payload, &statement);
        note_statement(listener, *first, statement);
    }
    for (; *first != MG_NONE; *first = listener->exchanges->list.items[*first].next)
        note_answer(listener, step, *first, payload);
}

static void hear(SocketListener *listener, const MgStep *step)
{
    if (is_message(listener, step)) {
        const MgEndRole role = listener->conversations[step->target].role;
        if (role == (step->action == MG_DOES_SEND ? MG_ROLE_CLIENT : MG_ROLE_SERVER))
            hear_questions(listener, step);
        else if (role != MG_ROLE_UNKNOWN)
            hear_answers(listener, step);
    } else if (step->action == MG_DOES_IDLE && step->call != MG_NONE) {
        add_turn(listener->exchanges, step, MG_TURN_POLL, MG_NONE);
    } else if (step->action == MG_DOES_RECEIVE && step->result > 0 && step->target != MG_NONE &&
               step->call != MG_NONE &&
               (listener->ends[step->target].sort == MG_END_COUNTER ||
                listener->ends[step->target].sort == MG_END_PIPE)) {
        add_turn(listener->exchanges, step, MG_TURN_SIGNAL, MG_NONE);
    }
}

static void fold_routes(MgExchanges *exchanges)
{
    g_autofree MgStringId *routes = g_new0(MgStringId, exchanges->list.length + 1);
    for (size_t i = 0; i < exchanges->list.length; i++) {
        const MgExchange *exchange = &exchanges->list.items[i];
        if (exchange->rule != NULL && exchange->rule->shape == MG_SHAPE_ROUTE)
            routes[i] = exchange->name;
    }
    mg_templates_fold_routes(&exchanges->requests->texts, routes, exchanges->list.length);
    for (size_t i = 0; i < exchanges->list.length; i++) {
        if (routes[i] != 0)
            exchanges->list.items[i].name = routes[i];
    }
}

void mg_exchanges_init(MgExchanges *exchanges, MgRequests *requests, const MgSteps *steps,
                       const MgChannels *channels)
{
    *exchanges = (MgExchanges){requests};
    if (requests->calls->source != MG_CALLS_FROM_STRACE)
        return;
    g_autofree Conversation *conversations = g_new0(Conversation, channels->ends.length + 1);
    g_autoptr(GString) buffer = g_string_new(NULL);
    SocketListener listener = {exchanges,
                               steps,
                               channels->ends.items,
                               conversations,
                               mg_trace_find_string(requests->calls->trace, "args"),
                               buffer};
    mg_vector_reserve(&exchanges->list, 1);
    mg_vector_reserve(&exchanges->turns, 1);
    for (size_t i = 0; i < channels->ends.length; i++)
        conversations[i] =
            (Conversation){channels->ends.items[i].role, .last = MG_NONE, MG_NONE, MG_NONE};
    for (size_t i = 0; i < steps->list.length; i++) {
        if (is_message(&listener, &steps->list.items[i]))
            find_role(&listener, &steps->list.items[i]);
    }
    for (size_t i = 0; i < steps->list.length; i++)
        hear(&listener, &steps->list.items[i]);
    for (size_t i = 0; i < exchanges->list.length; i++) {
        MgExchange *exchange = &exchanges->list.items[i];
        exchange->is_handshake =
            exchange->rule == NULL && conversations[exchange->end].rule != NULL;
    }
    mg_answer_shapes_clear(&listener.shapes);
    mg_int_map_clear(&listener.prepared);
    fold_routes(exchanges);
}

void mg_exchanges_clear(MgExchanges *exchanges)
{
    g_free(exchanges->list.items);
    g_free(exchanges->turns.items);
}

bool mg_exchanges_tell_requests(const MgExchanges *exchanges)
{
    const MgSystemCalls *calls = exchanges->requests->calls;
    g_autofree MgTurnId *busy_until = g_new0(MgTurnId, calls->callers.length + 1);
    g_autofree MgTurnId *serving_until = g_new0(MgTurnId, calls->trace->n_resources);
    size_t n_named = 0;
    size_t n_unnamed = 0;
    size_t n_tangled = 0;
    for (size_t i = 0; i < exchanges->list.length; i++) {
        const MgExchange *exchange = &exchanges->list.items[i];
        if (exchange->answer == MG_NONE || exchange->is_handshake)
            continue;
        MgTurnId *process = &serving_until[mg_exchanges_get_process(exchanges, exchange->question)];
        MgTurnId *thread =
            &busy_until[mg_exchanges_get_turn(exchanges, exchange->question)->caller];
        n_tangled += *(exchange->is_served ? thread : process) > exchange->question;
        n_unnamed += exchange->is_served && exchange->name == 0;
        if (exchange->is_served && exchange->name != 0) {
            n_named++;
            *process = MAX(*process, exchange->answer);
            *thread = MAX(*thread, exchange->answer);
        }
    }
    return n_tangled > n_named / 20 && n_named > n_unnamed / 10;
}

static void name_request(const MgExchanges *exchanges, const MgIntMap *by_call, MgRequest *request)
{
    const MgSlice *slices = exchanges->requests->slices.items;
    for (MgSliceId slice = request->first_slice; slice < request->end_slice; slice++) {
        for (MgCallId call = slices[slice].first_call; call < slices[slice].end_call; call++) {
            const MgExchangeId id = mg_int_map_get(by_call, call);
            if (id == MG_NONE)
                continue;
            request->name = exchanges->list.items[id].name;
            request->text = exchanges->list.items[id].text;
            request->has_failed = exchanges->list.items[id].has_failed;
            return;
        }
    }
}

void mg_exchanges_name_requests(const MgExchanges *exchanges)
{
    g_auto(MgIntMap) by_call = {0};
    for (MgExchangeId id = 0; id < exchanges->list.length; id++) {
        const MgExchange *exchange = &exchanges->list.items[id];
        if (exchange->name != 0)
            mg_int_map_set(&by_call, mg_exchanges_get_turn(exchanges, exchange->question)->call,
                           id);
    }
    for (size_t i = 0; i < exchanges->requests->list.length && by_call.length > 0; i++)
        name_request(exchanges, &by_call, &exchanges->requests->list.items[i]);
}
