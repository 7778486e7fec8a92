#include "draw/mg-describe.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

char *mg_describe_siblings(const MgModel *model, MgNodeId first, MgNodeId last)
{
    const char *from = first > 0 ? mg_model_get_node_name(model, first) : "/";
    if (first == last)
        return g_strdup(from);
    const char *to = mg_model_get_node_name(model, last);
    const size_t stem = strlen(from);
    size_t shared = stem;
    while (shared > 0 && g_ascii_isdigit(from[shared - 1]))
        shared--;
    const bool is_numbered =
        shared < stem && strncmp(from, to, shared) == 0 && g_ascii_isdigit(to[shared]);
    if (is_numbered)
        return g_strconcat(from, " … ", to + shared, NULL);
    uint32_t n_others = 0;
    for (MgNodeId node = first; node < last; node = model->nodes[node].end)
        n_others++;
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

char *mg_describe_interval(const MgModel *model, MgArea area)
{
    const GStrv labels = model->trace->table.labels;
    if (mg_trace_is_profile(model->trace))
        return g_strdup(_("The whole run"));
    if (!mg_trace_is_table(model->trace))
        return mg_time_format_range(model->bounds[area.first_slice],
                                    model->bounds[area.last_slice + 1],
                                    (model->bounds[1] - model->bounds[0]) / 10);
    const bool is_labelled =
        labels != NULL && *labels[area.first_slice] != '\0' && *labels[area.last_slice] != '\0';
    if (area.first_slice == area.last_slice)
        return is_labelled ? g_strdup(labels[area.first_slice])
                           : g_strdup_printf(_("Slice %u"), area.first_slice);
    return is_labelled ? g_strconcat(labels[area.first_slice], " – ", labels[area.last_slice], NULL)
                       : g_strdup_printf(_("Slices %u – %u"), area.first_slice, area.last_slice);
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

const char *mg_describe_hatch(MgHatch hatch)
{
    return hatch == MG_HATCH_SINGLE ? _("Rows too thin to draw, cut at the same times")
                                    : _("Rows too thin to draw, cut at different times");
}

const char *mg_describe_gaps(void)
{
    return _("Under the picture: events were lost");
}
