#include "trace/mg-scope.h"

#include "base/mg-patterns.h"
#include "trace/mg-path.h"

#include <math.h>

void mg_scope_assign(MgScope *target, const MgScope *source)
{
    g_autoptr(GBytes) earlier = target->resources;
    *target = *source;
    if (target->resources != NULL)
        g_bytes_ref(target->resources);
}

void mg_scope_clear(MgScope *scope)
{
    mg_scope_assign(scope, &(MgScope){0});
}

bool mg_scope_equal(const MgScope *a, const MgScope *b)
{
    return a->from == b->from && a->to == b->to &&
           (a->resources == b->resources || (a->resources != NULL && b->resources != NULL &&
                                             g_bytes_equal(a->resources, b->resources)));
}

void mg_scope_move(MgScope *scope, const MgTrace *trace, MgTime shift, double factor, MgTime pivot)
{
    const MgTime before = mg_scope_get_end(scope, trace) - scope->from;
    const double stretched = factor > 1 ? ceil((double)before * factor) : (double)before * factor;
    const MgTime length = factor == 1                            ? before
                          : stretched >= (double)trace->duration ? trace->duration
                                                                 : MAX((MgTime)stretched, 1);
    const double lead = (double)(pivot - scope->from) * (double)length / (double)MAX(before, 1);
    const MgTime from = (factor == 1 ? scope->from : pivot - llround(lead)) + shift;
    scope->from = CLAMP(from, 0, trace->duration - length);
    scope->to = scope->from + length;
}

MgResourceSet mg_resource_set_new(const MgTrace *trace)
{
    const size_t size = trace->n_resources / 8 + 1;
    return (MgResourceSet){g_malloc0(size), size};
}

void mg_scope_take_resources(MgScope *scope, MgResourceSet set)
{
    g_clear_pointer(&scope->resources, g_bytes_unref);
    scope->resources = g_bytes_new_take(set.bits, set.size);
}

void mg_scope_add_resource(MgScope *scope, MgResourceId resource)
{
    if (mg_scope_has(scope, resource))
        return;
    MgResourceSet set = {0};
    set.bits = g_bytes_unref_to_data(g_steal_pointer(&scope->resources), &set.size);
    mg_resource_set_add(&set, resource);
    mg_scope_take_resources(scope, set);
}

typedef struct {
    const MgTrace *trace;
    const MgScope *scope;
    const MgPatterns *wanted;
    const MgPatterns *hidden;
    bool takes_subtrees;
    GString *path;
    MgResourceSet kept;
    bool has_kept;
} Filter;

static bool matches(const Filter *filter, const MgPatterns *patterns, MgResourceId resource)
{
    if (resource == MG_ROOT)
        return patterns == filter->wanted && mg_patterns_match(patterns, "/");
    return mg_patterns_match(patterns, filter->path->str) ||
           (filter->takes_subtrees &&
            mg_patterns_match(patterns, mg_trace_get_resource_name(filter->trace, resource)));
}

static void filter_subtree(Filter *filter, MgResourceId resource, bool is_wanted)
{
    if (matches(filter, filter->hidden, resource))
        return;
    is_wanted = is_wanted || matches(filter, filter->wanted, resource);
    if (is_wanted && mg_scope_has(filter->scope, resource)) {
        mg_resource_set_add(&filter->kept, resource);
        filter->has_kept = true;
    }
    const size_t length = filter->path->len;
    for (MgResourceId child = filter->trace->resources[resource].first_child; child != MG_NONE;
         child = filter->trace->resources[child].next_sibling) {
        mg_path_append(filter->path, mg_trace_get_resource_name(filter->trace, child));
        filter_subtree(filter, child, is_wanted && filter->takes_subtrees);
        g_string_truncate(filter->path, length);
    }
}

/* Returns whether any resource is left. */
static bool apply_filter(MgScope *scope, const MgTrace *trace, const char *const *wanted,
                         const char *const *hidden, bool takes_subtrees)
{
    g_autoptr(MgPatterns) wanted_patterns = mg_patterns_new(wanted);
    g_autoptr(MgPatterns) hidden_patterns = mg_patterns_new(hidden);
    if (mg_patterns_is_empty(wanted_patterns) && mg_patterns_is_empty(hidden_patterns))
        return true;
    g_autoptr(GString) path = g_string_new(NULL);
    Filter filter = {trace,          scope, wanted_patterns,           hidden_patterns,
                     takes_subtrees, path,  mg_resource_set_new(trace)};
    filter_subtree(&filter, MG_ROOT, mg_patterns_is_empty(wanted_patterns));
    mg_scope_take_resources(scope, filter.kept);
    return filter.has_kept;
}

void mg_scope_filter(MgScope *scope, const MgTrace *trace, const char *const *wanted,
                     const char *const *hidden)
{
    apply_filter(scope, trace, wanted, hidden, true);
}

MgNamedScope mg_scope_name(const MgScope *scope, const MgTrace *trace)
{
    if (scope->resources == NULL)
        return (MgNamedScope){scope->from, scope->to};
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (MgResourceId resource = 0; resource < trace->n_resources; resource++) {
        if (!mg_scope_has(scope, resource))
            continue;
        g_autofree char *path = mg_trace_dup_path(trace, resource);
        g_autofree char *literal = mg_pattern_dup_literal(path);
        g_strv_builder_add(paths, literal);
    }
    return (MgNamedScope){scope->from, scope->to, g_strv_builder_end(paths)};
}

MgScope mg_named_scope_resolve(const MgNamedScope *named, const MgTrace *trace)
{
    MgScope scope = {0};
    if (named->from >= 0 && named->from < trace->duration &&
        (named->to == 0 || named->to > named->from))
        scope = (MgScope){named->from, MIN(named->to, trace->duration)};
    if (!apply_filter(&scope, trace, (const char *const *)named->paths, NULL, false))
        g_clear_pointer(&scope.resources, g_bytes_unref);
    return scope;
}

void mg_named_scope_clear(MgNamedScope *named)
{
    g_strfreev(named->paths);
    *named = (MgNamedScope){0};
}
