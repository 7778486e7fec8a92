#include "causes/mg-peer-groups.h"

/* More groups than this, or smaller ones, are the rows or pairs of one program. */
#define MAX_GROUPS 4
#define LEAST_GROUP_SIZE 3

static MgActorId find_leader(MgActorId *leaders, MgActorId actor)
{
    while (leaders[actor] != actor)
        actor = leaders[actor] = leaders[leaders[actor]];
    return actor;
}

/* For each actor, one that stands for all that it reaches by messages. */
static MgActorId *join_by_messages(const MgGraph *graph, const bool *is_collective)
{
    MgActorId *leaders = g_new0(MgActorId, graph->n_actors + 1);
    for (MgActorId actor = 0; actor < graph->n_actors; actor++)
        leaders[actor] = actor;
    for (const MgStop *stop = graph->stops; stop < graph->stops + graph->first_meeting; stop++) {
        if (stop->releaser == MG_NONE || (stop->kind != MG_NO_KIND && is_collective[stop->kind]))
            continue;
        const MgActorId other = find_leader(leaders, graph->stops[stop->releaser].actor);
        leaders[find_leader(leaders, stop->actor)] = other;
    }
    return leaders;
}

MgPeerGroups mg_peer_groups_find(const MgGraph *graph, const bool *is_collective)
{
    g_return_val_if_fail(graph != NULL && is_collective != NULL, (MgPeerGroups){0});
    g_autofree MgActorId *leaders = join_by_messages(graph, is_collective);
    g_auto(MgIntMap) group_by_leader = {0};
    MgPeerGroups groups = {0};
    MgActorList all = {0};
    for (MgActorId actor = 0; actor < graph->n_actors; actor++) {
        if (!graph->actors[actor].has_peers)
            continue;
        const MgActorId leader = find_leader(leaders, actor);
        uint32_t group = mg_int_map_get(&group_by_leader, leader);
        if (group == MG_NONE) {
            group = groups.length;
            mg_int_map_set(&group_by_leader, leader, group);
            mg_vector_push(&groups, (MgActorList){0});
        }
        mg_vector_push(&groups.items[group], actor);
        mg_vector_push(&all, actor);
    }
    bool are_apart = groups.length <= MAX_GROUPS;
    for (size_t i = 0; i < groups.length; i++)
        are_apart &= groups.items[i].length >= LEAST_GROUP_SIZE;
    if (!are_apart) {
        for (; groups.length > 0; groups.length--)
            g_free(mg_vector_last(&groups).items);
        if (all.length > 1) {
            mg_vector_push(&groups, all);
            return groups;
        }
    }
    g_free(all.items);
    return groups;
}
