#include "aggregate/mg-kind-map.h"

#include "base/mg-patterns.h"

/* A kind named like a group joins it, or the legend would hold that name twice. */
static MgStringId find_group(MgKindMap *map, const char *const *groups, const char *name)
{
    for (int by_name = 0; by_name < 2; by_name++) {
        for (const char *const *group = groups; group != NULL && *group != NULL; group++) {
            MgSpan pattern = mg_span(*group);
            const MgSpan title = mg_span_cut(&pattern, '=');
            if (by_name ? mg_span_is(title, name) : mg_pattern_matches(pattern.data, name))
                return mg_strings_intern(&map->groups, title);
        }
    }
    return MG_NONE;
}

static const char *get_own_name(const MgKindMap *map, MgKindId kind)
{
    const uint32_t n_kinds = mg_strings_count(&map->trace->kinds);
    return kind < n_kinds ? mg_strings_get(&map->trace->kinds, kind)
                          : map->own[kind - n_kinds].name;
}

void mg_kind_map_init(MgKindMap *map, const MgTrace *trace, const MgOwnKind *own,
                      const char *const *groups, const char *const *wanted,
                      const char *const *hidden)
{
    uint32_t n_kinds = mg_strings_count(&trace->kinds);
    for (const MgOwnKind *kind = own; kind != NULL && kind->name != NULL; kind++)
        n_kinds++;
    *map = (MgKindMap){trace, own, n_kinds, g_new(MgKindFate, n_kinds + 1)};
    g_autoptr(MgPatterns) wanted_patterns = mg_patterns_new(wanted);
    g_autoptr(MgPatterns) hidden_patterns = mg_patterns_new(hidden);
    g_auto(MgIntMap) keys = {0}; /* by group and whether hidden */
    for (MgKindId kind = 0; kind < n_kinds; kind++) {
        const char *name = get_own_name(map, kind);
        MgKindFate *fate = &map->fates[kind];
        *fate = (MgKindFate){kind, find_group(map, groups, name)};
        const char *title = mg_kind_map_get_name(map, kind);
        const bool group_is_wanted =
            mg_patterns_is_empty(wanted_patterns) || mg_patterns_match(wanted_patterns, title);
        const bool group_is_hidden = mg_patterns_match(hidden_patterns, title);
        const bool is_hidden_alone = mg_patterns_match(hidden_patterns, name);
        fate->is_hidden = group_is_hidden || is_hidden_alone ||
                          !(group_is_wanted || mg_patterns_match(wanted_patterns, name));
        /* One that is hidden from a group that is not stands apart, under its own name. */
        if (fate->is_hidden && !group_is_hidden && (is_hidden_alone || !group_is_wanted))
            fate->group = MG_NONE;
        if (fate->group == MG_NONE)
            continue;
        const uint64_t slot = mg_pair_key(fate->group, fate->is_hidden);
        if (mg_int_map_get(&keys, slot) == MG_NONE)
            mg_int_map_set(&keys, slot, kind);
        fate->key = mg_int_map_get(&keys, slot);
    }
}

void mg_kind_map_clear(MgKindMap *map)
{
    g_free(map->fates);
    mg_strings_clear(&map->groups);
}

const char *mg_kind_map_get_name(const MgKindMap *map, MgKindId kind)
{
    const MgStringId group = map->fates[kind].group;
    return group != MG_NONE ? mg_strings_get(&map->groups, group) : get_own_name(map, kind);
}
