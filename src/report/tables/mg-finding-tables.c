#include "report/tables/mg-finding-tables.h"

#include "report/mg-describe-findings.h"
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

static void put_model(MgWriter *writer, const void *findings)
{
    mg_put_model_facts(writer, ((const MgFindings *)findings)->model);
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
    GString *paths = g_string_new("[");
    for (size_t run = 0; run < finding->leaves.length; run++)
        mg_model_cover_leaves(model, finding->leaves.items[run], append_paths, paths);
    return MG_SET_CELLS(
        table, MG_INTEGER(row + 1), MG_TEXT(mg_finding_sort_get_name(finding->sort)),
        MG_REAL(finding->score), MG_TIME(model->bounds[finding->first_slice]),
        MG_TIME(model->bounds[finding->last_slice + 1]), MG_INTEGER(finding->first_slice),
        MG_INTEGER(finding->last_slice), mg_table_take_json(table, g_string_append_c(paths, ']')),
        MG_TEXT(model->kinds[finding->shift.kind].name),
        mg_table_take_text(table, mg_finding_dup_summary(finding, model)));
}

const MgTableType mg_findings_table = {
    .name = "findings",
    .key = "findings",
    .result = &mg_findings_result,
    .columns = {{"rank", MG_VALUE_INTEGER, N_("Rank")},
                {"sort", MG_VALUE_TEXT, N_("Sort")},
                {"score", MG_VALUE_REAL, N_("Score")},
                {"start_ns", MG_VALUE_TIME},
                {"end_ns", MG_VALUE_TIME},
                {"first_slice", MG_VALUE_INTEGER},
                {"last_slice", MG_VALUE_INTEGER},
                {"resources", MG_VALUE_JSON},
                {"kind", MG_VALUE_TEXT},
                {"summary", MG_VALUE_TEXT, N_("What stands out")}},
    .prepare = count_findings,
    .fill = fill_finding,
    .put_facts = put_model,
};
