/* The builder's tree of resources. */
#include "trace/mg-builder-private.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

static const MgRepairSort repeated_name = {
    "repeated-name",
    N_("A resource has the name of a sibling, or none; a number was added to it.")};

MgResourceId mg_builder_add_resource(MgBuilder *builder, MgResourceId parent, MgSpan name,
                                     MgSpan type)
{
    const MgResourceId resource = (MgResourceId)builder->resources.length;
    if (resource > MG_MAX_RESOURCES) {
        mg_builder_exceed(builder, _("resources"), MG_MAX_RESOURCES);
        return MG_ROOT;
    }
    mg_vector_push(&builder->resources, (MgResource){0, 0, parent, MG_NONE, MG_NONE});
    mg_vector_push(&builder->resource_ends, MG_NEVER);
    mg_builder_rename_resource(builder, resource, name, type);
    return resource;
}

MgResourceId mg_builder_ensure_resource(MgBuilder *builder, MgResourceId parent, MgSpan name,
                                        MgSpan type)
{
    const uint64_t key = mg_pair_key(parent, mg_builder_intern(builder, name));
    MgResourceId resource = mg_int_map_get(&builder->resource_by_name, key);
    if (resource == MG_NONE) {
        resource = mg_builder_add_resource(builder, parent, name, type);
        mg_int_map_set(&builder->resource_by_name, key, resource);
    }
    return resource;
}

void mg_builder_rename_resource(MgBuilder *builder, MgResourceId resource, MgSpan name, MgSpan type)
{
    builder->resources.items[resource].name = mg_builder_intern(builder, name);
    builder->resources.items[resource].type = mg_builder_intern(builder, type);
}

MgResourceId mg_builder_get_parent(const MgBuilder *builder, MgResourceId resource)
{
    return builder->resources.items[resource].parent;
}

static void exceed_depth(MgBuilder *builder)
{
    mg_builder_exceed(builder, _("levels of resources"), MG_MAX_RESOURCE_DEPTH);
}

bool mg_builder_move_resource(MgBuilder *builder, MgResourceId resource, MgResourceId parent)
{
    uint32_t depth = 0;
    for (MgResourceId at = parent; at != MG_NONE; at = builder->resources.items[at].parent) {
        if (at == resource)
            return false;
        if (depth++ > MG_MAX_RESOURCE_DEPTH) {
            exceed_depth(builder);
            return false;
        }
    }
    builder->resources.items[resource].parent = parent;
    return true;
}

void mg_builder_sort_children(MgBuilder *builder, MgResourceId resource)
{
    mg_int_map_set(&builder->sorted_parents, resource, true);
    builder->trace->has_sorted_root |= resource == MG_ROOT;
}

static int compare_by_name(const void *a, const void *b, void *data)
{
    const MgBuilder *builder = data;
    return mg_text_compare_naturally(
        mg_builder_get_string(builder, builder->resources.items[*(const MgResourceId *)a].name),
        mg_builder_get_string(builder, builder->resources.items[*(const MgResourceId *)b].name));
}

static void sort_children(MgBuilder *builder, MgResourceId parent)
{
    MgResource *resources = builder->resources.items;
    MG_VECTOR(MgResourceId) children = {0};
    for (MgResourceId child = resources[parent].first_child; child != MG_NONE;
         child = resources[child].next_sibling)
        mg_vector_push(&children, child);
    g_qsort_with_data(children.items, (int)children.length, sizeof(MgResourceId), compare_by_name,
                      builder);
    resources[parent].first_child = MG_NONE;
    while (children.length > 0) {
        const MgResourceId child = children.items[--children.length];
        resources[child].next_sibling = resources[parent].first_child;
        resources[parent].first_child = child;
    }
    g_free(children.items);
}

/* `uses` holds, for each parent and name, the highest number that the name has been given. */
static void make_name_distinct(MgBuilder *builder, MgResource *resource, MgIntMap *uses)
{
    const uint64_t key = mg_pair_key(resource->parent, resource->name);
    g_autofree char *name = g_strdup(mg_strings_get(&builder->trace->strings, resource->name));
    uint32_t number = mg_int_map_get(uses, key);
    if (number == MG_NONE && name[0] != '\0') {
        mg_int_map_set(uses, key, 1);
        return;
    }
    number = number == MG_NONE ? 0 : number;
    do {
        g_autofree char *numbered = g_strdup_printf("%s #%u", name, ++number);
        resource->name = mg_builder_intern(builder, mg_span_trim(mg_span(numbered)));
    } while (mg_int_map_get(uses, mg_pair_key(resource->parent, resource->name)) != MG_NONE);
    mg_int_map_set(uses, key, number);
    mg_int_map_set(uses, mg_pair_key(resource->parent, resource->name), 1);
    mg_builder_repair(builder, &repeated_name, 1, (MgPlace){name[0] != '\0' ? name : NULL, 0});
}

static void settle_below(MgBuilder *builder, MgResourceId parent, uint32_t depth, MgIntMap *uses)
{
    MgResource *resources = builder->resources.items;
    MgTime *ends = builder->resource_ends.items;
    if (depth > MG_MAX_RESOURCE_DEPTH) {
        exceed_depth(builder);
        return;
    }
    if (mg_int_map_get(&builder->sorted_parents, parent) != MG_NONE)
        sort_children(builder, parent);
    for (MgResourceId child = resources[parent].first_child; child != MG_NONE;
         child = resources[child].next_sibling) {
        make_name_distinct(builder, &resources[child], uses);
        ends[child] = MIN(ends[child], ends[parent]);
        settle_below(builder, child, depth + 1, uses);
    }
}

void mg_builder_settle_resources(MgBuilder *builder)
{
    MgResource *resources = builder->resources.items;
    /* Backwards, so that siblings keep the order in which the trace named them. */
    for (MgResourceId id = (MgResourceId)builder->resources.length - 1; id > MG_ROOT; id--) {
        MgResource *parent = &resources[resources[id].parent];
        resources[id].next_sibling = parent->first_child;
        parent->first_child = id;
    }
    g_auto(MgIntMap) uses = {0};
    settle_below(builder, MG_ROOT, 0, &uses);
    builder->trace->n_resources = (uint32_t)builder->resources.length;
    builder->trace->resources = g_steal_pointer(&builder->resources.items);
}
