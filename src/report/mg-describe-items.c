#include "report/mg-describe-items.h"

#include "base/mg-i18n.h"
#include "trace/mg-labels.h"

#define LONGEST_FIELDS 500

char *mg_item_format_time(MgTime time)
{
    return mg_time_format_in(time, mg_time_choose_unit(time), 1);
}

char *mg_item_dup_extent(const MgTrace *trace, MgItem item)
{
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    g_autofree char *start = mg_item_format_time(facts.start);
    g_autofree char *length = mg_time_format(facts.end - facts.start);
    if (item.type == MG_ITEM_EVENT)
        return g_strdup_printf(_("at %s"), start);
    if (item.type == MG_ITEM_VARIABLE)
        return g_strdup_printf(_("%g, for %s from %s"),
                               trace->records[MG_RECORD_VARIABLE].value[item.row], length, start);
    if (item.type == MG_ITEM_STATE)
        return g_strdup_printf(_("%s from %s"), length, start);
    return g_strdup_printf(_("%s → %s, in %s"), mg_trace_get_label(trace, facts.resource),
                           mg_trace_get_label(trace, trace->links.target[item.row]), length);
}

char *mg_item_dup_summary(const MgTrace *trace, MgItem item)
{
    const MgItemFacts facts = mg_item_get_facts(trace, item);
    g_autofree char *extent = mg_item_dup_extent(trace, item);
    return g_strjoin(" · ", mg_trace_get_label(trace, facts.resource),
                     mg_strings_get(&trace->kinds, facts.kind), extent, NULL);
}

char *mg_item_dup_fields(const MgTrace *trace, MgItem item)
{
    GString *text = g_string_new(NULL);
    if (item.type == MG_ITEM_VARIABLE)
        g_string_printf(text, "%g", trace->records[MG_RECORD_VARIABLE].value[item.row]);
    if (item.type == MG_ITEM_LINK)
        g_string_printf(text, "→ %s", mg_trace_get_label(trace, trace->links.target[item.row]));
    for (MgFieldsId field = mg_item_get_facts(trace, item).fields;
         field != MG_NO_FIELDS && text->len < LONGEST_FIELDS;
         field = mg_fields_next(trace, field)) {
        g_string_append_printf(text, "%s%s=", text->len > 0 ? ", " : "",
                               mg_strings_get(&trace->strings, trace->field_keys[field].name));
        mg_field_append_value(text, trace, field);
    }
    return g_string_free(text, FALSE);
}
