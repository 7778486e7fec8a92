#include "messages/mg-traffic.h"

#include "base/mg-i18n.h"
#include "derive/mg-link-tracks.h"
#include "trace/mg-item.h"

#define LINKS_PER_CHECK 65536

/* The names that tell links apart, as the trace interns them. */
typedef struct {
    MgStringId other_tracks[4];
    MgStringId size_fields[3];
} LinkNames;

static LinkNames find_names(const MgTrace *trace)
{
    return (LinkNames){{mg_trace_find_string(trace, MG_LOCK_TRACK),
                        mg_trace_find_string(trace, MG_FORK_TRACK),
                        mg_trace_find_string(trace, MG_JOIN_TRACK),
                        mg_trace_find_string(trace, MG_COLLECTIVE_TRACK)},
                       {mg_trace_find_string(trace, "bytes"), mg_trace_find_string(trace, "Size"),
                        mg_trace_find_string(trace, "size")}};
}

static double find_bytes(const MgTrace *trace, const LinkNames *names, MgRow link)
{
    for (size_t i = 0; trace->links.fields != NULL && i < G_N_ELEMENTS(names->size_fields); i++) {
        const MgFieldsId field =
            mg_fields_find(trace, trace->links.fields[link], names->size_fields[i]);
        if (field != MG_NO_FIELDS && trace->field_keys[field].type == MG_FIELD_INTEGER)
            return (double)trace->field_values[field].integer;
        if (field != MG_NO_FIELDS && trace->field_keys[field].type == MG_FIELD_REAL)
            return trace->field_values[field].real;
    }
    return -1;
}

double mg_link_get_bytes(const MgTrace *trace, MgRow link)
{
    g_return_val_if_fail(trace != NULL && link < trace->links.n_rows, -1);
    const LinkNames names = find_names(trace);
    return find_bytes(trace, &names, link);
}

static bool is_in_scope(const MgTraffic *traffic, const LinkNames *names, MgRow link)
{
    const MgTrace *trace = traffic->model->trace;
    const MgLinks *links = &trace->links;
    for (size_t i = 0; i < G_N_ELEMENTS(names->other_tracks); i++) {
        if (links->track[link] == names->other_tracks[i])
            return false;
    }
    return mg_scope_touches(&traffic->scope, trace, links->start[link], links->start[link]) &&
           (mg_scope_has(&traffic->scope, links->source[link]) ||
            mg_scope_has(&traffic->scope, links->target[link]));
}

static void list_nodes(MgTraffic *traffic)
{
    const MgModel *model = traffic->model;
    traffic->tops = g_new(MgNodeId, model->n_nodes);
    traffic->n_children = g_new0(uint32_t, model->n_nodes);
    traffic->leaf_of_resource = g_new(MgNodeId, model->trace->n_resources);
    memset(traffic->leaf_of_resource, 0xFF, model->trace->n_resources * sizeof(MgNodeId));
    for (MgNodeId id = 0; id < model->n_nodes; id++) {
        const MgNode *node = &model->nodes[id];
        const bool is_only_child = id > 0 && model->nodes[node->parent].n_leaves == node->n_leaves;
        traffic->tops[id] = is_only_child ? traffic->tops[node->parent] : id;
        if (id > 0 && !is_only_child)
            traffic->n_children[traffic->tops[node->parent]]++;
        /* A link may join two processes whose states are on their single threads. */
        if (node->n_leaves == 1 && node->resource != MG_NONE)
            traffic->leaf_of_resource[node->resource] = traffic->tops[id];
    }
}

/* Makes it if need be, after the blocks that hold it. */
static uint32_t find_block(MgTraffic *traffic, MgIntMap *places, MgNodeId from, MgNodeId to)
{
    const uint32_t known = mg_int_map_get(places, mg_pair_key(from, to));
    if (known != MG_NONE)
        return known;
    const MgNode *nodes = traffic->model->nodes;
    MgTrafficBlock block = {{from, to}, {MG_NONE, MG_NONE}};
    if (from > 0)
        block.parents[MG_LINK_SOURCE] =
            find_block(traffic, places, traffic->tops[nodes[from].parent], to);
    if (to > 0)
        block.parents[MG_LINK_TARGET] =
            find_block(traffic, places, from, traffic->tops[nodes[to].parent]);
    mg_int_map_set(places, mg_pair_key(from, to), (uint32_t)traffic->blocks.length);
    mg_vector_push(&traffic->blocks, block);
    return (uint32_t)traffic->blocks.length - 1;
}

static void add_volume(MgVolume *sum, MgVolume term)
{
    sum->count += term.count;
    sum->bytes += term.bytes;
    sum->waiting = MIN(sum->waiting, MG_TIME_MAX - term.waiting) + term.waiting;
}

/* False if the model lacks either resource. */
static bool add_to_pair(MgTraffic *traffic, MgIntMap *places, MgResourceId sender,
                        MgResourceId receiver, MgVolume volume)
{
    const MgNodeId from = traffic->leaf_of_resource[sender];
    const MgNodeId to = traffic->leaf_of_resource[receiver];
    if (from == MG_NONE || to == MG_NONE)
        return false;
    const uint32_t block = find_block(traffic, places, from, to);
    add_volume(&traffic->blocks.items[block].volume, volume);
    return true;
}

static void add_messages(MgTraffic *traffic, MgIntMap *places, const MgProgress *progress)
{
    const MgTrace *trace = traffic->model->trace;
    const LinkNames names = find_names(trace);
    for (MgRow link = 0; link < trace->links.n_rows; link++) {
        if (link % LINKS_PER_CHECK == 0 && mg_progress_is_cancelled(progress))
            return;
        if (!is_in_scope(traffic, &names, link))
            continue;
        const double bytes = find_bytes(trace, &names, link);
        const bool is_added = add_to_pair(traffic, places, trace->links.source[link],
                                          trace->links.target[link], (MgVolume){1, MAX(bytes, 0)});
        traffic->n_outside += !is_added;
        traffic->n_sized += is_added && bytes >= 0;
    }
}

/* A call that waits for several messages is charged to the last of them. */
static void add_waiting(MgTraffic *traffic, MgIntMap *places, const MgGraph *graph)
{
    const MgInterval range = mg_interval_from_scope(&traffic->scope, graph->trace);
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++) {
        const bool is_receiver =
            stop->pattern == MG_WAIT_LATE_SENDER || stop->pattern == MG_WAIT_WAKE_UP;
        if (stop->releaser == MG_NONE || (!is_receiver && stop->pattern != MG_WAIT_LATE_RECEIVER))
            continue;
        const MgTime waiting = mg_stop_get_waiting(graph, stop, range);
        const MgResourceId waiter = graph->actors[stop->actor].resource;
        const MgResourceId late = graph->actors[graph->stops[stop->releaser].actor].resource;
        if (waiting > 0 &&
            (mg_scope_has(&traffic->scope, waiter) || mg_scope_has(&traffic->scope, late)))
            add_to_pair(traffic, places, is_receiver ? late : waiter, is_receiver ? waiter : late,
                        (MgVolume){.waiting = waiting});
    }
}

MgTraffic *mg_traffic_new(const MgModel *model, const MgGraph *graph, const MgScope *scope,
                          MgProgress *progress, GError **error)
{
    g_return_val_if_fail(model != NULL && graph != NULL && scope != NULL, NULL);
    mg_progress_begin(progress, _("Adding up the messages"));
    g_autoptr(MgTraffic) traffic = g_new0(MgTraffic, 1);
    traffic->model = model;
    mg_scope_assign(&traffic->scope, scope);
    list_nodes(traffic);
    g_auto(MgIntMap) places = {0};
    add_messages(traffic, &places, progress);
    add_waiting(traffic, &places, graph);
    for (size_t i = traffic->blocks.length; i-- > 1;) {
        const MgTrafficBlock *block = &traffic->blocks.items[i];
        for (MgLinkEnd end = 0; end < MG_N_LINK_ENDS; end++) {
            const uint32_t parent = mg_traffic_get_summing_parent(traffic, block, end);
            if (parent != MG_NONE)
                add_volume(&traffic->blocks.items[parent].volume, block->volume);
        }
    }
    return mg_progress_check(progress, error) ? g_steal_pointer(&traffic) : NULL;
}

void mg_traffic_free(MgTraffic *traffic)
{
    mg_scope_clear(&traffic->scope);
    g_free(traffic->blocks.items);
    g_free(traffic->tops);
    g_free(traffic->n_children);
    g_free(traffic->leaf_of_resource);
    g_free(traffic);
}

static bool is_below(const MgTraffic *traffic, MgResourceId resource, MgNodeId node)
{
    const MgNodeId leaf = traffic->leaf_of_resource[resource];
    return leaf >= node && leaf < traffic->model->nodes[node].end;
}

static int compare_starts(const void *a, const void *b, void *starts)
{
    const MgTime first = ((const MgTime *)starts)[*(const MgRow *)a];
    const MgTime second = ((const MgTime *)starts)[*(const MgRow *)b];
    return (first > second) - (first < second);
}

static void keep_earliest(MgLinkRows *rows, const MgLinks *links, size_t most)
{
    g_qsort_with_data(rows->items, (int)rows->length, sizeof(MgRow), compare_starts, links->start);
    rows->length = MIN(rows->length, most);
}

MgLinkRows mg_traffic_list(const MgTraffic *traffic, uint32_t block, size_t most)
{
    g_return_val_if_fail(traffic != NULL && block < traffic->blocks.length, (MgLinkRows){0});
    const MgLinks *links = &traffic->model->trace->links;
    const MgNodeId *nodes = traffic->blocks.items[block].nodes;
    const LinkNames names = find_names(traffic->model->trace);
    MgLinkRows rows = {0};
    MgTime latest = MG_TIME_MAX;
    for (MgRow link = 0; link < links->n_rows; link++) {
        if (links->start[link] <= latest &&
            is_below(traffic, links->source[link], nodes[MG_LINK_SOURCE]) &&
            is_below(traffic, links->target[link], nodes[MG_LINK_TARGET]) &&
            is_in_scope(traffic, &names, link))
            mg_vector_push(&rows, link);
        if (rows.length > 0 && rows.length == 2 * most) {
            keep_earliest(&rows, links, most);
            latest = links->start[mg_vector_last(&rows)];
        }
    }
    keep_earliest(&rows, links, most);
    return rows;
}
