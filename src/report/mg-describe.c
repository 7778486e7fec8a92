#include "report/mg-describe.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

#define MAX_NAMES 3
#define NAME_CHARACTERS 40

double mg_area_get_basis(const MgModel *model, MgArea area, double total)
{
    if (mg_model_is_of_time(model)) {
        const MgLeafRun run = mg_area_get_leaves(model, area);
        const MgTime length = model->bounds[area.last_slice + 1] - model->bounds[area.first_slice];
        total = MAX(total, (double)length * (run.end - run.first));
    }
    return total > 0 ? total : 1;
}

/* The length of a name without the number that ends it, as in "rank-12". */
static size_t measure_stem(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    return length;
}

/* Whether the names of the leaves count up one by one. */
static bool are_numbered(const MgModel *model, MgLeafRun run)
{
    const char *first = mg_model_get_node_label(model, model->leaves[run.first]);
    const size_t stem = measure_stem(first);
    for (uint32_t leaf = run.first; leaf < run.end; leaf++) {
        const char *name = mg_model_get_node_label(model, model->leaves[leaf]);
        if (strncmp(name, first, stem) != 0 || name[stem] == '\0' || measure_stem(name) != stem ||
            g_ascii_strtoull(name + stem, NULL, 10) !=
                g_ascii_strtoull(first + stem, NULL, 10) + leaf - run.first)
            return false;
    }
    return true;
}

char *mg_describe_siblings(const MgModel *model, MgNodeId first, MgNodeId last)
{
    const char *from = first > 0 ? mg_model_get_node_label(model, first) : "/";
    if (first == last)
        return g_strdup(from);
    const char *to = mg_model_get_node_label(model, last);
    const size_t stem = measure_stem(from);
    uint32_t n_others = 0;
    for (MgNodeId node = first; node < last; node = model->nodes[node].end)
        n_others++;
    if (from[stem] != '\0' && strncmp(from, to, stem) == 0 &&
        g_ascii_strtoull(to + stem, NULL, 10) == g_ascii_strtoull(from + stem, NULL, 10) + n_others)
        return g_strconcat(from, " … ", to + stem, NULL);
    return g_strdup_printf("%s +%u", from, n_others);
}

char *mg_describe_resources(const MgModel *model, MgArea area)
{
    if (area.node == 0)
        return g_strdup(_("All resources"));
    MgNodeId last = area.node;
    while (model->nodes[last].end < area.end)
        last = model->nodes[last].end;
    const MgNodeId parent = model->nodes[area.node].parent;
    g_autofree char *path = parent > 0 ? mg_model_dup_path(model, parent) : g_strdup("");
    g_autofree char *siblings = mg_describe_siblings(model, area.node, last);
    return g_strconcat(path, "/", siblings, NULL);
}

typedef struct {
    GString *text;
    uint32_t n_names;
    uint32_t n_unnamed; /* leaves */
} Names;

static void add_name(Names *names, const char *name, uint32_t n_leaves)
{
    if (names->n_names == MAX_NAMES) {
        names->n_unnamed += n_leaves;
        return;
    }
    g_autofree char *shortened = mg_text_dup_shortened(name, NAME_CHARACTERS);
    g_string_append_printf(names->text, "%s%s", names->n_names++ > 0 ? ", " : "", shortened);
}

static void add_siblings(const MgModel *model, MgNodeId first, MgNodeId last, void *names)
{
    const MgNode *nodes = model->nodes;
    g_autofree char *range = mg_describe_siblings(model, first, last);
    if (first != last && nodes[first].end != last && strstr(range, " … ") != NULL) {
        add_name(names, range,
                 nodes[last].first_leaf + nodes[last].n_leaves - nodes[first].first_leaf);
        return;
    }
    for (MgNodeId node = first; node <= last; node = nodes[node].end) {
        MgNodeId named = node;
        while (mg_model_has_one_child(model, named) && (named == 0 || nodes[named].n_leaves == 1))
            named++;
        named = nodes[named].is_self ? nodes[named].parent : named;
        add_name(names, named > 0 ? mg_model_get_node_label(model, named) : "/",
                 nodes[node].n_leaves);
    }
}

/* People know ranks by their numbers. The one or two nodes that hold just those are named too. */
static void add_holders(GString *text, const MgModel *model, MgLeafRun run)
{
    g_autoptr(GString) holders = g_string_new(NULL);
    Names names = {holders};
    mg_model_cover_leaves(model, run, add_siblings, &names);
    if (names.n_names <= 2 && strstr(holders->str, " … ") == NULL &&
        run.end - run.first > 2 * names.n_names)
        g_string_append_printf(text, " (%s)", holders->str);
}

char *mg_describe_leaves(const MgModel *model, const MgLeafRuns *runs)
{
    if (model->n_leaves > 1 && runs->length == 1 &&
        runs->items[0].end - runs->items[0].first == model->n_leaves)
        return g_strdup(_("all resources"));
    return mg_describe_leaves_by_name(model, runs);
}

char *mg_describe_leaves_by_name(const MgModel *model, const MgLeafRuns *runs)
{
    Names names = {g_string_new(NULL)};
    for (size_t i = 0; i < runs->length; i++) {
        const MgLeafRun run = runs->items[i];
        if (run.end - run.first < 3 || !are_numbered(model, run)) {
            mg_model_cover_leaves(model, run, add_siblings, &names);
            continue;
        }
        const char *last = mg_model_get_node_label(model, model->leaves[run.end - 1]);
        g_autofree char *range =
            g_strconcat(mg_model_get_node_label(model, model->leaves[run.first]), " … ",
                        last + measure_stem(last), NULL);
        add_name(&names, range, run.end - run.first);
        if (runs->length == 1 && run.end - run.first < model->n_leaves)
            add_holders(names.text, model, run);
    }
    g_autofree char *more = mg_describe_more(names.n_unnamed);
    if (names.n_unnamed > 0)
        g_string_append_printf(names.text, " %s", more);
    return g_string_free(names.text, FALSE);
}

char *mg_describe_range(const MgTrace *trace, MgTime from, MgTime to)
{
    if (mg_trace_is_profile(trace))
        return g_strdup(_("The whole run"));
    if (!mg_trace_is_table(trace))
        return mg_time_format_range(from, to, (to - from) / 100);
    const GStrv labels = trace->table.labels;
    const uint32_t first = (uint32_t)from;
    const uint32_t last = (uint32_t)to - 1;
    const bool is_labelled = labels != NULL && *labels[first] != '\0' && *labels[last] != '\0';
    if (first == last)
        return is_labelled ? g_strdup(labels[first]) : g_strdup_printf(_("Slice %u"), first);
    return is_labelled ? g_strconcat(labels[first], " – ", labels[last], NULL)
                       : g_strdup_printf(_("Slices %u – %u"), first, last);
}

char *mg_describe_interval(const MgModel *model, MgArea area)
{
    const MgTime from = model->bounds[area.first_slice];
    const MgTime to = model->bounds[area.last_slice + 1];
    return mg_trace_is_table(model->trace)
               ? mg_describe_range(model->trace, from, to)
               : mg_time_format_range(from, to, (model->bounds[1] - model->bounds[0]) / 10);
}

char *mg_describe_area(const MgModel *model, MgArea area)
{
    g_auto(MgMix) mix = {0};
    mg_mix_fill(&mix, model, area);
    g_autofree char *resources = mg_describe_resources(model, area);
    g_autofree char *interval = mg_describe_interval(model, area);
    g_autofree char *share =
        mg_text_format_percent(mix.dominant.amount / mg_area_get_basis(model, area, mix.total));
    return mix.dominant.kind == MG_NONE
               ? g_strjoin(" · ", resources, interval, _("Nothing recorded"), NULL)
               : g_strdup_printf("%s · %s · %s %s", resources, interval,
                                 model->kinds[mix.dominant.kind].name, share);
}

char *mg_describe_scope(const MgModel *model, const MgScope *scope)
{
    MgLeafRuns runs = {0};
    mg_model_find_leaves(model, scope, &runs);
    g_autofree char *who = mg_describe_leaves(model, &runs);
    g_autofree char *when =
        mg_describe_range(model->trace, scope->from, mg_scope_get_end(scope, model->trace));
    g_free(runs.items);
    return *who != '\0' ? g_strconcat(when, " · ", who, NULL) : g_steal_pointer(&when);
}

char *mg_describe_merit(const MgMerit *merit)
{
    g_autofree char *count = mg_text_format_count(merit->n_parts);
    g_autofree char *kept = mg_text_format_percent(merit->information);
    return g_strdup_printf(ngettext("%s aggregate · keeps %s of the information",
                                    "%s aggregates · keeps %s of the information", merit->n_parts),
                           count, kept);
}

char *mg_describe_more(size_t n_more)
{
    g_autofree char *count = mg_text_format_count(n_more);
    return g_strdup_printf(ngettext("and %s more", "and %s more", n_more), count);
}
