#include "aggregate/mg-tree.h"

#include "base/mg-patterns.h"

#define MAX_NAME_LEVELS 8
#define MOST_SIBLINGS 40
#define RANGE_SIZE 16

static uint32_t add_branch(MgTree *tree, MgResourceId resource, MgStringId name, bool has_records)
{
    mg_vector_push(&tree->branches,
                   (MgBranch){resource, name, has_records, MG_NONE, MG_NONE, MG_NONE});
    return (uint32_t)tree->branches.length - 1;
}

void mg_tree_adopt(MgTree *tree, uint32_t parent, uint32_t child)
{
    MgBranch *branches = tree->branches.items;
    if (branches[parent].first_child == MG_NONE)
        branches[parent].first_child = child;
    else
        branches[branches[parent].last_child].next_sibling = child;
    branches[parent].last_child = child;
    branches[child].next_sibling = MG_NONE;
}

uint32_t mg_tree_add_group(MgTree *tree, uint32_t parent, const char *name)
{
    const uint32_t group =
        add_branch(tree, MG_NONE, mg_strings_intern(&tree->model->names, mg_span(name)), false);
    mg_tree_adopt(tree, parent, group);
    return group;
}

/* MG_NONE, and nothing is added, if there is no record at or below `resource`. */
static uint32_t add_subtree(MgTree *tree, MgResourceId resource, const bool *has_records)
{
    const MgResource *resources = tree->model->trace->resources;
    const uint32_t branch = add_branch(tree, resource, MG_NONE, has_records[resource]);
    for (MgResourceId child = resources[resource].first_child; child != MG_NONE;
         child = resources[child].next_sibling) {
        const uint32_t added = add_subtree(tree, child, has_records);
        if (added != MG_NONE)
            mg_tree_adopt(tree, branch, added);
    }
    if (has_records[resource] || tree->branches.length > branch + 1)
        return branch;
    tree->branches.length--;
    return MG_NONE;
}

void mg_tree_init(MgTree *tree, MgModel *model, const bool *has_records)
{
    *tree = (MgTree){model};
    add_subtree(tree, MG_ROOT, has_records);
}

void mg_tree_clear(MgTree *tree)
{
    g_clear_pointer(&tree->branches.items, g_free);
}

/* "worker-12 (4711)" gives "worker-* (*)". */
static GStrv dup_stem(const char *name)
{
    GString *stem = g_string_new(NULL);
    for (const char *c = name; *c != '\0'; c++) {
        if (!g_ascii_isdigit(*c) || !g_ascii_isdigit(c[1]))
            g_string_append_c(stem, g_ascii_isdigit(*c) ? '*' : *c);
    }
    /* Only a task's number varies, where the digits of its name, as in apache2, are shared. */
    const char *number = strrchr(name, '(');
    if (number != NULL && g_str_has_suffix(stem->str, " (*)") && !strpbrk(name, "-_/:"))
        g_string_printf(stem, "%.*s(*)", (int)(number - name), name);
    GStrv titles = g_new0(char *, 2);
    titles[0] = g_string_free(stem, FALSE);
    return titles;
}

static GStrv dup_captures(const GRegex *regex, const char *name)
{
    g_autoptr(GMatchInfo) match = NULL;
    GStrv titles = g_new0(char *, MAX_NAME_LEVELS + 1);
    if (!g_regex_match(regex, name, 0, &match))
        return titles;
    size_t count = 0;
    const int n_captures = g_match_info_get_match_count(match);
    for (int i = g_regex_get_capture_count(regex) > 0; i < n_captures && count < MAX_NAME_LEVELS;
         i++) {
        g_autofree char *title = g_match_info_fetch(match, i);
        if (*title != '\0')
            titles[count++] = g_steal_pointer(&title);
    }
    return titles;
}

/* A stem is worth a level only if it gathers some of the siblings, but not all. */
static void dissolve_idle_groups(MgTree *tree, uint32_t parent)
{
    MgBranch *branches = tree->branches.items;
    uint32_t group = branches[parent].first_child;
    if (branches[group].next_sibling == MG_NONE) {
        branches[parent].first_child = branches[group].first_child;
        branches[parent].last_child = branches[group].last_child;
        return;
    }
    branches[parent].first_child = MG_NONE;
    for (uint32_t next; group != MG_NONE; group = next) {
        next = branches[group].next_sibling;
        const bool is_alone = branches[group].first_child == branches[group].last_child;
        mg_tree_adopt(tree, parent, is_alone ? branches[group].first_child : group);
    }
}

static void group_children(MgTree *tree, uint32_t parent, const GRegex *regex)
{
    g_auto(MgIntMap) groups = {0}; /* by parent and title */
    uint32_t child = tree->branches.items[parent].first_child;
    tree->branches.items[parent].first_child = MG_NONE;
    for (uint32_t next; child != MG_NONE; child = next) {
        next = tree->branches.items[child].next_sibling;
        const char *name =
            mg_trace_get_resource_name(tree->model->trace, tree->branches.items[child].resource);
        g_auto(GStrv) titles = regex != NULL ? dup_captures(regex, name) : dup_stem(name);
        uint32_t holder = parent;
        for (char **title = titles; *title != NULL; title++) {
            const uint64_t key =
                mg_pair_key(holder, mg_strings_intern(&tree->model->names, mg_span(*title)));
            if (mg_int_map_get(&groups, key) == MG_NONE)
                mg_int_map_set(&groups, key, mg_tree_add_group(tree, holder, *title));
            holder = mg_int_map_get(&groups, key);
        }
        mg_tree_adopt(tree, holder, child);
    }
    if (regex == NULL)
        dissolve_idle_groups(tree, parent);
}

bool mg_tree_group_by_name(MgTree *tree, const char *expression, GError **error)
{
    g_autoptr(GRegex) regex = expression != NULL ? mg_regex_new(expression, 0, error) : NULL;
    if (expression != NULL && regex == NULL)
        return false;
    for (uint32_t parent = (uint32_t)tree->branches.length; parent-- > 0;) {
        if (tree->branches.items[parent].first_child != MG_NONE)
            group_children(tree, parent, regex);
    }
    return true;
}

/* That of its first resource, or its last. */
static const char *get_end_name(const MgTree *tree, uint32_t index, bool is_last)
{
    const MgBranch *branch = &tree->branches.items[index];
    if (branch->is_range)
        return get_end_name(tree, is_last ? branch->last_child : branch->first_child, is_last);
    return branch->name != MG_NONE
               ? mg_strings_get(&tree->model->names, branch->name)
               : mg_trace_get_resource_name(tree->model->trace, branch->resource);
}

static void gather_ranges(MgTree *tree, uint32_t parent)
{
    uint32_t child = tree->branches.items[parent].first_child;
    tree->branches.items[parent].first_child = MG_NONE;
    while (child != MG_NONE) {
        const uint32_t range = add_branch(tree, MG_NONE, MG_NONE, false);
        tree->branches.items[range].is_range = true;
        mg_tree_adopt(tree, parent, range);
        for (int i = 0; i < RANGE_SIZE && child != MG_NONE; i++) {
            const uint32_t next = tree->branches.items[child].next_sibling;
            mg_tree_adopt(tree, range, child);
            child = next;
        }
        g_autofree char *name = g_strconcat(get_end_name(tree, range, false), " … ",
                                            get_end_name(tree, range, true), NULL);
        tree->branches.items[range].name = mg_strings_intern(&tree->model->names, mg_span(name));
    }
}

void mg_tree_group_into_ranges(MgTree *tree)
{
    const size_t n_branches = tree->branches.length;
    for (uint32_t parent = 0; parent < n_branches; parent++) {
        size_t count = 0;
        for (uint32_t child = tree->branches.items[parent].first_child; child != MG_NONE;
             child = tree->branches.items[child].next_sibling)
            count++;
        for (; count > MOST_SIBLINGS; count = (count + RANGE_SIZE - 1) / RANGE_SIZE)
            gather_ranges(tree, parent);
    }
}

static MgNodeId add_node(MgModel *model, const MgBranch *branch, MgNodeId parent, bool is_self)
{
    const MgNodeId id = model->n_nodes++;
    model->nodes[id] = (MgNode){
        .resource = branch->resource,
        .name = branch->name,
        .is_self = is_self,
        .depth = parent != MG_NONE ? model->nodes[parent].depth + 1 : 0,
        .parent = parent,
        .end = id + 1,
        .first_leaf = model->n_leaves,
    };
    if (is_self || branch->first_child == MG_NONE) {
        model->nodes[id].n_leaves = 1;
        model->leaves[model->n_leaves++] = id;
        model->leaf_of_resource[branch->resource] = id;
    }
    return id;
}

static void settle_branch(const MgTree *tree, uint32_t index, MgNodeId parent)
{
    MgModel *model = tree->model;
    const MgBranch *branch = &tree->branches.items[index];
    const MgNodeId id = add_node(model, branch, parent, false);
    model->nodes[id].is_range = branch->is_range;
    if (branch->has_records && branch->first_child != MG_NONE)
        add_node(model, branch, id, true);
    for (uint32_t child = branch->first_child; child != MG_NONE;
         child = tree->branches.items[child].next_sibling)
        settle_branch(tree, child, id);
    model->nodes[id].end = model->n_nodes;
    model->nodes[id].n_leaves = model->n_leaves - model->nodes[id].first_leaf;
}

void mg_tree_settle(const MgTree *tree)
{
    MgModel *model = tree->model;
    const uint32_t n_resources = model->trace->n_resources;
    model->nodes = g_new(MgNode, 2 * tree->branches.length);
    model->leaves = g_new(MgNodeId, tree->branches.length);
    model->leaf_of_resource =
        memset(g_new(MgNodeId, n_resources), 0xFF, n_resources * sizeof(MgNodeId));
    settle_branch(tree, 0, MG_NONE);
    model->nodes = g_renew(MgNode, model->nodes, model->n_nodes);
}
