#include "derive/channels/mg-evidence.h"

#include "derive/mg-vocabulary.h"
#include "trace/mg-item.h"

#include <stdlib.h>

#define FAMILY_UNIX 1
/* A socket is looked for this many calls after its connect. */
#define LOOK_AHEAD 64
#define TCP "network_header.transport_header."

typedef enum {
    ARGUMENTS,
    RESULT,
    TID,
    PID,
    CHILD_TID,
    SOURCE_PORT,
    TARGET_PORT,
    SEQUENCE,
    FAMILY,
    CONNECTED_PORT,
    ACCEPTED_PORT,
    ADDRESS,
    ADDRESS_LENGTH,
    PIPE_ENDS,
    SOCKET_ENDS,
    FUTEX,
    N_FIELDS,
} EvidenceField;

static const char *const field_names[N_FIELDS] = {
    "args",      "result", "tid",   "pid",   "child_tid", (TCP "source_port"), (TCP "dest_port"),
    (TCP "seq"), "family", "dport", "sport", "v4addr",    "addrlen",           "fildes",
    "socket",    "uaddr"};

struct MgEvidence {
    const MgSteps *steps;
    const MgSystemCalls *calls;
    const MgTrace *trace;
    MgStringId fields[N_FIELDS];
    MgKernelEvent *meanings; /* by kind */
    MgKindId packet_out;
    MgIntMap threads;      /* by host and tid */
    MgCallerId *namesakes; /* by caller: another with its tid, or MG_NONE */
};

MgEvidence *mg_evidence_new(const MgSteps *steps)
{
    const MgSystemCalls *calls = steps->calls;
    const MgTrace *trace = calls->trace;
    const uint32_t n_kinds = mg_strings_count(&trace->kinds);
    MgEvidence *evidence = g_new(MgEvidence, 1);
    *evidence = (MgEvidence){steps,
                             calls,
                             trace,
                             .meanings = g_new(MgKernelEvent, n_kinds),
                             mg_strings_find(&trace->kinds, mg_span("net_dev_queue")),
                             .namesakes = g_new(MgCallerId, calls->callers.length)};
    for (EvidenceField field = 0; field < N_FIELDS; field++)
        evidence->fields[field] = mg_trace_find_string(trace, field_names[field]);
    for (MgKindId kind = 0; kind < n_kinds; kind++)
        evidence->meanings[kind] =
            mg_kernel_classify(mg_strings_get_span(&trace->kinds, kind), &(MgSpan){0});
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        const MgCaller *caller = &calls->callers.items[id];
        const uint64_t key = mg_pair_key(caller->host, (uint32_t)caller->tid);
        if (caller->tid > 0 && caller->end_call > caller->first_call) {
            evidence->namesakes[id] = mg_int_map_get(&evidence->threads, key);
            mg_int_map_set(&evidence->threads, key, id);
        }
    }
    return evidence;
}

void mg_evidence_free(MgEvidence *evidence)
{
    g_free(evidence->meanings);
    g_free(evidence->namesakes);
    mg_int_map_clear(&evidence->threads);
    g_free(evidence);
}

static int64_t get_number(const MgEvidence *evidence, MgFieldsId fields, EvidenceField field)
{
    int64_t value = 0;
    mg_fields_find_integer(evidence->trace, fields, evidence->fields[field], &value);
    return value;
}

static const char *get_text(const MgEvidence *evidence, MgFieldsId fields, EvidenceField field)
{
    const char *text = mg_fields_find_text(evidence->trace, fields, evidence->fields[field]);
    return text != NULL ? text : "";
}

static MgFieldsId get_exit_fields(const MgEvidence *evidence, const MgStep *step)
{
    return evidence->calls->list.items[step->call].exit_fields;
}

static bool is_strace(const MgEvidence *evidence)
{
    return evidence->calls->source == MG_CALLS_FROM_STRACE;
}

MgCallerId mg_evidence_find_thread(const MgEvidence *evidence, const MgStep *step, int64_t tid)
{
    const MgSystemCalls *calls = evidence->calls;
    MgCallerId best = MG_NONE;
    MgTime best_end = INT64_MAX;
    for (MgCallerId id =
             mg_int_map_get(&evidence->threads,
                            mg_pair_key(calls->callers.items[step->caller].host, (uint32_t)tid));
         id != MG_NONE; id = evidence->namesakes[id]) {
        const MgTime end = calls->list.items[calls->callers.items[id].end_call - 1].end;
        if (end >= step->start && end < best_end) {
            best = id;
            best_end = end;
        }
    }
    return best;
}

static MgEndNames label_ports(int64_t own, int64_t peer)
{
    return (MgEndNames){MG_END_SOCKET, mg_pair_key((uint32_t)own, (uint32_t)peer),
                        mg_pair_key((uint32_t)peer, (uint32_t)own), (uint16_t)own, (uint16_t)peer};
}

MgCallEffects mg_evidence_find_effects(const MgEvidence *evidence, const MgStep *step)
{
    MgCallEffects effects = {.child = -1};
    const MgCaller *caller = &evidence->calls->callers.items[step->caller];
    const MgRecords *events = &evidence->trace->records[MG_RECORD_EVENT];
    if (caller->events == NULL)
        return effects;
    /* What a hard interrupt does is no part of the call. Loopback delivers in a soft one. */
    uint32_t interrupts = 0;
    for (MgRow row = mg_lane_find_row(events, caller->events, step->start - caller->offset);
         row < caller->events->end_row && events->start[row] <= step->end - caller->offset; row++) {
        const MgKernelEvent meaning = evidence->meanings[events->kind[row]];
        const MgFieldsId fields = mg_records_get_fields(events, row);
        if (meaning == MG_KERNEL_INTERRUPT_ENTRY || meaning == MG_KERNEL_SOFT_INTERRUPT_ENTRY)
            interrupts = interrupts << 1 | (meaning == MG_KERNEL_INTERRUPT_ENTRY);
        else if (meaning == MG_KERNEL_INTERRUPT_EXIT)
            interrupts >>= 1;
        else if (meaning == MG_KERNEL_FORK)
            effects.child = get_number(evidence, fields, CHILD_TID);
        if (meaning == MG_KERNEL_WAKE && interrupts == 0 && effects.n_woken < MG_MAX_WOKEN) {
            const int64_t tid = get_number(evidence, fields, TID);
            const MgCallerId woken = mg_evidence_find_thread(
                evidence, step, tid != 0 ? tid : get_number(evidence, fields, PID));
            effects.woken[effects.n_woken] = woken;
            effects.woken_at[effects.n_woken] = events->start[row] + caller->offset;
            effects.n_woken += woken != MG_NONE && (effects.n_woken == 0 ||
                                                    effects.woken[effects.n_woken - 1] != woken);
        }
        if (events->kind[row] == evidence->packet_out && effects.sent.own == 0 &&
            get_number(evidence, fields, SEQUENCE) != 0)
            effects.sent = label_ports(get_number(evidence, fields, SOURCE_PORT),
                                       get_number(evidence, fields, TARGET_PORT));
    }
    return effects;
}

MgCallerId mg_evidence_find_child(const MgEvidence *evidence, const MgStep *step)
{
    /* In a container, the result is not the id that the tracer knows. */
    const int64_t forked = mg_evidence_find_effects(evidence, step).child;
    return mg_evidence_find_thread(evidence, step, forked > 0 ? forked : step->result);
}

static int64_t read_port(MgSpan address)
{
    const char *colon = mg_span_find_last(address, ":");
    return colon != NULL ? strtoll(colon + 1, NULL, 10) : 0;
}

MgEndNames mg_label_parse(const char *text)
{
    MgSpan rest = mg_span(text);
    /* Inodes are kept apart from pairs of ports. */
    const uint64_t inode_mark = UINT64_C(1) << 63;
    if (mg_span_take(&rest, "pipe:["))
        return (MgEndNames){MG_END_PIPE, strtoull(rest.data, NULL, 10) | inode_mark};
    if (mg_span_take(&rest, "socket:["))
        return (MgEndNames){MG_END_SOCKET};
    if (mg_span_take(&rest, "anon_inode:[eventfd]"))
        return (MgEndNames){MG_END_COUNTER};
    const bool is_unix = mg_span_starts_with(rest, "UNIX");
    if (!is_unix && !mg_span_starts_with(rest, "TCP") && !mg_span_starts_with(rest, "UDP"))
        return (MgEndNames){*text != '\0' ? MG_END_FILE : MG_END_UNKNOWN};
    const char *open = strchr(text, '[');
    const char *close = open != NULL ? strstr(open, "]>") : NULL;
    const char *arrow = close != NULL ? mg_span_find(mg_span_between(open, close), "->") : NULL;
    if (close != NULL && is_unix)
        return (MgEndNames){MG_END_SOCKET, strtoull(open + 1, NULL, 10) | inode_mark,
                            arrow != NULL ? strtoull(arrow + 2, NULL, 10) | inode_mark : 0};
    return arrow != NULL ? label_ports(read_port(mg_span_between(open, arrow)),
                                       read_port(mg_span_between(arrow, close)))
                         : (MgEndNames){MG_END_SOCKET};
}

/* `text` is a descriptor as strace -y prints it: "4<pipe:[123]>". */
static MgEndNames parse_annotated(const char *text)
{
    text = text != NULL ? text + strspn(text, "0123456789") : "";
    return mg_label_parse(*text == '<' ? text + 1 : "");
}

MgEndNames mg_evidence_read_label(const MgEvidence *evidence, const MgStep *step)
{
    if (!is_strace(evidence))
        return step->action == MG_DOES_SEND ? mg_evidence_find_effects(evidence, step).sent
                                            : (MgEndNames){0};
    return parse_annotated(
        mg_strace_find_argument(get_text(evidence, step->fields, ARGUMENTS),
                                evidence->steps->rules->triggers.items[step->trigger].argument));
}

MgEndNames mg_evidence_read_accepted(const MgEvidence *evidence, const MgStep *step)
{
    const MgFieldsId fields = get_exit_fields(evidence, step);
    if (is_strace(evidence))
        return parse_annotated(get_text(evidence, fields, RESULT));
    return (MgEndNames){MG_END_SOCKET,
                        .peer_port = get_number(evidence, fields, FAMILY) != FAMILY_UNIX
                                         ? (uint16_t)get_number(evidence, fields, ACCEPTED_PORT)
                                         : 0};
}

MgEndNames mg_evidence_read_connected(const MgEvidence *evidence, const MgStep *step)
{
    if (!is_strace(evidence)) {
        const MgEndNames sent = mg_evidence_find_effects(evidence, step).sent;
        return sent.peer_port == get_number(evidence, step->fields, CONNECTED_PORT)
                   ? sent
                   : (MgEndNames){0};
    }
    const MgCaller *caller = &evidence->calls->callers.items[step->caller];
    MgEndNames label = mg_evidence_read_label(evidence, step);
    for (MgCallId call = step->call + 1;
         label.own == 0 && call < caller->end_call && call <= step->call + LOOK_AHEAD; call++) {
        const char *text = get_text(evidence, evidence->calls->list.items[call].fields, ARGUMENTS);
        if (g_ascii_isdigit(*text) && strtoll(text, NULL, 10) == step->descriptor)
            label = parse_annotated(text);
    }
    return label;
}

MgDestination mg_evidence_read_destination(const MgEvidence *evidence, const MgStep *step)
{
    if (is_strace(evidence)) {
        const char *text = get_text(evidence, step->fields, ARGUMENTS);
        const char *port = strstr(text, "port=htons(");
        const char *path = strstr(text, "sun_path=");
        return (MgDestination){strstr(text, "UNIX") != NULL,
                               port != NULL && strstr(port, "\"127.") == NULL &&
                                   strstr(port, "\"::1\"") == NULL,
                               port != NULL ? strtoull(strchr(port, '(') + 1, NULL, 10)
                                            : mg_hash_bytes(mg_span(path != NULL ? path : ""))};
    }
    const MgFieldsId fields =
        step->action == MG_DOES_ACCEPT ? get_exit_fields(evidence, step) : step->fields;
    const bool is_unix = get_number(evidence, fields, FAMILY) == FAMILY_UNIX;
    const char *address = get_text(evidence, fields, ADDRESS);
    return (MgDestination){
        is_unix, strlen(address) > 2 && !g_str_has_prefix(address, "[127,"),
        (uint64_t)get_number(evidence, fields, is_unix ? ADDRESS_LENGTH : CONNECTED_PORT)};
}

bool mg_evidence_read_pair(const MgEvidence *evidence, const MgStep *step, int64_t pair[2])
{
    const EvidenceField field = is_strace(evidence)            ? ARGUMENTS
                                : step->action == MG_DOES_PIPE ? PIPE_ENDS
                                                               : SOCKET_ENDS;
    const char *first = strchr(get_text(evidence, get_exit_fields(evidence, step), field), '[');
    const char *second = mg_strace_find_argument(first, 1);
    if (second == NULL)
        return false;
    pair[0] = strtoll(first + 1, NULL, 10);
    pair[1] = strtoll(second, NULL, 10);
    return true;
}

uint64_t mg_evidence_read_futex(const MgEvidence *evidence, const MgStep *step)
{
    const uint64_t address = is_strace(evidence)
                                 ? strtoull(get_text(evidence, step->fields, ARGUMENTS), NULL, 16)
                                 : (uint64_t)get_number(evidence, step->fields, FUTEX);
    return address ^ (uint64_t)evidence->calls->callers.items[step->caller].process << 48;
}
