#include "report/tables/mg-finding-tables.h"

#include "report/mg-describe-causes.h"
#include "report/mg-describe-findings.h"
#include "report/tables/mg-cause-tables.h"
#include "report/tables/mg-model-tables.h"

static void append_paths(const MgModel *model, MgNodeId first, MgNodeId last, void *data)
{
    GString *json = data;
    for (MgNodeId node = first; node <= last; node = model->nodes[node].end) {
        /* The lowest node that holds the same leaves says most, unless they are all there are. */
        MgNodeId named = node;
        while (node > 0 && mg_model_has_one_child(model, named))
            named++;
        g_autofree char *path = mg_model_dup_path(model, named);
        mg_value_append_json(g_string_append(json, json->len > 1 ? ", " : ""), MG_TEXT(path));
    }
}

static void put_facts(MgWriter *writer, const void *value)
{
    const MgFindings *findings = value;
    mg_put_model_facts(writer, findings->model);
    g_autofree char *verdict = mg_findings_dup_verdict(findings);
    mg_writer_put(writer, (MgName){"summary", verdict != NULL ? N_("In short") : NULL},
                  mg_value_from_text(verdict));
    if (mg_writer_get_format(writer) == MG_WRITE_JSON)
        mg_put_efficiency(writer, findings->causes != NULL && findings->causes->has_peers
                                      ? &findings->causes->efficiency
                                      : &(MgEfficiency){0});
}

/* A cause names each resource at fault; other findings, the fewest nodes that make them up. */
static GString *dup_paths(const MgFinding *finding, const MgFindings *findings)
{
    GString *json = g_string_new("[");
    for (size_t i = 0; finding->suspect != NULL && i < finding->suspect->actors.length; i++) {
        const MgGraph *graph = findings->causes->graph;
        g_autofree char *path = mg_trace_dup_path(
            graph->trace, graph->actors[finding->suspect->actors.items[i]].resource);
        mg_value_append_json(g_string_append(json, i > 0 ? ", " : ""), MG_TEXT(path));
    }
    for (size_t run = 0; finding->suspect == NULL && run < finding->leaves.length; run++)
        mg_model_cover_leaves(findings->model, finding->leaves.items[run], append_paths, json);
    return g_string_append_c(json, ']');
}

static size_t count_findings(MgTable *table)
{
    return ((const MgFindings *)table->value)->list.length;
}

static bool fill_finding(MgTable *table, size_t row)
{
    const MgFindings *findings = table->value;
    const MgModel *model = findings->model;
    const MgFinding *finding = &findings->list.items[row];
    const bool is_cause = mg_finding_has_gain(finding);
    return MG_SET_CELLS(table, MG_INTEGER(row + 1),
                        MG_TEXT(mg_finding_sort_get_name(finding->sort)), MG_REAL(finding->score),
                        MG_TIME(finding->span.from), MG_TIME(finding->span.to),
                        MG_INTEGER(finding->first_slice), MG_INTEGER(finding->last_slice),
                        mg_table_take_json(table, dup_paths(finding, findings)),
                        mg_value_from_text(mg_finding_get_kind_name(finding, model)),
                        mg_table_take_text(table, mg_finding_dup_summary(finding, model)),
                        is_cause ? MG_TIME(finding->suspect->gain) : MG_NOTHING,
                        is_cause ? MG_TIME(finding->suspect->waiting) : MG_NOTHING,
                        finding->repeats > 0 ? MG_INTEGER(finding->repeats) : MG_NOTHING,
                        mg_value_from_text(is_cause ? finding->suspect->command : NULL));
}

const MgTableType mg_findings_table = {
    .name = "findings",
    .key = "findings",
    .result = &mg_findings_result,
    .columns = {{"rank", MG_VALUE_INTEGER, N_("Rank")},
                {"sort", MG_VALUE_TEXT, N_("Sort")},
                {"score", MG_VALUE_REAL},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"first_slice", MG_VALUE_INTEGER},
                {"last_slice", MG_VALUE_INTEGER},
                {"resources", MG_VALUE_JSON},
                {"kind", MG_VALUE_TEXT},
                {"summary", MG_VALUE_TEXT, N_("What stands out")},
                {"gain_ns", MG_VALUE_TIME},
                {"waiting_ns", MG_VALUE_TIME},
                {"repeats", MG_VALUE_INTEGER},
                {"command", MG_VALUE_TEXT}},
    .prepare = count_findings,
    .fill = fill_finding,
    .put_facts = put_facts,
};
