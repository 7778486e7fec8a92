#include "requests/mg-clocks.h"

#include "trace/mg-item.h"

#define MAX_HOSTS 1024

typedef struct {
    const char *sent;
    const char *received;
    const char *prefix; /* of the fields */
} Vocabulary;

static const Vocabulary vocabularies[] = {
    {"net_dev_queue", "net_if_receive_skb", "network_header.transport_header."},
    {"net_dev_queue", "netif_receive_skb", "network_header.transport_header."},
    {"inet_sock_local_out", "inet_sock_local_in", ""},
};

typedef struct {
    uint32_t hosts[2]; /* the sender and the receiver, or MG_NONE */
    MgTime times[2];
    bool is_ambiguous; /* it was sent again, or has a twin */
} Packet;

typedef struct {
    MG_VECTOR(Packet) list;
    MgIntMap by_digest;
} Packets;

/* The quickest passage from one host to another, by their own clocks. */
typedef struct {
    size_t n_packets;
    MgTime least;
} Passage;

static uint32_t find_host(const GArray *clocks, MgResourceId host)
{
    for (guint i = 0; i < clocks->len; i++) {
        if (g_array_index(clocks, MgClock, i).host == host)
            return i;
    }
    return MG_NONE;
}

static void read_packets(Packets *packets, const MgTrace *trace, const MgLane *lane, uint32_t host,
                         const Vocabulary *words)
{
    static const char *const names[] = {"seq", "ack_seq", "flags"};
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    const MgKindId sent = mg_strings_find(&trace->kinds, mg_span(words->sent));
    const MgKindId received = mg_strings_find(&trace->kinds, mg_span(words->received));
    MgStringId fields[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_strconcat(words->prefix, names[i], NULL);
        fields[i] = mg_trace_find_string(trace, name);
    }
    for (MgRow row = lane->first_row; row < lane->end_row && received != MG_NONE; row++) {
        int64_t values[G_N_ELEMENTS(names)] = {0};
        bool is_tcp = events->kind[row] == sent || events->kind[row] == received;
        for (size_t i = 0; i < G_N_ELEMENTS(names) && is_tcp; i++)
            is_tcp = mg_fields_find_integer(trace, mg_records_get_fields(events, row), fields[i],
                                            &values[i]);
        if (!is_tcp)
            continue;
        const uint64_t digest = mg_hash_bytes((MgSpan){(const char *)values, sizeof values});
        if (mg_int_map_get(&packets->by_digest, digest) == MG_NONE) {
            mg_int_map_set(&packets->by_digest, digest, (uint32_t)packets->list.length);
            mg_vector_push(&packets->list, (Packet){{MG_NONE, MG_NONE}});
        }
        Packet *packet = &packets->list.items[mg_int_map_get(&packets->by_digest, digest)];
        const bool side = events->kind[row] == received;
        /* Seen twice on one host, as behind a bridge, it counts from its first departure to its
         * last arrival, which still bounds the offset. */
        packet->is_ambiguous |= packet->hosts[side] != MG_NONE && packet->hosts[side] != host;
        if (packet->hosts[side] == MG_NONE || (events->start[row] > packet->times[side]) == side)
            packet->times[side] = events->start[row];
        packet->hosts[side] = host;
    }
}

static Passage *measure_passages(const MgSystemCalls *calls, const GArray *clocks)
{
    Packets packets = {0};
    for (size_t i = 0; i < calls->callers.length * G_N_ELEMENTS(vocabularies); i++) {
        const MgCaller *caller = &calls->callers.items[i / G_N_ELEMENTS(vocabularies)];
        if (caller->events != NULL && find_host(clocks, caller->host) != MG_NONE)
            read_packets(&packets, calls->trace, caller->events, find_host(clocks, caller->host),
                         &vocabularies[i % G_N_ELEMENTS(vocabularies)]);
    }
    Passage *passages = g_new0(Passage, (size_t)clocks->len * clocks->len);
    for (size_t i = 0; i < packets.list.length; i++) {
        const Packet *packet = &packets.list.items[i];
        if (packet->is_ambiguous || packet->hosts[0] == MG_NONE || packet->hosts[1] == MG_NONE)
            continue;
        Passage *passage = &passages[packet->hosts[0] * clocks->len + packet->hosts[1]];
        const MgTime time = packet->times[1] - packet->times[0];
        passage->least = passage->n_packets++ > 0 ? MIN(passage->least, time) : time;
    }
    g_free(packets.list.items);
    mg_int_map_clear(&packets.by_digest);
    return passages;
}

GArray *mg_clocks_new(const MgSystemCalls *calls)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(MgClock));
    for (size_t i = 0; i < calls->callers.length && list->len < MAX_HOSTS; i++) {
        const MgClock clock = {calls->callers.items[i].host, list->len == 0};
        if (calls->callers.items[i].events != NULL && find_host(list, clock.host) == MG_NONE)
            g_array_append_val(list, clock);
    }
    const guint count = list->len;
    if (count < 2)
        return g_array_set_size(list, 0);
    MgClock *clocks = &g_array_index(list, MgClock, 0);
    g_autofree Passage *passages = measure_passages(calls, list);
    g_autofree guint *reached = g_new0(guint, count);
    for (guint done = 0, n_reached = 1; done < n_reached; done++) {
        const guint from = reached[done];
        for (guint to = 0; to < count; to++) {
            const Passage there = passages[from * count + to];
            const Passage back = passages[to * count + from];
            if (clocks[to].is_known || there.n_packets == 0 || back.n_packets == 0)
                continue;
            const MgTime round_trip = there.least + back.least;
            clocks[to] = (MgClock){clocks[to].host,
                                   true,
                                   clocks[from].offset + (back.least - there.least) / 2,
                                   clocks[from].error + (ABS(round_trip) + 1) / 2,
                                   round_trip < 0,
                                   there.n_packets + back.n_packets};
            reached[n_reached++] = to;
        }
    }
    return list;
}
