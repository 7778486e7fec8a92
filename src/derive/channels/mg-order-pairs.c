/* Library calls come without their arguments. A port is then one thread's calls of one name. A
 * sending port feeds a receiving one if they have as many calls, bar a last read that finds the end
 * of the stream, and each receive ends after its send began. Of those that fit, the closest in time
 * are paired first. */
#include "derive/channels/mg-channels.h"

#include <stdlib.h>

/* Each is tried against each, so only the first to appear take part. */
#define MAX_PORTS 256

typedef struct {
    MgCallerId caller;
    MgAction action;
    MG_VECTOR(MgStep *) steps;
    bool is_paired;
} CallPort;

typedef struct {
    CallPort *sender;
    CallPort *receiver;
    double lag;
} Fit;

/* Negative if they do not fit. */
static double measure_lag(const CallPort *sender, const CallPort *receiver)
{
    const size_t count = MIN(sender->steps.length, receiver->steps.length);
    if (sender->action != MG_DOES_SEND || receiver->action != MG_DOES_RECEIVE ||
        sender->caller == receiver->caller || count < 2 ||
        MAX(sender->steps.length, receiver->steps.length) > count + 1)
        return -1;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const MgTime lag = receiver->steps.items[i]->end - sender->steps.items[i]->start;
        if (lag < 0)
            return -1;
        sum += (double)lag;
    }
    return sum / (double)count;
}

static int compare_fits(const void *first, const void *second)
{
    const Fit *a = first;
    const Fit *b = second;
    return (a->lag > b->lag) - (a->lag < b->lag);
}

static MgEndId open_port(MgChannels *channels, CallPort *port, size_t n_messages)
{
    const bool sends = port->action == MG_DOES_SEND;
    const MgEndId end =
        mg_channels_add_end(channels, (MgEnd){MG_END_PIPE, sends ? MG_ROLE_CLIENT : MG_ROLE_SERVER,
                                              .sends = sends, .receives = !sends});
    for (size_t i = 0; i < port->steps.length; i++) {
        port->steps.items[i]->target = end;
        port->steps.items[i]->result = i < n_messages;
    }
    port->is_paired = true;
    return end;
}

void mg_channels_pair_by_order(MgChannels *channels, MgSteps *steps)
{
    CallPort ports[MAX_PORTS] = {0};
    uint32_t n_ports = 0;
    g_auto(MgIntMap) by_name = {0};
    for (size_t i = 0; i < steps->list.length; i++) {
        MgStep *step = &steps->list.items[i];
        if ((step->action != MG_DOES_SEND && step->action != MG_DOES_RECEIVE) || step->result <= 0)
            continue;
        const uint64_t key = mg_pair_key(step->caller, steps->calls->list.items[step->call].name);
        if (mg_int_map_get(&by_name, key) == MG_NONE && n_ports < MAX_PORTS) {
            ports[n_ports] = (CallPort){step->caller, step->action};
            mg_int_map_set(&by_name, key, n_ports++);
        }
        const uint32_t port = mg_int_map_get(&by_name, key);
        if (port != MG_NONE)
            mg_vector_push(&ports[port].steps, step);
    }
    g_autofree Fit *fits = g_new(Fit, (size_t)n_ports * n_ports + 1);
    size_t n_fits = 0;
    for (size_t i = 0; i < (size_t)n_ports * n_ports; i++) {
        Fit fit = {&ports[i / n_ports], &ports[i % n_ports]};
        fit.lag = measure_lag(fit.sender, fit.receiver);
        if (fit.lag >= 0)
            fits[n_fits++] = fit;
    }
    qsort(fits, n_fits, sizeof *fits, compare_fits);
    for (const Fit *fit = fits; fit < fits + n_fits; fit++) {
        if (fit->sender->is_paired || fit->receiver->is_paired)
            continue;
        const size_t n_messages = fit->sender->steps.length;
        const MgEndId sender = open_port(channels, fit->sender, n_messages);
        mg_channels_join(channels, sender, open_port(channels, fit->receiver, n_messages));
    }
    for (uint32_t i = 0; i < n_ports; i++)
        g_free(ports[i].steps.items);
}
